"""Compare the MQ fit's normal approximation with a sampler of its posterior. It takes minutes.

The sampler is Metropolis-Hastings, with Crank-Nicolson proposals around the approximation.
"""

from unittest import mock

import numpy as np

from ziolab.experiments.mq_zhyperwrite import CHARTS, chart_model, curve_ids
from ziolab.inference import find_mode
from ziolab.inference.laplace import _cost
from ziolab.studies.mq_zhyperwrite import fitting
from ziolab.validation import calibration

STEPS, KEPT, STRIDE = 8000, 200, 0.35


def main() -> None:
    observed = fitting.fit_inputs(calibration("mq-zhyperwrite"))
    with mock.patch("ziolab.calibration.estimation.find_mode", wraps=find_mode) as search:
        found = fitting._estimate(observed, commits=10_000)
    residuals, random = search.call_args.args[0], np.random.default_rng(0)
    size = len(found.priors)
    # The fit holds such a parameter at its prior, so the sampler must not learn it either.
    free = np.array([not prior.held for prior in found.priors.values()])

    def surprise(point: np.ndarray) -> float:
        scores = found.posterior.draws(point[None])[0]
        return _cost(scores, residuals(scores)) - point @ point / 2

    point, chain, moves = np.zeros(size), [], 0
    now = surprise(point)
    for _ in range(STEPS):
        tried = np.sqrt(1 - STRIDE**2) * point + STRIDE * random.normal(size=size) * free
        if np.log(random.random()) < now - (then := surprise(tried)):
            point, now, moves = tried, then, moves + 1
        chain.append(point)

    model = chart_model([key for chart in CHARTS[:3] for key in curve_ids(chart, "zhyperwrite")])

    def bars(points: np.ndarray) -> np.ndarray:
        drawn = (found.priors.values_at(scores) for scores in found.posterior.draws(points))
        return np.log([list(model(fitting._in_symbols(values)).values()) for values in drawn])

    sampled = bars(np.array(chain[STEPS // 10 :: STEPS // KEPT]))
    normal = bars(random.normal(size=(KEPT, size)) * free)
    widths = normal.std(axis=0) / sampled.std(axis=0)
    shifts = abs(normal.mean(axis=0) - sampled.mean(axis=0))
    print(f"The sampler accepted {moves / STEPS:.0%} of {STEPS} steps. Over zHyperWrite's bars:")
    print(f"ratio of widths: {np.median(widths):.2f} ({widths.min():.2f} to {widths.max():.2f})")
    print(
        f"gap between the means: {np.median(shifts):.1%} at the median, {shifts.max():.1%} at most"
    )


if __name__ == "__main__":
    main()
