"""The tables and figures of the page that derives the solvers."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

from ziolab.figures import new_figure
from ziolab.figures.style import COLOURS, GREY, MARKERS, series_style
from ziolab.inference import Estimate
from ziolab.notebook import show_table
from ziolab.notebook.outputs import format_value

Floats = NDArray[np.float64]


def show_beside_library(
    pairs: Mapping[int, tuple[float, float]], heading: str, caption: str, format_spec: str
) -> None:
    """Show the page's answer and the library's, in a row for each value of `heading`."""
    table = pd.DataFrame(
        [(case, *pair) for case, pair in pairs.items()], columns=[heading, "This page", "Library"]
    )
    show_table(table, caption, formats=dict.fromkeys(table.columns[1:], format_spec))


def show_steps(steps: Floats) -> None:
    """Show a transition matrix, with a row for each state that the chain may leave."""
    table = pd.DataFrame(steps, columns=[f"Next {state}" for state in range(len(steps))])
    formats = dict.fromkeys(table.columns, ".3f")
    table.insert(0, "Waiting now", range(len(steps)))
    caption = "The chance of each number waiting at the end of the next write"
    show_table(table, caption, formats=formats)


def show_beside_runs(pairs: Mapping[str, tuple[float, Estimate]]) -> None:
    """Show each formula's answer beside the mean of its simulations."""
    rows = [
        {
            "Quantity": name,
            "Formula": formula,
            "Simulated": runs.value,
            "Margin": "±" + format_value((runs.high - runs.value) / runs.value, ".1%"),
        }
        for name, (formula, runs) in pairs.items()
    ]
    show_table(pd.DataFrame(rows), "Each exact formula beside a simulation of the same system")


def pools_figure(wait_chance: Callable[[int, float], float], pools: Sequence[int]) -> Figure:
    """The chance of waiting against utilisation, for pools of several sizes."""
    figure, axes = new_figure("Utilisation of each server (%)", "Chance of waiting (%)")
    shares = np.linspace(0, 0.99, 100)
    for servers in pools:
        chances = [100 * wait_chance(servers, servers * share) for share in shares]
        axes.plot(100 * shares, chances, label=f"{servers} server{'s' * (servers > 1)}")
    axes.set(xlim=(0, 100), ylim=(0, 100))
    return figure


def streams_figure(
    rates_per_s: Sequence[float], demands_us: Sequence[float], think_us: float
) -> Figure:
    """Throughput at 1, 2, 3... streams, under the two bounds that need no queueing theory."""
    figure, axes = new_figure("Streams", "Reads a second")
    streams = np.arange(1, len(rates_per_s) + 1)
    ceiling_per_s = 1e6 / max(demands_us)
    ends = np.array([0, streams[-1]])
    axes.plot(streams, rates_per_s, label="Mean value analysis")
    axes.plot(ends, 1e6 * ends / (think_us + sum(demands_us)), label="If nobody ever queued")
    axes.plot(ends, [ceiling_per_s] * 2, label="The bottleneck's ceiling")
    axes.set(xlim=ends, ylim=(0, 1.2 * ceiling_per_s))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return figure


def groups_figure(shares_by_threads: Mapping[int, Floats], largest: int) -> Figure:
    """The share of writes that carry each number of commits, from the chain's long-run shares."""
    figure, axes = new_figure("Commits in the write", "Share of writes (%)")
    for series, (threads, shares) in enumerate(shares_by_threads.items()):
        # States 0 and 1 both lead to a write of one commit.
        percents = 100 * np.array([shares[0] + shares[1], *shares[2 : largest + 1]])
        look = series_style(series) | {"marker": MARKERS[series], "markersize": 4}
        axes.plot(range(1, len(percents) + 1), percents, label=f"{threads} threads", **look)
    axes.set(xlim=(0, largest), ylim=(0, None))
    return figure


def latch_figure(hold_shares: Floats, rates_per_s: Mapping[str, Sequence[float]]) -> Figure:
    """Throughput against the share of transactions that take the latch, on each log."""
    figure, axes = new_figure("Transactions that take the latch (%)", "Transactions a second")
    for series, (log, rates) in enumerate(rates_per_s.items()):
        axes.plot(100 * hold_shares, rates, label=log, **series_style(series))
    axes.set(xlim=(0, 100), ylim=(0, None))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return figure


def latch_error_figure(errors: Mapping[str, Mapping[float, Estimate]]) -> Figure:
    """The formula's error against simulation, with the simulation's margin as a bar."""
    figure, axes = new_figure(
        "Transactions that take the latch (%)", "Formula above simulation (%)", height_in=3.3
    )
    axes.axhline(0, color=GREY, linewidth=1, linestyle="-")
    for series, (log, points) in enumerate(errors.items()):
        shares = 100 * np.array(list(points))
        value, low, high = 100 * np.array([(e.value, e.low, e.high) for e in points.values()]).T
        axes.plot(shares, value, marker=MARKERS[series], label=log, **series_style(series))
        axes.vlines(shares, low, high, color=COLOURS[series], linewidth=1)
    return figure


def error_of(formula: float, runs: Estimate) -> Estimate:
    """By what share a formula lies above its simulations, and the range of that share."""
    return Estimate(formula / runs.value - 1, formula / runs.high - 1, formula / runs.low - 1)
