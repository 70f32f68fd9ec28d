"""This package times log writes on your own disk and in PostgreSQL, to test the model.

A *flush* is a call that returns only when the written data are safely on the disk.
"""

from ziolab.measure.comparison import Comparison, compare
from ziolab.measure.files import load_measurements, save_measurements
from ziolab.measure.fitted_disk import Calibration
from ziolab.measure.procedures import measure_commit, measure_flush, measure_postgres
from ziolab.measure.records import Measurements
from ziolab.measure.spreads import compare_spreads

__all__ = [
    "Calibration",
    "Comparison",
    "Measurements",
    "compare",
    "compare_spreads",
    "load_measurements",
    "measure_commit",
    "measure_flush",
    "measure_postgres",
    "save_measurements",
]
