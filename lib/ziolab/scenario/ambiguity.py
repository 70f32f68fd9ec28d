"""Notice a number that could be read in two ways, and say which way it was read.

A point or a comma may mark decimals or thousands, and a comma may also part a list. Files with such
numbers have always opened, so they draw a warning and not an error.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from ziolab.scenario.spelling import shown

_POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_DECIMAL_COMMA = re.compile(r"\d+,\d+")
# These are usually small and measured to three decimals, so 1.250 is no surprise.
_FINELY_MEASURED = ("_ms", "pages_per_write", "_percent")


class TypedList(list[Any]):
    """A list from YAML, which remembers which of its items follow a comma with no space."""

    tight: Sequence[bool] = ()


def doubts_of(sections: Mapping[str, Any]) -> dict[str, str]:
    """Return a warning for each key whose text has two readings."""
    texts = {
        f"{section}.{name}": value
        for section, keys in sections.items()
        if isinstance(keys, Mapping)
        for name, value in keys.items()
    }
    has_commas = any(isinstance(v, str) and _DECIMAL_COMMA.fullmatch(v) for v in texts.values())
    found = {key: doubt_of(key, value, has_commas=has_commas) for key, value in texts.items()}
    return {key: doubt for key, doubt in found.items() if doubt}


def doubt_of(key: str, value: Any, *, has_commas: bool = False, in_order: bool = False) -> str:
    """Word the warning for one value, if it needs one.

    `has_commas` says that decimal commas are used elsewhere. `in_order` says that a list would
    usually rise or fall throughout, as the values of a sweep do.

    >>> doubt_of("workload.threads", "1.000")
    "The text '1.000' (workload.threads) is read as 1. If you meant 1000, write that."
    """
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        return ""
    for text, taken, other in _readings(key, items, has_commas, in_order):
        return (
            f"The text {shown(text)} ({key}) is read as {taken}. If you meant {other}, write that."
        )
    return ""


def _readings(
    key: str, items: list[str], has_commas: bool, in_order: bool
) -> Iterator[tuple[str, str, str]]:
    for item in (part.strip() for each in items for part in each.split(";")):
        if _POINT_OR_THOUSANDS.fullmatch(item) and (
            has_commas or not key.endswith(_FINELY_MEASURED)
        ):
            yield item, f"{float(item):g}", item.replace(".", "")
    if not isinstance(items, TypedList):
        if key == "workload.message_kib" and _DECIMAL_COMMA.fullmatch(items[0] if items else ""):
            text = items[0]
            yield text, f"one size, {text.replace(',', '.')}", f"[{text.replace(',', ', ')}]"
        return
    pairs = [
        (first, second)
        for (first, second), is_tight in zip(pairwise(items), items.tight, strict=True)
        if is_tight and first.isdecimal() and second.isdecimal()
    ]
    yield from (_as_one_number(*pair) for pair in pairs if re.fullmatch(r"0\d+", pair[1]))
    if has_commas or not all(items.tight) or (in_order and not _is_in_order(items)):
        # A value that falls back to a digit or two is the likeliest to be the start of a number.
        yield from (_as_one_number(*pair) for pair in sorted(pairs, key=lambda p: len(p[0])))


def _as_one_number(first: str, second: str) -> tuple[str, str, str]:
    other = f"{first}{second}" if len(second) == 3 and first != "0" else f"{first}.{second}"
    return f"{first},{second}", f"two values, {first} and {second.lstrip('0') or 0}", other


def _is_in_order(items: Sequence[str]) -> bool:
    try:
        steps = [after - before for before, after in pairwise(map(float, items))]
    except ValueError:
        return True
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)
