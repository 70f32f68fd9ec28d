"""Adjust the model until it gives what a site measures today.

Each measurement fixes one unknown. With t for any time of the preset that is not spent in a fibre,

    the site's time = t (1 + w (k - 1)),

where k is solved from the write time, or failing that from the commit wait. If both are measured,
the rest of the wait is time in the host, which cannot be negative. The rates of writes and of data
fix the workload. The weight w is 1 for the best values, and `Adjustment.factors` describes it.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ziolab.hardware import FIBRE_ROUND_TRIP_US_PER_KM, PAGE_BYTES, PAGES_PER_MB
from ziolab.inference import Values
from ziolab.model import Logger
from ziolab.paths import mean_time_us
from ziolab.planning import system
from ziolab.planning.adjustments import Adjustment
from ziolab.planning.metrics import observables
from ziolab.planning.roots import nearest_root
from ziolab.planning.system import SiteRun
from ziolab.planning.targets import TIMES, Conflict, Counts, contradiction, light_us
from ziolab.planning.workload_matching import Goal, goals, match_workload, miss, modelled
from ziolab.scenario import Scenario
from ziolab.scenario.schema import Workload

#: The bounds of k. No site is taken to be more than four times as fast as its preset.
SLOWNESS = (0.25, 1000.0)
#: The largest misses, as logarithms, that still count as a match. They are scaled away afterwards.
TIME_TOLERANCE, RATE_TOLERANCE = 0.05, 0.15
_NOISE = 0.02  # Of one simulation.
MOST_CACHE_SHARE = 0.9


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
            return miss(system.run(scenario, values, replace(adjustment, slowness=k)), goal)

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

    def with_workload(workload: Workload) -> Scenario:
        return scenario.model_copy(update={"workload": workload})

    def loaded(k: float) -> Scenario:
        if k not in tried:
            slowed = replace(adjustment, slowness=k)
            tried[k] = with_workload(
                match_workload(
                    scenario.workload,
                    lambda workload: system.run(with_workload(workload), values, slowed),
                    pace,
                    size,
                )
            )
        return tried[k]

    def slowness(site: Callable[[float], Scenario]) -> float:
        if not (goal := _time_goal(targets)):
            return 1.0

        def time_miss(k: float) -> float:
            return miss(system.run(site(k), values, replace(adjustment, slowness=k)), goal)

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
    stored_mb_per_s = mb_per_s * system.logger(scenario, values, found).layout.amplification
    found = replace(found, least_drain_mb_per_s=stored_mb_per_s / MOST_CACHE_SHARE)
    if not (write_us and pages):
        return found
    found = replace(found, slowness=_slowness_for(scenario, values, found, pages, write_us))
    if not (writes_per_s and counts.busy_share):
        return found
    # The logger's busy time for each write also holds the slower copy, and its own work.
    cycle_us = 1e6 * counts.busy_share / writes_per_s
    unexplained_us = cycle_us - _cycle_us(system.logger(scenario, values, found), pages)
    # A nearly idle logger's busy time is mostly rounding.
    if not 0 < unexplained_us < write_us / 2:
        return found
    factor = system.presets(scenario, values)[0].write_cpu_factor
    return replace(found, writer_us=unexplained_us / factor)


def _slowness_for(
    scenario: Scenario, values: Values, adjustment: Adjustment, pages: float, write_us: float
) -> float:
    """Return the k at which a write of this many pages takes this long."""

    def time_miss(k: float) -> float:
        logger = system.logger(scenario, values, replace(adjustment, slowness=k))
        return math.log(logger.write_us(pages) / write_us)

    return nearest_root(time_miss, adjustment.slowness, SLOWNESS, within=0.001)


def _cycle_us(logger: Logger, pages: float) -> float:
    return logger.writer.overhead_us + mean_time_us(logger.writer.path, pages)


def _with_host_time(
    scenario: Scenario, values: Values, adjustment: Adjustment, targets: Mapping[str, float]
) -> Match:
    """If both times are measured, give the host whatever part of the wait the writes leave."""
    run = system.run(scenario, values, adjustment)
    error = abs(miss(run, (TIMES[1], targets[TIMES[1]]))) if targets.keys() >= set(TIMES) else 0
    if _NOISE / 2 < error < math.inf:
        unexplained_us = (targets["commit_wait_us"] - run.commit_wait_us) / run.forces_per_commit
        host_us = max(run.forces.logger.host_us + unexplained_us, 0)
        on_a_z14_us = host_us / system.presets(scenario, values)[0].host_factor
        adjustment = replace(adjustment, host_us=on_a_z14_us)
        run = system.run(scenario, values, adjustment)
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
        logger = system.logger(best.scenario, values, replace(adjustment, slowness=k))
        return math.log(time_us(logger) / wanted_us)

    return nearest_root(time_miss, adjustment.slowness, _draw_bounds(best), within=0.008)
