"""The scoring machinery, on the SAS split with a stand-in model that is 5% high everywhere."""

import json

import numpy as np
import pytest

from ziolab.validation import (
    calibration,
    changes,
    load_split,
    published,
    save_recorded,
    score,
    tables,
)

STUDY = "sas-zhpf"
SPLIT = f"splits/{STUDY}.csv"
TEST = "sas-zhpf.table4.tall-random-read"
HELD_OUT, BASELINE = f"{TEST}.zhpf-elapsed", f"{TEST}.ccw-elapsed"
SPREAD = np.array([1, *np.linspace(0.9, 1.1, 101)])


@pytest.fixture
def samples():
    scale = {"predicted": 1.05 * SPREAD, "calibrated": np.ones(1)}
    entries = load_split(STUDY).items()
    return {key: e.claim.value * scale[e.basis] for key, e in entries if e.basis in scale}


@pytest.fixture
def naive():
    return {k: 1.2 * e.claim.value for k, e in load_split(STUDY).items() if e.basis == "predicted"}


def test_calibration_holds_no_held_out_value():
    assert BASELINE in calibration(STUDY)
    assert {HELD_OUT, f"{TEST}.ratio"} <= set(published(STUDY)) - set(calibration(STUDY))


@pytest.fixture
def none_guided(edit_data):
    edit_data(SPLIT, {key: {"guided": ""} for key in load_split(STUDY)})


def test_a_guided_value_keeps_its_verdict_but_leaves_the_headline(
    samples, naive, edit_data, none_guided
):
    samples[HELD_OUT] = 22.2 * 1.5 * SPREAD
    edit_data(SPLIT, {HELD_OUT: {"guided": "yes"}})
    results = score(STUDY, samples, naive)
    row = results.scorecard.set_index("id").loc[HELD_OUT]
    assert (row["verdict"], row["guided"]) == ("disagrees", "yes")
    assert results.counts() == {"agrees": 17, "disagrees": 0, "inconclusive": 0}
    assert (results.accuracy().figures, results.accuracy().inside) == (17, 17)
    assert results.summary_table().set_index("Basis").loc["predicted", "Guided"] == 1


def test_only_a_prediction_can_be_guided(edit_data):
    edit_data(SPLIT, {BASELINE: {"guided": "yes"}})
    with pytest.raises(ValueError, match="guided only if it is predicted"):
        load_split(STUDY)


def test_errors_coverage_and_counts(samples, naive, none_guided):
    samples[HELD_OUT] = 22.2 * 1.5 * SPREAD
    results = score(STUDY, samples, naive)
    assert results.counts() == {"agrees": 17, "disagrees": 1, "inconclusive": 0}
    accuracy = results.accuracy()
    assert (accuracy.figures, accuracy.inside) == (18, 17)
    assert accuracy.median_error_percent == pytest.approx(5, abs=0.05)
    assert accuracy.median_half_width_percent == pytest.approx(9.18, abs=0.05)
    curve = results.errors_by_curve().loc["Random reads, 27K blocks, zHPF"]
    assert (curve["error"], curve["naive_error"]) == pytest.approx((27.5, 20), abs=0.05)
    assert results.miss_table()["Ours"].tolist() == ["33.3 s", "1.02"]


def test_a_derived_check_takes_its_parents_side(samples, naive):
    checks = score(STUDY, samples, naive).checks.set_index("id")
    ratio = checks.loc["sas-zhpf.model.table4.tall-random-read.ratio"]
    assert (ratio["basis"], ratio["verdict"]) == ("predicted", "agrees")
    assert ratio[["ours", "naive"]].tolist() == pytest.approx([0.7128, 0.8147])
    assert checks.loc["sas-zhpf.model.table7.response-speedup", "basis"] == "calibrated"
    assert checks.loc["sas-zhpf.model.table4.combined.ratio", "basis"] == "untestable"


def test_a_restated_value_is_judged_but_counted_once(samples, naive, edit_data, none_guided):
    repeat = "sas-zhpf.table5.tall-random-read.zhpf-elapsed"
    edit_data(SPLIT, {repeat: {"restates": HELD_OUT}})
    del samples[repeat]
    results = score(STUDY, samples, naive)
    assert results.scorecard.set_index("id").loc[repeat, "ours"] == 23.31
    assert sum(results.counts().values()) == results.accuracy().figures == 17


def test_a_missing_stray_or_broken_figure_is_an_error(samples, naive):
    with pytest.raises(ValueError, match="not in the ledger"):
        score(STUDY, samples | {"typo": SPREAD}, naive)
    with pytest.raises(ValueError, match="finite"):
        score(STUDY, samples | {HELD_OUT: SPREAD * np.nan}, naive)
    with pytest.raises(ValueError, match="naive"):
        score(STUDY, samples, {})
    del samples[HELD_OUT]
    with pytest.raises(ValueError, match=f"must give samples for {HELD_OUT}"):
        score(STUDY, samples, naive)


@pytest.mark.parametrize(
    "key, cells, message",
    [
        (HELD_OUT, {"id": BASELINE}, "each ledger id once"),
        (HELD_OUT, {"basis": "guessed"}, "needs a basis"),
        (HELD_OUT, {"rule": "bound"}, "needs the rule 'value'"),
        (HELD_OUT, {"curve": ""}, "needs a curve"),
        (HELD_OUT, {"assumed": "no"}, "yes or nothing"),
        (HELD_OUT, {"basis": "untestable", "rule": ""}, "needs a reason"),
        (BASELINE, {"restates": HELD_OUT}, "same side"),
        (f"{TEST}.ratio", {"basis": "input", "rule": ""}, "must be recomputed"),
    ],
)
def test_a_faulty_split_is_refused(key, cells, message, edit_data):
    edit_data(SPLIT, {key: cells})
    with pytest.raises(ValueError, match=message):
        load_split(STUDY)


def test_changes_name_the_rows_and_forgive_the_last_digit(samples, naive, edit_data):
    def tables_with(factor):
        results = score(STUDY, samples | {HELD_OUT: factor * samples[HELD_OUT]}, naive)
        return tables({STUDY: json.loads(json.dumps(results.to_json()))})

    def change_in_row(factor):
        return next(line for line in changes(*tables_with(factor)) if line.startswith(HELD_OUT))

    save_recorded(*tables_with(1))
    assert changes(*tables_with(1.0003)) == []
    assert "ours drifted from 23.31 to 23.54" in change_in_row(1.01)
    assert "verdict changed from agrees to disagrees" in change_in_row(1.1)
    edit_data("ledger/claims.csv", {HELD_OUT: {"value": 22.3}})
    assert "published changed from 22.2 to 22.3" in change_in_row(1)


def test_a_study_without_a_record_is_a_change(samples, naive, edit_data, tmp_path):
    (tmp_path / "data/recorded" / f"{STUDY}.scorecard.csv").unlink(missing_ok=True)
    results = score(STUDY, samples, naive)
    assert changes(results.scorecard, results.checks) == ["sas-zhpf: no verdicts are on record"]


def test_a_rerun_with_other_parameters_has_no_tables():
    with pytest.raises(ValueError, match="default parameters"):
        tables({STUDY: None})
