"""This study fits nothing to the 2021 article, and predicts its cut in log wait."""

from itertools import cycle

import pandas as pd

from ziolab.experiments import db2_zhyperlink_2021 as db2
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK, ZHYPERLINK_IN_TURN
from ziolab.inference import (
    Fit,
    Samples,
    Values,
    propagate,
    sample_assumptions,
)
from ziolab.studies.borrowed_machine import fit_on_borrowed_machine
from ziolab.validation.rules import CHANGE_POINTS

_ID = "db2-zhyperlink-2021"
_SHARE_STEPS = 2


def fit(calibration: Values) -> Fit:
    """Take the hardware from a fit to other publications, and assume ranges for the workload."""
    return fit_on_borrowed_machine(lambda _: {}, {}, db2.PARAMETERS)


def predict(
    fit: Fit, calibration: Values, threads: int = db2.THREADS, rows: int = db2.ROWS_PER_COMMIT
) -> dict[str, Samples]:
    """Return the model's samples for the cut in log wait, and for two claims of direction.

    Those claims are that commits become faster, and that the log's throughput rises.
    """

    def model(values: Values) -> dict[str, float]:
        before, after = (db2.run(values, log, threads, rows) for log in (ZHPF, ZHYPERLINK))
        return {
            "wait": after.log_wait_us / before.log_wait_us,
            "rate": after.log.commits_per_s / before.log.commits_per_s,
        }

    ratios = propagate(model, fit)
    return {
        f"{_ID}.result.log-wait-reduction": 100 * (1 - ratios["wait"]),
        f"{_ID}.background.commit-faster": ratios["wait"],
        f"{_ID}.background.log-throughput-rises": ratios["rate"],
    }


def naive(calibration: Values) -> dict[str, float]:
    """Guess that the wait falls in proportion to the time of a one-page write."""
    values = fit(calibration).values
    ratio = values["sync_write_us"] / values["zhpf_write_us"]
    return {f"{_ID}.result.log-wait-reduction": 100 * (1 - ratio)}


def matching_draws(wait_cut_percent: float, latency_cut_percent: float, tries: int) -> pd.DataFrame:
    """Find the draws that match both published cuts to within three percentage points.

    Few draws would match by chance. So each draw's time to insert a row is first moved, within its
    range, towards the value that the two cuts imply. Each row of the table holds one draw's
    parameters and the other results that it gives. These draws were chosen with the answers in
    view, so no verdict may rest on them.
    """
    if not 0 < latency_cut_percent < wait_cut_percent:
        raise ValueError("the cut in latency must lie between 0 and the cut in log wait")
    row_time = next(p for p in db2.PARAMETERS if p.name == "row_us")
    work_per_wait = wait_cut_percent / latency_cut_percent - 1
    kept = []
    workloads = sample_assumptions(db2.WORKLOAD_PARAMETERS, tries)
    for workload, machine in zip(workloads, cycle(fit({}).draws)):
        draw = {**machine, **workload}
        before = db2.run(draw, ZHPF)
        for _ in range(_SHARE_STEPS):
            row_us = work_per_wait * before.log_wait_us / db2.ROWS_PER_COMMIT
            draw["row_us"] = min(max(row_us, row_time.low), row_time.high)
            before = db2.run(draw, ZHPF)
        after = db2.run(draw, ZHYPERLINK)
        wait_cut = 100 * (1 - after.log_wait_us / before.log_wait_us)
        misses = (wait_cut - wait_cut_percent, wait_cut * before.log_share - latency_cut_percent)
        if max(map(abs, misses)) > CHANGE_POINTS:
            continue
        in_turn = db2.run(draw, ZHYPERLINK_IN_TURN)
        implied = {
            "wait_cut_percent": wait_cut,
            "in_turn_cut_percent": 100 * (1 - in_turn.log_wait_us / before.log_wait_us),
            "latency_us": before.latency_us,
            "zhpf_batch": before.log.commits_per_write,
            "zhyperlink_batch": after.log.commits_per_write,
            "spin_engines": after.spin_engines,
        }
        kept.append(draw | implied)
    if not kept:
        raise ValueError(f"none of {tries} draws gives both cuts; try more, or other cuts")
    return pd.DataFrame(kept)
