"""Cover the ways in which a report can be read, since it does not show how the commits arrive.

The same counts can come from commits that arrive at random, or from a few threads that each wait
for their last one. In MQ, a wait may also take one write or two. If one copy lags the other, the
lag may or may not be something that an option shortens. Each such *reading* is run with the best
values, and weighted by how well it gives the report's own writes. What it makes of a metric, over
what the matched model makes of it, is a factor for that metric.

The best value takes a mean of these factors, and each draw takes its own slice of the weights. The
weights change smoothly with the report, and so therefore do the answer and its range.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from ziolab.inference import Samples, normal_scores
from ziolab.model.solving import USUAL_COMMITS, ceiling_bytes_per_s
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.matching import Match, miss, modelled, slowness_for
from ziolab.planning.site.metrics import run_metrics
from ziolab.planning.site.roots import nearest_root
from ziolab.planning.site.runs import Adjustment, SiteRun, presets, run_scenario
from ziolab.planning.targets import TIMES, Counts
from ziolab.scenario import Scenario
from ziolab.scenario.schema import Workload
from ziolab.solvers.log_writer import MAX_THREADS

_VARYING = (
    *("commit_wait_us", "write_time_us", "writes_per_s", "pages_per_write", "log_mb_per_s"),
    *("logger_busy_percent", "host_ios_per_s", "host_mb_per_s", "mirror_mb_per_s"),
    *("spin_engines", "logger_cpu_engines"),
)
# A few threads fall into step with the writes, in a way that differs for each number of them.
_THREADS = sorted(
    {*range(1, 17), *(round(1.26**n) for n in range(int(math.log(MAX_THREADS, 1.26))))}
)
# The odds that a lag stays as it is, by the lag over the write time.
_LAG_SHARES, _FIXED_LAG_ODDS = (0.05, 0.2), (0, 1)
# The numbers of threads that are tried, over the commits that wait at once on average.
_THREADS_PER_WAITING, _THREADS_TAPER = (0.5, 0.7, 1.6, 2.4), (0, 1, 1, 0)
_SHORTEST_PAUSE = 0.05  # As a share of a thread's cycle.
_UNCOUNTED_RATES = (0.6, 1.0, 1.7)  # Times the rate of commits that the writes suggest.
# These are our judgement. Before a report is seen, the range gives threads an even chance, and the
# best value a small one.
_THREADS_ODDS_FOR_BEST = 0.1
# A close fit to the writes is strong evidence. A real log may be unlike every reading, though, so a
# poor fit is only weak evidence. Each of the two has a height and a width.
_WRITES_ERRORS = ((1, 0.015), (0.08, 0.15))
_RATE_ERROR = 0.02
_NEGLIGIBLE = 0.01


@dataclass(frozen=True, kw_only=True)
class Reading:
    """`threads` is None for the scenario's own arrivals. `pace` multiplies the rate of commits.

    `fixed_lag_us` is a part of the slower copy's write time that no option shortens.
    """

    one_write_a_round: bool
    threads: int | None = None
    pace: float = 1.0
    fixed_lag_us: float = 0.0


class Readings:
    """The readings of a site's reports. A site whose load was typed has only its own."""

    def __init__(self, best: Match, targets: Mapping[str, float], counts: Counts) -> None:
        self._today = best.scenario
        self._matched = Reading(one_write_a_round=best.adjustment.one_write_a_round)
        self._found = {self._matched: best}
        self.weights = {self._matched: 1.0}
        is_reported = counts.commits_per_s or counts.new_log_bytes_per_s
        if not is_reported or best.run.forces.is_saturated:
            return
        rate_per_s = counts.commits_per_s or modelled(best.run, "commits_per_s")
        write_us, weights = targets.get("write_time_us"), {}
        for plain, odds in self._ways_to_write(write_us, counts.copy_lag_us):
            if plain != self._matched:
                self._found[plain] = _with_write_time(plain, best, write_us)
            priors = self._paces(plain, counts, rate_per_s) | self._threads(plain, rate_per_s)
            for reading, prior in priors.items():
                weights[reading] = odds * prior * _fit(self._found[reading].run, targets)
        # Taking a little from every weight lets a reading fade out, where dropping it would jump.
        least = _NEGLIGIBLE * sum(weights.values())
        kept = {reading: weight - least for reading, weight in weights.items() if weight > least}
        in_order = sorted(kept, key=lambda reading: self._found[reading].run.commit_wait_us)
        self.weights = {each: kept[each] / sum(kept.values()) for each in in_order} or self.weights

    def _ways_to_write(
        self, write_us: float | None, lag_us: float
    ) -> Iterator[tuple[Reading, float]]:
        """Yield each reading that has the scenario's own arrivals, with its odds."""
        odds = float(np.interp(lag_us / (write_us or math.inf), _LAG_SHARES, _FIXED_LAG_ODDS))
        for is_one in (False, True)[: 1 + (self._today.log.product == "mq")]:
            yield Reading(one_write_a_round=is_one), 1.0
            if odds and lag_us < (write_us or 0):
                yield Reading(one_write_a_round=is_one, fixed_lag_us=lag_us), odds

    def _try(self, reading: Reading, plain: Reading, rate_per_s: float) -> float:
        """Run a reading, and return from 0 to 1 how nearly it makes this rate of commits."""
        if reading not in self._found:
            like = self._found[plain]
            guess_us = like.run.commit_wait_us
            self._found[reading] = _read_as(reading, self._today, like.adjustment, guess_us)
        run = self._found[reading].run
        error = miss(run, ("commits_per_s", rate_per_s)) / _RATE_ERROR
        return 0.0 if run.forces.is_saturated else math.exp(-(error**2) / 2)

    def _paces(self, plain: Reading, counts: Counts, rate_per_s: float) -> dict[Reading, float]:
        """Return the priors of the readings that have the scenario's own kind of arrivals."""
        is_guessed = self._today.workload.commits_per_s and not counts.commits_per_s
        readings = [replace(plain, pace=pace) for pace in (_UNCOUNTED_RATES if is_guessed else [1])]
        return {r: self._try(r, plain, r.pace * rate_per_s) / len(readings) for r in readings}

    def _threads(self, plain: Reading, rate_per_s: float) -> dict[Reading, float]:
        """Return the priors of the readings with threads, unless the scenario states its own."""
        wait_us = self._found[plain].run.commit_wait_us
        if self._today.workload.threads or math.isinf(wait_us):
            return {}
        waiting = max(rate_per_s * wait_us / 1e6, 1 / _THREADS_PER_WAITING[2])
        tapers = np.interp(np.divide(_THREADS, waiting), _THREADS_PER_WAITING, _THREADS_TAPER)
        possible, priors = 0.0, {}
        for threads, taper in zip(_THREADS, tapers.tolist(), strict=True):
            reading = replace(plain, threads=threads)
            if taper and (chance := taper * self._try(reading, plain, rate_per_s)):
                # A pause is as likely to be 1 to 10 ms as 10 to 100, so its prior is 1 / pause.
                pause_ms = self._found[reading].scenario.workload.think_time_ms or 0
                pause_share = pause_ms * rate_per_s / threads / 1000
                priors[reading] = chance / (_SHORTEST_PAUSE + pause_share)
                possible += chance
        return {each: min(possible, 1) * p / sum(priors.values()) for each, p in priors.items()}

    def factors(self, scenario: Scenario, matched: SiteRun) -> dict[str, Samples]:
        """Return each metric's factor for the best values and then for every draw.

        `matched` is the run of the matched model, with the best values, in this scenario.
        """
        if [*self.weights] == [self._matched] or matched.forces.is_saturated:
            return {}
        runs = [self._run(reading, scenario, matched) for reading in self.weights]
        if any(run.forces.is_saturated for run in runs):
            return {}
        ratios = self._metric_ratios(runs, matched)
        if self._keeps_pauses(scenario):
            ratios |= self._pace_ratios(runs, matched)
        shares = self._shares(len(value_sets(scenario.hardware)) - 1)
        factors = {name: np.exp(shares @ np.log(each)) for name, each in ratios.items()}
        # A lag that is the same for every write costs a full write less, so it leaves more room.
        rooms = [
            _ceiling_ratio(run, matched) if reading.fixed_lag_us else 1
            for reading, run in zip(self.weights, runs, strict=True)
        ]
        room = np.r_[1, np.exp(shares[1:] @ np.log(rooms))]  # The best value stays cautious.
        factors["ceiling_commits_per_s"] = room
        factors["ceiling_used_percent"] = factors.get("ceiling_used_percent", 1) / room
        return factors

    def _metric_ratios(self, runs: list[SiteRun], matched: SiteRun) -> dict[str, list[float]]:
        """Return what each reading makes of a metric, over what the matched model makes of it."""
        usual, *rows = map(run_metrics, (matched, *runs))
        for reading, row in zip(self.weights, rows, strict=True):
            row["write_time_us"] += reading.fixed_lag_us
        return {
            name: [row[name] / usual[name] for row in rows]
            for name in _VARYING
            if usual[name] > 0 and all(row[name] > 0 for row in rows)
        }

    def _pace_ratios(self, runs: list[SiteRun], matched: SiteRun) -> dict[str, list[float]]:
        """Threads go faster when the log does, and then use more of its ceiling."""
        paces = [
            modelled(run, "commits_per_s") / modelled(self._found[each].run, "commits_per_s")
            for each, run in zip(self.weights, runs, strict=True)
        ]
        is_shared = matched.shared_cache_share > matched.ceiling_share
        own = matched.own_cache_share / matched.shared_cache_share if is_shared else 1
        used = [1 + own * (pace - 1) for pace in paces]
        return {"ceiling_used_percent": used, "commits_per_s": paces, "cache_mb_per_s": paces}

    def _keeps_pauses(self, scenario: Scenario) -> bool:
        rate_per_s = scenario.workload.commits_per_s
        return bool(rate_per_s and scenario.workload == self._today.workload)

    def _run(self, reading: Reading, scenario: Scenario, matched: SiteRun) -> SiteRun:
        found = self._found[reading]
        if reading == self._matched:
            return matched
        if scenario == self._today:
            return found.run
        values = value_sets(scenario.hardware)[0]
        adjustment = found.adjustment.carried(self._today, scenario, values)
        if self._keeps_pauses(scenario):
            return _with_load(reading, scenario, adjustment, found.scenario.workload).run
        change = matched.commit_wait_us / self._found[self._matched].run.commit_wait_us
        guess_us = change * found.run.commit_wait_us
        return _read_as(reading, scenario, adjustment, guess_us, may_add_threads=True).run

    def _shares(self, draws: int) -> Samples:
        """Return a row for the best values and each draw, with the share of each reading in it."""
        weights = np.array([*self.weights.values()])
        # Squares keep the best value near the likeliest reading, and still let it move smoothly.
        best = weights**2 * [_THREADS_ODDS_FOR_BEST if each.threads else 1 for each in self.weights]
        edges = draws * np.r_[0, weights.cumsum()]
        places = normal_scores("reading", draws).argsort().argsort()[:, None]
        return np.vstack([best / best.sum(), np.diff((edges - places).clip(0, 1))])


