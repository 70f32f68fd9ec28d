"""Fit the parameters of a z14, a DS8870 and MQ to the calibration values of the MQ report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ziolab.calibration.estimation import Estimation, estimate
from ziolab.calibration.observations import Observation
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments.mq_zhyperwrite import bar_of, is_measurement
from ziolab.experiments.setups import StudyModel
from ziolab.inference import Fit, Model, Prior, Priors, Values, normal_scores
from ziolab.model import load_parameters

#: The fit's `extremes` move each prior's median down and up by this factor.
PRIOR_SHIFT = 3
PARTS = ("z14", "ds8870", "mq")
_ROUNDS = 5
_COMMITS = 60_000  # With fewer, noise decides where along a flat valley the search ends.


def fit_inputs(calibration: Values) -> dict[str, float]:
    """Select the published measurements that the fit has to match."""
    return {key: figure for key, figure in calibration.items() if is_measurement(key)}


def bar_observations(figures: Values) -> list[Observation]:
    """Turn the heights of the report's bars, given by id, into observations."""
    return [
        Observation(**each, published=figures[each["id"]]) for each in mq.describe_bars(figures)
    ]


def fit(
    calibration: Values,
    model: StudyModel[mq.ChartTest] = mq.library_model,
    priors: Sequence[Prior] = (),
) -> Fit:
    """Fit the model to the report's calibration values, which takes a few seconds.

    The size of the model's error is estimated from the residuals of those values. Each draw then
    gets a separate error of that size for each layout.
    """
    found = _estimate(fit_inputs(calibration), model, priors)
    errors = np.array(list(found.errors.values()))
    # A parameter that the data fix costs one degree of freedom, and one that they leave costs none.
    used = len(found.priors) - np.trace(found.posterior.covariance)
    misfit = float(np.sqrt(errors @ errors / (len(errors) - used)))
    named = partial(_in_symbols, own=priors)
    draws = [
        named(draw) | {"seed": n, "site.layout.draw": n, "site.layout.error": misfit}
        for n, draw in enumerate(found.as_fit().draws, 1)
    ]
    extremes = {
        symbol: [named(found.with_prior_moved(key, by)) for by in (1 / PRIOR_SHIFT, PRIOR_SHIFT)]
        for symbol, key in mq.SYMBOLS.items()
        if found.priors[key].factor > 1
    }
    return Fit(named(found.best), draws, extremes, misfit, error_in_draws=True)


def search(
    observed: Values,
    model: StudyModel[mq.ChartTest] = mq.library_model,
    *,
    start: int = 0,
    commits: int = _COMMITS,
    **assumed: int,
) -> dict[str, float]:
    """Find only the best values, with no draws, for trying other readings of the test.

    `assumed` may give other `tasks` or `stripes`. With `start=0` the search begins at the priors'
    medians. Any other number picks a starting point at random from the priors.
    """
    found = _estimate(observed, model, (), start=start, commits=commits, **assumed)
    return _in_symbols(found.best) | assumed


@dataclass(frozen=True)
class _Layout:
    """The bars of one layout of the log, in the form that `estimate` needs."""

    heights: Model
    own: Sequence[Prior]
    source: str = mq.STUDY

    def run(self, values: Values) -> Mapping[str, float]:
        return self.heights(_in_symbols(values, self.own))


def _estimate(
    observed: Values,
    model: StudyModel[mq.ChartTest] = mq.library_model,
    own: Sequence[Prior] = (),
    *,
    start: int = 0,
    **settings: int,
) -> Estimation:
    everything = load_parameters(*PARTS)
    priors = {key: everything[key] for key in mq.SYMBOLS.values()}
    # Left free, a fit may lower the ceiling to mend errors that have other causes.
    drain, floor = priors[mq.SYMBOLS["drain_mb_per_s"]], _sustained_mb_per_s(observed)
    priors[drain.name] = replace(drain, least=floor, value=max(drain.value, 1.1 * floor))
    chosen = Priors([*priors.values(), load_parameters("site")["site.layout.error"], *own])
    layouts = [
        _Layout(mq.chart_model(bars, model, **{"commits": _COMMITS} | settings), own)
        for bars in mq.by_layout(observed)
    ]
    first = normal_scores(f"start {start}", len(chosen)) if start else None
    return estimate(chosen, layouts, bar_observations(observed), start=first, rounds=_ROUNDS)


def _sustained_mb_per_s(observed: Values) -> float:
    """Return the highest rate that the cache took with two logs. It drains at least this fast."""
    rates = [0.0]
    for key, figure in observed.items():
        if (bar := bar_of(key)).quantity == "log-rate" and bar.logs == 2:
            layout = mq.report_layout({"stripes": 1}, mq.MIRRORS[bar.configuration], bar.logs)
            rates.append(figure * layout.amplification)
    return max(rates)


def _in_symbols(values: Values, own: Sequence[Prior] = ()) -> dict[str, float]:
    named = {symbol: values[key] for symbol, key in mq.SYMBOLS.items()}
    named |= {prior.name: values[prior.name] for prior in own}
    return named | {"tasks": mq.TASKS, "stripes": mq.STRIPES}
