"""The compiled loop, under threads, processes, Ctrl-C and inputs that are too large for it."""

import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import pytest
from distributed import Client

from ziolab.paths import Either, Stage
from ziolab.resources import data_dir
from ziolab.solvers import ClosedLoad, LogWriter, OpenLoad, kernel, simulate, trace

WRITER = LogWriter(Either(0.99, Stage("write", "disk", 200, 5, 0.3), Stage("stall", "disk", 4000)))
LOADS = [ClosedLoad(threads, 1000, 5000) for threads in (1, 3, 50, 700)] * 3


@pytest.mark.parametrize(
    "pool",
    [
        partial(ThreadPoolExecutor, 4),
        partial(ProcessPoolExecutor, 2, multiprocessing.get_context()),
        partial(Client, n_workers=1, threads_per_worker=4, processes=False, dashboard_address=None),
    ],
)
def test_runs_side_by_side_give_what_they_give_alone(pool):
    run = partial(simulate, WRITER, commits=300_000)
    alone = list(map(run, LOADS))
    with pool() as executor:
        found = [each.result() for each in [executor.submit(run, load) for load in LOADS]]
    assert found == alone
    assert found[-1].wait_percentile_us(99) == alone[-1].wait_percentile_us(99)


@pytest.mark.parametrize("load", ["OpenLoad(1000, 4096), commits=10**12", "ClosedLoad(1, 1, 1e13)"])
def test_ctrl_c_stops_a_long_run_and_the_next_is_unharmed(load):
    code = f"""
import os, signal, threading
from ziolab.paths import Stage
from ziolab.solvers import *
signal.signal(signal.SIGINT, signal.default_int_handler)
writer = LogWriter(Stage("write", "disk", 200))
before = simulate(writer, ClosedLoad(5, 100, 4096))
threading.Timer(0.5, os.kill, (os.getpid(), {signal.SIGINT:d})).start()
try:
    simulate(writer, {load})
except KeyboardInterrupt:
    print(simulate(writer, ClosedLoad(5, 100, 4096)) == before)
"""
    assert subprocess.check_output([sys.executable, "-c", code], timeout=120).strip() == b"True"


def test_an_input_that_is_too_large_gets_a_clear_error(monkeypatch):
    load = OpenLoad(10, 4096)
    with pytest.raises(ValueError, match="too much memory: lower max_pages"):
        simulate(LogWriter(WRITER.path, max_pages=10**9), load)
    with pytest.raises(ValueError, match="cannot count so many bytes"):
        simulate(WRITER, ClosedLoad(1, 1, 1e18))
    with pytest.raises(ValueError, match="a trace holds at most"):
        trace(WRITER, load, commits=10**9)
    with pytest.raises(ValueError, match="a trace holds at most"):
        trace(WRITER, ClosedLoad(1, 1, 1e12), commits=5)
    monkeypatch.setattr(kernel, "MOST_BYTES", 2**23)
    with pytest.raises(ValueError, match=r"needs \d+ MiB, and the simulator has 8"):
        simulate(WRITER, ClosedLoad(10_000, 1000, [[4096] * 200]))


def test_memory_does_not_grow_with_the_run():
    simulate(WRITER, LOADS[2], commits=1000)
    before = len(kernel.own_kernel().program.memory)
    simulate(WRITER, LOADS[2], commits=5_000_000)
    assert len(kernel.own_kernel().program.memory) == before


@pytest.mark.parametrize(
    "command",
    [
        "read reports/mq-qjst.csv",
        "predict mq-dual.yml",
        "plan db2-mirrored.yml",
        "capacity mq-dual.yml --report reports/mq-qjst.csv --workers 2",
    ],
)
def test_the_planners_commands_load_no_heavy_package(command):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ziolab", *command.split()],
        cwd=data_dir() / "examples",
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "ziolab.cli" in loaded and not {"scipy", "pandas", "psutil"} & loaded
