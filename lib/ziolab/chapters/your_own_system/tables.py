"""The tables and numbers of the page on a reader's own system."""

import pandas as pd

from ziolab.inference import Estimate
from ziolab.notebook import show_table
from ziolab.notebook.outputs import format_value
from ziolab.planning import Capacity, Plan, Trial, comparison
from ziolab.planning.site.intervals import to_the_minute
from ziolab.planning.views.capacities import option_rows, peak_rows, percent, years_text
from ziolab.planning.views.plans import comparison_rows, summary_rows
from ziolab.reports import Report

MIRRORS = {"metro_mirror": "Metro Mirror", "zhyperwrite": "zHyperWrite"}
FAR_KM = 30
_RATE = "Log rate, one copy (MB/s)"


def show_rules(advice: Plan) -> None:
    """Show whether each option is allowed."""
    rows = [
        (o.title, o.eligible, o.eligibility.deciding[-1].brief) for o in advice.options.values()
    ]
    table = pd.DataFrame(rows, columns=["Option", "Eligible", "Deciding rule"])
    show_table(table, "Each option, and the rule that decides it")


def show_inputs(advice: Plan) -> None:
    """Show how the planner understood its inputs, and its warnings."""
    said = [("Understood", line) for line in advice.today.understood]
    said += [("Warning", line) for line in advice.warnings]
    table = pd.DataFrame(said, columns=["Kind", "Statement"])
    show_table(table, "What the planner made of its inputs")


def show_metrics(advice: Plan) -> None:
    """Show the main metrics, today and with each option."""
    chosen = "Commit wait|^Trans|Change|used|Pages|Logger b|Mirror|Extra"
    table = comparison(advice).filter(regex=chosen, axis=0).rename_axis("Metric")
    show_table(table.reset_index(), "Some of the metrics, with 90% ranges")


def show_summary(advice: Plan) -> None:
    """Show the few figures that answer the site's question, today and with each option."""
    headings, *rows = summary_rows(advice)
    table = pd.DataFrame(rows, columns=["Case", *headings[1:]])
    show_table(table, "Today, after the change, and then with each option, with 90% ranges")


def db2_numbers(advice: Plan) -> dict[str, str]:
    """The text's numbers for the Db2 site. One that the plan does not give is "unknown"."""
    changed = advice.options["zhyperwrite"].metrics or advice.today.metrics
    today = {name: found.value for name, found in advice.today.metrics.items() if found}
    after = {name: found.value for name, found in changed.items() if found}
    nan = float("nan")
    floor_ms = today.get("transaction_floor_ms", nan)
    numbers = {
        "km": (advice.today.scenario.mirror.distance_km, ",.3g"),
        "wait_ms": (today.get("commit_wait_us", nan) / 1000, ",.3g"),
        "floor_ms": (floor_ms, ".3g"),
        "pages": (today["pages_per_write"], ".3g"),
        "most_saved": (1 - floor_ms / today.get("transaction_ms", nan), ".1%"),
        "ios_today": (round(today["host_ios_per_s"], -2), ",.0f"),
        "ios_after": (round(after["host_ios_per_s"], -2), ",.0f"),
        "busy": (today["logger_busy_percent"], ".0f"),
        "used": (today["ceiling_used_percent"], ".0f"),
    }
    return {"advice": advice.recommendation} | {
        name: "unknown" if pd.isna(value) else format_value(value, format_spec)
        for name, (value, format_spec) in numbers.items()
    }


def mq_numbers(
    unmirrored: Estimate, by_distance: pd.DataFrame, by_threads: pd.DataFrame
) -> dict[str, str]:
    """The text's numbers for the MQ site, from its sweeps over distance and over threads."""
    rates = by_distance.set_index(["mirror.mode", "mirror.distance_km"])["log_mb_per_s"]
    gains = rates["zhyperwrite"] / rates["metro_mirror"]
    limits = by_threads.groupby("mirror.mode").last()
    return {
        "mq_plain": f"{unmirrored.value:.0f}",
        "mq_metro": f"{rates['metro_mirror', 0]:.0f}",
        "mq_write": f"{rates['zhyperwrite', 0]:.0f}",
        "mq_loss": f"{1 - rates['metro_mirror', 0] / unmirrored.value:.0%}",
        "far_km": f"{FAR_KM}",
        "gain_near": f"{gains[0]:.1f}",
        "gain_far": f"{gains[FAR_KM]:.1f}",
        "top_plain": f"{limits['log_mb_per_s']['none']:,.0f}",
        "top_mirrored": f"{limits['log_mb_per_s']['zhyperwrite']:,.0f}",
        "limit": limits["bottleneck"]["zhyperwrite"],
    }


def show_peaks(found: Capacity) -> None:
    """Show each log's peak and its headroom."""
    show_table(_frame(peak_rows(found)), "The peak of each log, with 90% ranges")


def show_options_at_peak(found: Capacity) -> None:
    """Show what each option would give at the peak of the log that has least room."""
    log = found.logs[0]
    show_table(_frame(option_rows(found, log)), f"{log.name} at its peak, with 90% ranges")


def show_trial(found: Trial) -> None:
    """Show each prediction of a trial beside what happened."""
    show_table(_frame(comparison_rows(found)), "The trial, with the predictions' 90% ranges")


def capacity_numbers(found: Capacity, day: Report) -> dict[str, str]:
    """The text's numbers for the log that has least room."""
    log = found.logs[0]
    assert log.plan and log.peak_start
    years = found.years_to_ceiling(log.plan.today.metrics)
    assert years
    own = [record for record in day.records if record["queue_manager"] == log.name]
    most_writes = max(own, key=lambda record: record["writes_per_s"])
    peak = next(record for record in own if record["start"] == log.peak_start)
    return {
        "peak_log": log.name,
        "peak_time": to_the_minute(log.peak_start)[-5:],
        "peak_used": percent(log.ceiling_used_percent),
        "peak_writes": f"{peak['writes_per_s']:,.0f}",
        "peak_pages": f"{peak['pages_per_write']:.0f}",
        "most_writes": f"{most_writes['writes_per_s']:,.0f}",
        "most_writes_time": to_the_minute(most_writes["start"])[-5:],
        "growth": f"{found.growth_percent:g}",
        "years": years_text(years),
    }


def trial_numbers(found: Trial) -> dict[str, str]:
    """The text's numbers for the write time in a trial."""
    write = found.comparisons[0]
    assert write.predicted
    figures = {"before": write.before, "predicted": write.predicted.value, "after": write.observed}
    return {f"trial_{name}": f"{value:,.0f}" for name, value in figures.items()}


def _frame(rows: list[list[str]]) -> pd.DataFrame:
    return pd.DataFrame(rows[1:], columns=[heading or "Case" for heading in rows[0]])
