"""The chapter's sketches and charts: IBM's own, and the model's beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.evidence import load_claims
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments.mq_zhyperwrite import STUDY, bar_id, curve_ids
from ziolab.figures import model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.cases import band
from ziolab.figures.comparisons import Contenders, contender_lines
from ziolab.figures.style import COLOURS, GREY, INK
from ziolab.inference import Samples, propagate
from ziolab.paths import Path, time_quantiles_us
from ziolab.studies.mq_zhyperwrite.side_fits import stored_fit
from ziolab.validation import calibration, published
from ziolab.validation.models import ScoredModel

NAMES = {"baseline": "Unmirrored", "pprc": "Metro Mirror", "zhyperwrite": "zHyperWrite"}
MIRRORED = ("pprc", "zhyperwrite")
GAIN_LABEL = "Gain in log rate (times)"
AXIS_LABELS = {
    "io-time": "I/O time (µs)",
    "commit-time": "Commit time (µs)",
    "log-rate": "Log rate (MB/s)",
    "cpu-cost": "CPU time (µs per MB)",
}
_SIZE_LABEL = "Message size (KB)"
_SIZE_TICKS_KIB = (2, 8, 32, 128, 512, 2048)
_SHORT_RUN = 3000  # Its noise is far smaller than the band that is drawn round it.

_Point = tuple[float, float]
_BOX = {"boxstyle": "round,pad=0.45", "facecolor": "#F3F4F6", "edgecolor": GREY}
_STATES = {
    "Own work": {"color": COLOURS[4], "hatch": "..."},
    "Waiting for the logger": {"color": "white", "hatch": "///"},
    "Being written": {"color": COLOURS[0]},
}


def charts(*names: str, model: Mapping[str, Samples] | None = None) -> Figure:
    """A panel for each of the report's charts, such as "io-time", and any `model` of them."""
    claims = load_claims(STUDY)
    figure, panels = new_figure(_SIZE_LABEL, rows=len(names), height_in=5.6, sharex=True)
    for axes, chart in zip(panels, names, strict=True):
        draw_chart(axes, model, chart, with_published=True)
        where = claims[bar_id(chart, 2, "baseline")].locator.lower()
        axes.set_title(f"{'Two logs' if chart.startswith('dual') else 'One log'}: IBM's {where}")
    return figure


def draw_chart(
    axes: Axes, model: Mapping[str, Samples] | None, chart: str, *, with_published: bool
) -> None:
    paper, sizes = published(STUDY), mq.MESSAGE_SIZES_KIB
    known = calibration(STUDY) if model else {}
    for series, (key, name) in enumerate(NAMES.items()):
        ids = curve_ids(chart, key)
        if model:
            model_line(axes, sizes, *band(model[i] for i in ids), label=name, series=series)
        if with_published:
            bars, fitted = [paper[i] for i in ids], [i in known for i in ids]
            published_points(axes, sizes, bars, fitted, label=name, series=series)
    axes.set_ylabel(AXIS_LABELS[chart.removeprefix("dual-")])
    _log_axes(axes, "x", "y")


def books_gain() -> Figure:
    """zHyperWrite's log rate over Metro Mirror's, as measured and as the book's model predicts."""
    paper, sizes = published(STUDY), mq.MESSAGE_SIZES_KIB
    rates = [key for name in MIRRORED for key in curve_ids("log-rate", name)]
    ours = band(gains(propagate(mq.chart_model(rates), stored_fit())))
    figure, axes = new_figure(_SIZE_LABEL, GAIN_LABEL, height_in=3.2)
    published_points(axes, sizes, gains(paper), label="Measured by IBM", series=2)
    model_line(axes, sizes, *ours, label="Predicted by our model", series=2)
    _mark_no_gain(axes)
    _log_axes(axes, "x")
    return figure


def contenders_gain(contenders: Contenders) -> Figure:
    """The same gain, for a reader's model beside the book's and the naive rule."""
    figure, axes = new_figure(_SIZE_LABEL, GAIN_LABEL, height_in=3.4)
    curves = {name: gains(figures) for name, figures in contenders.items()}
    contender_lines(axes, mq.MESSAGE_SIZES_KIB, curves)
    _mark_no_gain(axes)
    _log_axes(axes, "x")
    return figure


def gains(rates: Mapping[str, Any]) -> list[Any]:
    """zHyperWrite's log rate over Metro Mirror's at each size, from figures or samples by id."""
    pairs = zip(*(curve_ids("log-rate", key) for key in MIRRORED), strict=True)
    return [rates[after] / rates[before] for before, after in pairs]


def write_times(writes: Mapping[str, Path], max_pages: int) -> Figure:
    """A line for each write's mean time, against its pages."""
    pages = range(1, max_pages + 1)
    figure, axes = new_figure("Pages in the write", "Time of the write (µs)", height_in=3.2)
    for series, (name, write) in enumerate(writes.items()):
        times_us = time_quantiles_us(write, max_pages).mean(axis=1)[1:]
        model_line(axes, pages, times_us, label=name, series=series)
    axes.set_xlim(0, max_pages)
    axes.set_ylim(bottom=0)
    return figure


