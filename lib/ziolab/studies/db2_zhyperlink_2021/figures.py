"""The figures of the chapter on zHyperLink log writes (2021)."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.experiments import db2_zhyperlink_2021 as db2
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK
from ziolab.figures import (
    COLOURS,
    model_line,
    new_figure,
    plain_log_axis,
    published_points,
    series_style,
)
from ziolab.figures.cases import band
from ziolab.figures.comparisons import Contenders, contender_dots
from ziolab.figures.style import GREY, INK
from ziolab.inference import Estimate, Samples, Values, propagate
from ziolab.paths import LogLayout
from ziolab.solvers import LogResult, erlang_c
from ziolab.studies.db2_zhyperlink_2021.predictions import Physics, Scored
from ziolab.studies.db2_zhyperlink_2021.tables import (
    printed_cut,
)
from ziolab.validation.recorded import recorded_results
from ziolab.validation.rules import CHANGE_POINTS, CHANGE_SHARE

THREAD_COUNTS = (1, 4, 16, 50, 150)
_WAIT_CUT = f"{db2.STUDY}.result.log-wait-reduction"


def summary_figure() -> Figure:
    """The wait with zHPF, and what is left of it with zHyperLink: measured, and on record."""
    cut = recorded_results(db2.STUDY).scorecard.set_index("id").to_dict("index")[_WAIT_CUT]
    ours = Estimate(*(100 - cut[name] for name in ("ours", "high", "low")))
    measured = 100 - printed_cut("log-wait")
    names = ["zHPF", "zHyperLink,\nas IBM measured", "zHyperLink,\nas we predict"]
    figure, axes = new_figure("Wait for the log (% of the wait with zHPF)", height_in=2.7)
    lengths, colours = [100, measured, ours.value], ["#E5E7EB", COLOURS[4], COLOURS[5]]
    axes.barh(names, lengths, 0.62, color=colours, edgecolor=INK)
    for row, length in enumerate(lengths):
        words = f"{length:.0f}%" + (f", a cut of {100 - length:.0f}%" if row else "")
        axes.text(2, row, words, va="center", weight="bold")
    axes.plot([ours.low, ours.high], [2.5, 2.5], "|-", color=INK, markersize=10)
    axes.text(ours.high + 2, 2.5, "90% interval", va="center", size=10)
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
    return figure


def verdict_figure(cut: Estimate, naive_cut: float) -> Figure:
    """The published cut and the predictions, over the zone in which a prediction would agree."""
    printed = printed_cut("log-wait")
    slack = max(CHANGE_POINTS, CHANGE_SHARE * printed)
    figure, axes = new_figure("Cut in the wait for the log (%)", height_in=2.7)
    zone = "Close enough to agree"
    axes.axvspan(printed - slack, printed + slack, color=GREY, alpha=0.2, linewidth=0, label=zone)
    axes.plot(printed, 0, "o", color=INK)
    axes.plot([cut.low, cut.high], [1, 1], "|-", color=COLOURS[0], label="90% interval")
    axes.plot(cut.value, 1, "D", color=COLOURS[0])
    axes.plot(naive_cut, 2, "x", color=COLOURS[1], markeredgewidth=1.8)
    for row, value in enumerate((printed, cut.value, naive_cut)):
        axes.text(value, row - 0.2, f"{value:.0f}%", ha="center", size=10)
    axes.set_yticks(range(3), ["IBM measured", "Our model", "Naive rule"])
    axes.set(xlim=(0, 100), ylim=(2.5, -0.7))
    axes.grid(visible=False, axis="y")
    return figure


def contenders_figure(contenders: Contenders) -> Figure:
    """The cut in log wait, for a reader's model beside the book's and the naive rule."""
    cuts = {name: [figures[_WAIT_CUT]] for name, figures in contenders.items()}
    figure = contender_dots(["IBM's test"], cuts, "Cut in the wait for the log (%)")
    figure.set_figheight(2.3)
    return figure


def effects(
    model: Physics,
    values: Values,
    layout: LogLayout = ZHYPERLINK,
    counts: Sequence[int] = THREAD_COUNTS,
    rows: int = db2.ROWS_PER_COMMIT,
) -> dict[str, float]:
    """For each count of threads, the wait over zHPF's as "wait:50", and the spin as "spin:50"."""
    found = {}
    for count in counts:
        tests = (db2.InsertTest(layout=each, threads=count, rows=rows) for each in (ZHPF, layout))
        before, after = (model(values, test) for test in tests)
        found[f"wait:{count}"] = after["log_wait_us"] / before["log_wait_us"]
        found[f"spin:{count}"] = after["spin_engines"]
    return found


def effect_samples(
    scored: Scored, counts: Sequence[int] = THREAD_COUNTS, rows: int = db2.ROWS_PER_COMMIT
) -> dict[str, Samples]:
    """`effects` over the draws of the fit."""
    return propagate(partial(effects, scored.model, counts=counts, rows=rows), scored.fit)


