"""This study fits the unmirrored curves and three Metro Mirror sizes, and predicts the rest."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ziolab.experiments.mq_zhyperwrite import (
    CHARTS,
    MESSAGE_SIZES_KIB,
    MIRRORS,
    STUDY,
    THROTTLING_STEPS,
    ChartTest,
    bar_id,
    chart_model,
    curve_ids,
    library_model,
    throttled_think_us,
)
from ziolab.experiments.setups import StudyModel
from ziolab.hardware import PAGE_BYTES, PAGES_PER_MB
from ziolab.inference import Fit, Samples, Values, propagate

_SIZES = np.array(MESSAGE_SIZES_KIB)
_LARGEST = MESSAGE_SIZES_KIB[-1]
_ENDLESS_MB_PER_S = 1e15
_SRB_IDS = [f"{STUDY}.cost-table.{configuration}.srb" for configuration in MIRRORS]
_CHARTED = [key for chart in CHARTS for name in MIRRORS for key in curve_ids(chart, name)]
# Runs of the model that the report describes in words and does not chart.
_UNCHARTED = [
    key for chart in ("dual-stall", "dual-cpu-cost") for name in MIRRORS
    for key in curve_ids(chart, name)
]  # fmt: skip


def predict(
    fit: Fit, calibration: Values, model: StudyModel[ChartTest] = library_model
) -> dict[str, Samples]:
    """Return the model's samples for every bar of the charts, and for the claims made in words."""
    bars = chart_model([*_CHARTED, *_SRB_IDS, *_UNCHARTED], model)
    drawn = propagate(lambda v: {**bars(v), **_single_runs(model, v, calibration)}, fit)
    worded = {f"{STUDY}.{name}": samples for name, samples in _claims_in_words(drawn).items()}
    return {key: drawn[key] for key in (*_CHARTED, *_SRB_IDS)} | worded


def _single_runs(model: StudyModel[ChartTest], values: Values, stated: Values) -> dict[str, float]:
    largest = ChartTest(
        message_kib=_LARGEST, tasks=int(values["tasks"]), stripes=int(values["stripes"])
    )
    runs = {"unarchived": model(values, replace(largest, is_archived=False))["log_mb_per_s"]}
    for name, mirror in MIRRORS.items():
        test = replace(largest, mirror=mirror)
        paced = replace(test, message_kib=stated[f"{STUDY}.paced.message-size"], commits=4000)
        found = _throttled(model, values, paced, stated[f"{STUDY}.paced.log-rate"])
        runs[f"paced.{name}"] = found["srb_us_per_mb"]
        runs[f"paced-pages.{name}"] = found["pages_per_write"]
        # With the real drain, the share could never pass 100% and the claim could not fail.
        unbounded = model({**values, "drain_mb_per_s": _ENDLESS_MB_PER_S}, test)
        stored_mb_per_s = unbounded["new_pages_per_s"] / PAGES_PER_MB * test.layout.amplification
        runs[f"cache-load.{name}"] = stored_mb_per_s / values["drain_mb_per_s"]
    return runs


def _throttled(
    model: StudyModel[ChartTest], values: Values, test: ChartTest, log_mb_per_s: float
) -> Mapping[str, float]:
    """Run a test with equal pauses that hold the log to the given rate."""
    found = model(values, test)
    for _ in range(THROTTLING_STEPS):
        cycle = found["commits_per_s"], found["commit_time_us"]
        think_us = throttled_think_us(test.tasks, *cycle, found["log_mb_per_s"] / log_mb_per_s)
        found = model(values, replace(test, think_us=think_us))
    return found


def _claims_in_words(drawn: Mapping[str, Samples]) -> dict[str, Samples]:
    """Model the report's claims that no ledger formula covers. Each row is a message size."""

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
    # The share of time stalled stands for the share of I/Os retried. IBM takes 1% as a full cache.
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
        "paced.zhyperwrite.pages-high": drawn["paced-pages.zhyperwrite"],
        "paced.zhyperwrite.pages-low": drawn["paced-pages.zhyperwrite"],
        "dual.large-bypass": 100 * stalls[_SIZES >= 512],
        "dual.4mb-bypass": 100 * stalls[-1],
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
    """Guess that zHyperWrite costs as much as a second log, and interpolate the other curves.

    The model learns that cost from three rates with two logs, so this rule gets the same three.
    """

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
    curves["log-rate", "zhyperwrite"] = curves["log-rate", "baseline"] * dual_share
    for chart in ("io-time", "commit-time"):
        curves[chart, "zhyperwrite"] = curves[chart, "baseline"] / dual_share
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
    paced_pages = 1024 * calibration[f"{STUDY}.paced.message-size"] / PAGE_BYTES
    held_back = curves["dual-log-rate", "zhyperwrite"][-1] / curves["log-rate", "zhyperwrite"][-1]
    return {
        **figures,
        **{f"{STUDY}.paced.zhyperwrite.pages-{end}": paced_pages for end in ("high", "low")},
        f"{STUDY}.dual.4mb-bypass": float(100 * (1 - held_back)),
        **dict.fromkeys(_SRB_IDS, srb_us),
        **{f"{STUDY}.paced.{name}": paced_ms for name in paced},
        f"{STUDY}.cost.typical-increase-dual": 0.0,
        f"{STUDY}.summary.no-archive-gain": 0.0,
    }
