"""The tables of the chapter on zHyperLink's reads and inserts (2019)."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ziolab.evidence import Claim, load_claims, recompute
from ziolab.figures.cases import with_range
from ziolab.inference import Estimate, Fit
from ziolab.notebook import show_table
from ziolab.notebook.outputs import format_value
from ziolab.studies.db2_zhyperlink_2019.figures import STUDY
from ziolab.validation import Results

_ELAPSED = "summary.elapsed-reduction"
#: Each result's name, and the article's chart of it.
_RESULTS = {
    "read.large-pool.cpu-increase": ("Reads: CPU time with 70 GB of pools", "Figure 7"),
    "read.small-pool.cpu-increase": ("Reads: CPU time with 10 GB of pools", "Figure 7"),
    "read.background.cpu-increase": ("Reads: CPU time beside batch work", "Figure 8"),
    "zr1.z06-costs-cpu": ("Reads: CPU time on the smaller machine", "Figure 9"),
    "zr1.i06-saves-cpu": ("Reads: CPU time on its slowed-down model", "Figure 9"),
    "insert.throughput-gain": ("Inserts: transactions a second", "Figure 10"),
    "write.log-wait-falls": ("Inserts: time spent waiting for the log", None),
    "insert.application-cpu-unchanged": ("Inserts: the application's CPU time", "Figure 11"),
    "insert.mstr-cpu-rises": ("Inserts: CPU time of Db2's system tasks", "Figure 11"),
    _ELAPSED: ("Summary: a transaction's elapsed time", None),
}
_DIRECTIONS = {"gt": "rises", "lt": "falls", "approx": "no change"}
_COMPARISONS = {
    "read.large-pool.less-cpu": "Large pools cost less than small ones",
    "read.background.smaller-overhead": "Batch work lowers the cost, even against large pools",
}
_TREATMENTS = {
    "input": "Conditions of the tests, or true of the model by construction",
    "recomputed": "Checked by arithmetic on other printed figures",
    "calibrated": "Used in the fit",
    "predicted": "Predicted by the model",
    "untestable": "Untestable, because the article says too little",
}
_BORROWED, _GUESSED = "Other publications", "Our guess"
_INSERT_INPUTS = {
    "zhpf_write_us": ("Writing one page to one copy by zHPF (µs)", ",.0f", _BORROWED),
    "sync_write_us": ("The same write by zHyperLink (µs)", ",.0f", _BORROWED),
    "zhpf_page_us": ("Each further page by zHPF (µs)", ".1f", _BORROWED),
    "sync_page_us": ("Each further page by zHyperLink (µs)", ".1f", _BORROWED),
    "writer_us": ("The log writer's work between writes (µs)", ",.0f", _BORROWED),
    "host_us": ("Host time around a write, h (µs)", ",.0f", _BORROWED),
    "work_us": ("A transaction's own work, Z (µs)", ",.0f", _GUESSED),
    "split_us": ("The work of one split (µs)", ",.0f", _GUESSED),
    "splits": ("Share of transactions that split a page", ".0%", _GUESSED),
}


def show_published() -> None:
    """Show every result that the article's text gives, and which missing chart it belongs to."""
    claims = load_claims()
    rows = [
        (name, _as_printed(claims[f"{STUDY}.{key}"]), chart)
        for key, (name, chart) in _RESULTS.items()
    ]
    columns = ["What IBM measured", "Change with zHyperLink", "The article's chart (missing)"]
    show_table(pd.DataFrame(rows, columns=columns), "The results in the article's text")


def show_arithmetic() -> None:
    """Show the article's two comparisons beside the ratios that its own figures give."""
    answers, rows = recompute(STUDY), []
    for key, statement in _COMPARISONS.items():
        answer = answers[f"{STUDY}.{key}"]
        ((_, low, high),) = answer.cases
        verdict = "agrees" if answer.agrees else "disagrees"
        rows.append((statement, verdict, f"{low:.2f} to {high:.2f}"))
    columns = ["The article says", "Verdict", "Ratio of the two costs"]
    show_table(pd.DataFrame(rows, columns=columns), "The article's words against its numbers")


def show_insert_inputs(fit: Fit) -> None:
    """Show the main numbers behind the predicted gain in inserts, and where each comes from."""
    rows = []
    for key, (name, format_spec, source) in _INSERT_INPUTS.items():
        drawn = Estimate.of(np.array([values[key] for values in (fit.values, *fit.draws)]))
        rows.append((name, source, with_range(drawn, format_spec)))
    columns = ["Quantity", "Comes from", "Central value (90% interval)"]
    show_table(pd.DataFrame(rows, columns=columns), "The main inputs to the model of inserts")


def show_verdicts(results: Results) -> None:
    """Show the table of `show_published` again, with our figure and verdict for each result."""
    claims, scored, rows = load_claims(), results.scorecard.set_index("id").to_dict("index"), []
    for key, (name, _) in _RESULTS.items():
        claim, row = claims[f"{STUDY}.{key}"], scored[f"{STUDY}.{key}"]
        unjudged = {"input": "built in", "calibrated": "fitted", "untestable": "untestable"}
        verdict = unjudged.get(row["basis"], row["verdict"])
        rival = None if np.isnan(row["naive"]) else format_value(row["naive"], "+.1f") + "%"
        rows.append((name, verdict, _as_printed(claim), _our_change(row), rival))
    columns = ["What IBM measured", "Verdict", "Published", "Ours (90% interval)", "Naive rule"]
    show_table(
        pd.DataFrame(rows, columns=columns),
        "The article's results beside the model's",
        filters={"Verdict": [f"words={STUDY}.{key}" for key in _RESULTS]},
    )


def show_treatment(results: Results) -> None:
    """Show how many of the article's figures and statements we treat in each way."""
    counts = results.scorecard["basis"].value_counts()
    rows = [(_TREATMENTS[str(basis)], count) for basis, count in counts.sort_index().items()]
    table = pd.DataFrame(rows, columns=["How we treat them", "Figures and statements"])
    show_table(table, "Everything that we recorded from the article")


def _as_printed(claim: Claim) -> str:
    if claim.relation in _DIRECTIONS:
        return _DIRECTIONS[claim.relation]
    sign = -1 if claim.id.endswith(_ELAPSED) else 1  # The ledger holds that one as a cut.
    ends = dict.fromkeys(format_value(sign * end, "+g") + "%" for end in (claim.value, claim.top))
    return "up to " * (claim.relation == "max") + " to ".join(ends)


def _our_change(row: Mapping[Hashable, Any]) -> str | None:
    ends = np.array([row["ours"], row["low"], row["high"]], dtype=float)
    if np.isnan(ends[0]):
        return None
    value, low, high = 100 * (ends - 1) if row["unit"] == "ratio" else ends
    digits = "+.1f" if abs(value) < 20 else "+.0f"
    return "{}% ({} to {})".format(*(format_value(each, digits) for each in (value, low, high)))
