import pytest

from ziolab.planning import plan, predict
from ziolab.planning.site.reported import with_reports
from ziolab.reports import parse_report, read_report, summarise
from ziolab.resources import data_dir

REPORTS = data_dir() / "examples" / "reports"


def test_mq_statistics_are_matched(answer):
    path = REPORTS / "mq-qjst.csv"
    seen = summarise(read_report(path))
    found = answer("plan", "mq-dual", "mirror.mode=metro_mirror", extra=("--report", path))
    for name in ("write_time_us", "pages_per_write", "writes_per_s"):
        expected = [getattr(seen, name)] * 3
        assert list(found["today"][name].values()) == pytest.approx(expected, rel=1e-5)
    assert "Log_CI over Log_Writes" in " ".join(found["understood"])


def test_select_names_another_queue_manager(example):
    report = read_report(REPORTS / "mq-qjst.csv")
    found = with_reports(example("mq-dual"), [report], "MQT1").scenario.measured
    assert 1000 * found.write_time_ms == pytest.approx(
        summarise(report, select="MQT1").write_time_us
    )


def test_db2_reports_supply_the_workload_and_overrule_the_scenario(example):
    report = read_report(REPORTS / "db2-omegamon.txt")
    found = with_reports(example("db2-mirrored", measured__commit_wait_ms=2), [report])
    assert found.scenario.measured.commit_wait_ms == pytest.approx(0.9)
    assert found.scenario.workload.log_kib_per_commit == pytest.approx(2)
    assert "0.9 ms (measured.commit_wait_ms), in place of your 2" in " ".join(
        map(str, found.warnings)
    )


def test_igw289i_gives_the_share_that_falls_back(example):
    report = read_report(REPORTS / "igw289i.txt")
    local = with_reports(example("db2-local"), [report]).scenario.log
    assert (local.protocol, local.zhyperlink_sync_percent) == ("zhyperlink", pytest.approx(96.4))
    distant = with_reports(example("db2-mirrored"), [report])
    assert distant.scenario.log.protocol == "zhpf"
    assert "rules out" in distant.conflicts[0].detail


def test_a_report_on_another_product_is_refused(example):
    with pytest.raises(ValueError, match="about mq"):
        with_reports(example("db2-local"), [parse_report("Log write rate 120MB/s per copy")])


def test_read_and_predict_mean_the_same_by_a_megabyte(answer):
    path = data_dir() / "examples/reports/mq-qjst.csv"
    today = answer("predict", "mq-dual", extra=["--report", path])["metrics"]
    read = summarise(read_report(path)).log_mb_per_s
    assert today["log_mb_per_s"]["value"] == pytest.approx(read, rel=1e-3)


# The waits come in bunches, so there are fewer writes than random arrivals would need.
BUNCHED = {"waits_per_s": 90, "writes_per_s": 70, "pages_per_write": 1.2, "new_per_s": 36}


@pytest.mark.parametrize("guess", [None, {"commits_per_s": 5000, "log_kib_per_commit": 64}])
def test_counted_waits_set_the_rate_of_commits(example, mq_statistics, guess):
    report = parse_report(mq_statistics(BUNCHED | {"write_us": 1000, "busy": 70 * 0.0012}))
    found = predict(example("mq-mirrored", workload=guess), reports=[report])
    assert found.metrics["commits_per_s"].value == pytest.approx(90)
    # One write of 1.2 ms, and one time in nine the rest of the write before it.
    assert found.metrics["commit_wait_us"].value == pytest.approx(1200 * (1 + 0.11 / 2), rel=0.03)
    assert found.warnings == ()


def test_counted_waits_set_the_pace_of_threads(example, mq_statistics):
    report = parse_report(mq_statistics({"waits_per_s": 400, "writes_per_s": 780}))
    site = example("mq-dual", workload__forces_per_commit=2)
    assert predict(site, reports=[report]).metrics["commits_per_s"].value == pytest.approx(
        200, rel=0.01
    )


def test_commits_that_only_read_do_not_dilute_the_wait(example):
    text = (REPORTS / "db2-omegamon.txt").read_text()
    fewer = text.replace("0.001700      2.00", "0.000350      0.40")
    found = with_reports(example("db2-mirrored", workload=None), [parse_report(fewer)]).scenario
    assert found.workload.commits_per_s == pytest.approx(2000 / 4)
    assert found.measured.commit_wait_ms == pytest.approx(0.9)


def test_a_missing_workload_needs_a_report_that_counts_writes(ziolab, tmp_path):
    assert "workload is missing, and no report" in ziolab("plan", "mq-mirrored").err
    (rate := tmp_path / "rate.txt").write_text("Log write rate 120MB/s per copy")
    result = ziolab("plan", "mq-mirrored", "--report", rate)
    assert (result.status, "do not count the log's writes" in result.err) == (2, True)


@pytest.mark.parametrize("files", [2, 1])
def test_reports_from_before_and_after_a_change_are_not_averaged(example, mq_statistics, files):
    rows = {"write_us": 600}, {"write_us": 320, "day": 21, "zhyperwrite": 1}
    texts = [mq_statistics(row) for row in rows] if files == 2 else [mq_statistics(*rows)]
    advice = plan(example("mq-mirrored"), reports=list(map(parse_report, texts)))
    assert advice.recommended is None
    assert "differ in set-up" in advice.recommendation and "ziolab trial" in advice.recommendation


def test_times_that_differ_between_reports_point_to_a_trial(example, mq_statistics):
    reports = [parse_report(mq_statistics({"write_us": us, "day": us // 30})) for us in (600, 330)]
    assert "ziolab trial" in str(*with_reports(example("mq-mirrored"), reports).warnings)


@pytest.mark.parametrize("capable, is_conflict", [(1, True), (-1, True), (0, False)])
def test_what_is_already_on_is_not_recommended(example, mq_statistics, capable, is_conflict):
    report = parse_report(mq_statistics({"zhyperwrite": 1, "capable": capable}))
    assert bool(with_reports(example("mq-mirrored"), [report]).conflicts) == is_conflict


def test_a_sweep_takes_reports(ziolab, tmp_path):
    files = ("--report", REPORTS / "mq-before.csv", "--out", tmp_path / "grid.csv")
    assert ziolab("sweep", "mq-mirrored", "--vary", "mirror.distance_km=10", *files).status == 0
    assert ",600," in (tmp_path / "grid.csv").read_text()


def test_a_counted_rate_that_the_threads_cannot_make_is_a_conflict(example):
    site = example("db2-local", workload__threads=1)
    found = predict(site, reports=[read_report(REPORTS / "db2-omegamon.txt")])
    assert "1 thread can make only" in found.conflicts[0].detail


def test_a_workload_that_is_set_beside_a_report_points_to_change(ziolab):
    report = ("--report", REPORTS / "db2-omegamon.txt", "--set", "workload.commits_per_s=9000")
    assert "use --change" in ziolab("plan", "db2-mirrored", *report).err
