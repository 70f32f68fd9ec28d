"""The tables and figures of the SAS chapter."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ziolab.chapters._layout import band
from ziolab.evidence import recompute
from ziolab.experiments import sas_zhpf as sas
from ziolab.figures import model_line, new_figure, plain_log_axis, published_points
from ziolab.hardware import Channel, blocks_per_track, bytes_per_track
from ziolab.inference import Fit, Values, propagate
from ziolab.notebook import show_table
from ziolab.paths import Demand
from ziolab.validation import Results, calibration, published
from ziolab.validation.studies import sas_zhpf as study

__all__ = [
    "bottleneck_figure",
    "elapsed_figure",
    "show_costs",
    "show_errors",
    "show_times",
    "show_verdicts",
    "track_figure",
]

Elapsed = Callable[[Values, str, str, int], float]
TABLE_7 = sas.LOAD_TESTS["table7"]
_TESTS = {
    "sequential-read": "Sequential read",
    "random-read": "Random read",
    "random-write": "Random write",
    "merge": "Merge",
    "append": "Append",
    "copy-modify": "Copy and modify",
}


def show_times() -> None:
    """Show the paper's Tables 4 and 5."""
    paper, sums = published("sas-zhpf"), recompute("sas-zhpf")
    times: dict[str, dict[str, float]] = {}
    for (test, name), member in product(_TESTS.items(), ("tall", "wide")):
        row = times[f"{name}, {member}"] = {}
        for source, size in (("table4", "27K"), ("table5", "6K")):
            run = f"sas-zhpf.{source}.{member}-{test}"
            if f"{run}.ratio" in sums:
                row[f"CCW, {size}"] = paper[f"{run}.ccw-elapsed"]
                row[f"zHPF, {size}"] = paper[f"{run}.zhpf-elapsed"]
                row[f"Cut, {size}"] = 1 - sums[f"{run}.ratio"].value
    table = pd.DataFrame.from_dict(times, orient="index").rename_axis("Test")
    show_table(
        table,
        "Elapsed seconds with 27K and 6K blocks (Tables 4 and 5), and the cuts that follow from "
        "them",
        formats={name: ".0%" if name.startswith("Cut") else ".1f" for name in table.columns},
    )


def show_costs(costs: Mapping[str, Channel], one_block: Mapping[str, Mapping[str, Demand]]) -> None:
    """Show each protocol's costs, and what a read of one block asks of a channel."""
    rows = [
        {
            "Protocol": name,
            "Per I/O, a": costs[key].per_io_us,
            "Per block, b": costs[key].per_command_us,
            "Processor, one block": one_block[key]["channel processor"].time_us,
            "Link, one block": one_block[key]["link"].time_us,
        }
        for key, name in sas.PROTOCOLS.items()
    ]
    show_table(pd.DataFrame(rows), "What a read of 27K blocks costs a channel, in microseconds")


def bottleneck_figure(fit: Fit) -> Figure:
    """How busy a channel's two parts are as streams are added, in the test of Table 7."""
    figure, panels = new_figure("Streams", "Busy (%)", columns=2, sharey=True, height_in=3.4)
    draw_busy(panels, fit, TABLE_7, "{}", with_published=True)
    return figure


def draw_busy(
    panels: Sequence[Any], fit: Fit, load: sas.LoadTest, title: str, *, with_published: bool
) -> None:
    counts, paper = sorted({1, 2, 4, 8, 16, 32, 64, 128, load.streams}), published("sas-zhpf")
    # RMF gives the link's load as a data rate.
    measured = {"channel processor": ("channel-util", 1), "link": ("read-rate", 100 / 800)}

    def busy_percent(values: Values) -> dict[str, float]:
        runs = {
            (protocol, n): sas.under_load(values, protocol, replace(load, streams=n))
            for protocol, n in product(sas.PROTOCOLS, counts)
        }
        return {
            f"{protocol} {resource}:{n}": 100 * share
            for (protocol, n), run in runs.items()
            for resource, share in run.busy_share.items()
        }

    busy = propagate(busy_percent, fit)
    for axes, (protocol, name) in zip(panels, sas.PROTOCOLS.items(), strict=True):
        for series, (resource, (row, to_percent)) in enumerate(measured.items(), start=2):
            label = resource.capitalize()
            curve = band(busy[f"{protocol} {resource}:{n}"].clip(max=100) for n in counts)
            model_line(axes, counts, *curve, label=label, series=series)
            if with_published:
                percent = to_percent * paper[f"sas-zhpf.table7.{protocol}.{row}"]
                published_points(axes, load.streams, percent, True, label=label, series=series)
        axes.set(title=title.format(name), ylim=(0, 105))
        plain_log_axis(axes, "x", base=4)