def rounds_against_ibm(rates: Mapping[str, Sequence[float]]) -> Figure:
    """IBM's unmirrored log rate, and a line for each model of it, from the smallest message up."""
    paper, sizes = published(STUDY), mq.MESSAGE_SIZES_KIB
    figure, axes = new_figure(_SIZE_LABEL, AXIS_LABELS["log-rate"], height_in=3.6)
    theirs = [paper[key] for key in curve_ids("log-rate", "baseline")]
    published_points(axes, sizes, theirs, calibrated=True, label="Measured by IBM")
    for series, (name, curve) in zip((3, 0), rates.items(), strict=True):
        model_line(axes, sizes[: len(curve)], curve, label=name, series=series)
    _log_axes(axes, "x", "y")
    return figure


def distance(scored: ScoredModel[mq.ChartTest]) -> Figure:
    """zHyperWrite's gain against distance, for small and for large messages."""
    paper, distances_km = published(STUDY), (0, 10, 30, 60, 100)

    def gain(kib: int, km: float) -> Samples:
        test = mq.ChartTest(message_kib=kib, distance_km=km, commits=_SHORT_RUN)
        runs = (scored.drawn(replace(test, mirror=mq.MIRRORS[key])) for key in MIRRORED)
        before, after = (run["log_mb_per_s"] for run in runs)
        return after / before

    figure, axes = new_figure("Distance to the mirror (km)", GAIN_LABEL, height_in=3.2)
    for series, kib in enumerate((2, 256), start=len(NAMES)):
        label, ours = f"{kib} KB messages", band(gain(kib, km) for km in distances_km)
        model_line(axes, distances_km, *ours, label=label, series=series)
        before, after = (paper[bar_id("log-rate", kib, key)] for key in MIRRORED)
        published_points(axes, 0, after / before, label=label, series=series)
    _mark_no_gain(axes)
    return figure


def _log_axes(axes: Axes, *which: Literal["x", "y"]) -> None:
    for name in which:
        plain_log_axis(axes, name, base=4 if name == "x" else 10)
    axes.set_xticks(_SIZE_TICKS_KIB)
    axes.minorticks_off()  # They are slow to draw.


def _mark_no_gain(axes: Axes) -> None:
    axes.axhline(1, color=GREY, linewidth=1, linestyle="-")
    axes.text(0.01, 1.02, "No gain", color=GREY, size=10, transform=axes.get_yaxis_transform())


def mirrors() -> Figure:
    """The route of a write to the two storage systems, with Metro Mirror and with zHyperWrite."""
    figure, (in_turn, at_once) = new_figure(columns=2, height_in=2.3, gridspec_kw={"wspace": 0.12})
    boxes = {"Host": (0.5, 0.88), "Primary": (0.16, 0.12), "Secondary": (0.81, 0.12)}
    for axes, title in ((in_turn, "Metro Mirror: in turn"), (at_once, "zHyperWrite: at once")):
        axes.set_axis_off()
        axes.set_title(title, loc="center")
        for name, (x, y) in boxes.items():
            axes.text(x, y, name, ha="center", va="center", bbox=_BOX)
        _arrow(axes, (0.44, 0.76), (0.18, 0.24), "1. Write", (0.15, 0.53))
    _arrow(in_turn, (0.33, 0.12), (0.59, 0.12), "2. Copy", (0.46, 0.28))
    _arrow(at_once, (0.56, 0.76), (0.8, 0.24), "1. Write", (0.85, 0.53))
    return figure


def _arrow(axes: Axes, start: _Point, end: _Point, label: str, label_at: _Point) -> None:
    axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": INK, "linewidth": 1.6})
    axes.text(*label_at, label, ha="center", va="center")


def rounds(own_work_share: float) -> Figure:
    """Three tasks that take alternate rounds. Each one's own work lasts this share of a round."""
    figure, axes = new_figure("Time (rounds of the logger)", height_in=2.3)
    lengths = (own_work_share, 1 - own_work_share, 1)
    for row, first_round in enumerate((0, 0, -1)):
        for begins in range(first_round, 5, 2):
            starts = (begins, begins + own_work_share, begins + 1)
            for (state, look), start, length in zip(_STATES.items(), starts, lengths, strict=True):
                axes.barh(row, length, 0.6, start, label=state, edgecolor=INK, **look)
    figure.legend(axes.containers[:3], _STATES, loc="outside upper center", ncols=3, handlelength=2)
    axes.set_yticks(range(3), ["Task A", "Task B", "Task C"])
    axes.set(xlim=(0, 5), ylim=(2.5, -0.5))
    axes.grid(visible=False, axis="y")
    return figure
