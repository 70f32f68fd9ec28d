"""Compute a path's times, its demands on resources, or its timeline."""

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ziolab.paths.sampling import USUAL_SAMPLES, Choice, Samples, samples_for
from ziolab.paths.times import Array, TimeTable, binned, stacked
from ziolab.paths.tree import Path, may_choose
from ziolab.paths.walk import Lane, Walk

_FINE_SAMPLES = 1 << 15
_TIMES_AT_ONCE, _MOST_TIMES = 1 << 18, 1 << 25
_TREES_KEPT = 64
_FEWEST_SIZES = 16
_IN_A_BROWSER = sys.platform == "emscripten"  # The stable sort is several times the faster there.


@dataclass(frozen=True)
class Demand:
    """The mean demand of one request on one resource: its visits, pages and time there."""

    visits: float
    pages: float
    time_us: float


@dataclass(frozen=True)
class Span:
    """One stage on a timeline. `lane` names the parallel branches that lead to it."""

    name: str
    resource: str
    lane: tuple[str, ...]
    start_us: float
    end_us: float


def _walked(
    path: Path, pages: ArrayLike, new_walk: Callable[[Samples], Walk] = Walk
) -> tuple[Array, Samples]:
    """Return the times of these sizes of request, and the samples that their columns stand for."""
    choices = _choices_met(path, float(np.max(pages))) if may_choose(path) else ()
    samples = samples_for(USUAL_SAMPLES, choices)
    return new_walk(samples).run(path, pages), samples


@lru_cache(maxsize=2 * _TREES_KEPT)
def _choices_met(path: Path, pages: float) -> tuple[Choice, ...]:
    scout = Walk(samples_for(USUAL_SAMPLES, ()))
    scout.run(path, [pages])
    return tuple(scout.choices)


def _sizes_to_walk(requests_by_pages: Array) -> tuple[int, ...]:
    """Leave out the large sizes that a mixture lacks, in steps, so that tables are often reused.

    The largest goes along, so that every mixture meets the same stages and choices.
    """
    largest = len(requests_by_pages) - 1
    enough = max(1 << int(np.flatnonzero(requests_by_pages)[-1]).bit_length(), _FEWEST_SIZES)
    return (*range(min(enough, largest)), largest)


def _whole_neighbours(pages: float) -> tuple[list[int], list[float]]:
    """Return the whole numbers on either side of `pages`, and a weight for each.

    For example, a mean of 2.2 pages stands for 2 pages four times in five, and otherwise for 3.
    """
    if not 0 <= pages < math.inf:
        raise ValueError(f"pages must be finite and not negative, not {pages}")
    fewer = math.floor(pages)
    return [fewer, fewer + 1], [fewer + 1 - pages, pages - fewer]


def time_quantiles_us(path: Path, max_pages: int) -> Array:
    """Return the distribution of a request's time, for each size up to `max_pages`.

    Row n of the array holds equally likely times for a request of n pages, in rising order. Each
    is the mean of one slice of the distribution, so a rarer time is blended into the last.
    """
    return time_table(path, max_pages).in_slices(USUAL_SAMPLES)


@lru_cache(maxsize=_TREES_KEPT)
def time_table(path: Path, max_pages: int) -> TimeTable:
    """Tabulate a request's times. Every choice keeps its share, but a lognormal's tail is cut."""
    if (max_pages + 1) * USUAL_SAMPLES > _TIMES_AT_ONCE:
        return _table_in_parts(path, max_pages, USUAL_SAMPLES)
    return _table(*_walked(path, np.arange(max_pages + 1)))


@lru_cache(maxsize=8)
def fine_time_table(path: Path, max_pages: int) -> TimeTable:
    """Tabulate a request's times with enough samples for the far tail, if any time varies."""
    if _walked(path, [max_pages])[0].size == 1:
        return time_table(path, max_pages)
    return _table_in_parts(path, max_pages, _FINE_SAMPLES)


def _table(times_us: Array, samples: Samples) -> TimeTable:
    if samples.count == USUAL_SAMPLES:
        return TimeTable(np.sort(times_us, axis=1, stable=_IN_A_BROWSER))
    chances = np.array(1 / samples.count) if samples.chances is None else samples.chances
    return binned(np.broadcast_to(times_us, (len(times_us), samples.count)), chances)


