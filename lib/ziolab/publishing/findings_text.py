"""What `ziolab reproduce` and `ziolab book` print."""

import sys
from typing import Any

from ziolab.publishing.verdicts import Findings
from ziolab.text import harmless
from ziolab.validation import verdict_counts

_BASES = ("predicted", "calibrated", "recomputed")


def summary(findings: Findings) -> dict[str, Any]:
    """For each study, its number of rows and the count of each verdict by basis."""
    return {
        str(study): {"rows": len(rows)} | {basis: verdict_counts(rows, basis) for basis in _BASES}
        for study, rows in findings.scorecard.groupby("source", sort=False)
    }


def print_findings(findings: Findings) -> None:
    """A line for each study, then each row that is not as recorded."""
    if studies := summary(findings):
        width = max(21, *(len(study) + 2 for study in studies))
        print(f"{'':<{width}}{'':>6}{'agree / disagree / inconclusive':^48}".rstrip())
        print(f"{'study':<{width}}{'claims':>6}" + "".join(f"{basis:>16}" for basis in _BASES))
    for study, counts in studies.items():
        tallies = (" / ".join(map(str, counts[basis].values())) for basis in _BASES)
        print(f"{study:<{width}}{counts['rows']:>6}" + "".join(f"{tally:>16}" for tally in tallies))
    if findings.changes:
        print(f"\nNot as recorded ({len(findings.changes)}):", *findings.changes, sep="\n  ")
        print("If these changes are intended, record them with `make refresh`.")
    elif studies and findings.passed:
        print("Every verdict and prediction is as recorded.")
    for problem in findings.problems:
        print(harmless(f"error: {problem}"), file=sys.stderr)
    if any(": the text has " in problem for problem in findings.problems):
        print("If the new numbers are right, put them in the text with `make refresh`.")
