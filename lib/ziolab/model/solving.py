"""Choose how to solve a log writer under a load: by a formula, or by a long enough simulation."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ziolab.hardware import PAGE_BYTES
from ziolab.paths.times import TimeTable
from ziolab.solvers import (
    ClosedLoad,
    LogResult,
    LogWriter,
    OpenLoad,
    ceiling_commits_per_s,
)
from ziolab.solvers.simulator import simulate_means

USUAL_COMMITS = 20_000
_MOST_COMMITS, _MOST_WRITES = 500_000, 400_000
_FEWEST = 400  # Of commits and of writes, in one run.
_MANY_THREADS = 500
_SQUARE_ERROR = 0.05


@lru_cache(maxsize=8)  # A search tries many loads on one writer.
def ceiling_bytes_per_s(writer: LogWriter) -> float:
    return ceiling_commits_per_s(writer, commit_bytes=1)


@lru_cache(maxsize=48)  # A fit moves many values that leave the writer and its load as they were.
def solve(writer: LogWriter, load: OpenLoad | ClosedLoad, commits: int, seed: int) -> LogResult:
    """Simulate about `commits` commits: more near saturation, and fewer if each is very large."""
    commit_bytes, most_commits = float(load.sizes_bytes.mean()), max(commits, _MOST_COMMITS)
    if isinstance(load, OpenLoad):
        if writer.group_commit:
            ceiling = ceiling_bytes_per_s(writer) / commit_bytes
        else:
            ceiling = ceiling_commits_per_s(writer, commit_bytes)
        if load.commits_per_s >= ceiling * (1 - 1e-9):  # The simulator rounds its own way.
            return _at_the_ceiling(writer, ceiling, commit_bytes)
        # A queue near its ceiling forgets its past slowly, and a big batch makes few writes.
        settling = commits / 4 / (1 - load.commits_per_s / ceiling) ** 2
        batch = load.commits_per_s * writer.busy_times.means_us[1] / 1e6
        commits *= 2 ** int(math.log2(max(settling, _FEWEST * batch, commits) / commits))
    elif load.threads >= _MANY_THREADS and writer.group_commit:
        ceiling = ceiling_bytes_per_s(writer) / commit_bytes
        queued = load.threads - ceiling * float(load.thinks_us.mean()) / 1e6
        if _never_drains(queued, load.threads, writer.max_pages * PAGE_BYTES / commit_bytes):
            wait_us = 1e6 * queued / ceiling  # Little's law.
            return replace(_at_the_ceiling(writer, ceiling, commit_bytes), commit_wait_us=wait_us)
        # Many threads move in step, so their run holds whole rounds of all their sizes.
        commits = load.sizes_bytes.size * math.ceil(commits / load.sizes_bytes.size)
    affordable = max(_MOST_WRITES * writer.max_pages * PAGE_BYTES / commit_bytes, _FEWEST)
    commits = int(
        min(max(commits, _to_see_rare_times(writer.busy_times)), affordable, most_commits)
    )
    log = simulate_means(writer, load, commits=commits, seed=seed)
    if isinstance(load, ClosedLoad):
        return log
    # The rate of arrivals is known exactly, so its sampling error can be taken out.
    return replace(
        log,
        commits_per_s=load.commits_per_s,
        writes_by_pages=load.commits_per_s / log.commits_per_s * log.writes_by_pages,
        new_pages_per_s=load.commits_per_s * commit_bytes / PAGE_BYTES,
    )


def _to_see_rare_times(table: TimeTable) -> int:
    """Return the writes that show the mean square of a write's time, on which waits depend."""
    if table.chances is None:
        return 0
    squares, chances = table.times_us[1] ** 2, table.chances[1]
    writes = (chances @ squares**2 / (chances @ squares) ** 2 - 1) / _SQUARE_ERROR**2
    return 1 << int(writes).bit_length()


def _never_drains(queued: float, threads: int, commits_per_write: float) -> bool:
    """Say whether so many threads are waiting that every write is sure to be full.

    Such a queue needs no simulation. A short simulation would also mislead, because it would see
    only puts or only gets.
    """
    return queued > 5 * math.sqrt(threads) + 64 * commits_per_write


def _at_the_ceiling(writer: LogWriter, commits_per_s: float, commit_bytes: float) -> LogResult:
    """Return the result for a saturated log, whose writes are all alike and whose queue grows."""
    pages_per_s = commits_per_s * commit_bytes / PAGE_BYTES
    writes = np.zeros(writer.max_pages + 1)
    pages = writer.max_pages
    if not writer.group_commit:
        pages = min(math.ceil(commit_bytes / PAGE_BYTES), pages)
    writes[pages] = pages_per_s / pages
    stall_share = max(1 - writes[pages] * writer.busy_times.means_us[pages] / 1e6, 0)
    return LogResult(commits_per_s, math.inf, 1.0, writes, pages_per_s, 0.0, float(stall_share))
