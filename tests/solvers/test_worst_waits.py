"""Rare stalls, percentiles and traces, against Pollaczek and Khinchine's formula and SimPy."""

import math
import pickle
import random

import numpy as np
import pytest
import simpy
from scipy.special import gammainc, gammaincinv

from ziolab.model import run_writer
from ziolab.paths import Either, Parallel, Stage
from ziolab.solvers import ClosedLoad, LogWriter, OpenLoad, simulate, solve_chain, trace
from ziolab.solvers.think_times import think_factors


def stalling(rare, stall_us):
    return Either(1 - rare, Stage("write", "volume", 200), Stage("stall", "volume", stall_us))


@pytest.mark.parametrize(
    ("rare", "stall_us", "commits"),
    [(1e-3, 5e4, 8e6), (2e-3, 2e4, 4e6), (3e-3, 2e4, 4e6), (1e-6, 5e4, 2e8)],
)
def test_single_writes_wait_as_pollaczek_and_khinchine_say(rare, stall_us, commits):
    mean_us, square = ((1 - rare) * 200**n + rare * stall_us**n for n in (1, 2))
    exact_us = mean_us + 0.002 * square / (2 * (1 - 0.002 * mean_us))
    writer = LogWriter(stalling(rare, stall_us), group_commit=False)
    found_us = simulate(writer, OpenLoad(2000, 4096), commits=int(commits)).commit_wait_us
    never_us = 200 + 0.002 * 200**2 / (2 * 0.6)
    # Three standard errors in the number of stalls.
    error = 3 / math.sqrt(rare * commits)
    assert found_us - never_us == pytest.approx(exact_us - never_us, rel=error)


def simpy_waits_us(write_us, commits):
    env, lots, waiting, waits_us = simpy.Environment(), random.Random(1), [], []
    wake = simpy.Store(env)

    def arrive():
        while len(waits_us) < commits:
            yield env.timeout(lots.expovariate(0.002))
            waiting.append(env.now)
            if len(waiting) == 1:
                wake.put(True)

    def write():
        while True:
            yield wake.get()
            group, waiting[:] = list(waiting), []
            yield env.timeout(write_us(lots))
            waits_us.extend(env.now - since for since in group)

    env.process(write())
    env.run(env.process(arrive()))
    return np.array(waits_us)


def test_group_commit_on_two_stalling_copies_has_simpys_mean_and_percentiles():
    def one_us(lots):
        return 5000 if lots.random() < 0.002 else 200

    waits_us = simpy_waits_us(lambda lots: max(one_us(lots), one_us(lots)), 400_000)
    both = Parallel((stalling(0.002, 5000),) * 2, ("1", "2"))
    run = simulate(LogWriter(both), OpenLoad(2000, 4096), commits=4_000_000)
    assert run.commit_wait_us == pytest.approx(waits_us.mean(), rel=0.02)
    for percent, error in (50, 0.01), (90, 0.01), (99, 0.03), (99.9, 0.01):
        theirs_us = np.percentile(waits_us, percent)
        assert run.wait_percentile_us(percent) == pytest.approx(theirs_us, rel=error)


def test_the_chain_honours_a_rare_stall():
    lone = solve_chain(LogWriter(stalling(1e-6, 1e7)), ClosedLoad(1, 1000, 4096))
    assert lone.commit_wait_us == pytest.approx(210, rel=1e-4)
    writer, load = LogWriter(stalling(1e-3, 5e4)), ClosedLoad(16, 5000, 4096)
    exact_us = solve_chain(writer, load).commit_wait_us
    assert simulate(writer, load, commits=10**7).commit_wait_us == pytest.approx(exact_us, rel=0.02)


def test_the_models_runs_are_lengthened_for_a_stall_and_have_percentiles_too():
    writer, load = LogWriter(stalling(1e-3, 5e4), group_commit=False), OpenLoad(2000, 4096)
    for seed in range(5):
        run = run_writer(writer, load, commits=1000, seed=seed)
        assert run.commit_wait_us == pytest.approx(5326, rel=0.2)
    assert pickle.loads(pickle.dumps(run)).wait_percentile_us(99) > 45_000


def test_a_lone_threads_percentiles_are_those_of_its_write():
    spread = math.sqrt(math.log1p(0.5**2))
    writer = LogWriter(Stage("write", "volume", 200, variation=0.5))
    run = simulate(writer, ClosedLoad(1, 1000, 4096), commits=4_000_000)
    for percent, score in (1, -2.3263), (50, 0), (99, 2.3263), (99.9, 3.0902):
        exact_us = 200 * math.exp(spread * score - spread**2 / 2)
        assert run.wait_percentile_us(percent) == pytest.approx(exact_us, rel=0.01)


def test_a_percentile_that_the_run_cannot_support_is_refused():
    writer, load = LogWriter(stalling(5e-5, 1e6), max_pages=1000), OpenLoad(500, 4096)
    with pytest.raises(ValueError, match="run 50,000 or more"):
        simulate(writer, load, commits=1000).wait_percentile_us(99.9)
    with pytest.raises(ValueError, match=r"came from only \d of its writes"):
        simulate(writer, load, commits=50_000).wait_percentile_us(99.9)
    for percent in 0, 100, -1, math.nan:
        with pytest.raises(ValueError, match="give a percent"):
            simulate(writer, load).wait_percentile_us(percent)
    with pytest.raises(ValueError, match="came from a formula"):
        solve_chain(writer, ClosedLoad(2, 1000, 4096)).wait_percentile_us(50)


@pytest.mark.parametrize(
    "load", [OpenLoad(2500, 30_000, 500), ClosedLoad(40, 800, 9000), ClosedLoad(2, 0, 200_000)]
)
def test_a_trace_is_the_simulators_own_run(load):
    path = Stage("write", "volume", 150, 10, variation=0.4)
    writer = LogWriter(path, max_pages=32, buffer_pages=48, ceiling_pages_per_s=60_000)
    run, plain = (each(writer, load, commits=40_000, seed=3) for each in (trace, simulate))
    commits, writes = run.commits, run.writes
    assert run.result == plain and len(commits) >= 40_000
    assert commits.wait_us.mean() == pytest.approx(plain.commit_wait_us)
    assert commits.buffer_wait_us.mean() == pytest.approx(plain.buffer_wait_us)
    assert writes.pages.mean() == pytest.approx(plain.pages_per_write)
    assert np.allclose(
        commits.arrival_us + commits.buffer_wait_us + commits.wait_us, commits.end_us
    )
    assert (commits.end_us == writes.end_us[commits.write]).all()
    assert (np.bincount(commits.write) == writes.commits).all()
    assert (commits.arrival_us <= writes.start_us[commits.write]).all()
    assert (writes.start_us[1:] >= writes.end_us[:-1]).all()
    for percent in 50, 99:
        exact_us = np.percentile(commits.wait_us, percent)
        assert plain.wait_percentile_us(percent) == pytest.approx(exact_us, rel=0.003)


@pytest.mark.parametrize("variation", [0.002, 0.3, 1, 2, 30])
def test_think_times_are_scipys_gamma_distribution(variation):
    shape = variation**-2
    edges = gammaincinv(shape, np.linspace(0, 1, 4097))
    exact = 4096 * np.diff(gammainc(shape + 1, edges))
    assert think_factors(variation) == pytest.approx(exact, abs=1e-8)
