"""These functions draw the results of `plan` and `sweep`."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures.showing import add_legend
from ziolab.figures.style import COLOURS, GREY, INK, MARKERS, new_figure, series_style
from ziolab.planning import Plan
from ziolab.planning.site.metrics import LABELS
from ziolab.planning.views.charts import plan_chart

__all__ = ["plan_figure", "sweep_figure"]

_FEW_POINTS = 25


def plan_figure(plan: Plan) -> Figure:
    """Draw a bar with a 90% interval for today's system, and for each eligible option.

    If today's log is saturated, the bars show the highest rate of commits. Otherwise they show a
    batch job's minutes, or the transaction time if it was measured, or else the commit wait.
    """
    chart = plan_chart(plan)
    bars, reach = chart.bars, chart.reach
    figure, axes = new_figure(chart.label, height_in=0.88 + 0.42 * len(bars))
    for row, bar in enumerate(bars):
        end, ink = 0.0, GREY
        if estimate := bar.estimate:
            end, ink = min(estimate.high, reach), INK
            colour = COLOURS[0] if bar.is_recommended else "#B9D7EA" if bar.is_option else GREY
            axes.barh(row, estimate.value, height=0.6, color=colour)
            axes.plot([estimate.low, end], [row, row], color=INK, linestyle="-", linewidth=1.4)
        axes.text(end + 0.02 * reach, row, bar.text, va="center", fontsize=10, color=ink)
    if chart.mark:
        axes.axvline(chart.mark[1], color=COLOURS[1], linestyle="--", label=chart.mark[0])
    axes.set_yticks(range(len(bars)), [textwrap.fill(bar.heading, 12) for bar in bars])
    axes.set(xlim=(0, 1.42 * reach), ylim=(len(bars) - 0.5, -0.5))
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.locator_params(axis="x", nbins=5)
    axes.grid(visible=False)
    add_legend(figure)
    return figure


def sweep_figure(table: pd.DataFrame, metrics: Sequence[str] = ()) -> Figure:
    """Draw a sweep's table, with a panel for each metric.

    The horizontal axis is the setting that takes the most values, and each combination of the other
    settings gets a line. If there are more than six lines, six evenly spaced ones are drawn. A row
    with no value leaves a gap.
    """
    keys = list(table.columns[: list(table).index("eligible")])
    x_key = max(keys, key=lambda key: table[key].nunique())
    others = [key for key in keys if key != x_key and table[key].nunique(dropna=False) > 1]
    is_open = "workload.commits_per_s" in keys or table["commits_per_s"].round(3).nunique() <= 1
    metrics = metrics or ("commit_wait_us", "ceiling_used_percent" if is_open else "commits_per_s")
    lines: list[tuple[Any, pd.DataFrame]] = [((), table)]
    if others:
        groups = table.groupby(others, sort=False, dropna=False)
        lines = [line for line in groups if line[1]["eligible"].ne("no").any()] or list(groups)
    chosen = np.unique(np.linspace(0, len(lines) - 1, len(COLOURS)).round().astype(int))

    height_in = 1.0 + 2.3 * len(metrics)
    figure, _ = new_figure(x_key, rows=len(metrics), height_in=height_in, sharex=True)
    for axes, name in zip(figure.axes, metrics, strict=True):
        for series, index in enumerate(chosen):
            values, rows = lines[index]
            label = ", ".join(
                f"{k.rpartition('.')[2]} = {_short(v)}" for k, v in zip(others, values, strict=True)
            )
            _draw(axes, rows, x_key, name, label or None, series)
        axes.set_ylabel(textwrap.fill(LABELS[name], 24))
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter("{x:,.10g}")
    remarks = {
        f"{len(chosen)} of {len(lines):,} lines": len(chosen) < len(lines),
        "no wait where saturated": table["saturated"].eq(True).any(),
        "nothing where not eligible": table["eligible"].eq("no").any(),
    }
    title = "; ".join(remark for remark, applies in remarks.items() if applies)
    figure.axes[0].set_title(title.capitalize(), fontweight="normal", fontsize=9, color=GREY)
    add_legend(figure)
    return figure


def _short(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _draw(
    axes: Any, rows: pd.DataFrame, x_key: str, name: str, label: str | None, series: int
) -> None:
    is_number = rows[x_key].dtype.kind in "if"
    rows = rows.sort_values(x_key) if is_number else rows
    x = rows[x_key] if is_number else rows[x_key].map(_short)
    y = rows.reindex(columns=[name])[name]
    low, high = rows.get(f"{name}_low"), rows.get(f"{name}_high")
    style = series_style(series) | ({} if is_number else {"linestyle": "none"})
    marker = MARKERS[series] if len(rows) <= _FEW_POINTS else None
    axes.plot(x, y, label=label, marker=marker, markersize=4.5 if is_number else 7, **style)
    if low is not None and is_number:
        axes.fill_between(x, low, high, color=style["color"], alpha=0.16, linewidth=0)
    elif low is not None:
        axes.vlines(x, low, high, color=style["color"])
    if is_number:
        axes.update_datalim([(x.min(), 0), (x.max(), 0)])
        axes.xaxis.set_major_formatter("{x:,.10g}")
        axes.locator_params(axis="x", nbins=6, integer=rows[x_key].dtype.kind == "i")
