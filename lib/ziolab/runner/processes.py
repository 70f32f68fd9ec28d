"""Start other processes in such a way that an interruption leaves none of them behind."""

import multiprocessing
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from ziolab.runner.workers import follow_parent

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}


def end_with_descendants(pids: Iterable[int]) -> None:
    """Kill these processes, and all that they started."""
    doomed: list[psutil.Process] = []
    for pid in pids:
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            parent.suspend()  # It could otherwise start another while we look.
            doomed += [parent, *parent.children(recursive=True)]
    for process in doomed:
        with suppress(psutil.Error):
            process.kill()


def run_program(
    command: Sequence[str],
    *,
    folder: Path | None = None,
    timeout_s: float | None = None,
    **environment: str,
) -> subprocess.CompletedProcess[str]:
    """Run a program to its end, and capture its output. Its temporary files are then removed."""
    with tempfile.TemporaryDirectory(prefix="ziolab-", ignore_cleanup_errors=True) as scratch:
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command,
            cwd=folder,
            stdout=pipe,
            stderr=pipe,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "TMPDIR": scratch, **environment},
            # If Ctrl-C reached it too, it might die and leave its own children unaccounted for.
            start_new_session=True,
        ) as program:
            try:
                output = program.communicate(timeout=timeout_s)
            except BaseException:
                end_with_descendants([program.pid])
                raise
    return subprocess.CompletedProcess(command, program.returncode, *output)


@contextmanager
def worker_pool(workers: int) -> Iterator[Executor]:
    """Yield a pool whose workers, with their kernels and temporary files, end when it does.

    Submit to it inside `signals_held`, since that is when its workers start.
    """
    others = set(multiprocessing.active_children())
    with tempfile.TemporaryDirectory(prefix="ziolab-", ignore_cleanup_errors=True) as scratch:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(workers, context, _start_worker, (scratch,))
        try:
            yield pool
        except BaseException:
            with signals_held():
                ours = set(multiprocessing.active_children()) - others
                end_with_descendants(worker.pid for worker in ours if worker.pid)
            raise
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def signals_held() -> Iterator[None]:
    """Put off Ctrl-C and SIGTERM until the block ends. A process started in it holds them too."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows.
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(scratch: str) -> None:
    """Keep temporary files in `scratch`, and leave the terminal's signals to the parent."""
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    follow_parent(lambda: end_with_descendants(each.pid for each in psutil.Process().children()))
    if hasattr(os, "setsid"):
        os.setsid()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