def _table_in_parts(path: Path, max_pages: int, count: int) -> TimeTable:
    """Work through a few rows at a time, so that the samples never take much memory."""
    samples = samples_for(count, _walked(path, [max_pages])[1].choices)
    dealt: dict[int, Array] = {}

    def part(pages: range) -> TimeTable:
        # The largest request goes along, so that every part meets the same stages and choices.
        return _table(Walk(samples, dealt=dealt).run(path, [*pages, max_pages])[:-1], samples)

    if (max_pages + 1) * part(range(max_pages, max_pages + 1)).times_us.size > _MOST_TIMES:
        raise ValueError(
            f"a table of the times of 1 to {max_pages:,} pages would take too much memory: "
            "lower max_pages"
        )
    sizes, rows = range(max_pages + 1), max(_TIMES_AT_ONCE // samples.count, 1)
    return stacked([part(sizes[first : first + rows]) for first in sizes[::rows]])


def mean_time_us(path: Path, pages: float) -> float:
    """Return the mean time of a request of this many pages, when nothing else is running.

    >>> from ziolab.paths import Stage, mean_time_us
    >>> mean_time_us(Stage("write", "volume", fixed_us=150, page_us=19.5), pages=4)
    228.0
    """
    counts, weights = _whole_neighbours(pages)
    times_us, samples = _walked(path, counts)
    return float(samples.mean(times_us) @ weights)


@lru_cache(maxsize=8 * _TREES_KEPT)  # These tables are small.
def _demand_rows(path: Path, counts: Sequence[int], only: str | None = None) -> dict[str, Array]:
    """Tabulate each resource's visits, pages and time (rows) at each page count (columns)."""
    totals: dict[str, Array] = {}

    def new_walk(samples: Samples) -> Walk:
        def add(_: str, resource: str, __: object, sizes: Array, start: Array, end: Array) -> None:
            means = np.array([samples.mean(part) for part in (np.sign(sizes), sizes, end - start)])
            totals[resource] = totals.get(resource, 0) + means

        return Walk(samples, add, only)

    _walked(path, counts, new_walk)
    return totals


def _mixed(rows: dict[str, Array], weights: ArrayLike) -> dict[str, Demand]:
    shares = np.divide(weights, np.sum(weights))
    return {resource: Demand(*(row @ shares).tolist()) for resource, row in rows.items()}


def demands(path: Path, pages: float) -> dict[str, Demand]:
    """Return the mean demand of one request on each resource, by the resource's name.

    >>> from ziolab.paths import Chunks, Stage, demands
    >>> demands(Chunks(Stage("write", "link", fixed_us=20, page_us=1), 24), pages=30)
    {'link': Demand(visits=2.0, pages=30.0, time_us=70.0)}
    """
    counts, weights = _whole_neighbours(pages)
    return _mixed(_demand_rows(path, tuple(counts)), weights)


def mixed_demands(
    path: Path, requests_by_pages: Array, *, only: str | None = None
) -> dict[str, Demand]:
    """Return the mean demand on each resource, for a mixture of sizes of request.

    Requests of n pages occur in proportion to `requests_by_pages[n]`. Naming `only` one resource
    saves time.
    """
    if not np.any(requests_by_pages):
        raise ValueError("the mixture has no requests in it")
    sizes = _sizes_to_walk(requests_by_pages)
    return _mixed(_demand_rows(path, sizes, only), np.take(requests_by_pages, sizes))


def mixed_time_us(path: Path, requests_by_pages: Array) -> float:
    """Return the mean time of a request, for a mixture of sizes as `mixed_demands` takes."""
    sizes = _sizes_to_walk(requests_by_pages)
    weights = np.take(requests_by_pages, sizes)
    return float(_mean_times_us(path, sizes) @ weights / weights.sum())


@lru_cache(maxsize=8 * _TREES_KEPT)
def _mean_times_us(path: Path, sizes: Sequence[int]) -> Array:
    if len(sizes) * USUAL_SAMPLES > _TIMES_AT_ONCE:
        return np.take(time_table(path, sizes[-1]).means_us, sizes)
    times_us, samples = _walked(path, sizes)
    return samples.mean(times_us)


def timeline(path: Path, pages: int) -> list[Span]:
    """List when each stage of a typical request starts and ends.

    Each stage takes its mean time. Where a request can go two ways, it takes the likelier one.
    """
    spans = []

    def add(name: str, resource: str, lane: Lane, _: Array, start: Array, end: Array) -> None:
        if end.item() > start.item():
            spans.append(Span(name, resource, lane, start.item(), end.item()))

    Walk(None, add).run(path, [pages])
    return spans
