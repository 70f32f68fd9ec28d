"""Schedule the stages of a path, for many sizes of request (rows) and samples (columns) at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import assert_never

import numpy as np
from numpy.typing import ArrayLike

from ziolab.paths.sampling import Branch, Choice, Mask, Samples
from ziolab.paths.times import Array
from ziolab.paths.tree import Chunks, Either, Holding, Parallel, Path, Portion, Series, Stage

Lane = tuple[str, ...]
#: It is told a stage's name, resource and lane, and then its pages, its start and its end.
Visitor = Callable[[str, str, Lane, Array, Array, Array], None]

# The slowest hundredth of a stage's measured times is a choice of its own, so that none is missed.
_SLOW_ONE_IN = 100


@dataclass
class Walk:
    """One pass over a path. With no `samples`, it follows a single typical request.

    `choices` lists those that it met. If the samples were not made for them, every request takes
    the likelier side, and the caller must walk again with samples that were.
    """

    samples: Samples | None
    visit: Visitor | None = None
    only: str | None = None  # The one resource that `visit` cares about.
    dealt: dict[int, Array] = field(default_factory=dict)  # By stream. Walks may share these.
    choices: list[Choice] = field(default_factory=list)
    _branch: Branch = None
    _taken: Mask | None = None  # The samples that go down that branch.
    _turn_free_at: dict[str, Array] = field(default_factory=dict)
    _streams_used: int = 0

    def run(self, path: Path, pages: ArrayLike) -> Array:
        """Return the time of each request. If no time varies, there is only one column."""
        column = np.asarray(pages, dtype=float).reshape(-1, 1)
        if not np.all(np.isfinite(column) & (column >= 0) & (column == np.round(column))):
            raise ValueError("page counts must be whole numbers, none negative")
        return self._end(path, column, np.zeros_like(column), ())

    def _end(self, path: Path, pages: Array, start: Array, lane: Lane) -> Array:
        match path:
            case Stage():
                return self._end_of_stage(path, pages, start, lane)
            case Series(steps):
                for step in steps:
                    start = self._end(step, pages, start, lane)
                return start
            case Parallel(branches, labels):
                pairs = zip(branches, labels, strict=True)
                ends = [self._end(branch, pages, start, (*lane, label)) for branch, label in pairs]
                return reduce(np.maximum, ends or [start])
            case Portion(inner, index, hands):
                return self._end(inner, (pages + hands - 1 - index) // hands, start, lane)
            case Chunks(inner, max_pages):
                for done in range(0, int(pages.max()), max_pages):
                    start = self._end(inner, np.clip(pages - done, 0, max_pages), start, lane)
                return start
            case Either():
                return self._end_of_choice(path, pages, start, lane)
            case Holding(resource, inner):
                end = self._end(inner, pages, start, lane)
                self._note(resource, resource, (*lane, resource), pages, start, end)
                return end
            case _:
                assert_never(path)

    def _end_of_choice(self, either: Either, pages: Array, start: Array, lane: Lane) -> Array:
        """Each side starts from the same turns, and each sample keeps those of its own side."""
        choice, before = self._meet(either.share), dict(self._turn_free_at)
        with self._down(choice, True) as taken:
            usual_end = self._end(either.usual, pages, start, lane)
        usual_turns, self._turn_free_at = self._turn_free_at, before
        with self._down(choice, False):
            other_end = self._end(either.otherwise, pages, start, lane)
        for turn in usual_turns | self._turn_free_at:
            usual, other = usual_turns.get(turn, 0), self._turn_free_at.get(turn, 0)
            if usual is not other:
                self._turn_free_at[turn] = np.where(taken, usual, other)
        return np.where(taken, usual_end, other_end)

    def _meet(self, share: float) -> int:
        self.choices.append(Choice(share, self._branch))
        return len(self.choices) - 1

    @contextmanager
    def _down(self, choice: int, is_usual: bool) -> Iterator[Mask]:
        """Schedule a branch for every sample, but keep its effects only where it is taken.

        This is several times faster than giving each sample its own count of pages.
        """
        outer = self._branch, self._taken
        if self.samples and self.samples.choices:
            taken = self.samples.in_branch((choice, is_usual))
        else:
            taken = np.array([(self.choices[choice].share > 0.5) == is_usual])
            taken = taken if self._taken is None else taken & self._taken
        self._branch, self._taken = (choice, is_usual), taken
        yield taken
        self._branch, self._taken = outer

    def _is_watched(self, resource: str) -> bool:
        return self.visit is not None and self.only in (None, resource)

    def _note(self, name: str, resource: str, lane: Lane, *arrays: Array) -> None:
        if self.visit and self._is_watched(resource):
            pages, start, end = (a if self._taken is None else a * self._taken for a in arrays)
            self.visit(name, resource, lane, pages, start, end)

    def _draw(self, deal: Callable[[int, Branch], Array]) -> Array:
        stream = self._streams_used = self._streams_used + 1
        if stream not in self.dealt:
            self.dealt[stream] = deal(stream, self._branch)
        return self.dealt[stream]

    def _measured_us(self, samples: Samples, rising_us: Array) -> Array:
        slow = len(rising_us) // _SLOW_ONE_IN
        if not slow:
            return self._draw(partial(samples.dealt, rising_us))
        choice = self._meet(1 - slow / len(rising_us))
        with self._down(choice, True) as taken:
            usual_us = self._draw(partial(samples.dealt, rising_us[:-slow]))
        with self._down(choice, False):
            return np.where(taken, usual_us, self._measured_us(samples, rising_us[-slow:]))

    def _end_of_stage(self, stage: Stage, pages: Array, ready: Array, lane: Lane) -> Array:
        used, samples = np.sign(pages), self.samples
        # Most stages have only one of the two costs, and each sum of arrays takes time.
        time_us = stage.fixed_us * used if stage.fixed_us else stage.page_us * pages
        if stage.fixed_us and stage.page_us:
            time_us += stage.page_us * pages
        if stage.variation and samples:
            time_us = time_us * self._draw(partial(samples.lognormal, stage.variation))
        if stage.samples_us is not None:
            rising_us = stage.rising_samples_us
            drawn_us = self._measured_us(samples, rising_us) if samples else rising_us.mean()
            time_us = time_us + used * drawn_us
        if stage.turn:
            # No time is negative, so multiplying by `used` leaves out the sizes that have no pages.
            free_at = self._turn_free_at.get(stage.turn, 0)
            start = np.maximum(ready, free_at * used)
            end = start + time_us
            self._turn_free_at[stage.turn] = np.maximum(free_at, end * used)
        elif time_us.shape[1] > 1 and not self._is_watched(stage.resource):
            time_us += ready  # A large new array costs more than the sum does.
            return time_us
        else:
            start, end = ready, ready + time_us
        self._note(stage.name, stage.resource, lane, pages, start, end)
        return end
