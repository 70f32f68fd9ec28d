"""The tables and the figure of the scorecard's page."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures import new_figure, plain_log_axis, published_points
from ziolab.notebook import show_table
from ziolab.validation import STUDY_IDS, accuracy, display, rules, verdict_counts
from ziolab.validation.accuracy import held_out_errors, unguided

_VERDICT_COLUMNS = {"Agree": "agrees", "Disagree": "disagrees", "Inconclusive": "inconclusive"}


def show_bases(scorecard: pd.DataFrame) -> None:
    """Show the number of statements with each basis and verdict."""
    table = display.summary_table(scorecard)
    queries = {
        "Claims": "basis={}, all",
        **{name: f"basis={{}}&verdict={verdict}" for name, verdict in _VERDICT_COLUMNS.items()},
        "Guided": "basis={}, guided",
        "Restated": "basis={}, restated",
    }
    filters = {name: list(map(query.format, table["Basis"])) for name, query in queries.items()}
    show_table(table, "Every figure and statement, by how we used it", filters=filters)


def predictions_figure(scorecard: pd.DataFrame) -> Figure:
    """Every held-out value that guided nothing against its prediction, and their errors."""
    held_out = unguided(held_out_errors(scorecard))
    values = held_out[held_out["error_unit"] == "%"]
    figure, (top, bottom) = new_figure(
        "Published value, in its own unit", rows=2, height_in=6.6, sharex=True, height_ratios=[3, 2]
    )
    ends = np.array([values["published"].min(), values["published"].max()]) * [0.7, 1.4]
    top.plot(ends, ends, "-", color="grey", linewidth=1)
    tolerance = 100 * rules.VALUE_TOLERANCE
    bottom.axhspan(-tolerance, tolerance, color="grey", alpha=0.15)
    for series, (source, rows) in enumerate(values.groupby("source")):
        errors = 100 * (rows["ours"] / rows["published"] - 1)
        for axes, heights in ((top, rows["ours"]), (bottom, errors)):
            published_points(axes, rows["published"], heights, label=str(source), series=series)
    for line in (*top.lines, *bottom.lines):
        line.set_markersize(3.5)
    top.set_ylabel("Predicted value")
    bottom.set_ylabel("Error (%)")
    plain_log_axis(top, "x")
    plain_log_axis(top, "y")
    return figure


def show_curves(scorecard: pd.DataFrame) -> None:
    """Show the error of each held-out curve."""
    tables = {
        study: display.curve_table(scorecard[scorecard["source"] == study])
        for study in held_out_errors(scorecard)["source"].unique()
    }
    curves = pd.concat(tables, names=["Study", None]).droplevel(1).reset_index()
    answer_first = [*curves.columns.drop("Study"), "Study"]
    show_table(curves[answer_first], "The mean size of the error on each held-out curve")


def show_coverage(scorecard: pd.DataFrame) -> None:
    """Show each study's verdicts, and how many figures its intervals hold."""
    rows = []
    for study in STUDY_IDS:
        part = scorecard[scorecard["source"] == study]
        each = accuracy(part)
        inside = f"{each.inside} of {each.figures}"
        width = f"±{each.median_half_width_percent:.0f}%" if each.figures else None
        rows.append((study, inside, width, *verdict_counts(part).values()))
    columns = ["Study", "Inside the interval", "Median width", "Agree", "Disagree", "Inconclusive"]
    filters = {
        name: [f"study={study}&basis=predicted&verdict={verdict}" for study in STUDY_IDS]
        for name, verdict in _VERDICT_COLUMNS.items()
    }
    caption = "Each study's predictions and their intervals"
    show_table(pd.DataFrame(rows, columns=columns), caption, filters=filters)
