"""Fit the two zHyperLink studies, taking their hardware from the other publications alone."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from ziolab.calibration.joint import stored_keys
from ziolab.calibration.stored import store_fit
from ziolab.experiments import zhyperlink
from ziolab.inference import Fit, Model, Parameter, Prior, Values, central_values
from ziolab.inference.fitting import calibrate_with_priors
from ziolab.model import load_fit

ARTICLES = frozenset({"db2-zhyperlink-2019", "db2-zhyperlink-2021"})
BORROWED_FIT = "joint-without-zhyperlink-articles"
_PARTS = ("z14", "ds8880", "db2", "site")


def store_borrowed_fit(fit: Fit, inputs_hash: str) -> None:
    """Store the parts of a joint fit that the two studies borrow."""
    keys = (key for key in stored_keys() if key.partition(".")[0] in _PARTS)
    store_fit(BORROWED_FIT, fit, inputs_hash, keys)


def borrowed_values(parameters: Sequence[Parameter]) -> dict[str, float]:
    """Return the borrowed machine's best values, with our central guesses for all else."""
    return central_values(parameters) | zhyperlink.in_symbols(load_fit(BORROWED_FIT).values)


def fit_on_borrowed_machine(
    model: Model, observed: Values, parameters: Sequence[Parameter], priors: Sequence[Prior] = ()
) -> Fit:
    """Fit a study's workload, and take its hardware from a joint fit that saw neither article.

    The study's laboratory counts as a new site, so each draw has its own slowness. In `extremes`,
    each of the machine's parameters is moved to the two ends of its 90% interval.
    """
    borrowed = load_fit(BORROWED_FIT)
    best, *machines = map(zhyperlink.in_symbols, (borrowed.values, *borrowed.draws))
    of_machine = [p.name for p in zhyperlink.WRITE_PARAMETERS]
    workload = [p for p in parameters if p.name not in of_machine]
    own = calibrate_with_priors(model, observed, workload, priors, misfit=borrowed.misfit)
    values = {**central_values(workload), **best, **own.values}
    extremes = {name: [{**values, **end} for end in ends] for name, ends in own.extremes.items()}
    for name in of_machine:
        ends = np.quantile([machine[name] for machine in machines], [0.05, 0.95]).tolist()
        extremes[name] = [values | {name: end} for end in ends]
    draws = [{**machine, **draw} for draw, machine in zip(own.draws, cycle(machines))]
    return replace(borrowed, values=values, draws=draws, extremes=extremes)
