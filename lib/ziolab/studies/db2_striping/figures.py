"""The figures of the striping chapter."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.evidence import recompute
from ziolab.experiments import db2_striping as db2
from ziolab.figures import dot_plot, model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.cases import band, zero_line
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.paths import mean_time_us
from ziolab.studies.db2_striping.tables import published_tests

PAGES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)


def quiet_commits() -> pd.DataFrame:
    return published_tests().loc[["quiet", "small", "large"]]


def change_samples(fit: Fit, stripes: int, pages: Sequence[float]) -> list[Samples]:
    """The change in commit time at each size, in percent."""

    def ratios(values: Values) -> dict[str, float]:
        by_pages = db2.commit_ratios(values, stripes)
        return {
            str(n): by_pages[int(n)]
            if n == int(n)
            else db2.commit_us(values, n, stripes) / db2.commit_us(values, n, 1)
            for n in pages
        }

    drawn = propagate(ratios, fit)
    return [100 * (drawn[str(n)] - 1) for n in pages]


def busy_change(
    fit: Fit, pages: float, wait_us: float, stripes: int = db2.STRIPES, *, independent: bool
) -> float:
    """The change in write time, in percent, when other work holds up the stripes."""
    plain, spread = (
        db2.contended_write(fit.values, count, wait_us, independent=independent)
        for count in (1, stripes)
    )
    return 100 * (mean_time_us(spread, pages) / mean_time_us(plain, pages) - 1)


def _mark_quiet_commits(axes: Axes, label: str) -> None:
    tests = quiet_commits()
    published_points(axes, tests["pages"], tests["change"], tests["calibrated"], label=label)
    zero_line(axes)
    plain_log_axis(axes, "x", base=2)


def published_curve(fit: Fit, line_label: str, marker_label: str) -> tuple[Figure, Axes]:
    figure, axes = new_figure("Pages in a commit", "Change in commit time (%)")
    model_line(axes, PAGES, *band(change_samples(fit, db2.STRIPES, PAGES)), label=line_label)
    _mark_quiet_commits(axes, marker_label)
    return figure, axes


def opening_figure(fit: Fit) -> Figure:
    """The change in commit time against pages, from the model and as IBM measured it."""
    figure, axes = published_curve(fit, "Our model", "IBM's measurements")
    axes.text(128, 46, "Above zero, striping hurts", ha="right")
    axes.text(1, -32, "Below zero, striping helps")
    return figure


def mechanisms_figure(changes: Mapping[str, Callable[[float], float]]) -> Figure:
    """Each version's change in commit time against pages. The last version is the whole model."""
    figure, axes = new_figure("Pages in a commit", "Change in commit time (%)")
    for step, (label, change) in enumerate(changes.items(), 1):
        model_line(axes, PAGES, [change(n) for n in PAGES], label=label, series=len(changes) - step)
    _mark_quiet_commits(axes, "IBM's measurements")
    return figure


def break_even_figure(fit: Fit, counts: Sequence[int], break_even: Sequence[float]) -> Figure:
    """The size from which striping pays, for each of `counts` stripes."""
    drawn = [[db2.break_even_pages(draw, count) for count in counts] for draw in fit.draws]
    figure, axes = new_figure("Stripes", "Pages in a commit", height_in=3.3)
    low, high = np.quantile(drawn, [0.05, 0.95], axis=0)
    model_line(axes, counts, break_even, low, high)
    implied = recompute("db2-striping")["db2-striping.implied.break-even-pages"]
    published_points(axes, db2.STRIPES, implied.value)
    axes.text(3, 75, "Striping helps")
    axes.text(11.5, 12, "Striping hurts")
    axes.set(ylim=(0, 110), xticks=counts)
    return figure


def contention_figure(fit: Fit, online_wait_us: float) -> Figure:
    """The change in the online workload's write time, under both kinds of contention."""
    online, waits_us = published_tests().loc["online"].to_dict(), np.linspace(0, 1500, 16)
    figure, axes = new_figure(
        "Mean wait behind other work (µs)", "Change in write time (%)", height_in=3.3
    )
    for series, label in enumerate(("All stripes wait together", "Each waits separately")):
        changes = [
            busy_change(fit, online["pages"], wait_us, independent=bool(series))
            for wait_us in waits_us
        ]
        model_line(axes, waits_us, changes, label=label, series=series)
    published_points(axes, online_wait_us, online["change"], label="IBM's measurement")
    axes.set_ylim(bottom=0)
    return figure


def tests_figure(ratios: Mapping[str, Samples], naive_changes: Mapping[str, float]) -> Figure:
    """Each test's published change, beside the model's time ratio and the naive rule."""
    tests = published_tests()
    return dot_plot(
        [
            f"{n} ({p:g}\N{NO-BREAK SPACE}pages)" if p > 1 else n
            for n, p in zip(tests["name"], tests["pages"], strict=True)
        ],
        tests["change"],
        *band(100 * (ratios[test] - 1) for test in tests.index),
        x_label=f"Change in time with {db2.STRIPES} stripes (%)",
        calibrated=tests["calibrated"],
        naive=[naive_changes[test] for test in tests.index],
    )
