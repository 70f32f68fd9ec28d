"""Hold the times that a request can take, for each size of request, with the chance of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

_FRACTION_BITS = 52  # In a floating-point number.
_OCTAVES = 40  # Times that are further below the longest than this share one bin.
_SIGNPOSTS = 1024  # As in the simulator's loop.
_THINNEST_SLICE = 1e-9


@dataclass(frozen=True, eq=False)
class TimeTable:
    """Row n of `times_us` holds the times of a request of n pages, in rising order.

    `chances` has the same shape, or is None if the times in a row are equally likely. A short row
    is filled out with its longest time, at a chance of zero.
    """

    times_us: Array
    chances: Array | None = None

    def __post_init__(self) -> None:
        self.times_us.flags.writeable = False  # Every caller shares it.

    @cached_property
    def all_chances(self) -> Array:
        even = 1 / self.times_us.shape[1]
        return np.broadcast_to(even if self.chances is None else self.chances, self.times_us.shape)

    @cached_property
    def means_us(self) -> Array:
        if self.chances is None:
            return np.asarray(self.times_us.mean(axis=1))
        return np.asarray((self.times_us * self.chances).sum(axis=1))

    @cached_property
    def chances_up_to(self) -> Array:
        """The chance of each time or a shorter one."""
        totals = np.cumsum(self.all_chances, axis=1)
        return totals / totals[:, -1:]  # The last must be exactly 1, since a search ends there.

    @cached_property
    def signposts(self) -> NDArray[np.int16]:
        """For evenly spaced chances, the first column that exceeds each. They shorten a search."""
        marks = np.arange(_SIGNPOSTS) / _SIGNPOSTS
        return np.array([row.searchsorted(marks, "right") for row in self.chances_up_to], np.int16)

    def delayed(self, extra_us: float) -> "TimeTable":
        return replace(self, times_us=self.times_us + extra_us)

    def in_slices(self, count: int) -> Array:
        """Return the mean of each of `count` equally likely slices of each row."""
        rows, columns = self.times_us.shape
        if self.chances is None and columns == 1:
            return np.broadcast_to(self.times_us, (rows, count))
        if self.chances is None and columns % count == 0:
            return np.asarray(self.times_us.reshape(rows, count, -1).mean(axis=2))
        pairs = zip(self.times_us, self.all_chances, strict=True)
        return np.sort([slice_means(times, chances, np.ones(count)) for times, chances in pairs])


def slice_means(values: Array, weights: Array, widths: Array) -> Array:
    """Cut a distribution of rising `values` into slices of these widths, and average each slice."""
    if not len(widths):
        return widths
    ends, cuts = (np.cumsum(np.append(0, each / each.sum())) for each in (weights, widths))
    totals = np.cumsum(np.append(0, values * weights / weights.sum()))
    means = np.diff(np.interp(cuts, ends, totals)) / np.maximum(np.diff(cuts), _THINNEST_SLICE)
    # A slice that lies within one value is that value, without any error of rounding.
    first = np.searchsorted(ends[1:-1], cuts[:-1], "right")
    last = np.searchsorted(ends[1:-1], cuts[1:], "left")
    return np.asarray(np.clip(means, values[first], values[np.maximum(first, last)]))


def binned(times_us: Array, chances: Array, bits: int = 8) -> TimeTable:
    """Merge the times of each row that agree in their first `bits` binary digits.

    Every row keeps its mean, and a rare time keeps its own chance however small that is.
    """
    rows = len(times_us)
    bins = np.ascontiguousarray(times_us).view(np.int64) >> (_FRACTION_BITS - bits)
    bins = np.maximum(bins, bins.max(axis=1, keepdims=True) - (_OCTAVES << bits))
    bins -= bins.min(axis=1, keepdims=True)
    width = int(bins.max()) + 1
    bins += width * np.arange(rows).reshape(-1, 1)
    in_bin, total_us = (
        np.bincount(bins.ravel(), np.broadcast_to(each, bins.shape).ravel(), rows * width)
        for each in (chances, times_us * chances)
    )
    used = np.flatnonzero(in_bin)
    row = used // width
    column = np.arange(len(used)) - np.searchsorted(row, row)
    means_us, merged = np.zeros((2, rows, column.max() + 1))
    means_us[row, column], merged[row, column] = total_us[used] / in_bin[used], in_bin[used]
    return TimeTable(np.maximum.accumulate(means_us, axis=1), merged)


def stacked(tables: Sequence[TimeTable]) -> TimeTable:
    """Join the rows of several tables."""
    if len(tables) == 1:
        return tables[0]
    if tables[0].chances is None:
        return TimeTable(np.vstack([table.times_us for table in tables]))
    columns = max(table.times_us.shape[1] for table in tables)
    padded = [(table, ((0, 0), (0, columns - table.times_us.shape[1]))) for table in tables]
    return TimeTable(
        np.vstack([np.pad(table.times_us, padding, "edge") for table, padding in padded]),
        np.vstack([np.pad(table.all_chances, padding) for table, padding in padded]),
    )