def threads_figure(together: Mapping[str, Samples], in_turn: Mapping[str, float]) -> Figure:
    """The cut in log wait and the spin, against threads, for both ways to write the copies."""
    figure, (above, below) = threads_panels()
    draw_effects(above, below, together, THREAD_COUNTS, "Copies together")
    published_points(above, db2.THREADS, printed_cut("log-wait"), label="IBM measured")
    cuts = [100 * (1 - in_turn[f"wait:{n}"]) for n in THREAD_COUNTS]
    model_line(above, THREAD_COUNTS, cuts, label="Copies in turn", series=2)
    model_line(below, THREAD_COUNTS, [in_turn[f"spin:{n}"] for n in THREAD_COUNTS], series=2)
    finish_panels(above, below)
    return figure


def threads_panels() -> tuple[Figure, tuple[Axes, Axes]]:
    return new_figure("Threads", rows=2, height_in=5.4, sharex=True)


def draw_effects(
    above: Axes,
    below: Axes,
    drawn: Mapping[str, Samples],
    counts: Sequence[int],
    label: str,
    series: int = 0,
) -> None:
    cuts = band(100 * (1 - drawn[f"wait:{n}"]) for n in counts)
    model_line(above, counts, *cuts, label=label, series=series)
    model_line(below, counts, *band(drawn[f"spin:{n}"].clip(max=1) for n in counts), series=series)


def finish_panels(above: Axes, below: Axes) -> None:
    above.set(ylabel="Cut in log wait (%)", ylim=(min(0, above.get_ylim()[0]), 100))
    below.set(ylabel="Engines spinning", ylim=(0, 1.05))
    plain_log_axis(below, "x")


def ziips_figure(ziips: int, busy_engines: float, spins: "pd.Series[float]") -> Figure:
    """The chance that zIIP work queues, against the number of zIIPs, for the range of `spins`."""
    pool = np.arange(max(1, ziips - 1), ziips + 4)
    today, middle, low, high = (
        [100 * erlang_c(int(n), busy_engines + extra) for n in pool]
        for extra in (0, spins.median(), spins.min(), spins.max())
    )
    figure, axes = new_figure("Number of zIIPs", "Work that must queue (%)", height_in=3.2)
    model_line(axes, pool, middle, low, high, label="With the spin added")
    model_line(axes, pool, today, label="Today's work alone", series=1)
    axes.axhline(100 * erlang_c(ziips, busy_engines), color=COLOURS[1], linewidth=1, linestyle=":")
    axes.set(xticks=pool, ylim=(0, 105))
    return figure


def commit_figure(round_us: float, host_us: float) -> Figure:
    """A commit that arrives halfway through a round of a busy writer."""
    figure, axes = new_figure("Time since the commit arrived (µs)", height_in=2.3)
    axes.use_sticky_edges = False
    half_us, pale, own = round_us / 2, "#E5E7EB", COLOURS[5]
    bars = [
        (0, -half_us, round_us, "Round under way", pale),
        (0, half_us, round_us, "Next round", own),
        (1, 0, half_us, "Waits\n$S/2$", pale),
        (1, half_us, round_us, "Is written\n$S$", own),
        (1, half_us + round_us, host_us, "Host\n$h$", "white"),
    ]
    for row, start_us, length_us, words, colour in bars:
        axes.barh(row, length_us, 0.8, start_us, color=colour, edgecolor=INK)
        axes.text(start_us + length_us / 2, row, words, ha="center", va="center")
    axes.set_yticks([0, 1], ["Log writer", "One commit"])
    axes.invert_yaxis()
    axes.grid(visible=False)
    return figure


def waits_figure(
    wait_us: Callable[[str, int], float],
    runs: Mapping[str, Mapping[int, LogResult]],
    host_us: float,
) -> Figure:
    """The wait against threads: `wait_us(way, threads)` as lines, and `runs` as crosses."""
    figure, axes = new_figure("Threads", "Wait for the log (µs)")
    for series, (way, by_threads) in enumerate(runs.items()):
        counts = range(min(by_threads), max(by_threads) + 1)
        model_line(axes, counts, [wait_us(way, n) for n in counts], label=way, series=series)
        simulated_us = [host_us + run.commit_wait_us for run in by_threads.values()]
        colour = series_style(series)["color"]
        axes.plot(list(by_threads), simulated_us, "x", color=colour, markeredgewidth=1.8)
    axes.plot([], [], "x", color=INK, markeredgewidth=1.8, label="Simulated")
    axes.set_ylim(bottom=0)
    plain_log_axis(axes, "x")
    return figure


def transaction_figure(log_share: float) -> Figure:
    """A transaction before and after the published cut, if the log takes this share of it."""
    work = [100 * (1 - log_share)] * 2
    waits = [100 * log_share, log_share * (100 - printed_cut("log-wait"))]
    figure, axes = new_figure("Time of a transaction (% of its time with zHPF)", height_in=2.3)
    names = ["zHPF", "zHyperLink"]
    rest = axes.barh(names, work, 0.6, color="#E5E7EB", edgecolor=INK, label="Everything else")
    look = {"color": COLOURS[5], "edgecolor": INK, "hatch": "//"}
    wait = axes.barh(names, waits, 0.6, work, label="Waiting for the log", **look)
    for bars in (rest, wait):
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 2}
        axes.bar_label(bars, fmt="{:.0f}", label_type="center", bbox=backing)
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
    return figure
