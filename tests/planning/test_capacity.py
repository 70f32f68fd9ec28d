import json
import math
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from ziolab.figures.capacity import day_figure
from ziolab.figures.plan_page import capacity_page
from ziolab.planning import capacity, predict
from ziolab.planning.views.capacities import headline
from ziolab.reports import parse_report, read_report
from ziolab.resources import data_dir

DAY = data_dir() / "examples/reports/mq-day.csv"
MANY_SMALL = {"writes_per_s": 1500, "pages_per_write": 2, "write_us": 450}
FEW_LARGE = {"writes_per_s": 600, "pages_per_write": 30, "write_us": 1000}


@pytest.fixture(scope="module")
def site(example):
    """No option is eligible but one, which keeps these tests short."""
    return example("mq-mirrored", mirror__hyperswap=False)


def test_a_day_gives_each_logs_peak_headroom_and_years(answer):
    found = answer("capacity", "mq-mirrored", extra=("--report", DAY, "--growth", "15%"))
    assert [(log["name"], log["peak"]["start"][11:16]) for log in found["logs"]] == [
        ("MQP1", "22:30"),
        ("MQP2", "10:30"),
        ("MQP3", "10:30"),
    ]
    log = found["logs"][0]
    used, years = log["peak"]["ceiling_used_percent"], log["years_to_ceiling"]
    assert log["peak"]["log_mb_per_s"] == pytest.approx(100.3, abs=0.05)
    assert used["low"] < used["value"] < used["high"] < 100
    for end, opposite in (("value", "value"), ("low", "high"), ("high", "low")):
        assert used[opposite] * 1.15 ** years[end] == pytest.approx(100, rel=1e-4)
    assert log["options"]["stripe"]["years_to_ceiling"]["value"] > years["value"]
    assert log["options"]["zhyperlink"]["metrics"] is None


def test_the_peak_is_by_share_of_the_ceiling(site, mq_statistics):
    slow = FEW_LARGE | {"start": "23:00", "writes_per_s": 400, "write_us": 2200}
    text = mq_statistics(MANY_SMALL, FEW_LARGE | {"start": "22:00"}, slow)
    (log,) = capacity(site, [parse_report(text)]).logs
    # The first has the most writes and the second the most data, but the third had least room.
    assert log.peak_start == "2026-12-14 23:00:00"
    alone = predict(site, reports=[parse_report(mq_statistics(FEW_LARGE))])
    expected = alone.metrics["ceiling_used_percent"].value
    assert log.used_percent_by_start[1][1] == pytest.approx(expected, rel=0.05)


def test_idle_logs_stubs_and_changes_of_set_up_are_reported(site, mq_statistics):
    text = mq_statistics(
        MANY_SMALL,
        MANY_SMALL | {"start": "10:15", "writes_per_s": 100, "zhyperwrite": 1},
        FEW_LARGE | {"start": "10:30", "seconds": 2},
        {"name": "QM01", "system": "SYS2", "writes_per_s": 0},
    )
    found = capacity(site, [parse_report(text)], growth_percent=10)
    busy, idle = found.to_json()["logs"]
    assert (busy["name"], busy["peak"]["start"]) == ("SYS1/QM01", "2026-12-14 10:00:00")
    assert (idle["peak"]["start"], idle["years_to_ceiling"], idle["options"]) == (None, None, {})
    assert "too short to give a rate" in str(found.warnings)
    assert busy["recommended"] is None and "ziolab trial" in busy["recommendation"]
    assert headline(found).startswith("Check that the reports show one set-up")


def test_a_log_faster_than_the_presets_cache_is_believed(site, mq_statistics):
    fast = {"writes_per_s": 1000, "pages_per_write": 70, "write_us": 800}
    found = capacity(site, [parse_report(mq_statistics(fast, fast | {"name": "QM02"}))])
    assert not found.logs[0].plan.today.conflicts
    assert "ceiling is therefore unknown" in str(found.warnings)
    assert found.logs[0].ceiling_used_percent.value == 100 < found.shared_cache_percent
    assert "taken to share one storage system" in headline(found)


def test_each_db2_member_has_its_own_peak(example):
    text = (data_dir() / "examples/reports/db2-omegamon.txt").read_text()
    block = text[: text.index("   LOCATION: EXAMPLE              ACCOUNTING")]

    def interval(member, hour, new_pages="900.0K  1000.00"):
        named = block.replace("SUBSYSTEM: DBP1", f"MEMBER: {member}")
        return named.replace("09:00", f"{hour}:00").replace("900.0K  1000.00", new_pages)

    day = interval("DBP1", 10) + interval("DBP1", 11, "990.0K  1100.00") + interval("DBP2", 12)
    total = interval("N/P", 11).replace("---- HIGH", "*** GROUP TOTAL ***\n---- HIGH")
    found = capacity(example("db2-mirrored", mirror__hyperswap=False), [parse_report(day + total)])
    peaks = [(log.name, log.peak_start) for log in found.logs]
    assert peaks == [("DBP1", "03/12/24 11:00:00"), ("DBP2", "03/12/24 12:00:00")]
    assert found.logs[0].plan.today.metrics["commit_wait_us"].value == pytest.approx(900)


