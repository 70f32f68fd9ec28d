"""The figures of the striping chapter."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.evidence import recompute
from ziolab.experiments import db2_striping as db2
from ziolab.experiments.setups import rise_percent
from ziolab.figures import dot_plot, model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.cases import band, zero_line
from ziolab.figures.comparisons import Contenders, contender_dots
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.studies import db2_striping as study
from ziolab.studies.db2_striping.fitting import Physics
from ziolab.studies.db2_striping.predictions import break_even_pages, commit_change_percent
from ziolab.studies.db2_striping.tables import HELD_OUT, published_tests
from ziolab.validation import calibration
from ziolab.validation.models import ScoredModel

Scored = ScoredModel[db2.CommitTest]
PAGES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)


def quiet_commits() -> pd.DataFrame:
    return published_tests().loc[["quiet", "small", "large"]]


def change_samples(model: Physics, fit: Fit, stripes: int, pages: Sequence[float]) -> list[Samples]:
    """The change in commit time at each size, in percent."""

    def changes(values: Values) -> dict[str, float]:
        return {str(n): commit_change_percent(model, values, n, stripes) for n in pages}

    return list(propagate(changes, fit).values())


def busy_change(scored: Scored, test: db2.CommitTest) -> float:
    """The change in write time, in percent, from one volume to the stripes of `test`."""
    return rise_percent(
        *(scored.best(each)["write_us"] for each in (replace(test, stripes=1), test))
    )


def _mark_quiet_commits(axes: Axes, label: str) -> None:
    tests = quiet_commits()
    published_points(axes, tests["pages"], tests["change"], tests["calibrated"], label=label)
    zero_line(axes)
    plain_log_axis(axes, "x", base=2)


def published_curve(
    model: Physics, fit: Fit, line_label: str, marker_label: str
) -> tuple[Figure, Axes]:
    figure, axes = new_figure("Pages in a commit", "Change in commit time (%)")
    model_line(axes, PAGES, *band(change_samples(model, fit, db2.STRIPES, PAGES)), label=line_label)
    _mark_quiet_commits(axes, marker_label)
    return figure, axes


def opening_figure() -> Figure:
    """The change in commit time against pages, from the book's model and as IBM measured it."""
    fit = study.fit(calibration("db2-striping"))
    figure, axes = published_curve(db2.library_model, fit, "Our model", "IBM's measurements")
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


def break_even_figure(scored: Scored, counts: Sequence[int]) -> Figure:
    """The size from which striping pays, for each of `counts` stripes."""
    drawn = propagate(
        lambda values: {str(n): break_even_pages(scored.model, values, n) for n in counts},
        scored.fit,
    )
    figure, axes = new_figure("Stripes", "Pages in a commit", height_in=3.3)
    model_line(axes, counts, *band(drawn.values()))
    implied = recompute("db2-striping")["db2-striping.implied.break-even-pages"]
    published_points(axes, db2.STRIPES, implied.value)
    axes.text(3, 75, "Striping helps")
    axes.text(11.5, 12, "Striping hurts")
    axes.set(ylim=(0, 130), xticks=counts)
    return figure


def contention_figure(scored: Scored, online_wait_us: float) -> Figure:
    """The change in the online workload's write time, under both kinds of contention."""
    online, waits_us = published_tests().loc["online"].to_dict(), np.linspace(0, 1500, 16)
    figure, axes = new_figure(
        "Mean wait behind other work (µs)", "Change in write time (%)", height_in=3.3
    )
    for series, label in enumerate(("All stripes wait together", "Each waits separately")):
        test = db2.CommitTest(pages=online["pages"], stripes=db2.STRIPES, waits_apart=bool(series))
        changes = [busy_change(scored, replace(test, wait_us=wait_us)) for wait_us in waits_us]
        model_line(axes, waits_us, changes, label=label, series=series)
    published_points(axes, online_wait_us, online["change"], label="IBM's measurement")
    axes.set_ylim(bottom=0)
    return figure


def contenders_figure(contenders: Contenders) -> Figure:
    """The change in time in the held-out tests, for a reader's model beside its rivals."""
    changes = {
        name: [study.time_changes(figures)[test] for test in HELD_OUT]
        for name, figures in contenders.items()
    }
    names = list(published_tests()["name"][list(HELD_OUT)])
    return contender_dots(names, changes, f"Change in time with {db2.STRIPES} stripes (%)")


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
