"""Find each log's peak in a day or a month of intervals, and plan for that peak."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from enum import unique
from statistics import median_low
from typing import Any, Self

import numpy as np

from ziolab.inference import Estimate
from ziolab.planning.eligibility import require_eligible
from ziolab.planning.notes.assumptions import Assumption
from ziolab.planning.plans import Plan, plan_for
from ziolab.planning.site.intervals import (
    Ceilings,
    LogIntervals,
    logs_in,
    new_mb_per_s,
    shared_peak_mb_per_s,
    to_the_minute,
)
from ziolab.planning.site.metrics import Metrics, estimate_json
from ziolab.planning.site.questions import ask, asked_again
from ziolab.planning.site.reported import (
    load_in,
    mixed_setups,
    passed_on,
    summary_for,
    with_reports,
)
from ziolab.planning.site.runs import cache_mb_per_s
from ziolab.planning.wording import Note, NoteKind, counted, distinct, of_kind, sentences
from ziolab.reports import Record, Report, Summary, summarise
from ziolab.reports.kinds import KINDS, SUBJECTS
from ziolab.reports.quantities import slower_copy_us
from ziolab.reports.report import Concern
from ziolab.reports.summary import log_name
from ziolab.scenario import Scenario
from ziolab.scenario.spelling import plain_number, shown

MOST_GROWTH_PERCENT = 1000
_LEAST_GROWTH_PERCENT = 0.01
_OUTLIER_TIMES, _CROWDED_TIMES = 1.25, 1.05
_IDLE = Estimate(0.0, 0.0, 0.0)

_TIMES = ("write_time_ms", "commit_wait_ms", "transaction_ms")


@unique
class CapacityAssumption(NoteKind):
    """What every study of capacity takes for granted."""

    PEAK_IS_A_MEAN = (
        "A peak is the mean of one interval, so a burst inside the interval may come nearer to the "
        "ceiling than it shows."
    )
    ONE_LAYOUT = (
        "Each log's workload comes from its own intervals. The scenario gives the hardware, the "
        "layout and the mirror, which are taken to be the same for every log."
    )
    GROWTH = (
        "Growth multiplies what every log writes at its peak, and the storage stays as fast as "
        "it was then. Waits grow steeply well before the ceiling is reached."
    )


@unique
class CapacityCaveat(NoteKind):
    """The warnings that only a study of capacity can give."""

    OF_SOME_LOGS = "{names}: {warning}"
    STUBS = "{intervals_were} too short to give a rate, and left out."
    BUFFER_FILLED = (
        "The log's buffer filled up in {intervals:count interval}{when}, so tasks waited for room. "
        "A larger buffer (the setting OUTBUFF) may help."
    )
    MEASUREMENTS_UNUSED = (
        "The scenario's own measurements are not used where the reports give a log's times, since "
        "they cannot describe every log. Select one log to use them."
    )
    SLOW_PEAK = (
        "The peak{when} is not the busiest interval. It is the peak because its writes were "
        "{times:figure 2} times as slow as usual, so find out what the storage was doing then. The "
        "most log was written{busiest_when}, at {used_percent:figure 2}% of the ceiling."
    )
    JOB_UNUSED = (
        "The commits of a batch job (workload.commits) play no part in a study of capacity."
    )


@dataclass(frozen=True, kw_only=True)
class LogCapacity:
    """One log at its peak, which is the interval that used the largest share of the ceiling.

    `plan` is the plan for that interval, or None if the log wrote nothing. `used_percent_by_start`
    gives the start of every interval, and the share of its own ceiling that it used. `busiest`
    holds the same for the interval with the most new log, which is the peak unless that was slow.
    """

    name: str
    peak_start: str | None
    peak_log_mb_per_s: float
    plan: Plan | None
    used_percent_by_start: Sequence[tuple[str | None, float]]
    busiest: tuple[str | None, float] = (None, 0.0)

    @property
    def ceiling_used_percent(self) -> Estimate:
        return (self.plan and self.plan.today.metrics["ceiling_used_percent"]) or _IDLE

    @property
    def own_used_percent(self) -> float:
        """The share of its ceiling that the peak would use if no other log shared the cache."""
        return self.plan.today.own_used_percent if self.plan else 0.0

    @property
    def is_crowded(self) -> bool:
        """Whether other logs leave this one noticeably less room than it would have alone."""
        return self.ceiling_used_percent.value > _CROWDED_TIMES * self.own_used_percent


@dataclass(frozen=True, kw_only=True)
class Capacity:
    """The logs, with the one that is nearest to its ceiling first.

    `shared_cache_percent` is the most that all the logs together ask of one write cache.
    """

    scenario: Scenario
    growth_percent: float | None
    logs: Sequence[LogCapacity]
    shared_cache_percent: float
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
            "shared_cache_percent": float(f"{self.shared_cache_percent:.4g}"),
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
                "own_used_percent": float(f"{log.own_used_percent:.4g}"),
                "metrics": planned.get("today"),
            },
            "busiest": {
                "start": log.busiest[0],
                "ceiling_used_percent": float(f"{log.busiest[1]:.4g}"),
            },
            "years_to_ceiling": years(log.plan.today.metrics if log.plan else None),
            "options": {
                name: planned["options"][name] | {"years_to_ceiling": years(option.metrics)}
                for name, option in (log.plan.options.items() if log.plan else ())
            },
            **{key: planned.get(key) for key in ("recommended", "recommendation", "bottleneck")},
        }


@dataclass(frozen=True, kw_only=True)
class Task:
    """What a worker needs to plan for a peak, without the month of records.

    The model is matched to `report`. If that covers more than the peak, `loads` holds its load and
    then the peak's. `neighbours` other logs share the cache, with `neighbours_mb_per_s` of new log.
    """

    scenario: Scenario
    report: Report
    select: Sequence[str]
    setup_changes: Sequence[str]
    loads: tuple[Summary, Summary] | None
    neighbours: int
    neighbours_mb_per_s: float


@dataclass(frozen=True, kw_only=True)
class Peak:
    """`shares` holds each interval's share of the ceiling. An idle log has no `task`."""

    log: LogIntervals
    shares: Sequence[float]
    record: Record
    busiest: int
    log_mb_per_s: float
    is_timed: bool
    task: Task | None

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        log: LogIntervals,
        shares: Sequence[float],
        others: Sequence[Record],
        select: Sequence[str],
        *,
        is_alone: bool,
        neighbours: int,
        together_mb_per_s: float,
    ) -> Self:
        """`others` are the records about this log that belong to no one interval.

        The neighbours are taken to be busy enough to make up the peak of all the logs together.
        """
        record = log.records[int(np.argmax(shares))]
        alone, whole = (Report("log", (*each, *others)) for each in ([record], log.records))
        at_peak, overall = (
            summarise(each, select=select, copies=scenario.log.copies) for each in (alone, whole)
        )
        is_timed = bool(at_peak.write_time_us or at_peak.commit_wait_us)
        # Accounting and RMF give a mean over all the intervals, so match that at the mean load.
        has_own_time = record.get("write_time_us") or record.get("wait_time_s")
        is_mean = is_timed and not has_own_time and len(log.records) > 1
        own_mb_per_s = float(new_mb_per_s([record], scenario.log.copies)[0])
        work = scenario.workload.model_dump(exclude={"commits"}, exclude_unset=True)
        measured = {
            key: getattr(scenario.measured, key) for key in _TIMES if is_alone or not is_timed
        }
        task = Task(
            scenario=scenario.changed({"workload": work, "measured": measured}),
            report=whole if is_mean else alone,
            select=select,
            setup_changes=overall.setup_changes,
            loads=(overall, at_peak) if is_mean else None,
            neighbours=neighbours,
            neighbours_mb_per_s=max(together_mb_per_s - own_mb_per_s, 0),
        )
        return cls(
            log=log,
            shares=shares,
            record=record,
            busiest=int(np.argmax(new_mb_per_s(log.records, scenario.log.copies))),
            log_mb_per_s=at_peak.log_mb_per_s or 0.0,
            is_timed=is_timed,
            task=task if max(shares) and record["writes_all_copies"] else None,
        )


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
            "SMF-QJST.csv, OMEGAMON's statistics with their LOG ACTIVITY blocks, or a plain table"
        )
    ceilings, others = Ceilings(scenario), _other_records(reports)
    is_alone = len(logs) == 1
    every = logs_in(reports, scenario.log.product, ()) if names else logs
    together_mb_per_s = shared_peak_mb_per_s(scenario, every)
    peaks = [
        Peak.of(
            scenario,
            log,
            ceilings.shares(log.records).tolist(),
            [record for record in others if is_alone or _is_about(record, log)],
            names if is_alone else [],
            is_alone=is_alone,
            neighbours=max(scenario.log.members, len(every)) - 1,
            together_mb_per_s=together_mb_per_s,
        )
        for log in logs
        if log.records
    ]
    found = []
    plans = (executor.map if executor else map)(plan_at, [peak.task for peak in peaks])
    for peak, planned in zip(peaks, plans, strict=True):
        found.append(_at_peak(peak, planned))
        if progress:
            progress(len(found), len(peaks))
    found = _least_room_first(found)
    return Capacity(
        scenario=scenario,
        growth_percent=growth_percent,
        logs=found,
        shared_cache_percent=100 * together_mb_per_s / cache_mb_per_s(scenario),
        assumptions=sentences(distinct(_assumptions(found))),
        warnings=sentences((*_warnings(reports, logs, found), *_unused(scenario, peaks))),
    )


