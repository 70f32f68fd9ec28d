"""Turn the two files of a reader's own study into claims, tests, arithmetic and a split."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from ziolab.evidence import MESSAGE_SIZES_KIB, Arithmetic, Claim, Recomputed
from ziolab.evidence.arithmetic import recomputed
from ziolab.evidence.formulas import references
from ziolab.scenario.spelling import plain_word
from ziolab.studies.own.sheets import Row, read_sheet
from ziolab.text import PlainError
from ziolab.validation.splits import BASES, MODELLED, Entry, entry_faults, entry_of, is_one_figure

CLAIMS, SPLIT = "claims.csv", "split.csv"
_CLAIM_NEEDS = ("id", "statement", "quantity", "value", "resolution", "unit")
_CLAIM_MAY_HAVE = ("locator", "relation", "value_high", "formula", "note")
_SPLIT_MAY_HAVE = ("rule", "model_rule", "curve", "assumed", "guided", "restates", "reason")
_RELATIONS = ("eq", "approx", "lt", "gt", "range", "max")
_ID = re.compile(r"[\w.-]+")
_FLAGS = {"yes": "yes", "true": "yes", "no": "", "false": ""}


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The conditions of one test. Each is an attribute, such as `test.pages`.

    `outputs` names the quantities that the publication gives for these conditions.
    """

    settings: tuple[tuple[str, Any], ...]
    outputs: tuple[str, ...] = ()
    signed: tuple[str, ...] = ()

    RESERVED: ClassVar = ("settings", "outputs", "signed", "changed")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in (known := dict(vars(self).get("settings", ()))):
            raise AttributeError(f"a test has no {name}, since {CLAIMS} has no such column")
        return known[name]

    def __str__(self) -> str:
        given = [f"{name} = {value}" for name, value in self.settings if value is not None]
        return f"the test with {', '.join(given)}" if given else "the test"

    def changed(self, **conditions: Any) -> "Conditions":
        """Return a test with some other conditions."""
        return replace(self, settings=tuple((dict(self.settings) | conditions).items()))


@dataclass(frozen=True, kw_only=True)
class StudyFiles:
    """All that the files say, by each claim's full id, which begins with the study's name."""

    split: Mapping[str, Entry]
    answers: Mapping[str, Recomputed]
    quantities: Mapping[str, str]
    tests: Mapping[str, Conditions]


def read_study(name: str, folder: Path) -> StudyFiles:
    """Read and check both files. Raises ValueError, naming the file and the line of a fault."""
    rows = _by_id(name, read_sheet(folder / CLAIMS, _CLAIM_NEEDS, _CLAIM_MAY_HAVE))
    claims = {key: _claim(name, key, row) for key, row in rows.items()}
    answers = {key: _answer(name, key, row, claims) for key, row in rows.items() if row["formula"]}
    quantities = {key: row["quantity"] for key, row in rows.items() if row["quantity"]}
    sides = _by_id(name, read_sheet(folder / SPLIT, ("id", "basis"), _SPLIT_MAY_HAVE))
    for these, those, other in ((sides, rows, CLAIMS), (rows, sides, SPLIT)):
        for row in (row for key, row in these.items() if key not in those):
            with row.faults_named():
                raise ValueError(f"{other} has no row with the id {row['id']}: add one there")
    split = {key: _entry(name, claims[key], sides[key], rows[key]["quantity"]) for key in rows}
    for key, entry in split.items():
        with sides[key].faults_named():
            if faults := list(entry_faults(entry, split, has_formula=key in answers)):
                raise ValueError(f"{sides[key]['id']} {'; '.join(faults)}")
        with rows[key].faults_named():
            _check_modelled(entry, rows[key])
            _check_not_circular(key, answers)
    if not any(entry.basis == "predicted" for entry in split.values()):
        raise PlainError(f"{SPLIT} holds nothing out: give at least one row the basis predicted")
    modelled = {k: q for k, q in quantities.items() if split[k].basis in MODELLED}
    return StudyFiles(
        split=split, answers=answers, quantities=modelled, tests=_tests(rows, modelled, split)
    )


def _full_id(study: str, short: str) -> str:
    return f"{study}.{short.strip().lower()}"


def _by_id(study: str, rows: Sequence[Row]) -> dict[str, Row]:
    found: dict[str, Row] = {}
    for row in rows:
        with row.faults_named():
            if not _ID.fullmatch(row["id"]):
                raise ValueError(
                    f"{row['id'][:40]!r} cannot be an id: use letters, digits, dots and hyphens"
                )
            if (first := found.setdefault(_full_id(study, row["id"]), row)) is not row:
                raise ValueError(f"the id {row['id']} is also on line {first.line}: keep one")
    return found


def _claim(study: str, key: str, row: Row) -> Claim:
    with row.faults_named():
        value, top, resolution = map(row.number, ("value", "value_high", "resolution"))
        relation = plain_word(row["relation"]) or ("eq" if top is None else "range")
        if relation not in _RELATIONS:
            raise ValueError(f"the relation must be one of {', '.join(_RELATIONS)}")
        if value is None:
            raise ValueError("the value is empty: fill it in, or delete the row")
        if resolution is None or resolution < 0:
            raise ValueError("give the resolution: half a step of the last digit, or 0 if exact")
        if (relation == "range") != (top is not None and top >= value):
            raise ValueError("a range, and only a range, needs a value_high above its value")
    return Claim(
        id=key,
        source=study,
        locator=row["locator"],
        statement=row["statement"] or row["id"],
        relation=relation,
        value=float(value),
        value_high=top,
        unit=row["unit"],
        resolution=float(resolution),
        kind="derived" if row["formula"] else "measured",
        note=row["note"],
        headline=False,
    )


