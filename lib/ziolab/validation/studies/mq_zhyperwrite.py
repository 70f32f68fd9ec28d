"""The MQ report: unmirrored curves and three Metro Mirror sizes predict all the rest."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ziolab.experiments.mq_zhyperwrite import (
    ALL_MECHANISMS,
    MESSAGE_SIZES_KIB,
    MIRRORS,
    PARAMETERS,
    Mechanisms,
    Rig,
    report_layout,
)
from ziolab.hardware import PAGES_PER_MB
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.validation import stored_fits
from ziolab.validation.mq_charts import (
    CHARTS,
    STUDY,
    bar_id,
    chart_model,
    curve_ids,
    curve_of,
    descend,
    fit_charts,
    is_measurement,
    rms_error,
    scattered_searches,
)

__all__ = ["fit", "fit_inputs", "naive", "predict", "stored_fit"]

_SIZES = np.array(MESSAGE_SIZES_KIB)
_LARGEST = MESSAGE_SIZES_KIB[-1]
_SRB_IDS = [f"{STUDY}.cost-table.{configuration}.srb" for configuration in MIRRORS]
_CHARTED = [key for chart in CHARTS for name in MIRRORS for key in curve_ids(chart, name)]
# Runs of the model that the report describes in words and does not chart.
_UNCHARTED = [
    key for chart in ("dual-stall", "dual-cpu-cost") for name in MIRRORS
    for key in curve_ids(chart, name)
]  # fmt: skip
_SEARCHES = 5

# Other readings of the test. Each is fitted afresh, to show which the calibration values prefer.
RIVAL_SETUPS: Mapping[str, tuple[Values, Mechanisms]] = {
    "Two tasks": ({"tasks": 2}, ALL_MECHANISMS),
    "Four tasks": ({"tasks": 4}, ALL_MECHANISMS),
    "No stripes": ({"stripes": 1}, ALL_MECHANISMS),
    "Two stripes": ({"stripes": 2}, ALL_MECHANISMS),
    "Eight stripes": ({"stripes": 8}, ALL_MECHANISMS),
    "A rewritten page shares a write": ({}, Mechanisms(rewrite_apart=False)),
    "CPU for each page delays the write": ({}, Mechanisms(overlapped_page_cpu=False)),
    "I/O time is the mean of all writes": ({}, Mechanisms(multi_page_mean=False)),
}


def fit_inputs(calibration: Values) -> dict[str, float]:
    """The published values that the fit is made to match."""
    return {key: figure for key, figure in calibration.items() if is_measurement(key)}


def stored_fit() -> Fit:
    """The fit that `make refit` stored."""
    return stored_fits.stored(STUDY)


def fit(calibration: Values) -> Fit:
    """The search takes minutes, so this is its stored result. `refit` runs it again."""
    return stored_fit()


def refit(calibration: Values) -> None:
    observed = fit_inputs(calibration)
    searches = scattered_searches(observed, _SEARCHES)
    found = fit_charts(observed, *searches)
    rivals = {
        name: descend(observed, descend(observed, {**found.values, **change}, rival), rival)
        for name, (change, rival) in RIVAL_SETUPS.items()
    }
    stored_fits.store(
        STUDY,
        found,
        inputs_hash=stored_fits.inputs_hash(observed, PARAMETERS),
        searches=[values | {"rms_error": rms_error(observed, values)} for values in searches],
        rivals=rivals,
    )


def predict(
    fit: Fit, calibration: Values, mechanisms: Mechanisms = ALL_MECHANISMS
) -> dict[str, Samples]:
    """Samples for every bar of the charts, and for the claims that the report makes in words."""
    bars = chart_model([*_CHARTED, *_SRB_IDS, *_UNCHARTED], mechanisms)

    def model(values: Values) -> dict[str, float]:
        return {**bars(values), **_single_runs(values, calibration, mechanisms)}

    drawn = propagate(model, fit, curve_of=curve_of)
    worded = {f"{STUDY}.{name}": samples for name, samples in _claims_in_words(drawn).items()}
    return {key: drawn[key] for key in (*_CHARTED, *_SRB_IDS)} | worded


def _single_runs(values: Values, stated: Values, mechanisms: Mechanisms) -> dict[str, float]:
    pace = stated[f"{STUDY}.paced.message-size"], stated[f"{STUDY}.paced.log-rate"]
    runs = {}
    for name, mirror in MIRRORS.items():
        layout = report_layout(values, mirror)
        runs[f"paced.{name}"] = Rig(values, layout, None, mechanisms).throttled(*pace).srb_us_per_mb
        # With the ceiling on, the share could never pass 100% and the claim could not fail.
        unbounded = Rig(values, layout, None, replace(mechanisms, cache_ceiling=False))
        new_mb_per_s = unbounded.at_full_speed(_LARGEST).log.new_pages_per_s / PAGES_PER_MB
        runs[f"cache-load.{name}"] = new_mb_per_s * layout.amplification / values["drain_mb_per_s"]
    unarchived = Rig(values, replace(report_layout(values), archives=0), None, mechanisms)
    return runs | {"unarchived": unarchived.at_full_speed(_LARGEST).log.log_mb_per_s}


def _claims_in_words(drawn: Mapping[str, Samples]) -> dict[str, Samples]:
    """The report's sentences that no formula of the ledger covers. Rows are message sizes."""

    def curve(chart: str, configuration: str) -> Samples:
        return np.stack([drawn[key] for key in curve_ids(chart, configuration)])

    def all_three(chart: str) -> Samples:
        return np.stack([curve(chart, configuration) for configuration in MIRRORS])

    def over_pprc(chart: str) -> Samples:
        return curve(chart, "zhyperwrite") / curve(chart, "pprc")

    def gain(chart: str) -> Samples:
        return curve(chart, "zhyperwrite") - curve(chart, "pprc")

    def above_over_below(rows: Samples, size_kib: int) -> Samples:
        return np.asarray(rows[size_kib < _SIZES].mean(0) / rows[size_kib >= _SIZES].mean(0))

    def cases(stacked: Samples) -> Samples:
        return stacked.reshape(-1, stacked.shape[-1])

    small = _SIZES <= 128
    stalls = curve("dual-stall", "zhyperwrite")
    # The report takes 1% as the sign of a full cache.
    last_free_kib = np.where(stalls <= 0.01, _SIZES[:, None], _SIZES[0]).max(0).astype(float)
    first_full_kib = np.where(stalls > 0.01, _SIZES[:, None], _LARGEST).min(0).astype(float)
    dual_rates, dual_gain = all_three("dual-log-rate"), gain("dual-log-rate")
    commits = curve("commit-time", "zhyperwrite") / curve("commit-time", "baseline")
    unarchived = drawn["unarchived"] / drawn[bar_id("log-rate", _LARGEST, "baseline")]
    return {
        "io-time.gap-narrows": above_over_below(over_pprc("io-time"), 96),
        "commit.near-baseline": commits[small],
        "commit.gain-shrinks": above_over_below(1 - over_pprc("commit-time"), 128),
        "log-rate.cache-not-full": 100 * np.stack([drawn[f"cache-load.{n}"] for n in MIRRORS]),
        "log-rate.gain-grows": gain("log-rate")[small][1:] / gain("log-rate")[small][:-1],
        "cost.typical-increase-dual": 100 * (over_pprc("dual-cpu-cost").mean(0) - 1),
        "cost.4mb-rates-closest": over_pprc("log-rate")[-1] / over_pprc("log-rate")[:-1],
        "paced.pprc.srb": drawn["paced.pprc"] / 1000,
        "paced.zhyperwrite.srb-low": drawn["paced.zhyperwrite"] / 1000,
        "paced.zhyperwrite.srb-high": drawn["paced.zhyperwrite"] / 1000,
        "summary.no-archive-gain": 100 * (unarchived - 1),
        "summary.dual-gain-smaller": dual_gain.mean(0) / gain("log-rate").mean(0),
        "dual.io-time-rises": cases(
            (all_three("dual-io-time") / all_three("io-time"))[:, _SIZES >= 512]
        ),
        "dual.saturation-size": first_full_kib,
        "dual.unaffected-limit": last_free_kib,
        "dual.rate-flattens": cases(dual_rates[:, -2:] / dual_rates[:, -3:-1]),
        "dual.pprc-waits-less": (1e-9 + curve("dual-stall", "pprc").sum(0))
        / (1e-9 + stalls.sum(0)),
        "dual.gain-shrinks": dual_gain[_SIZES > 512] / dual_gain.max(0),
    }


