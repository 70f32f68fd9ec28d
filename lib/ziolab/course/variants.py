"""Turn a seed into one student's version of a lab: its figures, and their answer key."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from types import SimpleNamespace

from ziolab.course.givens import Given, Picker
from ziolab.course.keys import KEYS
from ziolab.course.questions import Question

# Most draws are fair. The limit is for a key that has been edited so that none can be.
_MOST_DRAWS = 200


@dataclass(frozen=True, kw_only=True)
class LabVariant:
    figures: dict[str, Given]
    questions: Sequence[Question]


def plain_seed(seed: object) -> str:
    """Write a seed in one way, however it was typed. No seed at all is an empty string.

    >>> plain_seed(" S0123 "), plain_seed("00123"), plain_seed(123), plain_seed(None)
    ('s0123', '123', '123', '')
    """
    if seed is None:
        return ""
    if isinstance(seed, Real) and not isinstance(seed, bool) and seed % 1 == 0:
        return str(int(seed))  # type: ignore[call-overload]
    if not isinstance(seed, str):
        raise ValueError(
            f'the seed cannot be {seed!r}: give a whole number, or text such as "s1234567"'
        )
    text = unicodedata.normalize("NFKC", seed).strip().casefold()
    return (text.lstrip("0") or "0") if text.isdecimal() else text


def values_of(figures: dict[str, Given]) -> SimpleNamespace:
    return SimpleNamespace(**{name: figure.value for name, figure in figures.items()})


@lru_cache(maxsize=16)
def variant_of(lab: str, seed: str) -> LabVariant:
    """The book's lab if `seed` is empty, and otherwise the first fair one that the seed draws."""
    if not seed:
        return _drawn(lab, "")
    book = variant_of(lab, "").questions
    always_unfair = set(range(1, len(book) + 1))
    for attempt in range(_MOST_DRAWS):
        drawn = _drawn(lab, f"{lab}/{seed}/{attempt}")
        pairs = enumerate(zip(drawn.questions, book, strict=True), start=1)
        if not (unfair := {number for number, pair in pairs if not _is_fair(*pair)}):
            return drawn
        always_unfair &= unfair
    raise ValueError(
        f"no figures for {lab} tell the right answers from the slips and the book's answers: "
        f"widen the ranges in its key, and check the questions {sorted(always_unfair)}"
    )


def _drawn(lab: str, key: str) -> LabVariant:
    make_figures, make_questions = KEYS[lab]
    figures = make_figures(Picker(key))
    return LabVariant(figures=figures, questions=make_questions(values_of(figures)))


def _is_fair(question: Question, in_book: Question) -> bool:
    """A rounded answer must pass, and neither a known slip nor the book's answer may."""
    if isinstance(question.right, float):
        rounded = float(f"{question.right:.3g}")
        if question.mark(rounded).status != "right":
            return False
    wrong = [slip for slip, _ in question.slips]
    is_general_formula = callable(question.right) and question.right is in_book.right
    if not is_general_formula:
        wrong.append(in_book.right)
    if isinstance(in_book.right, float):
        wrong.append(float(f"{in_book.right:.3g}"))
    return all(question.mark(answer).status == "wrong" for answer in wrong)
