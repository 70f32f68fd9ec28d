"""Fit the model to the runs that had no delay added, and score it on those that had one.

The runs are those of IBM's four reports on MQ at a distance. The model's rival is a rule of thumb.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, groupby

import numpy as np
import pandas as pd

from ziolab.calibration.estimation import estimate
from ziolab.calibration.observations import Observation
from ziolab.evidence import read_rows
from ziolab.experiments.distance import COMMITS_PER_EXCHANGE, PRODUCT, DelayTest, library_model
from ziolab.experiments.setups import StudyModel
from ziolab.inference import Estimate, Fit, Prior, Priors, Values
from ziolab.model import load_parameters
from ziolab.validation.rules import VALUE_TOLERANCE

__all__ = [
    "AIM_PERCENT",
    "DelayFigure",
    "DelayTest",
    "compare_delayed",
    "describe_figures",
    "fit_undelayed",
    "load_delay_figures",
    "round_trips_needed",
]

Physics = StudyModel[DelayTest]

#: The median error on rates, in percent, that was named as the aim before any prediction.
AIM_PERCENT = 12
# The Linux report repeats a few of its own runs, and their rates differ by about a tenth.
_FIGURE_ERROR = 0.1
_TRIPS_TRIED = np.array([0.5, 0.75, 1, 1.5, 2, 3])


@dataclass(frozen=True, kw_only=True)
class DelayFigure:
    """One published figure, with its run and its side of the split.

    A figure is `guided` if it helped us to choose the model's mechanism.
    """

    id: str
    source: str
    locator: str
    test: DelayTest
    quantity: str
    published: float
    resolution: float
    basis: str
    curve: str
    reason: str
    guided: bool = False


@dataclass(frozen=True)
class _Rig:
    """The runs on one rig, in the form that `estimate` needs."""

    source: str
    figures: Sequence[DelayFigure]
    model: Physics

    def run(self, values: Values) -> Mapping[str, float]:
        return model_figures(self.figures, values, self.model)


def load_delay_figures(basis: str | None = None) -> list[DelayFigure]:
    """The figures of `data/distance`, or only those with this basis, such as "predicted"."""
    split = {row["id"]: row for row in read_rows("distance/split.csv")}
    figures = [_figure(row | split[row["id"]]) for row in read_rows("distance/measurements.csv")]
    return [figure for figure in figures if basis in (None, figure.basis)]


def _figure(row: Mapping[str, str]) -> DelayFigure:
    test = DelayTest(
        rig=row["rig"],
        size_bytes=float(row["bytes"]),
        requesters=int(float(row["requesters"] or 0)),
        delay_us=float(row["delay_us"]),
        mirrored=row["mirrored"] == "yes",
        paced_per_s=float(row["paced_per_s"] or 0),
    )
    words = {key: row[key] for key in ("id", "source", "locator", "quantity", "basis", "curve")}
    published, resolution = float(row["value"]), float(row["resolution"])
    return DelayFigure(
        test=test,
        published=published,
        resolution=resolution,
        reason=row["reason"],
        guided=row["guided"] == "yes",
        **words,
    )


def model_figures(
    figures: Sequence[DelayFigure], values: Values, model: Physics = library_model
) -> dict[str, float]:
    """The model's value for each figure, under its id. Each run is simulated once."""
    runs = {test: model(values, test) for test in dict.fromkeys(each.test for each in figures)}
    return {each.id: runs[each.test][each.quantity] for each in figures}


def with_test_changed(figures: Sequence[DelayFigure], **changes: object) -> list[DelayFigure]:
    """The same figures, to be modelled with other fields of their `DelayTest`."""
    change = partial(replace, **changes)
    return [replace(each, test=change(each.test)) for each in figures]


def delay_priors() -> Priors:
    """What was believed of the product and the rigs before the fit."""
    return load_parameters(PRODUCT, "rigs")


def fit_undelayed(
    figures: Sequence[DelayFigure],
    rounds: int = 3,
    *,
    model: Physics = library_model,
    priors: Sequence[Prior] = (),
) -> Fit:
    """Fit the product and the rigs. Each draw takes its share of the misfit that is left.

    `model` may take the place of the library's, and `priors` describes any parameters that it adds.
    Raises ValueError if any figure had a delay, since those are held out.
    """
    if delayed := [each.id for each in figures if each.test.delay_us]:
        raise ValueError(f"{delayed[0]} had a delay added, so no fit may use it")
    by_rig = groupby(sorted(figures, key=lambda each: each.test.rig), lambda each: each.test.rig)
    rigs = [_Rig(name, list(members), model) for name, members in by_rig]
    places = defaultdict[str, Iterator[int]](count)
    observations = [
        Observation(
            id=each.id,
            source=each.test.rig,
            curve=each.curve,
            measured=each.quantity,
            published=each.published,
            resolution=each.resolution,
            place=next(places[each.curve]),
            error=_FIGURE_ERROR,
        )
        for each in figures
    ]
    every = Priors(
        [*delay_priors().values(), load_parameters("site")["site.layout.error"], *priors]
    )
    found = estimate(every, rigs, observations, rounds=rounds)
    misfit = float(np.sqrt(np.mean(np.square(list(found.errors.values())))))
    draws = [{**draw, "site.layout.error": misfit} for draw in found.as_fit().draws]
    return Fit(found.best, draws, {}, misfit, error_in_draws=True)


