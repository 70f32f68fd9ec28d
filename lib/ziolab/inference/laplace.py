"""Find the most probable parameters, and approximate the posterior by a normal distribution."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ziolab.normal import normal_quantiles

Floats = NDArray[np.float64]

DEGREES_OF_FREEDOM = 4  # Student's t with tails this heavy lets a fit leave a wild figure alone.
_LONGEST_STEP = 1.5  # In scores. The model is far from linear over more.
_STEPS_A_ROUND = 6
_ROUNDS_TO_SETTLE = 2
_NOISE = 2.0  # In log probability. A simulation's noise can raise the cost on a good step.
_FIRST_PRECISION = 16.0  # The first slopes span a quarter of what later ones would at the priors.
_REWEIGHTINGS = 30


@dataclass(frozen=True, kw_only=True, eq=False)
class Posterior:
    """A normal approximation to the posterior distribution of the parameters' scores.

    `scores` is the most probable point, and `precision` is the inverse of the covariance matrix.
    `Priors` explains what a score is.
    """

    scores: Floats
    precision: Floats

    @cached_property
    def covariance(self) -> Floats:
        """The covariance matrix of the scores."""
        return np.asarray(np.linalg.inv(self.precision), dtype=float)

    def draws(self, prior_scores: Floats) -> Floats:
        """Turn draws from the priors, one in each row, into draws from the posterior.

        This uses the symmetric square root of the covariance, so that a score about which the data
        say nothing is left unchanged.
        """
        strengths, axes = np.linalg.eigh(self.precision)
        return np.asarray(self.scores + prior_scores @ (axes / np.sqrt(strengths)) @ axes.T)

    def with_prior_moved(self, index: int, by: float) -> Floats:
        """Estimate the most probable scores, had prior number `index` been centred on `by`.

        The estimate is correct to first order, and needs no new fit.
        """
        return np.asarray(self.scores + by * self.covariance[index])


def normal_scores(label: str, count: int) -> Floats:
    """Return `count` evenly spaced quantiles of the standard normal distribution, shuffled.

    The same `label` always gives the same order.

    >>> from ziolab.inference import normal_scores
    >>> sorted(normal_scores("any name", 3).round(2).tolist())
    [-0.97, 0.0, 0.97]
    """
    quantiles = normal_quantiles(count)
    return np.asarray(np.random.default_rng(zlib.crc32(label.encode())).permutation(quantiles))


def find_mode(
    residuals: Callable[[Floats], Floats],
    slopes: Callable[[Posterior], Floats],
    start: Floats,
    rounds: int = 3,
) -> Posterior:
    """Find the most probable scores by Gauss-Newton steps, and apply Laplace's approximation.

    `residuals` returns the errors, each divided by its own scale. `slopes` returns their
    derivatives. It is given the posterior so far, whose width shows how large a finite difference
    to take. Derivatives are expensive, so each round computes them once and then takes several
    steps.

    Formula: minimise the sum of z^2 / 2 over the scores z, plus the sum of (v + 1) / 2 log(1 + r^2
    / v) over the residuals r, with v = 4.
    Assumes: the residuals are independent, and nearly linear over the posterior's width.
    Source: iteratively reweighted least squares. SciPy's `least_squares` would give the priors
    heavy tails too, and it stops early on a noisy simulation.

    >>> import numpy as np
    >>> from ziolab.inference import find_mode
    >>> found = find_mode(lambda z: 100 * (z - 1), lambda _: 100 * np.eye(1), np.zeros(1))
    >>> round(found.scores.item(), 3)
    1.0
    """
    found = Posterior(scores=start, precision=_FIRST_PRECISION * np.eye(len(start)))
    scores, errors = start, residuals(start)
    settled: list[Floats] = []
    for number in range(rounds):
        # Once the search has settled, the mean of the slopes has less noise than the latest.
        settled = [*settled[: max(number - _ROUNDS_TO_SETTLE, 0)], slopes(found)]
        jacobian, share = np.mean(settled, axis=0), 1.0
        for _ in range(_STEPS_A_ROUND):
            move, precision = _linear_step(scores, errors, jacobian)
            tried = scores + share * move / max(1, np.abs(move).max() / _LONGEST_STEP)
            if _cost(tried, tried_errors := residuals(tried)) < _cost(scores, errors) + _NOISE:
                scores, errors = tried, tried_errors
            else:
                share /= 2
        found = Posterior(scores=scores, precision=precision)
    return found


def _cost(scores: Floats, errors: Floats) -> float:
    surprise = (DEGREES_OF_FREEDOM + 1) * np.log1p(errors**2 / DEGREES_OF_FREEDOM)
    return float(scores @ scores + surprise.sum()) / 2


def _linear_step(scores: Floats, errors: Floats, jacobian: Floats) -> tuple[Floats, Floats]:
    """Return the step that would be best if the model were linear, and the precision after it."""
    move, weights = np.zeros_like(scores), np.ones_like(errors)
    for _ in range(_REWEIGHTINGS):
        precision = np.eye(len(scores)) + jacobian.T @ (weights[:, None] * jacobian)
        move = -np.linalg.solve(precision, scores + jacobian.T @ (weights * errors)).astype(float)
        weights = (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + (errors + jacobian @ move) ** 2)
    # Heavy tails make the log probability flatter than its weights alone suggest.
    share = (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM + 3)
    return move, np.eye(len(scores)) + share * jacobian.T @ (weights[:, None] * jacobian)
