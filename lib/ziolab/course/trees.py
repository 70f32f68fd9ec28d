"""Compare two stage trees by how they behave, so that any right way of building one passes."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ziolab.paths import Path, mean_time_us, timeline

# Sizes either side of a stripe's share and of zHyperLink's two tracks.
_PROBE_PAGES = (1, 2, 7, 24, 25, 128)

_Reading = Callable[[Path, int], float]


def can_run(tree: Path) -> bool:
    """Say whether a tree is well formed. Its nodes do not check what they are given."""
    try:
        return all(math.isfinite(mean_time_us(tree, pages)) for pages in _PROBE_PAGES)
    except (AssertionError, AttributeError, TypeError, ValueError):
        return False


def first_difference(tree: Path, wanted: Path, resources: Sequence[str], tolerance: float) -> str:
    """Say in what way `tree` is unlike `wanted`, or give an empty string if it is not.

    >>> from ziolab.paths import Parallel, Stage
    >>> write = Stage("store", "storage", 100)
    >>> first_difference(write, Parallel((write, write), ("a", "b")), (), 0.01)
    'Your tree takes the right time, but the work of its stages adds up to too little.'
    """
    for read, too_little, too_much in _readings(resources):
        for pages in _PROBE_PAGES:
            yours, ours = read(tree, pages), read(wanted, pages)
            if not math.isclose(yours, ours, rel_tol=tolerance, abs_tol=1e-9):
                return (too_little if yours < ours else too_much).format(pages=pages)
    return ""


def _readings(resources: Sequence[str]) -> Iterator[tuple[_Reading, str, str]]:
    """Each thing to compare, with what to say if the student's is lower, or higher."""
    for name in resources:
        uses = f'Nothing in your tree uses the resource "{name}".'
        yield partial(_uses, name), uses, uses
    time = "At a size of {pages}, your tree is too"
    yield mean_time_us, f"{time} quick.", f"{time} slow."
    for name in resources:
        work = f'Your tree takes the right time, but gives "{name}" too'
        yield partial(_work_us, name), f"{work} little work.", f"{work} much work."
    for name in resources:
        order = f'Your tree has the right stages, but comes to "{name}" too'
        yield partial(_start_us, name), f"{order} early.", f"{order} late."
    # A branch that ends before the others leaves no trace in the time.
    work = "Your tree takes the right time, but the work of its stages adds up to too"
    yield partial(_work_us, None), f"{work} little.", f"{work} much."


def _uses(resource: str, tree: Path, pages: int) -> float:
    return float(_work_us(resource, tree, pages) > 0)


def _work_us(resource: str | None, tree: Path, pages: int) -> float:
    """The time that a typical request spends on `resource`, or on all the resources together."""
    return sum(
        span.end_us - span.start_us
        for span in timeline(tree, pages)
        if resource in (None, span.resource)
    )


def _start_us(resource: str, tree: Path, pages: int) -> float:
    return min((s.start_us for s in timeline(tree, pages) if s.resource == resource), default=0)
