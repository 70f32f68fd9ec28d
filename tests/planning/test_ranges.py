"""A range is as wide as the model's misses on that kind of change, and no wider."""

import numpy as np
import pytest

from ziolab.model.change_errors import ChangeErrors, load_change_errors
from ziolab.model.solving import ceiling_bytes_per_s
from ziolab.planning import plan, predict
from ziolab.planning.site import changes
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.matched import Site
from ziolab.planning.site.runs import Adjustment, logger
from ziolab.scenario import PRESET_NAMES, Scenario


def db2(hardware="z14-ds8870", measured=None, **workload):
    sections = {"hardware": hardware, "log": {"product": "db2"}, "measured": measured}
    return Scenario.of(sections | {"workload": {"log_kib_per_commit": 2, **workload}})


def half_width(estimate):
    return (estimate.high - estimate.low) / 2 / estimate.value


@pytest.fixture
def without_errors(monkeypatch):
    """Answers a question with no error for any kind of change."""

    def ask(*question):
        with monkeypatch.context() as patch:
            patch.setattr(changes, "load_change_errors", lambda: ChangeErrors(sizes={}))
            return predict(*question).metrics

    return ask


def test_the_ranges_for_four_stripes_hold_four_of_ibms_five_results_with_two_copies():
    results = [
        (db2("z196-ds8800", threads=1, log_kib_per_commit=66), "commit_wait_percent", 6.3),
        (db2("z196-ds8800", threads=1, log_kib_per_commit=186), "commit_wait_percent", -23),
        (db2(threads=10, measured={"pages_per_write": 1.1}), "commits_percent", 20),
        (db2(threads=10, measured={"pages_per_write": 12}), "commits_percent", 27),
        (db2(commits_per_s=3000, measured={"commit_wait_ms": 1.9}), "commit_wait_percent", -48),
    ]
    ranges = [(plan(site).options["stripe"].changes[key], ibm) for site, key, ibm in results]
    assert sum(ours.low <= ibm <= ours.high for ours, ibm in ranges) >= 4


def test_stripes_are_not_advised_at_the_size_where_ibm_measured_a_loss():
    advice = plan(db2("z15-ds8900f", threads=1, log_kib_per_commit=66))
    assert advice.recommended != "stripe" and "Stripe" not in advice.recommendation


def test_the_error_of_load_grows_with_the_move_and_leaves_the_best_value(without_errors):
    site = db2(threads=4, think_time_ms=1, measured={"commit_wait_ms": 0.4})
    rates = [predict(site, {"workload.threads": n}).metrics["commits_per_s"] for n in (5, 12, 40)]
    assert half_width(rates[0]) < 0.05 < half_width(rates[1]) < half_width(rates[2]) < 0.45
    assert rates[2].low < 0.7 * rates[2].value
    plain = without_errors(site, {"workload.threads": 40})["commits_per_s"]
    assert plain.value == rates[2].value and half_width(plain) < 0.1


def test_more_work_for_an_idle_log_adds_almost_no_error():
    site = db2(commits_per_s=5, measured={"commit_wait_ms": 0.4})
    assert (
        half_width(predict(site, {"workload.commits_per_s": 50}).metrics["commit_wait_us"]) < 0.03
    )


def test_unmeasured_threads_may_delay_each_other_but_never_beat_their_pause(without_errors):
    crowd, lone = (db2(threads=count, think_time_ms=3) for count in (100, 1))
    rate = predict(crowd).metrics["commits_per_s"]
    assert rate.low < 0.8 * without_errors(crowd)["commits_per_s"].low
    assert Site(crowd).today.samples["commits_per_s"].max() < 100 / 0.003
    assert predict(lone).metrics == without_errors(lone)


def test_a_feature_whose_ranges_held_is_not_widened(example, without_errors):
    question = example("db2-mirrored"), {"mirror.mode": "zhyperwrite"}
    assert predict(*question).metrics == without_errors(*question)


def test_a_change_of_load_does_not_blur_the_gain_of_an_option(example):
    advice = plan(example("db2-mirrored"), {"workload.commits_per_s": 12_000})
    assert advice.recommended == "zhyperwrite"


def test_distance_may_cost_fewer_waits_but_never_less_than_one_write(example, without_errors):
    far = {"mirror.mode": "metro_mirror", "mirror.distance_km": 100}
    wait = predict(example("mq-dual"), far).metrics["commit_wait_us"]
    assert wait.low < 0.95 * without_errors(example("mq-dual"), far)["commit_wait_us"].low
    lone = Site(db2(threads=1).changed(far)).today.samples
    assert np.all(lone["commit_wait_us"] > lone["write_time_us"])
    assert lone["write_time_us"].min() > 1000


def test_the_range_for_compressed_archives_holds_the_rate_that_ibm_measured(example):
    site = example("mq-dual", log__protocol="ccw", workload__message_kib=[1, 4096])
    compressed = site.changed({"log.archive_compression_percent": 80})
    assert predict(compressed).metrics["log_mb_per_s"].high > 530


def test_a_full_cache_lengthens_the_write_time_unless_that_was_measured(example):
    full = example("mq-dual", workload__message_kib=[1, 4096], mirror__mode="metro_mirror")
    site = Site(full, ranges=False)
    forces = site._match.run.forces
    assert forces.stall_us > 100
    assert site.today.samples["write_time_us"][0] == pytest.approx(
        forces.write_time_us + forces.stall_us / 2
    )
    timed = Site(full.changed({"measured.write_time_ms": 0.8}), ranges=False)
    assert timed.corrections["write_time_us"][0] == pytest.approx(1, abs=0.01)


def test_a_newer_preset_is_never_slower(example):
    sites = (example("db2-local", hardware=name) for name in PRESET_NAMES)
    loggers = [logger(site, value_sets(site.hardware)[0], Adjustment()) for site in sites]
    assert np.all(np.diff([ceiling_bytes_per_s(each.writer) for each in loggers]) >= 0)
    assert np.all(np.diff([each.lone_commit_us(1) for each in loggers]) <= 0)


def test_a_page_for_a_manager_says_how_often_such_ranges_have_held(ziolab, page_text, tmp_path):
    ziolab("plan", "db2-mirrored", "--html", tmp_path / "plan.html")
    record = load_change_errors()
    assert f"held {record.held} of the {record.asked} measured" in page_text(tmp_path / "plan.html")
