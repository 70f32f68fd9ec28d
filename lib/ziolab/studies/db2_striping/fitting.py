"""Fit five parameters exactly to five values from IBM's note on striping."""

from dataclasses import replace
from functools import partial

from ziolab.experiments import db2_striping as db2
from ziolab.inference import Fit, Values, calibrate, central_values, refine
from ziolab.model import load_parameters
from ziolab.model.slowness import DRAWS


def fit(calibration: Values) -> Fit:
    """Fit the striping study's parameters to its calibration values.

    There are as many parameters as values, so the residuals cannot show the model's error. Each
    draw is therefore given an error of the size that the model's prior assumes.
    """
    known = without_prefix(calibration)
    misfit = load_parameters("site").medians["site.layout.error"]
    model = partial(_fitted_figures, known=known)
    found = calibrate(model, observed_figures(known), db2.PARAMETERS, misfit=misfit, draws=DRAWS)
    draws = [
        {**draw, "site.layout.error": misfit, "site.layout.draw": number}
        for number, draw in enumerate(found.draws, 1)
    ]
    return replace(found, draws=draws, error_in_draws=True)


def refit(calibration: Values, *, copies: int = 1, **assumptions: float) -> dict[str, float]:
    """Find only the best values, with no draws, under different assumptions."""
    known = without_prefix(calibration)
    model = partial(_fitted_figures, known=known, copies=copies)
    start = central_values(db2.PARAMETERS) | assumptions
    return refine(model, observed_figures(known), db2.PARAMETERS, start)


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


def _fitted_figures(values: Values, known: Values, copies: int = 1) -> dict[str, float]:
    commit_us = partial(db2.commit_us, values, copies=copies)
    one_page_us, pages = commit_us(1, 1), known["quiet.small-commit.pages"]
    return {
        "one page": db2.write_us(values, 1, 1),
        "full write": db2.write_us(values, db2.FULL_WRITE_PAGES, 1),
        "commit": one_page_us,
        "quiet": commit_us(1, db2.STRIPES) / one_page_us,
        "small": commit_us(pages, db2.STRIPES) / commit_us(pages, 1),
    }
