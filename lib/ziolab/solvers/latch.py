"""Solve for threads that sometimes hold a latch (a short lock) during a log write."""

from dataclasses import dataclass

import numpy as np

from ziolab.solvers.chain import solve_chain
from ziolab.solvers.log_writer import ClosedLoad, LogResult, LogWriter
from ziolab.solvers.mva import StreamsResult, solve_network


@dataclass(frozen=True)
class LatchResult:
    """The throughput and the waits that `solve_latch` finds.

    `hold_us` is the time for which a latch is held once. `latch_wait_us` is the mean time that a
    transaction spends queueing for latches, not counting the time for which it holds them.
    """

    transactions_per_s: float
    hold_us: float
    latch_wait_us: float
    latch_busy_share: float
    log: LogResult


def solve_latch(
    writer: LogWriter,
    load: ClosedLoad,
    *,
    holds_per_transaction: float,
    work_under_latch_us: float = 0.0,
    latches: int = 1,
) -> LatchResult:
    """Find the throughput of threads that hold a latch while they wait for a log write.

    Db2 does this when an index page splits. Each hold lasts for some work plus one *force*, which
    is a write of the log that the thread waits for.

    The log and the latches are solved separately, until the two answers agree. The group-commit
    chain gives the wait for a force at a given rate of forces, and mean value analysis gives the
    rate at that wait. With no holds, the result is that of the chain alone.

    Assumes: a force under a latch has the size of a commit and waits as a commit does, and the
    holds are spread evenly over the latches.
    """
    if not (holds_per_transaction >= 0 and work_under_latch_us >= 0):
        raise ValueError("holds_per_transaction and work_under_latch_us cannot be negative")
    think_us = float(load.thinks_us.mean())
    forces = 1 + holds_per_transaction

    def both(log_gap_us: float) -> tuple[LogResult, StreamsResult]:
        gap_us = float(np.exp(log_gap_us))
        log = solve_chain(writer, ClosedLoad(load.threads, gap_us, load.commit_bytes))
        held_us = holds_per_transaction * (work_under_latch_us + log.commit_wait_us)
        return log, solve_network(
            {"latch": held_us},
            load.threads,
            think_us=think_us + log.commit_wait_us,
            counts={"latch": latches},
        )

    def mismatch(log_gap_us: float) -> float:
        log, threads = both(log_gap_us)
        return float(np.log(log.commits_per_s / (forces * threads.requests_per_s)))

    # A thread's time between forces is at least its think time, and at most a whole queue more.
    slowest_force_us = load.threads * float(writer.chain_times.times_us.max())
    longest_us = think_us + load.threads * (work_under_latch_us + slowest_force_us)
    shortest_us = max(think_us, 1e-3) / forces
    from scipy.optimize import brentq  # It is slow to import, and the planner never comes here.

    root = brentq(mismatch, np.log(shortest_us / 2), np.log(2 * longest_us), xtol=1e-6)
    log, threads = both(root)
    hold_us = work_under_latch_us + log.commit_wait_us
    wait_us = threads.response_us - holds_per_transaction * hold_us
    return LatchResult(threads.requests_per_s, hold_us, wait_us, threads.busy_share["latch"], log)
