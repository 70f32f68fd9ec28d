"""Find the workload that gives the rates which a site measured.

Two unknowns answer for two measurements. The size of a commit is set by the rate of data, and the
pace of the commits by the number of commits or of writes. The result is an ordinary workload, so
that any key which the user then changes means what it says.
"""

import math
from collections.abc import Callable, Mapping

from ziolab.hardware import PAGE_BYTES, PAGES_PER_MB
from ziolab.planning.metrics import observables
from ziolab.planning.roots import nearest_root
from ziolab.planning.system import SiteRun
from ziolab.planning.targets import Counts
from ziolab.scenario.schema import MAX_KIB, MAX_MS, Workload

Goal = tuple[str, float]

_RATES_PER_S = (0.001, 1e7)
_SIZES_KIB = (0.05, 8192.0)  # Larger commits fill writes no further, and are slow to simulate.
_OWN_WORK_MS = 0.1  # This is added to a think time during the search, so that zero has a logarithm.
_ALWAYS_BUSY = 0.97
_UNREACHED = 0.05


def goals(targets: Mapping[str, float], counts: Counts) -> tuple[Goal | None, Goal | None]:
    """Choose the figure that sets the pace of the commits, and the figure that sets their size."""
    names = ("writes_per_s", "pages_per_write", "log_mb_per_s")
    writes, pages, mb = (targets.get(name) for name in names)
    if pages and mb and not writes:
        writes = mb * PAGES_PER_MB / pages
    if pages and writes:
        mb = writes * pages / PAGES_PER_MB
    has_new_log = bool(counts.new_log_bytes_per_s)
    paces = {"commits_per_s": counts.commits_per_s, "writes_per_s": writes}
    paces["log_mb_per_s"] = None if has_new_log else mb
    pace = next(((name, value) for name, value in paces.items() if value), None)
    sizes = {"new_log_bytes_per_s": counts.new_log_bytes_per_s}
    sizes["log_mb_per_s"] = None if pace and pace[0] == "log_mb_per_s" else mb
    sizes["pages_per_write"] = pages
    return pace, next(((name, value) for name, value in sizes.items() if value), None)


def match_workload(
    stated: Workload, run: Callable[[Workload], SiteRun], pace: Goal | None, size: Goal | None
) -> Workload:
    """Return the workload nearest to the `stated` one for which `run` meets the two goals."""
    size_kib, rate_per_s = _size_kib(stated), stated.commits_per_s

    def sized(workload: Workload) -> Workload:
        nonlocal size_kib, rate_per_s
        if size is None:
            return workload
        if workload.commits_per_s and rate_per_s:  # The same data in more commits is a good start.
            size_kib *= rate_per_s / workload.commits_per_s
        bounds = _SIZES_KIB[0], min(max(_SIZES_KIB[1], _size_kib(stated)), MAX_KIB)
        size_kib = nearest_root(
            lambda kib: miss(run(_with_size(workload, kib)), size), size_kib, bounds
        )
        rate_per_s = workload.commits_per_s
        return _with_size(workload, size_kib)

    if pace is None:
        return sized(stated)
    tried: dict[float, Workload] = {}

    def pace_miss(value: float) -> float:
        tried[value] = sized(_with_pace(stated, value))
        found = run(tried[value])
        if size and (too_much := miss(found, size)) > _UNREACHED:
            return too_much  # Even the smallest commits log too much at this pace.
        error = miss(found, pace)
        # A writer that never rests makes no more writes, however many commits arrive.
        is_flat = pace[0] == "writes_per_s" and size and found.forces.log.busy_share > _ALWAYS_BUSY
        return 0.0 if is_flat and error < 0 else error

    if stated.commits_per_s:
        start, bounds = (
            stated.commits_per_s,
            (_RATES_PER_S[0], max(_RATES_PER_S[1], stated.commits_per_s)),
        )
    else:
        start = 1 / ((stated.think_time_ms or 0) + _OWN_WORK_MS)
        bounds = 1 / MAX_MS, 1 / _OWN_WORK_MS
    # Writes of a fixed size of commit grow more frequent with the load, and then longer and fewer.
    best = nearest_root(pace_miss, start, bounds, may_fall=pace[0] == "writes_per_s" and not size)
    return tried[min(tried, key=lambda value: abs(value - best))]


def miss(run: SiteRun, goal: Goal) -> float:
    """Return ln(model / measured)."""
    return math.log(modelled(run, goal[0]) / goal[1])


def modelled(run: SiteRun, name: str) -> float:
    if name == "commits_per_s":
        return run.forces.offered_per_s / run.forces_per_commit
    # Beyond the ceiling, the data that is offered keeps rising, and that leads a search back.
    offered = max(run.ceiling_share, 1) if run.forces.is_saturated else 1
    if name == "new_log_bytes_per_s":
        return offered * PAGE_BYTES * run.forces.log.new_pages_per_s
    return observables(run)[name] * (offered if name == "log_mb_per_s" else 1)


def _size_kib(workload: Workload) -> float:
    return workload.log_kib_per_commit or max(workload.message_kib or ())


def _with_size(workload: Workload, size_kib: float) -> Workload:
    """Give the commits this size. Several sizes of message keep their ratios to the largest."""
    if math.isclose(size_kib, _size_kib(workload)):
        return workload
    if not workload.message_kib:
        return workload.model_copy(update={"log_kib_per_commit": size_kib})
    scale = size_kib / _size_kib(workload)
    sizes = tuple(max(scale * kib, _SIZES_KIB[0]) for kib in workload.message_kib)
    return workload.model_copy(update={"message_kib": sizes})


def _with_pace(workload: Workload, pace: float) -> Workload:
    """Set the rate of an open load, or the reciprocal of a closed load's think time."""
    key, value = "commits_per_s", pace
    if not workload.commits_per_s:
        key, value = "think_time_ms", max(round(1 / pace - _OWN_WORK_MS, 9), 0)
    is_same = math.isclose(value, getattr(workload, key) or 0)
    return workload if is_same else workload.model_copy(update={key: value})
