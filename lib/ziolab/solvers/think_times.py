"""Tabulate the gamma distribution from which the simulator draws think times."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SLICES = 4096
_CELLS = 1024
_NEGLIGIBLE = 36  # The density is ignored once it has fallen by e to this power.


@lru_cache(maxsize=256)
def think_factors(variation: float) -> Array:
    """Return the mean of each equally likely slice of a gamma distribution whose own mean is 1.

    Neither NumPy nor the standard library has its quantiles, so we integrate its density. With
    shape k, the logarithm y of a factor has a density g(y) in proportion to exp(k (y - exp y)).
    Integration by parts then gives a slice's mean as 1 less the rise of g across it, over k times
    its chance.
    """
    if variation < 1e-3:
        return np.ones(SLICES)
    shape = variation**-2
    nodes, weights = np.polynomial.legendre.leggauss(4)

    def density(logs: Array) -> Array:
        return np.exp(shape * (logs - np.expm1(logs)))

    def areas(starts: Array, ends: Array) -> Array:
        halves = (ends - starts) / 2
        return np.asarray(halves * (weights @ density(starts + np.outer(1 + nodes, halves))))

    reach = _NEGLIGIBLE / shape + math.sqrt(2 * _NEGLIGIBLE / shape)
    top = math.log1p(reach)  # The density falls fastest here, so the cells are narrowest.
    grid = top - np.expm1(np.linspace(math.log1p(top + reach), 0, _CELLS + 1))
    below = np.append(0, np.cumsum(areas(grid[:-1], grid[1:])))
    wanted = below[-1] * np.arange(1, SLICES) / SLICES
    cells, edges = np.searchsorted(below, wanted) - 1, np.interp(wanted, below, grid)
    for _ in range(3):  # Newton's method.
        edges -= (below[cells] + areas(grid[cells], edges) - wanted) / density(edges)
    rises = np.diff(density(edges), prepend=0, append=0) / below[-1]
    return np.asarray(np.maximum(1 - SLICES * rises / shape, 0))
