"""This module runs the MQ chapter's model for each bar of the report's charts."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from ziolab.experiments.mq_bars import (
    CHARTS,
    QUANTITIES,
    bar_id,
    bar_of,
    curve_ids,
    curve_of,
)
from ziolab.experiments.mq_zhyperwrite import MIRRORS, Reading, Rig, report_layout
from ziolab.inference import Model, Values, log_residuals
from ziolab.model import ALL_MECHANISMS, Mechanisms
from ziolab.model.solving import USUAL_COMMITS

__all__ = ["CHARTS", "bar_id", "chart_model", "curve_ids", "curve_of", "rms_error"]


def chart_model(
    keys: Iterable[str],
    mechanisms: Mechanisms = ALL_MECHANISMS,
    *,
    distance_km: float = 0.0,
    commits: int = USUAL_COMMITS,
) -> Model:
    """Return a function that computes the named bars from the values of the parameters.

    Each run is simulated only once, however many charts it appears in.
    """
    bars = {key: bar_of(key) for key in keys}

    def model(values: Values) -> dict[str, float]:
        @cache
        def rig(configuration: str, logs: int) -> Rig:
            layout = report_layout(values, MIRRORS[configuration], logs)
            return Rig(values, replace(layout, distance_km=distance_km), mechanisms=mechanisms)

        @cache
        def reading(configuration: str, logs: int, size_kib: int) -> Reading:
            return rig(configuration, logs).at_full_speed(size_kib, commits)

        return {
            key: QUANTITIES[bar.quantity](reading(bar.configuration, bar.logs, bar.size_kib))
            for key, bar in bars.items()
        }

    return model


def rms_error(observed: Values, values: Values, mechanisms: Mechanisms = ALL_MECHANISMS) -> float:
    """Return the root mean square of log(model / published) over the observed bars."""
    residuals = log_residuals(chart_model(observed, mechanisms), values, observed)
    return float(np.sqrt(np.mean(residuals**2)))
