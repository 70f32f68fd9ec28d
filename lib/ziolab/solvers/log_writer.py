"""A log writer, the loads that it can be put under, and what every solver reports of it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ziolab.hardware import PAGES_PER_MB
from ziolab.paths import Demand, Path, mean_time_us, mixed_demands
from ziolab.paths.reduce import fine_time_table, mixed_time_us, time_table
from ziolab.paths.sampling import USUAL_SAMPLES
from ziolab.paths.times import TimeTable, binned
from ziolab.solvers.percentiles import WaitCounts

MAX_THREADS = 10_000


@dataclass(frozen=True)
class LogWriter:
    """One task that writes everything waiting, at most `max_pages` at a time.

    `overhead_us` is its own work between writes. A writer that works `in_rounds` notes where the
    log ends and writes up to there, in as many writes as that takes, before it looks again. With
    `rewrite_apart`, a page that went out partly filled is written again on its own, before the
    pages after it. Data that does not fit in `buffer_pages` holds its thread up before the commit
    begins. Over a long run the write cache takes no more than `ceiling_pages_per_s` new pages.
    Without `group_commit`, a write serves one commit however many wait.

    A cache delays writes before it is full, as any queue does. With `cache_queueing` q, each write
    waits q u / (1 - u) times as long as its new pages take to drain, where u is the share of the
    ceiling in use. A single queue with random service has q = 1, and a deep cache far less.
    """

    path: Path
    overhead_us: float = 0.0
    max_pages: int = 128
    in_rounds: bool = False
    rewrite_apart: bool = False
    buffer_pages: float = math.inf
    ceiling_pages_per_s: float = math.inf
    group_commit: bool = True
    cache_queueing: float = 0.0

    def __post_init__(self) -> None:
        if not (0 <= self.overhead_us < math.inf and self.max_pages >= 1):
            raise ValueError("need a finite overhead_us >= 0 and max_pages >= 1")
        if not (self.buffer_pages >= self.max_pages and self.ceiling_pages_per_s > 0):
            raise ValueError("need buffer_pages >= max_pages and ceiling_pages_per_s > 0")
        if not 0 <= self.cache_queueing < math.inf:
            raise ValueError("cache_queueing must be finite and not negative")

    @cached_property
    def full_write_us(self) -> float:
        """The mean time for which a write of `max_pages` occupies the writer."""
        return self.overhead_us + mean_time_us(self.path, self.max_pages)

    @cached_property
    def busy_quantiles_us(self) -> NDArray[np.float64]:
        """Row n holds equally likely times for which a write of n pages occupies the writer.

        This table is for plots and sums of your own. It blends any rare time into its last column,
        so the solvers use finer ones.
        """
        return np.broadcast_to(self.busy_table_us, (self.max_pages + 1, USUAL_SAMPLES))

    @cached_property
    def busy_table_us(self) -> NDArray[np.float64]:
        """The same as `busy_quantiles_us`, but with one column if a write's time never varies."""
        table = self.busy_times
        return table.times_us if table.chances is None else table.in_slices(USUAL_SAMPLES)

    @cached_property
    def busy_times(self) -> TimeTable:
        return self._with_overhead(time_table(self.path, self.max_pages))

    @cached_property
    def fine_busy_times(self) -> TimeTable:
        return self._with_overhead(fine_time_table(self.path, self.max_pages))

    @cached_property
    def chain_times(self) -> TimeTable:
        """The fine table, with its near neighbours merged, since the chain works on each one."""
        fine = self.fine_busy_times
        return fine if fine.chances is None else binned(fine.times_us, fine.chances, bits=5)

    def _with_overhead(self, table: TimeTable) -> TimeTable:
        if not table.means_us[1:].min() + self.overhead_us > 0:
            raise ValueError("a write must take some time; give the path a fixed or per-page cost")
        return table.delayed(self.overhead_us)


@dataclass(frozen=True)
class OpenLoad:
    """Commits that arrive at random (Poisson), however slow the log is.

    Each logs `commit_bytes`, give or take an evenly spread `jitter_bytes`. Given several sizes,
    commits take them in turn.
    """

    commits_per_s: float
    commit_bytes: float | Sequence[float]
    jitter_bytes: float = 0.0

    def __post_init__(self) -> None:
        if not 0 < self.commits_per_s < math.inf:
            raise ValueError(f"commits_per_s must be finite and above 0, not {self.commits_per_s}")
        _check_sizes(self.sizes_bytes, self.jitter_bytes)

    @cached_property
    def sizes_bytes(self) -> NDArray[np.float64]:
        return _turns([self.commit_bytes], 1)


@dataclass(frozen=True)
class ClosedLoad:
    """Threads that each think, commit and wait for the log, over and over.

    `think_us` and `commit_bytes` are one value for all, or a list with one for each thread, the
    last repeating. A thread may have several sizes, which it takes in turn, such as those of a put
    and a get. Think time is gamma distributed, with `think_variation` as its coefficient of
    variation: 1 is exponential and 0 is constant.
    """

    threads: int
    think_us: float | Sequence[float]
    commit_bytes: float | Sequence[float | Sequence[float]]
    jitter_bytes: float = 0.0
    think_variation: float = 1.0

    def __post_init__(self) -> None:
        if self.threads not in range(1, MAX_THREADS + 1):
            raise ValueError(f"threads must be from 1 to {MAX_THREADS}, not {self.threads}")
        thinks_us = self.thinks_us
        if not (np.all(np.isfinite(thinks_us) & (thinks_us >= 0)) and self.think_variation >= 0):
            raise ValueError("think_us must be finite, and neither it nor its variation negative")
        _check_sizes(self.sizes_bytes, self.jitter_bytes)

    @cached_property
    def thinks_us(self) -> NDArray[np.float64]:
        """Mean think time of each thread."""
        return np.ascontiguousarray(_turns(self.think_us, self.threads)[:, 0])

    @cached_property
    def sizes_bytes(self) -> NDArray[np.float64]:
        """For each thread, the sizes that its commits take in turn."""
        return _turns(self.commit_bytes, self.threads)


