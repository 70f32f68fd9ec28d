"""Predict the median and the 99th percentile under load, from the spread of a lone flush."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ziolab.hardware import PAGE_BYTES
from ziolab.measure.fitted_disk import Calibration, calibrate_machine
from ziolab.measure.records import CASE_COLUMNS, Measurements, SecondWrite, unpacked_times_us
from ziolab.paths import Path, Stage, copies
from ziolab.solvers import ClosedLoad, LogWriter, simulate

PERCENTS = (50, 99)
#: Commits that share a flush share its luck, so a percentile needs this many flushes beyond it.
FEWEST_FLUSHES_BEYOND = 5
_COMMITS = 400_000
_COLUMNS = [*CASE_COLUMNS[:-1], "percent", "measured_us", "predicted_us", "naive_us"]


def compare_spreads(measurements: Measurements) -> pd.DataFrame:
    """Set the percentiles of each case's commit times beside the model's and a naive rule's.

    Both see only the runs with one client and one copy. The naive rule multiplies that client's
    percentile by the factor by which the model's mean commit time grows. A commit's time runs from
    one request of a client to its next, and the repeats of a case are pooled.

    There is a row for each other case and each of the percents 50 and 99, if at least five of its
    flushes, and of the lone client's, lie beyond that percentile. `error` and `naive_error` are
    relative to `measured_us`. The table is empty if the measurements kept no spread.
    """
    runs = measurements.table().query("pages == 1 and commit_times_us != ''")
    rows = []
    for delay_us, here in runs.groupby("delay_us"):
        lone = here.query("clients == 1 and mirror == 'none'")
        if lone.empty:
            continue
        disk, lone_us = calibrate_machine(measurements, int(str(delay_us))), pooled_times_us(lone)
        for _, case in here.drop(lone.index).groupby(["mirror", "clients"], sort=False):
            mirror, clients = case["mirror"].iloc[0], int(case["clients"].iloc[0])
            writer = LogWriter(sampled_flush(disk, lone_us, mirror), max_pages=clients)
            log = simulate(writer, ClosedLoad(clients, disk.think_us, PAGE_BYTES), commits=_COMMITS)
            growth = (log.commit_wait_us + disk.think_us) / lone_us.mean()
            flushes = min(case["flushes"].sum(), lone["flushes"].sum())
            rows += [
                (
                    *(delay_us, mirror, clients, percent),
                    np.percentile(pooled_times_us(case), percent),
                    log.wait_percentile_us(percent) + disk.think_us,
                    np.percentile(lone_us, percent) * growth,
                )
                for percent in PERCENTS
                if flushes * (100 - percent) >= 100 * FEWEST_FLUSHES_BEYOND
            ]
    table = pd.DataFrame(rows, columns=_COLUMNS).sort_values(_COLUMNS[:4], ignore_index=True)
    return table.assign(
        error=table["predicted_us"] / table["measured_us"] - 1,
        naive_error=table["naive_us"] / table["measured_us"] - 1,
    )


def pooled_times_us(runs: pd.DataFrame) -> NDArray[np.float64]:
    return unpacked_times_us(" ".join(runs["commit_times_us"]))


def sampled_flush(disk: Calibration, lone_us: NDArray[np.float64], mirror: SecondWrite) -> Path:
    """Build a flush whose times are a lone client's, less the share that was not the flush.

    Assumes: a larger flush adds the fitted time for each further page, which does not vary, and the
    two copies of a log draw their times independently.
    """
    fixed_us = max(lone_us.mean() - disk.think_us - disk.page_us.value, 0.01 * lone_us.mean())
    samples_us = (lone_us * fixed_us / lone_us.mean()).tolist()
    flush = Stage("flush", "disk", page_us=disk.page_us.value, samples_us=samples_us)
    return copies(flush, 1 if mirror == "none" else 2, parallel=mirror == "beside")


def spread_summary(spreads: pd.DataFrame) -> pd.DataFrame:
    """Give the median of the absolute errors, for each added delay and each percentile."""
    errors = spreads.assign(error=spreads["error"].abs(), naive_error=spreads["naive_error"].abs())
    return errors.groupby(["delay_us", "percent"], as_index=False).agg(
        cases=("error", "size"), error=("error", "median"), naive_error=("naive_error", "median")
    )
