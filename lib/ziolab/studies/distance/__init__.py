"""The study of four IBM reports on MQ at a distance.

Its fit and its rival are in `ziolab.validation.at_a_distance`. Its verdicts are recorded as a
study's are, but stay out of the book's scorecard, which covers the mainframe.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ziolab.experiments.distance import DelayTest, plain_values
from ziolab.inference import Prior
from ziolab.validation import Results
from ziolab.validation.at_a_distance import (
    Physics,
    compare_delayed,
    delay_priors,
    describe_figures,
    fit_undelayed,
    load_delay_figures,
    with_errors,
)
from ziolab.validation.models import PageModel, ScoredModel, own_values
from ziolab.validation.results import CHECK_COLUMNS, SCORECARD_COLUMNS, to_frame

__all__ = ["STUDY", "guesses", "score", "with_settings"]

STUDY = "distance"
_UNITS = {"exchanges_per_s": "1/s", "exchange_us": "us", "write_us": "us", "write_kb": "kB"}


def guesses(priors: Sequence[Prior] = ()) -> dict[str, float]:
    """Return values with which to try a model before it is fitted: those of the 10 Gb disk."""
    plain = plain_values(delay_priors().medians, DelayTest(rig="nfs10", size_bytes=1, requesters=1))
    return plain | own_values(priors, list(plain))


def score(
    model: Physics, priors: Sequence[Prior] = (), *, intervals: bool = True
) -> ScoredModel[DelayTest]:
    """Fit a page's model to the runs with no delay, predict the others, and judge them."""
    guesses(priors)
    page_model = PageModel(model, plain_values, priors)
    fit = fit_undelayed(load_delay_figures("calibrated"), model=page_model, priors=priors)
    fit = fit if intervals else replace(fit, draws=[])
    results = _as_results(compare_delayed(fit, page_model))
    return ScoredModel(model=page_model, priors=priors, fit=fit, samples={}, results=results)


def with_settings(results: Results) -> pd.DataFrame:
    """Return a scorecard's rows as `compare_delayed` gives them, with their runs' settings."""
    rows = results.scorecard.set_index("id")
    table = describe_figures(load_delay_figures()).loc[rows.index]
    table = table.assign(rule=rows["naive"].fillna(rows["published"]))
    return with_errors(table.join(rows[["ours", "low", "high"]]))


def _as_results(compared: pd.DataFrame) -> Results:
    statements = [
        f"{row['curve']}, {row['size_bytes']:,.0f} bytes, {row['requesters']} sending, "
        f"{row['delay_us']:g} µs added"
        for row in compared.to_dict("records")
    ]
    figures = compared[["ours", "low", "high"]].assign(naive=compared["rule"])
    rows = compared.assign(
        source=STUDY,
        statement=statements,
        rule="value",
        guided=np.where(compared["guided"], "yes", ""),
        relation="eq",
        verdict=np.where(compared["agrees"], "agrees", "disagrees"),
        unit=compared["quantity"].map(_UNITS).fillna("MB/s"),
        **figures.map(lambda figure: float(f"{figure:.4g}")),
    )
    rows["naive"] = rows["naive"].where(rows["basis"] == "predicted")
    scorecard: list[Any] = (
        rows.reset_index().reindex(columns=list(SCORECARD_COLUMNS)).to_dict("records")
    )
    return Results(STUDY, to_frame(scorecard, SCORECARD_COLUMNS), to_frame([], CHECK_COLUMNS))
