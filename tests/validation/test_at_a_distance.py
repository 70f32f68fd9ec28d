from collections import Counter
from dataclasses import replace

import pytest

from ziolab.experiments.distance import PRODUCT, DelayTest
from ziolab.model import load_part, part_names
from ziolab.validation.at_a_distance import (
    add_the_round_trip,
    delay_priors,
    fit_undelayed,
    load_delay_figures,
    model_figures,
    round_trips_needed,
    with_test_changed,
)

FIGURES = load_delay_figures()
PRIORS = delay_priors().medians


def figure(quantity, locator, **settings):
    (found,) = (
        each
        for each in FIGURES
        if each.quantity == quantity
        and locator in each.locator
        and each.source in ("MQIO", "MQM2002")
        and settings.items() <= vars(each.test).items()
    )
    return found


def test_the_split_fits_no_delayed_run_and_predicts_no_other():
    sides = Counter((each.basis, each.test.delay_us > 0) for each in FIGURES)
    assert sides["calibrated", True] == sides["predicted", False] == 0
    assert all(each.reason for each in FIGURES if each.basis not in ("calibrated", "predicted"))


def test_the_fit_refuses_a_delayed_run():
    with pytest.raises(ValueError, match="no fit may use it"):
        fit_undelayed([*load_delay_figures("calibrated"), load_delay_figures("predicted")[0]])


def test_the_other_platforms_stay_out_of_the_joint_fit():
    assert not {PRODUCT, "rigs"} & set(part_names())


def test_the_undelayed_runs_choose_the_loggers_features():
    few = [each for each in load_delay_figures("calibrated") if each.test.rig == "nfs1"]
    choices = map(frozenset, ([], ["rounds"], ["rewrite_apart"], ["rewrite_apart", "rounds"]))
    misfits = {
        features: fit_undelayed(with_test_changed(few, logger_features=features), rounds=2).misfit
        for features in choices
    }
    assert min(misfits, key=misfits.get) == load_part(PRODUCT).features - {"messages"}


def test_a_lone_exchange_pays_one_round_trip_for_each_write():
    near = DelayTest(rig="san", size_bytes=20_480, requesters=1)
    before, after = near.measure(PRIORS), replace(near, delay_us=1000).measure(PRIORS)
    added_us = after["exchange_us"] - before["exchange_us"]
    assert added_us == pytest.approx(1000 * after["writes_per_exchange"], rel=0.01)


def test_a_large_write_pays_a_second_round_trip():
    def added_us(pages):
        near = DelayTest(rig="san", size_bytes=4096 * pages, requesters=0)
        rates = (replace(near, delay_us=us).measure(PRIORS)["raw_mb_per_s"] for us in (1000, 0))
        return 4096 * pages * (1 / next(rates) - 1 / next(rates))

    assert (added_us(8), added_us(9)) == pytest.approx((1000, 2000))


def test_the_reports_that_chose_the_second_trip_are_guided_and_the_others_are_not():
    predicted = load_delay_figures("predicted")
    assert {each.source for each in predicted if each.guided} == {"MQIO", "MQM2002"}
    assert {each.source for each in predicted if not each.guided} == {"MQM2003", "MQRDQM"}


def test_paced_requesters_keep_their_pace_until_the_log_cannot():
    paced = DelayTest(rig="san", size_bytes=2048, requesters=60, paced_per_s=10)
    assert paced.measure(PRIORS)["exchanges_per_s"] == pytest.approx(600)
    assert replace(paced, delay_us=50_000).measure(PRIORS)["exchanges_per_s"] < 60 / (6 * 0.05)


@pytest.mark.parametrize(
    "quantity, locator, settings, by_hand",
    [
        ("exchanges_per_s", "Figure 23", {"delay_us": 1000}, 60 / (60 / 8360 + 0.006)),
        ("exchange_us", "Figure 24", {"delay_us": 1000}, 950 + 6000),
        ("exchange_us", "Table 10", {"size_bytes": 256}, 600 + 6000),
        ("exchanges_per_s", "Table 10", {"size_bytes": 256}, 400 / (360 / 107_770 + 0.012)),
        ("write_kb", "Figure 22", {"delay_us": 8000}, 12.274),
        ("write_us", "Table 12", {"rig": "nfs1", "requesters": 60, "delay_us": 100}, 793 + 100),
        (
            "log_mb_per_s",
            "Table 12",
            {"rig": "nfs1", "requesters": 60, "delay_us": 100},
            63_000 / (63_000 / 74 + 100),
        ),
    ],
)
def test_the_rule_of_thumb_as_worked_by_hand(quantity, locator, settings, by_hand):
    found = add_the_round_trip(figure(quantity, locator, **settings), FIGURES)
    assert found == pytest.approx(by_hand)


def test_the_diagnosis_recovers_a_known_number_of_round_trips():
    real = [
        figure("exchanges_per_s", "Figure 23", delay_us=2000),
        figure("exchange_us", "Table 10", size_bytes=256),
    ]
    made = model_figures(with_test_changed(real, round_trips=1.7), PRIORS)
    invented = [replace(each, published=made[each.id]) for each in real]
    assert round_trips_needed(invented, PRIORS) == pytest.approx([1.7, 1.7], abs=0.05)
