"""Refit the study from other starting points, under other readings, and with parts taken out."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from typing import Any

from ziolab.calibration.stored import Inputs, read_stored, store_notes
from ziolab.experiments.mq_zhyperwrite import STUDY, rms_error, with_mechanisms
from ziolab.inference import Fit, Samples, Values
from ziolab.model import ALL_MECHANISMS, Mechanisms
from ziolab.model.solving import USUAL_COMMITS
from ziolab.studies.mq_zhyperwrite.fitting import PARTS, bar_observations, fit, fit_inputs, search
from ziolab.studies.mq_zhyperwrite.predictions import predict
from ziolab.validation.ablations import Ablation
from ziolab.validation.splits import calibration

#: Other readings of how IBM ran its test. Each is fitted afresh, to show which of them matches the
#: calibration values best.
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
#: Mechanisms that an ablation takes out. No calibration value is of zHyperWrite, so the fit is
#: the same without its overlap.
ABLATED = ("group_commit", "rewrite_apart", "cache_ceiling")
_STARTS = {f"Start {number}": number for number in range(1, 5)}
NAMES = ("fit", *_STARTS, *RIVAL_SETUPS, *ABLATED)


def observed_bars() -> dict[str, float]:
    return fit_inputs(calibration(STUDY))


def inputs() -> Inputs:
    observations = bar_observations(observed_bars())
    return Inputs(functions=[run, store], observations=observations, parts=[*PARTS, "site"])


def run(name: str, observed: Values) -> Any:
    """Run the fit with one of the `NAMES`. Rivals and ablations use shorter simulations."""
    if name == "fit":
        return asdict(fit(observed))
    if name in _STARTS:
        return search(observed, start=_STARTS[name])
    change, mechanisms = RIVAL_SETUPS.get(name) or ({}, Mechanisms(**{name: False}))
    counts = {key: int(count) for key, count in change.items()}
    return search(observed, with_mechanisms(mechanisms), commits=USUAL_COMMITS, **counts)


def store(results: Mapping[str, Any], inputs_hash: str) -> None:
    notes = {
        "inputs_hash": inputs_hash,
        "searches": [results["fit"]["values"], *(results[name] for name in _STARTS)],
        "rivals": {name: results[name] for name in RIVAL_SETUPS},
        "ablations": {name: results[name] for name in ABLATED},
        "fit": results["fit"],
    }
    store_notes(STUDY, notes)


def stored() -> Mapping[str, Any]:
    """Load the stored fits.

    `searches` holds the results from five starting points. `rivals` and `ablations` hold the best
    values of each variant of the model.
    """
    return read_stored(STUDY)


def stored_fit() -> Fit:
    """Load the book's own fit, for the parts of the chapter that come before the page's fit."""
    return Fit(**stored()["fit"])


def _fitted(without: str | None) -> tuple[Values, Mechanisms]:
    notes = stored()
    values = notes["ablations"].get(without, notes["fit"]["values"])
    return values, Mechanisms(**{without: False} if without else {})


@cache
def _predicted(without: str | None) -> Mapping[str, Samples]:
    values, mechanisms = _fitted(without)
    best_only = Fit(values, [], {}, 0.0, error_in_draws=True)
    return predict(best_only, calibration(STUDY), with_mechanisms(mechanisms))


def _ablation(mechanism: str, checks: str, ids: str) -> Ablation:
    """`mechanism` names a switch in `Mechanisms`."""

    def fit_error_percent(present: bool) -> float:
        return 100 * rms_error(observed_bars(), *_fitted(None if present else mechanism))

    return Ablation(
        checks=checks,
        ids=ids,
        predict=lambda present: _predicted(None if present else mechanism),
        fit_error_percent=fit_error_percent,
    )


_COMMIT_TIMES = "MQ's mirrored commit times up to 64 KB", r"chart\.commit-time\.(?:2|4|16|32|64)kb"
ABLATIONS = {
    "Group commit": _ablation("group_commit", *_COMMIT_TIMES),
    "A rewritten page as a write of its own": _ablation("rewrite_apart", *_COMMIT_TIMES),
    "zHyperWrite's two writes overlapping": _ablation(
        "overlapped_zhyperwrite",
        "zHyperWrite's log rates, one log",
        r"chart\.log-rate\.\d+kb\.zhyperwrite",
    ),
    "The write cache's ceiling": _ablation(
        "cache_ceiling", "MQ's dual-log rates from 1 MB", r"chart\.dual-log-rate\.\d{4}kb"
    ),
}
