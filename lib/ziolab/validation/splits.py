"""Load each study's split, which says which published values its model may use."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ziolab.evidence import Claim, load_arithmetic, load_claims, read_rows
from ziolab.evidence.claims import PublishedFigures
from ziolab.validation.rules import rules_for

BASES = ("input", "quoted", "recomputed", "calibrated", "predicted", "untestable")
MODELLED = ("calibrated", "predicted")


@dataclass(frozen=True)
class Entry:
    """How one claim is used and judged. The page on adding a study explains each field."""

    claim: Claim
    basis: str
    rule: str
    model_rule: str
    curve: str
    assumed: bool
    restates: tuple[str, ...]
    reason: str
    guided: bool = False


def load_split(study: str) -> dict[str, Entry]:
    """Load a study's split, with an entry for each claim. An invalid split raises ValueError."""
    claims = load_claims(study)
    path = f"splits/{study}.csv"
    rows = read_rows(path)
    listed = Counter(row["id"] for row in rows)
    if wrong := [key for key in {**claims, **listed} if listed[key] != 1 or key not in claims]:
        raise ValueError(f"{path} must list each ledger id once and no other: {', '.join(wrong)}")
    split = {row["id"]: entry_of(claims[row["id"]], row) for row in rows}
    derivable = load_arithmetic(study)
    faults = [
        f"{key} {fault}"
        for key, entry in split.items()
        for fault in entry_faults(entry, split, has_formula=key in derivable)
    ]
    if faults:
        raise ValueError(f"mend {path}: {'; '.join(faults)}")
    return split


def published(study: str) -> PublishedFigures:
    """Return all of a study's published figures by id, for drawing beside the model.

    The upper end of a range is under the key `<id>.high`.
    """
    return PublishedFigures(_figures(load_claims(study).values()))


def calibration(study: str) -> dict[str, float]:
    """Return the only figures that a study's model may use: its inputs and calibration values."""
    entries = load_split(study).values()
    return _figures(entry.claim for entry in entries if entry.basis in ("calibrated", "input"))


def _figures(claims: Iterable[Claim]) -> dict[str, float]:
    figures = {}
    for claim in claims:
        figures[claim.id] = claim.value
        if claim.value_high is not None:
            figures[f"{claim.id}.high"] = claim.value_high
    return figures


def entry_of(claim: Claim, row: Mapping[str, str]) -> Entry:
    for column in ("assumed", "guided"):
        if row.get(column, "") not in ("yes", ""):
            raise ValueError(f"{claim.id}: write yes or nothing in the split's {column} column")
    return Entry(
        claim=claim,
        basis=row["basis"],
        rule=row["rule"],
        model_rule=row["model_rule"],
        curve=row["curve"],
        assumed=row["assumed"] == "yes",
        restates=tuple(filter(None, row["restates"].split(";"))),
        reason=row["reason"],
        guided=row.get("guided") == "yes",
    )


def entry_faults(entry: Entry, split: Mapping[str, Entry], *, has_formula: bool) -> Iterator[str]:
    if entry.basis not in BASES:
        yield f"needs a basis from {', '.join(BASES)}"
    if has_formula != (entry.basis == "recomputed"):
        yield "must be recomputed if, and only if, it has a formula"
    if entry.basis == "untestable" and not entry.reason:
        yield "needs a reason"
    if entry.guided and entry.basis != "predicted":
        yield "can be guided only if it is predicted"

    fitting = rules_for(entry.claim)
    allowed = {"recomputed": {"rounding"}, "calibrated": fitting, "predicted": fitting}
    if entry.rule not in (rules := allowed.get(entry.basis, {""})):
        yield f"needs the rule {' or '.join(map(repr, sorted(rules)))}"
    if entry.model_rule and not (has_formula and entry.model_rule in fitting):
        yield f"may have a model_rule only if recomputed, and then {' or '.join(sorted(fitting))}"

    if not set(entry.restates) <= set(split):
        yield "restates an id that the study lacks"
    elif entry.restates:
        sides = {split[parent].basis for parent in entry.restates}
        if entry.basis not in sides or ("predicted" in sides and entry.basis != "predicted"):
            yield "must be on the same side of the split as what it restates"
    elif entry.basis == "predicted" and is_one_figure(entry) and not entry.curve:
        yield "needs a curve, so that its error is counted"
    if entry.curve and entry.basis == "predicted" and not is_one_figure(entry):
        yield "is not a single figure, so it has no error and takes no curve"


def is_one_figure(entry: Entry) -> bool:
    claim = entry.claim
    is_number = claim.kind != "qualitative" and claim.relation != "range" and claim.value != 0
    return is_number and entry.rule in ("value", "change")
