"""A *path* describes one I/O request as a tree of stages, in series and in parallel.

Build a path with `log_write`, or from `Stage` and the other nodes. Then ask for its mean time, its
demand on each resource, or its timeline. These answers are for a request that has the hardware to
itself; `ziolab.solvers` adds the queueing.
"""

from ziolab.paths.layout import LogLayout, log_write
from ziolab.paths.reduce import (
    Demand,
    Span,
    demands,
    mean_time_us,
    mixed_demands,
    time_quantiles_us,
    timeline,
)
from ziolab.paths.requests import (
    channel_read,
    copies,
    if_larger,
    metro_mirror,
    spinning,
    striped,
    sync_write,
    volume_write,
    with_fallback,
    zhyperwrite,
)
from ziolab.paths.tree import Chunks, Either, Holding, Parallel, Path, Portion, Series, Stage

__all__ = [
    "Chunks",
    "Demand",
    "Either",
    "Holding",
    "LogLayout",
    "Parallel",
    "Path",
    "Portion",
    "Series",
    "Span",
    "Stage",
    "channel_read",
    "copies",
    "demands",
    "if_larger",
    "log_write",
    "mean_time_us",
    "metro_mirror",
    "mixed_demands",
    "spinning",
    "striped",
    "sync_write",
    "time_quantiles_us",
    "timeline",
    "volume_write",
    "with_fallback",
    "zhyperwrite",
]
