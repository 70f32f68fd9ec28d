"""This module judges other publications' figures, each by a fit that left its source out."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ziolab.calibration import laboratories
from ziolab.evidence import Claim, read_rows
from ziolab.evidence.outside_claims import claim_of, outside_checks
from ziolab.inference import Samples
from ziolab.resources import data_dir
from ziolab.validation.rules import judge

__all__ = ["by_curve", "load", "score"]


Row = Mapping[str, str]

_UNSCORED = ("untestable", "restated")


def check_rows() -> dict[str, Row]:
    """Return each published figure that tests the model, joined with its row of the split."""
    split = {row["id"]: row for row in read_rows("independent/split.csv")}
    checks = outside_checks()
    if unmatched := sorted(set(checks) ^ set(split)):
        raise ValueError(f"independent/split.csv must list the check rows: {', '.join(unmatched)}")
    return {key: {**row, **split[key]} for key, row in checks.items()}


def _comparable(
    row: Row, rows: Mapping[str, Row], samples: Mapping[str, Samples]
) -> tuple[Claim, Samples]:
    """Return the published figure and ours, adjusted as the row's `compare` column asks."""
    claim, ours = claim_of(row), samples[row["id"]]
    if row["compare"].startswith("less "):
        other = row["compare"].removeprefix("less ")
        return replace(claim, value=claim.value - claim_of(rows[other]).value), ours - samples[
            other
        ]
    if row["compare"] == "shape":
        curve = [key for key, each in rows.items() if each["curve"] == row["curve"]]
        log_gaps = [np.log(claim_of(rows[key]).value / samples[key][0]) for key in curve]
        return claim, ours * np.exp(np.mean(log_gaps))
    return claim, ours


def score(samples: Mapping[str, Samples]) -> pd.DataFrame:
    """Judge the model's samples against each published figure, and return a row for each.

    A figure for which there are no samples is left out. `error` is in percentage points for a
    change, and otherwise in percent.
    """
    rows, lines = check_rows(), []
    # The report on file transfer is that laboratory's too, though no fit uses it.
    laboratory = {"MQMFT": (home := laboratories()["mq-zhyperwrite"]), **laboratories()}
    for key, row in rows.items():
        claim = claim_of(row)
        judged: dict[str, float | str] = {"verdict": ""}
        if row["basis"] not in _UNSCORED:
            if key not in samples:
                continue
            claim, ours = _comparable(row, rows, samples)
            judgement = judge(claim, row["rule"], ours, assumed=row["assumed"] == "yes")
            figure = judgement.deciding[0]
            judged = {"ours": figure.value, "low": figure.low, "high": figure.high}
            judged["verdict"] = judgement.verdict
            in_points = row["rule"] == "change" or (claim.unit == "%" and claim.value == 0)
            if row["rule"] in ("value", "change") and (in_points or claim.value):
                scale = 1 if in_points else claim.value / 100
                judged["error"] = abs(figure.value - claim.value) / scale
                judged["error_unit"] = "points" if in_points else "%"
        lines.append(
            {
                "id": key,
                "source": claim.source,
                "same_laboratory": laboratory.get(claim.source) == home,
                "statement": claim.statement,
                "relation": claim.relation,
                "published": claim.value,
                "published_high": claim.value_high,
                "unit": claim.unit,
                **{name: row[name] for name in ("basis", "rule", "curve", "reason")},
                **judged,
            }
        )
    return pd.DataFrame(lines).set_index("id")


def _path() -> Path:
    return data_dir() / "recorded" / "other-publications.csv"


def store(table: pd.DataFrame) -> None:
    table.to_csv(_path(), float_format="%.4g", lineterminator="\n")


def load() -> pd.DataFrame:
    """Load the table that `score` returned when `make refit` was last run."""
    words = dict.fromkeys(("rule", "curve", "reason", "verdict"), "")
    return pd.read_csv(_path(), index_col="id").fillna(words)


def by_curve(table: pd.DataFrame) -> pd.DataFrame:
    """Summarise the table with a row for each curve. A curve agrees only if all its figures do."""
    scored = table[~table["basis"].isin(_UNSCORED)]
    curves = scored.assign(agree=scored["verdict"] == "agrees").groupby("curve", sort=False)
    summary = curves.agg(
        source=("source", "first"),
        basis=("basis", "first"),
        same_laboratory=("same_laboratory", "first"),
        figures=("agree", "size"),
        agree=("agree", "sum"),
        error=("error", "mean"),
        error_unit=("error_unit", "first"),
    )
    worst_first = ("disagrees", "inconclusive", "agrees")
    summary["verdict"] = curves["verdict"].agg(lambda each: min(each, key=worst_first.index))
    return summary
