"""The tables of the MQ chapter."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ziolab.evidence import load_claims
from ziolab.experiments.mq_zhyperwrite import (
    CHARTS,
    MESSAGE_SIZES_KIB,
    STUDY,
    ChartTest,
    bar_id,
    chart_model,
    curve_ids,
    library_model,
    rms_error,
    with_mechanisms,
)
from ziolab.experiments.setups import StudyModel
from ziolab.inference import Samples, Values
from ziolab.model import ALL_MECHANISMS
from ziolab.notebook import show_table
from ziolab.studies.mq_zhyperwrite import side_fits
from ziolab.studies.mq_zhyperwrite.figures import AXIS_LABELS, NAMES
from ziolab.validation import Results, calibration, published
from ziolab.validation.accuracy import held_out_errors
from ziolab.validation.display import claim_filters, comparison_table

# The ids of zHyperWrite's I/O times, commit times and log rates with one log.
ZHYPERWRITE_BARS = [key for chart in CHARTS[:3] for key in curve_ids(chart, "zhyperwrite")]
_LONG_RUN = 50_000
_COSTS = {
    "rate": ("Log rate (MB/s)", "log-rate"),
    "cpu": ("All CPU time (µs per MB)", "cpu-cost"),
    "srb": ("SRB time (µs per MB)", None),
}
_HEADLINES = {
    "intro.io-time-reduction": "Largest cut in I/O time (%)",
    "intro.commit-time-reduction": "Largest cut in commit time (%)",
    "intro.log-rate-gain": "Largest gain in log rate (times)",
    "cost.typical-increase": "Typical rise in CPU time (%)",
}


def measured(chart: str, configuration: str) -> Samples:
    """Return one of IBM's curves, in order of message size."""
    paper = published(STUDY)
    return np.array([paper[key] for key in curve_ids(chart, configuration)])


def show_chart_values() -> None:
    """Show each value that was read from the report's six charts."""
    paper = published(STUDY)
    rows = [
        {
            "Quantity": AXIS_LABELS[chart.removeprefix("dual-")]
            + (", two logs" if chart.startswith("dual") else ""),
            "Configuration": name,
            **{f"{kib} KB": paper[bar_id(chart, kib, key)] for kib in MESSAGE_SIZES_KIB},
        }
        for chart in CHARTS
        for key, name in NAMES.items()
    ]
    show_table(pd.DataFrame(rows), "The values in IBM's six charts, by message size")


def show_cost_table(model: Mapping[str, Samples] | None = None) -> None:
    """Show the report's one table, and any `model` of each cell beside it."""
    paper, known, rows = published(STUDY), calibration(STUDY), []
    for key, name in NAMES.items():
        row = {"Configuration": name}
        for cost, (heading, chart) in _COSTS.items():
            cell = f"{STUDY}.cost-table.{key}.{cost}"
            bar = bar_id(chart, MESSAGE_SIZES_KIB[-1], key) if chart else cell
            ours = f" ({model[bar][0]:.0f}{'*' * (bar in known)})" if model else ""
            row[heading] = f"{paper[cell]:.0f}{ours}"
        rows.append(row)
    ending = ". Our values are in brackets, and a star marks one that was fitted" if model else ""
    show_table(pd.DataFrame(rows), f"IBM's table of costs with 4 MB messages{ending}")


def show_headline_sums(recomputed: Sequence[float]) -> None:
    """Show the report's four headlines beside what its charts give, in the order of the text."""
    claims = load_claims(STUDY)
    rows = [
        (name, claims[f"{STUDY}.{key}"].value, value)
        for (key, name), value in zip(_HEADLINES.items(), recomputed, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["Claim", "Printed", "From the charts"])
    show_table(table, "zHyperWrite against Metro Mirror: IBM's headlines, recomputed")


def show_check(
    caption: str,
    cases: Sequence[str],
    equation: Sequence[float],
    modelled: Sequence[float],
    measured: Sequence[float] | None = None,
) -> None:
    """Show what an equation gives for each case, beside the answer of the page's model."""
    table = pd.DataFrame({"Case": cases, "By pencil": equation, "Model": modelled})
    if measured is not None:
        table["IBM"] = measured
    show_table(table, caption, formats=dict.fromkeys(table.columns[1:], ",.1f"))


def zhyperwrite_error(values: Values, model: StudyModel[ChartTest] = library_model) -> float:
    """The mean error of `ZHYPERWRITE_BARS` at these values, as a share of the published bars."""
    paper, ours = published(STUDY), chart_model(ZHYPERWRITE_BARS, model)(values)
    return float(np.mean([abs(ours[key] / paper[key] - 1) for key in ZHYPERWRITE_BARS]))


def other_fits() -> pd.DataFrame:
    """The errors of the fit, and of fits to other readings of the test."""
    notes, observed = side_fits.stored(), side_fits.observed_bars()
    fits = [("The book's model", notes["fit"]["values"], ALL_MECHANISMS)]
    fits += [
        (name, found, side_fits.RIVAL_SETUPS[name][1]) for name, found in notes["rivals"].items()
    ]
    rows = [
        (
            name,
            rms_error(observed, found, mechanisms),
            zhyperwrite_error(found, with_mechanisms(mechanisms)),
        )
        for name, found, mechanisms in fits
    ]
    columns = ["Reading of the test", "Error on fitted values", "Error on zHyperWrite"]
    return pd.DataFrame(rows, columns=columns).set_index(columns[0])


def five_starts() -> tuple[list[float], Samples]:
    """For five starts of the search: the error on zHyperWrite, and each bar's gap from their mean.

    The runs are long, so that little of each gap is the simulation's noise.
    """
    searches, known = side_fits.stored()["searches"], calibration(STUDY)
    bars = [key for chart in CHARTS for name in NAMES for key in curve_ids(chart, name)]
    model = chart_model([key for key in bars if key not in known], commits=_LONG_RUN)
    ends = np.array([list(model(found).values()) for found in searches])
    return [zhyperwrite_error(found) for found in searches], abs(ends / ends.mean(axis=0) - 1)


def show_headlines(results: Results) -> None:
    """Show the predictions for the claims that the report makes in words."""
    scorecard = results.scorecard
    in_words = scorecard["id"].str.contains(r"\.(?:intro|cost|paced|summary)\.")
    rows = scorecard[in_words & (scorecard["basis"] == "predicted")]
    show_table(
        comparison_table(rows).drop(columns="Naive rule"),
        "The report's headlines and costs, beside our predictions",
        filters={"Verdict": claim_filters(rows)},
    )


def show_missed_bars(results: Results) -> pd.DataFrame:
    """Show the bars on which the model disagrees, and return them with their `signed` errors."""
    held = held_out_errors(results.scorecard).set_index("id")
    missed = held[(held["verdict"] == "disagrees") & held.index.str.contains("chart")]
    missed = missed.assign(
        size=missed.index.str.extract(r"\.(\d+)kb")[0].to_numpy(),
        signed=missed["ours"] / missed["published"] - 1,
    )
    rows = [
        (
            f"{curve}{' (guided)' * (guided == 'yes')}",
            max(bars["signed"], key=abs),
            ", ".join(bars["size"]),
        )
        for (curve, guided), bars in missed.groupby(["curve", "guided"], sort=False)
    ]
    table = pd.DataFrame(rows, columns=["Curve", "Worst error", "Sizes that disagree (KB)"])
    caption = "Every held-out value in the charts on which the model disagrees"
    show_table(table, caption, formats={"Worst error": "+.0%"})
    return missed
