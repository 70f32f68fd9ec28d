"""This package joins the hardware, paths and solvers into the book's model of a log.

Load parameter values with `load_fit` or `load_parameters`, build a `Machine` and a `Product` from
them, and pass these to `run_log`.
"""

from ziolab.model.log_runs import LogRun
from ziolab.model.loggers import ALL_MECHANISMS, Logger, Mechanisms, build_logger
from ziolab.model.machines import Machine
from ziolab.model.parameter_files import Part, load_part, part_names
from ziolab.model.parameter_sets import ParameterSet, load_fit, load_parameters
from ziolab.model.products import Product, put_and_get_load
from ziolab.model.running import run_log, run_writer
from ziolab.model.slowness import Slowness
from ziolab.model.ziips import ziips_for_target, ziips_needed

__all__ = [
    "ALL_MECHANISMS",
    "LogRun",
    "Logger",
    "Machine",
    "Mechanisms",
    "ParameterSet",
    "Part",
    "Product",
    "Slowness",
    "build_logger",
    "load_fit",
    "load_parameters",
    "load_part",
    "part_names",
    "put_and_get_load",
    "run_log",
    "run_writer",
    "ziips_for_target",
    "ziips_needed",
]
