"""Find the rows in log statistics that mq-smf-csv wrote as JSON."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import Any

from ziolab.reports.qjst_layout import WRITE_TYPES, ColumnLayout, Row, is_header, plain_key
from ziolab.reports.report import Notes

_JSON_START = re.compile(r'^[ \t\[]*\{\s*"', re.MULTILINE)
_JSON_GAP = re.compile(r"[\s,\[\]`\ufeff]*")
_NAME, _VALUE = itemgetter(0), itemgetter(1)


def json_start(text: str) -> int | None:
    """Return the place of the first object, or None if `text` is not such JSON."""
    start = _JSON_START.search(text, 0, 10_000)
    is_ours = start and re.search(r'"(recordType|logWrites)"', text[:100_000], re.IGNORECASE)
    return start.start() if start and is_ours else None


def json_rows(text: str, position: int, notes: Notes) -> Iterator[Row]:
    """Objects one after another, as mq-smf-csv writes them, or in an array."""
    # Pairs keep repeated keys in view, and odd numbers stay text to be checked like CSV cells.
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_float=str, parse_constant=str)
    layouts: dict[tuple[str, ...], _JsonLayout | None] = {}
    last_names: tuple[str, ...] = ()
    number, counted, layout = 1, 0, None
    while (position := _JSON_GAP.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        number, counted = number + text.count("\n", counted, position), position
        try:
            pairs, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            where = getattr(error, "lineno", number)
            raise ValueError(f"line {where}: the JSON is broken or cut: export it again") from None
        pairs = pairs if type(pairs) is tuple else ()
        names, values = tuple(map(_NAME, pairs)), list(map(_VALUE, pairs))
        if names != last_names:
            if names not in layouts:
                layouts[names] = _JsonLayout(names, number) if is_header(list(names)) else None
            last_names, layout = names, layouts[names]
        if layout:
            yield layout.row(number, values)
        else:
            notes.skip(number, "a record that is not log statistics (QJST)")


class _JsonLayout:
    """Spreads the four-element arrays out as columns, after the other values."""

    def __init__(self, names: Sequence[str], line_number: int) -> None:
        for name, times in Counter(names).items():
            if times > 1:
                raise ValueError(f"line {line_number}: {name!r} is given twice: keep one")
        arrays = ("iocount", "ioci", "iototaltimeus", "iomaxdurationus")
        self._arrays = [(i, name) for i, name in enumerate(names) if plain_key(name) in arrays]
        spread = [
            re.sub(r"(?i)(us)?$", rf"_{kind}\1", name, count=1)
            for _, name in self._arrays
            for kind in WRITE_TYPES
        ]
        self._layout = ColumnLayout([*names, *spread], line_number)

    def row(self, line_number: int, cells: list[Any]) -> Row:
        for index, name in self._arrays:
            array = [None] * 4 if cells[index] is None else cells[index]
            if type(array) is not list or len(array) != len(WRITE_TYPES):
                raise ValueError(f"line {line_number}: {name} needs four numbers: correct it")
            cells += array
        row = self._layout.row(line_number, cells, ".")
        is_plain = set(map(type, row.counters)) <= {int, str}  # Not null, true or a list.
        counters = row.counters if is_plain else _as_text(row.counters)
        return Row(line_number, _as_text(row.labels), counters, row.headings, row.decimal_mark)


def _as_text(cells: Sequence[Any]) -> list[str]:
    return ["" if cell is None else str(cell) for cell in cells]
