"""Fit all the model's parameters to all the publications at once, or to all but a few."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ziolab.calibration.dependencies import Function
from ziolab.calibration.estimation import Estimation, estimate
from ziolab.calibration.observations import Observation
from ziolab.calibration.published_figures import defining_sources, load_observations
from ziolab.calibration.stored import Inputs, store_fit
from ziolab.experiments.joint import WORKLOAD_PRIORS, joint_setups
from ziolab.experiments.setups import Setup
from ziolab.inference import Estimate, Fit, Priors
from ziolab.model import load_parameters, load_part, part_names
from ziolab.model.parameter_sets import JOINT_FIT


def fitted_observations(leave_out: Collection[str] = ()) -> list[Observation]:
    """List the published numbers that a joint fit uses, if these sources are left out."""
    return [each for each in load_observations() if each.fitted and each.source not in leave_out]


def all_setups(observations: Sequence[Observation]) -> list[Setup]:
    return joint_setups(each.id for each in observations)


def joint_priors(observations: Sequence[Observation]) -> Priors:
    """Return every part's priors, and priors for the slowness of each source's site.

    A source that defines its machine has no slowness of its own.
    """
    sources = sorted({each.source for each in observations} - defining_sources())
    slowness = {key: p for key, p in load_part("site").own().items() if key.startswith("slowness")}
    sites = (
        replace(p, name=f"{source}.{key}") for source in sources for key, p in slowness.items()
    )
    return load_parameters(*part_names()) | WORKLOAD_PRIORS | Priors(sites)


def fit_jointly(leave_out: Collection[str] = ()) -> Estimation:
    """Fit every parameter to all the publications except those in `leave_out`.

    It takes under a minute. `ziolab.model.load_fit` reads the result that `make refit` stored.
    """
    observations = fitted_observations(leave_out)
    return estimate(joint_priors(observations), all_setups(observations), observations)


def joint_fit(leave_out: Collection[str] = ()) -> Fit:
    """Return the fit that is stored, in which newer hardware is slower only if the data say so."""
    return no_slower_than_lenders(fit_jointly(leave_out).as_fit())


def no_slower_than_lenders(fit: Fit) -> Fit:
    """Raise each best value of a newer part to its lender's speed, unless its range rules that out.

    A fit lets a borrowed value drift by a few percent, to mend errors that have other causes.
    """
    best = dict(fit.values)
    for name, prior in load_parameters(*part_names()).items():  # A lender comes before a borrower.
        if not (prior.follows and load_part(name.partition(".")[0]).is_newer):
            continue
        sign = -1 if prior.unit == "MB/s" else 1
        lags = [sign * (each[name] - each[prior.follows]) for each in (best, *fit.draws)]
        if lags[0] > 0 >= Estimate.of(np.array(lags)).low:
            best[name] = best[prior.follows]
    return replace(fit, values=best)


def joint_inputs(store: Function, leave_out: Collection[str] = ()) -> Inputs:
    """Describe what a joint fit rests on, if the function `store` writes it."""
    return Inputs(
        functions=[joint_fit, store],
        observations=fitted_observations(leave_out),
        parts=part_names(),
        other_data=sorted(defining_sources()),
    )


def stored_keys() -> list[str]:
    """List the values that a stored fit needs, to build any machine and any product."""
    return [*load_parameters(*part_names()), "site.layout.draw"]


def store_joint_fit(fit: Fit, inputs_hash: str) -> None:
    store_fit(JOINT_FIT, fit, inputs_hash, stored_keys())
