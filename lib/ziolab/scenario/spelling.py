"""Keys, words and numbers as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import Any

from ziolab.text import unquoted

PRESET_NAMES: tuple[str, ...] = (
    *("z196-ds8800", "z14-ds8870", "z14-ds8880"),
    *("z15-ds8900f", "z16-ds8900f", "z17-ds8a00"),
)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")


def as_pasted(text: str) -> str:
    """A file's text without the fences, hard spaces and quoting that a page or a mail adds."""
    return _FENCE.sub("", unquoted(text).replace("\xa0", " "))


def plain_word(text: Any) -> Any:
    """One spelling for a key or a choice.

    >>> plain_word(" Metro Mirror")
    'metro_mirror'
    """
    if not isinstance(text, str):
        return text
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())


def preset_named(text: Any) -> str | None:
    """The preset that a user means, if there is one.

    >>> preset_named("z16 DS8900F")
    'z16-ds8900f'
    """
    name = plain_word(text).replace("_", "-") if isinstance(text, str) else None
    return name if name in PRESET_NAMES else None


def plain_number(text: Any) -> Any:
    """A decimal comma becomes a point, unless it could as well separate thousands.

    >>> plain_number("2,5")
    '2.5'
    """
    if isinstance(text, bool):
        raise ValueError(f"{str(text).lower()} is not a number: give a number")
    if not isinstance(text, str):
        return text
    text = text.strip().replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        whole, decimal = text.replace(",", ""), text.replace(",", ".", 1)
        raise ValueError(f"the comma in {text} is ambiguous: write {whole} or {decimal}")
    return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def stepped_values(text: str, usage: str, most: int) -> list[int | float]:
    """The numbers that `START:STOP:STEP` stands for, with both ends. `usage` begins any error."""
    try:
        start, stop, step = (Decimal(plain_number(part)) for part in text.split(":"))
    except (ValueError, InvalidOperation):
        raise ValueError(usage) from None
    if not all(x.is_finite() and abs(x.adjusted()) < 20 for x in (start, stop, step)):
        raise ValueError(f"{usage}, with finite numbers of ordinary size")
    if not step or (stop - start) / step < 0:
        raise ValueError(f"{usage}, with a step that leads from the start to the stop")
    if (count := int((stop - start) / step) + 1) > most:
        raise ValueError(f"a sweep may have {most:,} points, not {count:,}: take wider steps")
    exact = (start + index * step for index in range(count))
    return [int(x) if x == int(x) else float(x) for x in exact]


def shown(value: Any, most: int = 40) -> str:
    """A user's value, short enough for a message and with control characters escaped."""
    text = repr(value)
    return text if len(text) <= most else f"{text[:most]}..."


def unknown_key(key: str, known: Iterable[str]) -> str:
    """The message for a key that is misspelt, or lies in the wrong section."""

    def likeness(candidate: str) -> float:
        whole = difflib.SequenceMatcher(None, key[:80], candidate).ratio()
        ends = key[:80].rpartition(".")[2], candidate.rpartition(".")[2]
        return whole + 2 * difflib.SequenceMatcher(None, *ends).ratio()

    return f"unknown key {shown(key, 60)}: did you mean {max(known, key=likeness)}?"
