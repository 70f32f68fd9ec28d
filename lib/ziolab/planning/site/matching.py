"""Adjust the model until it gives what a site measures today.

Each measurement fixes one unknown. With t for any time of the preset that is not spent in a fibre,

    the site's time = t (1 + w (k - 1)),

where k is solved from the write time, or failing that from the commit wait. If both are measured,
the rest of the wait is time in the host, which cannot be negative. The rates of writes and of data
fix the workload. The weight w is 1 for the best values, and `Adjustment.factors` describes it.

Two more unknowns answer for the workload. The size of a commit is set by the rate of data, and the
pace of the commits by the number of commits or of writes. The result is an ordinary workload, so
that any key which the user then changes means what it says.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from ziolab.hardware import FIBRE_ROUND_TRIP_US_PER_KM, PAGE_BYTES, PAGES_PER_MB
from ziolab.inference import Values
from ziolab.model import Logger
from ziolab.model.solving import USUAL_COMMITS
from ziolab.paths import mean_time_us
from ziolab.planning.site import runs
from ziolab.planning.site.metrics import observables
from ziolab.planning.site.roots import nearest_root
from ziolab.planning.site.runs import Adjustment, SiteRun, run_scenario
from ziolab.planning.targets import TIMES, Conflict, Counts, contradiction, light_us
from ziolab.scenario import Scenario
from ziolab.scenario.schema import MAX_KIB, MAX_MS, Workload

#: The bounds of k. No site is taken to be more than four times as fast as its preset.
SLOWNESS = (0.25, 1000.0)
#: The largest misses, as logarithms, that still count as a match. They are scaled away afterwards.
TIME_TOLERANCE, RATE_TOLERANCE = 0.05, 0.15
_NOISE = 0.02  # Of one simulation.
MOST_CACHE_SHARE = 0.9

Goal = tuple[str, float]

_RATES_PER_S = (0.001, 1e7)
_SIZES_KIB = (0.05, 8192.0)  # Larger commits fill writes no further, and are slow to simulate.
_OWN_WORK_MS = 0.1  # This is added to a think time during the search, so that zero has a logarithm.
_NEARLY_IDLE, _ALWAYS_BUSY = 0.05, 0.97
_UNREACHED = 0.05


@dataclass(frozen=True, kw_only=True)
class Match:
    """A scenario with the workload that matching found, its adjustment, and a run of the two."""

    scenario: Scenario
    adjustment: Adjustment
    run: SiteRun


def match_best(
    scenario: Scenario, values: Values, targets: Mapping[str, float], counts: Counts
) -> tuple[Match, dict[str, float], list[Conflict]]:
    """Match the best values. Return the targets that are met too, and a conflict for each other."""
    kept = dict(targets)
    conflicts: list[Conflict] = []
    while True:
        found = _solve(scenario, values, kept, counts)
        missed = _missed(found.run, kept, counts)
        if not missed:
            return found, kept, conflicts
        name = missed[-1]  # The least trusted goes first, since that may let the others match.
        closest = math.inf if found.run.forces.is_saturated else modelled(found.run, name)
        conflicts.append(contradiction(name, kept.pop(name), closest))


def match_draw(best: Match, values: Values, targets: Mapping[str, float]) -> Match | None:
    """Match another version of the site under the same workload. Return None if it cannot be."""
    scenario, goal = best.scenario, _time_goal(targets)
    adjustment = _with_fibre(best, values, is_timed=goal is not None)
    if goal:
        start = _like_the_best(best, values, adjustment, goal)

        def time_miss(k: float) -> float:
            return miss(run_scenario(scenario, values, replace(adjustment, slowness=k)), goal)

        slowness = nearest_root(
            time_miss,
            start,
            _draw_bounds(best),
            within=_NOISE / 2 if goal[0] == TIMES[0] else _NOISE,
        )
        adjustment = replace(adjustment, slowness=slowness)
    found = _with_host_time(scenario, values, adjustment, targets)
    error = _worst_miss(found.run, {name: targets[name] for name in TIMES if name in targets})
    # A site that took measurements was coping, unless it stood at its very ceiling.
    is_possible = best.run.forces.is_saturated or not (targets and found.run.forces.is_saturated)
    return found if is_possible and error <= RATE_TOLERANCE else None


def _solve(
    scenario: Scenario, values: Values, targets: Mapping[str, float], counts: Counts
) -> Match:
    found = _solve_from(
        _start(scenario, values, targets, counts), scenario, values, targets, counts
    )
    writes_per_s = targets.get("writes_per_s")
    if not (counts.commits_per_s and writes_per_s):
        return found
    # With the waits counted, the writes show whether a wait usually took one write or two.
    if (excess := miss(found.run, ("writes_per_s", writes_per_s))) > RATE_TOLERANCE:
        start = replace(found.adjustment, one_write_a_round=True)
        simpler = _solve_from(start, scenario, values, targets, counts)
        if abs(miss(simpler.run, ("writes_per_s", writes_per_s))) < excess - RATE_TOLERANCE:
            return simpler
    return found


def _solve_from(
    adjustment: Adjustment,
    scenario: Scenario,
    values: Values,
    targets: Mapping[str, float],
    counts: Counts,
) -> Match:
    pace, size = goals(targets, counts)
    tried: dict[float, Scenario] = {}
    # A report's readings differ by far more than the noise of a short run, which is quicker.
    is_read = counts.new_log_bytes_per_s and scenario.workload.commits_per_s
    commits = USUAL_COMMITS if is_read else None

    def with_workload(workload: Workload) -> Scenario:
        return scenario.model_copy(update={"workload": workload})

    def loaded(k: float) -> Scenario:
        if k not in tried:
            slowed = replace(adjustment, slowness=k)
            tried[k] = with_workload(
                match_workload(
                    scenario.workload,
                    lambda workload: run_scenario(with_workload(workload), values, slowed, commits),
                    pace,
                    size,
                )
            )
        return tried[k]

    def slowness(site: Callable[[float], Scenario]) -> float:
        if not (goal := _time_goal(targets)):
            return 1.0

        def time_miss(k: float) -> float:
            return miss(run_scenario(site(k), values, replace(adjustment, slowness=k)), goal)

        return nearest_root(time_miss, adjustment.slowness, SLOWNESS)

    if (pace or size) and counts == Counts():
        # Two workloads can give the same rate of writes, so the stated one is tried first.
        stated = replace(adjustment, slowness=slowness(lambda _: scenario))
        found = _with_host_time(scenario, values, stated, targets)
        if _worst_miss(found.run, targets) <= _NOISE:
            return found
        adjustment = adjustment if found.run.forces.is_saturated else stated
    # A thread's time in the host changes its load, so a closed load may need another pass.
    for _ in range(3 if scenario.workload.threads and targets.keys() >= set(TIMES) else 1):
        tried.clear()
        k = slowness(loaded)
        found = _with_host_time(loaded(k), values, replace(adjustment, slowness=k), targets)
        adjustment = found.adjustment
        if _worst_miss(found.run, targets) <= _NOISE:
            break
    return found


def _worst_miss(run: SiteRun, targets: Mapping[str, float]) -> float:
    return max((abs(miss(run, goal)) for goal in targets.items()), default=0)


def _time_goal(targets: Mapping[str, float]) -> Goal | None:
    return next(((name, targets[name]) for name in TIMES if name in targets), None)


def _missed(run: SiteRun, targets: Mapping[str, float], counts: Counts) -> list[str]:
    """List the targets that were solved for and not reached. The others only serve as checks."""
    is_at_ceiling = counts.new_log_bytes_per_s and math.log(run.ceiling_share) < RATE_TOLERANCE
    if run.forces.is_saturated and not is_at_ceiling:
        return list(targets)
    checks: set[str] = set()
    if counts.commits_per_s:
        checks |= {"writes_per_s", "pages_per_write"}
    if counts.new_log_bytes_per_s:
        checks |= {"pages_per_write", "log_mb_per_s"}
    found = observables(run)
    return [
        name
        for name, target in targets.items()
        if name not in checks
        and abs(math.log(found[name] / target))
        > (TIME_TOLERANCE if name in TIMES else RATE_TOLERANCE)
    ]


def _start(
    scenario: Scenario, values: Values, targets: Mapping[str, float], counts: Counts
) -> Adjustment:
    """Work out whatever follows from the measurements without a simulation."""
    write_us, pages, writes_per_s = map(targets.get, (TIMES[0], "pages_per_write", "writes_per_s"))
    found = Adjustment(slows_host=not write_us)
    rates = (counts.new_log_bytes_per_s or 0) / PAGE_BYTES, (writes_per_s or 0) * (pages or 0)
    mb_per_s = (rates[0] or rates[1]) / PAGES_PER_MB or targets.get("log_mb_per_s", 0)
    # A site that was seen to log at this rate has a cache that can take it.
    amplification = runs.logger(scenario, values, found).layout.amplification
    found = replace(
        found,
        neighbours=counts.neighbours,
        neighbours_stored_mb_per_s=amplification * counts.neighbours_mb_per_s,
    )
    alike, others_mb_per_s = found.cache_sharers(scenario)
    stored_mb_per_s = alike * amplification * mb_per_s + others_mb_per_s
    found = replace(found, least_drain_mb_per_s=stored_mb_per_s / MOST_CACHE_SHARE)
    if not (write_us and pages):
        return found
    found = replace(found, slowness=slowness_for(scenario, values, found, pages, write_us))
    if not (writes_per_s and counts.busy_share):
        return found
    # The logger's busy time for each write also holds the slower copy, and its own work.
    cycle_us = 1e6 * counts.busy_share / writes_per_s
    unexplained_us = cycle_us - _cycle_us(runs.logger(scenario, values, found), pages)
    # A nearly idle logger's busy time is mostly rounding, so it counts for less.
    trust = min(counts.busy_share / _NEARLY_IDLE, 1)
    unexplained_us = trust * min(max(unexplained_us, 0), write_us / 2)
    factor = runs.presets(scenario, values)[0].write_cpu_factor
    return replace(found, writer_us=unexplained_us / factor)


def slowness_for(
    scenario: Scenario, values: Values, adjustment: Adjustment, pages: float, write_us: float
) -> float:
    """Return the k at which a write of this many pages takes this long."""

    def time_miss(k: float) -> float:
        logger = runs.logger(scenario, values, replace(adjustment, slowness=k))
        return math.log(logger.write_us(pages) / write_us)

    return nearest_root(time_miss, adjustment.slowness, SLOWNESS, within=0.001)


@lru_cache(maxsize=16)  # Every draw asks again about the best values.
def _cycle_us(logger: Logger, pages: float) -> float:
    return logger.writer.overhead_us + mean_time_us(logger.writer.path, pages)


def _with_host_time(
    scenario: Scenario, values: Values, adjustment: Adjustment, targets: Mapping[str, float]
) -> Match:
    """If both times are measured, give the host whatever part of the wait the writes leave."""
    run = run_scenario(scenario, values, adjustment)
    error = abs(miss(run, (TIMES[1], targets[TIMES[1]]))) if targets.keys() >= set(TIMES) else 0
    if _NOISE / 2 < error < math.inf:
        unexplained_us = (targets["commit_wait_us"] - run.commit_wait_us) / run.forces_per_commit
        host_us = max(run.forces.logger.host_us + unexplained_us, 0)
        on_a_z14_us = host_us / runs.presets(scenario, values)[0].host_factor
        adjustment = replace(adjustment, host_us=on_a_z14_us)
        run = run_scenario(scenario, values, adjustment)
    return Match(scenario=scenario, adjustment=adjustment, run=run)


def _with_fibre(best: Match, values: Values, *, is_timed: bool) -> Adjustment:
    """Give a draw its round trips and its route, as far as a measured time leaves room for them.

    They must leave the storage half of the preset's time, or half of its own if that is less.
    """
    scenario, trips, route = best.scenario, round(values["round_trips"]), values["route"]
    km, stated_trips = scenario.mirror.waited_km, scenario.mirror.round_trips
    if not (is_timed and km):
        return replace(best.adjustment, round_trips=trips)
    outside_us = best.run.forces.write_time_us - light_us(scenario)
    room_us = outside_us * (1 - 0.5 / max(best.adjustment.slowness, 1))
    most_trips = (stated_trips or 1) + room_us / (km * FIBRE_ROUND_TRIP_US_PER_KM)
    trips = stated_trips or (trips if trips <= most_trips else 1)
    known_route = min(route, most_trips / trips)
    return replace(best.adjustment, round_trips=trips, known_km=km, known_route=known_route)


def _draw_bounds(best: Match) -> tuple[float, float]:
    """A draw may be slower than the preset to begin with, so its k may be lower than the best's."""
    return min(SLOWNESS[0], best.adjustment.slowness / 3), SLOWNESS[1]


def _like_the_best(best: Match, values: Values, adjustment: Adjustment, goal: Goal) -> float:
    """Estimate a draw's k without a simulation, so that one run is usually enough.

    A force waits for its time in the host and for some number of the writer's cycles. That number
    and the size of a write are taken to be those of the best values.
    """
    found = best.run.forces
    pages, usual = found.log.pages_per_write, found.logger
    cycles = (found.commit_wait_us - usual.host_us) / _cycle_us(usual, pages)

    def time_us(logger: Logger) -> float:
        if goal[0] == "write_time_us":
            return logger.write_us(pages)
        return logger.host_us + cycles * _cycle_us(logger, pages)

    wanted_us = time_us(usual)

    def time_miss(k: float) -> float:
        logger = runs.logger(best.scenario, values, replace(adjustment, slowness=k))
        return math.log(time_us(logger) / wanted_us)

    return nearest_root(time_miss, adjustment.slowness, _draw_bounds(best), within=0.008)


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
