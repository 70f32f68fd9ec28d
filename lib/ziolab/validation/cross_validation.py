"""This module scores the joint fit on publications that were left out of it.

`make refit` makes the predictions and stores them.
"""

import math
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Literal

import pandas as pd

from ziolab.calibration import load_observations
from ziolab.resources import data_dir

__all__ = [
    "LeftOutScore",
    "left_out_curves",
    "left_out_score",
    "load_left_out",
    "one_measurement_given",
]

LeftOut = Literal["publication", "laboratory"]


@dataclass(frozen=True, kw_only=True)
class LeftOutScore:
    """A summary of the predictions for publications that were left out of the fit.

    Each publication counts once, with the mean over its curves, and each error is the median over
    the publications. A figure that is only a bound is left out. The error of a *level*, such as a
    time or a rate, is a percentage. The error of a percentage *change* is in percentage points.

    `coverage_percent` is the mean share of a publication's figures that lie in their 90% intervals.
    `half_width_percent` is half the width of a level's interval, as a percentage of our prediction.
    """

    curves: int
    level_error_percent: float
    naive_level_error_percent: float
    change_error_points: float
    naive_change_error_points: float
    coverage_percent: float
    half_width_percent: float
    publications: int = 0


def table_path(by: LeftOut) -> Path:
    name = {"publication": "cross-validation", "laboratory": "cross-validation-by-laboratory"}[by]
    return data_dir() / "recorded" / f"{name}.csv"


def load_left_out(by: LeftOut = "publication") -> pd.DataFrame:
    """Load each figure's prediction by a fit that left out its publication or its laboratory.

    `error`, `naive_error`, `inside` and `half_width` are added to the stored columns. A figure is
    `inside` if any value that would be printed as it was lies in the interval. A bound has no
    error, and is `inside` unless the whole interval lies above it.
    """
    rows = pd.read_csv(table_path(by), index_col="id", converters={"guided": str})
    is_change, is_bound = (rows["kind"] == kind for kind in ("change", "bound"))
    scale = (rows["published"].abs() / 100).mask(is_change, 1.0).mask(is_bound)
    lowest, highest = rows["low"] - rows["resolution"], rows["high"] + rows["resolution"]
    return rows.assign(
        error=(rows["ours"] - rows["published"]).abs() / scale,
        naive_error=(rows["naive"] - rows["published"]).abs() / scale,
        inside=rows["published"].between(lowest, highest.mask(is_bound, math.inf)),
        half_width=(rows["high"] - rows["low"])
        / 2
        / (rows["ours"].abs() / 100).mask(is_change, 1.0),
    )


def left_out_curves(rows: pd.DataFrame) -> pd.DataFrame:
    """Average the rows of each curve, because the points of a curve are not separate tests."""
    means = {name: (name, "mean") for name in ("error", "naive_error", "inside", "half_width")}
    curves = rows.groupby(["source", "curve", "kind"], sort=False)
    return curves.agg(figures=("error", "size"), **means).reset_index()


def left_out_score(rows: pd.DataFrame) -> LeftOutScore:
    """Summarise rows from `load_left_out` as median errors and coverage.

    >>> from ziolab.validation.cross_validation import left_out_score, load_left_out
    >>> 0 < left_out_score(load_left_out()).coverage_percent <= 100
    True
    """
    curves = left_out_curves(rows[rows["kind"] != "bound"])
    levels, changes = (
        curves[curves["kind"] == kind].groupby("source").mean(numeric_only=True)
        for kind in ("level", "change")
    )
    return LeftOutScore(
        curves=len(curves),
        level_error_percent=float(levels["error"].median()),
        naive_level_error_percent=float(levels["naive_error"].median()),
        change_error_points=float(changes["error"].median()),
        naive_change_error_points=float(changes["naive_error"].median()),
        coverage_percent=float(100 * curves.groupby("source")["inside"].mean().mean()),
        half_width_percent=float(levels["half_width"].median()),
        publications=curves["source"].nunique(),
    )


def level_log_error(rows: pd.DataFrame) -> float:
    """Return the root mean square of ln(ours / published) for levels, with each source once."""
    levels = rows[rows["kind"] == "level"]
    squares = (levels["ours"] / levels["published"]).map(math.log) ** 2
    by_curve = squares.groupby([levels["source"], levels["curve"]]).mean()
    return math.sqrt(by_curve.groupby("source").mean().mean())


def one_measurement_given(rows: pd.DataFrame) -> pd.DataFrame:
    """Tabulate the errors in predicting one layout, given a measurement of another at that site.

    The left-out prediction is first scaled to match the given measurement, which is of the same
    quantity at the same size. A published change in a rate or a time also counts as such a pair.
    The naive rule predicts that the change of layout has no effect. Errors are in percent.
    """
    figures = [each for each in load_observations() if each.id in rows.index and not each.is_bound]
    ours, pairs = rows["ours"].to_dict(), []
    for given, asked in permutations((each for each in figures if each.form == "level"), 2):
        alike = ("source", "measured", "size_kib")
        is_same_run = all(getattr(given, name) == getattr(asked, name) for name in alike)
        # SRB time and whole CPU time differ in what they count, and not in the layout.
        differences = given.setting ^ asked.setting
        if is_same_run and differences and "archived" not in differences:
            truth = asked.published / given.published
            pairs.append((asked, given.curve, ours[asked.id] / ours[given.id], truth))
    for each in figures:
        if each.form != "level":
            pairs.append((each, "", each.as_ratio(ours[each.id]), each.as_ratio(each.published)))
    return pd.DataFrame(
        [
            (
                asked.id,
                asked.source,
                asked.curve,
                given,
                100 * abs(ratio / truth - 1),
                100 * abs(1 / truth - 1),
            )
            for asked, given, ratio, truth in pairs
        ],
        columns=["id", "source", "curve", "given", "error", "naive_error"],
    )
