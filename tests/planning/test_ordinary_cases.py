"""Ordinary inputs on which a planner could be confidently wrong. All of them are made up."""

from pathlib import Path

import pytest

from ziolab.planning import capacity, plan, predict, trial
from ziolab.reports import parse_report, read_report, summarise
from ziolab.scenario import load_equipment, load_scenario

CASES = Path(__file__).parent / "cases"


def reports(*names):
    return [read_report(CASES / name) for name in names]


def text(name):
    return (CASES / name).read_text()


def site(name="mq-10km.yml", **settings):
    return load_scenario(CASES / name, {k.replace("__", "."): v for k, v in settings.items()})


def wait(name, **settings):
    return predict(site(**settings), reports=reports(name)).metrics["commit_wait_us"]


def test_the_slower_copy_decides_whichever_it_is():
    first, second = (
        capacity(site(), reports(name), growth_percent=15)
        for name in ("qjst-copy2-slower.csv", "qjst-copy2-slower-swapped.csv")
    )
    assert first.to_json()["logs"] == second.to_json()["logs"]
    assert first.logs[0].plan.today.metrics["write_time_us"].value == pytest.approx(1500)
    assert "1,500 µs on copy 2" in str(first.warnings)


@pytest.mark.parametrize("select", [(), "XLOG01", "SGLOG", "14100", ["04100", "14100"]])
def test_a_write_waits_for_the_zhyperwrite_secondary(select):
    found = summarise(*reports("rmf-zhyperwrite-secondary.txt"), select=select)
    assert found.write_time_us == pytest.approx(500)


def test_a_write_waits_for_the_slower_copys_volume():
    two = text("rmf-zhyperwrite-secondary.txt").replace("         14100", "SGLOG    04200")
    report = parse_report(two.replace("65520         1.0H", "65520  XLOG02 1.0H"))
    times_us = [summarise(report, select="SGLOG", copies=n).write_time_us for n in (1, 2)]
    assert times_us == pytest.approx([400, 500])


@pytest.mark.parametrize(
    "start",
    ['"2026/02/09","04:45', '"2026/02/08","23:45', '"2026/02/09","22:45', '"2026/02/09","15:15'],
)
def test_the_converting_computers_time_zone_moves_no_peak(start):
    moved = text("qjst-converted-in-new-york.csv").replace('"2026/02/09","04:45', start)
    assert capacity(site(), [parse_report(moved)]).logs[0].peak_start == "2026-02-09 09:45:00"


def test_a_repeat_counts_once_within_a_file_and_across_files():
    joined = parse_report(text("day1.csv") + text("day2.csv"))
    for given in reports("day1.csv", "day2.csv"), [joined]:
        assert summarise(*given).waits_per_s == pytest.approx(950, rel=0.001)
    assert summarise(*reports("db2-repeated-interval.txt")).commits_per_s == pytest.approx(1250)


def test_two_accounts_of_one_interval_are_refused_unless_the_clocks_went_back():
    with pytest.raises(ValueError, match=r"line \d+: .* unnamed log .* also on line \d+"):
        reports("omegamon-two-unnamed-logs.txt")
    assert len(reports("clock-change.csv")[0].records) == 2
    header, first, second = text("clock-change.csv").replace("11/01", "11/04").splitlines(True)
    with pytest.raises(ValueError, match="also on line 2"):
        parse_report(header + first + second)
    with pytest.raises(ValueError, match="in two reports"):
        summarise(parse_report(header + first), parse_report(header + second))


def test_a_shorter_interval_is_still_an_interval():
    log = capacity(site(), reports("shorter-intervals-at-peak.csv")).logs[0]
    assert log.ceiling_used_percent.value == pytest.approx(20, rel=0.2)


def test_a_slow_outlier_is_named_beside_the_busiest_interval():
    found = capacity(site(), reports("slow-night.csv"))
    assert found.logs[0].busiest[0] == "2026-10-05 10:00:00"
    assert "2026-10-06 03:00 is not the busiest" in str(found.warnings)


def test_intervals_that_overlap_are_added_up():
    found = capacity(site(), reports("cache-six-offset.csv"), select="MQP3")
    assert found.shared_cache_percent == pytest.approx(89, abs=1)


def test_logs_with_no_time_of_day_are_taken_to_peak_together():
    untimed = parse_report(text("cache-four.csv").replace('"10:00:00,010000"', '""'))
    assert ":" not in untimed.records[0]["start"]
    assert capacity(site(), [untimed], select="MQP0").shared_cache_percent == pytest.approx(
        59, abs=1
    )


def test_a_shared_cache_is_the_limit_if_it_fills_first():
    def years(**settings):
        given = reports("cache-four.csv")
        found = capacity(site(**settings), given, growth_percent=15, select="MQP0")
        return found.to_json()["logs"][0]["years_to_ceiling"]["value"]

    assert (years(), years(log__own_cache=True)) == pytest.approx((3.8, 12.1), abs=0.15)
    used = predict(site(), reports=reports("cache-four.csv")).metrics["ceiling_used_percent"]
    assert used.value == pytest.approx(59, abs=1)


