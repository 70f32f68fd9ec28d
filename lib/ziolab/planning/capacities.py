"""Find each log's peak in a day or a month of intervals, and plan for that peak."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ziolab.inference import Estimate
from ziolab.planning import doubts
from ziolab.planning.eligibility import require_eligible
from ziolab.planning.intervals import (
    Ceilings,
    LogIntervals,
    day_and_hour,
    logs_in,
    new_mb_per_s,
    to_the_minute,
)
from ziolab.planning.metrics import Metrics, estimate_json
from ziolab.planning.plans import Plan, plan
from ziolab.planning.reported import summary_for
from ziolab.planning.system import cache_mb_per_s
from ziolab.planning.wording import counted
from ziolab.reports import Record, Report, summarise
from ziolab.reports.summary import log_name
from ziolab.scenario import Scenario
from ziolab.scenario.spelling import plain_number, shown

MOST_GROWTH_PERCENT = 1000
_LEAST_GROWTH_PERCENT = 0.01
_ABOUT_ONE_SUBSYSTEM = ("db2_accounting", "db2_log_status")
_IDLE = Estimate(0.0, 0.0, 0.0)
_ASSUMPTIONS = (
    "A peak is the mean of one interval, so a burst inside the interval may come nearer to the "
    "ceiling than it shows.",
    "Each log's workload comes from its own intervals. The scenario gives the hardware, the layout "
    "and the mirror, which are taken to be the same for every log.",
    "Growth multiplies the log that is written at the peak, and the storage stays as fast as it "
    "was then. Waits grow steeply well before the ceiling is reached.",
)


@dataclass(frozen=True, kw_only=True)
class LogCapacity:
    """One log at its peak, which is the interval that used the largest share of the ceiling.

    `plan` is the plan for that interval, or None if the log wrote nothing. `used_percent_by_start`
    gives the start of every interval, and the share of the ceiling that it used.
    """

    name: str
    peak_start: str | None
    peak_log_mb_per_s: float
    plan: Plan | None
    used_percent_by_start: Sequence[tuple[str | None, float]]

    @property
    def ceiling_used_percent(self) -> Estimate:
        return (self.plan and self.plan.today.metrics["ceiling_used_percent"]) or _IDLE


@dataclass(frozen=True, kw_only=True)
class Capacity:
    """The logs, with the one that is nearest to its ceiling first."""

    scenario: Scenario
    growth_percent: float | None
    logs: Sequence[LogCapacity]
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]

    def years_to_ceiling(self, metrics: Metrics | None) -> Estimate | None:
        """Return when growth uses up the headroom in `metrics`, or None if it never does.

        Formula: years = ln(100 / used percent) / ln(1 + growth percent / 100).
        """
        used = (metrics or {}).get("ceiling_used_percent")
        if not (used and self.growth_percent):
            return None
        rate = math.log1p(self.growth_percent / 100)
        ends = used.value, used.high, used.low
        return Estimate(*(math.log(100 / min(percent, 100)) / rate for percent in ends))

    def to_json(self) -> dict[str, Any]:
        """What `ziolab capacity --format json` prints."""
        return {
            "logs": [self._log_json(log) for log in self.logs],
            "growth_percent": self.growth_percent,
            "assumptions": list(self.assumptions),
            "warnings": list(self.warnings),
        }

    def _log_json(self, log: LogCapacity) -> dict[str, Any]:
        def years(metrics: Metrics | None) -> Any:
            return estimate_json(self.years_to_ceiling(metrics))

        planned = log.plan.to_json() if log.plan else {}
        return {
            "name": log.name,
            "intervals": len(log.used_percent_by_start),
            "peak": {
                "start": log.peak_start,
                "log_mb_per_s": log.peak_log_mb_per_s,
                "ceiling_used_percent": estimate_json(log.ceiling_used_percent),
                "metrics": planned.get("today"),
            },
            "years_to_ceiling": years(log.plan.today.metrics if log.plan else None),
            "options": {
                name: planned["options"][name] | {"years_to_ceiling": years(option.metrics)}
                for name, option in (log.plan.options.items() if log.plan else ())
            },
            **{key: planned.get(key) for key in ("recommended", "recommendation", "bottleneck")},
        }


def capacity(
    scenario: Scenario,
    reports: Sequence[Report],
    *,
    growth_percent: float | None = None,
    select: str | Iterable[str] = (),
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Capacity:
    """Find the peak of each queue manager or Db2 member in `reports`, and weigh the options there.

    `growth_percent` is the growth of the load in a year. `select` names the logs to keep.
    `progress` is called with the number of logs that are finished, and the number in all.

    >>> from ziolab.planning import capacity
    >>> from ziolab.reports import read_report
    >>> from ziolab.resources import data_dir
    >>> from ziolab.scenario import load_scenario
    >>> site = load_scenario(data_dir() / "examples/mq-mirrored.yml")
    >>> day = read_report(data_dir() / "examples/reports/mq-day.csv")
    >>> capacity(site, [day], select="MQP1").logs[0].peak_start
    '2026-12-14 22:30:00'
    """
    _check_growth(growth_percent)
    require_eligible(scenario)
    names = [select] if isinstance(select, str) else list(select)
    summary_for(scenario, reports, names)  # This refuses the wrong product or an unknown name.
    logs = logs_in(reports, scenario.log.product, names)
    if not any(log.records for log in logs):
        raise ValueError(
            "the reports hold no interval of log statistics with its length: give mq-smf-csv's "
            "SMF-QJST.csv, or OMEGAMON's statistics with their LOG ACTIVITY blocks"
        )
    ceilings, others = Ceilings(scenario), _other_records(reports)
    jobs = [
        _Job(
            scenario=scenario,
            log=log,
            shares=ceilings.shares(log.records).tolist(),
            others=[r for r in others if len(logs) == 1 or _is_about(r, log)],
            select=names if len(logs) == 1 else [],
        )
        for log in logs
        if log.records
    ]
    found = []
    peaks = [job.only_the_peak() for job in jobs]
    for job, planned in zip(jobs, (executor.map if executor else map)(_plan, peaks), strict=True):
        found.append(_at_peak(job, planned))
        if progress:
            progress(len(found), len(jobs))
    found.sort(key=lambda log: -log.ceiling_used_percent.value)
    assumed = (line for log in found if log.plan for line in log.plan.assumptions)
    return Capacity(
        scenario=scenario,
        growth_percent=growth_percent,
        logs=found,
        assumptions=tuple(dict.fromkeys((*_ASSUMPTIONS, *assumed))),
        warnings=(*_warnings(reports, logs, found), *_of_the_site(scenario, jobs)),
    )


def parse_growth(text: str) -> float:
    """Read a percentage as people type it.

    >>> parse_growth("12,5 %")
    12.5
    """
    try:
        percent = float(plain_number(text.strip().removesuffix("%")))
    except ValueError:
        raise ValueError(f"--growth cannot be {shown(text)}: give a number, such as 15") from None
    _check_growth(percent)
    return percent


def _check_growth(percent: float | None) -> None:
    if percent and not _LEAST_GROWTH_PERCENT <= percent <= MOST_GROWTH_PERCENT:
        raise ValueError(
            f"the growth cannot be {percent:g}% a year: give {_LEAST_GROWTH_PERCENT} to "
            f"{MOST_GROWTH_PERCENT:,}, such as 15 for 15%"
        )


@dataclass(frozen=True, kw_only=True)
class _Job:
    scenario: Scenario
    log: LogIntervals
    shares: Sequence[float]
    others: Sequence[Record]
    select: Sequence[str]

    @cached_property
    def peak(self) -> Record:
        return self.log.records[int(np.argmax(self.shares))]

    @property
    def report(self) -> Report:
        return Report("peak", (self.peak, *self.others))

    @property
    def is_timed(self) -> bool:
        summary = summarise(self.report, select=self.select)
        return bool(summary.write_time_us or summary.commit_wait_us)

    def only_the_peak(self) -> tuple[Scenario, Report, Sequence[str]] | None:
        """What a worker needs, without the month of records. None if the log was idle."""
        if not (max(self.shares) and self.peak["writes_all_copies"]):
            return None
        times = ("write_time_ms", "commit_wait_ms", "transaction_ms")
        measured = {key: getattr(self.scenario.measured, key) for key in times if not self.is_timed}
        work = self.scenario.workload.model_dump(include={"forces_per_commit"}, exclude_unset=True)
        return (
            self.scenario.changed({"workload": work, "measured": measured}),
            self.report,
            self.select,
        )


def _plan(peak: tuple[Scenario, Report, Sequence[str]] | None) -> Plan | None:
    return peak and plan(peak[0], reports=[peak[1]], select=peak[2])


def _at_peak(job: _Job, planned: Plan | None) -> LogCapacity:
    used = planned and planned.today.metrics["ceiling_used_percent"]
    # The plan knows the peak's ceiling best, so the other intervals are put on its scale.
    scale = used.value / max(job.shares) if used else 0.0
    summary = summarise(Report("peak", (job.peak,)), copies=job.scenario.log.copies)
    starts = [record["start"] for record in job.log.records]
    return LogCapacity(
        name=job.log.name,
        peak_start=job.peak["start"] if planned else None,
        peak_log_mb_per_s=summary.log_mb_per_s or 0.0,
        plan=planned,
        used_percent_by_start=[(s, scale * x) for s, x in zip(starts, job.shares, strict=True)],
    )


def _other_records(reports: Sequence[Report]) -> list[Record]:
    every = (record for report in reports for record in report.records)
    return [record for record in every if record["kind"] not in ("mq_log", "db2_log")]


def _is_about(record: Record, log: LogIntervals) -> bool:
    return record["kind"] in _ABOUT_ONE_SUBSYSTEM and log_name(record) == log.full_name


def _warnings(
    reports: Sequence[Report],
    logs: Sequence[LogIntervals],
    found: Sequence[LogCapacity],
) -> Iterator[str]:
    """Give each warning once, with the logs that it is about."""
    about: dict[str, list[str]] = defaultdict(list)
    for result in found:
        for warning in result.plan.warnings if result.plan else ():
            about[warning].append(result.name)
    for log in logs:
        for warning in _of_intervals(log):
            about[warning].append(log.name)
    for warning, names in about.items():
        is_general = len(names) == len(logs) > 1
        yield warning if is_general else f"{', '.join(names)}: {warning}"
    yield from (f"In the reports, {line}." for report in reports for line in report.warnings)


def _of_the_site(scenario: Scenario, jobs: Sequence[_Job]) -> Iterator[str]:
    if scenario.measured.model_fields_set and any(job.is_timed for job in jobs):
        yield "The scenario's own measurements are not used where the reports give a peak's times."
    yield from _shared_cache(scenario, [job.log for job in jobs])


def _of_intervals(log: LogIntervals) -> Iterator[str]:
    if log.too_short:
        stubs = counted(log.too_short, "interval was", "intervals were")
        yield f"{stubs} too short to give a rate, and left out."
    changes = summarise(Report("log", tuple(log.records))).setup_changes if log.records else ()
    for change in changes:
        yield f"The set-up changed, since {change}. Keep only the intervals of today's set-up."


def _shared_cache(scenario: Scenario, logs: Sequence[LogIntervals]) -> Iterator[str]:
    totals: Mapping[str, list[float]] = defaultdict(list)
    for log in logs:
        rates = new_mb_per_s(log.records, scenario.log.copies).tolist()
        for record, rate in zip(log.records, rates, strict=True):
            if rate and day_and_hour(record["start"]):
                totals[to_the_minute(record["start"])].append(rate)
    start = max(totals, key=lambda each: sum(totals[each]), default=None)
    if start and len(totals[start]) > 1:
        percent = 100 * sum(totals[start]) / cache_mb_per_s(scenario)
        if percent > doubts.SHARED_CACHE_PERCENT:
            yield (
                f"If these logs share one storage system, then from {start} they need about "
                f"{percent:.0f}% of what we expect its write cache to take. Each ceiling shown "
                "gives its log the whole cache, so the true headroom is less."
            )
