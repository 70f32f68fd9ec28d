"""Take one mechanism out of the model, and see whether the checks that rest on it then fail."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import pandas as pd

from ziolab.evidence import STUDY_IDS
from ziolab.inference import Samples
from ziolab.validation.accuracy import held_out_errors
from ziolab.validation.scoring import score
from ziolab.validation.splits import calibration
from ziolab.validation.study import load_study

__all__ = ["ablation_table"]


@dataclass(frozen=True, kw_only=True)
class Ablation:
    """One mechanism to remove from a study's model, and the checks that should then fail.

    A study lists these by name, as its `ABLATIONS`. `checks` describes the checks, and `ids` is a
    pattern that selects them. The two functions are told whether the mechanism is present.
    """

    checks: str
    ids: str
    predict: Callable[[bool], Mapping[str, Samples]]
    fit_error_percent: Callable[[bool], float] | None = None


def ablation_table() -> pd.DataFrame:
    """Tabulate how well the model predicts with each mechanism, and without it.

    Each row counts the held-out checks that agree, and gives their mean error. The model is fitted
    again without the mechanism. For some studies, the table also gives the root mean square error
    on the fitted values, in percent.
    """
    rows = {
        name: _row(study, ablation)
        for study in sorted(STUDY_IDS)
        for name, ablation in getattr(load_study(study), "ABLATIONS", {}).items()
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def _row(study: str, ablation: Ablation) -> dict[str, str | float]:
    naive = load_study(study).naive(calibration(study))
    row: dict[str, str | float] = {"checks": ablation.checks}
    for side, present in (("with", True), ("without", False)):
        errors = held_out_errors(score(study, ablation.predict(present), naive).scorecard)
        matching = errors[errors["id"].str.contains(ablation.ids)]
        row["figures"] = len(matching)
        row[f"agree_{side}"] = int((matching["verdict"] == "agrees").sum())
        row[f"error_{side}"] = float(matching["error"].mean())
    if ablation.fit_error_percent:
        row["fit_error_without"] = ablation.fit_error_percent(False)
        row["fit_error_with"] = ablation.fit_error_percent(True)
    return row
