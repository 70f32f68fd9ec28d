"""This package fits the model's parameters to published numbers.

The *joint fit* uses all the publications at once, and is the fit that the planner uses. Each study
also has a fit of its own, in its package under `ziolab.studies`.
"""

from ziolab.calibration.estimation import NEIGHBOURS_CORRELATION, Estimation, estimate
from ziolab.calibration.joint import fit_jointly, fitted_observations
from ziolab.calibration.observations import Observation
from ziolab.calibration.published_figures import laboratories, load_observations

__all__ = [
    "NEIGHBOURS_CORRELATION",
    "Estimation",
    "Observation",
    "estimate",
    "fit_jointly",
    "fitted_observations",
    "laboratories",
    "load_observations",
]
