"""Guards against circularity, run on every study."""

import subprocess
import sys
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from ziolab.evidence import load_claims
from ziolab.resources import data_dir
from ziolab.validation import STUDY_IDS, calibration, load_split, load_study, published, score

each_study = pytest.mark.parametrize("study", STUDY_IDS)
FITTED_STUDIES = [
    study
    for study in STUDY_IDS
    if any(entry.basis == "calibrated" for entry in load_split(study).values())
]


def run(study):
    """What the fit depends on, the samples and the naive figures, from the data as they stand."""
    module, known = load_study(study), calibration(study)
    # What a fit reads is the same however long it searches.
    with mock.patch("ziolab.studies.mq_zhyperwrite.fitting._ROUNDS", 1):
        fit = module.fit(known)
    fingerprint = [fit.values, fit.draws, fit.misfit]
    few_draws = replace(fit, draws=fit.draws[:4])
    return fingerprint, module.predict(few_draws, known), module.naive(known)


@pytest.fixture(scope="module", params=STUDY_IDS)
def untouched(request):
    return request.param, run(request.param)


def rescale(study, edit_data, bases, low, high):
    random = np.random.default_rng(3390)
    cells = {}
    for key, entry in load_split(study).items():
        if entry.basis in bases:
            claim, factor = entry.claim, random.uniform(low, high)
            top = "" if claim.value_high is None else claim.value_high * factor
            cells[key] = {"value": claim.value * factor, "value_high": top}
    before = published(study)
    for file in ("claims", "mq-charts"):
        edit_data(f"ledger/{file}.csv", cells)
    assert published(study) != before


@each_study
def test_every_ledger_id_has_one_basis(study):
    assert set(load_split(study)) == set(load_claims(study))


def test_every_row_that_is_due_a_verdict_has_one(untouched):
    study, (_, samples, naive) = untouched
    scorecard = score(study, samples, naive).scorecard
    is_due = scorecard["basis"].isin(["recomputed", "calibrated", "predicted"])
    assert ((scorecard["verdict"] != "") == is_due).all()


def test_scrambling_held_out_values_changes_nothing(untouched, edit_data):
    study, before = untouched
    rescale(study, edit_data, {"predicted", "recomputed", "untestable", "quoted"}, 0.3, 3)
    for seen_too_much in ("joint", "mq-zhyperwrite"):  # So the study must really fit again.
        (data_dir() / f"fits/{seen_too_much}.json").unlink()
    np.testing.assert_equal(run(study), before)


@pytest.mark.parametrize("untouched", FITTED_STUDIES, indirect=True)
def test_shifting_calibration_values_changes_the_fit(untouched, edit_data):
    study, (fingerprint, samples, _) = untouched
    rescale(study, edit_data, {"calibrated"}, 1.02, 1.06)
    shifted_fingerprint, shifted_samples, _ = run(study)
    with pytest.raises(AssertionError):
        np.testing.assert_equal(shifted_fingerprint, fingerprint)
    assert any(not np.array_equal(shifted_samples[key], samples[key]) for key in samples)


def test_the_list_of_studies_loads_no_model():
    code = "import sys; from ziolab.validation import STUDY_IDS; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "ziolab.validation" in loaded
    assert "ziolab.studies" not in loaded
