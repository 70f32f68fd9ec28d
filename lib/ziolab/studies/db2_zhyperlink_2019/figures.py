"""The figures of the chapter on zHyperLink's reads and inserts (2019)."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.experiments import db2_zhyperlink_2019 as db2
from ziolab.figures import dot_plot, model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.cases import band, zero_line
from ziolab.figures.comparisons import Contenders, contender_dots
from ziolab.figures.style import GREY
from ziolab.inference import Samples, Values
from ziolab.paths import Path, time_quantiles_us
from ziolab.studies.db2_zhyperlink_2019.predictions import Scored
from ziolab.validation import published
from ziolab.validation.recorded import recorded_results

STUDY = "db2-zhyperlink-2019"
POOLS_GB = (5, 10, 20, 35, 70, 140)
_SPEEDS = np.linspace(0.1, 1, 37)
_RESULTS = {
    "read.large-pool.cpu-increase": "CPU time for reads, with 70 GB of memory",
    "read.small-pool.cpu-increase": "CPU time for reads, with 10 GB of memory",
    "insert.throughput-gain": "Insert transactions a second",
}


def printed_pools() -> pd.DataFrame:
    paper = published(STUDY)
    rises = [paper[f"{STUDY}.read.{size}-pool.cpu-increase"] for size in ("small", "large")]
    pools_gb = [db2.SMALL_POOL_GB, db2.LARGE_POOL_GB]
    return pd.DataFrame({"pool": pools_gb, "rise": rises, "calibrated": [False, True]})


def rise_samples(
    scored: Scored, cases: Sequence[tuple[float, float]], **known: float
) -> list[Samples]:
    """The rise in processor time for each (pool, speed), with `known` in place of our guesses."""
    tests = (db2.ReadTest(pool_gb=size, engine_speed=speed) for size, speed in cases)
    return [scored.drawn(test, **known)["cpu_rise_percent"] for test in tests]


def draw_published_pools(axes: Axes, scored: Scored, label: str, marker_label: str | None) -> None:
    rises = band(rise_samples(scored, [(size, 1.0) for size in POOLS_GB]))
    model_line(axes, POOLS_GB, *rises, label=label)
    pools = printed_pools()
    published_points(axes, pools["pool"], pools["rise"], pools["calibrated"], label=marker_label)
    axes.set(xlabel="Buffer pools (GB)")


def pool_figure(scored: Scored | None = None) -> Figure:
    """The published rises in CPU time against pool size. Any model is drawn beside them."""
    figure, axes = new_figure("Buffer pools (GB)", "Rise in CPU time (%)", height_in=3.5)
    label = "Published, transactions alone"
    if scored:
        draw_published_pools(axes, scored, "Model", label)
    else:
        pools = printed_pools()
        published_points(axes, pools["pool"], pools["rise"], label=label)
    paper, key = published(STUDY), f"{STUDY}.read.background.cpu-increase"
    look = {"facecolor": "none", "edgecolor": GREY, "hatch": "///", "linewidth": 0}
    axes.axhspan(paper[key], paper[f"{key}.high"], label="Published, with batch work", **look)
    axes.set(xlim=(POOLS_GB[0], POOLS_GB[-1]), ylim=(0, 25))
    plain_log_axis(axes, "x")
    axes.set_xticks(POOLS_GB)
    return figure


def spin_cost_figure(scored: Scored) -> Figure:
    """The CPU time that spinning adds to a read, against the engine's speed."""
    tests = (db2.ReadTest(pool_gb=db2.SMALL_POOL_GB, engine_speed=speed) for speed in _SPEEDS)
    figure, axes = new_figure(
        "Engine speed (% of a full-speed z14)", "Extra CPU time for one read (µs)", height_in=3.4
    )
    model_line(axes, 100 * _SPEEDS, *band(scored.drawn(test)["extra_cpu_us"] for test in tests))
    zero_line(axes)
    axes.set(xlim=(100 * _SPEEDS[0], 100), ylim=(-40, 30))
    return figure


def write_time_figure(writes: Mapping[str, Path]) -> Figure:
    """The time of a write against its pages, with a line for each of the named writes."""
    figure, axes = new_figure("Pages in the write", "Write time (µs)", height_in=3.5)
    for series, (name, write) in enumerate(writes.items()):
        times_us = time_quantiles_us(write, 128).mean(axis=1)
        model_line(axes, np.arange(1, 129), times_us[1:], label=name, series=series)
    axes.set(xticks=[1, 24, 48, 72, 96, 120], ylim=(0, None))
    return figure


def latch_figure(runs: Mapping[float, Sequence[Values]]) -> Figure:
    """The gain in inserts, from the runs before and after the change at each rate of splits."""
    gains = [
        100 * (b["transactions_per_s"] / a["transactions_per_s"] - 1) for a, b in runs.values()
    ]
    bounds = [100 * (a["hold_us"] / b["hold_us"] - 1) for a, b in runs.values()]
    figure, axes = new_figure(
        "Transactions that split an index page (%)", "Gain in throughput (%)", height_in=3.4
    )
    percents = [100 * share for share in runs]
    model_line(axes, percents, gains, label="Model")
    model_line(axes, percents, bounds, label="Rise in the ceiling", series=1)
    printed = published(STUDY)[f"{STUDY}.insert.throughput-gain"]
    axes.axhline(printed, color="black", linewidth=1.2, linestyle=":", label="Published best gain")
    axes.set_ylim(min(0, *gains), 1.1 * max(bounds))
    plain_log_axis(axes, "x")
    return figure


def contenders_figure(contenders: Contenders) -> Figure:
    """The three measured changes, for a reader's model beside the book's and the naive rule."""
    rises = {
        name: [figures[f"{STUDY}.{key}"] for key in _RESULTS]
        for name, figures in contenders.items()
    }
    return contender_dots(list(_RESULTS.values()), rises, "Rise with zHyperLink (%)")


def results_figure() -> Figure:
    """The article's three measured changes, beside those that the book has on record."""
    rows = recorded_results(STUDY).scorecard.set_index("id").loc[[f"{STUDY}.{k}" for k in _RESULTS]]
    return dot_plot(
        list(_RESULTS.values()),
        rows["published"],
        rows["ours"],
        rows["low"],
        rows["high"],
        x_label="Rise with zHyperLink (%)",
        calibrated=rows["basis"] == "calibrated",
    )
