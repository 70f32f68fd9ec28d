"""The tables and the figure of a reader's own study, which suit any claims."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures import dot_plot
from ziolab.inference import Estimate
from ziolab.notebook import quote_own, say, show_table
from ziolab.studies.own.files import Conditions
from ziolab.studies.own.scoring import OwnStudy
from ziolab.validation.accuracy import mean_errors
from ziolab.validation.display import as_printed, as_recomputed, comparison_table
from ziolab.validation.models import ScoredModel

Scored = ScoredModel[Conditions]


def show_claims(study: OwnStudy) -> None:
    """Show every published figure, with its side of the split and the conditions of its test."""
    conditions = {key: test.in_words() for key, test in study.files.tests.items()}
    rows = [
        (e.claim.statement, as_printed(e.claim), e.basis, conditions.get(key, ""), e.claim.locator)
        for key, e in study.files.split.items()
    ]
    table = pd.DataFrame(rows, columns=["Claim", "Published", "Basis", "Conditions", "Printed at"])
    show_table(table, "The published figures, and how this study uses each")


def show_arithmetic(study: OwnStudy) -> None:
    """Show each figure that has a formula, beside what the other figures give."""
    rows = [
        (
            study.files.split[key].claim.statement,
            "agrees" if answer.agrees else "disagrees",
            as_printed(study.files.split[key].claim),
            as_recomputed(answer),
        )
        for key, answer in study.files.answers.items()
    ]
    if rows:
        table = pd.DataFrame(rows, columns=["Claim", "Verdict", "Printed", "Recomputed"])
        show_table(table, "What is printed, and what the other figures give")
    else:
        say("No figure has a formula, so there is no arithmetic to check.")


def show_verdicts(scored: Scored) -> None:
    """Show the model's verdicts, its errors beside the naive rule's, and its fitted parameters."""
    results, fit = scored.results, scored.fit
    derived = results.derived_predictions()
    sentences = [f"The verdicts on the held-out figures are: {_tally(results.counts())}."]
    if len(derived):
        counts = derived["verdict"].value_counts().to_dict()
        sentences.append(f"On the figures that are derived from them, they are: {_tally(counts)}.")
    sentences.append(f"The intervals allow for an error of {fit.misfit:.0%} in the model itself.")
    say(" ".join(sentences))
    judged = results.model_rows()
    judged.loc[judged["id"].isin(derived["id"]), "basis"] = "derived from predictions"
    verdicts = comparison_table(judged, with_basis=True)
    show_table(verdicts, "The model's figures. Only those that are predicted test it")
    errors = mean_errors(results.scorecard).rename_axis("Mean error")
    names = {"error": "Model", "naive_error": "Naive rule", "figures": "Figures"}
    formats = {"Model": ".1f", "Naive rule": ".1f"}
    show_table(errors[list(names)].rename(columns=names), "The errors", formats=formats)
    rows = []
    for prior in scored.priors:
        found = Estimate.of(np.array([each[prior.name] for each in (fit.values, *fit.draws)]))
        rows.append((prior.name, prior.value, found.value, found.low, found.high))
    if rows:
        columns = ["Parameter", "Prior's median", "After the fit", "5%", "95%"]
        show_table(pd.DataFrame(rows, columns=columns), "The parameters")


def _tally(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{count} “{verdict}”" for verdict, count in counts.items())


def errors_figure(scored: Scored) -> Figure:
    """Draw how far the model and the naive rule lie from each published figure, in percent."""
    rows = scored.results.model_rows().query("published != 0")
    ours, low, high, naive = (
        100 * (rows[name] - rows["published"]) / rows["published"].abs()
        for name in ("ours", "low", "high", "naive")
    )
    return dot_plot(
        [text.replace("$", r"\$") for text in rows["statement"]],  # Matplotlib reads $ as maths.
        np.zeros(len(rows)),
        ours,
        low,
        high,
        x_label="Difference from the published figure (%)",
        calibrated=rows["basis"] == "calibrated",
        naive=naive,
    )


def show_case(study: OwnStudy, scored: Scored, **conditions: float | str) -> None:
    """Show the model's figures under these conditions, and pass them on to `read_results`."""
    units = {
        name: study.files.split[key].claim.unit for key, name in study.files.quantities.items()
    }
    test, rows = study.test(**conditions), []
    for name, samples in scored.drawn(test).items():
        found = Estimate.of(samples)
        rows.append((name, found.value, found.low, found.high, units.get(name, "")))
        label = f"{name} ({units[name]})" if units.get(name) else name
        quote_own(".4g", label, **{re.sub(r"[^\w.-]", "_", name): found})
    table = pd.DataFrame(rows, columns=["Quantity", "Model", "5%", "95%", "Unit"])
    show_table(table, f"The model's answer for {test}")
