"""A seeded simulation of the log writer, for the loads that the exact chain does not cover."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ziolab.hardware import PAGE_BYTES
from ziolab.paths.times import TimeTable
from ziolab.solvers.closed_forms import ceiling_commits_per_s
from ziolab.solvers.kernel import QUEUE_SLOTS, TRACED_COMMIT, TRACED_WRITE, Kernel, own_kernel
from ziolab.solvers.log_writer import ClosedLoad, LogResult, LogWriter, OpenLoad
from ziolab.solvers.percentiles import BINS_AN_OCTAVE, OCTAVES, WaitCounts
from ziolab.solvers.think_times import think_factors

MOST_TRACED = 5_000_000
_WARM_UP_SHARE = 0.1
_WARM_UP_COMMITS_PER_THREAD = 4
_STEPS_AT_A_TIME, _TRACED_STEPS_AT_A_TIME = 1 << 20, 1 << 14
_LONGEST_LOG_BYTES, _MOST_JITTER_BYTES = 2**62, 2**31 - 1


def simulate(
    writer: LogWriter, load: OpenLoad | ClosedLoad, *, commits: int = 100_000, seed: int = 0
) -> LogResult:
    """Follow the log byte by byte through a warm-up and then at least `commits` commits.

    A thread goes on once its own bytes are safe. The write cache starts full, so a run shows the
    sustainable rate and not the first burst.
    Memory does not grow with `commits`. An open load at or beyond the ceiling is refused.

    A rare stall comes as seldom as it would in life. To see its effect to within a tenth, choose
    enough `commits` for it to come a hundred times.

    >>> from ziolab.solvers import ClosedLoad, LogWriter, simulate
    >>> from ziolab.paths import Stage
    >>> writer = LogWriter(Stage("write", "volume", fixed_us=250))
    >>> round(simulate(writer, ClosedLoad(1, think_us=750, commit_bytes=4096)).commit_wait_us)
    250
    """
    kernel = _loaded(writer, writer.fine_busy_times, load, commits, seed, _empty_counts())
    kernel.finish(_STEPS_AT_A_TIME)
    return _result(kernel, _counted_waits(kernel))


def simulate_means(
    writer: LogWriter, load: OpenLoad | ClosedLoad, *, commits: int, seed: int
) -> LogResult:
    """Simulate with a coarser table of times, which is enough for means and far quicker to make.

    If the result is asked for a percentile, it then runs `simulate`.
    """
    kernel = _loaded(writer, writer.busy_times, load, commits, seed, {})
    kernel.finish(_STEPS_AT_A_TIME)
    without_tables = replace(writer)
    return _result(kernel, partial(simulate, without_tables, load, commits=commits, seed=seed))


@dataclass(frozen=True, eq=False)
class Trace:
    """Each commit and each write of a run, in the order in which they ended, and their `result`.

    Both tables are NumPy record arrays, which `pandas.DataFrame` accepts. Their clock starts at
    the earliest time in them.

    A row of `commits` has the `thread`, its `arrival_us`, any `buffer_wait_us` for room in the
    buffer, the `wait_us` after that, and its `end_us`. Its `write` is the number of the row of
    `writes` that made it safe. A row of `writes` has its `start_us` and `end_us`, its `pages`, and
    the number of `commits` that it made safe.
    """

    commits: np.recarray[Any, Any]
    writes: np.recarray[Any, Any]
    result: LogResult


def trace(
    writer: LogWriter, load: OpenLoad | ClosedLoad, *, commits: int = 1000, seed: int = 0
) -> Trace:
    """Make the same run as `simulate` does, and keep every commit and write after the warm-up.

    A trace may hold up to five million of each.

    >>> from ziolab.solvers import ClosedLoad, LogWriter, trace
    >>> from ziolab.paths import Stage
    >>> writer = LogWriter(Stage("write", "volume", fixed_us=250))
    >>> run = trace(writer, ClosedLoad(1, think_us=750, commit_bytes=4096), commits=3)
    >>> run.commits["wait_us"].round().tolist(), run.writes["pages"].tolist()
    ([250.0, 250.0, 250.0], [1, 1, 1])
    """
    too_long = ValueError(
        f"a trace holds at most {MOST_TRACED:,} commits or writes: ask for fewer, or use simulate"
    )
    if commits > MOST_TRACED:
        raise too_long
    room = {
        "traced_commits": np.zeros(_TRACED_STEPS_AT_A_TIME + QUEUE_SLOTS, TRACED_COMMIT),
        "traced_writes": np.zeros(_TRACED_STEPS_AT_A_TIME, TRACED_WRITE),
    }
    kernel = _loaded(writer, writer.fine_busy_times, load, commits, seed, room | _empty_counts())
    parts = []
    for part in _traced_parts(kernel):
        parts.append(part)
        if kernel.arrays["writes_by_pages"].sum() > MOST_TRACED:
            raise too_long
    done, writes = (np.concatenate(each).view(np.recarray) for each in zip(*parts, strict=True))
    zero_us = min(done["arrival_us"].min(), writes["start_us"][0])
    for times_us in (done["arrival_us"], done["end_us"], writes["start_us"], writes["end_us"]):
        times_us -= zero_us
    return Trace(done, writes, _result(kernel, _counted_waits(kernel)))


def _traced_parts(kernel: Kernel) -> Iterator[tuple[Any, Any]]:
    for run in kernel.slices(_TRACED_STEPS_AT_A_TIME):
        commits = kernel.arrays["traced_commits"][: run["new_commits"]]
        yield commits.copy(), kernel.arrays["traced_writes"][: run["new_writes"]].copy()


def _empty_counts() -> dict[str, Any]:
    empty = np.zeros(BINS_AN_OCTAVE * OCTAVES, np.int64)
    return {"commits_by_wait": empty, "writes_by_longest_wait": empty}


def _loaded(
    writer: LogWriter,
    times: TimeTable,
    load: OpenLoad | ClosedLoad,
    commits: int,
    seed: int,
    outputs: dict[str, Any],
) -> Kernel:
    if not (commits >= 1 and seed >= 0):
        raise ValueError("need commits >= 1 and seed >= 0")
    described = _load_fields(writer, load)
    warm_up = max(commits * _WARM_UP_SHARE, _WARM_UP_COMMITS_PER_THREAD * described["threads"])
    logged_bytes = 2 * load.sizes_bytes.max() * (warm_up + commits + 2 * QUEUE_SLOTS)
    if logged_bytes > _LONGEST_LOG_BYTES or load.jitter_bytes > _MOST_JITTER_BYTES:
        raise ValueError("the simulator cannot count so many bytes: make the commits smaller")
    load_seed, write_seed = _two_seeds(seed)
    kernel = own_kernel()
    kernel.load(
        load=described | {"sizes_bytes": np.rint(load.sizes_bytes).astype(np.int64)},
        writer=_writer_fields(writer, times),
        warm_up=int(warm_up),
        commits=int(commits),
        load_seed=load_seed,
        write_seed=write_seed,
        writes_by_pages=np.zeros(writer.max_pages + 1),
        **outputs,
    )
    return kernel


@lru_cache(maxsize=256)
def _two_seeds(seed: int) -> tuple[int, ...]:
    return tuple(np.random.SeedSequence(seed).generate_state(2, np.uint64).tolist())


def _load_fields(writer: LogWriter, load: OpenLoad | ClosedLoad) -> dict[str, Any]:
    if isinstance(load, OpenLoad):
        ceiling = ceiling_commits_per_s(writer, float(load.sizes_bytes.mean()))
        if load.commits_per_s >= ceiling:
            raise ValueError(
                f"{load.commits_per_s:.0f} commits a second saturate the log, "
                f"whose ceiling is {ceiling:.0f}; lower the rate"
            )
        thinks_us, factors = np.array([1e6 / load.commits_per_s]), think_factors(1.0)
    else:
        thinks_us, factors = load.thinks_us, think_factors(load.think_variation)
    return {
        "is_open": isinstance(load, OpenLoad),
        "threads": len(thinks_us),
        "turns": load.sizes_bytes.shape[1],
        "factor_count": len(factors),
        "jitter_bytes": int(min(load.jitter_bytes, _MOST_JITTER_BYTES)),
        "thinks_us": thinks_us,
        "think_factors": factors,
    }


def _writer_fields(writer: LogWriter, times: TimeTable) -> dict[str, Any]:
    fields = {
        "max_pages": writer.max_pages,
        "in_rounds": writer.in_rounds,
        "rewrite_apart": writer.rewrite_apart,
        "group_commit": writer.group_commit,
        "columns": times.times_us.shape[1],
        "busy_us": times.times_us,
        "buffer_bytes": writer.buffer_pages * PAGE_BYTES,
        "drain_us_per_byte": 1e6 / (writer.ceiling_pages_per_s * PAGE_BYTES),
        "cache_queueing": writer.cache_queueing if writer.ceiling_pages_per_s < np.inf else 0.0,
    }
    if times.chances is None:
        return fields
    return fields | {"chances_up_to": times.chances_up_to, "signposts": times.signposts}


def _counted_waits(kernel: Kernel) -> WaitCounts:
    commits, writes = (kernel.arrays[name] for name in _empty_counts())
    bins = np.flatnonzero(commits)
    return WaitCounts(bins, commits[bins], writes[bins])


def _result(kernel: Kernel, waits: WaitCounts | Callable[[], LogResult]) -> LogResult:
    found = kernel.arrays["run"]["totals"]
    totals = dict(zip(found.dtype.names or (), found.item(), strict=True))
    per_s = 1e6 / totals["elapsed_us"]
    return LogResult(
        commits_per_s=totals["commits"] * per_s,
        commit_wait_us=totals["waited_us"] / totals["commits"],
        busy_share=1 - totals["idle_us"] / totals["elapsed_us"],
        writes_by_pages=kernel.arrays["writes_by_pages"] * per_s,
        new_pages_per_s=totals["new_bytes"] / PAGE_BYTES * per_s,
        buffer_wait_us=totals["blocked_us"] / totals["commits"],
        cache_stall_share=totals["stalled_us"] / totals["elapsed_us"],
        waits=waits,
    )
