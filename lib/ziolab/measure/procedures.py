"""The three experiments: which cases each runs, repeated in shuffled order."""

import datetime
import platform
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import get_args

from ziolab.measure.cluster import SYNC_METHOD, can_slow_flushes, new_cluster
from ziolab.measure.computer import describe_machine
from ziolab.measure.disk import LogFile, flush_call, run_flushes
from ziolab.measure.logger import run_logger
from ziolab.measure.pgbench import SCRIPT, Bench
from ziolab.measure.programs import find_postgres
from ziolab.measure.records import (
    FORMAT_VERSION,
    MAX_CLIENTS,
    MAX_PAGES,
    Case,
    Conditions,
    Experiment,
    Measurements,
    SecondWrite,
    TimedRun,
)
from ziolab.measure.workspace import Workspace, workspace

Progress = Callable[[Sequence[Case]], Iterable[Case]]
"""Wraps the list of runs to show progress, as `rich.progress.track` does."""

_VERSION = version("ziolab")
_LIMITS = {
    "seconds": (0.001, 600),
    "repeats": (1, 100),
    "max_clients": (2, MAX_CLIENTS),
    "delay_ms": (0, 100),
}


def measure_flush(
    folder: Path | None = None,
    *,
    seconds: float = 0.5,
    repeats: int = 5,
    progress: Progress = iter,
) -> Measurements:
    """Time a write and a flush of 1 to 128 pages, on the disk that holds `folder`."""
    command = _command("flush", seconds=seconds, repeats=repeats)
    cases = [Case(pages=pages) for pages in _doublings(MAX_PAGES)]
    with workspace(folder) as space, _log_file(space, "log") as log:
        setup = _setup("flush", command, space, len(cases) * repeats)
        return _repeat(setup, cases, lambda case: run_flushes(case, log, seconds, space), progress)


def measure_commit(
    folder: Path | None = None,
    *,
    seconds: float = 0.4,
    repeats: int = 5,
    max_clients: int = MAX_CLIENTS,
    delay_ms: float = 5.0,
    progress: Progress = iter,
) -> Measurements:
    """Time a small logger with group commit, as the number of clients doubles.

    It runs with one copy of the log and with two, both on the bare disk and with `delay_ms` added
    to each flush.
    """
    command = _command(
        "commit", seconds=seconds, repeats=repeats, max_clients=max_clients, delay_ms=delay_ms
    )
    cases = _client_cases(max_clients, delay_ms, get_args(SecondWrite))
    # One client with large commits shows what a page costs, before any group is seen.
    cases += [Case(delay_us=delay_us, pages=MAX_CLIENTS) for delay_us in _delays_us(delay_ms)]
    with workspace(folder) as space, _log_file(space, "1") as one, _log_file(space, "2") as two:
        setup = _setup("commit", command, space, len(cases) * repeats)
        return _repeat(setup, cases, lambda c: run_logger(c, one, two, seconds, space), progress)


def measure_postgres(
    folder: Path | None = None,
    *,
    seconds: int = 1,
    repeats: int = 5,
    max_clients: int = MAX_CLIENTS,
    delay_ms: float = 5.0,
    progress: Progress = iter,
) -> Measurements:
    """Time PostgreSQL's commits with pgbench, on a temporary database cluster.

    The cases that add `delay_ms` to each flush need Linux and strace.
    """
    command = _command(
        "postgres", seconds=seconds, repeats=repeats, max_clients=max_clients, delay_ms=delay_ms
    )
    if seconds != int(seconds):
        raise ValueError(f"pgbench runs for whole seconds, not {seconds}: round --seconds")
    programs, release = find_postgres()
    with workspace(folder) as space, new_cluster(programs, space, SCRIPT) as cluster:
        slowed = delay_ms > 0 and can_slow_flushes(cluster.launcher)
        cases = _client_cases(max_clients, delay_ms if slowed else 0, ["none"])
        setup = _setup("postgres", command, space, len(cases) * repeats, release)
        bench = Bench(cluster)
        return _repeat(setup, cases, lambda case: bench.run(case, int(seconds)), progress)


def _command(experiment: Experiment, **options: float) -> str:
    """Check each option's range, and return the command that repeats the experiment."""
    words = ["ziolab", "measure", experiment]
    for name, value in options.items():
        flag, (low, high) = f"--{name.replace('_', '-')}", _LIMITS[name]
        if not low <= value <= high:
            raise ValueError(f"{flag} cannot be {value:g}: give a number from {low} to {high}")
        words += flag, f"{value:g}"
    return " ".join(words)


def _doublings(last: int) -> list[int]:
    return sorted({2**power for power in range(last.bit_length())} | {last})


def _delays_us(delay_ms: float) -> list[int]:
    return sorted({0, round(1000 * delay_ms)})


def _client_cases(max_clients: int, delay_ms: float, mirrors: Sequence[SecondWrite]) -> list[Case]:
    return [
        Case(delay_us=delay_us, mirror=mirror, clients=clients)
        for delay_us in _delays_us(delay_ms)
        for mirror in mirrors
        for clients in _doublings(max_clients)
    ]


@contextmanager
def _log_file(space: Workspace, name: str) -> Iterator[LogFile]:
    try:
        with (space.folder / name).open("xb", buffering=0) as file:
            yield LogFile(file)
    except OSError as error:
        raise ValueError(
            f"cannot write and flush in {space.folder.parent} ({error.strerror}): "
            "make room there, or choose another disk with --dir"
        ) from None


def _setup(
    experiment: Experiment, command: str, space: Workspace, runs: int, postgres: str = ""
) -> Conditions:
    program = f"PostgreSQL {postgres}" if postgres else f"Python {platform.python_version()}"
    return Conditions(
        format_version=FORMAT_VERSION,
        experiment=experiment,
        command=command,
        date=datetime.date.today(),
        software=f"ziolab {_VERSION}, {program}",
        machine=describe_machine(space.folder, SYNC_METHOD if postgres else flush_call()[0]),
        seed=random.randrange(2**31),
        runs=runs,
    )


def _repeat(
    setup: Conditions, cases: Sequence[Case], run: Callable[[Case], TimedRun], progress: Progress
) -> Measurements:
    """Run every case once in each round, in a new order, so that drift affects all cases alike."""
    shuffler = random.Random(setup.seed)
    rounds = [shuffler.sample(cases, len(cases)) for _ in range(setup.runs // len(cases))]
    order = [case for one_round in rounds for case in one_round]
    return Measurements(setup, tuple(run(case) for case in progress(order)))
