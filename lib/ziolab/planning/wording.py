"""Keep what the planner has to say as values, and make each sentence last.

A warning, an assumption or a piece of advice is a `Note`: a kind, with the facts of this case. Code
tests the kind, and never the words, so any sentence can be reworded freely.

A sentence names a thing in plain words, and then gives its scenario key in brackets, so that the
reader knows what to edit. A page for a manager drops the brackets with `without_keys`.
"""

import re
import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ziolab.scenario.schema import KEYS

_KEY = "|".join(re.escape(key) for key in KEYS if "." in key)
_BRACKETED_KEYS = re.compile(rf" \((?:{_KEY})(?:(?:,| and| or) (?:{_KEY}))*\)")

MIRRORS = {
    "none": "no mirror",
    "metro_mirror": "Metro Mirror",
    "zhyperwrite": "zHyperWrite",
    "global_mirror": "Global Mirror",
    "xrc": "XRC",
}
PROTOCOLS = {"ccw": "CCW", "zhpf": "zHPF", "zhyperlink": "zHyperLink"}


class NoteKind(Enum):
    """A family of notes. Each member's value is its sentence, with the facts in braces.

    Besides Python's own formats, a fact may have "figure 3" for three significant digits, "count
    thread" for a number with its noun, or "slowness" for a factor on a time.
    """

    def note(self, **facts: object) -> "Note":
        return Note(self, facts)


@dataclass(frozen=True)
class Note:
    """One thing that the planner has to say. `str` gives its sentence."""

    kind: NoteKind
    facts: Mapping[str, object]

    def __str__(self) -> str:
        return _Wording().format(self.kind.value, **self.facts)


class _Wording(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        match format_spec.split(maxsplit=1):
            case ["figure", digits]:
                return figure(value, int(digits))
            case ["count", noun]:
                return counted(value, noun)
            case ["slowness"]:
                return slow_or_fast(value)
        return format(value, format_spec)


def sentences(notes: Iterable[Note]) -> tuple[str, ...]:
    return tuple(map(str, notes))


def distinct(notes: Iterable[Note]) -> list[Note]:
    """Leave out any note that would only repeat an earlier one."""
    return list({str(note): note for note in notes}.values())


def of_kind(notes: Iterable[Note], kind: NoteKind) -> list[Note]:
    return [note for note in notes if note.kind is kind]


def without_keys(sentence: str) -> str:
    """Remove the scenario's keys from a sentence.

    >>> without_keys("Check the distance (mirror.distance_km) first.")
    'Check the distance first.'
    """
    return _BRACKETED_KEYS.sub("", sentence)


def figure(value: float, digits: int = 4) -> str:
    """Format a number for a sentence.

    >>> figure(15432.1), figure(0.66341)
    ('15,430', '0.6634')
    """
    return f"{float(f'{value:.{digits}g}'):,.12g}"


def counted(count: float, one: str, many: str = "", digits: int = 6) -> str:
    return f"{figure(count, digits)} {one if count == 1 else many or one + 's'}"


def slow_or_fast(slowness: float) -> str:
    """Word a factor on a time.

    >>> slow_or_fast(2.5), slow_or_fast(0.4)
    ('2.5 times as slow', '2.5 times as fast')
    """
    if slowness >= 1:
        return f"{figure(slowness, 3)} times as slow"
    return f"{figure(1 / slowness, 3)} times as fast"


def capitalised(sentence: str) -> str:
    """Make the first letter a capital, unless the sentence opens with a name such as zHPF."""
    return sentence if re.match("z[A-Z/]", sentence) else sentence[:1].upper() + sentence[1:]
