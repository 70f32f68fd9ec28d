"""Describe what is believed about each parameter before any fit, as a lognormal distribution."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ziolab.inference.assumptions import Origin

SCORE_AT_95_PERCENT = 1.645


@dataclass(frozen=True, kw_only=True)
class Prior:
    """What is believed about one parameter before any fit.

    `value` is the median. With 90% probability, the parameter lies within a `factor` of it in
    either direction. Only the excess over `least` is uncertain, so the parameter never falls below
    `least`.

    A parameter that `follows` another is known only relative to that other, and its `value` is then
    the ratio of the two. A parameter that is `held` keeps its prior, whatever the data say.
    """

    name: str
    meaning: str = ""
    unit: str = ""
    origin: Origin = "fitted"
    source: str = ""
    value: float
    factor: float = 1.0
    least: float = 0.0
    follows: str | None = None
    held: bool = False

    def __post_init__(self) -> None:
        floor = 0 if self.follows else self.least
        if not (0 <= floor < self.value < math.inf and 1 <= self.factor < math.inf):
            raise ValueError(f"{self.name} needs a value above {floor:g} and a factor of 1 or more")

    @property
    def log_spread(self) -> float:
        """The standard deviation of the logarithm."""
        return math.log(self.factor) / SCORE_AT_95_PERCENT


class Priors(Mapping[str, Prior]):
    """A set of priors, by name.

    A fit works with each parameter's *score*, which is its distance from the prior's median in
    standard deviations, on a logarithmic scale. Before any fit, every score is standard normal.

    Formula: value = least + exp(x), where x = log(median - least) + log_spread * score. For a
    parameter that follows another, x = the other's x + log(ratio) + log_spread * score.

    >>> from ziolab.inference import Prior, Priors
    >>> about = {"meaning": "", "unit": "µs", "origin": "assumed", "source": "An example"}
    >>> old = Prior(name="old", value=100, factor=2, **about)
    >>> new = Prior(name="new", value=0.8, factor=1.2, follows="old", **about)
    >>> {name: round(value) for name, value in Priors([old, new]).values_at([1.645, 0]).items()}
    {'old': 200, 'new': 160}
    """

    def __init__(self, priors: Iterable[Prior]) -> None:
        self._priors: dict[str, Prior] = {}
        for prior in priors:
            if self._priors.setdefault(prior.name, prior) != prior:
                raise ValueError(f"{prior.name} is given two different priors: keep one")
            if prior.follows and prior.follows not in self._priors:
                raise ValueError(f"{prior.name} follows {prior.follows}, which must come before it")

    def __getitem__(self, name: str) -> Prior:
        return self._priors[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._priors)

    def __len__(self) -> int:
        return len(self._priors)

    def __or__(self, other: "Priors") -> Self:
        return type(self)([*self.values(), *other.values()])

    @cached_property
    def loadings(self) -> NDArray[np.float64]:
        """The matrix whose row i gives the change in parameter i's x for a unit of each score."""
        rows = dict(zip(self, np.diag([p.log_spread for p in self.values()]), strict=True))
        for prior in self.values():
            if prior.follows:
                rows[prior.name] += rows[prior.follows]
        return np.array(list(rows.values()))

    @property
    def medians(self) -> dict[str, float]:
        """Each parameter's value before any fit."""
        return self.values_at(np.zeros(len(self)))

    def values_at(self, scores: Iterable[float]) -> dict[str, float]:
        """Convert scores, given in the order of the priors, into the parameters' values."""
        excess: dict[str, float] = {}
        for prior, score in zip(self.values(), scores, strict=True):
            median = (
                excess[prior.follows] * prior.value if prior.follows else prior.value - prior.least
            )
            excess[prior.name] = median * math.exp(prior.log_spread * score)
        return {name: self[name].least + above for name, above in excess.items()}
