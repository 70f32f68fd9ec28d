"""This study fits a channel's costs to two load tests, and predicts the times of single jobs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ziolab.experiments import sas_zhpf as sas
from ziolab.experiments.setups import fall_percent
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.studies.sas_zhpf.fitting import Physics, fit, load_figures
from ziolab.validation import splits
from ziolab.validation.ablations import Ablation

_TABLES = {sas.BLOCK_BYTES: "table4", sas.SMALL_BLOCK_BYTES: "table5"}


def elapsed_id(job: str, protocol: str = "ccw", block_bytes: int = sas.BLOCK_BYTES) -> str:
    """Return the ledger's id for a job's elapsed time. The defaults give the calibration run."""
    return f"sas-zhpf.{_TABLES[block_bytes]}.{job}.{protocol}-elapsed"


def job_run(job: str, protocol: str, block_bytes: int, calibration: Values) -> sas.JobRun:
    """Return the test of one of the paper's jobs, which starts from its time in Table 4."""
    measured_s = calibration[elapsed_id(job)]
    return sas.JobRun(
        job=sas.JOBS[job], protocol=protocol, block_bytes=block_bytes, measured_s=measured_s
    )


def six_jobs_cut_percent(
    model: Physics, values: Values, block_bytes: int = sas.BLOCK_BYTES
) -> float:
    """Return the cut that zHPF makes in the total time of the paper's six jobs."""
    known = splits.calibration("sas-zhpf")
    totals_s = (
        sum(model(values, job_run(job, key, block_bytes, known))["elapsed_s"] for job in sas.JOBS)
        for key in sas.PROTOCOLS
    )
    return fall_percent(*totals_s)


def predict(
    fit: Fit, calibration: Values, model: Physics = sas.library_model
) -> dict[str, Samples]:
    """Return the model's samples for the fitted load tests and for the held-out elapsed times."""

    def figures(values: Values) -> dict[str, float]:
        loads = {k: v for k, v in load_figures(model, values).items() if k in calibration}
        return loads | {
            elapsed_id(*run): model(values, job_run(*run, calibration))["elapsed_s"]
            for run in held_out_runs()
        }

    measured = {elapsed_id(job): np.array([calibration[elapsed_id(job)]]) for job in sas.JOBS}
    return propagate(figures, fit, curve_of=lambda key: key.rsplit(".", 1)[0]) | measured


def naive(calibration: Values) -> dict[str, float]:
    """Guess that block size has no effect, and that zHPF speeds up a job as it did in Table 6.

    Of the ratios of rates in the load tests, Table 6's does best on the held-out times.
    """
    rates = {key: calibration[f"sas-zhpf.table6.{key}.read-rate"] for key in sas.PROTOCOLS}
    return {
        elapsed_id(job, protocol, size): calibration[elapsed_id(job)]
        * (rates["ccw"] / rates[protocol])
        for job, protocol, size in held_out_runs()
    }


def held_out_runs() -> Iterator[tuple[str, str, int]]:
    for job, protocol, block_bytes in product(sas.JOBS, sas.PROTOCOLS, _TABLES):
        if (protocol, block_bytes) != ("ccw", sas.BLOCK_BYTES):
            yield job, protocol, block_bytes


def _best_predictions(cost_per_block: bool) -> dict[str, Samples]:
    """Predict with no uncertainty, so that each check agrees or disagrees and none is undecided."""
    known = splits.calibration("sas-zhpf")
    costs = [
        replace(cost, origin="assumed", value=0, high=0)
        if "block" in cost.name and not cost_per_block
        else cost
        for cost in sas.COSTS
    ]
    found = fit(known, costs=costs, draws=1)
    return predict(replace(found, draws=[found.values], misfit=0.0), known)


ABLATIONS = {
    "A channel's cost for each block": Ablation(
        checks="SAS's sequential reads at 27K",
        ids=r"table4\.\w+-sequential-read",
        predict=_best_predictions,
    )
}
