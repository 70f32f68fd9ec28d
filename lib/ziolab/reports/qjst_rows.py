"""Finds the rows in mq-smf-csv's log statistics: CSV with or without a header, or JSON.

Names are compared as lower-case letters and digits, which makes `IO_Count {1.1}`, `IO_COUNT_1_1`
and the first element of `ioCount` one name.
"""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from ziolab.reports.report import Notes

WRITE_TYPES = ("11", "12", "21", "22")  # Log copy, then 1 for single pages or 2 for several.
LABELS = ("lpar", "qmgr", "intervalstartdate", "intervalstarttime")
COUNTERS = (
    *("intervalduration", "unavailablebuffercount", "activelogci", "logwrites", "logci"),
    *("writeridletime", "copy1newlogs", "newlogszhwenabled"),
    *("logrequestsuspends", "newlogszhwcapable"),
    *("zhlsingleciwriterequests", "zhlmulticiwriterequests"),
    *("zhlsingleciwritessuccess", "zhlmulticiwritessuccess", "ioci11", "ioci12"),
    *(f"iocount{kind}" for kind in WRITE_TYPES),
    *(f"iototaltime{kind}{unit}" for kind in WRITE_TYPES for unit in ("s", "us")),
    *(f"iomaxduration{kind}{unit}" for kind in WRITE_TYPES[:2] for unit in ("s", "us")),
)
# Older releases of MQ write shorter rows, which end after one of these columns.
_RELEASE_ENDS = ("logwritebufferpaged", "decompcompressedbytes", "iotimesumsquares2")
_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_JSON_START = re.compile(r'^[ \t\[]*\{\s*"', re.MULTILINE)
_JSON_GAP = re.compile(r"[\s,\[\]`\ufeff]*")
_NAME, _VALUE = itemgetter(0), itemgetter(1)
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")


class Row(NamedTuple):
    line_number: int
    labels: Sequence[str]
    counters: Sequence[str | int]
    headings: Sequence[str]  # Of the counters, as the file spells them.
    decimal_mark: str | None


def find_rows(text: str, notes: Notes) -> tuple[str, Iterator[Row]] | None:
    """The format's name and its rows, or None if `text` is not from mq-smf-csv."""
    start = _JSON_START.search(text, 0, 10_000)
    if start and re.search(r'"(recordType|logWrites)"', text[:100_000], re.IGNORECASE):
        return "mq-qjst-json", _json_rows(text, start.start(), notes)
    for index, line in enumerate(islice(_LINE.finditer(text, 0, 1_000_000), _TITLE_LINES)):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[0][:100_000]], delimiter=delimiter), [])
            if headings := cells if _is_header(cells) else _implied_header(cells):
                return "mq-qjst-csv", _csv_rows(text, index, delimiter, headings, notes)
    return None


@lru_cache(maxsize=4096)
def _key(heading: str) -> str:
    return re.sub(r"[^a-z0-9]", "", heading.lower())


def _is_header(cells: list[str]) -> bool:
    return len({"logwrites", "logci", "activelogci"} & set(map(_key, cells))) > 1


def _implied_header(cells: list[str]) -> list[str] | None:
    """The headings of a row written without any, as by `-f sql`; None if it is not QJST."""
    if len(cells) < 90 or not _DATE.search(cells[0]):
        return None
    names = ["", "", "LPAR", "QMgr", *[""] * (1 if _DATE.search(cells[5]) else 2)]
    names += ["Interval_Start_Date", "Interval_Start_Time", "Interval_Duration", *[""] * 3]
    names += ["Unavailable_Buffer_Count", *[""] * 5, "Active_Log_CI", *[""] * 8]
    names += ["Log_Request_Suspends", "Log_Writes", "Log_CI", "", "", "Log_Write_Buffer_Paged"]
    names += [*[""] * 7, "Decomp_Compressed_Bytes"]
    units = ["S", "US"] if _is_integer(cells[len(names) + 5]) else ["US"]
    for kind in WRITE_TYPES:
        names += [f"IO_Count_{kind}", f"IO_CI_{kind}"]
        names += [*(f"IO_Total_Time_{kind}_{unit}" for unit in units), *[""] * len(units)]
        names += [f"IO_Max_Duration_{kind}_{unit}" for unit in units]
        # The date, time and log of the longest write come next; other records have numbers here.
        if len(cells) <= len(names) or _is_integer(cells[len(names)]):
            return None
        names += [""] * (6 + len(units))
    names += ["Writer_Idle_Time", "", "IO_Time_Sum_Squares_2", "Copy1_New_Logs", ""]
    names += ["New_Logs_ZHW_Capable", "New_Logs_ZHW_Enabled", "", "ZHL_Single_CI_Write_Requests"]
    names += ["ZHL_Multi_CI_Write_Requests", "", "ZHL_Single_CI_Writes_Success"]
    return [*names, "ZHL_Multi_CI_Writes_Success", *[""] * 16, "New_Logs_ZHL_Enabled"]


