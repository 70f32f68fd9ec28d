"""Choose the sample requests that stand for all that can happen on a path.

A thousand equally likely samples would miss a stall that comes once in a million requests. So both
sides of every choice get plenty of samples, and each sample carries the chance that it stands for.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from ziolab.normal import normal_quantiles
from ziolab.paths.times import Array, slice_means

Mask = NDArray[np.bool_]
Ranks = NDArray[np.intp]
#: The number of a choice, and whether its usual side is meant. None is outside every choice.
Branch = tuple[int, bool] | None

USUAL_SAMPLES = 256
_FEW_SETS, _MOST_SETS, _MOST_CHOICES = 16, 256, 2048
_MOST_SWEEPS = 200
_TAIL = 64
_MOST_FACTORS_KEPT = 1 << 16
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2  # Its multiples fall evenly between whole numbers.


@dataclass(frozen=True)
class Choice:
    """A random choice that a request meets, if it goes down the branch that holds it."""

    share: float
    within: Branch


class Samples:
    """At least `count` requests, each with its way through the `choices` and its chance.

    If there are no choices, the samples are equally likely and `chances` is None.
    """

    def __init__(self, count: int, choices: tuple[Choice, ...] = ()) -> None:
        if len(choices) > _MOST_CHOICES:
            raise ValueError(f"a request may meet at most {_MOST_CHOICES} random choices")
        # A few choices get a full set of samples for each combination, and many get one each.
        sets = min(2 ** len(choices), max(len(choices), _FEW_SETS), _MOST_SETS)
        self.count = max(count, USUAL_SAMPLES * sets)
        self.choices = choices
        self.chances: Array | None = None
        self._in_branch: dict[Branch, Mask] = {None: np.ones(self.count, bool)}
        # Samples that have made the same choices are in one group.
        self._groups: Ranks = np.zeros(self.count, np.intp)
        # One path is walked several times, for its times and for its demands.
        self._factors: dict[tuple[float, int, Branch], Array] = {}
        if choices:
            self.chances = self._balanced(self._choose())

    def in_branch(self, branch: Branch) -> Mask:
        return self._in_branch[branch]

    def mean(self, values: Array) -> Array:
        """Average each row, which has a column for each sample or one for them all."""
        if self.chances is None or values.shape[1] == 1:
            return np.asarray(values.mean(axis=1))
        return values @ self.chances

    def lognormal(self, variation: float, stream: int, branch: Branch) -> Array:
        """Give each sample a factor, with a mean of 1 and this coefficient of variation."""
        # The slowest of many stripes would otherwise see the same few points of the tail.
        shift = (stream - 1) * _GOLDEN_RATIO if self.count > USUAL_SAMPLES else 0
        place = min(max((0.5 + shift) % 1, 0.01), 0.99)
        key = variation, stream, branch
        if (factors := self._factors.get(key)) is None:
            factors = self.dealt(_lognormal_factors(variation, self.count, place), stream, branch)
            if (len(self._factors) + 1) * self.count > _MOST_FACTORS_KEPT:
                self._factors = {}
            self._factors[key] = factors
        return factors

    def dealt(self, values: Array, stream: int, branch: Branch) -> Array:
        """Deal equally likely, rising `values` to the samples in a branch, and keep their mean.

        Each `stream` has its own fixed shuffle, so a path always gives the same times.
        """
        shuffle = _shuffle(stream, self.count)
        if self.chances is None:
            if len(values) != self.count:
                values = slice_means(values, np.ones(len(values)), np.ones(self.count))
            return values[shuffle]
        ranks, sizes = _ranks_in_groups(self._groups, shuffle)
        order = np.argsort((ranks + np.random.default_rng(stream).random(self.count)) / sizes)
        order = order[self.in_branch(branch)[order]]
        dealt = np.zeros(self.count)
        dealt[order] = slice_means(values, np.ones(len(values)), self.chances[order])
        return dealt

    def _choose(self) -> Array:
        """Send each sample down one side of each choice, and return the samples' chances."""
        random, chances = np.random.default_rng(0), np.ones(self.count)
        inside = _choices_inside(self.choices)
        for number, choice in enumerate(self.choices):
            here = self.in_branch(choice.within)
            is_usual = np.full(self.count, choice.share == 1)
            if 0 < choice.share < 1 and here.any():
                # Each side gets enough samples for itself, and for the choices inside it.
                needs = [1 + inside.get((number, side), 0) for side in (True, False)]
                room = max(sum(needs), (len(self.choices) + 1) * here.mean())
                tried = min(max(choice.share, needs[0] / room), 1 - needs[1] / room)
                # A large group is divided exactly, and a small one by lot.
                ranks, sizes = _ranks_in_groups(self._groups, random.permutation(self.count))
                is_large = sizes * min(tried, 1 - tried) >= 1
                sent = np.where(is_large, np.rint(sizes * tried) / sizes, tried)
                lots = np.where(is_large, (ranks + 0.5) / sizes, random.random(self.count))
                is_usual = lots < sent
                weights = np.where(is_usual, choice.share / sent, (1 - choice.share) / (1 - sent))
                chances *= np.where(here, weights, 1)
                if is_usual[here].all() or not is_usual[here].any():
                    raise ValueError("this path nests too many random choices: merge some of them")
            self._in_branch[number, True] = here & is_usual
            self._in_branch[number, False] = here & ~is_usual
            self._groups = np.unique(2 * self._groups + (here & is_usual), return_inverse=True)[1]
        return np.asarray(chances / chances.sum())

    def _balanced(self, chances: Array) -> Array:
        """Take out the luck of the lots, by scaling each choice in turn to its exact share."""
        for _ in range(_MOST_SWEEPS):
            before = chances.copy()
            for number, choice in enumerate(self.choices):
                usual, other = (self.in_branch((number, side)) for side in (True, False))
                usual_chance, other_chance = chances @ usual, chances @ other
                if usual_chance and other_chance:
                    chances[usual] *= choice.share * (1 + other_chance / usual_chance)
                    chances[other] *= (1 - choice.share) * (1 + usual_chance / other_chance)
            if np.allclose(chances, before, rtol=1e-10, atol=0):
                break
        return chances