def _turns(values: float | Sequence[float | Sequence[float]], count: int) -> NDArray[np.float64]:
    """A row for each thread, and a column for each turn. A lone value fills its whole row."""
    if not _is_several(values):
        return np.full((count, 2), values, dtype=float)
    listed = [_as_list(v) for v in _as_list(values)]
    if not 1 <= len(listed) <= count:
        raise ValueError(f"give one value, or one for each of the {count} threads at most")
    turns, *others = {len(v) for v in listed if isinstance(v, Sequence)} or {2}
    if others or turns < 2:
        raise ValueError("each thread takes one value, or the same number of two or more in turn")
    rows = np.array([v if isinstance(v, Sequence) else [v] * turns for v in listed], dtype=float)
    return rows[np.minimum(np.arange(count), len(rows) - 1)]


def _as_list(values: Any) -> Any:
    """Turn a NumPy array or a pandas column into a list, and leave anything else as it is."""
    return values.tolist() if hasattr(values, "tolist") else values


def _is_several(values: Any) -> bool:
    return isinstance(_as_list(values), Sequence)


def _check_sizes(sizes_bytes: NDArray[np.float64], jitter_bytes: float) -> None:
    if not (np.isfinite(sizes_bytes).all() and 0 <= jitter_bytes <= sizes_bytes.min() - 1):
        raise ValueError("every commit must log a byte or more, even less its jitter_bytes")


@dataclass(frozen=True)
class LogResult:
    """A log writer's long-run behaviour. Writes and pages are those of one copy.

    `writes_by_pages[n]` is the number of n-page writes a second. `commit_wait_us` runs from a
    commit to the end of its last write, and `buffer_wait_us` is any wait for room before that.
    `busy_share` includes `cache_stall_share`, the time spent held up by the write cache.
    """

    commits_per_s: float
    commit_wait_us: float
    busy_share: float
    writes_by_pages: NDArray[np.float64] = field(repr=False, compare=False)
    new_pages_per_s: float
    buffer_wait_us: float = 0.0
    cache_stall_share: float = 0.0
    #: The counts behind the percentiles, or a function that makes a run which has them.
    waits: "WaitCounts | Callable[[], LogResult] | None" = field(
        default=None, repr=False, compare=False
    )

    def wait_percentile_us(self, percent: float) -> float:
        """Return the wait that this percentage of commits did not exceed, up to 99.99.

        Only a simulation has percentiles. They are within about 1% of the model's true ones, up to
        the 99.9th, if the run is long enough. A run is refused as too short if fewer than 50 of its
        commits lie beyond the percentile, or if those came from fewer than 10 writes. Like
        `commit_wait_us`, the wait leaves out any time spent waiting for room in the buffer.

        >>> from ziolab.paths import Either, Stage
        >>> from ziolab.solvers import ClosedLoad, LogWriter, simulate
        >>> write = Either(0.98, Stage("write", "disk", 200), Stage("stall", "disk", 5000))
        >>> run = simulate(LogWriter(write), ClosedLoad(1, think_us=1000, commit_bytes=4096))
        >>> [round(run.wait_percentile_us(percent), -2) for percent in (50, 99)]
        [200.0, 5000.0]
        """
        return self._wait_counts.percentile_us(percent)

    @cached_property
    def _wait_counts(self) -> WaitCounts:
        if self.waits is None:
            raise ValueError(
                "this result came from a formula, so it has no percentiles: use simulate, with a "
                "load that the log can carry"
            )
        return self.waits if isinstance(self.waits, WaitCounts) else self.waits()._wait_counts

    @property
    def writes_per_s(self) -> float:
        return float(self.writes_by_pages.sum())

    @property
    def commits_per_write(self) -> float:
        return self.commits_per_s / self.writes_per_s

    @property
    def pages_per_write(self) -> float:
        return (
            float(np.arange(len(self.writes_by_pages)) @ self.writes_by_pages) / self.writes_per_s
        )

    @property
    def log_mb_per_s(self) -> float:
        """The rate as a product's statistics count it, with each rewrite of a page included."""
        return self.writes_per_s * self.pages_per_write / PAGES_PER_MB

    def write_time_us(self, path: Path, min_pages: int = 1) -> float:
        """Mean time of `path` over this mix of writes, or over those of `min_pages` or more."""
        weights = np.where(
            np.arange(len(self.writes_by_pages)) < min_pages, 0, self.writes_by_pages
        )
        if not weights.any():
            raise ValueError(f"no write had {min_pages} pages or more")
        return mixed_time_us(path, weights)

    def demands_per_write(self, path: Path) -> dict[str, Demand]:
        """What the mean write of this mix asks of each resource on `path`."""
        return mixed_demands(path, self.writes_by_pages)

    def spin_engines(self, path: Path) -> float:
        """How many processors' worth of time goes in spinning."""
        spin = mixed_demands(path, self.writes_by_pages, only="spin").get("spin")
        return spin.time_us * self.writes_per_s / 1e6 if spin else 0.0
