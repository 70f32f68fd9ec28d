"""Redo the publications' arithmetic, allowing for the rounding of each printed number."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ziolab.evidence.claims import Claim, load_claims, read_rows
from ziolab.evidence.formulas import Cases, combine_intervals, evaluate, references

_FLOAT_NOISE = 1e-9


@dataclass(frozen=True)
class Arithmetic:
    """A formula whose inputs are claims. `target` is the claim that it should equal, if any."""

    id: str
    target: str
    formula: str

    @property
    def parents(self) -> list[str]:
        """The ids of the claims that the formula reads."""
        return references(self.formula)

    @property
    def is_span(self) -> bool:
        """Whether the formula gives the two ends of a range."""
        return self.formula.startswith("span(")


@dataclass(frozen=True, eq=False)
class Recomputed:
    """The result of one formula, beside the `claim` that it should equal.

    `cases` has a row for each case that the formula covers. The columns are the result with the
    inputs exactly as printed, and the lowest and highest results that their rounding allows.
    """

    arithmetic: Arithmetic
    claim: Claim | None
    cases: Cases

    @property
    def value(self) -> float:
        """The result with the inputs exactly as printed, for a formula that has one case."""
        return float(self.cases[:, 0].item())

    @property
    def agrees(self) -> bool:
        """Whether the result can equal the claim, allowing for the rounding of every number."""
        return self._meets(self.cases[:, 1], self.cases[:, 2])

    @property
    def agrees_at_face_value(self) -> bool:
        """Whether the result still agrees if the inputs are taken exactly as printed."""
        return self._meets(self.cases[:, 0], self.cases[:, 0])

    def _meets(self, low: Cases, high: Cases) -> bool:
        claim = self.claim
        if claim is None:
            raise ValueError(f"{self.arithmetic.id} has no published figure to agree with")
        noise = _FLOAT_NOISE * abs(claim.top)
        if claim.relation == "lt":
            return bool(np.all(low < claim.value - noise))
        if claim.relation == "gt":
            return bool(np.all(high > claim.value + noise))
        # A span meets each end of a range; otherwise every case must lie inside it.
        ends = np.array([claim.value, claim.top])
        bottom, top = (ends, ends) if self.arithmetic.is_span else (ends[0], ends[1])
        slack = claim.resolution + noise
        return bool(np.all((low <= top + slack) & (high >= bottom - slack)))


def load_arithmetic(study: str | None = None) -> dict[str, Arithmetic]:
    """Load the formulas of one study, or of all the studies, by id."""
    return {
        row["id"]: Arithmetic(**row)
        for row in read_rows("ledger/arithmetic.csv")
        if study is None or row["id"].startswith(f"{study}.")
    }


def recompute(study: str | None = None) -> dict[str, Recomputed]:
    """Evaluate every formula of one study, or of all the studies, and return the results by id.

    >>> from ziolab.evidence import recompute
    >>> rise = recompute("mq-zhyperwrite")["mq-zhyperwrite.cost.4mb-srb-increase"]
    >>> rise.claim.value, rise.cases.round(1).tolist(), rise.agrees
    (12.0, [[12.9, 12.5, 13.2]], False)
    """
    claims = load_claims()
    return {key: recomputed(row, claims) for key, row in load_arithmetic(study).items()}


def recomputed(arithmetic: Arithmetic, claims: Mapping[str, Claim]) -> Recomputed:
    """Evaluate one formula on these claims, with the interval that their rounding allows."""
    if unknown := {*arithmetic.parents, arithmetic.target} - {*claims, ""}:
        raise ValueError(f"{arithmetic.id} names {min(unknown)}, which the ledger lacks; add it")

    def printed(claim_id: str) -> Cases:
        claim = claims[claim_id]
        return np.array([(claim.value + claim.top) / 2, *claim.allowed])

    cases = evaluate(arithmetic.formula, printed, combine_intervals)
    cases = np.broadcast_to(cases, (len(cases), 3))
    # The size at which a curve peaks need not move in step with the curve's own ends.
    ordered = np.column_stack([cases[:, 0], cases.min(axis=1), cases.max(axis=1)])
    return Recomputed(arithmetic, claims.get(arithmetic.target), ordered)
