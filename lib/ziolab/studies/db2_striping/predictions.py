"""This study fits the costs of striping to two small tests, and predicts four other tests."""

from collections.abc import Mapping

import numpy as np

from ziolab.experiments import db2_striping as db2
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.studies.db2_striping.fitting import observed_figures, without_prefix

_QUIET_COMMITS = ("quiet", "small", "large")


def pages_written(calibration: Values) -> dict[str, float]:
    """Return the mean number of pages in a write, for each of the six tests in IBM's note."""
    known = without_prefix(calibration)
    return {
        "quiet": 1,
        "contended": 1,
        "online": known["brokerage.pages-per-io"],
        "small": known["quiet.small-commit.pages"],
        "large": known["quiet.large-commit.pages"],
        "full": db2.FULL_WRITE_PAGES,
    }


def time_ratios(
    values: Values, calibration: Values, stripes: int = db2.STRIPES, copies: int = 1
) -> dict[str, float]:
    """Predict the striped time divided by the unstriped time, for each of the six tests.

    Where the disks were busy, the unstriped time is the measured one. The delay that other work
    caused is assumed to be common to all the stripes.
    """
    known, pages = without_prefix(calibration), pages_written(calibration)
    unstriped_us = {
        **{test: db2.commit_us(values, pages[test], 1, copies) for test in _QUIET_COMMITS},
        "contended": 1000 * known["table1.unstriped.contended"],
        "online": 1000 * known["brokerage.unstriped.log-write"],
        "full": db2.write_us(values, pages["full"], 1, copies),
    }
    return {
        test: 1 + db2.penalty_us(values, count, stripes, copies) / unstriped_us[test]
        for test, count in pages.items()
    }


def time_changes(figures: Values) -> dict[str, float]:
    """Compute the percentage change in time in each test, from figures under the ledger's ids."""
    short = without_prefix(figures)

    def rise(striped: str, unstriped: str) -> float:
        return 100 * (short[striped] / short[unstriped] - 1)

    return {
        "quiet": rise("table1.striped.quiet", "table1.unstriped.quiet"),
        "contended": rise("table1.striped.contended", "table1.unstriped.contended"),
        "online": rise("brokerage.striped.log-write", "brokerage.unstriped.log-write"),
        "small": short["quiet.small-commit.time-increase"],
        "large": -short["quiet.large-commit.time-reduction"],
        "full": 100 / (1 + short["quiet.no-commit.bandwidth-increase"] / 100) - 100,
    }


def predict(fit: Fit, calibration: Values) -> dict[str, Samples]:
    """Return the model's samples for the six tests, and for the claims about 4 and 128 pages."""
    known = without_prefix(calibration)
    delay_us = 1000 * (known["table1.unstriped.contended"] - known["table1.unstriped.quiet"])

    def model(values: Values) -> dict[str, float]:
        sizes = [(1, 1), (128, 1), (128, 2), (128, 4), (4, 4)]
        writes = {f"{n} on {k}": db2.write_us(values, n, k) for n, k in sizes}
        return time_ratios(values, calibration) | writes

    drawn = propagate(model, fit)
    inputs = ("table1.unstriped.quiet", "table1.unstriped.contended", "brokerage.pages-per-io")
    figures = {key: np.array([known[key]]) for key in (*inputs, "brokerage.unstriped.log-write")}
    figures |= {
        "arithmetic.one-page-time": drawn["1 on 1"],
        "arithmetic.128-page-time": drawn["128 on 1"] / 1000,
        "arithmetic.striped-can-win": drawn["4 on 4"],
        "arithmetic.striped-can-lose": drawn["4 on 4"] + delay_us,
        "example.large.two-stripes-help": drawn["128 on 2"] / drawn["128 on 1"],
        "example.large.four-may-help": drawn["128 on 4"] / drawn["128 on 2"],
        "workloads.helps-batch": np.stack([drawn["large"], drawn["full"]]),
        "workloads.hurts-oltp": drawn["online"],
    }
    return {
        f"db2-striping.{key}": value for key, value in (figures | _printed(drawn, known)).items()
    }


def straight_line(calibration: Values) -> dict[str, float]:
    """Guess each test's time ratio from its pages, by a line through the two fitted tests."""
    observed, pages = observed_figures(without_prefix(calibration)), pages_written(calibration)
    slope = (observed["small"] - observed["quiet"]) / (pages["small"] - 1)
    return {test: observed["quiet"] + slope * (count - 1) for test, count in pages.items()}


def naive(calibration: Values) -> dict[str, float]:
    """Guess the held-out figures with `straight_line`, which beats a guess of "no change"."""
    ratios = {test: np.array([ratio]) for test, ratio in straight_line(calibration).items()}
    figures = _printed(ratios, without_prefix(calibration))
    return {f"db2-striping.{key}": value.item() for key, value in figures.items()}


def _printed(ratios: Mapping[str, Samples], known: Values) -> dict[str, Samples]:
    """Convert the six tests' time ratios into the forms that the note prints."""
    return {
        "table1.striped.quiet": known["table1.unstriped.quiet"] * ratios["quiet"],
        "table1.striped.contended": known["table1.unstriped.contended"] * ratios["contended"],
        "brokerage.striped.log-write": known["brokerage.unstriped.log-write"] * ratios["online"],
        "quiet.small-commit.time-increase": 100 * (ratios["small"] - 1),
        "quiet.large-commit.time-reduction": 100 * (1 - ratios["large"]),
        "quiet.no-commit.bandwidth-increase": 100 * (1 / ratios["full"] - 1),
    }
