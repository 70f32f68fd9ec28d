"""Fit a model by least squares on relative errors, and refit it to measure the uncertainty."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from ziolab.inference.assumptions import (
    Origin,
    Parameter,
    Values,
    central_values,
    sample_assumptions,
)
from ziolab.inference.priors import Prior

#: A function that takes the values of parameters, and returns its outputs by name.
Model = Callable[[Values], Mapping[str, float]]
# While the misfit is being measured, the priors pull only as if the model had this error.
_SLIGHT_ERROR = 0.01


@dataclass(frozen=True)
class Fit:
    """The best value of every parameter, and other sets of values that the evidence allows.

    Each of the `draws` is one such set. `calibrate` makes them by fitting again, with sampled
    assumptions and resampled errors. `extremes` holds two more fits for each assumption, one at
    each end of its range.

    `misfit` is the standard deviation of the logarithm of the model's own error. If
    `error_in_draws` is true, the draws already apply that error to the model's inputs, so
    `propagate` adds none to the outputs.
    """

    values: Values
    draws: Sequence[Values]
    extremes: Mapping[str, Sequence[Values]]
    misfit: float
    error_in_draws: bool = False


def log_residuals(model: Model, values: Values, observed: Values) -> NDArray[np.float64]:
    """Return log(model / observed) for each observed value, in the order of `observed`."""
    modelled = model(values)
    return np.log([modelled[name] / figure for name, figure in observed.items()])


def refine(
    model: Model,
    observed: Values,
    parameters: Sequence[Parameter],
    start: Values,
    *,
    step: float = 1e-6,
    max_steps: int = 100,
) -> dict[str, float]:
    """Improve the fitted parameters by least squares, beginning from the values in `start`.

    The other parameters keep their values. `step` is the relative step with which derivatives are
    estimated. A simulated model is noisy, so it needs a step of a few percent.
    """
    free = [parameter for parameter in parameters if parameter.origin == "fitted"]
    if not free:
        return dict(start)
    names = [parameter.name for parameter in free]
    low, high, usual = np.array([(p.low, p.high, abs(p.value) or p.high - p.low) for p in free]).T

    # The search moves 1 + (x - low) / usual. A step relative to x itself would shrink to nothing
    # near a small bound, and leave the parameter stuck there.
    def merged(point: NDArray[np.float64]) -> dict[str, float]:
        moved = np.clip(low + (point - 1) * usual, low, high)
        return {**start, **dict(zip(names, moved.tolist(), strict=True))}

    def residuals(point: NDArray[np.float64]) -> NDArray[np.float64]:
        return log_residuals(model, merged(point), observed)

    from scipy.optimize import least_squares  # It is slow to import, and a plan fits nothing.

    span = (high - low) / usual
    result = least_squares(
        residuals,
        1 + np.clip(([start[name] for name in names] - low) / usual, 0, span),
        bounds=(np.ones(len(free)), 1 + span),
        x_scale=span,
        diff_step=np.full(len(free), step),
        max_nfev=max_steps,
    )
    return merged(result.x)


def calibrate(
    model: Model,
    observed: Values,
    parameters: Sequence[Parameter],
    *,
    start: Values | None = None,
    other_starts: Sequence[Values] = (),
    misfit: float | None = None,
    draws: int = 64,
    step: float = 1e-6,
    max_steps: int = 100,
    seed: int = 0,
) -> Fit:
    """Fit `model` to the `observed` values, and estimate the uncertainty of the fit.

    The observed values must be positive, and must not include any that are held out for testing.

    The misfit is the standard deviation of the residuals, allowing for the number of fitted
    parameters. If there are no more observations than fitted parameters, it cannot be estimated, so
    you must pass `misfit`. With a noisy model a search tends to end near its start, so the draws
    begin in turn from the best fit and from each of `other_starts`.

    >>> from ziolab.inference import Parameter, calibrate
    >>> slope = Parameter("slope", "us/page", "fitted", 1, 0, 10, "time for each page")
    >>> line = lambda v: {"two": 2 * v["slope"], "four": 4 * v["slope"]}
    >>> round(calibrate(line, {"two": 6, "four": 12}, [slope], draws=2).values["slope"], 3)
    3.0
    """
    if not all(figure > 0 for figure in observed.values()):
        raise ValueError("every observed value must be positive, since errors are relative")

    def refit(targets: Values, origin: Values) -> dict[str, float]:
        return refine(model, targets, parameters, origin, step=step, max_steps=max_steps)

    best = refit(observed, {**central_values(parameters), **(start or {})})
    if misfit is None:
        spare = len(observed) - sum(parameter.origin == "fitted" for parameter in parameters)
        if spare < 1:
            raise ValueError("no observed value is left over to measure the misfit; pass one in")
        misfit = float(np.sqrt(np.sum(log_residuals(model, best, observed) ** 2) / spare))

    errors = np.random.default_rng(seed).lognormal(0, misfit, (draws, len(observed)))
    targets = [dict(zip(observed, row, strict=True)) for row in errors * list(observed.values())]
    origins = cycle([best, *other_starts])
    redrawn = [
        refit(target, {**next(origins), **assumed})
        for target, assumed in zip(
            targets, sample_assumptions(parameters, draws, seed), strict=True
        )
    ]
    extremes = {
        p.name: [refit(observed, best | {p.name: end}) for end in (p.low, p.high)]
        for p in parameters
        if p.is_uncertain
    }
    return Fit(best, redrawn, extremes, misfit)


def calibrate_with_priors(
    model: Model,
    observed: Values,
    parameters: Sequence[Parameter],
    priors: Sequence[Prior],
    *,
    misfit: float | None = None,
    draws: int = 64,
) -> Fit:
    """Fit as `calibrate` does, with further parameters that each have a prior.

    A prior counts as one more observation, of its own median, weighted so that an error of one
    `misfit` is one standard deviation of the prior. The draws then follow the prior wherever the
    data say nothing.
    """
    free = [prior for prior in priors if prior.factor > 1]
    every = [*parameters, *map(_searched, priors)]
    targets = {**observed, **{f"prior of {prior.name}": 1.0 for prior in free}}

    def with_priors(error: float, values: Values) -> dict[str, float]:
        pulls = {
            f"prior of {p.name}": _over_median(p, values[p.name]) ** (error / p.log_spread)
            for p in free
        }
        return {**model(values), **pulls}

    if free and misfit is None:
        misfit = calibrate(partial(with_priors, _SLIGHT_ERROR), targets, every, draws=0).misfit
    return calibrate(partial(with_priors, misfit or 0), targets, every, misfit=misfit, draws=draws)


def _over_median(prior: Prior, value: float) -> float:
    return (value - prior.least) / (prior.value - prior.least)


def _searched(prior: Prior) -> Parameter:
    """The bounds lie five standard deviations out, so that they seldom limit the search."""
    low, high = (prior.least + (prior.value - prior.least) * prior.factor**n for n in (-3, 3))
    origin: Origin = "fitted" if prior.factor > 1 else "specified"
    ends = min(low, prior.value), max(high, prior.value)
    return Parameter(prior.name, prior.unit, origin, prior.value, *ends, prior.meaning)