def _with_load(
    reading: Reading, scenario: Scenario, adjustment: Adjustment, load: Workload
) -> Match:
    scenario = scenario.model_copy(update={"workload": load})
    adjustment = replace(adjustment, one_write_a_round=reading.one_write_a_round)
    run = run_scenario(scenario, value_sets(scenario.hardware)[0], adjustment, USUAL_COMMITS)
    return Match(scenario=scenario, adjustment=adjustment, run=run)


def _with_write_time(reading: Reading, best: Match, write_us: float | None) -> Match:
    """The reading's writes have another size, so the same time for each means other storage."""
    scenario, values = best.scenario, value_sets(best.scenario.hardware)[0]
    found = _with_load(reading, scenario, best.adjustment, scenario.workload)
    if not write_us:
        return found
    pages = found.run.forces.log.pages_per_write
    k = slowness_for(scenario, values, found.adjustment, pages, write_us - reading.fixed_lag_us)
    # The writer sits the lag out, as it does its own work between writes.
    lag_us = reading.fixed_lag_us / presets(scenario, values)[0].write_cpu_factor
    adjustment = replace(
        found.adjustment, slowness=k, writer_us=found.adjustment.writer_us + lag_us
    )
    return _with_load(reading, scenario, adjustment, scenario.workload)