samples_for = lru_cache(maxsize=40)(Samples)  # Each of a plan's draws may have its own share.


@lru_cache(maxsize=16)
def _lognormal_factors(variation: float, count: int, place: float) -> Array:
    scores = np.append(normal_quantiles(count)[:-_TAIL], _tail_scores(count, place))
    factors = np.exp(math.sqrt(math.log1p(variation**2)) * scores)
    return np.asarray(factors / factors.mean())


@lru_cache(maxsize=512)
def _tail_scores(count: int, place: float) -> Array:
    """In the tail, take the point at `place` in each equally likely slice, and not the middle."""
    quantile = NormalDist().inv_cdf
    return np.array([-quantile((rank + place) / count) for rank in reversed(range(_TAIL))])


def _choices_inside(choices: tuple[Choice, ...]) -> dict[Branch, int]:
    counts: dict[Branch, int] = {}
    for choice in choices:
        branch = choice.within
        while branch:
            counts[branch] = counts.get(branch, 0) + 1
            branch = choices[branch[0]].within
    return counts


@lru_cache(maxsize=512)
def _shuffle(stream: int, count: int) -> Ranks:
    return np.random.default_rng(stream).permutation(count)


def _ranks_in_groups(groups: Ranks, shuffle: Ranks) -> tuple[Ranks, Ranks]:
    """Return each sample's place in its group under a shuffle, and the size of that group."""
    sizes = np.bincount(groups)
    places = np.argsort(np.argsort(groups * len(groups) + shuffle))
    return places - (np.cumsum(sizes) - sizes)[groups], sizes[groups]
