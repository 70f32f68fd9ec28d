"""Model parameters, each with a unit, bounds and an origin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

Origin = Literal["specified", "stated", "assumed", "fitted"]
#: Numbers by name, such as the values of a model's parameters.
Values = Mapping[str, float]


@dataclass(frozen=True)
class Parameter:
    """One number that a model needs, with its unit, its bounds and its origin.

    A `specified` value comes from a standard or from a product's documentation. A `stated` value
    comes from the publication under test. An `assumed` value is a best guess, and the truth may lie
    anywhere from `low` to `high`. For a `fitted` parameter, the search starts at `value` and stays
    within the bounds.
    """

    name: str
    unit: str
    origin: Origin
    value: float
    low: float
    high: float
    meaning: str

    def __post_init__(self) -> None:
        if not self.low <= self.value <= self.high:
            raise ValueError(f"{self.name} = {self.value} is outside {self.low} to {self.high}")

    @property
    def is_uncertain(self) -> bool:
        """Whether the parameter has a range and is not fitted, so that intervals must sample it."""
        return self.origin != "fitted" and self.low < self.high


def central_values(parameters: Sequence[Parameter]) -> dict[str, float]:
    """Return the `value` of each parameter, by name."""
    return {parameter.name: parameter.value for parameter in parameters}


def sample_assumptions(
    parameters: Sequence[Parameter], count: int, seed: int = 0
) -> list[dict[str, float]]:
    """Draw `count` sets of values for the uncertain parameters, by Latin hypercube sampling.

    Half of the draws fall evenly between `low` and `value`, and half between `value` and `high`,
    so the best guess is the median even when its range is lopsided.
    """
    uncertain = [parameter for parameter in parameters if parameter.is_uncertain]
    if not uncertain:
        return [{} for _ in range(count)]
    from scipy.stats import qmc  # It is slow to import, and a plan does not need it.

    points = qmc.LatinHypercube(len(uncertain), rng=seed).random(count)
    return [
        {
            p.name: float(np.interp(share, [0, 0.5, 1], [p.low, p.value, p.high]))
            for p, share in zip(uncertain, point, strict=True)
        }
        for point in points
    ]
