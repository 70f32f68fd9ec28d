"""Fit five parameters exactly to five values from IBM's note on striping."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ziolab.experiments import db2_striping as db2
from ziolab.experiments.setups import StudyModel
from ziolab.inference import Fit, Prior, Values, central_values, refine
from ziolab.inference.fitting import calibrate_with_priors
from ziolab.model import load_parameters
from ziolab.model.slowness import DRAWS

Physics = StudyModel[db2.CommitTest]


def fit(
    calibration: Values, model: Physics = db2.library_model, priors: Sequence[Prior] = ()
) -> Fit:
    """Fit the striping study's parameters to its calibration values.

    There are as many parameters as values, so the residuals cannot show the model's error. Each
    draw is therefore given an error of the size that the model's prior assumes.
    """
    known = without_prefix(calibration)
    misfit = load_parameters("site").medians["site.layout.error"]
    figures, observed = partial(_fitted_figures, model, known), observed_figures(known)
    found = calibrate_with_priors(
        figures, observed, db2.PARAMETERS, priors, misfit=misfit, draws=DRAWS
    )
    draws = [
        {**draw, "site.layout.error": misfit, "site.layout.draw": number}
        for number, draw in enumerate(found.draws, 1)
    ]
    return replace(found, draws=draws, error_in_draws=True)


def refit(
    calibration: Values,
    model: Physics = db2.library_model,
    *,
    copies: int = 1,
    **assumptions: float,
) -> dict[str, float]:
    """Find only the best values, with no draws, under different assumptions."""
    known = without_prefix(calibration)
    figures = partial(_fitted_figures, model, known, copies=copies)
    start = central_values(db2.PARAMETERS) | assumptions
    return refine(figures, observed_figures(known), db2.PARAMETERS, start)


def without_prefix(figures: Values) -> dict[str, float]:
    return {key.removeprefix("db2-striping."): value for key, value in figures.items()}


def observed_figures(known: Values) -> dict[str, float]:
    return {
        "one page": known["arithmetic.one-page-time"],
        "full write": 1000 * known["arithmetic.128-page-time"],
        "commit": 1000 * known["table1.unstriped.quiet"],
        "quiet": known["table1.striped.quiet"] / known["table1.unstriped.quiet"],
        "small": 1 + known["quiet.small-commit.time-increase"] / 100,
    }


def _fitted_figures(
    model: Physics, known: Values, values: Values, copies: int = 1
) -> dict[str, float]:
    def time_us(name: str, pages: float, stripes: int = 1) -> float:
        # The note's two write times are for one volume, however many copies the log has.
        count = copies if name == "commit_us" else 1
        return model(values, db2.CommitTest(pages=pages, stripes=stripes, copies=count))[name]

    one_page_us, pages = time_us("commit_us", 1), known["quiet.small-commit.pages"]
    return {
        "one page": time_us("write_us", 1),
        "full write": time_us("write_us", db2.FULL_WRITE_PAGES),
        "commit": one_page_us,
        "quiet": time_us("commit_us", 1, db2.STRIPES) / one_page_us,
        "small": time_us("commit_us", pages, db2.STRIPES) / time_us("commit_us", pages),
    }
