"""Fit the parameters of a z14, a DS8870 and MQ to the calibration values of the MQ report."""

from dataclasses import replace

import numpy as np

from ziolab.calibration.estimation import Estimation, estimate
from ziolab.calibration.observations import Observation
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments.mq_zhyperwrite import bar_of, bar_setups, is_measurement
from ziolab.inference import Fit, Priors, Values, normal_scores
from ziolab.model import ALL_MECHANISMS, Mechanisms, load_parameters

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


def fit(calibration: Values) -> Fit:
    """Fit the model to the report's calibration values, which takes a few seconds.

    The size of the model's error is estimated from the residuals of those values. Each draw then
    gets a separate error of that size for each layout.
    """
    found = _estimate(fit_inputs(calibration))
    errors = np.array(list(found.errors.values()))
    # A parameter that the data fix costs one degree of freedom, and one that they leave costs none.
    used = len(found.priors) - np.trace(found.posterior.covariance)
    misfit = float(np.sqrt(errors @ errors / (len(errors) - used)))
    draws = [
        _in_symbols(draw) | {"seed": n, "site.layout.draw": n, "site.layout.error": misfit}
        for n, draw in enumerate(found.as_fit().draws, 1)
    ]
    extremes = {
        symbol: [
            _in_symbols(found.with_prior_moved(key, by)) for by in (1 / PRIOR_SHIFT, PRIOR_SHIFT)
        ]
        for symbol, key in mq.SYMBOLS.items()
        if found.priors[key].factor > 1
    }
    return Fit(_in_symbols(found.best), draws, extremes, misfit, error_in_draws=True)


def search(
    observed: Values,
    *,
    tasks: int = mq.TASKS,
    stripes: int = mq.STRIPES,
    mechanisms: Mechanisms = ALL_MECHANISMS,
    start: int = 0,
    commits: int = _COMMITS,
) -> dict[str, float]:
    """Find only the best values, with no draws, for trying other readings of the test.

    With `start=0` the search begins at the priors' medians. Any other number picks a starting point
    at random from the priors.
    """
    found = _estimate(observed, tasks, stripes, mechanisms, start, commits)
    return _in_symbols(found.best) | {"tasks": tasks, "stripes": stripes}


def _estimate(
    observed: Values,
    tasks: int = mq.TASKS,
    stripes: int = mq.STRIPES,
    mechanisms: Mechanisms = ALL_MECHANISMS,
    start: int = 0,
    commits: int = _COMMITS,
) -> Estimation:
    everything = load_parameters(*PARTS)
    priors = {key: everything[key] for key in mq.SYMBOLS.values()}
    # Left free, a fit may lower the ceiling to mend errors that have other causes.
    drain, floor = priors[mq.SYMBOLS["drain_mb_per_s"]], _sustained_mb_per_s(observed)
    priors[drain.name] = replace(drain, least=floor, value=max(drain.value, 1.1 * floor))
    chosen = Priors([*priors.values(), load_parameters("site")["site.layout.error"]])
    return estimate(
        chosen,
        bar_setups(observed, tasks, stripes, mechanisms, commits),
        bar_observations(observed),
        fixed=everything.medians | mq.NO_COST_OF_STRIPES,
        start=normal_scores(f"start {start}", len(chosen)) if start else None,
        rounds=_ROUNDS,
    )


def _sustained_mb_per_s(observed: Values) -> float:
    """Return the highest rate that the cache took with two logs. It drains at least this fast."""
    rates = [0.0]
    for key, figure in observed.items():
        if (bar := bar_of(key)).quantity == "log-rate" and bar.logs == 2:
            layout = mq.report_layout({"stripes": 1}, mq.MIRRORS[bar.configuration], bar.logs)
            rates.append(figure * layout.amplification)
    return max(rates)


def _in_symbols(values: Values) -> dict[str, float]:
    named = {symbol: values[key] for symbol, key in mq.SYMBOLS.items()}
    return named | {"tasks": mq.TASKS, "stripes": mq.STRIPES}
