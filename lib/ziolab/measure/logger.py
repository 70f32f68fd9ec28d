"""A small logger with group commit: one writer flushes everything that waits."""

import threading
import time
from array import array
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import numpy as np

from ziolab.measure.disk import WARM_UP_SHARE, LogFile, timed_run
from ziolab.measure.records import Case, TimedRun, packed_times_us
from ziolab.measure.workspace import Workspace

Reply = SimpleQueue[bool]
"""Where a client hears that its commit is safe (true), or that the run is over (false)."""


def _client(waiting: SimpleQueue[Reply], reply: Reply, clock_s: "array[float]") -> None:
    waiting.put(reply)
    while reply.get():
        clock_s.append(time.perf_counter())
        waiting.put(reply)


def run_logger(
    case: Case, primary: LogFile, secondary: LogFile, seconds: float, space: Workspace
) -> TimedRun:
    """Time a run in which each client commits again as soon as its last commit is safe.

    The calling thread acts as the log writer.
    """
    waiting: SimpleQueue[Reply] = SimpleQueue()
    replies: list[Reply] = [SimpleQueue() for _ in range(case.clients)]
    helper = ThreadPoolExecutor(1)

    def write_everywhere(pages: int) -> None:
        if case.mirror == "beside":
            other = helper.submit(secondary.append, pages, case.delay_us)
            primary.append(pages, case.delay_us)
            other.result()
        else:
            primary.append(pages, case.delay_us)
            if case.mirror == "after":
                secondary.append(pages, case.delay_us)

    def step() -> tuple[int, float]:
        group = [waiting.get()]
        group += [waiting.get() for _ in range(waiting.qsize())]
        start = time.perf_counter()
        write_everywhere(len(group) * case.pages)
        flush_s = time.perf_counter() - start
        for reply in group:
            reply.put(True)
        return len(group), flush_s

    clocks_s = [array("d") for _ in replies]
    pairs = zip(replies, clocks_s, strict=True)
    clients = [threading.Thread(target=_client, args=(waiting, *pair)) for pair in pairs]
    warm_at_s = time.perf_counter() + WARM_UP_SHARE * seconds
    try:
        for client in clients:
            client.start()
        run = timed_run(case, step, seconds, space)
    finally:
        for reply in replies:
            reply.put(False)
        for client in filter(threading.Thread.is_alive, clients):
            client.join()
        helper.shutdown()
    times_s = [np.diff(clock)[np.array(clock)[1:] > warm_at_s] for clock in clocks_s]
    return run.model_copy(
        update={"commit_times_us": packed_times_us(1e6 * np.concatenate(times_s))}
    )
