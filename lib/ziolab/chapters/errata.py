"""The sums that fail by too little to be errata, for the page on errata."""

from collections.abc import Iterable, Mapping

import pandas as pd

from ziolab.evidence import Claim, Erratum, Recomputed
from ziolab.notebook import show_table


def excess_percent(answer: Recomputed) -> float:
    """How far a sum's answer lies above the figure that it checks."""
    return 100 * (answer.value / _checked(answer).value - 1)


def unlisted_failures(
    checked: Iterable[Recomputed], errata: Mapping[str, Erratum]
) -> list[Recomputed]:
    """The sums that fail, and that no erratum explains."""
    listed = {finding.arithmetic.id for each in errata.values() for finding in each.findings}
    return [each for each in checked if not each.agrees and each.arithmetic.id not in listed]


def show_small_failures(failures: Iterable[Recomputed]) -> None:
    """Show each printed figure beside what the publication's other figures give."""
    rows = []
    for answer in failures:
        claim = _checked(answer)
        rows.append(
            (
                claim.statement,
                claim.value,
                answer.value,
                claim.unit,
                f"{claim.source}, {claim.locator}",
            )
        )
    table = pd.DataFrame(rows, columns=["Figure", "Printed", "Recomputed", "Unit", "Where"])
    show_table(table, "Sums that fail by very little", digits=4)


def _checked(answer: Recomputed) -> Claim:
    if answer.claim is None:
        raise ValueError(f"{answer.arithmetic.id} checks no printed figure")
    return answer.claim
