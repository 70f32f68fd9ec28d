import numpy as np
import pytest

from ziolab.planning import plan, predict
from ziolab.planning.notes.warnings import doubts
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.matched import Site
from ziolab.planning.site.metrics import observables
from ziolab.planning.site.reported import Reported
from ziolab.planning.site.runs import (
    FASTEST_FICON_US,
    FASTEST_ZHYPERLINK_US,
    Adjustment,
    run_scenario,
)
from ziolab.planning.targets import MEASURABLE
from ziolab.scenario import load_scenario

WRITE, WAIT, PAGES, WRITES, MB = MEASURABLE


@pytest.mark.parametrize(
    "name, truth, workload, metrics",
    [
        ("db2-mirrored", {"slowness": 3, "slows_host": True}, {}, [WAIT]),
        ("db2-mirrored", {"slowness": 0.6}, {"log_kib_per_commit": 10}, [WRITE, PAGES]),
        ("db2-mirrored", {}, {"commits_per_s": 700, "log_kib_per_commit": 30}, [WRITE, PAGES, MB]),
        ("db2-local", {"slowness": 2, "host_us": 500}, {}, [WRITE, WAIT]),
        ("mq-dual", {"slowness": 4}, {"think_time_ms": 100}, [WRITE, WRITES]),
    ],
)
def test_matching_recovers_a_known_site(example, name, truth, workload, metrics):
    scenario, hidden = example(name, measured=None), Adjustment(**truth)
    real = scenario.changed({f"workload.{key}": value for key, value in workload.items()})
    seen = observables(run_scenario(real, value_sets(scenario.hardware)[0], hidden))
    measured = {MEASURABLE[each].key: seen[each] / MEASURABLE[each].scale for each in metrics}
    site = Site(scenario.changed({"measured": measured}), ranges=False)
    assert site.best.slowness == pytest.approx(hidden.slowness, rel=0.05)
    assert (site.best.host_us or 0) == pytest.approx(hidden.host_us or 0, rel=0.05)
    for key, value in workload.items():
        assert getattr(site.scenario.workload, key) == pytest.approx(value, rel=0.05)
    assert site.conflicts == []


def test_every_draw_is_matched_by_the_model_and_not_by_the_last_correction(example):
    measured = {"write_time_ms": 0.8, "pages_per_write": 3.5, "commit_wait_ms": 1.6}
    site = Site(example("db2-mirrored", measured=measured))
    for metric, target in site.targets.items():
        assert site.today.samples[metric] == pytest.approx([target] * 33)
        # The draws share one workload, so only their times are matched one by one.
        assert np.abs(site.corrections[metric] - 1).max() < (0.05 if metric == PAGES else 0.02)
    assert len(site.targets) == 3


@pytest.mark.parametrize(
    "measured, words, kept",
    [
        ({"write_time_ms": 0.1}, "too short for the distance", 0),
        ({"write_time_ms": 0.19}, "even on very fast storage", 0),
        ({"write_time_ms": 0.8, "commit_wait_ms": 0.5}, "less time than the writes", 1),
        ({"write_time_ms": 0.85, "commit_wait_ms": 0.9}, "contradicts the other inputs", 1),
        ({"write_time_ms": 0.8, "writes_per_s": 2000}, "Count one copy", 1),
        ({"pages_per_write": 500}, "from 1 to 128 pages", 0),
        ({"pages_per_write": 2, "writes_per_s": 1280, "log_mb_per_s": 20}, "give 10 MB/s", 2),
        ({"write_time_ms": 500}, "Check its unit", 0),
        ({"commit_wait_ms": 0.9, "transaction_ms": 0.5}, "less than its own commit wait", 1),
    ],
)
def test_a_contradiction_is_named(example, measured, words, kept):
    site = Site(example("db2-mirrored", measured=measured), ranges=False)
    assert [words in conflict.detail for conflict in site.conflicts] == [True]
    assert len(site.targets) == kept


@pytest.mark.parametrize(
    "measured, words",
    [
        ({"commit_wait_ms": 6}, "times as slow"),
        ({"commit_wait_ms": 0.45}, "times as fast"),
        ({"write_time_ms": 0.5, "commit_wait_ms": 3}, "is not I/O"),
        ({"writes_per_s": 100}, "rate of the commits multiplied"),
    ],
)
def test_what_is_possible_but_unlikely_draws_a_warning(example, measured, words):
    scenario = example("db2-mirrored", measured=measured)
    site = Site(scenario, ranges=False)
    assert words in " ".join(map(str, doubts(site, Reported(scenario))))
    assert site.conflicts == []


