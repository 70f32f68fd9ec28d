"""This study fits nothing to the 2021 article, and predicts its cut in log wait."""

from collections.abc import Sequence
from itertools import cycle

import pandas as pd

from ziolab.experiments import db2_zhyperlink_2021 as db2
from ziolab.experiments.setups import StudyModel, fall_percent
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK, ZHYPERLINK_IN_TURN
from ziolab.inference import (
    Fit,
    Prior,
    Samples,
    Values,
    propagate,
    sample_assumptions,
)
from ziolab.paths import LogLayout
from ziolab.studies.borrowed_machine import borrowed_values, fit_on_borrowed_machine
from ziolab.validation.models import ScoredModel
from ziolab.validation.rules import CHANGE_POINTS

Physics = StudyModel[db2.InsertTest]
Scored = ScoredModel[db2.InsertTest]

_ID = "db2-zhyperlink-2021"
_SHARE_STEPS = 2
_FEWEST_KEPT = 3


def fit(
    calibration: Values, model: Physics = db2.library_model, priors: Sequence[Prior] = ()
) -> Fit:
    """Take the hardware from a fit to other publications, and assume ranges for the workload.

    The article has no figure to fit, so any parameters that a page adds keep their priors.
    """
    return fit_on_borrowed_machine(lambda _: {}, {}, db2.PARAMETERS, priors)


def predict(
    fit: Fit, calibration: Values, model: Physics = db2.library_model
) -> dict[str, Samples]:
    """Return the model's samples for the cut in log wait, and for two claims of direction.

    Those claims are that commits become faster, and that the log's throughput rises.
    """

    def changes(values: Values) -> dict[str, float]:
        before, after = (model(values, db2.InsertTest(layout=log)) for log in (ZHPF, ZHYPERLINK))
        return {
            "wait": after["log_wait_us"] / before["log_wait_us"],
            "rate": after["commits_per_s"] / before["commits_per_s"],
        }

    ratios = propagate(changes, fit)
    return {
        f"{_ID}.result.log-wait-reduction": 100 * (1 - ratios["wait"]),
        f"{_ID}.background.commit-faster": ratios["wait"],
        f"{_ID}.background.log-throughput-rises": ratios["rate"],
    }


def naive(calibration: Values) -> dict[str, float]:
    """Guess that the wait falls in proportion to the time of a one-page write."""
    values = borrowed_values(db2.PARAMETERS)
    ratio = values["sync_write_us"] / values["zhpf_write_us"]
    return {f"{_ID}.result.log-wait-reduction": 100 * (1 - ratio)}


def matching_draws(
    scored: Scored, wait_cut_percent: float, latency_cut_percent: float, tries: int
) -> pd.DataFrame:
    """Find the draws that match both published cuts to within three percentage points.

    Few draws would match by chance. So each draw's time to insert a row is first moved, within its
    range, towards the value that the two cuts imply. Each row of the table holds one draw's
    parameters and the other results that it gives. These draws were chosen with the answers in
    view, so no verdict may rest on them. If hardly any match, as with a changed model, the few
    nearest are returned. The column `miss_points` says how near each is.
    """
    if not 0 < latency_cut_percent < wait_cut_percent:
        raise ValueError("the cut in latency must lie between 0 and the cut in log wait")
    row_time = next(p for p in db2.PARAMETERS if p.name == "row_us")
    work_per_wait = wait_cut_percent / latency_cut_percent - 1
    tried = []

    def run(values: Values, layout: LogLayout) -> Values:
        return scored.model(values, db2.InsertTest(layout=layout))

    workloads = sample_assumptions(db2.WORKLOAD_PARAMETERS, tries)
    for workload, machine in zip(workloads, cycle(scored.fit.draws)):
        draw = {**machine, **workload}
        before = run(draw, ZHPF)
        for _ in range(_SHARE_STEPS):
            row_us = work_per_wait * before["log_wait_us"] / db2.ROWS_PER_COMMIT
            draw["row_us"] = min(max(row_us, row_time.low), row_time.high)
            before = run(draw, ZHPF)
        after = run(draw, ZHYPERLINK)
        wait_cut = 100 * (1 - after["log_wait_us"] / before["log_wait_us"])
        latency_cut = wait_cut * before["log_wait_us"] / before["latency_us"]
        misses = (wait_cut - wait_cut_percent, latency_cut - latency_cut_percent)
        implied = {
            "miss_points": max(map(abs, misses)),
            "wait_cut_percent": wait_cut,
            "zhpf_wait_us": before["log_wait_us"],
            "latency_us": before["latency_us"],
            "zhpf_batch": before["commits_per_write"],
            "zhyperlink_batch": after["commits_per_write"],
            "spin_engines": after["spin_engines"],
        }
        tried.append((draw, implied))
    nearest = sorted(implied["miss_points"] for _, implied in tried)[:_FEWEST_KEPT]
    kept = []
    for draw, implied in tried:
        if implied["miss_points"] <= max(CHANGE_POINTS, *nearest):
            in_turn_us = run(draw, ZHYPERLINK_IN_TURN)["log_wait_us"]
            cut = fall_percent(implied["zhpf_wait_us"], in_turn_us)
            kept.append(draw | implied | {"in_turn_cut_percent": cut})
    return pd.DataFrame(kept)
