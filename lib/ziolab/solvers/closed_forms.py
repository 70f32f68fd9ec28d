"""Answer the questions about queues that have a formula, and need no iteration."""

import math

from ziolab.hardware import PAGE_BYTES
from ziolab.paths import mean_time_us
from ziolab.solvers.log_writer import LogWriter


def lone_commit_wait_us(writer: LogWriter, pages: float) -> float:
    """Return the wait of a commit that has the log to itself and starts on a new page.

    Formula: the time of as many full writes as the commit fills, plus one write for the rest.

    >>> from ziolab.solvers import LogWriter, lone_commit_wait_us
    >>> from ziolab.paths import Stage
    >>> lone_commit_wait_us(LogWriter(Stage("write", "volume", 150, 20)), pages=130)
    2900.0
    """
    if not 0 < pages < math.inf:
        raise ValueError(f"a commit logs a finite number of pages above 0, not {pages}")
    full_writes, rest = divmod(max(pages, 1), writer.max_pages)
    rest_us = writer.overhead_us * min(rest, 1) + mean_time_us(writer.path, rest) if rest else 0.0
    return full_writes * writer.full_write_us + rest_us


def ceiling_commits_per_s(writer: LogWriter, commit_bytes: float) -> float:
    """Return the highest rate of commits that the writer can sustain, with every write full.

    Formula: divide the highest rate of pages by the pages in a commit. That rate is the lesser of
    the cache's ceiling and the writer's own limit, which is `max_pages` over the time of a full
    write. If the cache also queues, the rate is lower: it is the fraction u of the cache's ceiling
    that solves u (a + q u / (1 - u)) = 1. Here a is the cache's ceiling over the writer's limit,
    and q is `cache_queueing`.

    >>> from ziolab.solvers import LogWriter, ceiling_commits_per_s
    >>> from ziolab.paths import Stage
    >>> ceiling_commits_per_s(LogWriter(Stage("write", "volume", 720, 10)), commit_bytes=8192)
    32000.0
    """
    if not 0 < commit_bytes < math.inf:
        raise ValueError(f"commit_bytes must be finite and above 0, not {commit_bytes}")
    commit_pages = commit_bytes / PAGE_BYTES
    batch_pages = writer.max_pages if writer.group_commit else commit_pages
    pages_per_s = 1e6 * batch_pages / lone_commit_wait_us(writer, batch_pages)
    if not writer.cache_queueing or writer.ceiling_pages_per_s == math.inf:
        return min(pages_per_s, writer.ceiling_pages_per_s) / commit_pages
    room = writer.ceiling_pages_per_s / pages_per_s
    used = 2 / (room + 1 + math.sqrt((room - 1) ** 2 + 4 * writer.cache_queueing))
    return used * writer.ceiling_pages_per_s / commit_pages


def erlang_c(engines: int, busy_engines: float) -> float:
    """Return the probability that new work finds every engine (processor) busy.

    `busy_engines` is the offered load: the mean number of engines that the work would keep busy.

    Formula: Erlang's C, for the M/M/c queue. It is 1 once the work would fill all the engines.

    >>> from ziolab.solvers import erlang_c
    >>> round(erlang_c(2, 1.0), 3)
    0.333
    """
    if not (engines >= 1 and busy_engines >= 0):
        raise ValueError("need engines >= 1 and busy_engines >= 0")
    if busy_engines >= engines:
        return 1.0
    blocked = 1.0  # Erlang B by recurrence, since factorials overflow for large pools
    for count in range(1, engines + 1):
        blocked = busy_engines * blocked / (count + busy_engines * blocked)
    return blocked / (1 - busy_engines / engines * (1 - blocked))
