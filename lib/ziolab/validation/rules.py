"""These limits decide whether the model agrees with a published figure, in every study."""

from dataclasses import dataclass

import numpy as np

from ziolab.evidence import MESSAGE_SIZES_KIB, Claim
from ziolab.inference import Estimate, Samples

__all__ = ["CHANGE_POINTS", "CHANGE_SHARE", "VALUE_TOLERANCE", "WIDE_HALF_WIDTH"]

#: A value agrees if it is within this fraction of the published one, plus the published rounding.
VALUE_TOLERANCE = 0.10
#: A percentage change agrees if it has the right sign and is within this many percentage points.
CHANGE_POINTS = 3.0
#: A percentage change also agrees if it is within this fraction of the published change.
CHANGE_SHARE = 0.10
#: A result that rests on assumed ranges is inconclusive if its 90% interval holds the published
#: figure, and half of the interval's width is more than this fraction of our value.
WIDE_HALF_WIDTH = 0.25


@dataclass(frozen=True)
class Judgement:
    """A verdict, with the estimate that decided it. A range has an estimate for each end."""

    verdict: str
    deciding: tuple[Estimate, ...]


@dataclass(frozen=True)
class _Comparison:
    ours: Estimate
    bottom: float
    top: float

    @property
    def distance(self) -> float:
        return abs(self.ours.value - (self.bottom + self.top) / 2)

    @property
    def is_wide(self) -> bool:
        return (self.ours.high - self.ours.low) / 2 > WIDE_HALF_WIDTH * abs(self.ours.value)

    def holds_published(self, resolution: float) -> bool:
        return self.ours.low <= self.top + resolution and self.ours.high >= self.bottom - resolution


def rules_for(claim: Claim) -> set[str]:
    """Return the names of the rules by which a model may be judged against this claim."""
    if claim.relation in ("lt", "gt"):
        return {"bound"}
    by_unit = {"%": {"value", "change"}, "KB": {"size", "value"}}.get(claim.unit, {"value"})
    return by_unit | {"each"} if claim.relation == "range" else by_unit


def judge(claim: Claim, rule: str, cases: Samples, *, assumed: bool = False) -> Judgement:
    """Compare a model's samples, one row for each case, with a claim.

    Only a result that rests on `assumed` ranges can be inconclusive, and that is tested first.
    """
    comparisons = _comparisons(claim, rule, np.atleast_2d(cases))
    failed = [each for each in comparisons if not _agrees(claim, rule, each)]
    undecided = [
        each
        for each in comparisons
        if assumed and each.is_wide and each.holds_published(claim.resolution)
    ]
    if any(each not in undecided for each in failed):
        verdict = "disagrees"
    else:
        verdict = "inconclusive" if undecided else "agrees"
    if claim.relation != "range" or rule == "each":
        comparisons = [max(failed or comparisons, key=lambda each: each.distance)]
    return Judgement(verdict, tuple(each.ours for each in comparisons))


def _comparisons(claim: Claim, rule: str, cases: Samples) -> list[_Comparison]:
    smallest, largest = Estimate.of(cases.min(axis=0)), Estimate.of(cases.max(axis=0))
    if claim.relation in ("max", "lt"):
        return [_Comparison(largest, claim.value, claim.value)]
    if claim.relation == "gt":
        return [_Comparison(smallest, claim.value, claim.value)]
    if claim.relation == "range" and rule != "each":
        return [
            _Comparison(smallest, claim.value, claim.value),
            _Comparison(largest, claim.top, claim.top),
        ]
    return [_Comparison(Estimate.of(case), claim.value, claim.top) for case in cases]


def _agrees(claim: Claim, rule: str, comparison: _Comparison) -> bool:
    ours, figure = comparison.ours.value, comparison.bottom
    match rule:
        case "bound":
            if claim.relation == "max":
                return ours <= claim.allowed[1]
            return ours < figure if claim.relation == "lt" else ours > figure
        case "each":
            return claim.allowed[0] <= ours <= claim.allowed[1]
        case "size":
            step = MESSAGE_SIZES_KIB.index(round(figure))
            neighbours = MESSAGE_SIZES_KIB[max(step - 1, 0) : step + 2]
            return neighbours[0] <= ours <= neighbours[-1]
        case "change":
            slack = max(CHANGE_POINTS, CHANGE_SHARE * abs(figure))
            return ours * figure > 0 and abs(ours - figure) <= slack
        case "value" if figure == 0:
            # The resolution is half a step of the last digit.
            return abs(ours) <= 2 * claim.resolution
        case "value":
            return abs(ours - figure) <= VALUE_TOLERANCE * abs(figure) + claim.resolution
    raise ValueError(f"{claim.id}: no rule {rule!r}; use {' or '.join(sorted(rules_for(claim)))}")
