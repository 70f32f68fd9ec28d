"""Loads and layouts that the examples do not use."""

import pytest

from ziolab.model.solving import solve
from ziolab.planning import plan, predict
from ziolab.planning.site.matched import Site


def best(scenario):
    return {name: drawn[0] for name, drawn in Site(scenario, ranges=False).today.samples.items()}


@pytest.mark.parametrize("threads, think_ms, forces", [(1, 0, 1), (50, 1, 2), (2000, 1, 1)])
def test_closed_loads_obey_littles_law(example, threads, think_ms, forces):
    work = {"threads": threads, "think_time_ms": think_ms, "forces_per_commit": forces}
    found = best(example("db2-local", workload=work | {"log_kib_per_commit": 4}))
    cycle_us = 1000 * think_ms + found["commit_wait_us"]
    assert found["commits_per_s"] * cycle_us / 1e6 == pytest.approx(threads, rel=0.03)


def test_two_forces_double_a_lone_commits_wait_and_not_its_log(example):
    quiet = example("db2-mirrored", measured=None, workload__commits_per_s=10)
    one, two = best(quiet), best(quiet.changed({"workload.forces_per_commit": 2}))
    assert two["commit_wait_us"] == pytest.approx(2 * one["commit_wait_us"], rel=0.02)
    assert two["writes_per_s"] == pytest.approx(20, rel=0.01)
    assert two["cache_mb_per_s"] == pytest.approx(4 * 10 * 2.5 / 1024) == one["cache_mb_per_s"]


def test_an_open_mq_load_logs_a_message_on_every_other_commit(example):
    found = best(example("mq-dual", workload={"commits_per_s": 200, "message_kib": 1024}))
    assert found["commits_per_s"] == 200
    assert found["cache_mb_per_s"] == pytest.approx(4 * 100, rel=0.05)


def test_protocols_and_mirrors_rank_as_their_trees_do(example):
    def write_us(**settings):
        return best(example("db2-local", **settings))["write_time_us"]

    link = {"log__protocol": "zhyperlink"}
    half = write_us(**link, log__zhyperlink_sync_percent=50)
    assert write_us(**link) < half < write_us() < write_us(log__protocol="ccw")
    assert write_us(mirror__mode="global_mirror", mirror__distance_km=900) == write_us()


def test_on_a_ds8800_stripes_slow_small_writes(example):
    result = plan(example("db2-mirrored", hardware="z196-ds8800", mirror=None, measured=None))
    assert result.options["unstripe"].changes["commit_wait_percent"].value < -10


@pytest.mark.parametrize("settings", [{"log__product": "mq"}, {"cpu__iip_honor_priority": False}])
def test_spin_falls_on_general_processors(example, settings):
    link = plan(example("db2-local", **settings)).options["zhyperlink"]
    assert link.changes["extra_ziip_engines"].high == 0 < link.changes["extra_general_engines"].low
    assert link.metrics["ziip_busy_percent"].high == 40
    assert "general processors" in link.cautions[0]


def test_one_copy_comes_with_its_risk(example):
    assert "data loss" in " ".join(predict(example("mq-dual", log__copies=1)).warnings)


def test_saturation_gives_the_ceiling_and_no_wait(answer, ziolab):
    found = answer("predict", "db2-mirrored", "workload.commits_per_s=1e6")
    metrics = found["metrics"]
    assert found["saturated"] is True
    assert metrics["commit_wait_us"] is metrics["transaction_ms"] is None
    assert metrics["commits_per_s"] == metrics["ceiling_commits_per_s"]
    text = ziolab("plan", "db2-mirrored", "--change", "workload.commits_per_s=1e6").out
    assert text.startswith("The change would saturate the log")


def test_near_the_ceiling_the_range_has_no_top(example, answer):
    ceiling = best(example("db2-mirrored", measured=None))["ceiling_commits_per_s"]
    rate = f"workload.commits_per_s={0.97 * ceiling}"
    found = answer("predict", "db2-mirrored", "measured=null", rate)
    wait = found["metrics"]["commit_wait_us"]
    assert (found["saturated"], wait["high"]) == (False, None)
    assert 0 < wait["low"] < wait["value"]
    assert "may saturate" in " ".join(found["warnings"])


