"""The figures of the page on a reader's own system."""

import pandas as pd
from matplotlib.figure import Figure

from ziolab.chapters.your_own_system.tables import (
    _RATE,
    MIRRORS,
)
from ziolab.figures import model_line, new_figure, plain_log_axis
from ziolab.inference import Estimate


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
