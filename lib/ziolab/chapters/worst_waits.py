"""The tables and figures of the page on the worst waits."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures import model_line, new_figure, plain_log_axis, published_points, series_style
from ziolab.figures.measurements import delay_label
from ziolab.measure.spreads import PERCENTS, spread_summary
from ziolab.notebook import show_table
from ziolab.solvers import LogResult

_SHOWN_PERCENTS = (50, 90, 99, 99.9)


def show_waits(runs: Mapping[str, LogResult], heading: str, caption: str) -> None:
    rows = {
        name: [run.commit_wait_us, *map(run.wait_percentile_us, _SHOWN_PERCENTS)]
        for name, run in runs.items()
    }
    columns = ["Mean", "Median", *(f"{percent}th" for percent in _SHOWN_PERCENTS[1:])]
    table = pd.DataFrame.from_dict(rows, orient="index", columns=columns)
    show_table(table.rename_axis(heading), caption)


def tail_figure(runs: Mapping[str, LogResult]) -> Figure:
    """Draw the share of commits that wait longer than each time, with a mark at the mean."""
    figure, axes = new_figure("Wait (µs)", "Commits that wait longer (%)")
    longer_percent = np.geomspace(99, 0.1, 200)
    for series, (name, run) in enumerate(runs.items()):
        waits_us = [run.wait_percentile_us(100 - each) for each in longer_percent]
        style = series_style(series)
        axes.plot(waits_us, longer_percent, label=name, **style)
        mean = run.commit_wait_us, float(np.interp(run.commit_wait_us, waits_us, longer_percent))
        axes.plot(*mean, "o", color=style["color"])
        axes.annotate("mean", mean, (6, 6), textcoords="offset points")
    plain_log_axis(axes, "x")
    plain_log_axis(axes, "y")
    return figure


def measured_figure(spreads: Mapping[str, pd.DataFrame]) -> Figure:
    """Draw each program's percentiles with one copy of its log, in a row for each disk."""
    figure, panels = new_figure(
        "Clients", "Commit time (ms)", rows=2, columns=len(spreads), height_in=5.4, sharey="row"
    )
    for column, (program, table) in zip(panels.T, spreads.items(), strict=True):
        by_disk = table.query("mirror == 'none'").groupby("delay_us")
        for axes, (_, cases) in zip(column, by_disk, strict=True):
            for series, percent in enumerate(PERCENTS):
                rows = cases[cases["percent"] == percent]
                name, clients = "Median" if percent == 50 else f"{percent}th", rows["clients"]
                model_line(axes, clients, rows["predicted_us"] / 1000, label=name, series=series)
                published_points(
                    axes, clients, rows["measured_us"] / 1000, label=name, series=series
                )
                axes.plot(clients, rows["naive_us"] / 1000, ":", color="grey", label="Naive rule")
            axes.set_title(f"{program}\n{delay_label(cases['delay_us'].iloc[0])}")
            plain_log_axis(axes, "x", base=2)
    for axes in panels[:, 0]:
        axes.set_ylim(0, 1.08 * axes.get_ylim()[1])
    return figure


def errors(spreads: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    summaries = {program: spread_summary(table) for program, table in spreads.items()}
    return pd.concat(summaries, names=["program", "row"]).reset_index("program")


def show_errors(summary: pd.DataFrame) -> None:
    labels = [
        f"{row['program']}, {delay_label(row['delay_us']).lower()}, {row['percent']}th"
        for row in summary.to_dict("records")
    ]
    names = {"error": "Model", "naive_error": "Naive rule", "cases": "Cases"}
    table = summary[list(names)].rename(columns=names).set_axis(labels).rename_axis("Percentile")
    formats = {"Model": ".1%", "Naive rule": ".1%"}
    show_table(table, "The median size of the error, over all the held-out cases", formats=formats)
