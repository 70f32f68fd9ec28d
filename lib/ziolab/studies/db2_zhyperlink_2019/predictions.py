"""This study fits one CPU result of the 2019 article, and predicts the other and the inserts."""

from ziolab.experiments import db2_zhyperlink_2019 as db2
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK_IN_TURN
from ziolab.inference import Fit, Samples, Values, central_values, propagate
from ziolab.studies.borrowed_machine import fit_on_borrowed_machine

_ID = "db2-zhyperlink-2019"
_LARGE_POOL = f"{_ID}.read.large-pool.cpu-increase"
_SMALL_POOL = f"{_ID}.read.small-pool.cpu-increase"
_THROUGHPUT = f"{_ID}.insert.throughput-gain"


def fit(calibration: Values) -> Fit:
    """Fit the rate of reads to the result with a 70 GB buffer pool.

    The times of a log write come from a fit to the other publications.
    """
    observed = {_LARGE_POOL: calibration[_LARGE_POOL]}
    return fit_on_borrowed_machine(_cpu_rises, observed, db2.PARAMETERS)


def predict(fit: Fit, calibration: Values) -> dict[str, Samples]:
    """Return the model's samples for the CPU cost at both pool sizes, and for the insert test.

    In the insert test, zHyperLink writes the two copies of the log one after the other.
    """

    def model(values: Values) -> dict[str, float]:
        before, after = db2.inserts(values, ZHPF), db2.inserts(values, ZHYPERLINK_IN_TURN)
        waits_us = [run.hold_us - values["split_us"] for run in (before, after)]
        return _cpu_rises(values) | {
            _THROUGHPUT: after.transactions_per_s / before.transactions_per_s,
            f"{_ID}.write.log-wait-falls": waits_us[1] / waits_us[0],
        }

    samples = propagate(model, fit)
    return samples | {_THROUGHPUT: 100 * (samples[_THROUGHPUT] - 1)}


def naive(calibration: Values) -> dict[str, float]:
    """Guess that the CPU cost follows the assumed power of pool size, and inserts gain nothing.

    Scaling the rate of inserts by the ratio of the write times would be a much worse guess.
    """
    exponent = central_values(db2.PARAMETERS)["miss_exponent"]
    growth = (db2.LARGE_POOL_GB / db2.SMALL_POOL_GB) ** exponent
    return {_SMALL_POOL: calibration[_LARGE_POOL] * growth, _THROUGHPUT: 0.0}


def _cpu_rises(values: Values) -> dict[str, float]:
    pools_gb = {_LARGE_POOL: db2.LARGE_POOL_GB, _SMALL_POOL: db2.SMALL_POOL_GB}
    return {key: db2.reads(values, size).cpu_rise_percent for key, size in pools_gb.items()}
