"""Measure the model's errors on held-out figures. A figure that is printed twice counts once."""

from dataclasses import dataclass

import pandas as pd

VERDICTS = ("agrees", "disagrees", "inconclusive")


@dataclass(frozen=True)
class Accuracy:
    """A summary of the model's errors on the held-out figures.

    Figures that guided the design of the model are left out. The median errors also leave out
    percentage changes, whose errors are measured in percentage points. A median of no figures is
    NaN. `inside` counts the figures that lie within their 90% intervals.
    """

    figures: int
    median_error_percent: float
    naive_median_error_percent: float
    inside: int
    coverage_percent: float
    median_half_width_percent: float


def verdict_counts(scorecard: pd.DataFrame, basis: str = "predicted") -> dict[str, int]:
    """Count the claims of one basis, such as "predicted", that have each verdict.

    A claim is left out if it restates another, or if it guided the design of the model.
    """
    rows = unguided(scorecard[(scorecard["basis"] == basis) & (scorecard["restates"] == "")])
    return {verdict: int((rows["verdict"] == verdict).sum()) for verdict in VERDICTS}


def unguided(rows: pd.DataFrame) -> pd.DataFrame:
    """Select the rows that did not guide the model's design. A table may lack the column."""
    return rows[rows["guided"] != "yes"] if "guided" in rows else rows


def held_out_errors(scorecard: pd.DataFrame) -> pd.DataFrame:
    """Select the scorecard's held-out figures, and add columns for their errors.

    The new columns are `error`, `naive_error`, `error_unit`, and `inside`, which says whether the
    published figure lies within the 90% interval.
    """
    rows = scorecard.query("basis == 'predicted' and restates == '' and curve != ''")
    figure, is_change = rows["published"], rows["rule"] == "change"
    scale = (figure.abs() / 100).mask(is_change, 1.0)
    return rows.assign(
        error=(rows["ours"] - figure).abs() / scale,
        naive_error=(rows["naive"] - figure).abs() / scale,
        error_unit=is_change.map({True: "points", False: "%"}),
        inside=figure.between(rows["low"] - rows["resolution"], rows["high"] + rows["resolution"]),
    )


def errors_by_curve(scorecard: pd.DataFrame) -> pd.DataFrame:
    """Tabulate the mean absolute errors of the model and of the naive rule on each curve."""
    rows = held_out_errors(scorecard)
    rows = rows.assign(
        agree=rows["verdict"] == "agrees", guided=~rows.index.isin(unguided(rows).index)
    )
    curves = rows.groupby(["source", "curve", "error_unit"], sort=False)
    means = curves.agg(
        figures=("error", "size"),
        error=("error", "mean"),
        naive_error=("naive_error", "mean"),
        inside=("inside", "sum"),
        agree=("agree", "sum"),
        guided=("guided", "sum"),
    )
    return means.reset_index().set_index("curve")


def mean_errors(scorecard: pd.DataFrame) -> pd.DataFrame:
    """Tabulate the mean errors on the fitted and the held-out figures, guided ones included."""
    is_one_figure = scorecard["rule"].isin(["value", "change"]) & (scorecard["published"] != 0)
    fitted = scorecard[is_one_figure & (scorecard["basis"] == "calibrated")]
    sides = {
        "Fitted": held_out_errors(fitted.assign(basis="predicted", curve="fitted")),
        "Held-out": held_out_errors(scorecard),
    }
    kinds = {"%": "values (%)", "points": "changes (points)"}
    rows = {
        f"{side} {kind}": (len(part), part["error"].mean(), part["naive_error"].mean())
        for side, errors in sides.items()
        for unit, kind in kinds.items()
        if len(part := errors[errors["error_unit"] == unit])
    }
    return pd.DataFrame.from_dict(rows, "index", columns=["figures", "error", "naive_error"])


def accuracy(scorecard: pd.DataFrame) -> Accuracy:
    """Summarise a scorecard's median errors, and the coverage and width of its 90% intervals."""
    rows = unguided(held_out_errors(scorecard))
    values = rows[rows["error_unit"] == "%"]
    half_widths = 50 * (rows["high"] - rows["low"]) / rows["ours"].abs()
    return Accuracy(
        figures=len(rows),
        median_error_percent=float(values["error"].median()),
        naive_median_error_percent=float(values["naive_error"].median()),
        inside=int(rows["inside"].sum()),
        coverage_percent=float(100 * rows["inside"].mean()),
        median_half_width_percent=float(half_widths.median()),
    )
