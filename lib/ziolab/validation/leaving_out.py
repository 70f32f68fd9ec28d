"""Predict the figures of publications that a fit left out, treating each as a new site."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pandas as pd

from ziolab.calibration import Observation, laboratories, load_observations
from ziolab.calibration.joint import all_setups
from ziolab.calibration.published_figures import defining_sources
from ziolab.inference import Estimate, Fit, Samples, propagate
from ziolab.validation import outside
from ziolab.validation.cross_validation import LeftOut, table_path
from ziolab.validation.rivals import naive_figure

COLUMNS = (
    "id",
    "source",
    "curve",
    "kind",
    "published",
    "ours",
    "low",
    "high",
    "naive",
    "resolution",
    "guided",
)
_DIGITS = 4

Sources = frozenset[str]
#: For each set of sources that a fit left out, its samples of their figures.
Predictions = Mapping[Sources, Mapping[str, Samples]]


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
            rounded = (float(f"{figure:.{_DIGITS}g}") for figure in (*figures, each.resolution))
            rows.append(
                (each.id, each.source, each.curve, each.kind, *rounded, "yes" * each.guided)
            )
    return pd.DataFrame(rows, columns=list(COLUMNS))


def table(predicted: Predictions, by: LeftOut) -> pd.DataFrame:
    """Build the whole table of one kind of cross-validation."""
    observations = load_observations()
    return pd.concat(scored_rows(predicted[each], each, observations) for each in folds(by))


def never_fitted() -> set[str]:
    """List the sources that get verdicts, but that no joint fit uses."""
    return {row["source_id"] for row in outside.check_rows().values()} - laboratories().keys()


def other_data() -> list[object]:
    return [sorted(defining_sources()), laboratories(), outside.check_rows()]


def store_tables(predicted: Predictions) -> None:
    """Score and store the predictions. Those of the whole fit are for the `never_fitted`."""
    by: LeftOut
    for by in ("publication", "laboratory"):
        table(predicted, by).to_csv(table_path(by), index=False, lineterminator="\n")
    samples = dict(predicted[frozenset()])
    for sources in folds("publication"):
        samples |= predicted[sources]
    outside.store(outside.score(samples))
