"""Solve one equation in one unknown, where each evaluation is a slightly noisy simulation."""

import math
from collections.abc import Callable

_LARGEST_MISS = 10.0  # A saturated log misses by infinity, from which nothing can be interpolated.
_FIRST_STEPS = (0.02, 1.0)
_MOST_STEPS, _NARROWEST = 25, 1e-4


def nearest_root(
    miss: Callable[[float], float],
    start: float,
    bounds: tuple[float, float],
    *,
    within: float = 0.004,
    may_fall: bool = False,
) -> float:
    """Return a positive value near `start` at which `miss` is `within` of zero, or else the best.

    `miss` is ln(model / measured), and should rise with the value. If it `may_fall` as well, the
    other side of `start` is searched when the first side holds no root.

    >>> round(nearest_root(lambda x: math.log(x**2 / 9), 1, (0.1, 100)), 1)
    3.0
    """
    low, high = map(math.log, bounds)
    seen: dict[float, float] = {}

    def rounded_miss(x: float) -> float:
        if x not in seen:
            seen[x] = max(-_LARGEST_MISS, min(miss(math.exp(x)), _LARGEST_MISS))
        return 0.0 if abs(seen[x]) <= within else seen[x]

    origin = max(low, min(math.log(start), high))
    if not (first := rounded_miss(origin)):
        return max(bounds[0], min(start, bounds[1]))
    for side in (-1, 1)[:: 1 if first > 0 else -1][: 1 + may_fall]:
        near, step = origin, max(_FIRST_STEPS[0], min(abs(first), _FIRST_STEPS[1]))
        while (far := max(low, min(near + side * step, high))) != near:
            if first * rounded_miss(far) > 0:
                near, step = far, 2 * step
                continue
            _close_in(rounded_miss, near, far)
            return _best(seen, bounds)
    return _best(seen, bounds)


def _close_in(miss: Callable[[float], float], a: float, b: float) -> None:
    """Narrow a bracket by the Illinois method, until a miss is zero or the bracket is tiny.

    SciPy's root finders would do, but importing them takes a tenth of a whole plan's time.
    """
    miss_a, miss_b = miss(a), miss(b)
    for _ in range(_MOST_STEPS):
        if not miss_b or abs(a - b) < _NARROWEST:
            return
        between = b - miss_b * (b - a) / (miss_b - miss_a)
        a, miss_a = (b, miss_b) if miss(between) * miss_b < 0 else (a, miss_a / 2)
        b, miss_b = between, miss(between)


def _best(seen: dict[float, float], bounds: tuple[float, float]) -> float:
    return max(bounds[0], min(math.exp(min(seen, key=lambda x: abs(seen[x]))), bounds[1]))