def _read_as(
    reading: Reading,
    scenario: Scenario,
    adjustment: Adjustment,
    guess_us: float,
    *,
    may_add_threads: bool = False,
) -> Match:
    """Run a scenario as one reading has it. Its threads pause so as to make the scenario's rate."""
    work = scenario.workload

    def with_keys(**keys: object) -> Match:
        return _with_load(reading, scenario, adjustment, work.model_copy(update=keys))

    if not (rate_per_s := work.commits_per_s):
        return with_keys()
    if not (threads := reading.threads):
        return with_keys(
            commits_per_s=rate_per_s * reading.pace,
            log_kib_per_commit=work.log_kib_per_commit and work.log_kib_per_commit / reading.pace,
            message_kib=work.message_kib and tuple(kib / reading.pace for kib in work.message_kib),
        )
    wait_ms, tried = guess_us / 1000, []

    def rate_miss(found: Match) -> float:
        return miss(found.run, ("commits_per_s", rate_per_s))

    def miss_at(per_ms: float) -> float:
        think_ms = max(1 / per_ms - wait_ms, 0)
        tried.append(with_keys(commits_per_s=None, threads=threads, think_time_ms=think_ms))
        return rate_miss(tried[-1])

    # By Little's law, a thread commits once in each wait and pause. The guess stands for the wait.
    start_per_ms = rate_per_s / threads / 1000
    nearest_root(miss_at, start_per_ms, (start_per_ms / 100, 1 / wait_ms), within=_RATE_ERROR / 5)
    found = min(tried, key=lambda each: abs(rate_miss(each)))
    if may_add_threads and rate_miss(found) < -3 * _RATE_ERROR and threads < MAX_THREADS:
        more = min(math.ceil(threads / math.exp(rate_miss(found))), MAX_THREADS)
        larger = replace(reading, threads=more)
        return _read_as(larger, scenario, adjustment, guess_us, may_add_threads=True)
    return found


def _ceiling_ratio(run: SiteRun, matched: SiteRun) -> float:
    """Return how many times more room one run has than the other. A shared cache limits both."""
    first, second = (ceiling_bytes_per_s(each.forces.logger.writer) for each in (run, matched))
    shares = matched.ceiling_share, matched.ceiling_share * second / first
    was, now = (max(share, matched.shared_cache_share) for share in shares)
    return was / now


def _fit(run: SiteRun, targets: Mapping[str, float]) -> float:
    """Return the likelihood of the report's writes, in one reading."""
    names = sorted(targets.keys() & {"writes_per_s", "pages_per_write"})
    # With no time measured, the writes tell of the site's speed, and not of its arrivals.
    if not (names and targets.keys() & set(TIMES)):
        return 1.0
    squared = fmean(miss(run, (name, targets[name])) ** 2 for name in names)
    return sum(height / (1 + squared / width**2) for height, width in _WRITES_ERRORS)
