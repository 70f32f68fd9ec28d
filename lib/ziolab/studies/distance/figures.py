"""The figures of the chapter on distance."""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.experiments.distance import COMMITS_PER_EXCHANGE
from ziolab.figures import model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.comparisons import Contenders, contender_lines
from ziolab.figures.style import GREY
from ziolab.studies import distance as study
from ziolab.studies.distance.tables import (
    _DISTANCE,
    RULE,
    TESTS,
    _km,
    exchange_ms,
)
from ziolab.validation.recorded import recorded_results

_DISKS = {"san": "Fibre Channel", "nfs10": "10 Gb network", "nfs1": "1 Gb network"}


def _curve(axes: Axes, rows: pd.DataFrame, label: str, series: int) -> None:
    rows = rows.sort_values("delay_us")
    if "ours" in rows:
        model = rows["ours"], rows["low"], rows["high"]
        model_line(axes, _km(rows), *model, label=label, series=series)
    fitted = (rows["basis"] == "calibrated") & ("ours" in rows)
    published_points(axes, _km(rows), rows["published"], fitted, label=label, series=series)


def opening_figure() -> Figure:
    """The appliance's exchange time with 2 KiB messages, as the book has it on record."""

    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        model_line(axes, _km(rows), exchange_ms(rows, "ours"), label="Our prediction")
        model_line(axes, _km(rows), exchange_ms(rows, "rule"), label=RULE, series=2)
        published_points(axes, _km(rows), exchange_ms(rows), label="IBM measured", series=1)

    return _quiet_and_busy(draw)


def contenders_figure(contenders: Contenders) -> Figure:
    """The same times, for a reader's model beside the book's and the rule of thumb."""

    def draw(axes: Axes, rows: pd.DataFrame) -> None:
        rows = rows.assign(**{name: pd.Series(each) for name, each in contenders.items()})
        contender_lines(axes, _km(rows), {name: exchange_ms(rows, name) for name in contenders})

    return _quiet_and_busy(draw)


def _quiet_and_busy(draw: Callable[[Axes, pd.DataFrame], None]) -> Figure:
    held_out = study.with_settings(recorded_results(study.STUDY)).query("basis == 'predicted'")
    figure, panels = new_figure(_DISTANCE, "Time of an exchange (ms)", columns=2, sharey=True)
    for axes, test in zip(panels, list(TESTS)[:2], strict=True):
        rows = held_out.query(f"{TESTS[test]} and size_bytes == 2048").sort_values("delay_us")
        draw(axes, rows)
        count = rows["requesters"].iloc[0]
        axes.set(title=f"{count} requester{'s' * int(count > 1)}", xlim=(0, None))
    panels[0].set_ylim(bottom=0)
    return figure


def linux_figure(table: pd.DataFrame) -> Figure:
    """The Linux report's Figures 22 and 23, with the model and the rule if `table` has them."""
    figure, axes = new_figure(_DISTANCE, "Exchanges a second")
    for series, test in enumerate(("Linux, busy", "Linux, one requester")):
        rows = table.query(TESTS[test])
        _curve(axes, rows, "One requester" if series else "60 requesters", series)
        if "rule" in rows:
            rows = rows.sort_values("delay_us")
            axes.plot(_km(rows), rows["rule"], ":", color=GREY, label=None if series else RULE)
    plain_log_axis(axes, "y")
    return figure


def requesters_figure(table: pd.DataFrame) -> Figure:
    """The Linux report's log rates with no delay, with the model if `table` has it."""
    figure, axes = new_figure("Requesters", "Log rate (MB/s)")
    rates = table.query("quantity == 'log_mb_per_s' and size_bytes == 2048 and delay_us == 0")
    for series, (rig, label) in enumerate(_DISKS.items()):
        rows = rates[rates["rig"] == rig].sort_values("requesters")
        if fitted := "ours" in rows:
            model = rows["ours"], rows["low"], rows["high"]
            model_line(axes, rows["requesters"], *model, label=label, series=series)
        points = rows["requesters"], rows["published"]
        published_points(axes, *points, fitted, label=label, series=series)
    axes.set_ylim(bottom=0)
    return figure


def trips_figure(exchanges: pd.DataFrame) -> Figure:
    """The column `trips` against distance, for each test."""
    figure, axes = new_figure(_DISTANCE, "Round trips per write", height_in=4.1)
    axes.axhspan(1, 2, color=GREY, alpha=0.15, linewidth=0)
    for series, (test, query) in enumerate(TESTS.items()):
        rows = exchanges.query(query)
        published_points(axes, _km(rows), rows["trips"], label=test, series=series)
    plain_log_axis(axes, "x")
    axes.set_ylim(0, COMMITS_PER_EXCHANGE + 0.2)
    return figure
