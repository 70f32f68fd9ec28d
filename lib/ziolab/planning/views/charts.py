"""Choose what the charts of a plan and of a day show, for a notebook and a web page alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ziolab.inference import Estimate
from ziolab.planning.capacities import Capacity, LogCapacity
from ziolab.planning.plans import Plan
from ziolab.planning.site.intervals import day_and_hour
from ziolab.planning.site.metrics import LABELS, Metrics
from ziolab.planning.views.estimates import number
from ziolab.planning.views.plans import HEADINGS, baseline_heading, main_metrics

Point = tuple[float, float]
MOST_LOGS_DRAWN = 4
_FEW_POINTS = 24
_LONGEST_STEP_HOURS = 1


@dataclass(frozen=True, kw_only=True)
class Bar:
    """One case. If it has no `estimate`, its `text` says why."""

    heading: str
    estimate: Estimate | None
    text: str
    is_option: bool
    is_recommended: bool


@dataclass(frozen=True, kw_only=True)
class PlanChart:
    """`mark` names a value to draw across the bars. No range is drawn beyond `reach`."""

    label: str
    bars: Sequence[Bar]
    mark: tuple[str, float] | None
    reach: float


@dataclass(frozen=True, kw_only=True)
class DayLine:
    """One log's day, in `pieces` that part wherever more than an hour has no report."""

    label: str
    pieces: Sequence[Sequence[Point]]
    peak: Point
    peak_range: Estimate | None

    @property
    def has_few_points(self) -> bool:
        return sum(map(len, self.pieces)) < _FEW_POINTS


@dataclass(frozen=True, kw_only=True)
class DayChart:
    """A point's place is its hour if the chart `is_timed`, and otherwise its interval's number."""

    x_label: str
    is_timed: bool
    lines: Sequence[DayLine]
    shared_cache_percent: float | None
    top_percent: float


def plan_chart(plan: Plan) -> PlanChart:
    today = plan.today.metrics
    wait, second, *_ = main_metrics(plan)
    name = second if second.endswith(("_ms", "_minutes")) else wait
    name = "ceiling_commits_per_s" if plan.today.saturated else name

    def bar(heading: str, metrics: Metrics | None, option: str = "") -> Bar:
        is_recommended = option == plan.recommended
        if estimate := metrics[name] if metrics else None:
            is_unsure = bool(option) and plan.options[option].eligible == "unknown"
            text = number(estimate.value)
            text += " (recommended)" * is_recommended + " (if eligible)" * is_unsure
        else:
            text = "saturated" if metrics else "not eligible"
        return Bar(
            heading=heading,
            estimate=estimate,
            text=text,
            is_option=bool(option),
            is_recommended=is_recommended,
        )

    bars = [bar("Today", plan.before_changes)] if name in (plan.before_changes or {}) else []
    bars.append(bar(baseline_heading(plan), today))
    bars += [bar(HEADINGS[key], option.metrics, key) for key, option in plan.options.items()]
    shown = [each.estimate for each in bars if each.estimate]
    reach = max(e.high if math.isfinite(e.high) else 1.5 * e.value for e in shown)
    mark = None
    if name == "transaction_ms" and (floor := today["transaction_floor_ms"]):
        mark = "Floor, with no log wait", floor.value
    if plan.today.saturated and (load := plan.today.scenario.workload.commits_per_s):
        mark, reach = ("Your load", load), max(reach, load)
    return PlanChart(label=LABELS[name], bars=bars, mark=mark, reach=reach)


def day_chart(capacity: Capacity) -> DayChart:
    logs = [log for log in capacity.logs if log.plan][:MOST_LOGS_DRAWN]
    peaks = [day_and_hour(log.peak_start) for log in logs]
    days = {peak[0] for peak in peaks if peak}
    is_timed = all(peaks)
    lines = []
    for log, peak in zip(logs, peaks, strict=True):
        numbered: list[Point] = list(enumerate(used for _, used in log.used_percent_by_start))
        points = _day_of(log) if is_timed else numbered
        line = DayLine(
            label=log.name + (f", {peak[0]}" if peak and len(days) > 1 else ""),
            pieces=_pieces(points),
            peak=max(points, key=lambda point: point[1]),
            # A crowded log's range is that of the shared cache.
            peak_range=None if log.is_crowded else log.ceiling_used_percent,
        )
        lines.append(line)
    timed_label = f"Time of day, {min(days)}" if len(days) == 1 else "Time of day"
    is_crowded = any(log.is_crowded for log in logs)
    return DayChart(
        x_label=timed_label if is_timed else "Interval",
        is_timed=is_timed,
        lines=lines,
        shared_cache_percent=min(capacity.shared_cache_percent, 100) if is_crowded else None,
        top_percent=max([110, *(1.05 * log.ceiling_used_percent.high for log in logs)]),
    )


def _pieces(points: Sequence[Point]) -> list[list[Point]]:
    pieces = [[points[0]]]
    for point in points[1:]:
        if point[0] - pieces[-1][-1][0] > _LONGEST_STEP_HOURS + 0.1:
            pieces.append([])
        pieces[-1].append(point)
    return pieces


def _day_of(log: LogCapacity) -> list[Point]:
    peak = day_and_hour(log.peak_start)
    timed = ((day_and_hour(start), used) for start, used in log.used_percent_by_start)
    return sorted((when[1], used) for when, used in timed if when and peak and when[0] == peak[0])
