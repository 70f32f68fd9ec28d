"""Put a capacity study into words and rows, the same in a terminal, a notebook and a page."""

from collections.abc import Iterator

from ziolab.inference import Estimate
from ziolab.planning.capacities import Capacity, LogCapacity
from ziolab.planning.notes.understood import described_system
from ziolab.planning.site.intervals import to_the_minute
from ziolab.planning.site.metrics import Metrics
from ziolab.planning.views.estimates import with_interval
from ziolab.planning.views.plans import HEADINGS, limit_matters
from ziolab.planning.wording import counted, figure
from ziolab.reports.clock import DAY_S, seconds_of

Rows = list[list[str]]
_HORIZON_YEARS = 20  # No machine is kept so long, so a later date would only look exact.


def headline(found: Capacity) -> str:
    """Say which log is nearest to its ceiling, when, and how long its headroom lasts."""
    first = found.logs[0]
    if not first.plan:
        return "No log was written in these intervals."
    doubted = [(log.name, log.plan) for log in found.logs if log.plan and log.plan.today.conflicts]
    if doubted:
        names = ", ".join(name for name, _ in doubted)
        check = f"Check {doubted[0][1].today.conflicts[0].subject}."
        text = f"{check} Do not rely on the figures for {names} until the inputs agree."
        if first.plan.today.conflicts:
            return text
    sentences = [text] if doubted else []
    sentences += _room(found, first)
    if first.is_crowded or found.shared_cache_percent >= 100:
        sentences.append(
            "The logs are taken to share one storage system, and together they need about "
            f"{figure(found.shared_cache_percent, 2)}% of what we expect its write cache to take. "
            f"Alone, {first.name} would use {figure(first.own_used_percent, 2)}% of its ceiling."
        )
    return " ".join(sentences)


def _room(found: Capacity, log: LogCapacity) -> Iterator[str]:
    assert log.plan
    used, today = log.ceiling_used_percent, log.plan.today
    if len(found.logs) > 1:
        yield f"Of {counted(len(found.logs), 'log')}, {log.name} comes nearest to its ceiling."
    when = f" from {to_the_minute(log.peak_start)}" if log.peak_start else ""
    subject = "It" if len(found.logs) > 1 else log.name
    if log.is_crowded:  # The cache may be at its fullest at another time of day.
        yield f"{subject} peaks{when}, but its limit is a write cache that it shares."
        yield f"At its fullest, that cache is at {percent(used)}% of its ceiling."
    else:
        yield f"{subject} peaks{when}, at {percent(used)}% of the ceiling."
    if used.value < 1:
        yield "That leaves room for over 100 times the load."
    elif used.value < 100:
        yield f"That leaves room for about {figure(100 / used.value, 2)} times the load."
    if (years := found.years_to_ceiling(today.metrics)) and years.value:
        span = f"about {years_text(years)}" if years.value < _HORIZON_YEARS else years_text(years)
        yield f"At {found.growth_percent:g}% growth a year, the room lasts {span} years."
    if limit_matters(today.metrics):
        yield f"The limit is the {today.bottleneck}."
    starts_s = seconds_of([start for start, _ in log.used_percent_by_start]).values()
    if starts_s and max(starts_s) - min(starts_s) < DAY_S / 2:
        intervals = counted(len(log.used_percent_by_start), "interval")
        yield f"The reports cover only {intervals} of one day, so they may miss the true peak."


def described_site(found: Capacity) -> str:
    """Describe the site as the reports amended it."""
    planned = found.logs[0].plan
    return described_system(planned.today.scenario if planned else found.scenario)


def percent(used: Estimate) -> str:
    return figure(used.value, 2) if used.value >= 0.01 else "under 0.01"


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
    if low == high:
        return value
    is_open_ended = years.high >= _HORIZON_YEARS
    return f"{value} (at least {low})" if is_open_ended else f"{value} ({low} to {high})"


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
    if any(log.is_crowded for log in found.logs):
        own = ["Own (%)", *(figure(log.own_used_percent, 2) for log in found.logs)]
        return [[*row[:3], cell, *row[3:]] for row, cell in zip(rows, own, strict=True)]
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
