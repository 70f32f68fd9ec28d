"""A site: the model matched to today in every draw, ready to be asked about a change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ziolab.inference import Samples
from ziolab.model.change_errors import Extents
from ziolab.planning.site import matching
from ziolab.planning.site.changes import Change, change_from
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.metrics import (
    FOR_ALL_MEMBERS,
    LABELS,
    bottleneck,
    own_used_percent,
    run_metrics,
)
from ziolab.planning.site.readings import Readings
from ziolab.planning.site.runs import SiteRun, run_scenario
from ziolab.planning.site.ziips import ziip_samples
from ziolab.planning.targets import Conflict, Counts, most_pages, targets
from ziolab.planning.wording import counted, figure
from ziolab.scenario import Scenario


@dataclass(frozen=True)
class Outcome:
    """Each metric at the best values, then at every draw, in an order that all outcomes share.

    `own_used_percent` is the share of its ceiling that the log would use with the cache to itself.
    `extents` says how far the scenario lies from today, for each kind of change.
    """

    samples: Mapping[str, Samples]
    saturated: bool
    bottleneck: str
    own_used_percent: float
    extents: Extents


class Site:
    """A scenario matched to its measurements. Without `ranges`, only the best values are run.

    `stated` is the scenario as it was given, and `scenario` has the workload that matching found.
    `conflicts` lists the measurements that had to be left out.
    """

    def __init__(
        self, stated: Scenario, counts: Counts | None = None, *, ranges: bool = True
    ) -> None:
        self.stated, self.counts = stated, counts or Counts()
        values, *draws = value_sets(stated.hardware)
        possible, impossible = targets(stated)
        best, self.targets, missed = matching.match_best(stated, values, possible, self.counts)
        self.scenario, self.best = best.scenario, best.adjustment
        self._match = best
        unknowns = self._change(self.scenario, best.run)
        others = (
            matching.match_draw(
                replace(best, adjustment=unknowns.applied(self.best, n)), each, self.targets
            )
            for n, each in enumerate(draws if ranges else (), 1)
        )
        matches = {index: found for index, found in enumerate((best, *others)) if found}
        self._adjustments = {index: found.adjustment for index, found in matches.items()}
        self.draws_matched, self.draws = len(matches) - 1, len(draws) * ranges
        runs = [found.run for found in matches.values()]
        is_timed = "write_time_us" in self.targets  # A measured time already holds today's stall.
        self._known_stalls_us = np.array([is_timed * run.forces.stall_us for run in runs])
        self.readings = Readings(best, self.targets, self.counts)
        raw = self._samples(runs, self.scenario)
        #: What is left between model and measurement, as a factor for each draw.
        self.corrections = {name: goal / raw[name] for name, goal in self.targets.items()}
        self._today = self._corrected(raw, self.scenario)
        self.today = self._outcome(raw, best.run, self.scenario, unknowns)
        self.conflicts = [
            *impossible,
            *missed,
            *self._too_few_threads(),
            *self._too_short_a_transaction(),
        ]

    def what_if(self, scenario: Scenario) -> Outcome:
        """Run another scenario at this site. Make it by changing `self.scenario`."""
        sets = value_sets(scenario.hardware)
        carried = {
            n: adjustment.carried(self.scenario, scenario, sets[n])
            for n, adjustment in self._adjustments.items()
        }
        best = run_scenario(scenario, sets[0], carried.pop(0))
        change = self._change(scenario, best)
        draws = (run_scenario(scenario, sets[n], change.applied(a, n)) for n, a in carried.items())
        return self._outcome(self._samples([best, *draws], scenario), best, scenario, change)

    def _change(self, scenario: Scenario, best: SiteRun) -> Change:
        return change_from(self._match, scenario, best, is_measured=bool(self.targets))

    def _too_few_threads(self) -> list[Conflict]:
        threads, wanted = self.scenario.workload.threads, self.counts.commits_per_s
        made = self._today["commits_per_s"][0]
        if not (threads and wanted and np.log(wanted / made) > matching.RATE_TOLERANCE):
            return []
        detail = (
            f"The reports count {figure(wanted, 3)} commits a second, but "
            f"{counted(threads, 'thread')} can make only {figure(made, 3)} at this wait. Give all "
            "the threads, or leave the workload out."
        )
        return [Conflict(subject="the number of threads (workload.threads)", detail=detail)]

    def _too_short_a_transaction(self) -> list[Conflict]:
        total_ms, wait_ms = (
            self.stated.measured.transaction_ms,
            self._today["commit_wait_us"] / 1000,
        )
        if not (total_ms and total_ms < 0.999 * wait_ms[0] < np.inf):
            return []
        detail = (
            f"The measured transaction time of {figure(total_ms)} ms (measured.transaction_ms) is "
            f"less than its own commit wait of {figure(wait_ms[0], 3)} ms. Check the units of both."
        )
        subject = "the measured transaction time (measured.transaction_ms)"
        return [Conflict(subject=subject, detail=detail)]

    def _corrected(self, samples: Mapping[str, Samples], scenario: Scenario) -> dict[str, Samples]:
        factors = dict(self.corrections)
        # The log rate is writes times pages, and must stay so.
        pages = factors.get("pages_per_write", np.ones(1))
        factors.setdefault("writes_per_s", factors.get("log_mb_per_s", pages) / pages)
        factors.setdefault("log_mb_per_s", factors["writes_per_s"] * pages)
        fixed = {name: drawn * factors.get(name, 1) for name, drawn in samples.items()}
        fixed["pages_per_write"] = fixed["pages_per_write"].clip(1, most_pages(scenario))
        # Fewer writes leave a writer idle for longer, but one that is never idle stays so.
        busy = samples["logger_busy_percent"] / 100
        fixed["logger_busy_percent"] = 100 * (busy * factors["writes_per_s"] ** (1 - busy)).clip(
            0, 1
        )
        if "commit_wait_us" in factors and scenario != self.scenario:
            writes_us = scenario.workload.forces_per_commit * fixed["write_time_us"]
            least_us = np.minimum(writes_us, samples["commit_wait_us"])
            fixed["commit_wait_us"] = np.maximum(fixed["commit_wait_us"], least_us)
        return fixed

    def _outcome(
        self, raw: Mapping[str, Samples], best: SiteRun, scenario: Scenario, change: Change
    ) -> Outcome:
        samples = self._corrected(raw, scenario)
        if (transaction_ms := self.scenario.measured.transaction_ms) is not None:
            wait_ms = self._today["commit_wait_us"] / 1000
            # With today saturated, nothing says how much of the transaction is not log wait.
            floor_ms = np.where(np.isinf(wait_ms), np.nan, (transaction_ms - wait_ms).clip(0))
            samples["transaction_floor_ms"] = floor_ms
            samples["transaction_ms"] = floor_ms + samples["commit_wait_us"] / 1000
        if commits := scenario.workload.commits:
            samples["log_wait_minutes"] = commits * samples["commit_wait_us"] / 60e6
            samples["job_minutes"] = commits / samples["commits_per_s"] / 60
        samples |= ziip_samples(self.scenario, self._today, scenario, samples)
        return Outcome(
            {name: samples[name] for name in LABELS if name in samples},
            best.forces.is_saturated,
            bottleneck(best),
            own_used_percent(best),
            change.extents,
        )

    def _samples(self, runs: Sequence[SiteRun], scenario: Scenario) -> dict[str, Samples]:
        rows = [run_metrics(run) for run in runs]
        samples = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
        for name in FOR_ALL_MEMBERS:
            samples[name] *= scenario.log.members
        sets = value_sets(scenario.hardware)
        stalls_us = ([run.forces.stall_us for run in runs] - self._known_stalls_us).clip(0)
        samples["write_time_us"] += stalls_us * [sets[n]["timed_stall"] for n in self._adjustments]
        for name, factors in self.readings.factors(scenario, runs[0]).items():
            samples[name] *= factors[list(self._adjustments)]
        samples["logger_busy_percent"] = samples["logger_busy_percent"].clip(0, 100)
        return samples
