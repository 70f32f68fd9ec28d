"""Draw published values as markers, the model as a line, and its interval as a band."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ziolab.figures.style import COLOURS, GREY, INK, MARKERS, new_figure, series_style

_LABEL_CHARACTERS = 26
PUBLISHED, YOUR_MODEL, BOOKS, NAIVE = "Published", "Your model", "The book's model", "Naive rule"
#: Under each of those four names, a figure for each claim by its id.
Contenders = Mapping[str, Mapping[str, float]]
_CONTENDER_SERIES = {YOUR_MODEL: 1, BOOKS: 0, NAIVE: 2}


def model_line(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    low: ArrayLike | None = None,
    high: ArrayLike | None = None,
    *,
    label: str | None = None,
    series: int = 0,
) -> None:
    """Draw the model as a line, in a band from `low` to `high`. `series` picks its style."""
    style = series_style(series)
    axes.plot(x, y, label=label, **style)
    if low is not None and high is not None:
        axes.fill_between(x, low, high, color=style["color"], alpha=0.16, linewidth=0)


def published_points(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    calibrated: ArrayLike = False,
    *,
    label: str | None = None,
    series: int = 0,
) -> None:
    """Draw published values as markers, hollow where `calibrated` says that a fit used them.

    Give it the `label` and `series` of its `model_line`, and the two share a legend entry.
    """
    colour, marker = COLOURS[series % len(COLOURS)], MARKERS[series % len(MARKERS)]
    _markers(axes, x, y, calibrated, (label, label), color=colour, marker=marker)


def dot_plot(
    labels: Sequence[str],
    published: ArrayLike,
    model: ArrayLike,
    low: ArrayLike | None = None,
    high: ArrayLike | None = None,
    *,
    x_label: str,
    calibrated: ArrayLike = False,
    naive: ArrayLike | None = None,
) -> Figure:
    """Draw a row for each label, with the published value, the model's and its 90% interval."""
    figure, axes = _rows_figure(labels, x_label)
    rows = np.arange(len(labels))
    _markers(
        axes,
        published,
        rows - 0.14,
        calibrated,
        ("Published", "Published, used in the fit"),
        color=INK,
        marker="o",
    )
    label = "Model"
    if low is not None and high is not None:
        label = "Model, 90% interval"
        ends = np.column_stack([low, high, np.full(len(rows), np.nan)]).ravel()
        axes.plot(ends, np.repeat(rows + 0.14, 3), "-", color=COLOURS[0], label=label)
    axes.plot(model, rows + 0.14, "D", color=COLOURS[0], markersize=5.5, label=label)
    if naive is not None:
        axes.plot(naive, rows, "x", color=COLOURS[1], markeredgewidth=1.8, label="Naive rule")
    left, right = axes.get_xlim()
    if left < 0 < right:
        axes.axvline(0, color=GREY, linewidth=1, linestyle="-", zorder=1)
    return figure


def contender_lines(axes: Axes, x: ArrayLike, curves: Mapping[str, ArrayLike]) -> None:
    """Draw the published curve as markers, and each of the other contenders as a line."""
    axes.plot(x, curves[PUBLISHED], "o", color=INK, label=PUBLISHED, zorder=3)
    for name, series in _CONTENDER_SERIES.items():
        model_line(axes, x, curves[name], label=name, series=series)


def contender_dots(labels: Sequence[str], figures: Mapping[str, ArrayLike], x_label: str) -> Figure:
    """Draw a row for each label, with a marker for each contender."""
    figure, axes = _rows_figure(labels, x_label)
    rows = np.arange(len(labels))
    axes.plot(figures[PUBLISHED], rows - 0.24, "o", color=INK, label=PUBLISHED)
    for place, (name, series) in enumerate(_CONTENDER_SERIES.items()):
        look: dict[str, Any] = {"color": COLOURS[series], "linestyle": "", "marker": "Ds^"[series]}
        axes.plot(figures[name], rows + 0.16 * place - 0.08, label=name, **look)
    return figure


def tornado(
    swings: pd.DataFrame,
    central: float,
    *,
    x_label: str,
    labels: Mapping[str, str] | None = None,
) -> Figure:
    """Draw bars that show how far each assumption moves an answer from its `central` value.

    `swings` comes from `ziolab.inference.assumption_swings`. `labels` gives the words to print for
    each assumption's name.
    """
    names = [(labels or {}).get(name, name.replace("_", " ")) for name in swings["assumption"]]
    figure, axes = _rows_figure(names, x_label)
    rows = np.arange(len(names))
    axes.use_sticky_edges = False
    for end, offset, colour, hatch in (("low", -0.17, 0, ""), ("high", 0.17, 1, "////")):
        axes.barh(
            rows + offset,
            swings[f"at_{end}"] - central,
            height=0.34,
            left=central,
            color=COLOURS[colour],
            edgecolor="white",
            hatch=hatch,
            label=f"Assumption at its {end} end",
        )
    axes.axvline(central, color=INK, linewidth=1, linestyle="-")
    return figure


def _markers(
    axes: Axes,
    x: ArrayLike,
    y: ArrayLike,
    calibrated: ArrayLike,
    labels: tuple[str | None, str | None],
    **style: Any,
) -> None:
    xs, ys = np.atleast_1d(x), np.atleast_1d(y)
    hollow = np.broadcast_to(np.asarray(calibrated, dtype=bool), xs.shape)
    for chosen, face, label in ((hollow, "white", labels[1]), (~hollow, style["color"], labels[0])):
        if chosen.any():
            look = {"linestyle": "", "markerfacecolor": face, "markeredgewidth": 1.4, **style}
            axes.plot(xs[chosen], ys[chosen], label=label, zorder=3, **look)


def _rows_figure(labels: Sequence[str], x_label: str) -> tuple[Figure, Axes]:
    wrapped = [textwrap.fill(str(label), _LABEL_CHARACTERS) for label in labels]
    lines = max((label.count("\n") + 1 for label in wrapped), default=1)
    figure, axes = new_figure(x_label, height_in=1.3 + len(wrapped) * (0.2 + 0.13 * lines))
    axes.set_yticks(range(len(wrapped)), wrapped)
    axes.set_ylim(len(wrapped) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    return figure, axes
