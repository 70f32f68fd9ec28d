"""Share a command's work among processes, and show its progress."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_WORKERS = 512
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_WORKERS, help="Processes; chosen to suit the work if left out."),
]


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


@contextmanager
def pool_of(workers: int) -> Iterator[Executor | None]:
    if workers == 1:
        yield None
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    from ziolab.runner.workers import follow_parent

    pool = ProcessPoolExecutor(workers, initializer=follow_parent)
    try:
        yield pool
    except BrokenExecutor:
        raise ValueError("a worker was killed, perhaps for memory: try fewer --workers") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def progress(noun: str) -> Iterator[Callable[[int, int], None]]:
    """One line that updates on a terminal, and a line for each tenth in a log."""
    done, live = 0, sys.stderr.isatty()

    def advance(finished: int, total: int) -> None:
        nonlocal done
        before, done = done, finished
        if live or 10 * done // total > 10 * before // total:
            end = "\r" if live else "\n"
            print(f"{done:,} of {total:,} {noun}", end=end, file=sys.stderr, flush=True)

    try:
        yield advance
    finally:
        if live and done:
            print(file=sys.stderr)
