"""The standard normal distribution, cut into equally likely slices."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray


@lru_cache(maxsize=32)
def normal_quantiles(count: int) -> NDArray[np.float64]:
    """Return the median of each of `count` equally likely slices, in rising order."""
    quantile = NormalDist().inv_cdf
    scores = np.array([quantile((rank + 0.5) / count) for rank in range(count)])
    scores.flags.writeable = False  # Every caller shares it.
    return scores
