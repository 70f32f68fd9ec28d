"""Turn the uncertainty of a fit into 90% intervals for a model's outputs."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ziolab.inference.fitting import Fit, Model
from ziolab.normal import normal_quantiles

Samples = NDArray[np.float64]
"""One quantity: its best value first, then its draws. Arithmetic on these keeps that order."""

_ERRORS_PER_DRAW = 16


@dataclass(frozen=True)
class Estimate:
    """A best value and its 90% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: Samples) -> "Estimate":
        """Summarise samples, whose first element is the best value and whose others are draws."""
        best = float(samples[0])
        draws = samples[1:] if len(samples) > 1 else samples
        # With few draws, only these positions leave a twentieth of new cases beyond each end.
        low, high = np.quantile(draws, [0.05, 0.95], method="weibull")
        return cls(best, min(best, float(low)), max(best, float(high)))


def propagate(
    model: Model, fit: Fit, *, curve_of: Callable[[str], str] = str
) -> dict[str, Samples]:
    """Run `model` at the best values and at every draw, and return samples of each output.

    The model's own error is applied as a factor on each output. So `model` should return times,
    rates and costs, and you should compute changes and ratios from the samples afterwards. Outputs
    with the same `curve_of(name)` get the same error, since a model that is too high at one point
    of a curve is too high at the next. No error is added if the fit has `error_in_draws`, as every
    fit of a log does.
    """
    best = model(fit.values)
    drawn = [model(values) for values in fit.draws]
    if fit.error_in_draws:
        return {name: np.array([each[name] for each in (best, *drawn)]) for name in best}
    count = len(drawn) * _ERRORS_PER_DRAW
    errors = np.exp(fit.misfit * normal_quantiles(count))

    def samples(name: str) -> Samples:
        # Seeding by name keeps an interval the same whatever else the model returns.
        shuffled = np.random.default_rng(zlib.crc32(curve_of(name).encode())).permutation(errors)
        repeated = np.repeat([outputs[name] for outputs in drawn], _ERRORS_PER_DRAW)
        return np.concatenate([[best[name]], repeated * shuffled])

    return {name: samples(name) for name in best}
