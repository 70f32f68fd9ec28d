"""Find each log's peak in a day or a month of intervals, and plan for that peak."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from ziolab.inference import Estimate
from ziolab.planning.eligibility import require_eligible
from ziolab.planning.limits import NOT_MATCHED
from ziolab.planning.log_intervals import (
    Ceilings,
    LogIntervals,
    logs_in,
    shared_cache_percent,
    to_the_minute,
)
from ziolab.planning.metrics import Metrics, estimate_json
from ziolab.planning.peaks import Peak, plan_at
from ziolab.planning.plans import Plan
from ziolab.planning.reported import summary_for
from ziolab.planning.wording import counted
from ziolab.reports import Record, Report
from ziolab.reports.report import BUFFER_WAITS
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
    is_alone = len(logs) == 1
    peaks = [
        Peak.of(
            scenario,
            log,
            ceilings.shares(log.records).tolist(),
            [record for record in others if is_alone or _is_about(record, log)],
            names if is_alone else [],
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
    found.sort(key=lambda log: -log.ceiling_used_percent.value)
    assumed = (line for log in found if log.plan for line in log.plan.assumptions)
    return Capacity(
        scenario=scenario,
        growth_percent=growth_percent,
        logs=found,
        shared_cache_percent=shared_cache_percent(scenario, logs),
        assumptions=tuple(
            line for line in dict.fromkeys((*_ASSUMPTIONS, *assumed)) if line != NOT_MATCHED
        ),
        warnings=(*_warnings(reports, logs, found), *_unused(scenario, peaks)),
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
    used = planned and planned.today.metrics["ceiling_used_percent"]
    # The plan knows the peak's ceiling best, so the other intervals are put on its scale.
    scale = used.value / max(peak.shares) if used else 0.0
    starts = [record["start"] for record in peak.log.records]
    return LogCapacity(
        name=peak.log.name,
        peak_start=peak.record["start"] if planned else None,
        peak_log_mb_per_s=peak.log_mb_per_s,
        plan=planned,
        used_percent_by_start=[(s, scale * x) for s, x in zip(starts, peak.shares, strict=True)],
    )


def _other_records(reports: Sequence[Report]) -> list[Record]:
    every = (record for report in reports for record in report.records)
    return [record for record in every if record["kind"] not in ("mq_log", "db2_log")]


def _is_about(record: Record, log: LogIntervals) -> bool:
    return record["kind"] in _ABOUT_ONE_SUBSYSTEM and log_name(record) == log.full_name


def _warnings(
    reports: Sequence[Report], logs: Sequence[LogIntervals], found: Sequence[LogCapacity]
) -> Iterator[str]:
    """Give each warning once, with the logs that it is about."""
    about: dict[str, list[str]] = defaultdict(list)
    for name, planned in ((log.name, log.plan) for log in found if log.plan):
        for warning in (*planned.warnings, *{NOT_MATCHED} & set(planned.assumptions)):
            about[warning].append(name)
    for log in logs:
        for warning in _of_intervals(log):
            about[warning].append(log.name)
    for warning, names in about.items():
        is_general = len(names) == len(logs) > 1
        yield warning if is_general else f"{', '.join(names)}: {warning}"
    for line in (line for report in reports for line in report.warnings):
        if BUFFER_WAITS not in line:  # That one is given above, with its log and its time.
            yield f"In the reports, {line}."


def _of_intervals(log: LogIntervals) -> Iterator[str]:
    if log.too_short:
        stubs = counted(log.too_short, "interval was", "intervals were")
        yield f"{stubs} too short to give a rate, and left out."
    if full := [record for record in log.records if record["buffer_waits"]]:
        worst = max(full, key=lambda record: record["buffer_waits"])["start"]
        when = f", most of all from {to_the_minute(worst)}" if worst else ""
        yield (
            f"The log's buffer filled up in {counted(len(full), 'interval')}{when}, so tasks "
            "waited for room. A larger buffer (the setting OUTBUFF) may help."
        )


def _unused(scenario: Scenario, peaks: Sequence[Peak]) -> Iterator[str]:
    if scenario.measured.model_fields_set and any(peak.is_timed for peak in peaks):
        yield "The scenario's own measurements are not used where the reports give a log's times."
    if scenario.workload.commits:
        yield "The commits of a batch job (workload.commits) play no part in a study of capacity."
