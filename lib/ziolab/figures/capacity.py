"""These functions draw the results of `capacity` and `trial`."""

import math
import textwrap

from matplotlib.figure import Figure

from ziolab.figures.showing import add_legend
from ziolab.figures.style import COLOURS, GREY, INK, MARKERS, new_figure, series_style
from ziolab.planning import Capacity, Trial
from ziolab.planning.views.charts import day_chart
from ziolab.planning.views.plans import comparison_rows

__all__ = ["day_figure", "trial_figure"]

_ROOM_FOR_A_LABEL_PERCENT = 90


def day_figure(capacity: Capacity) -> Figure:
    """Draw the share of its own ceiling that each log used, through the day of its own peak.

    Only the four logs that come nearest to their ceilings are drawn.
    """
    chart = day_chart(capacity)
    figure, axes = new_figure(chart.x_label, "Share of the ceiling used (%)")
    for series, line in enumerate(chart.lines):
        # A queue manager's name may hold a dollar sign, which would start a formula.
        label = line.label.replace("$", r"\$").lstrip("_")
        style, dots = series_style(series), "." * line.has_few_points
        points = [point for piece in line.pieces for point in ((piece[0][0], math.nan), *piece)]
        axes.plot(*zip(*points[1:], strict=True), marker=dots, label=label, **style)
        x, y = line.peak
        if used := line.peak_range:
            axes.plot([x, x], [used.low, used.high], color=INK, linestyle="-", linewidth=1.2)
        axes.plot(x, y, MARKERS[series], color=style["color"], label=label, clip_on=False)
    if shared := chart.shared_cache_percent:
        axes.axhline(shared, color=GREY, linestyle=":", linewidth=1.2)
        # The ceiling's own label stands above its line.
        place = 0.01, shared - 7 if shared > _ROOM_FOR_A_LABEL_PERCENT else shared + 1.5
        words = "The shared write cache, at its fullest"
        axes.annotate(words, place, xycoords=("axes fraction", "data"), color=GREY, size=10)
    axes.axhline(100, color=GREY, linestyle="-", linewidth=1.2)
    axes.annotate("Ceiling", (0.01, 101), xycoords=("axes fraction", "data"), color=GREY, size=10)
    axes.set_ylim(0, chart.top_percent)
    if chart.is_timed:
        axes.set_xlim(0, 24)
        axes.set_xticks(range(0, 25, 4), [f"{hour:02d}:00" for hour in range(0, 25, 4)])
    add_legend(figure)
    return figure


def trial_figure(trial: Trial) -> Figure:
    """Draw each predicted range and what was observed, as a percentage of the figure before."""
    labels = [row[0].partition(" (")[0] for row in comparison_rows(trial)[1:]]
    has_before = all(each.before for each in trial.comparisons)
    x_label = f"Percentage of the figure {'before the change' if has_before else 'observed'}"
    figure, axes = new_figure(x_label, height_in=1.4 + 0.45 * len(labels))
    for row, each in enumerate(trial.comparisons):
        scale = 100 / (each.before if each.before and has_before else each.observed)
        if found := each.predicted:
            high = found.high if math.isfinite(found.high) else 3 * found.value
            width, left = scale * (high - found.low), scale * found.low
            axes.barh(row, width, 0.45, left, color="#B9D7EA", label="Predicted, with its range")
            axes.plot([scale * found.value] * 2, [row - 0.225, row + 0.225], "-", color=COLOURS[0])
        axes.plot(scale * each.observed, row, "D", color=COLOURS[1], label="Observed")
    axes.axvline(100, color=GREY, linestyle="-", linewidth=1.2)
    axes.set_yticks(range(len(labels)), [textwrap.fill(label, 16) for label in labels])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.set_xlim(0, 1.05 * axes.get_xlim()[1])
    axes.grid(visible=False, axis="y")
    add_legend(figure)
    return figure
