"""Plan for the interval in which one log had least room."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ziolab.planning.loads import load_in
from ziolab.planning.log_intervals import LogIntervals
from ziolab.planning.plans import Plan, plan_for
from ziolab.planning.predictions import ask, asked_again
from ziolab.planning.reported import mixed_setups, with_reports
from ziolab.reports import Record, Report, Summary, summarise
from ziolab.reports.report import USE_CAPACITY
from ziolab.scenario import Scenario

_TIMES = ("write_time_ms", "commit_wait_ms", "transaction_ms")


@dataclass(frozen=True, kw_only=True)
class Task:
    """What a worker needs to plan for a peak, without the month of records.

    The model is matched to `report`. If that covers more than the peak, `loads` holds its load and
    then the peak's.
    """

    scenario: Scenario
    report: Report
    select: Sequence[str]
    setup_changes: Sequence[str]
    loads: tuple[Summary, Summary] | None


@dataclass(frozen=True, kw_only=True)
class Peak:
    """`shares` holds each interval's share of the ceiling. An idle log has no `task`."""

    log: LogIntervals
    shares: Sequence[float]
    record: Record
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
    ) -> Self:
        """`others` are the records about this log that belong to no one interval."""
        record = log.records[int(np.argmax(shares))]
        alone, whole = (Report("log", (*each, *others)) for each in ([record], log.records))
        at_peak, overall = (
            summarise(each, select=select, copies=scenario.log.copies) for each in (alone, whole)
        )
        is_timed = bool(at_peak.write_time_us or at_peak.commit_wait_us)
        # Accounting and RMF give a mean over all the intervals, so match that at the mean load.
        is_mean = is_timed and not record.get("write_time_us") and len(log.records) > 1
        work = scenario.workload.model_dump(include={"forces_per_commit"}, exclude_unset=True)
        measured = {key: getattr(scenario.measured, key) for key in _TIMES if not is_timed}
        task = Task(
            scenario=scenario.changed({"workload": work, "measured": measured}),
            report=whole if is_mean else alone,
            select=select,
            setup_changes=overall.setup_changes,
            loads=(overall, at_peak) if is_mean else None,
        )
        return cls(
            log=log,
            shares=shares,
            record=record,
            log_mb_per_s=at_peak.log_mb_per_s or 0.0,
            is_timed=is_timed,
            task=task if max(shares) and record["writes_all_copies"] else None,
        )


def plan_at(task: Task | None) -> Plan | None:
    if task is None:
        return None
    reported = with_reports(task.scenario, [task.report], task.select)
    reported.warnings = [line for line in reported.warnings if USE_CAPACITY not in line]
    if task.setup_changes:
        reported.conflicts = [mixed_setups(task.setup_changes)]
    question = ask(reported, {})
    if task.loads:
        question = asked_again(question, load_in(question.scenario, *task.loads)[0])
    return plan_for(question)
