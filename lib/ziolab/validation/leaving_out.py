"""Predict the figures of publications that a fit left out, treating each as a new site."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from ziolab.calibration import Observation, fit_jointly, laboratories, load_observations
from ziolab.calibration.joint import all_setups
from ziolab.calibration.published_figures import defining_sources
from ziolab.calibration.stored import Inputs, store_notes
from ziolab.inference import Estimate, Fit, Samples, propagate
from ziolab.model import part_names
from ziolab.validation import outside
from ziolab.validation.cross_validation import LeftOut, level_log_error, load_left_out, table_path
from ziolab.validation.rivals import naive_figure

COLUMNS = ("id", "source", "curve", "kind", "published", "ours", "low", "high", "naive")
SCORES = "cross-validation"
_DIGITS = 4

Sources = frozenset[str]


def folds(by: LeftOut) -> list[Sources]:
    """List the sets of sources that cross-validation leaves out in turn."""
    groups: dict[str, set[str]] = {}
    for source, laboratory in laboratories().items():
        groups.setdefault(source if by == "publication" else laboratory, set()).add(source)
    return [frozenset(group) for group in groups.values()]


def predict_sources(fit: Fit, sources: Collection[str]) -> dict[str, Samples]:
    """Return samples of every figure of these sources, from the same draws as a plan would use."""
    samples: dict[str, Samples] = {}
    for setup in all_setups(load_observations()):
        if setup.source in sources:
            samples |= propagate(setup.run, fit)
    return samples


def scored_rows(
    samples: Mapping[str, Samples], left_out: Collection[str], observations: Sequence[Observation]
) -> pd.DataFrame:
    """Build the rows of `cross-validation.csv` for the sources that were left out."""
    known = [each for each in observations if each.source not in left_out]
    rows = []
    for each in observations:
        if each.scored and each.source in left_out:
            ours = Estimate.of(
                samples[each.id] - (samples[each.less] if each.less else np.zeros(1))
            )
            figures = each.published, ours.value, ours.low, ours.high, naive_figure(each, known)
            rounded = (float(f"{figure:.{_DIGITS}g}") for figure in figures)
            rows.append((each.id, each.source, each.curve, each.kind, *rounded))
    return pd.DataFrame(rows, columns=list(COLUMNS))


def scores_inputs() -> Inputs:
    return Inputs(
        functions=[fit_jointly, store_scores],
        observations=load_observations(),
        parts=part_names(),
        other_data=[sorted(defining_sources()), laboratories(), outside.check_rows()],
    )


def store_scores(without: Mapping[Sources, Fit], inputs_hash: str) -> None:
    """Score and store the predictions of these fits, each of which left some sources out."""
    observations = load_observations()
    predicted = {sources: predict_sources(fit, sources) for sources, fit in without.items()}
    by: LeftOut
    for by in ("publication", "laboratory"):
        tables = [scored_rows(predicted[sources], sources, observations) for sources in folds(by)]
        pd.concat(tables).to_csv(table_path(by), index=False, lineterminator="\n")
    never_fitted = {
        row["source_id"] for row in outside.check_rows().values()
    } - laboratories().keys()
    samples: dict[str, Samples] = predict_sources(without[frozenset()], never_fitted)
    for sources in folds("publication"):
        samples |= predicted[sources]
    outside.store(outside.score(samples))
    error = level_log_error(load_left_out())
    store_notes(SCORES, {"inputs_hash": inputs_hash, "level_log_error": error})
