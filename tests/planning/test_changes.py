"""A changed value means what it says, no key is ignored, and ranges allow for what is unknown."""

import pytest

from ziolab.model.change_errors import load_change_errors
from ziolab.planning import plan, predict, sweep
from ziolab.planning.notes.warnings import unused_keys
from ziolab.planning.site.matched import Site
from ziolab.reports import read_report
from ziolab.scenario import load_scenario
from ziolab.scenario.schema import KEYS
from ziolab.validation.cross_validation import level_log_error, load_left_out


def best(prediction, name):
    return prediction.metrics[name].value


@pytest.mark.parametrize("rate", [764, 1000])  # The scenario's own guess is 1,000.
def test_more_commits_than_a_report_shows_means_more_commits(case, rate):
    site, peak = load_scenario(case("mq-site.yml")), [read_report(case("qjst-peak.csv"))]
    today, more = sweep(site, {"workload.commits_per_s": [1, rate]}, reports=peak).itertuples()
    changed = predict(site, {"workload.commits_per_s": rate}, reports=peak)
    assert (today.commits_per_s, more.commits_per_s) == (
        1,
        pytest.approx(best(changed, "commits_per_s")),
    )
    assert changed.saturated or best(changed, "commits_per_s") == rate
    assert changed.saturated == (rate == 1000)


def test_growth_at_a_reported_peak_lengthens_the_wait(case):
    site, peak = load_scenario(case("mq-site.yml")), [read_report(case("qjst-peak.csv"))]
    today = predict(site, reports=peak)
    rate = best(today, "commits_per_s")
    same, more = sweep(
        site, {"workload.commits_per_s": [rate, 1.2 * rate]}, reports=peak
    ).itertuples()
    assert same.commit_wait_us == pytest.approx(best(today, "commit_wait_us"))
    assert more.commit_wait_us > 1.1 * same.commit_wait_us


def test_a_changed_size_and_a_changed_pause_are_not_rescaled(example):
    measured = {"write_time_ms": 0.3, "writes_per_s": 500, "pages_per_write": 6}
    site = example("db2-local", measured=measured)
    changes = {"workload.log_kib_per_commit": [4], "workload.think_time_ms": [1]}
    row = sweep(site, changes).iloc[0]
    assert 1024 * row.cache_mb_per_s / row.commits_per_s == pytest.approx(2 * 4, rel=0.01)
    assert 50e6 / row.commits_per_s - row.commit_wait_us == pytest.approx(1000, rel=0.02)


def test_a_rate_replaces_threads_and_their_pause(example):
    assert (
        best(predict(example("db2-local"), {"workload.commits_per_s": 50}), "commits_per_s") == 50
    )
    with pytest.raises(ValueError, match="leave no workload"):
        predict(example("db2-local"), {"workload": None})


def test_the_distance_to_the_host_counts(case):
    site = load_scenario(case("db2-25km.yml"))
    near, far = sweep(site, {"log.host_to_storage_m": [40, 25_000]})["write_time_us"]
    assert 250 <= far - near < 300


OTHER_VALUES = {
    "hardware": "z196-ds8800",
    "log.product": "mq",
    "log.copies": 1,
    "log.archives": 2,
    "log.archive_compression_percent": 50,
    "log.stripes": 1,
    "log.protocol": "ccw",
    "log.host_to_storage_m": 5000,
    "log.zhyperlink_sync_percent": 50,
    "log.members": 2,
    "log.own_cache": True,
    "mirror.mode": "global_mirror",
    "mirror.distance_km": 20,
    "mirror.hyperswap": True,
    "mirror.round_trips": 2,
    "workload.commits_per_s": 100,
    "workload.threads": 5,
    "workload.think_time_ms": 2,
    "workload.log_kib_per_commit": 20,
    "workload.forces_per_commit": 2,
    "workload.commits": 1e6,
    "cpu.ziips": 2,
    "cpu.ziip_busy_percent": 30,
    "cpu.iip_honor_priority": False,
    "cpu.ziip_target_percent": 60,
}


def test_every_key_changes_an_answer_or_says_why_not(example):
    untried = {key for key in KEYS if "." in key and not key.startswith("measured")}
    assert untried - OTHER_VALUES.keys() == {"workload.message_kib"}
    bare = example("db2-local", cpu=None, log__stripes=4)
    for key, value in OTHER_VALUES.items():
        site = bare.changed({"log.product": "mq"}) if "iip_honor" in key else bare
        usual = {"workload.threads": [50]}
        before, after = (sweep(site, axes) for axes in (usual, {key: [value]}))
        shared = [name for name in after.select_dtypes("number") if name != key]
        is_felt = not before.reindex(columns=shared).equals(after[shared])
        assert is_felt or key in str(after.attrs["warnings"]) or after["note"][0], key