@pytest.mark.parametrize(
    "setting",
    ["workload.forces_per_commit=2", "measured.commit_wait_ms=0.5", "measured.write_time_ms=0.55"],
)
def test_a_dropped_measurement_stops_the_advice_and_leads_the_text(ziolab, case, setting):
    # Without the transaction's time, no gain is too small to recommend.
    settings = ("--set", setting, "--set", "measured.transaction_ms=null")
    text = ziolab("plan", case("db2-25km.yml"), *settings).out
    assert text.startswith("Check the measured commit wait (measured.commit_wait_ms).")
    assert "zHyperWrite" not in text and " -" not in text.replace("--details", "")


def test_a_conflict_reaches_every_kind_of_answer(answer, ziolab, case):
    found = answer("plan", "db2-mirrored", "measured.commit_wait_ms=0.2")
    assert (found["recommended"], found["conflicts"]) == (None, found["warnings"][:1])
    text = ziolab("predict", "db2-mirrored", "--set", "measured.commit_wait_ms=0.2").out
    assert text.startswith("Check the measured commit wait")


def test_no_option_makes_a_write_faster_than_its_protocol(example):
    near = {"mirror__distance_km": 0, "log__stripes": 1, "workload__commits_per_s": 10}
    advice = plan(example("db2-mirrored", **near, measured={"write_time_ms": 0.125}))
    assert not advice.today.conflicts
    assert advice.options["zhyperwrite"].metrics["write_time_us"].value >= FASTEST_FICON_US
    assert advice.options["zhyperlink"].metrics["write_time_us"].value >= FASTEST_ZHYPERLINK_US


def test_set_describes_today_and_change_asks_what_if(answer):
    edited = answer("predict", "db2-mirrored", "mirror.distance_km=30")
    assert edited["metrics"]["commit_wait_us"]["value"] == 900
    assert "--change" in edited["warnings"][0]
    moved = answer("predict", "db2-mirrored", extra=("--change", "mirror.distance_km=30"))
    # A commit waits for one to two writes, and each is 180 us longer.
    assert 1080 < moved["metrics"]["commit_wait_us"]["value"] < 1260


def test_a_change_is_judged_more_surely_than_its_two_ends(example):
    site = Site(example("db2-mirrored", measured=None, mirror=None))
    before = site.today.samples["commit_wait_us"]
    far = site.what_if(site.scenario.changed({"log.host_to_storage_m": 2000}))
    assert np.std(far.samples["commit_wait_us"] - before) < np.std(before) / 10


def test_changing_a_measurement_matches_afresh(example):
    changes = {"measured.write_time_ms": 0.3}
    write = predict(example("mq-dual"), changes).metrics["write_time_us"]
    assert (write.low, write.high) == pytest.approx((300, 300))


def test_light_logging_by_very_many_threads_is_no_contradiction(example):
    measured = {"write_time_ms": 0.663, "pages_per_write": 4.54, "writes_per_s": 1028}
    site = Site(example("mq-dual", workload__threads=10_000, measured=measured), ranges=False)
    assert len(site.targets) == len(measured)


def test_the_share_of_zhyperlink_writes_causes_no_jump(example):
    def wait_us(percent):
        linked = {"log__protocol": "zhyperlink", "log__zhyperlink_sync_percent": percent}
        site = Site(example("db2-local", **linked, measured__commit_wait_ms=0.4), ranges=False)
        every_write = site.scenario.changed({"log.zhyperlink_sync_percent": 100})
        return site.what_if(every_write).samples["commit_wait_us"][0]

    assert wait_us(89.5) == pytest.approx(wait_us(90), rel=0.02)


def test_distance_does_not_help_a_log_at_its_ceiling(case):
    site = Site(load_scenario(case("noisy-near-ceiling.yml")), ranges=False)
    moved = (site.scenario.changed({"mirror.distance_km": km}) for km in (0, 2, 5, 10, 20))
    waits = [site.what_if(each).samples["commit_wait_us"][0] for each in moved]
    assert waits == sorted(waits)
