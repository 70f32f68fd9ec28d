"""This study fits a channel's costs to two load tests, and predicts the times of single jobs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ziolab.experiments import sas_zhpf as sas
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.studies.sas_zhpf.fitting import fit, load_figures
from ziolab.validation import splits
from ziolab.validation.ablations import Ablation

_TABLES = {sas.BLOCK_BYTES: "table4", sas.SMALL_BLOCK_BYTES: "table5"}


def elapsed_id(job: str, protocol: str = "ccw", block_bytes: int = sas.BLOCK_BYTES) -> str:
    """Return the ledger's id for a job's elapsed time. The defaults give the calibration run."""
    return f"sas-zhpf.{_TABLES[block_bytes]}.{job}.{protocol}-elapsed"


def predict(fit: Fit, calibration: Values) -> dict[str, Samples]:
    """Return the model's samples for the fitted load tests and for the held-out elapsed times."""

    def model(values: Values) -> dict[str, float]:
        loads = {key: figure for key, figure in load_figures(values).items() if key in calibration}
        return loads | {
            elapsed_id(job, protocol, block_bytes): sas.elapsed_s(
                values, protocol, sas.JOBS[job], block_bytes, calibration[elapsed_id(job)]
            )
            for job, protocol, block_bytes in _held_out_runs()
        }

    measured = {elapsed_id(job): np.array([calibration[elapsed_id(job)]]) for job in sas.JOBS}
    return propagate(model, fit, curve_of=lambda key: key.rsplit(".", 1)[0]) | measured


def naive(calibration: Values) -> dict[str, float]:
    """Guess that block size has no effect, and that zHPF speeds up a job as it did in Table 6.

    Of the ratios of rates in the load tests, Table 6's does best on the held-out times.
    """
    rates = {key: calibration[f"sas-zhpf.table6.{key}.read-rate"] for key in sas.PROTOCOLS}
    return {
        elapsed_id(job, protocol, size): calibration[elapsed_id(job)]
        * (rates["ccw"] / rates[protocol])
        for job, protocol, size in _held_out_runs()
    }


def _held_out_runs() -> Iterator[tuple[str, str, int]]:
    for job, protocol, block_bytes in product(sas.JOBS, sas.PROTOCOLS, _TABLES):
        if (protocol, block_bytes) != ("ccw", sas.BLOCK_BYTES):
            yield job, protocol, block_bytes


def _best_predictions(cost_per_block: bool) -> dict[str, Samples]:
    """Predict with no uncertainty, so that each check agrees or disagrees and none is undecided."""
    known = splits.calibration("sas-zhpf")
    found = fit(known, cost_per_block=cost_per_block)
    return predict(replace(found, draws=[found.values], misfit=0.0), known)


ABLATIONS = {
    "A channel's cost for each block": Ablation(
        checks="SAS's sequential reads at 27K",
        ids=r"table4\.\w+-sequential-read",
        predict=_best_predictions,
    )
}