def _least_room_first(logs: Sequence[LogCapacity]) -> list[LogCapacity]:
    """A shared cache is the same limit for every log, so then their own ceilings give the order."""
    fullest_percent = max(log.ceiling_used_percent.value for log in logs) / _CROWDED_TIMES
    return sorted(
        logs,
        key=lambda log: (
            -min(log.ceiling_used_percent.value, fullest_percent),
            -log.own_used_percent,
        ),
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


def _at_peak(peak: Peak, planned: Plan | None) -> LogCapacity:
    # The plan knows the peak's ceiling best, so the other intervals are put on its scale.
    scale = planned.today.own_used_percent / max(peak.shares) if planned else 0.0
    starts = [record["start"] for record in peak.log.records]
    return LogCapacity(
        name=peak.log.name,
        peak_start=peak.record["start"] if planned else None,
        peak_log_mb_per_s=peak.log_mb_per_s,
        plan=planned,
        used_percent_by_start=[(s, scale * x) for s, x in zip(starts, peak.shares, strict=True)],
        busiest=(starts[peak.busiest] if planned else None, scale * peak.shares[peak.busiest]),
    )


def _other_records(reports: Sequence[Report]) -> list[Record]:
    every = (record for report in reports for record in report.records)
    return [record for record in every if not KINDS[record["kind"]].intervals_of]


def _is_about(record: Record, log: LogIntervals) -> bool:
    subject = SUBJECTS.get(record["kind"])
    return bool(subject and subject.noun == "subsystem" and log_name(record) == log.full_name)


def _assumptions(found: Sequence[LogCapacity]) -> Iterator[Note]:
    yield from (kind.note() for kind in CapacityAssumption)
    for planned in filter(None, (log.plan for log in found)):
        for note in planned.today.assumption_notes:
            if note.kind is not Assumption.NOT_MATCHED:  # That one is a warning, with its logs.
                yield note


def _warnings(
    reports: Sequence[Report], logs: Sequence[LogIntervals], found: Sequence[LogCapacity]
) -> Iterator[Note]:
    """Give each warning once, with the logs that it is about."""
    each: list[tuple[str, Note]] = []
    for name, today in ((log.name, log.plan.today) for log in found if log.plan):
        unmatched = of_kind(today.assumption_notes, Assumption.NOT_MATCHED)
        each += [(name, note) for note in (*today.warning_notes, *unmatched)]
    each += [(log.name, note) for log in logs for note in _of_intervals(log)]
    records = {log.name: log.records for log in logs}
    each += [(log.name, note) for log in found for note in _of_slowness(log, records[log.name])]
    for warning in distinct(note for _, note in each):
        names = [name for name, note in each if str(note) == str(warning)]
        if len(names) == len(logs) > 1:
            yield warning
        else:
            yield CapacityCaveat.OF_SOME_LOGS.note(names=", ".join(names), warning=warning)
    for report in reports:  # A full buffer is told of above, with its log and its time.
        yield from passed_on(report, {Concern.BUFFER_WAITS})


def _of_intervals(log: LogIntervals) -> Iterator[Note]:
    if log.too_short:
        stubs = counted(log.too_short, "interval was", "intervals were")
        yield CapacityCaveat.STUBS.note(intervals_were=stubs)
    if full := [record for record in log.records if record["buffer_waits"]]:
        worst = max(full, key=lambda record: record["buffer_waits"])["start"]
        when = f", most of all{_from(worst)}" if worst else ""
        yield CapacityCaveat.BUFFER_FILLED.note(intervals=len(full), when=when)


def _of_slowness(log: LogCapacity, records: Sequence[Record]) -> Iterator[Note]:
    used = [percent for _, percent in log.used_percent_by_start]
    start, busiest_percent = log.busiest
    if not (log.plan and max(used) > _OUTLIER_TIMES * busiest_percent):
        return
    times_us = [time_us for record in records if (time_us := slower_copy_us(record))]
    peak_us = slower_copy_us(records[used.index(max(used))])
    if peak_us and peak_us > _OUTLIER_TIMES * median_low(times_us):
        yield CapacityCaveat.SLOW_PEAK.note(
            when=_from(log.peak_start),
            times=peak_us / median_low(times_us),
            busiest_when=_from(start) or " in another",
            used_percent=busiest_percent,
        )


def _from(start: str | None) -> str:
    return f" from {to_the_minute(start)}" if start else ""


def _unused(scenario: Scenario, peaks: Sequence[Peak]) -> Iterator[Note]:
    if scenario.measured.model_fields_set and len(peaks) > 1 and any(p.is_timed for p in peaks):
        yield CapacityCaveat.MEASUREMENTS_UNUSED.note()
    if scenario.workload.commits:
        yield CapacityCaveat.JOB_UNUSED.note()


def plan_at(task: Task | None) -> Plan | None:
    if task is None:
        return None
    reported = with_reports(task.scenario, [task.report], task.select, unsaid={Concern.PEAK})
    reported.counts = replace(
        reported.counts, neighbours=task.neighbours, neighbours_mb_per_s=task.neighbours_mb_per_s
    )
    if task.setup_changes:
        reported.conflicts = [mixed_setups(task.setup_changes)]
    question = ask(reported, {})
    if task.loads:
        question = asked_again(question, load_in(question.scenario, *task.loads)[0])
    return plan_for(question)
