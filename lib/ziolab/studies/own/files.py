"""Turn the two files of a reader's own study into claims, tests, arithmetic and a split."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from ziolab.evidence import Arithmetic, Claim, Recomputed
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
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_FLAGS = {"yes": "yes", "true": "yes", "no": "", "false": ""}


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """The conditions of one test. Each is an attribute, such as `test.pages`.

    `outputs` names the quantities that the publication gives for these conditions.
    """

    settings: tuple[tuple[str, Any], ...]
    outputs: tuple[str, ...] = ()
    signed: tuple[str, ...] = ()

    RESERVED: ClassVar = ("settings", "outputs", "signed", "changed", "in_words")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in (known := dict(vars(self).get("settings", ()))):
            raise AttributeError(f"a test has no {name}, since {CLAIMS} has no such column")
        return known[name]

    def __str__(self) -> str:
        return f"the test with {self.in_words()}".removesuffix(" with ")

    def in_words(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.settings if value is not None)

    def changed(self, **conditions: Any) -> "Conditions":
        """Return a test with some other conditions."""
        known = dict(self.settings)
        if unknown := [name for name in conditions if name not in known]:
            raise PlainError(
                f"A test has no condition called {unknown[0]}. The columns of conditions in "
                f"{CLAIMS} are: {', '.join(known) or 'none'}."
            )
        return replace(self, settings=tuple((known | conditions).items()))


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
    sides = _by_id(name, read_sheet(folder / SPLIT, ("id", "basis"), _SPLIT_MAY_HAVE, closed=True))
    for these, those, other in ((sides, rows, CLAIMS), (rows, sides, SPLIT)):
        for row in (row for key, row in these.items() if key not in those):
            with row.faults_named():
                raise ValueError(f"{other} has no row with the id {row['id']}: add one there")
    split = {key: _entry(name, claims[key], sides[key], rows[key]["quantity"]) for key in rows}
    for key, entry in split.items():
        with sides[key].faults_named():
            _check_model_rule(key, split, answers)
            if faults := list(entry_faults(entry, split, has_formula=key in answers)):
                raise ValueError(f"{sides[key]['id']} {'; '.join(faults)}")
        with rows[key].faults_named():
            _check_modelled(entry, rows[key])
            if key in _sources(key, answers):
                raise ValueError("the formula depends on its own result")
    if not any(entry.basis == "predicted" for entry in split.values()):
        raise PlainError(f"{SPLIT} holds nothing out: give at least one row the basis predicted")
    modelled = {k: q for k, q in quantities.items() if split[k].basis in MODELLED}
    _check_units([rows[key] for key in modelled])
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
        if "^" in row["formula"] or row["formula"].startswith("="):
            raise ValueError("write the formula without a leading =, and a power as ** and not ^")
        for short in references(row["formula"]):
            if _full_id(study, short) not in claims:
                raise ValueError(f"the formula names {short}, which is no row's id")
        formula = re.sub(r"\{([\w.-]+)\}", lambda m: f"{{{_full_id(study, m[1])}}}", row["formula"])
        if not references(formula):
            raise ValueError("a formula needs the ids of other rows, as in {after}/{before}")
        return recomputed(Arithmetic(key, key, formula), claims)


def _sources(key: str, answers: Mapping[str, Recomputed]) -> list[str]:
    """List every claim that a formula reads, directly or through other formulas."""
    reached = list(answers[key].arithmetic.parents) if key in answers else []
    for each in reached:  # The list grows as the search goes on.
        parents = answers[each].arithmetic.parents if each in answers else []
        reached += [parent for parent in parents if parent not in reached]
    return reached


def _check_model_rule(
    key: str, split: Mapping[str, Entry], answers: Mapping[str, Recomputed]
) -> None:
    quoted = [each for each in _sources(key, answers) if split[each].basis == "quoted"]
    if quoted and split[key].model_rule:
        raise ValueError(
            f"the model cannot judge this formula, since {quoted[0].partition('.')[2]} is only "
            "quoted: give that row another basis, or delete this model_rule"
        )


def _check_units(rows: Sequence[Row]) -> None:
    firsts: dict[str, Row] = {}
    for row in rows:
        first = firsts.setdefault(row["quantity"], row)
        if _plain_unit(row["unit"]) != _plain_unit(first["unit"]):
            with row.faults_named():
                raise ValueError(
                    f"{row['quantity']} is in {row['unit']!r} here, and in {first['unit']!r} on "
                    f"line {first.line}. Units are never converted: use one, or a second quantity"
                )


def _plain_unit(unit: str) -> str:
    return re.sub("[\N{MICRO SIGN}\N{GREEK SMALL LETTER MU}]", "u", unit)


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
            if entry.rule not in ("", "rounding"):
                raise ValueError(f"move {entry.rule} from the column rule to the column model_rule")
            entry = replace(entry, rule=entry.rule or "rounding")
        elif entry.basis in MODELLED and not entry.rule:
            entry = replace(entry, rule=_usual_rule(claim))
        if "size" in (entry.rule, entry.model_rule):
            raise ValueError("the rule size suits only the message sizes of the MQ report's charts")
        if claim.relation == "range" and entry.basis in MODELLED and entry.rule != "each":
            raise ValueError("a range needs the rule each, or else a row for each of its two ends")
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
    """A column holds numbers if any of its cells is one, or else yes and no, or else words."""
    filled = [row for row in rows.values() if row[name]]
    number = next((r for r in filled if re.fullmatch(r"[-−\u2013+]?[\d.,' ]*\d", r[name])), None)
    words = {row[name].casefold(): row for row in reversed(filled)}
    cells: dict[str, Any] = {}
    for key, row in rows.items():
        with row.faults_named():
            if name in Conditions.RESERVED or not name.isidentifier():
                raise ValueError(f"a condition cannot be called {name!r}: rename its column")
            word = row[name].casefold()
            if not word:
                cells[key] = None
            elif set(words) <= set(_RELATIONS):
                raise ValueError(f"the column {name} holds relations: call it relation")
            elif set(words) <= set(_TRUTHS):
                cells[key] = _TRUTHS[word]
            elif number:
                cells[key] = _numeric_condition(name, row, number)
            elif (first := words[word])[name] != row[name]:
                raise ValueError(
                    f"{name} is {row[name]!r} here, and {first[name]!r} on line {first.line}: "
                    "spell them alike"
                )
            else:
                cells[key] = row[name]
    return cells


def _numeric_condition(name: str, row: Row, number: Row) -> float | None:
    if any(map(str.isalpha, re.sub(r"(?<=\d)[eE](?=[-+]?\d)", "", row[name]))):
        raise ValueError(
            f"{name}: {row[name][:40]!r} is not a number, but line {number.line} has one. This "
            "column is a condition of the tests, so it must hold only numbers or only words. Put "
            "any remarks in the column called note"
        )
    return row.number(name)
