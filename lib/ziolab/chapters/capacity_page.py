"""The first answer, the day of reports and the trial, on the page on a reader's own system."""

from html import escape

import pandas as pd

from ziolab.notebook import show_table
from ziolab.notebook.outputs import publish
from ziolab.notebook.tables import table_html
from ziolab.planning import Capacity, Trial, first_answers
from ziolab.planning.capacity_table import option_rows, peak_rows, percent, years_text
from ziolab.planning.log_intervals import to_the_minute
from ziolab.planning.trials import comparison_rows
from ziolab.reports import Report

__all__ = [
    "capacity_numbers",
    "show_first_answer",
    "show_options_at_peak",
    "show_peaks",
    "show_trial",
    "trial_numbers",
]


def show_first_answer() -> None:
    """Show one stored plan. The website puts menus for all the others in its place."""
    found = first_answers.stored_answer(first_answers.load_grid(), first_answers.START)
    advice, scenario = " ".join(found["advice"]), "\n".join(found["scenario"])
    html = (
        "<p>On the book's website, menus here choose the site. This is the answer for one.</p>"
        f"<pre>{escape(scenario)}</pre><p><strong>{escape(advice)}</strong></p>"
        f"{table_html(_frame(found['rows']), 'Today and each option, with 90% ranges')}"
    )
    publish({"text/html": html, "text/plain": advice}, {"ziolab": {"first_answer": True}})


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
