"""Format an estimate, with its range, to the few digits that a reader needs."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from ziolab.inference import Estimate

if TYPE_CHECKING:
    pass


def number(value: float, *, signed: bool = False) -> str:
    """Three significant figures, and at most two decimals.

    >>> number(32541.2), number(4.0), number(0.004), number(-45.4, signed=True)
    ('32,500', '4', '0', '-45.4')
    """
    if math.isinf(value):
        return "no limit"
    rounded = round(float(f"{value:.3g}"), 2)
    return f"{rounded:{'+' * signed},.12g}" if rounded else "0"


def interval(estimate: Estimate, *, signed: bool = False) -> str:
    """Empty where the ends cannot be told apart."""
    low, high = (number(end, signed=signed) for end in (estimate.low, estimate.high))
    return "" if low == high else f"{low} to {high}"


def with_interval(estimate: Estimate | None, *, signed: bool = False, unit: str = "") -> str:
    """A best value and its range. Only saturation leaves a metric with no value.

    >>> with_interval(Estimate(3.591, 3.5, math.inf))
    '3.59 (3.5 to no limit)'
    """
    if estimate is None:
        return "saturated"
    ends = interval(estimate, signed=signed)
    return number(estimate.value, signed=signed) + unit + f" ({ends})" * bool(ends)


def whole_percent(estimate: Estimate) -> Estimate:
    return Estimate(*(round(end, 0) for end in (estimate.value, estimate.low, estimate.high)))


def is_nothing(*estimates: Estimate | None) -> bool:
    """Whether every estimate is zero as shown, so that its row would only be clutter."""
    return all(with_interval(estimate) == "0" for estimate in estimates)