def test_an_option_that_ends_saturation_is_recommended_only_if_it_is_sure_to_add_room(example):
    def saturated(**settings):
        site = example("db2-mirrored", measured=None, log__stripes=1, **settings)
        rate = 1.1 * best(site)["ceiling_commits_per_s"]
        return plan(site.changed({"workload.commits_per_s": rate}))

    unsure = saturated(mirror__hyperswap=False)
    assert (unsure.today.saturated, unsure.options["stripe"].saturated) == (True, False)
    assert unsure.recommended is None
    sure = saturated(mirror=None, log__protocol="zhyperlink", log__zhyperlink_sync_percent=5)
    assert sure.recommended == "fewer_fallbacks"
    assert sure.options["fewer_fallbacks"].changes["commit_wait_percent"] is None


@pytest.mark.parametrize("threads, kib", [(10_000, 102_400), (7000, 1), (3000, 8)])
def test_a_crowd_of_tasks_logs_half_a_message_a_commit(example, threads, kib):
    few, crowd = (
        best(example("mq-dual", workload={"threads": count, "message_kib": kib}))
        for count in (10, threads)
    )
    assert crowd["cache_mb_per_s"] / crowd["commits_per_s"] == pytest.approx(
        few["cache_mb_per_s"] / few["commits_per_s"], rel=0.03
    )
    assert crowd["commits_per_s"] * crowd["commit_wait_us"] / 1e6 == pytest.approx(
        threads, rel=0.03
    )


def test_a_queue_that_never_drains_is_worked_out_as_the_simulator_finds_it(example, monkeypatch):
    crowd = example("db2-local", workload__threads=10_000, workload__think_time_ms=10)
    with monkeypatch.context() as patch:
        patch.setattr("ziolab.model.solving.simulate_means", None)
        worked = best(crowd)
    monkeypatch.setattr("ziolab.model.solving._never_drains", lambda *_: False)
    solve.cache_clear()
    assert worked == pytest.approx(best(crowd), rel=0.02)


def test_spin_that_fills_the_ziips_is_cautioned(example):
    roomy, full = example("db2-local", cpu__ziips=3), example("db2-local", cpu__ziips=1)
    linked = {"log.protocol": "zhyperlink"}
    assert "add a zIIP first" in str(predict(full, linked).warnings)
    assert "add a zIIP first" not in str(predict(roomy, linked).warnings)
    advice = plan(full)
    assert "zIIPs 100% busy" in advice.recommendation
    assert "add a zIIP first" in advice.options["zhyperlink"].cautions[0]


def test_a_ceiling_under_one_commit_a_second_is_not_called_zero(example):
    huge = example("db2-mirrored", measured=None, workload__log_kib_per_commit=250_000)
    warnings = predict(huge, {"log.stripes": 1}).warnings
    assert "its ceiling is 0.8" in str(warnings)


def test_more_ziips_share_the_same_work(example):
    site = example("db2-local")
    assert predict(site, {"cpu.ziips": 4}).metrics["ziip_busy_percent"].value == pytest.approx(20)
    linked = {"log.protocol": "zhyperlink"}
    needed = predict(site, linked).metrics["ziips_needed"].value
    enough, fewer = (
        predict(site, linked | {"cpu.ziips": count}).metrics["ziip_queue_percent"].value
        for count in (needed, needed - 1)
    )
    assert enough <= predict(site).metrics["ziip_queue_percent"].value < fewer


def test_spin_that_leaves_the_ziips_frees_them(example):
    site = example("db2-local", log__protocol="zhyperlink", cpu__ziip_busy_percent=60)
    moved = predict(site, {"cpu.iip_honor_priority": False}).metrics
    freed_percent = 100 * moved["logger_cpu_engines"].value / 2
    assert moved["ziip_busy_percent"].value == pytest.approx(60 - freed_percent)


def test_ziips_without_their_load_are_noted(example):
    site = example("db2-local", cpu__ziip_busy_percent=None)
    assert "(cpu.ziips) has no effect" in str(predict(site).warnings)
