"""A seeded simulation of the log writer, for the loads that the exact chain does not cover."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammainc, gammaincinv

from ziolab.hardware import PAGE_BYTES
from ziolab.solvers.closed_forms import ceiling_commits_per_s
from ziolab.solvers.kernel import this_threads_kernel
from ziolab.solvers.log_writer import ClosedLoad, LogResult, LogWriter, OpenLoad

_THINK_SLICES = 4096
_STEPS_AT_A_TIME = 1 << 20
_WARM_UP_SHARE = 0.1
_WARM_UP_COMMITS_PER_THREAD = 4


@lru_cache(maxsize=256)
def _think_factors(variation: float) -> NDArray[np.float64]:
    """The mean of each equally likely slice of a gamma distribution whose own mean is 1."""
    if variation < 1e-3:
        return np.ones(_THINK_SLICES)
    shape = variation**-2
    edges = gammaincinv(shape, np.linspace(0, 1, _THINK_SLICES + 1))
    return np.asarray(np.diff(gammainc(shape + 1, edges)) * _THINK_SLICES, dtype=float)


def simulate(
    writer: LogWriter, load: OpenLoad | ClosedLoad, *, commits: int = 100_000, seed: int = 0
) -> LogResult:
    """Follow the log byte by byte through a warm-up and then at least `commits` commits.

    A thread goes on once its own bytes are safe. The write cache starts full, so a run shows the
    sustainable rate and not the first burst.
    Memory does not grow with `commits`. An open load at or beyond the ceiling is refused.

    >>> from ziolab.solvers import ClosedLoad, LogWriter, simulate
    >>> from ziolab.paths import Stage
    >>> writer = LogWriter(Stage("write", "volume", fixed_us=250))
    >>> round(simulate(writer, ClosedLoad(1, think_us=750, commit_bytes=4096)).commit_wait_us)
    250
    """
    if not (commits >= 1 and seed >= 0):
        raise ValueError("need commits >= 1 and seed >= 0")
    sizes_bytes = load.sizes_bytes
    if isinstance(load, OpenLoad):
        ceiling = ceiling_commits_per_s(writer, float(sizes_bytes.mean()))
        if load.commits_per_s >= ceiling:
            raise ValueError(
                f"{load.commits_per_s:.0f} commits a second saturate the log, "
                f"whose ceiling is {ceiling:.0f}; lower the rate"
            )
        thinks_us, variation = np.array([1e6 / load.commits_per_s]), 1.0
    else:
        thinks_us, variation = load.thinks_us, load.think_variation

    warm_up = max(int(commits * _WARM_UP_SHARE), _WARM_UP_COMMITS_PER_THREAD * len(thinks_us))
    load_seed, write_seed = np.random.SeedSequence(seed).generate_state(2, np.uint64)
    has_ceiling = writer.ceiling_pages_per_s < np.inf
    kernel = this_threads_kernel()
    kernel.load(
        {
            "load": {
                "is_open": isinstance(load, OpenLoad),
                "threads": len(thinks_us),
                "turns": sizes_bytes.shape[1],
                "factor_count": _THINK_SLICES,
                "jitter_bytes": int(load.jitter_bytes),
                "thinks_us": thinks_us,
                "think_factors": _think_factors(variation),
                "sizes_bytes": np.rint(sizes_bytes).astype(np.int64),
            },
            "writer": {
                "max_pages": writer.max_pages,
                "in_rounds": writer.in_rounds,
                "rewrite_apart": writer.rewrite_apart,
                "group_commit": writer.group_commit,
                "columns": writer.busy_table_us.shape[1],
                "busy_us": writer.busy_table_us,
                "buffer_bytes": writer.buffer_pages * PAGE_BYTES,
                "drain_us_per_byte": 1e6 / (writer.ceiling_pages_per_s * PAGE_BYTES),
                "cache_queueing": writer.cache_queueing if has_ceiling else 0.0,
            },
            "warm_up": warm_up,
            "commits": int(commits),
            "load_seed": load_seed,
            "write_seed": write_seed,
            "writes_by_pages": np.zeros(writer.max_pages + 1),
        }
    )
    *_, run = kernel.slices(_STEPS_AT_A_TIME)
    served, new_bytes, elapsed_us, waited_us, blocked_us, idle_us, stalled_us = run["totals"].item()
    per_s = 1e6 / elapsed_us
    return LogResult(
        commits_per_s=served * per_s,
        commit_wait_us=waited_us / served,
        busy_share=1 - idle_us / elapsed_us,
        writes_by_pages=kernel.arrays["writes_by_pages"] * per_s,
        new_pages_per_s=new_bytes / PAGE_BYTES * per_s,
        buffer_wait_us=blocked_us / served,
        cache_stall_share=stalled_us / elapsed_us,
    )
