"""This study fits the costs of striping to two small tests, and predicts four other tests."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ziolab.experiments import db2_striping as db2
from ziolab.experiments.setups import rise_percent
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.studies.db2_striping.fitting import Physics, observed_figures, without_prefix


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
    values: Values, calibration: Values, model: Physics = db2.library_model, copies: int = 1
) -> dict[str, float]:
    """Predict the striped time divided by the unstriped time, for each of the six tests.

    Where the disks were busy, the wait is whatever the measured time on one volume has beyond the
    model's time for quiet disks.
    """
    known = without_prefix(calibration)
    busy_us = {
        "contended": 1000 * known["table1.unstriped.contended"],
        "online": 1000 * known["brokerage.unstriped.log-write"],
    }
    ratios = {}
    for name, pages in pages_written(calibration).items():
        timed = "write_us" if name in ("online", "full") else "commit_us"
        test = db2.CommitTest(pages=pages, stripes=1, copies=copies)
        if name in busy_us:
            test = replace(test, wait_us=busy_us[name] - model(values, test)[timed])
        spread = replace(test, stripes=db2.STRIPES)
        ratios[name] = model(values, spread)[timed] / model(values, test)[timed]
    return ratios


def commit_change_percent(model: Physics, values: Values, pages: float, stripes: int) -> float:
    """Return the change in the time of a commit to quiet disks, from one volume to `stripes`."""
    tests = (db2.CommitTest(pages=pages, stripes=count) for count in (1, stripes))
    return rise_percent(*(model(values, test)["commit_us"] for test in tests))


def break_even_pages(model: Physics, values: Values, stripes: int) -> int:
    """Return the smallest size from which striping makes a commit faster.

    If there is none, the result is one page more than a full write.
    Assumes: once every stripe has a page, striping gains more with each further one.
    """

    def pays(pages: int) -> bool:
        return commit_change_percent(model, values, pages, stripes) < 0

    found = bisect_left(range(db2.FULL_WRITE_PAGES + 1), True, lo=stripes, key=pays)
    while 1 < found <= stripes and pays(found - 1):
        found -= 1
    return found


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


def predict(
    fit: Fit, calibration: Values, model: Physics = db2.library_model
) -> dict[str, Samples]:
    """Return the model's samples for the six tests, and for the claims about 4 and 128 pages."""
    known = without_prefix(calibration)
    delay_us = 1000 * (known["table1.unstriped.contended"] - known["table1.unstriped.quiet"])

    def outputs(values: Values) -> dict[str, float]:
        writes = {
            f"{n} on {k}": model(values, db2.CommitTest(pages=n, stripes=k))["write_us"]
            for n, k in [(1, 1), (128, 1), (128, 2), (128, 4), (4, 4)]
        }
        return time_ratios(values, calibration, model) | writes

    drawn = propagate(outputs, fit)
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
