"""The errors are sized from the planner's misses, and no result helps to size its own."""

from dataclasses import replace

import numpy as np
import pytest

from ziolab.inference import normal_scores
from ziolab.model import load_fit
from ziolab.model.change_errors import KINDS, ChangeErrors, load_change_errors
from ziolab.resources import data_dir
from ziolab.track_record.answers import Answer, answers
from ziolab.track_record.questions import UNMATCHED
from ziolab.track_record.scoring import all_questions, load_track_record
from ziolab.track_record.sizing import least_size, sized_errors
from ziolab.validation.cross_validation import load_left_out

QUESTIONS = {each.id: each for each in all_questions()}
NO_ERRORS = ChangeErrors(sizes={})
END_SCORE = np.quantile(normal_scores("any", 32), 0.95, method="weibull")


def missed_by(log_ratio, source="a", extent=1.0):
    """An answer of "no change, for certain" to a question about stripes."""
    asked = replace(QUESTIONS["SG8404-01"], source=source, measured=np.exp(log_ratio), rounding=0)
    return Answer(question=asked, samples=np.ones(33), extents={"stripes": extent})


def test_the_size_is_the_least_that_holds_nine_in_ten():
    misses = [missed_by(0.0)] * 8 + [missed_by(-0.5), missed_by(1.5)]
    assert least_size(misses, "stripes") == pytest.approx(0.5 / END_SCORE, abs=0.011)
    assert least_size([missed_by(0.5, extent=2)], "stripes") == pytest.approx(0.15, abs=0.011)
    assert least_size(misses[:8], "stripes") == least_size([], "stripes") == 0


def test_a_publication_with_many_results_does_not_outvote_one_with_few():
    assert least_size([*[missed_by(0.0)] * 99, missed_by(0.5, "b")], "stripes") > 0.25


def test_a_source_that_is_left_out_cannot_move_any_size():
    plain, levels = [missed_by(0.1), missed_by(0.6, "MQZ14")], load_left_out()
    wild = levels.assign(ours=levels["ours"].mask(levels["source"] == "MQZ14", 1e9))
    assert sized_errors(plain, wild, {"MQZ14"}) == sized_errors(plain[:1], levels, {"MQZ14"})
    assert sized_errors(plain, wild).sizes["stripes"] > 0.3


def test_the_planner_answers_from_the_fit_and_the_errors_that_it_is_given(monkeypatch):
    monkeypatch.setenv("ZIOLAB_DATA", usual := str(data_dir()))
    fit, asked = load_fit(), [QUESTIONS["MQZ16-02"], QUESTIONS["SG8404-01"]]
    slower = replace(fit, values={**fit.values, "ds8900f.volume.fixed_us": 1000})
    rate, stripes = answers(asked, fit, NO_ERRORS)
    slow_rate, wide_stripes = answers(asked, slower, ChangeErrors(sizes={"stripes": 0.5}))
    assert slow_rate.samples[0] < rate.samples[0] / 2
    assert wide_stripes.is_held() and not stripes.is_held()
    assert str(data_dir()) == usual


def test_an_error_on_the_planners_inputs_is_like_the_same_error_on_its_answer(monkeypatch):
    """The sizes are found in the second way, and the chapters apply them so too."""
    monkeypatch.setenv("ZIOLAB_DATA", str(data_dir()))
    asked, errors = (
        [QUESTIONS["db2-striping.quiet.large-commit.time-reduction"]],
        load_change_errors(),
    )
    (plain,), (widened,) = (answers(asked, load_fit(), each) for each in (NO_ERRORS, errors))
    np.testing.assert_allclose(
        widened.samples, errors.widened(plain.samples, plain.extents), rtol=0.02
    )


def test_every_kind_is_scored_and_the_pages_count_is_the_tables():
    record, errors = load_track_record(), load_change_errors()
    assert set(record["kind"]) == {*KINDS, UNMATCHED} and set(record.index) <= set(QUESTIONS)
    assert (errors.held, errors.asked) == (record["inside"].sum(), len(record))
    assert record["kind"].isin(["load", "distance"]).mean() > 0.5, "the pages say most are not z/OS"


def test_the_cross_validation_gives_a_change_the_planners_error():
    row = load_left_out().loc["db2-striping.quiet.small-commit.time-increase"]
    assert (100 + row["high"]) / (100 + row["low"]) > 3
