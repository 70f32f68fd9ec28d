"""Draw and word a reader's own case, beside the cases that were published."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import NDArray

from ziolab.figures.style import GREY, INK
from ziolab.inference import Estimate, Samples
from ziolab.notebook import show_table
from ziolab.notebook.outputs import format_value

Band = tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]
YOURS = "Your case"


def band(points: Iterable[Samples]) -> Band:
    """The best values of a curve, then the low and the high ends of their intervals."""
    best, low, high = np.array([(e.value, e.low, e.high) for e in map(Estimate.of, points)]).T
    return best, low, high


def zero_line(axes: Axes) -> None:
    axes.axhline(0, color=GREY, linewidth=1, linestyle="-")


def mark_yours(axes: Axes, x: float, y: float) -> None:
    look = {"color": "#F0E442", "markeredgecolor": INK, "markersize": 14, "zorder": 4}
    axes.plot(x, y, "*", label=YOURS, clip_on=False, **look)  # type: ignore[arg-type]


def show_cases(cases: Mapping[str, Mapping[str, str]], caption: str) -> None:
    """Show a row for each quantity, and a column for each case. The reader's comes first."""
    rows = list(dict.fromkeys(row for case in cases.values() for row in case))
    columns = {YOURS: cases[YOURS], **cases}
    show_table(pd.DataFrame(columns, index=pd.Index(rows, name="Quantity")), caption)


def with_range(estimate: Estimate, format_spec: str) -> str:
    """A value, followed by its 90% interval.

    >>> with_range(Estimate(-2.0, -8.2, 3.1), "+.0f")
    '−2 (−8 to +3)'
    """
    value, low, high = (
        format_value(float(each), format_spec)
        for each in (estimate.value, estimate.low, estimate.high)
    )
    return value if low == high else f"{value} ({low} to {high})"


def counted(number: float, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "page"), counted(2500, "page")
    ('1 page', '2,500 pages')
    """
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def moves(change_percent: float) -> str:
    """A change in words that follow its sign.

    >>> moves(-12.3), moves(0.01)
    ('falls by 12%', 'hardly changes')
    """
    size = abs(change_percent)
    if size < 0.05:
        return "hardly changes"
    verb = "rises" if change_percent > 0 else "falls"
    return f"{verb} by {size:,.{1 if size < 9.95 else 0}f}%"


def doubt_of_sign(change: Estimate) -> str:
    """A sentence to follow a change whose interval includes zero, and otherwise nothing."""
    unsure = change.low < 0 < change.high
    return " The 90% interval includes zero, so the model cannot be sure of the direction." * unsure
