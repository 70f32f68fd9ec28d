"""The figures of the SAS chapter."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.experiments import sas_zhpf as sas
from ziolab.experiments.setups import fall_percent
from ziolab.figures import model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.cases import Band, band
from ziolab.figures.comparisons import Contenders, contender_dots
from ziolab.figures.style import COLOURS, GREY, INK
from ziolab.hardware import blocks_per_track, bytes_per_track
from ziolab.inference import Values, propagate
from ziolab.studies import sas_zhpf as study
from ziolab.studies.sas_zhpf.tables import JOB_NAMES
from ziolab.validation import calibration, published
from ziolab.validation.recorded import recorded_results

TABLE_7 = sas.LOAD_TESTS["table7"]
SHARES = {"channel processor": "processor_share", "link": "link_share"}
# The row of Table 7 that says how busy each part is, and the factor that makes it a percentage.
_BUSY_ROWS = {
    "channel processor": ("channel-util", 1),
    "link": ("read-rate", 100 / sas.LINK.rate_mb_per_s),
}


def summary_figure() -> Figure:
    """The cut in six jobs' elapsed time at 27K, as measured and as the book has it on record."""
    paper, scored = published("sas-zhpf"), recorded_results("sas-zhpf").scorecard.set_index("id")
    zhpf = scored.loc[[study.elapsed_id(job, "zhpf") for job in sas.JOBS]]
    ccw_s = np.array([paper[study.elapsed_id(job)] for job in sas.JOBS])
    measured, ours, most, least = (
        100 * (1 - zhpf[column].to_numpy() / ccw_s)
        for column in ("published", "ours", "low", "high")
    )
    figure, axes = new_figure("Cut in elapsed time with zHPF (%)", height_in=3.3)
    rows, label = np.arange(len(ccw_s)), "Our model, with its 90% interval"
    axes.plot(measured, rows - 0.14, "o", color=INK, label="Measured by SAS")
    axes.hlines(rows + 0.14, least, most, color=COLOURS[0], linestyle="-", label=label)
    axes.plot(ours, rows + 0.14, "D", color=COLOURS[0], markersize=5.5, label=label)
    axes.set_yticks(rows, [JOB_NAMES[job] for job in sas.JOBS])
    axes.set(xlim=(0, None), ylim=(len(rows) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    return figure


def contenders_figure(contenders: Contenders) -> Figure:
    """The same cuts, for a reader's model beside the book's and the naive rule."""
    cuts = {
        name: [
            fall_percent(*(times_s[study.elapsed_id(job, key)] for key in sas.PROTOCOLS))
            for job in sas.JOBS
        ]
        for name, times_s in contenders.items()
    }
    names = [JOB_NAMES[job] for job in sas.JOBS]
    return contender_dots(names, cuts, "Cut in elapsed time with zHPF (%)")


def protocol_figure() -> Figure:
    """A sketch of what crosses the link when each protocol reads three blocks."""
    figure, (ccw, zhpf) = new_figure(columns=2, height_in=2.9)
    _draw_messages(ccw, "CCW", [f"Read block {n}" for n in (1, 2, 3)])
    _draw_messages(zhpf, "zHPF", ["Read blocks 1, 2 and 3"])
    return figure


def _draw_messages(axes: Axes, title: str, commands: Sequence[str]) -> None:
    messages = [(text, True) for text in commands] + [(f"Block {n}", False) for n in (1, 2, 3)]
    for row, (text, is_command) in enumerate(messages, start=1):
        start, colour = (0, COLOURS[1]) if is_command else (1, COLOURS[0])
        arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.6}
        axes.annotate("", (1 - start, row), (start, row), arrowprops=arrow)
        axes.text(0.5, row - 0.08, text, ha="center", va="bottom", fontsize=10)
    for x, end in enumerate(("Channel", "Storage")):
        axes.plot([x, x], [0.2, 6.4], "-", color=GREY)
        axes.text(x, 0.05, end, ha="center", va="bottom")
    axes.set(xlim=(-0.25, 1.25), ylim=(6.5, -0.7))
    axes.set_title(title, loc="center")
    axes.set_axis_off()


def cost_figure(
    costs: Mapping[str, tuple[float, float]], measured_us: Mapping[tuple[str, str], float]
) -> Figure:
    """The processor's time for a read against its blocks. `costs` has each protocol's a and b."""
    figure, axes = new_figure("Blocks of 27K in the read", "Processor time (µs)", height_in=3.2)
    blocks = np.array([0, 4])
    for series, (protocol, name) in enumerate(sas.PROTOCOLS.items()):
        per_io_us, per_block_us = costs[protocol]
        model_line(axes, blocks, per_io_us + per_block_us * blocks, label=name, series=series)
        for table, test in sas.LOAD_TESTS.items():
            point = test.blocks_per_io, measured_us[table, protocol]
            published_points(axes, *point, True, label=name, series=series)
            text = f"Table {table[-1]}"
            axes.annotate(text, point, (-4, 7), textcoords="offset points", ha="right", size=10)
    axes.set(xlim=(0, 4), ylim=(0, None), xticks=range(5))
    return figure


def bottleneck_figure(scored: study.Scored) -> Figure:
    """How busy a channel's two parts are as streams are added, in the test of Table 7."""
    figure, panels = new_figure("Streams", "Busy (%)", columns=2, sharey=True, height_in=3.4)
    draw_busy(panels, TABLE_7, busy_curves(scored, TABLE_7), "{}", with_published=True)
    return figure


def busy_curves(scored: study.Scored, load: sas.LoadTest) -> dict[tuple[str, str], Band]:
    """For each protocol and part of a channel, the per cent busy as streams are added."""
    counts = _stream_counts(load)

    def busy_percent(values: Values) -> dict[str, float]:
        found: dict[str, float] = {}
        for protocol, n in product(sas.PROTOCOLS, counts):
            run = scored.model(
                values, sas.LoadRun(protocol=protocol, load=replace(load, streams=n))
            )
            found |= {f"{protocol} {part}:{n}": 100 * run[name] for part, name in SHARES.items()}
        return found

    busy = propagate(busy_percent, scored.fit)
    return {
        (protocol, resource): band(busy[f"{protocol} {resource}:{n}"].clip(max=100) for n in counts)
        for protocol, resource in product(sas.PROTOCOLS, _BUSY_ROWS)
    }


def draw_busy(
    panels: Sequence[Any],
    load: sas.LoadTest,
    curves: Mapping[tuple[str, str], Band],
    title: str,
    *,
    with_published: bool,
) -> None:
    """Draw `busy_curves`, with a panel for each protocol."""
    counts, paper = _stream_counts(load), published("sas-zhpf")
    for axes, (protocol, name) in zip(panels, sas.PROTOCOLS.items(), strict=True):
        for series, (resource, (row, to_percent)) in enumerate(_BUSY_ROWS.items(), start=2):
            label = resource.capitalize()
            model_line(axes, counts, *curves[protocol, resource], label=label, series=series)
            if with_published:
                percent = to_percent * paper[f"sas-zhpf.table7.{protocol}.{row}"]
                published_points(axes, load.streams, percent, True, label=label, series=series)
        axes.set(title=title.format(name), ylim=(0, 105))
        plain_log_axis(axes, "x", base=4)


def _stream_counts(load: sas.LoadTest) -> list[int]:
    return sorted({1, 2, 4, 8, 16, 32, 64, 128, load.streams})


def track_figure(on_track: Mapping[int, int]) -> Figure:
    """The bytes on a track against the block size, with the paper's two sizes marked."""
    figure, axes = new_figure("Block size (KiB)", "Data on a track (KiB)", height_in=3.1)
    model_line(axes, *np.array(list(on_track.items())).T / 1024)
    for size in (sas.BLOCK_BYTES, sas.SMALL_BLOCK_BYTES):
        point = size / 1024, bytes_per_track(size) / 1024
        label = f"{blocks_per_track(size)} × {size / 1024:.3g}K"
        axes.annotate(label, point, (point[0], 60), ha="center", arrowprops={"arrowstyle": "->"})
    axes.set(xlim=(2, 34), ylim=(0, 66))
    return figure


def elapsed_figure(scored: study.Scored) -> Figure:
    """A panel for each job, with its elapsed time against the block size."""
    paper, known = published("sas-zhpf"), calibration("sas-zhpf")
    steps = [4096, 6144, 9216, 15360, 27648]
    runs = list(product(sas.JOBS, sas.PROTOCOLS, steps))

    def elapsed_s(values: Values) -> dict[str, float]:
        return {
            str(run): scored.model(values, study.job_run(*run, known))["elapsed_s"] for run in runs
        }

    curves = propagate(elapsed_s, scored.fit, curve_of=lambda key: key.rsplit(",", 1)[0])
    figure, panels = new_figure(
        "Block size (KiB)",
        "Elapsed (s)",
        rows=3,
        columns=2,
        height_in=6.6,
        sharex=True,
        sharey="row",
    )
    for axes, key in zip(panels.flat, sas.JOBS, strict=True):
        for series, (protocol, name) in enumerate(sas.PROTOCOLS.items()):
            curve = band(curves[str((key, protocol, size))] for size in steps)
            model_line(axes, np.array(steps) / 1024, *curve, label=name, series=series)
            ids = [study.elapsed_id(key, protocol, size) for size in (6144, 27648)]
            times_s, fitted = [paper[i] for i in ids], [i in known for i in ids]
            published_points(axes, [6, 27], times_s, fitted, label=name, series=series)
        axes.set(title=JOB_NAMES[key], xticks=[6, 13, 20, 27])
    for axes in panels[:, 0]:
        axes.set_ylim(bottom=0)
    return figure
