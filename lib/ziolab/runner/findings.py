"""Compare what executed notebooks found with the verdicts on record, and print the result."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ziolab import validation
from ziolab.notebook.outputs import recorded
from ziolab.runner.execution import NotebookRun
from ziolab.text import harmless
from ziolab.validation import verdict_counts
from ziolab.validation.results import write_table

#: The pages whose verdicts are on record.
RECORDED_PAGES = (*validation.STUDY_IDS, "distance")
_BASES = ("predicted", "calibrated", "recomputed")


@dataclass(frozen=True)
class Findings:
    """The scorecard and checks of the studies that finished, with any changes and problems."""

    scorecard: pd.DataFrame
    checks: pd.DataFrame
    changes: list[str]
    problems: list[str]

    @property
    def passed(self) -> bool:
        return not (self.changes or self.problems)

    def write_tables(self, folder: Path) -> None:
        for name, table in (("scorecard", self.scorecard), ("checks", self.checks)):
            write_table(table, folder / f"{name}.csv")

    def of_the_studies(self) -> "Findings":
        """Keep the rows that make up the book's scorecard."""
        scorecard, checks = (
            table[table["source"].isin(validation.STUDY_IDS)]
            for table in (self.scorecard, self.checks)
        )
        return replace(self, scorecard=scorecard, checks=checks)


def judge_runs(runs: Sequence[NotebookRun]) -> Findings:
    payloads = {
        run.source.stem: recorded(run.notebook).get("results")
        for run in runs
        if run.source.stem in RECORDED_PAGES and not run.error
    }
    scorecard, checks = validation.tables(payloads)
    problems = [problem for run in runs for problem in run.problems]
    return Findings(scorecard, checks, validation.changes(scorecard, checks), problems)


def summary(findings: Findings) -> dict[str, Any]:
    """For each study, its number of rows and the count of each verdict by basis."""
    return {
        str(study): {"rows": len(rows)} | {basis: verdict_counts(rows, basis) for basis in _BASES}
        for study, rows in findings.scorecard.groupby("source", sort=False)
    }


def print_counts(findings: Findings) -> None:
    """Print a line for each study."""
    if studies := summary(findings):
        width = max(21, *(len(study) + 2 for study in studies))
        print(f"{'':<{width}}{'':>6}{'agree / disagree / inconclusive':^48}".rstrip())
        print(f"{'study':<{width}}{'claims':>6}" + "".join(f"{basis:>16}" for basis in _BASES))
    for study, counts in studies.items():
        tallies = (" / ".join(map(str, counts[basis].values())) for basis in _BASES)
        print(f"{study:<{width}}{counts['rows']:>6}" + "".join(f"{tally:>16}" for tally in tallies))


def print_findings(findings: Findings) -> None:
    """A line for each study, then each row that is not as recorded."""
    print_counts(findings)
    if findings.changes:
        print(f"\nNot as recorded ({len(findings.changes)}):", *findings.changes, sep="\n  ")
        print("If these changes are intended, record them with `make refresh`.")
    elif len(findings.scorecard) and findings.passed:
        print("Every verdict and prediction is as recorded.")
    for problem in findings.problems:
        print(harmless(f"error: {problem}"), file=sys.stderr)
    if any(": the text has " in problem for problem in findings.problems):
        print("If the new numbers are right, put them in the text with `make refresh`.")
