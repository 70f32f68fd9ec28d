"""Draw a notebook's results against the parameters that were varied."""

import textwrap
from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures.comparisons import model_line
from ziolab.figures.showing import add_legend
from ziolab.figures.style import MARKERS, new_figure, series_style

_MOST_PANELS = 4


def main_results(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Choose the first few numbers that change from row to row, or else the first of all."""
    numbers = [name for name in names if table[name].dtype.kind in "if"]
    changing = [name for name in numbers if table[name].round(9).nunique(dropna=False) > 1]
    return changing[:_MOST_PANELS] or numbers[:1]


def results_figure(table: pd.DataFrame, varied: Sequence[str], labels: Mapping[str, str]) -> Figure:
    """Draw a panel for each main result against the first parameter, and a line for the others."""
    across, *others = varied
    names = main_results(table, list(labels))
    figure, _ = new_figure(across, rows=len(names), height_in=1.2 + 1.7 * len(names), sharex=True)
    is_number = table[across].dtype.kind in "if"
    ordered = table.sort_values(across, kind="stable") if is_number else table
    for axes, name in zip(figure.axes, names, strict=True):
        lines = ordered.groupby(others, sort=False) if others else [((), ordered)]
        for series, (values, rows) in enumerate(lines):
            words = ", ".join(f"{k} = {v}" for k, v in zip(others, values, strict=True))
            x = rows[across] if is_number else rows[across].astype(str).map(_literal)
            ends = rows.get(f"{name}_low"), rows.get(f"{name}_high")
            model_line(axes, x, rows[name], *ends, label=_literal(words) or None, series=series)
            colour, marker = series_style(series)["color"], MARKERS[series % len(MARKERS)]
            axes.plot(x, rows[name], marker, color=colour, markersize=4, linestyle="")
        axes.set_title(_literal(textwrap.fill(labels[name], 56)))
    if any(f"{name}_low" in table for name in names):
        figure.supxlabel("A band is a 90% interval.", size=10)
    add_legend(figure)
    return figure


def _literal(text: str) -> str:
    return text.replace("$", r"\$")  # Matplotlib would read it as mathematics.
