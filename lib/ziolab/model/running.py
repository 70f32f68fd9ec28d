"""Run a log under a load. The chapters, the fits and the planner all use this function."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ziolab.model.log_runs import LogRun
from ziolab.model.loggers import ALL_MECHANISMS, Mechanisms, build_logger
from ziolab.model.machines import Machine
from ziolab.model.products import Product
from ziolab.model.solving import USUAL_COMMITS, solve
from ziolab.paths import LogLayout
from ziolab.solvers import ClosedLoad, LogResult, LogWriter, OpenLoad


def run_log(
    machine: Machine,
    product: Product,
    layout: LogLayout,
    load: OpenLoad | ClosedLoad,
    *,
    mechanisms: Mechanisms = ALL_MECHANISMS,
    commits: int = USUAL_COMMITS,
    seed: int = 0,
) -> LogRun:
    """Simulate a product's log on a machine, under a load.

    In a `ClosedLoad`, `think_us` is the thread's own work, and includes no wait for the log.
    `commits` sets the usual length of the simulation, which is made longer near saturation. The
    same `seed` always gives the same result.

    >>> from ziolab.model import Machine, Product, load_parameters, run_log
    >>> from ziolab.paths import LogLayout
    >>> from ziolab.solvers import OpenLoad
    >>> values = load_parameters("z16", "ds8900f", "db2").best
    >>> machine, db2 = Machine.of("z16-ds8900f", values), Product.of("db2", values)
    >>> mirrored = LogLayout(copies=2, mirror="metro_mirror", distance_km=20)
    >>> run = run_log(machine, db2, mirrored, OpenLoad(2000, commit_bytes=3000))
    >>> 200 < run.write_time_us < run.commit_wait_us
    True
    """
    logger = build_logger(machine, product, layout, mechanisms)
    if isinstance(load, ClosedLoad):
        # The writer cannot tell a thread's time in the host from its own work.
        load = replace(load, think_us=np.add(load.think_us, logger.host_us).tolist())
    log = run_writer(logger.writer, load, commits=commits, seed=seed)
    offered_per_s = load.commits_per_s if isinstance(load, OpenLoad) else log.commits_per_s
    return LogRun(logger=logger, log=log, offered_per_s=offered_per_s)


def run_writer(
    writer: LogWriter, load: OpenLoad | ClosedLoad, *, commits: int = USUAL_COMMITS, seed: int = 0
) -> LogResult:
    """Simulate a log writer of your own, as `run_log` does the book's.

    Unlike `ziolab.solvers.simulate`, it lengthens a run near saturation, gives an infinite wait
    beyond it, and remembers its last few answers.
    """
    lists = {
        name: _hashable(value)
        for name in ("commit_bytes", "think_us")
        if not isinstance(value := getattr(load, name, 0), int | float)
    }
    return solve(writer, replace(load, **lists) if lists else load, commits, seed)


def _hashable(sizes: Any) -> Any:
    sizes = sizes.tolist() if hasattr(sizes, "tolist") else sizes  # A NumPy array or number.
    return tuple(map(_hashable, sizes)) if isinstance(sizes, Sequence) else sizes
