"""This study fits one CPU result of the 2019 article, and predicts the other and the inserts."""

from collections.abc import Sequence
from functools import partial

from ziolab.experiments import db2_zhyperlink_2019 as db2
from ziolab.experiments.setups import StudyModel, rise_percent
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK_IN_TURN
from ziolab.inference import Fit, Prior, Samples, Values, central_values, propagate
from ziolab.studies.borrowed_machine import fit_on_borrowed_machine
from ziolab.validation.models import ScoredModel

Physics = StudyModel[db2.ReadTest | db2.InsertTest]
Scored = ScoredModel[db2.ReadTest | db2.InsertTest]

_ID = "db2-zhyperlink-2019"
_LARGE_POOL = f"{_ID}.read.large-pool.cpu-increase"
_SMALL_POOL = f"{_ID}.read.small-pool.cpu-increase"
_THROUGHPUT = f"{_ID}.insert.throughput-gain"


def fit(
    calibration: Values, model: Physics = db2.library_model, priors: Sequence[Prior] = ()
) -> Fit:
    """Fit the rate of reads to the result with a 70 GB buffer pool.

    The times of a log write come from a fit to the other publications.
    """
    observed = {_LARGE_POOL: calibration[_LARGE_POOL]}
    return fit_on_borrowed_machine(partial(_cpu_rises, model), observed, db2.PARAMETERS, priors)


def predict(
    fit: Fit, calibration: Values, model: Physics = db2.library_model
) -> dict[str, Samples]:
    """Return the model's samples for the CPU cost at both pool sizes, and for the insert test.

    In the insert test, zHyperLink writes the two copies of the log one after the other.
    """

    def figures(values: Values) -> dict[str, float]:
        before, after = (
            model(values, db2.InsertTest(layout=log)) for log in (ZHPF, ZHYPERLINK_IN_TURN)
        )
        return _cpu_rises(model, values) | {
            _THROUGHPUT: after["transactions_per_s"] / before["transactions_per_s"],
            f"{_ID}.write.log-wait-falls": after["log_wait_us"] / before["log_wait_us"],
        }

    samples = propagate(figures, fit)
    return samples | {_THROUGHPUT: 100 * (samples[_THROUGHPUT] - 1)}


def insert_gain_percent(model: Physics, values: Values) -> float:
    """Return the rise in the rate of inserts, from zHPF to zHyperLink."""
    tests = (db2.InsertTest(layout=log) for log in (ZHPF, ZHYPERLINK_IN_TURN))
    return rise_percent(*(model(values, test)["transactions_per_s"] for test in tests))


def naive(calibration: Values) -> dict[str, float]:
    """Guess that the CPU cost follows the assumed power of pool size, and inserts gain nothing.

    Scaling the rate of inserts by the ratio of the write times would be a much worse guess.
    """
    exponent = central_values(db2.PARAMETERS)["miss_exponent"]
    growth = (db2.LARGE_POOL_GB / db2.SMALL_POOL_GB) ** exponent
    return {_SMALL_POOL: calibration[_LARGE_POOL] * growth, _THROUGHPUT: 0.0}


def _cpu_rises(model: Physics, values: Values) -> dict[str, float]:
    pools_gb = {_LARGE_POOL: db2.LARGE_POOL_GB, _SMALL_POOL: db2.SMALL_POOL_GB}
    return {
        key: model(values, db2.ReadTest(pool_gb=size))["cpu_rise_percent"]
        for key, size in pools_gb.items()
    }
