"""Hold a study's scored rows, and pass them from its notebook to the command line."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ziolab.text import spreadsheet_safe
from ziolab.validation import display
from ziolab.validation.accuracy import Accuracy, accuracy, errors_by_curve, verdict_counts
from ziolab.validation.splits import MODELLED

Row = dict[str, str | float | None]

_SHARED_COLUMNS = (
    *("id", "source", "basis", "rule", "verdict", "relation", "published", "published_high"),
    *("ours", "low", "high", "naive", "unit", "reason", "ours_high", "resolution", "statement"),
)
SCORECARD_COLUMNS = (*_SHARED_COLUMNS, "curve", "restates", "guided")
CHECK_COLUMNS = (*_SHARED_COLUMNS, "target")
_NUMBERS = {"published", "published_high", "ours", "ours_high", "low", "high", "naive"}
_NUMBERS |= {"resolution"}


@dataclass(frozen=True, eq=False)
class Results:
    """The verdicts of one study: its rows of `scorecard.csv` and of `checks.csv`."""

    study: str
    scorecard: pd.DataFrame
    checks: pd.DataFrame

    def to_json(self) -> dict[str, Any]:
        """Return the results in the form that a notebook records, with a CSV line for each row."""
        return {
            "study": self.study,
            "scorecard": self.scorecard.to_csv(index=False).splitlines(),
            "checks": self.checks.to_csv(index=False).splitlines(),
        }

    def counts(self, basis: str = "predicted") -> dict[str, int]:
        """Count the claims of one basis that have each verdict."""
        return verdict_counts(self.scorecard, basis)

    def accuracy(self) -> Accuracy:
        """Summarise the errors on the held-out figures, and the coverage of their intervals."""
        return accuracy(self.scorecard)

    def errors_by_curve(self) -> pd.DataFrame:
        """Return the mean absolute errors as numbers, indexed by curve."""
        return errors_by_curve(self.scorecard)

    def summary_table(self) -> pd.DataFrame:
        """Format a table that counts the claims with each basis and verdict."""
        return display.summary_table(self.scorecard)

    def curve_table(self) -> pd.DataFrame:
        """Format a table of the model's error on each curve, beside the naive rule's."""
        return display.curve_table(self.scorecard)

    def verdict_table(self, basis: str = "predicted") -> pd.DataFrame:
        """Format a table of the claims of one basis, each beside our figure."""
        return display.comparison_table(self.scorecard[self.scorecard["basis"] == basis])

    def miss_table(self) -> pd.DataFrame:
        """Format a table of every figure, change or ratio with which the model disagrees."""
        rows = self.model_rows()
        return display.comparison_table(rows[rows["verdict"] == "disagrees"], with_basis=True)

    def model_rows(self) -> pd.DataFrame:
        """Select each of the model's verdicts once, from the scorecard and from the checks."""
        own, checks = (t[t["basis"].isin(MODELLED)] for t in (self.scorecard, self.checks))
        return pd.concat([own, checks[~checks["target"].isin(own["id"])]])

    def derived_predictions(self) -> pd.DataFrame:
        """Select the model's verdicts on formulas of held-out figures. `counts` omits these."""
        rows = self.model_rows()
        return rows[(rows["basis"] == "predicted") & rows["target"].notna()]


def to_frame(rows: Iterable[Row], columns: Sequence[str]) -> pd.DataFrame:
    """Build a table in which a missing number is NaN and missing text is empty."""
    types = {name: float if name in _NUMBERS else str for name in columns}
    frame = pd.DataFrame(list(rows), columns=list(columns)).astype(object)
    return frame.fillna({name: "" for name in columns if name not in _NUMBERS}).astype(types)


def read_tables(csv_texts: Iterable[str], columns: Sequence[str]) -> pd.DataFrame:
    """Join several studies' CSV into one table."""
    parts = [pd.read_csv(io.StringIO(text), dtype=str) for text in csv_texts]
    rows = [row for part in parts for row in part.to_dict("records")]
    return to_frame(({str(name): row[name] for name in row} for row in rows), columns)


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a table as CSV, in which no text can run as a spreadsheet's formula."""
    safe = table.map(lambda cell: spreadsheet_safe(cell) if isinstance(cell, str) else cell)
    safe.to_csv(path, index=False, lineterminator="\n")


def tables(payloads: Mapping[str, Mapping[str, Any] | None]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Assemble the scorecard and the checks from the results that each notebook recorded."""
    recorded = []
    for study, payload in payloads.items():
        if not payload or payload.get("study") != study:
            raise ValueError(f"{study} recorded no results; run it with its default parameters")
        recorded.append(payload)
    return (
        read_tables(("\n".join(payload["scorecard"]) for payload in recorded), SCORECARD_COLUMNS),
        read_tables(("\n".join(payload["checks"]) for payload in recorded), CHECK_COLUMNS),
    )
