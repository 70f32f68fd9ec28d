"""Format scored rows as tables of rounded text, ready for a page."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ziolab.evidence import Claim, Recomputed, load_errata
from ziolab.validation.accuracy import VERDICTS, errors_by_curve, unguided, verdict_counts
from ziolab.validation.splits import BASES

_WORDING = {"lt": "under ", "gt": "over ", "max": "up to "}
_UNITS = {
    "ratio": "",
    "year": "",
    "operations": "",
    "%": "%",
    "us": " µs",
    "us/MB": " µs/MB",
    "1/s": "/s",
}


def comparison_table(rows: pd.DataFrame, *, with_basis: bool = False) -> pd.DataFrame:
    """Format rows of the scorecard or the checks, with the published value beside ours."""
    lines = [
        (
            row["statement"] + _why_not_counted(row),
            _printed(row["relation"], row["published"], row["published_high"], row["unit"]),
            _span([row["ours"], row["ours_high"]], row["unit"]),
            _span([row["low"], row["high"]]),
            _span([row["naive"]]),
            row["basis"],
            row["verdict"],
        )
        for row in rows.to_dict("records")
    ]
    columns = ["Claim", "Published", "Ours", "90% interval", "Naive rule", "Basis", "Verdict"]
    table = pd.DataFrame(lines, columns=columns)
    unused = [] if with_basis else ["Basis"]
    if rows["naive"].isna().all():
        unused.append("Naive rule")
    return table.drop(columns=unused)


def _why_not_counted(row: Mapping[Any, Any]) -> str:
    """Mark a row that the scorecard's count of predictions leaves out."""
    if row.get("guided") == "yes":
        return " (guided)"
    if _is_set(row.get("restates")):
        return " (restated)"
    return " (a check)" * (_is_set(row.get("target")) and row["basis"] == "predicted")


def _is_set(text: object) -> bool:
    return isinstance(text, str) and bool(text)


def claim_filters(rows: pd.DataFrame) -> list[str]:
    """The filter that finds each of these rows on the site's scorecard, or among its checks."""
    return [
        f"{'checks-' * _is_set(row.get('target'))}words={row['id']}"
        for row in rows.to_dict("records")
    ]


def summary_table(scorecard: pd.DataFrame) -> pd.DataFrame:
    """Count the claims by basis and verdict. Guided and restated ones have their own columns."""
    lines = []
    for basis in BASES:
        rows = scorecard[scorecard["basis"] == basis]
        counts = verdict_counts(scorecard, basis).values()
        restated = int((rows["restates"] != "").sum())
        guided = len(rows) - len(unguided(rows))
        is_judged = any(counts) or guided
        tally = [*counts, guided, restated] if is_judged else [None] * (len(VERDICTS) + 2)
        if len(rows):
            lines.append([basis, len(rows), *tally])
    columns = ["Basis", "Claims", "Agree", "Disagree", "Inconclusive", "Guided", "Restated"]
    return pd.DataFrame(lines, columns=columns).astype(dict.fromkeys(columns[1:], "Int64"))


def curve_table(scorecard: pd.DataFrame) -> pd.DataFrame:
    """Tabulate each curve's mean error, the naive rule's, and the figures within the intervals."""
    lines = [
        (
            row["curve"] + _guidance(row["guided"], row["figures"]),
            f"{row['error']:.1f}{_suffix(row['error_unit'])}",
            f"{row['naive_error']:.1f}{_suffix(row['error_unit'])}",
            f"{row['inside']} of {row['figures']}",
        )
        for row in errors_by_curve(scorecard).reset_index().to_dict("records")
    ]
    columns = ["Held-out curve", "Model's error", "Naive rule's error", "Inside the interval"]
    return pd.DataFrame(lines, columns=columns)


def _guidance(guided: int, figures: int) -> str:
    return "" if not guided else " (guided)" if guided == figures else " (partly guided)"


def errata_table(study: str) -> pd.DataFrame:
    """Tabulate one publication's errata, with each printed number beside the recomputed one."""
    lines = []
    for code, erratum in load_errata(study).items():
        heading = f"{code}. {erratum.title}"
        for quantity, finding in zip(erratum.quantities, erratum.findings, strict=True):
            printed = as_printed(finding.claim) if finding.claim else "no figure"
            lines.append((heading, printed, as_recomputed(finding), quantity))
            heading = f"{code}, continued"
    return pd.DataFrame(lines, columns=["Erratum", "Printed", "Recomputed", "Quantity"])


def as_printed(claim: Claim) -> str:
    return _printed(claim.relation, claim.value, claim.top, claim.unit)


def as_recomputed(finding: Recomputed) -> str:
    values = finding.cases[:, 0]
    return _span([values.min(), values.max()], finding.claim.unit if finding.claim else "ratio")


def _printed(relation: str, value: float, top: float, unit: str) -> str:
    ends = [value, top] if relation == "range" else [value]
    return _WORDING.get(relation, "") + " to ".join(f"{end:.10g}" for end in ends) + _suffix(unit)


def _span(ends: Iterable[float], unit: str = "ratio") -> str:
    known = [end for end in ends if not np.isnan(end)]
    are_whole = all(end.is_integer() for end in known)
    texts = dict.fromkeys(_three_digits(end, is_whole=are_whole) for end in known)
    return " to ".join(texts) + _suffix(unit) if texts else ""


def _three_digits(number: float, *, is_whole: bool) -> str:
    size = abs(number)
    digits = f"{size:.0f}" if size >= 99.95 or is_whole else f"{size:#.3g}"
    return f"−{digits}" if number < 0 else digits


def _suffix(unit: str) -> str:
    return _UNITS.get(unit, f" {unit}".rstrip())