def _is_integer(cell: str) -> bool:
    return cell.strip().lstrip("-").isdigit()


class _Layout:
    """Where the wanted columns are. Absent ones point at two cells added to each row's end."""

    def __init__(self, headings: Sequence[str], line_number: int) -> None:
        keys = [_key(heading) for heading in headings]
        position = {key: index for index, key in enumerate(keys) if key}
        for key in (*LABELS, *COUNTERS):
            if keys.count(key) > 1:
                raise ValueError(
                    f"line {line_number}: {headings[position[key]]!r} is given twice: keep one"
                )
        for key in ("logwrites", "logci"):
            if key not in position:
                raise ValueError(
                    f"line {line_number}: Log_Writes and Log_CI are both needed: "
                    "give the statistics as mq-smf-csv wrote them"
                )
        self.width = max(position.values()) + 1
        self.ends = {position[key] + 1 for key in _RELEASE_ENDS if key in position}
        self.enough = position.get(_RELEASE_ENDS[-1], self.width - 1) + 1
        for key in COUNTERS:
            micro = position.get(f"{key[:-1]}us")
            # SQL and JSON give whole durations in microseconds; `(US)` is only the remainder.
            if key not in position and micro is not None and "(" not in headings[micro]:
                position[key] = -2
        self._labels = itemgetter(*(position.get(key, -1) for key in LABELS))
        self._counters = itemgetter(*(position.get(key, -1) for key in COUNTERS))
        self._headings = self._counters([*headings, "", ""])

    def row(self, line_number: int, cells: list[Any], decimal_mark: str | None) -> Row:
        cells += ["-1"] * (self.width - len(cells)) + ["0", "-1"]
        counters = self._counters(cells)
        return Row(line_number, self._labels(cells), counters, self._headings, decimal_mark)


def _csv_rows(
    text: str, title_lines: int, delimiter: str, headings: list[str], notes: Notes
) -> Iterator[Row]:
    lines = islice((line[0] for line in _LINE.finditer(text)), title_lines, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    layout = _Layout(headings, title_lines + 1)
    decimal_mark = {",": ".", ";": ","}.get(delimiter)
    number = title_lines
    try:
        for cells in reader:
            number += 1
            if number != title_lines + reader.line_num:
                raise csv.Error("a quotation mark is not closed")
            width = len(cells)
            while width and not cells[width - 1].strip():
                width -= 1
            if width == 0:
                continue
            if not _DATE.search(cells[0]) and _is_header(cells):  # Files are often joined.
                layout = _Layout(cells, number)
            elif len(cells) < layout.enough and not (width in layout.ends and not cells[-1]):
                notes.skip(number, "a row that is cut short or is not log statistics")
            elif layout.width < width < layout.width + 4:  # Newer releases add at least four.
                raise csv.Error("the row has more cells than the header")
            elif cells[0].strip().lower().startswith(("total", "sum", "average")):
                notes.skip(number, "a row of totals")
            else:
                yield layout.row(number, cells, decimal_mark)
    except csv.Error as error:
        raise ValueError(f"line {number}: {error}: correct it or export it again") from None


def _json_rows(text: str, position: int, notes: Notes) -> Iterator[Row]:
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
                layouts[names] = _JsonLayout(names, number) if _is_header(list(names)) else None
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
        self._arrays = [(i, name) for i, name in enumerate(names) if _key(name) in arrays]
        spread = [
            re.sub(r"(?i)(us)?$", rf"_{kind}\1", name, count=1)
            for _, name in self._arrays
            for kind in WRITE_TYPES
        ]
        self._layout = _Layout([*names, *spread], line_number)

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