def _answer(study: str, key: str, row: Row, claims: Mapping[str, Claim]) -> Recomputed:
    with row.faults_named():
        for short in references(row["formula"]):
            if _full_id(study, short) not in claims:
                raise ValueError(f"the formula names {short}, which is no row's id")
        formula = re.sub(r"\{([\w.-]+)\}", lambda m: f"{{{_full_id(study, m[1])}}}", row["formula"])
        if not references(formula):
            raise ValueError("a formula needs the ids of other rows, as in {after}/{before}")
        return recomputed(Arithmetic(key, key, formula), claims)


def _check_not_circular(key: str, answers: Mapping[str, Recomputed]) -> None:
    reached = [key]
    for each in reached:  # The list grows as the search goes on.
        parents = answers[each].arithmetic.parents if each in answers else []
        if key in parents:
            raise ValueError("the formula depends on its own result")
        reached += [parent for parent in parents if parent not in reached]


def _entry(study: str, claim: Claim, row: Row, quantity: str) -> Entry:
    """Fill in the rule and the curve wherever the split leaves them to us."""
    cells = {name: row[name] for name in _SPLIT_MAY_HAVE}
    cells |= {name: plain_word(row[name]) for name in ("basis", "rule", "model_rule")}
    cells |= {name: _FLAGS.get(row[name].lower(), row[name]) for name in ("assumed", "guided")}
    parents = filter(str.strip, row["restates"].split(";"))
    cells["restates"] = ";".join(_full_id(study, short) for short in parents)
    with row.faults_named():
        if cells["basis"] not in BASES:
            raise ValueError(f"the basis must be one of {', '.join(BASES)}")
        entry = entry_of(claim, cells)
        if entry.basis == "recomputed":
            entry = replace(entry, rule=entry.rule or "rounding")
        elif entry.basis in MODELLED and not entry.rule:
            entry = replace(entry, rule=_usual_rule(claim))
        if entry.rule == "size" and claim.value not in MESSAGE_SIZES_KIB:
            raise ValueError("the rule size suits only the message sizes of the MQ report's charts")
    if entry.basis == "predicted" and is_one_figure(entry) and not entry.restates:
        entry = replace(entry, curve=entry.curve or quantity or claim.statement)
    return entry


def _usual_rule(claim: Claim) -> str:
    if claim.relation in ("lt", "gt"):
        return "bound"
    if claim.unit == "%":
        raise ValueError("a percentage needs a rule: change for a change, or value for a share")
    return "each" if claim.relation == "range" else "value"


def _check_modelled(entry: Entry, row: Row) -> None:
    if entry.basis in MODELLED and not row["quantity"]:
        raise ValueError(f"a {entry.basis} figure needs a quantity, which the model must return")
    is_positive = entry.claim.value > 0 and entry.claim.relation in ("eq", "approx")
    if entry.basis == "calibrated" and not is_positive:
        raise ValueError("only a single figure above zero can be fitted: give this another basis")


def _tests(
    rows: Mapping[str, Row], quantities: Mapping[str, str], split: Mapping[str, Entry]
) -> dict[str, Conditions]:
    """Every column that we do not know is a condition. Rows with the same ones share a test."""
    modelled = {key: rows[key] for key in quantities}
    names = dict.fromkeys(name for row in modelled.values() for name in row.cells)
    columns = {
        name: _condition(name, modelled)
        for name in names
        if name not in (*_CLAIM_NEEDS, *_CLAIM_MAY_HAVE)
    }
    settings = {key: tuple((name, each[key]) for name, each in columns.items()) for key in modelled}
    tests = {}
    for key in modelled:
        alike = [other for other in modelled if settings[other] == settings[key]]
        outputs = tuple(dict.fromkeys(quantities[other] for other in alike))
        fitted = {quantities[other] for other in alike if split[other].basis == "calibrated"}
        if (
            split[key].basis == "predicted"
            and quantities[key] in fitted
            and not split[key].restates
        ):
            with rows[key].faults_named():
                raise ValueError(
                    "a fitted row has the same quantity and conditions, so no model could tell the "
                    "two apart: add a column for what differs"
                )
        signed = tuple(name for name in outputs if name not in fitted)
        tests[key] = Conditions(settings=settings[key], outputs=outputs, signed=signed)
    return tests


def _condition(name: str, rows: Mapping[str, Row]) -> dict[str, Any]:
    """A column holds numbers if any of its cells is one, and otherwise words."""
    has_numbers = any(re.fullmatch(r"[-−+]?[\d.,' ]*\d", row[name]) for row in rows.values())
    cells: dict[str, Any] = {}
    for key, row in rows.items():
        with row.faults_named():
            if name in Conditions.RESERVED or not name.isidentifier():
                raise ValueError(f"a condition cannot be called {name!r}: rename its column")
            cells[key] = row.number(name) if has_numbers else row[name] or None
    return cells
