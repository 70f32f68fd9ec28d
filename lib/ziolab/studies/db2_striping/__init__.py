"""The study of IBM's note on striping a Db2 log."""

from ziolab.studies.db2_striping.fitting import fit, refit
from ziolab.studies.db2_striping.predictions import (
    naive,
    pages_written,
    predict,
    straight_line,
    time_changes,
    time_ratios,
)

__all__ = [
    "fit",
    "naive",
    "pages_written",
    "predict",
    "refit",
    "straight_line",
    "time_changes",
    "time_ratios",
]
