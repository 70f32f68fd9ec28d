"""Write a log file whose data really reach the disk, and time runs against it."""

import os
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import BinaryIO

from ziolab.hardware import PAGE_BYTES
from ziolab.measure.computer import LoadMeter
from ziolab.measure.records import MAX_PAGES, Case, TimedRun
from ziolab.measure.workspace import Workspace

_FILE_PAGES = 16 * MAX_PAGES
WARM_UP_SHARE = 0.1

Step = Callable[[], tuple[int, float]]
"""Do one flush. Return the commits that it served and the seconds that it took."""


def flush_call() -> tuple[str, Callable[[int], object]]:
    """Return the name and the function of the call that empties the drive's own cache."""
    if sys.platform == "darwin":  # fsync there stops at the drive's cache.
        import fcntl

        return "F_FULLFSYNC", lambda descriptor: fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    if sys.platform == "win32":
        return "FlushFileBuffers", os.fsync
    return "fdatasync", os.fdatasync


class LogFile:
    """A circular log, filled beforehand so that no flush has to record a new file size."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._flush = flush_call()[1]
        # Random bytes, since some disks and file systems store zeros without writing them.
        self._data = memoryview(random.randbytes(_FILE_PAGES * PAGE_BYTES))
        # Page by page: after one large write, Linux may cache and flush in larger pieces.
        for page in range(_FILE_PAGES):
            file.write(self._data[page * PAGE_BYTES : (page + 1) * PAGE_BYTES])
        self._flush(file.fileno())
        self._next_page = _FILE_PAGES

    def append(self, pages: int, delay_us: int = 0) -> None:
        """Write `pages`, wait until they are safe, and then wait `delay_us` more."""
        if self._next_page + pages > _FILE_PAGES:
            self._next_page = self._file.seek(0)
        unwritten = self._data[: pages * PAGE_BYTES]
        while unwritten:
            unwritten = unwritten[self._file.write(unwritten) :]
        self._flush(self._file.fileno())
        self._next_page += pages
        if delay_us:
            time.sleep(delay_us / 1e6)


def timed_run(case: Case, step: Step, seconds: float, space: Workspace) -> TimedRun:
    """Warm up, and then repeat `step` for about `seconds`."""

    def repeat(for_s: float) -> list[tuple[int, float]]:
        steps: list[tuple[int, float]] = []
        end = time.perf_counter() + for_s
        # Clients fall into two groups that take turns, so count both equally often.
        while not steps or time.perf_counter() < end:
            space.check()
            steps += step(), step()
        return steps

    repeat(WARM_UP_SHARE * seconds)
    meter, start = LoadMeter(), time.perf_counter()
    steps = repeat(seconds)
    elapsed_s = time.perf_counter() - start
    cpu_us, other_load_percent = meter.stop()
    commits, flushes_s = zip(*steps, strict=True)
    return TimedRun(
        **case.model_dump(),
        elapsed_us=round(1e6 * elapsed_s),
        commits=sum(commits),
        flushes=len(steps),
        flushing_us=max(round(1e6 * sum(flushes_s)), 1),
        flush_sd_us=round(1e6 * statistics.pstdev(flushes_s)),
        cpu_us=cpu_us,
        other_load_percent=other_load_percent,
    )


def run_flushes(case: Case, log: LogFile, seconds: float, space: Workspace) -> TimedRun:
    """Time a run that writes and flushes over and over, with no pause."""

    def step() -> tuple[int, float]:
        start = time.perf_counter()
        log.append(case.pages)
        return 1, time.perf_counter() - start

    return timed_run(case, step, seconds, space)
