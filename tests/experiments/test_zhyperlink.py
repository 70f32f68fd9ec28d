"""The two zHyperLink studies' set-ups, against cases worked by hand."""

from dataclasses import replace

import pytest

from ziolab.experiments import db2_zhyperlink_2019 as reads_and_splits
from ziolab.experiments import db2_zhyperlink_2021 as commits
from ziolab.experiments.zhyperlink import (
    ZHPF,
    ZHYPERLINK,
    ZHYPERLINK_IN_TURN,
    machine,
    product,
)
from ziolab.inference import central_values
from ziolab.model import Mechanisms, build_logger, ziips_needed
from ziolab.solvers import ClosedLoad, lone_commit_wait_us, solve_latch

STEADY = {
    "zhpf_write_us": 180,
    "zhpf_page_us": 10,
    "start_us": 5,
    "sync_write_us": 40,
    "sync_page_us": 2,
    "writer_us": 20,
    "host_us": 60,
    "variation": 0,
    "row_us": 100,
    "row_bytes": 409.6,
}
READS = {
    "reads_per_ms": 10,
    "miss_exponent": 0.5,
    "hit_ratio": 0.5,
    "sync_read_us": 20,
    "zhpf_read_us": 100,
    "miss_us": 480,
    "saved_cpu_us": 5,
    "read_cpu_us": 5,
}
GUESS = central_values(reads_and_splits.PARAMETERS)


def log_writer(values, layout):
    no_cache = Mechanisms(cache_ceiling=False)
    return build_logger(machine(values), product(values), layout, no_cache).writer


@pytest.mark.parametrize(
    "layout, wait_us",
    [
        (ZHPF, 20 + 5 + 180),
        (ZHYPERLINK, 20 + 40),
        (ZHYPERLINK_IN_TURN, 20 + 2 * 40),
        (replace(ZHYPERLINK, sync_share=0), 20 + 5 + 180),
        (replace(ZHYPERLINK_IN_TURN, sync_share=0), 20 + 5 + 180),
    ],
)
def test_one_page_reaches_both_copies(layout, wait_us):
    assert lone_commit_wait_us(log_writer(STEADY, layout), pages=1) == pytest.approx(wait_us)


def test_a_lone_thread_waits_for_its_own_write_and_for_the_host():
    run = commits.run(STEADY, ZHYPERLINK, threads=1)
    assert (run.log_wait_us, run.latency_us) == pytest.approx((120, 1120), abs=0.01)
    assert run.spin_engines == pytest.approx(40 / 1120, rel=0.03)


def test_threads_obey_littles_law_and_spin_one_engine_at_most():
    run = commits.run(STEADY, ZHYPERLINK_IN_TURN, threads=200)
    assert run.log.commits_per_s * run.latency_us / 1e6 == pytest.approx(200, rel=0.03)
    assert 0.8 < run.spin_engines < 1
    assert commits.run(STEADY, ZHPF).spin_engines == 0


@pytest.mark.parametrize("spin_engines, needed", [(0, 1), (0.6, 2), (0.7, 3)])
def test_ziips_needed_keeps_the_chance_of_queueing(spin_engines, needed):
    # One engine queues 30% of work. Two queue a^2 / (2 + a): 28% at a = 0.9, and 33% at 1.
    assert ziips_needed(1, 0.3, spin_engines) == needed


def test_reads_match_a_hand_worked_case():
    # Five hits cost 15 us more each, on 1100 us of CPU and 4000 us of elapsed time.
    effect = reads_and_splits.reads(READS, pool_gb=70)
    assert effect.cpu_rise_percent == pytest.approx(100 * 75 / 1100)
    assert effect.elapsed_cut_percent == pytest.approx(100 * (500 - 75) / 4000)


def test_a_quarter_of_the_pool_doubles_the_reads():
    assert reads_and_splits.reads(READS, 17.5).cpu_rise_percent == pytest.approx(100 * 150 / 1200)


def test_the_cost_changes_sign_at_the_break_even_speed():
    speed = reads_and_splits.break_even_speed(READS)
    slower, faster = (reads_and_splits.reads(READS, 10, speed * by) for by in (0.99, 1.01))
    assert slower.cpu_rise_percent < 0 < faster.cpu_rise_percent


def test_fewer_service_times_hardly_change_the_inserts():
    values = GUESS | {"variation": 0.3}
    exact = solve_latch(
        log_writer(values, ZHPF),
        ClosedLoad(50, values["work_us"] + values["host_us"], 4096),
        holds_per_transaction=values["splits"],
        work_under_latch_us=values["split_us"] + values["host_us"],
        latches=3,
    )
    coarse = reads_and_splits.inserts(values, ZHPF)
    assert coarse.transactions_per_s == pytest.approx(exact.transactions_per_s, rel=0.01)


def test_a_saturated_latch_gains_the_ratio_of_its_hold_times():
    old, new = (reads_and_splits.inserts(GUESS | {"splits": 1}, log) for log in (ZHPF, ZHYPERLINK))
    gain = new.transactions_per_s / old.transactions_per_s
    assert gain == pytest.approx(old.hold_us / new.hold_us, rel=0.01)
    assert gain > 1.5


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: ziips_needed(2, 2.0, 0.5), "busy_engines < ziips"),
        (lambda: ziips_needed(2, 1.0, 1.5), "spin_engines"),
        (lambda: reads_and_splits.reads(READS, 0), "pool_gb"),
        (lambda: reads_and_splits.reads(READS | {"hit_ratio": 80}, 10), "hit_ratio"),
        (lambda: reads_and_splits.inserts(GUESS, ZHPF, threads=1), "needs a thread"),
    ],
)
def test_impossible_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
