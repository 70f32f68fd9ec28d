"""The tables and figures of the page on a reader's own machine."""

from collections.abc import Collection, Mapping
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures import model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.measurements import MIRROR_LABELS, delay_label
from ziolab.measure import Comparison
from ziolab.notebook import show_table


def curve(result: Comparison, delay_us: float, mirror: str = "none") -> pd.DataFrame:
    """The cases with one delay and one kind of copy, by their number of clients."""
    cases = result.cases
    chosen = (cases["delay_us"] == delay_us) & (cases["mirror"] == mirror) & (cases["pages"] == 1)
    return cases[chosen].set_index("clients")


def show_setups(results: Mapping[str, Comparison], yours: Collection[str]) -> None:
    """Show where each experiment was run, and any warnings from it."""
    rows = []
    for name, result in results.items():
        setup = result.measurements.setup
        whose = "yours" if name in yours else "recorded for the book"
        machine = f"{setup.machine.in_words()}. {setup.software}. {setup.runs} runs, {whose}."
        rows.append({"Command": setup.command, "Machine": machine})
    show_table(pd.DataFrame(rows), "Where these measurements come from")
    if warned := [(name, text) for name, result in results.items() for text in result.warnings]:
        table = pd.DataFrame(warned, columns=["Experiment", "Warning"])
        show_table(table, "Warnings from those runs")


def groups_figure(programs: Mapping[str, Comparison], most_clients: int) -> Figure:
    """The commits that share a flush, against clients, for each of the named programs."""
    figure, axes = new_figure("Clients", "Commits a flush")
    for series, (name, result) in enumerate(programs.items()):
        slowest = max(result.calibrations)
        cases, label = curve(result, slowest), f"{name}, {delay_label(slowest).lower()}"
        predicted, measured = cases["predicted_commits_per_flush"], cases["commits_per_flush"]
        model_line(axes, cases.index, predicted, label=label, series=series)
        published_points(axes, cases.index, measured, cases.index == 1, label=label, series=series)
    ends = [1, most_clients]
    axes.plot(ends, ends, ":", color="grey", label="If all shared each flush")
    plain_log_axis(axes, "x", base=2)
    plain_log_axis(axes, "y", base=2)
    return figure


def show_limits(postgres: Comparison) -> None:
    """Show what the log and the processors would each allow, beside the result."""
    columns = {
        "log_limit": "Log allows",
        "processor_limit": "Processors allow",
        "predicted": "Predicted",
        "measured": "Measured",
        "busy_cores": "Busy cores",
        "verdict": "Verdict",
    }
    show_table(
        curve(postgres, 0)[list(columns)].rename(columns=columns).rename_axis("Clients"),
        "PostgreSQL on the bare disk: the two limits and the result, in commits a second",
        formats={"Busy cores": ".2f"},
    )


def show_errors(programs: Mapping[str, Comparison]) -> None:
    """Show the errors of the model, and of the better naive rule, on each curve."""
    rows = []
    for name, result in programs.items():
        for delay_us, way in product(result.calibrations, MIRROR_LABELS):
            held_out = curve(result, delay_us, way).query("verdict != 'calibrated'").reset_index()
            if held_out.empty:
                continue
            lone_rate = curve(result, delay_us)["measured"][1]
            guesses = (lone_rate, lone_rate * held_out["clients"])
            errors, counts = (
                held_out["error"].abs(),
                held_out["verdict"].value_counts().sort_index(),
            )
            rows.append(
                (
                    f"{name}, {delay_label(delay_us).lower()}, {MIRROR_LABELS[way].lower()}",
                    errors.median(),
                    errors.max(),
                    min((guess / held_out["measured"] - 1).abs().median() for guess in guesses),
                    ", ".join(f"{verdict}: {count}" for verdict, count in counts.items()),
                )
            )
    columns = ["Curve", "Median error", "Largest", "Naive, median", "Verdicts"]
    show_table(
        pd.DataFrame(rows, columns=columns),
        "Errors in the commit rate, for cases that the model never saw",
        formats=dict.fromkeys(columns[1:4], ".0%"),
    )