def test_a_days_accounting_is_not_taken_for_the_wait_at_its_peak(example):
    text = (data_dir() / "examples/reports/db2-omegamon.txt").read_text()
    online = text[: text.index("   LOCATION: EXAMPLE              ACCOUNTING")]
    batch = online.replace("09:00", "22:00").replace("900.0K  1000.00", "18000K  20000.0")
    batch = batch.replace("4140.0K  4600.00", "38340K  42600.0").replace("0.50", "10.0")
    site = example("db2-mirrored", mirror__hyperswap=False)
    (log,) = capacity(site, [parse_report(batch + text)]).logs
    assert log.peak_start == "03/12/24 22:00:00"
    assert log.plan.today.metrics["commit_wait_us"].value > 1.05 * 900


def test_a_log_with_no_measured_time_is_named(example):
    text = (data_dir() / "examples/reports/db2-omegamon.txt").read_text()
    other = text[: text.index("   LOCATION: EXAMPLE              ACCOUNTING")].replace(
        "DBP1", "DBP2"
    )
    found = capacity(example("db2-local", log__host_to_storage_m=500), [parse_report(other + text)])
    assert [line[:13] for line in found.warnings if "laboratory" in line] == ["DBP2: No time"]


def test_the_chart_shows_the_day_of_the_peak(site, mq_statistics):
    hours = [MANY_SMALL | {"day": day, "start": f"{h}:30"} for day in (14, 15) for h in (9, 10)]
    text = mq_statistics(*hours, FEW_LARGE | {"day": 15, "start": "22:15"})
    found = capacity(site, [parse_report(text.replace("QM01", "Q$M$"))])
    figure = day_figure(found)
    figure.draw_without_rendering()
    x, y = figure.axes[0].lines[0].get_data()
    assert math.isnan(y[2]), "the hours with no report are a gap"
    assert (list(x), y[3]) == ([9.5, 10.5, 22.25, 22.25], found.logs[0].ceiling_used_percent.value)

    def drawn(log):
        page = BeautifulSoup(capacity_page(replace(found, logs=[log])), "html.parser")
        return [line["points"].split() for line in page.select("polyline")]

    morning, night = drawn(found.logs[0])
    assert [morning[0][:5], *night] == ["9.50,", f"22.25,{110 - y[3]:.2f}"]
    (line,) = drawn(replace(found.logs[0], peak_start=None))
    assert [point[:4] for point in line] == ["0.00", "1.00", "2.00", "3.00", "4.00"]


def test_the_command_takes_several_files_selects_and_writes_a_page(
    ziolab, tmp_path, mq_statistics, page_text
):
    files = [tmp_path / "a.csv", tmp_path / "b.csv"]
    files[0].write_text(mq_statistics(MANY_SMALL | {"name": "<B>"}, MANY_SMALL | {"name": "QM02"}))
    files[1].write_text(mq_statistics(FEW_LARGE | {"name": "<B>", "day": 15}))
    page = tmp_path / "page.html"
    options = ("--select", "<b>", "--growth", "12,5", "--html", page, "--workers", 2)
    result = ziolab("capacity", "mq-mirrored", "--report", *files, *options)
    assert result.out.startswith("<B> peaks from 2026-12-15 10:00")
    assert "1 of 1 logs" in result.err and "QM02" not in result.out
    assert max(map(len, result.out.splitlines())) <= 80
    assert "<B> peaks from" in page_text(page) and "12.5% growth" in page_text(page)


@pytest.mark.parametrize(
    "arguments, words",
    [
        (("--growth", "-5"), "give 0.01 to 1,000"),
        (("--growth", "nan"), "growth cannot be"),
        (("--growth", "fast"), "give a number"),
        (("--select", "MQP9"), "nothing called 'MQP9'"),
        (("--set", "log.product=db2"), "about mq"),
        (("--html", DAY), "already an input"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(ziolab, tmp_path, arguments, words):
    page = tmp_path / "page.html"
    page.write_text("old")
    result = ziolab("capacity", "mq-mirrored", "--report", DAY, "--html", page, *arguments)
    assert (result.status, result.out, page.read_text()) == (2, "", "old")
    assert words in result.err and result.err.count("error:") == 1


def test_a_report_without_intervals_is_refused(example):
    with pytest.raises(ValueError, match="no interval"):
        capacity(example("db2-local"), [read_report(DAY.with_name("igw289i.txt"))])


def test_without_growth_there_is_no_date(site, mq_statistics):
    found = capacity(site, [parse_report(mq_statistics(MANY_SMALL))], growth_percent=0).to_json()
    assert json.loads(json.dumps(found))["logs"][0]["years_to_ceiling"] is None
    assert math.isfinite(found["logs"][0]["peak"]["ceiling_used_percent"]["high"])


def test_the_finding_says_when_the_reports_are_short_or_the_limit_is_shared(site, mq_statistics):
    short = headline(capacity(site, [parse_report(mq_statistics(MANY_SMALL))]))
    small = headline(capacity(site, [read_report(DAY)], select="MQP3"))
    assert "only 1 interval" in short and "it shares" not in short
    assert "it shares" in small and "cover only" not in small and "10:30, at" not in small
