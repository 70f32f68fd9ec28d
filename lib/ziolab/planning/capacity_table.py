"""Put a capacity study into words and rows, the same in a terminal, a notebook and a page."""

from collections.abc import Iterator

from ziolab.inference import Estimate
from ziolab.planning.capacities import Capacity, LogCapacity
from ziolab.planning.intervals import to_the_minute
from ziolab.planning.metrics import Metrics
from ziolab.planning.option_table import HEADINGS, limit_matters, summary_notes, with_interval
from ziolab.planning.wording import counted, figure

Rows = list[list[str]]
_HORIZON_YEARS = 20  # No machine is kept so long, so a later date would only look exact.


def headline(found: Capacity) -> str:
    """Say which log is nearest to its ceiling, when, and how long its headroom lasts."""
    first = found.logs[0]
    if not first.plan:
        return "No log was written in these intervals."
    used, today = first.ceiling_used_percent, first.plan.today
    subject = f"Of {counted(len(found.logs), 'log')}, {first.name} comes nearest to its ceiling. It"
    subject = first.name if len(found.logs) == 1 else subject
    when = f" from {to_the_minute(first.peak_start)}" if first.peak_start else ""
    text = f"{subject} peaks{when}, at {percent(used)}% of the ceiling."
    if used.value < 100:
        text += f" That leaves room for about {figure(100 / used.value, 2)} times the load."
    if (years := found.years_to_ceiling(today.metrics)) and years.value:
        span = f"about {years_text(years)}" if years.value < _HORIZON_YEARS else years_text(years)
        text += f" At {found.growth_percent:g}% growth a year, the room lasts {span} years."
    if limit_matters(today.metrics):
        text += f" The limit is the {today.bottleneck}."
    return text


def percent(used: Estimate) -> str:
    return figure(used.value, 2) if used.value >= 0.01 else "0"


def _rounded(estimate: Estimate | None) -> str:
    if estimate is None:
        return with_interval(None)
    return with_interval(Estimate(*(float(f"{end:.2g}") for end in vars(estimate).values())))


def years_text(years: Estimate) -> str:
    """Format years to one decimal, with a range.

    >>> years_text(Estimate(2.94, 2.41, 4.2)), years_text(Estimate(35, 30, 41))
    ('2.9 (2.4 to 4.2)', 'over 20')
    """
    value, low, high = (
        f"{end:.1f}" if end < _HORIZON_YEARS else f"over {_HORIZON_YEARS}"
        for end in vars(years).values()
    )
    return value if low == high else f"{value} ({low} to {high})"


def _headroom(found: Capacity, metrics: Metrics) -> list[str]:
    years = found.years_to_ceiling(metrics)
    return [_rounded(metrics["ceiling_used_percent"]), *([years_text(years)] if years else [])]


def _headroom_headings(found: Capacity) -> list[str]:
    return ["Ceiling used (%)", *["Years to the ceiling"] * bool(found.growth_percent)]


def peak_rows(found: Capacity) -> Rows:
    """Return the headings, and then a row for each log."""
    rows = [["Log", "Peak from", "MB/s", *_headroom_headings(found)]]
    for log in found.logs:
        start = to_the_minute(log.peak_start or "not given") if log.plan else "idle"
        room = _headroom(found, log.plan.today.metrics) if log.plan else ["0", "-"]
        rows.append([log.name, start, figure(log.peak_log_mb_per_s), *room][: len(rows[0])])
    return rows


def option_rows(found: Capacity, log: LogCapacity) -> Rows:
    """Return the headings, and then a row for the log's peak as it is and with each option."""
    assert log.plan
    rows = [["At the peak", "Commit wait (µs)", *_headroom_headings(found)]]
    cases = {"Today": log.plan.today.metrics} | {
        HEADINGS[name] + " (if eligible)" * (option.eligible == "unknown"): option.metrics
        for name, option in log.plan.options.items()
        if option.metrics
    }
    for heading, metrics in cases.items():
        rows.append([heading, with_interval(metrics["commit_wait_us"]), *_headroom(found, metrics)])
    return rows


def option_notes(log: LogCapacity) -> Iterator[str]:
    """List what must be read beside the options at a log's peak."""
    assert log.plan
    yield from summary_notes(log.plan)
    for name, option in log.plan.options.items():
        if option.published_ceiling and option.published_ceiling not in log.plan.recommendation:
            yield f"{HEADINGS[name]}. {option.published_ceiling}"
