"""Compute a path's times, its demands on resources, or its timeline."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import assert_never

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from ziolab.paths.tree import Chunks, Either, Holding, Parallel, Path, Portion, Series, Stage

Array = NDArray[np.float64]
_SAMPLES = 256
_TREES_KEPT = 64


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


@cache
def _normal_scores(stream: int, count: int) -> Array:
    """Return normal quantiles in a fixed shuffle, so that a path always gives the same times."""
    return np.random.default_rng(stream).permutation(ndtri((np.arange(count) + 0.5) / count))


@dataclass
class _Walk:
    """Schedules a tree for many page counts (rows) and random samples (columns) at once."""

    samples: int
    visit: Callable[[str, str, tuple[str, ...], Array, Array, Array], None] | None = None
    only: str | None = None  # The one resource that `visit` cares about.
    taken: NDArray[np.bool_] | None = None  # The samples that go down the present branch.
    turn_free_at: dict[str, Array] = field(default_factory=dict)
    streams_used: int = 0

    def end(self, path: Path, pages: Array, start: Array, lane: tuple[str, ...] = ()) -> Array:
        match path:
            case Stage():
                return self._end_of_stage(path, pages, start, lane)
            case Series(steps):
                for step in steps:
                    start = self.end(step, pages, start, lane)
                return start
            case Parallel(branches, labels):
                end = start
                for branch, label in zip(branches, labels, strict=True):
                    end = np.maximum(end, self.end(branch, pages, start, (*lane, label)))
                return end
            case Portion(inner, index, hands):
                return self.end(inner, (pages + hands - 1 - index) // hands, start, lane)
            case Chunks(inner, max_pages):
                for done in range(0, int(pages.max()), max_pages):
                    start = self.end(inner, np.clip(pages - done, 0, max_pages), start, lane)
                return start
            case Either(share, usual, otherwise):
                taken = self._scores() < ndtri(share)
                usual_end = self._end_where(taken, usual, pages, start, lane)
                return np.where(
                    taken, usual_end, self._end_where(~taken, otherwise, pages, start, lane)
                )
            case Holding(resource, inner):
                end = self.end(inner, pages, start, lane)
                self._note(resource, resource, (*lane, resource), pages, start, end)
                return end
            case _:
                assert_never(path)

    def _end_where(
        self,
        taken: NDArray[np.bool_],
        path: Path,
        pages: Array,
        start: Array,
        lane: tuple[str, ...],
    ) -> Array:
        """Schedule a branch for every sample, but keep its effects only where it is `taken`.

        This is several times faster than giving each sample its own count of pages.
        """
        outer, turns = self.taken, dict(self.turn_free_at)
        self.taken = taken if outer is None else taken & outer
        end = self.end(path, pages, start, lane)
        self.taken = outer
        for turn, free_at in self.turn_free_at.items():
            if free_at is not turns.get(turn):
                self.turn_free_at[turn] = np.where(taken, free_at, turns.get(turn, start))
        return end

    def _note(self, name: str, resource: str, lane: tuple[str, ...], *arrays: Array) -> None:
        if self.visit and self.only in (None, resource):
            pages, start, end = (a if self.taken is None else a * self.taken for a in arrays)
            self.visit(name, resource, lane, pages, start, end)

    def _scores(self) -> Array:
        self.streams_used += 1
        return _normal_scores(self.streams_used, self.samples)

    def _end_of_stage(
        self, stage: Stage, pages: Array, ready: Array, lane: tuple[str, ...]
    ) -> Array:
        used = pages > 0
        time_us = (stage.fixed_us + stage.page_us * pages) * used
        if stage.variation:
            factors = np.exp(math.sqrt(math.log1p(stage.variation**2)) * self._scores())
            time_us = time_us * (factors / factors.mean())
        start = ready
        if stage.turn:
            free_at = self.turn_free_at.get(stage.turn, ready)
            start = np.where(used, np.maximum(ready, free_at), ready)
            self.turn_free_at[stage.turn] = np.where(used, start + time_us, free_at)
        end = start + time_us
        self._note(stage.name, stage.resource, lane, pages, start, end)
        return end

    def run(self, path: Path, pages: ArrayLike) -> Array:
        column = np.asarray(pages, dtype=float).reshape(-1, 1)
        if not np.all(np.isfinite(column) & (column >= 0) & (column == np.round(column))):
            raise ValueError("page counts must be whole numbers, none negative")
        end = self.end(path, column, np.zeros_like(column))
        return np.broadcast_to(end, (len(column), self.samples))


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

    Row n of the array holds equally likely times for a request of n pages, in rising order.
    """
    return np.broadcast_to(time_table_us(path, max_pages), (max_pages + 1, _SAMPLES))


@lru_cache(maxsize=_TREES_KEPT)
def time_table_us(path: Path, max_pages: int) -> Array:
    """The same as `time_quantiles_us`, but with one column if no stage's time varies."""
    pages = np.arange(max_pages + 1.0).reshape(-1, 1)
    table = np.sort(_Walk(_SAMPLES).end(path, pages, np.zeros_like(pages)), axis=1)
    table.flags.writeable = False  # every caller shares it
    return table


def mean_time_us(path: Path, pages: float) -> float:
    """Return the mean time of a request of this many pages, when nothing else is running.

    >>> from ziolab.paths import Stage, mean_time_us
    >>> mean_time_us(Stage("write", "volume", fixed_us=150, page_us=19.5), pages=4)
    228.0
    """
    counts, weights = _whole_neighbours(pages)
    return float(_Walk(_SAMPLES).run(path, counts).mean(axis=1) @ weights)


@lru_cache(maxsize=8 * _TREES_KEPT)  # These tables are small.
def _demand_rows(path: Path, counts: Sequence[int], only: str | None = None) -> dict[str, Array]:
    """Tabulate each resource's visits, pages and time (rows) at each page count (columns)."""
    totals: dict[str, Array] = {}

    def add(_: str, resource: str, __: object, sizes: Array, start: Array, end: Array) -> None:
        means = np.array([part.mean(axis=1) for part in (sizes > 0, sizes, end - start)])
        totals[resource] = totals.get(resource, 0) + means

    _Walk(_SAMPLES, add, only).run(path, counts)
    return totals


def _mixed(rows: dict[str, Array], weights: ArrayLike) -> dict[str, Demand]:
    return {
        resource: Demand(*np.average(row, axis=1, weights=np.asarray(weights)).tolist())
        for resource, row in rows.items()
    }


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
    return _mixed(_demand_rows(path, range(len(requests_by_pages)), only), requests_by_pages)


def timeline(path: Path, pages: int) -> list[Span]:
    """List when each stage of a typical request starts and ends.

    Each stage takes its mean time. Where a request can go two ways, it takes the likelier one.
    """
    spans = []

    def add(
        name: str, resource: str, lane: tuple[str, ...], _: Array, start: Array, end: Array
    ) -> None:
        if end.item() > start.item():
            spans.append(Span(name, resource, lane, start.item(), end.item()))

    _Walk(1, add).run(path, [pages])
    return spans
