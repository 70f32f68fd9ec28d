"""Measure how far a question lies from today, and give each draw the error that this brings."""

from dataclasses import dataclass, replace
from functools import cached_property

from ziolab.inference import Samples
from ziolab.model.change_errors import (
    Extents,
    distance_extent,
    layout_extents,
    load_change_errors,
    load_extent,
)
from ziolab.planning.site.matching import Match
from ziolab.planning.site.runs import Adjustment, SiteRun
from ziolab.scenario import Scenario
from ziolab.solvers import ClosedLoad, OpenLoad

# By our judgement, a pause of up to this many waits is work, and any more of it is idle.
_WORKING_WAITS = 10


@dataclass(frozen=True, kw_only=True)
class Change:
    """How far a scenario lies from today, and where each part of its error acts.

    The error of distance acts on how often a commit waits, since light's own time is certain. It
    can lower that number to `fewest_forces` times itself, at which a commit waits for one write.
    The error of load also acts on the threads' pauses, with an extent of `pause_extent`.
    """

    extents: Extents
    pause_extent: float
    fewest_forces: float

    def applied(self, adjustment: Adjustment, draw: int) -> Adjustment:
        """Return an adjustment with this draw's errors."""
        error, pause, forces = (each[draw].item() for each in self._factors)
        return replace(
            adjustment,
            error=error,
            pause_error=max(pause, 1),  # Contention can lengthen a pause, but not shorten it.
            forces_error=max(forces, self.fewest_forces),
        )

    @cached_property
    def _factors(self) -> list[Samples]:
        of_log = dict(self.extents)
        parts = of_log, {"load": self.pause_extent}, {"distance": of_log.pop("distance")}
        return [load_change_errors().factors(extents) for extents in parts]


def change_from(today: Match, scenario: Scenario, run: SiteRun, *, is_measured: bool) -> Change:
    """Compare the `run` of a scenario, at the best values, with today's.

    If nothing was measured, even today is a change from what the model knows well. That is a mirror
    at no distance, archives that are not compressed, and a thread that no other thread disturbs.
    """
    was, now = today.run.forces, run.forces
    known = was.logger.layout
    if not is_measured:
        known = replace(known, archive_compression_percent=0, distance_km=0)
    # Both loads are given today's wait, so that a faster log does not count as a lighter load.
    wait_us = was.write_time_us if was.is_saturated else was.commit_wait_us
    before, after = (_crowds(each.load, wait_us) for each in (today.run, run))
    growth = max(map(load_extent, before, after), key=abs)
    further_km = now.logger.layout.distance_km - known.distance_km
    extents = {
        **layout_extents(known, now.logger.layout, now.copy_cache_share),
        "load": growth,
        "distance": distance_extent(further_km, now.write_time_us),
        "machine": float(scenario.hardware != today.scenario.hardware),
    }
    return Change(
        extents=extents,
        pause_extent=growth + (0 if is_measured else load_extent(0, before[0])),
        fewest_forces=min((now.write_time_us + now.logger.host_us) / now.commit_wait_us, 1),
    )


def _crowds(load: OpenLoad | ClosedLoad, wait_us: float) -> tuple[float, float]:
    """Return how many others a commit finds waiting, and how many waiting or working.

    Both follow from Little's law. Threads that are working can delay each other too.
    """
    if isinstance(load, OpenLoad):
        waiting = load.commits_per_s * wait_us / 1e6
        return waiting, waiting
    pause_us = float(load.thinks_us.mean())
    per_us = (load.threads - 1) / (wait_us + pause_us)
    return per_us * wait_us, per_us * (wait_us + min(pause_us, _WORKING_WAITS * wait_us))