def test_a_key_that_an_option_or_a_grid_uses_draws_no_warning(example):
    site = example("db2-local", log__zhyperlink_sync_percent=50)
    assert "log.zhyperlink_sync_percent" in str(unused_keys(site)[0])
    assert unused_keys(site, site.changed({"log.protocol": "zhyperlink"})) == []
    grid = {"mirror.mode": ["none", "metro_mirror", "xrc"], "mirror.distance_km": [5]}
    assert sweep(example("mq-dual"), grid).attrs["warnings"] == []


@pytest.mark.parametrize("round_trips, least_high_us", [(None, 1500), (1, 1150)])
def test_a_move_allows_for_the_route_and_a_second_round_trip(case, round_trips, least_high_us):
    site = load_scenario(case("db2-batch.yml"), {"mirror.round_trips": round_trips})
    wait = predict(site, {"mirror.distance_km": 60}).metrics["commit_wait_us"]
    assert wait.value == pytest.approx(1000, rel=0.01)
    assert least_high_us < wait.high < 1.5 * least_high_us


def test_a_change_of_machine_carries_the_error_that_cross_validation_found(example, monkeypatch):
    error = load_change_errors().sizes["machine"]
    assert error == pytest.approx(level_log_error(load_left_out()), abs=0.005)
    site = Site(example("db2-mirrored", mirror=None, measured={"write_time_ms": 0.16}))
    newer = site.what_if(site.scenario.changed({"hardware": "z14-ds8870"}))
    times = sorted(newer.samples["write_time_us"][1:])
    assert times[-2] / times[1] > (1 + error) ** 3  # A 90% range spans 3.3 standard deviations.


def test_a_new_machine_may_or_may_not_inherit_a_sites_slowness(example):
    slow = example("db2-mirrored", mirror=None, measured={"write_time_ms": 0.6})
    write = predict(slow, {"hardware": "z16-ds8900f"}).metrics["write_time_us"]
    assert write.low < 300 < 500 < write.value < write.high


def test_a_plan_with_a_change_weighs_the_options_after_it(answer, example):
    found = answer("plan", "db2-mirrored", extra=("--change", "mirror.distance_km=60"))
    moved = predict(example("db2-mirrored"), {"mirror.distance_km": 60})
    assert found["before_changes"]["commit_wait_us"]["value"] == 900
    assert found["today"] == moved.to_json()["metrics"]
    after = found["options"]["zhyperwrite"]["metrics"]["commit_wait_us"]["value"]
    assert 900 < after < best(moved, "commit_wait_us")


def test_a_batch_job_is_answered_in_minutes(case):
    job = load_scenario(case("db2-batch.yml"), {"workload.commits": 1_200_000})
    advice = plan(job, {"mirror.distance_km": 60})
    assert advice.before_changes["log_wait_minutes"].value == pytest.approx(10)
    assert advice.before_changes["job_minutes"].value == pytest.approx(40, rel=0.01)
    assert best(advice.today, "log_wait_minutes") == pytest.approx(20, rel=0.01)
    assert "minutes" in advice.recommendation


def test_members_add_up_on_the_channels_and_the_ziips(example):
    site = example("db2-local", cpu__ziips=10, cpu__ziip_target_percent=50, log__own_cache=True)
    one, four = (
        sweep(site.changed({"log.members": count}), {"log.protocol": ["zhpf", "zhyperlink"]})
        for count in (1, 4)
    )
    assert four["commit_wait_us"].equals(one["commit_wait_us"])
    assert four["host_ios_per_s"][0] == pytest.approx(4 * one["host_ios_per_s"][0])
    added = [table["ziip_busy_percent"][1] - 40 for table in (one, four)]
    assert added[1] == pytest.approx(4 * added[0]) and added[0] > 5
    assert four["ziips_for_target"].tolist() == [8, -(-(40 + added[1]) // 5)]
    assert four["ziips_needed"][1] > one["ziips_needed"][1]


def test_members_that_would_fill_a_shared_cache_are_said_to_share_it(example):
    found = predict(example("db2-local", log__members=8))
    assert "share one storage system" in str(found.assumptions)
    assert found.bottleneck == "write cache"
    assert "one member's workload" in found.understood[1]


def test_a_changed_ziip_load_has_one_meaning(example):
    grid = {"cpu.ziips": [6], "cpu.ziip_busy_percent": [50, 55, 60]}  # Today's 3 are 55% busy.
    busy = sweep(example("db2-mirrored"), grid)["ziip_busy_percent"]
    assert busy.tolist() == pytest.approx([25, 27.5, 30])


def test_the_text_of_a_plan_leads_with_what_its_change_costs(ziolab, case):
    job = ("--set", "workload.commits=1200000", "--change", "mirror.distance_km=60")
    result = ziolab("plan", case("db2-batch.yml"), *job)
    assert result.out.startswith("The change takes the commit wait from 500 to 1,000")
    assert ziolab("predict", case("db2-batch.yml"), *job[:2]).err == ""