def track_figure(sizes: NDArray[np.int_], on_track: NDArray[np.int_]) -> Figure:
    """The bytes on a track against the block size, with the paper's two sizes marked."""
    figure, axes = new_figure("Block size (KiB)", "Data on a track (KiB)", height_in=3.1)
    model_line(axes, sizes / 1024, on_track / 1024)
    for size in (sas.BLOCK_BYTES, sas.SMALL_BLOCK_BYTES):
        point = size / 1024, bytes_per_track(size) / 1024
        label = f"{blocks_per_track(size)} × {size / 1024:.3g}K"
        axes.annotate(label, point, (point[0], 60), ha="center", arrowprops={"arrowstyle": "->"})
    axes.set(xlim=(2, 34), ylim=(0, 66))
    return figure


def show_errors(elapsed_s: Elapsed, versions: Mapping[str, Values]) -> pd.DataFrame:
    """Show, and return, the mean error of each version of the model and of the naive rule."""
    paper, naive = published("sas-zhpf"), study.naive(calibration("sas-zhpf"))
    misses = []
    sizes = (sas.BLOCK_BYTES, sas.SMALL_BLOCK_BYTES)
    for size, job, protocol in product(sizes, sas.JOBS, sas.PROTOCOLS):
        if (key := study.elapsed_id(job, protocol, size)) in naive:
            guesses = {name: elapsed_s(v, job, protocol, size) for name, v in versions.items()}
            guesses["Naive rule"] = naive[key]
            kind = {"Held-out times": f"{sas.JOBS[job].pattern.capitalize()}s, {size // 1024}K"}
            misses.append(kind | {name: abs(s / paper[key] - 1) for name, s in guesses.items()})
    errors = pd.DataFrame(misses).groupby("Held-out times", sort=False).mean()
    caption = "Mean error as each mechanism is added. The third version is the one scored"
    show_table(errors, caption, formats=dict.fromkeys(errors.columns, ".0%"))
    return errors


def elapsed_figure(elapsed_s: Elapsed, fit: Fit) -> Figure:
    """A panel for each job, with its elapsed time against the block size."""
    paper, known = published("sas-zhpf"), calibration("sas-zhpf")
    steps = [4096, 6144, 9216, 15360, 27648]
    runs = list(product(sas.JOBS, sas.PROTOCOLS, steps))
    curves = propagate(
        lambda values: {str(run): elapsed_s(values, *run) for run in runs},
        fit,
        curve_of=lambda key: key.rsplit(",", 1)[0],
    )
    figure, panels = new_figure(
        "Block size (KiB)",
        "Elapsed (s)",
        rows=3,
        columns=2,
        height_in=6.6,
        sharex=True,
        sharey="row",
    )
    for axes, (key, job) in zip(panels.flat, sas.JOBS.items(), strict=True):
        for series, (protocol, name) in enumerate(sas.PROTOCOLS.items()):
            curve = band(curves[str((key, protocol, size))] for size in steps)
            model_line(axes, np.array(steps) / 1024, *curve, label=name, series=series)
            ids = [study.elapsed_id(key, protocol, size) for size in (6144, 27648)]
            times_s, fitted = [paper[i] for i in ids], [i in known for i in ids]
            published_points(axes, [6, 27], times_s, fitted, label=name, series=series)
        axes.set(title=f"{job.pattern.capitalize()}, {job.member}", xticks=[6, 13, 20, 27])
    for axes in panels[:, 0]:
        axes.set_ylim(bottom=0)
    return figure


def show_verdicts(results: Results) -> None:
    """Show every held-out time beside the model's."""
    verdicts = results.verdict_table()
    claims = verdicts["Claim"].str.replace(r"^Median time, | blocks$", "", regex=True)
    verdicts["Claim"] = claims.str[0].str.upper() + claims.str[1:]
    show_table(verdicts.rename(columns={"Claim": "Elapsed time"}), "Every held-out time")
