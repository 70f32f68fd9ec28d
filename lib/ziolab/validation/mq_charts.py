"""The MQ model's reading of each bar in the report's charts, and the search for its parameters."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from ziolab.experiments.mq_zhyperwrite import (
    ALL_MECHANISMS,
    MESSAGE_SIZES_KIB,
    MIRRORS,
    PARAMETERS,
    Mechanisms,
    Reading,
    Rig,
    report_layout,
)
from ziolab.inference import (
    Fit,
    Model,
    Parameter,
    Values,
    calibrate,
    central_values,
    log_residuals,
    refine,
)
from ziolab.paths import LogLayout

__all__ = ["bar_id", "chart_model", "curve_ids", "descend"]

STUDY = "mq-zhyperwrite"
# Three tasks fall into patterns, so slopes over a step smaller than this are mostly noise.
SLOPE_STEP = 0.04

_BAR = re.compile(rf"{STUDY}\.chart\.(dual-)?([a-z-]+)\.(\d+)kb\.({'|'.join(MIRRORS)})")
_SRB = re.compile(rf"{STUDY}\.cost-table\.({'|'.join(MIRRORS)})\.srb")
_QUANTITIES: Mapping[str, Callable[[Reading], float]] = {
    "io-time": lambda reading: reading.io_time_us,
    "commit-time": lambda reading: reading.log.commit_wait_us,
    "log-rate": lambda reading: reading.log.log_mb_per_s,
    "cpu-cost": lambda reading: reading.cpu_us_per_mb,
    "srb": lambda reading: reading.srb_us_per_mb,
    "stall": lambda reading: reading.log.cache_stall_share,
}
CHARTS = ("io-time", "commit-time", "log-rate", "cpu-cost", "dual-io-time", "dual-log-rate")


def bar_id(chart: str, size_kib: int, configuration: str) -> str:
    """The ledger's id for one bar, such as that of ("log-rate", 128, "pprc")."""
    return f"{STUDY}.chart.{chart}.{size_kib}kb.{configuration}"


def curve_ids(chart: str, configuration: str) -> list[str]:
    """The ids of one configuration's bars in a chart, from the smallest message to the largest."""
    return [bar_id(chart, size_kib, configuration) for size_kib in MESSAGE_SIZES_KIB]


def curve_of(key: str) -> str:
    """What the bars of one curve have in common."""
    return re.sub(r"\.\d+kb\.", ".", key)


def is_measurement(key: str) -> bool:
    """Whether a ledger id names a bar or a cell of SRB time, which `chart_model` can give."""
    return bool(_BAR.fullmatch(key) or _SRB.fullmatch(key))


def chart_model(
    keys: Iterable[str], mechanisms: Mechanisms = ALL_MECHANISMS, *, distance_km: float = 0.0
) -> Model:
    """A model of the named bars. Each run is simulated once, however many charts it appears in."""
    wanted = {}
    for key in keys:
        srb = _SRB.fullmatch(key)
        bar = _BAR.fullmatch(bar_id("srb", MESSAGE_SIZES_KIB[-1], srb[1]) if srb else key)
        if bar is None:
            raise ValueError(f"{key} is not a bar of the MQ report's charts")
        wanted[key] = (_QUANTITIES[bar[2]], bar[4], 2 if bar[1] else 1, int(bar[3]))

    def model(values: Values) -> dict[str, float]:
        @cache
        def rig(configuration: str, logs: int) -> Rig:
            layout = report_layout(values, MIRRORS[configuration], logs)
            return Rig(values, replace(layout, distance_km=distance_km), mechanisms=mechanisms)

        @cache
        def reading(configuration: str, logs: int, size_kib: int) -> Reading:
            return rig(configuration, logs).at_full_speed(size_kib)

        return {key: quantity(reading(*run)) for key, (quantity, *run) in wanted.items()}

    return model


def rms_error(observed: Values, values: Values, mechanisms: Mechanisms = ALL_MECHANISMS) -> float:
    residuals = log_residuals(chart_model(observed, mechanisms), values, observed)
    return float(np.sqrt(np.mean(residuals**2)))


def bounded_parameters(observed: Values) -> list[Parameter]:
    """The cache cannot drain more slowly than a run that was seen to sustain its traffic.

    Left free, a fit lowers the ceiling below that to mend errors that have other causes.
    """
    sustained = [
        observed.get(key, 0) * LogLayout(copies=2, archives=2, mirror=mirror).amplification
        for configuration, mirror in MIRRORS.items()
        for key in curve_ids("dual-log-rate", configuration)
    ]
    return [
        replace(p, low=max(p.low, *sustained), value=max(p.value, *sustained))
        if p.name == "drain_mb_per_s"
        else p
        for p in PARAMETERS
    ]


def descend(
    observed: Values, start: Values, mechanisms: Mechanisms = ALL_MECHANISMS, max_steps: int = 12
) -> dict[str, float]:
    """A local search from `start`."""
    model = chart_model(observed, mechanisms)
    parameters = bounded_parameters(observed)
    return refine(model, observed, parameters, start, step=SLOPE_STEP, max_steps=max_steps)


def scattered_searches(observed: Values, count: int) -> list[dict[str, float]]:
    """Local searches from random points within the bounds, the best first.

    The surface is rough, so one search may stop early; several show whether they end together.
    """
    ends = []
    for seed in range(count):
        rng = np.random.default_rng(seed)
        start = central_values(PARAMETERS) | {
            p.name: float(np.exp(rng.uniform(np.log(p.low), np.log(p.high))))
            for p in PARAMETERS
            if p.origin == "fitted"
        }
        ends.append(descend(observed, descend(observed, start)))
    return sorted(ends, key=lambda values: rms_error(observed, values))


def fit_charts(observed: Values, start: Values, *other_starts: Values, draws: int = 32) -> Fit:
    """Fit to the given bars. Each draw has a seed of its own, and so carries simulation noise."""
    fit = calibrate(
        chart_model(observed),
        observed,
        bounded_parameters(observed),
        start=start,
        other_starts=other_starts,
        draws=draws,
        step=SLOPE_STEP,
        max_steps=5,
    )
    return replace(fit, draws=[{**draw, "seed": seed} for seed, draw in enumerate(fit.draws, 1)])