def test_members_that_need_more_than_their_cache_are_saturated():
    found = predict(site("eight-members.yml"))
    assert (found.saturated, found.bottleneck) == (True, "write cache")
    assert found.metrics["ceiling_used_percent"].value == pytest.approx(176, abs=1)
    assert not predict(site("eight-members.yml", log__own_cache=True)).saturated


def test_a_report_with_two_readings_has_no_cliff_and_a_range_that_covers_both():
    first, second = wait("cliff-a.csv"), wait("cliff-b.csv")
    assert first.value == pytest.approx(second.value, rel=0.04)
    for found in first, second:
        assert found.low < 920 and found.high > 1850


@pytest.mark.parametrize("name, true_us", [("one-thread.csv", 894), ("ten-threads.csv", 1899)])
def test_a_range_covers_commits_that_come_from_a_few_threads(name, true_us):
    found = wait(name)
    assert found.low <= true_us <= found.high


@pytest.mark.parametrize("size", [{}, {"workload__log_kib_per_commit": 4}])
def test_capacity_uses_stated_threads_as_plan_does(size):
    stated = site(workload__threads=1, **size)
    found = capacity(stated, reports("one-thread.csv")).logs[0].plan.today.metrics
    assert found["commit_wait_us"] == wait("one-thread.csv", workload__threads=1, **size)
    assert found["commit_wait_us"].value == pytest.approx(894, rel=0.02)


def test_idle_time_vetoes_no_option():
    all_idle = text("db2-accounting.txt").replace("TIME    0.004000", "TIME    0.400000")
    assert all_idle != text("db2-accounting.txt")
    for given in reports("db2-accounting-with-listener.txt"), [parse_report(all_idle)]:
        assert plan(site("db2-site.yml"), reports=given).recommended == "zhyperwrite"
    assert summarise(*reports("db2-accounting-with-listener.txt")).transaction_ms < 4.1


def test_the_ziips_to_add_do_not_depend_on_typing_the_usual_target(example):
    usual, typed = (
        plan(example("db2-local", log__members=4, **target)).recommendation
        for target in ({}, {"cpu__ziip_target_percent": 70})
    )
    assert usual == typed and "add 4 zIIPs" in usual


def test_a_trial_allows_for_rounding():
    found = trial(site(), "zhyperwrite", reports("trial-before.csv"), reports("trial-after.csv"))
    assert {row.metric: row.inside for row in found.comparisons}["pages_per_write"]


def test_zhyperlink_names_both_of_its_switches(example):
    needs = plan(example("db2-local")).options["zhyperlink"].prerequisites
    assert "OPER=WRITE" in needs and "chzhyperlink -write enable" in needs


def test_a_hardware_file_is_held_to_the_floors_and_told_of_two_readings(tmp_path):
    with pytest.raises(ValueError, match=r"give 50 to .* If you meant 1400"):
        load_equipment(str(CASES / "hardware-1.400.toml"))
    (own := tmp_path / "own.toml").write_text('like = "z16-ds8900f"\nvolume.fixed_us = 120.000')
    assert "If you meant 120000" in str(site(hardware=str(own)).warnings)


def test_a_growth_with_two_readings_is_told_of(ziolab):
    report = ["--report", CASES / "day1.csv", "--growth", "1.400"]
    assert "If you meant 1400" in ziolab("capacity", CASES / "mq-10km.yml", *report).err


def test_a_table_of_db2_statistics_is_planned_for():
    (table,) = reports("db2-statistics-table.csv")
    assert [r["pages_per_write"] for r in table.records] == pytest.approx([1.5, 5 / 3])
    log = capacity(site("db2-site.yml"), [table]).logs[0]
    assert log.peak_start == "2026-02-09 10:01:00"
    assert log.plan.today.metrics["writes_per_s"].value == pytest.approx(1500)


@pytest.mark.parametrize("product", ["db2", "mq"])
def test_the_first_log_has_least_room_when_new_pages_are_not_counted(product):
    header = "log,product,start,interval_s,copies,QJSTLOGW,QJSTCIWR\n"
    pages = {"SMALL": 1.2, "LARGE": 4, "MIDDLE": 2}
    rows = "".join(
        f"{name},{product},2026-02-09 10:00:00,60,2,120000,{round(120000 * each)}\n"
        for name, each in pages.items()
    )
    found = capacity(site(log__product=product), [parse_report(header + rows)])
    used = [log.ceiling_used_percent.value for log in found.logs]
    assert used[0] > max(used) / 1.05


def test_db2s_new_log_leaves_out_the_page_that_each_write_repeats():
    def shared_percent(column, cell):
        header = f"subsystem,start,interval_s,QJSTLOGW,QJSTCIWR{column}\n"
        rows = "".join(f"DB{n},2026-02-09 10:00:00,60,120000,180000{cell}\n" for n in (1, 2))
        return capacity(
            site(log__product="db2"), [parse_report(header + rows)]
        ).shared_cache_percent

    assert shared_percent("", "") == pytest.approx(shared_percent(",QJSTBFFL", ",30000"))
