"""Splits, naive rivals and verdicts: the only layer that sees both models and evidence."""

from ziolab.evidence import STUDY_IDS
from ziolab.validation.accuracy import (
    Accuracy,
    accuracy,
    errors_by_curve,
    held_out_errors,
    verdict_counts,
)
from ziolab.validation.display import errata_table
from ziolab.validation.recorded import changes, load_recorded, save_recorded
from ziolab.validation.results import Results, tables
from ziolab.validation.scoring import score
from ziolab.validation.splits import calibration, load_split, published
from ziolab.validation.study import Study, load_study

__all__ = [
    "STUDY_IDS",
    "Accuracy",
    "Results",
    "Study",
    "accuracy",
    "calibration",
    "changes",
    "errata_table",
    "errors_by_curve",
    "held_out_errors",
    "load_recorded",
    "load_split",
    "load_study",
    "published",
    "save_recorded",
    "score",
    "tables",
    "verdict_counts",
]
