"""The exact Markov chain of group commit, for identical threads."""

import math

import numpy as np
from numpy.typing import NDArray

from ziolab.hardware import PAGE_BYTES
from ziolab.solvers.log_writer import ClosedLoad, LogResult, LogWriter

MAX_CHAIN_THREADS = 500
# The chain keeps commits whole, while the writer fills a full write with part of the next one.
_MOST_ROOM_LEFT = 0.02
# In a write this many think times long, all but two threads in a billion commit. Any longer and
# groups would take turns so strictly that the balance equations were singular.
_LONGEST_SPAN = 20.0
_SHORTEST_SPAN = 1e-300  # One side of a choice may take no time, and zero has no logarithm.
_LOG_FACTORIALS = np.array([math.lgamma(count + 1) for count in range(MAX_CHAIN_THREADS + 1)])


def _commit_pages(writer: LogWriter, load: ClosedLoad) -> int:
    """The size of every commit, or an error that says what the chain does not cover."""
    pages = float(load.sizes_bytes[0, 0]) / PAGE_BYTES
    overflows = pages * (load.threads if writer.group_commit else 1) > writer.max_pages
    uncovered = {
        "commits of several sizes": np.ptp(load.sizes_bytes) > 0 or load.jitter_bytes > 0,
        "commits that end inside a page": not pages.is_integer(),
        "threads that think for different times": np.ptp(load.thinks_us) > 0,
        "think time that is not exponential": load.think_variation != 1 or load.thinks_us[0] == 0,
        f"more than {MAX_CHAIN_THREADS} threads": load.threads > MAX_CHAIN_THREADS,
        "a full log buffer": pages * load.threads > writer.buffer_pages,
        "a cache that delays writes": writer.cache_queueing > 0
        and writer.ceiling_pages_per_s < np.inf,
        "rounds of several writes": overflows and writer.in_rounds,
        "commits split between writes": overflows
        and writer.max_pages % pages > _MOST_ROOM_LEFT * writer.max_pages,
    }
    for feature, present in uncovered.items():
        if present:
            raise ValueError(f"the exact chain does not cover {feature}; use simulate")
    return int(pages)


def _arrivals(
    thinking: int, spans: NDArray[np.float64], chances: NDArray[np.float64]
) -> NDArray[np.float64]:
    """P(k of the thinking threads commit during a write), for spans S / Z with these chances."""
    count = np.arange(thinking + 1)
    log_ways = _LOG_FACTORIALS[thinking] - _LOG_FACTORIALS[count] - _LOG_FACTORIALS[count[::-1]]
    log_arrive = np.log(-np.expm1(-spans))
    log_chance = log_ways + log_arrive[:, None] * count - spans[:, None] * count[::-1]
    return np.asarray(chances @ np.exp(log_chance))


def solve_chain(writer: LogWriter, load: ClosedLoad) -> LogResult:
    """Long-run behaviour of N threads with exponential think time Z and equal, whole-page commits.

    Formula: with q waiting when a write ends, q1 = max(q, 1) and the next write takes
    b = min(q1, B) of them for a time S. Then q' = q1 - b + Binomial(N - q1, 1 - exp(-S / Z)),
    throughput X = E[b] / (E[S] + P(q = 0) Z / N), and the wait is N / X - Z.

    >>> from ziolab.solvers import ClosedLoad, LogWriter, solve_chain
    >>> from ziolab.paths import Stage
    >>> writer = LogWriter(Stage("write", "volume", fixed_us=250))
    >>> round(solve_chain(writer, ClosedLoad(1, think_us=750, commit_bytes=4096)).commits_per_s)
    1000
    """
    pages = _commit_pages(writer, load)
    threads, think_us = load.threads, float(load.thinks_us[0])
    queued = np.maximum(np.arange(threads + 1), 1)
    batches = np.minimum(queued, writer.max_pages // pages if writer.group_commit else 1)
    table = writer.chain_times

    steps = np.zeros((threads + 1, threads + 1))
    for state, (waiting, batch) in enumerate(zip(queued, batches, strict=True)):
        spans = (table.times_us[batch * pages] / think_us).clip(_SHORTEST_SPAN, _LONGEST_SPAN)
        arrivals = _arrivals(threads - waiting, spans, table.all_chances[batch * pages])
        steps[state, waiting - batch : threads - batch + 1] = arrivals
    # One balance equation is redundant, and gives way to "the chances add up to 1".
    balance = steps.T - np.eye(threads + 1)
    balance[-1] = 1
    chances = np.linalg.solve(balance, np.eye(threads + 1)[-1]).clip(0)

    busy_us = float(chances @ table.means_us[batches * pages])
    cycle_us = busy_us + float(chances[0]) * think_us / threads
    commits_per_s = 1e6 * float(chances @ batches) / cycle_us
    if commits_per_s * pages > writer.ceiling_pages_per_s:
        raise ValueError("the exact chain does not cover a full write cache; use simulate")
    sizes = np.bincount(batches * pages, chances, writer.max_pages + 1)
    return LogResult(
        commits_per_s=commits_per_s,
        commit_wait_us=1e6 * threads / commits_per_s - think_us,
        busy_share=busy_us / cycle_us,
        writes_by_pages=np.asarray(1e6 * sizes / cycle_us, dtype=float),
        new_pages_per_s=commits_per_s * pages,
    )
