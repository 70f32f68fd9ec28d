"""Define the nodes of a path. A path has no size: the number of pages is given when it is timed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Stage:
    """One step of a request, which takes `fixed_us + page_us * pages` on one resource.

    A stage that is given no pages takes no time. Stages with the same `turn` run one at a time, in
    the order of the tree, even if they are in parallel branches. If `variation` is above zero, the
    time is lognormal with that coefficient of variation.

    `samples_us` can hold measured times, as a list or an array. One of them is then drawn at
    random for each request, and added to the stage's time.
    """

    name: str
    resource: str
    fixed_us: float = 0.0
    page_us: float = 0.0
    variation: float = 0.0
    turn: str | None = None
    samples_us: Sequence[float] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not all(0 <= size < math.inf for size in (self.fixed_us, self.page_us, self.variation)):
            raise ValueError(f"stage {self.name!r} needs finite times and variation, none negative")
        if self.samples_us is not None:
            times_us = np.asarray(self.samples_us, dtype=float)
            if (
                not (times_us.ndim == 1 and times_us.size and times_us.min() >= 0)
                or np.isinf(times_us).any()
            ):
                raise ValueError(
                    f"stage {self.name!r} needs a list of one or more finite samples, none negative"
                )
            # Tables are cached by their path, so it must be hashable and never change.
            object.__setattr__(self, "samples_us", tuple(np.sort(times_us).tolist()))

    @cached_property
    def rising_samples_us(self) -> NDArray[np.float64]:
        return np.array(self.samples_us or ())


@dataclass(frozen=True)
class Series:
    """Steps that run in order. Each starts when the one before it ends."""

    steps: tuple["Path", ...]


@dataclass(frozen=True)
class Parallel:
    """Branches that start together. The request goes on when the last of them has ended.

    `labels` names the branches in a timeline.
    """

    branches: tuple["Path", ...]
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Portion:
    """One stripe's share of a request.

    The pages are dealt out like cards to a number of `hands`. `path` is then run for the pages of
    the hand whose number is `index`, counting from 0.
    """

    path: "Path"
    index: int
    hands: int


@dataclass(frozen=True)
class Chunks:
    """A request that is split into pieces of at most `max_pages`, which take `path` in turn."""

    path: "Path"
    max_pages: int


@dataclass(frozen=True)
class Either:
    """A random choice: a fraction `share` of requests take `usual`, and the rest `otherwise`.

    The share is honoured however near it is to 0 or 1. Each place where a choice stands in a tree
    draws its own lot, so two stripes stall independently.
    """

    share: float
    usual: "Path"
    otherwise: "Path"

    def __post_init__(self) -> None:
        if not 0 <= self.share <= 1:
            raise ValueError(f"a share lies between 0 and 1, not at {self.share}")


@dataclass(frozen=True)
class Holding:
    """A path that holds a `resource`, such as a spinning processor or a latch, until it ends."""

    resource: str
    path: "Path"


#: Any node of a tree, and so any description of a request.
Path: TypeAlias = Stage | Series | Parallel | Portion | Chunks | Either | Holding


def may_choose(path: Path) -> bool:
    """Whether the tree holds a random choice, or measured times, whose slowest are one."""
    match path:
        case Stage():
            return path.samples_us is not None
        case Series(parts) | Parallel(parts):
            return any(map(may_choose, parts))
        case Either():
            return True
        case _:
            return may_choose(path.path)
