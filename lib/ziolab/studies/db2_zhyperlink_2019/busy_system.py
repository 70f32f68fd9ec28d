"""A side experiment: learn what an interrupt costs on a system that has other work to do."""

from dataclasses import replace

from scipy.optimize import minimize_scalar

from ziolab.experiments import db2_zhyperlink_2019 as db2
from ziolab.inference import Values
from ziolab.studies.db2_zhyperlink_2019.predictions import Scored

_SAVED_CPU_BOUNDS_US = (0, 100)


def with_other_work(scored: Scored, small_pool_rise_percent: float) -> Scored:
    """Return the model with the saved work for which the small pools cost this much.

    The saved work is found again in each draw, and every other value stays as it was.
    """

    def matched(values: Values) -> dict[str, float]:
        def squared_miss(saved_us: float) -> float:
            test = db2.ReadTest(pool_gb=db2.SMALL_POOL_GB)
            rise_percent = scored.model({**values, "saved_cpu_us": saved_us}, test)
            return (rise_percent["cpu_rise_percent"] - small_pool_rise_percent) ** 2

        found = minimize_scalar(squared_miss, bounds=_SAVED_CPU_BOUNDS_US)
        return {**values, "saved_cpu_us": float(found.x)}

    best, *draws = map(matched, (scored.fit.values, *scored.fit.draws))
    return replace(scored, fit=replace(scored.fit, values=best, draws=draws))
