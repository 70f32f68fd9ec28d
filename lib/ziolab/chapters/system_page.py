"""The tables, figures and numbers of the page on a reader's own system."""

import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures import model_line, new_figure, plain_log_axis
from ziolab.inference import Estimate
from ziolab.notebook import show_table
from ziolab.notebook.outputs import format_value
from ziolab.planning import Plan, comparison
from ziolab.planning.option_table import summary_rows

__all__ = [
    "db2_numbers",
    "distance_figure",
    "mq_numbers",
    "show_inputs",
    "show_metrics",
    "show_rules",
    "show_summary",
    "threads_figure",
]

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
        "most_saved": (1 - floor_ms / today.get("transaction_ms", nan), ".0%"),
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


def distance_figure(unmirrored: Estimate, by_distance: pd.DataFrame) -> Figure:
    """The MQ site's log rate against distance, for each kind of mirror."""
    figure, axes = new_figure("Distance to the mirror (km)", _RATE)
    for series, (mode, label) in enumerate(MIRRORS.items()):
        rows = by_distance[by_distance["mirror.mode"] == mode]
        ends = rows["log_mb_per_s"], rows["log_mb_per_s_low"], rows["log_mb_per_s_high"]
        model_line(axes, rows["mirror.distance_km"], *ends, label=label, series=series)
    best, low, high = ([end] * 2 for end in (unmirrored.value, unmirrored.low, unmirrored.high))
    span_km = [0, by_distance["mirror.distance_km"].max()]
    model_line(axes, span_km, best, low, high, label="No mirror", series=2)
    axes.set_ylim(bottom=0)
    return figure


def threads_figure(by_threads: pd.DataFrame) -> Figure:
    """The MQ site's log rate against its number of tasks."""
    figure, axes = new_figure("Tasks", _RATE)
    for series, (mode, label) in enumerate({**MIRRORS, "none": "No mirror"}.items()):
        rows = by_threads[by_threads["mirror.mode"] == mode]
        model_line(axes, rows["workload.threads"], rows["log_mb_per_s"], label=label, series=series)
    plain_log_axis(axes, "x")
    axes.set_ylim(bottom=0)
    return figure
