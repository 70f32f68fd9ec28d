"""Seeded random sites, whose answers must be physical, smooth and monotonic."""

from itertools import pairwise

import numpy as np
import pytest

from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.matched import Site
from ziolab.planning.site.metrics import observables
from ziolab.planning.site.runs import FASTEST_FICON_US, Adjustment, run_scenario
from ziolab.planning.targets import MEASURABLE, TIMES, light_us
from ziolab.scenario import PRESET_NAMES, Scenario

NOISE = 0.01  # A simulation's, between neighbouring cases.


@pytest.fixture(scope="module", params=range(30))
def site(request):
    """A site that is matched to what a hidden, slower or faster version of it measures."""
    chance = np.random.default_rng(request.param)

    def between(low, high):
        return float(np.exp(chance.uniform(np.log(low), np.log(high))))

    def one_of(*options):
        return options[chance.integers(len(options))]

    while True:
        threads = {"threads": int(between(1, 1000)), "think_time_ms": between(0.1, 100)}
        scenario = Scenario.of(
            {
                "hardware": one_of(*PRESET_NAMES),
                "log": {
                    "product": one_of("db2", "mq"),
                    "copies": one_of(1, 2),
                    "stripes": one_of(1, 1, 4),
                    "archives": one_of(0, 2),
                    "protocol": one_of("zhpf", "ccw"),
                },
                "mirror": {"mode": "metro_mirror", "distance_km": one_of(0, between(0.1, 100))},
                "workload": one_of({"commits_per_s": between(5, 20_000)}, threads)
                | {"log_kib_per_commit": between(0.5, 100), "forces_per_commit": one_of(1, 1, 2)},
            }
        )
        names = {one_of(*TIMES), *(name for name in MEASURABLE if chance.random() < 0.3)}
        hidden = Adjustment(slowness=between(0.6, 4), slows_host=TIMES[0] not in names)
        truth = run_scenario(scenario, value_sets(scenario.hardware)[0], hidden)
        if scenario.workload.threads or truth.ceiling_share < 0.8:
            break
    seen = observables(truth)
    measured = {MEASURABLE[name].key: seen[name] / MEASURABLE[name].scale for name in names}
    return Site(scenario.changed({"measured": measured}), ranges=False)


def answers(site, key, values, metric="commit_wait_us"):
    changed = (site.scenario.changed({key: value}) for value in values)
    return [site.what_if(each).samples[metric][0] for each in changed]


def never_falls(values):
    return all(after >= (1 - NOISE) * before for before, after in pairwise(values))


def test_measurements_that_the_model_made_are_all_matched(site):
    assert site.conflicts == []
    assert {name: site.today.samples[name][0] for name in site.targets} == pytest.approx(
        site.targets
    )


def test_distance_never_helps_and_a_small_move_changes_little(site):
    km = site.scenario.mirror.distance_km
    waits = answers(site, "mirror.distance_km", [km, km + 0.01, km + 2, km + 20])
    assert never_falls(waits)
    assert waits[1] == pytest.approx(waits[0], rel=NOISE)


def test_more_load_means_more_commits_and_no_shorter_wait(site):
    work = site.scenario.workload
    if work.threads:
        counts = [work.threads, 2 * work.threads]
        assert never_falls(answers(site, "workload.threads", counts, "commits_per_s"))
        return
    rates = [factor * work.commits_per_s for factor in (1, 1.02, 1.2)]
    assert answers(site, "workload.commits_per_s", rates, "commits_per_s") == pytest.approx(rates)
    assert never_falls(answers(site, "workload.commits_per_s", rates))


def test_no_change_breaks_physics(site):
    changed = site.scenario.changed({"log.protocol": "zhpf", "log.copies": 1, "log.stripes": 2})
    found = {name: drawn[0] for name, drawn in site.what_if(changed).samples.items()}
    assert min(found.values()) >= 0
    assert found["write_time_us"] > light_us(changed) + 2 * FASTEST_FICON_US
    assert found["commit_wait_us"] >= changed.workload.forces_per_commit * found["write_time_us"]