def compare_delayed(fit: Fit, model: Physics = library_model) -> pd.DataFrame:
    """A row for each fitted or held-out figure, with our value, its 90% range and the rule's value.

    Errors are in percent of the published figure.
    """
    everything = load_delay_figures()
    figures = [each for each in everything if each.basis in ("calibrated", "predicted")]
    runs = [model_figures(figures, values, model) for values in (fit.values, *fit.draws)]
    table = describe_figures(figures)
    ours = [Estimate.of(np.array([run[each.id] for run in runs])) for each in figures]
    table[["ours", "low", "high"]] = [(each.value, each.low, each.high) for each in ours]
    table["rule"] = [add_the_round_trip(each, everything) for each in figures]
    return with_errors(table)


def with_errors(table: pd.DataFrame) -> pd.DataFrame:
    """Add the errors of the model and of the rule, and whether each figure agrees or is inside."""
    published, slack = table["published"], table["resolution"]
    for name in ("ours", "rule"):
        table[f"{name}_error"] = 100 * (table[name] / published - 1)
    table["agrees"] = (table["ours"] - published).abs() <= VALUE_TOLERANCE * published + slack
    table["inside"] = published.between(table["low"] - slack, table["high"] + slack)
    return table


def describe_figures(figures: Sequence[DelayFigure]) -> pd.DataFrame:
    """The published figures as a table, with a column for each setting of their runs."""
    settings = ("rig", "mirrored", "size_bytes", "requesters", "paced_per_s", "delay_us")
    rows = [vars(each) | {key: getattr(each.test, key) for key in settings} for each in figures]
    return pd.DataFrame(rows).drop(columns="test").set_index("id")


def add_the_round_trip(figure: DelayFigure, everything: Sequence[DelayFigure]) -> float:
    """The rival: start from the nearest run with no delay, and add round trips to each commit.

    A lone requester's commit pays one. Under load a commit pays two, since it waits for the write
    under way and then for its own. A log rate counts no commits, so there each write pays one.
    """
    if not figure.test.delay_us:
        return figure.published
    test = figure.test
    added_us = COMMITS_PER_EXCHANGE * (1 if test.requesters <= test.logs else 2) * test.delay_us

    def undelayed(quantity: str) -> DelayFigure:
        # A report may give the best of several numbers of requesters, or a rate in place of a time.
        like = replace(test, delay_us=0)
        return min(
            (
                each
                for each in everything
                if each.quantity in (quantity, "exchanges_per_s")
                and replace(each.test, requesters=test.requesters) == like
            ),
            key=lambda each: (
                each.quantity != quantity,
                abs(each.test.requesters - test.requesters),
                each.locator != figure.locator,
            ),
        )

    before = undelayed(figure.quantity)
    match figure.quantity:
        case "exchange_us" if before.quantity == "exchanges_per_s":
            return 1e6 * before.test.requesters / before.published + added_us
        case "exchange_us":
            return before.published + added_us
        case "exchanges_per_s" if test.paced_per_s:
            exchange_us = undelayed("exchange_us").published + added_us
            return min(before.published, 1e6 * test.requesters / exchange_us)
        case "exchanges_per_s":
            exchange_us = 1e6 * before.test.requesters / before.published + added_us
            return 1e6 * test.requesters / exchange_us
        case "write_us":
            return before.published + test.delay_us
        case "log_mb_per_s":
            write_bytes = 1000 * undelayed("write_kb").published
            return write_bytes / (write_bytes / before.published + test.delay_us)
    return before.published


def round_trips_needed(
    figures: Sequence[DelayFigure], values: Values, model: Physics = library_model
) -> list[float]:
    """For each figure, the round trips for each write with which the model would have matched it.

    This is worked out with the answer in hand, so it is a diagnosis and not a prediction.
    Assumes: the figure rises or falls steadily with the delay, as a rate or a time does.
    """
    tried = [
        model_figures(with_test_changed(figures, round_trips=n), values, model)
        for n in _TRIPS_TRIED
    ]

    def needed(figure: DelayFigure) -> float:
        power = -1 if figure.quantity.endswith("_per_s") else 1  # Times are linear in the delay.
        times = [run[figure.id] ** power for run in tried]
        return float(np.interp(figure.published**power, times, _TRIPS_TRIED))

    return [needed(each) for each in figures]