def naive(calibration: Values) -> dict[str, float]:
    """zHyperWrite is a free mirror; other curves are interpolated between their fitted sizes."""

    def known(chart: str, configuration: str) -> Samples:
        return np.array([calibration.get(key, np.nan) for key in curve_ids(chart, configuration)])

    def filled(gaps: Samples) -> Samples:
        given = ~np.isnan(gaps)
        return np.asarray(np.interp(np.log(_SIZES), np.log(_SIZES[given]), gaps[given]))

    curves: dict[tuple[str, str], Samples] = {}
    for chart in ("io-time", "commit-time", "log-rate", "cpu-cost"):
        baseline = known(chart, "baseline")
        curves |= {(chart, configuration): baseline for configuration in MIRRORS}
        if chart == "io-time":
            curves[chart, "pprc"] = baseline + filled(known(chart, "pprc") - baseline)
        elif chart != "cpu-cost":
            curves[chart, "pprc"] = baseline * filled(known(chart, "pprc") / baseline)
    dual_rates = known("dual-log-rate", "baseline")
    dual_share = filled(dual_rates / known("log-rate", "baseline"))
    logs, archives, mirrors = (
        calibration[f"{STUDY}.dual.{stream}-writes"] for stream in ("log", "archive", "mirror")
    )
    for name in MIRRORS:
        written = logs + archives + (0 if name == "baseline" else mirrors)
        plateau = dual_rates[-1] * (logs + archives) / written
        curves["dual-io-time", name] = curves["io-time", name]
        curves["dual-log-rate", name] = np.minimum(curves["log-rate", name] * dual_share, plateau)

    figures = {
        key: float(figure)
        for (chart, configuration), curve in curves.items()
        for key, figure in zip(curve_ids(chart, configuration), curve, strict=True)
    }
    srb_us = calibration[_SRB_IDS[0]]
    paced_cpu_us = calibration[bar_id("cpu-cost", 128, "baseline")]
    paced_ms = (
        paced_cpu_us - calibration[bar_id("cpu-cost", _LARGEST, "baseline")] + srb_us
    ) / 1000
    paced = ("pprc.srb", "zhyperwrite.srb-low", "zhyperwrite.srb-high")
    return {
        **figures,
        **dict.fromkeys(_SRB_IDS, srb_us),
        **{f"{STUDY}.paced.{name}": paced_ms for name in paced},
        f"{STUDY}.cost.typical-increase-dual": 0.0,
        f"{STUDY}.summary.no-archive-gain": 0.0,
    }
