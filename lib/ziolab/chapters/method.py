"""The tables and numbers of the page on the method."""

from collections.abc import Mapping, Sequence

import pandas as pd

from ziolab.calibration import NEIGHBOURS_CORRELATION, fitted_observations
from ziolab.experiments import mq_zhyperwrite
from ziolab.inference import Parameter, Priors, Values
from ziolab.model import load_fit, load_parameters
from ziolab.notebook import quote, quote_all, show_table, soft_assert
from ziolab.solvers import LogResult
from ziolab.studies.mq_zhyperwrite import side_fits
from ziolab.validation import load_recorded, rules
from ziolab.validation.accuracy import unguided


def quote_rules() -> None:
    """Give the text the size of the ledger, and the tolerances of the verdicts."""
    scorecard, _ = load_recorded()
    quote_all("d", rows=len(scorecard), guided=len(scorecard) - len(unguided(scorecard)))
    quote_all(
        ".0%",
        tolerance=rules.VALUE_TOLERANCE,
        change_share=rules.CHANGE_SHARE,
        wide=rules.WIDE_HALF_WIDTH,
    )
    quote("change_points", rules.CHANGE_POINTS, ".0f")


def quote_fits() -> None:
    """Give the text the joint fit's settings, and how far apart the MQ study's searches ended."""
    fitted, joint = fitted_observations(), load_fit()
    sources = {each.source for each in fitted}
    quote_all("d", figures=len(fitted), sources=len(sources), draws=len(joint.draws))
    quote("correlation", NEIGHBOURS_CORRELATION, "g")
    quote("layout_error", joint.misfit, ".0%")
    quote("site_factor", load_parameters("site")["site.slowness.fixed"].factor, "g")

    searches = pd.DataFrame(side_fits.stored()["searches"])
    ends = searches[[p.name for p in mq_zhyperwrite.PARAMETERS if p.origin == "fitted"]]
    spread = ends.max() / ends.min() - 1
    soft_assert(spread.max() < 0.25, "the MQ study's searches end near one another")
    quote("other_starts", len(ends) - 1)
    quote_all(".0%", usual_spread=spread.median(), widest_spread=spread.max())


def show_ablations(ablations: pd.DataFrame) -> None:
    """Show each mechanism's checks, with it and without it."""

    def both(column: str, format_spec: str) -> "pd.Series[str]":
        with_it, without = (
            ablations[f"{column}_{side}"].map(format_spec.format) for side in ("with", "without")
        )
        return (with_it + " → " + without).where(ablations[f"{column}_with"].notna(), "")

    shown = {
        "Error on held-out figures": both("error", "{:.0f}%"),
        "Error on calibration values": both("fit_error", "{:.0f}%"),
        "Held-out figures that agree": both("agree", "{}")
        + " of "
        + ablations["figures"].astype(str),
        "Which held-out figures": ablations["checks"],
    }
    caption = "Each result with the mechanism, and then (→) without it"
    show_table(pd.DataFrame(shown).rename_axis("Mechanism"), caption)


def show_priors(priors: Priors, fitted: Values) -> None:
    """Show each prior with its source, beside the value that the joint fit gave it."""
    rows = []
    for name, prior in priors.items():
        times = f"× {prior.follows.partition('.')[0]}'s" if prior.follows else prior.unit
        about = f"{prior.value:g} {times.replace('ratio', '')}".strip()
        spread = f", within a factor of {prior.factor:g}" * (prior.factor > 1)
        rows.append((f"{prior.meaning} ({name})", about + spread, fitted[name], prior.source))
    table = pd.DataFrame(
        rows, columns=["Parameter", "Prior", "Fitted value", "Source of the prior"]
    )
    show_table(table, "The priors, and the joint fit's values")


def show_recovery(
    parameters: Sequence[Parameter], start: Values, truth: Values, found: Values
) -> None:
    """Show where a search started and ended, for the parameters in `truth`."""
    described = {p.name: f"{p.meaning} ({p.unit})" for p in parameters}
    rows = [(described[name], value, found[name], start[name]) for name, value in truth.items()]
    table = pd.DataFrame(
        rows, columns=["Parameter", "True value", "Value found", "Search began at"]
    )
    show_table(table, "The made-up machine's parameters, and what the fit found", digits=2)


def show_solvers(pairs: Mapping[int, tuple[LogResult, LogResult]]) -> None:
    """Show the exact and the simulated result for each number of threads."""
    rows = [
        (threads, exact.commit_wait_us, simulated.commit_wait_us, exact.busy_share)
        for threads, (exact, simulated) in pairs.items()
    ]
    formats = {"Exact wait (µs)": ",.1f", "Simulated wait (µs)": ",.1f", "Log writer busy": ".0%"}
    table = pd.DataFrame(rows, columns=["Threads", *formats])
    show_table(table, "A commit's mean wait, solved exactly and simulated", formats=formats)
