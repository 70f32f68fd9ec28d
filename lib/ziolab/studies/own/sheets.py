"""Read a CSV file as a spreadsheet saves it, and name the line of any fault in it."""

import csv
import difflib
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from ziolab.reports.numbers import parse_number
from ziolab.scenario.spelling import plain_word
from ziolab.text import UNDECODED, PlainError, read_text, undecoded_message

_MOST_BYTES = 10_000_000
_DECIMAL_MARKS = {",": ".", ";": ",", "\t": "."}


@dataclass(frozen=True, kw_only=True)
class Row:
    """One row's cells, by the names of their columns. A column that is missing reads as empty."""

    path: Path
    line: int
    cells: Mapping[str, str]
    decimal_mark: str

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float | None:
        """Return a cell's number, or None if the cell is empty."""
        text = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", self[column])
        if not text:
            return None
        if re.fullmatch(r"[\d.,]+ ?- ?[\d.,]+", text):
            remedy = "put its top in value_high" if column == "value" else "give one figure"
            raise ValueError(f"{column}: {text[:40]!r} is a range: {remedy}")
        # The other mark may separate thousands or decimals, so 1,234 is then refused.
        mark = self.decimal_mark if self.decimal_mark in text else None
        try:
            size = parse_number(text.removeprefix("-"), mark) if text[-1] not in "KMG" else None
        except ValueError as error:
            if any(map(str.isalpha, text)) or "%" in text:
                size = None
            else:
                raise ValueError(f"{column}: {error}") from None
        if size is None:
            raise ValueError(f"{column}: {text[:40]!r} is not a number: give just the figure")
        return -size if text.startswith("-") else size

    @contextmanager
    def faults_named(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise PlainError(f"{self.path.name}, line {self.line}: {error}") from None


def read_sheet(
    path: Path, needed: Collection[str], optional: Collection[str], *, closed: bool = False
) -> list[Row]:
    """Return the rows below the header, which is the first line that has a column called id.

    A `closed` sheet may have no other columns than those named here, and one for notes.
    """
    try:
        text = read_text(path, _MOST_BYTES)
    except ValueError as error:
        raise PlainError(str(error)) from None
    if UNDECODED in text:
        raise PlainError(f"{path.name}, {undecoded_message(text, text.index(UNDECODED))}")
    lines = StringIO(text).readlines()
    for titles, line in enumerate(lines):
        for delimiter, mark in _DECIMAL_MARKS.items():
            (headings,) = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            if len(headings) > 1 and "id" in (columns := list(map(plain_word, headings))):
                with Row(path=path, line=titles + 1, cells={}, decimal_mark=mark).faults_named():
                    _check_columns(columns, needed, optional)
                    if closed and (other := set(columns) - {*needed, *optional, "note", ""}):
                        raise ValueError(
                            f"the column {min(other)} would be ignored: call it note, or one of "
                            f"{', '.join(optional)}"
                        )
                return _rows(path, lines, titles + 1, delimiter, columns)
    raise PlainError(f"{path.name} has no header: its first line must name {', '.join(needed)}")


def _check_columns(columns: list[str], needed: Collection[str], optional: Collection[str]) -> None:
    unused = [name for name in (*needed, *optional) if name not in columns]
    for name in filter(None, columns):
        if columns.count(name) > 1:
            raise ValueError(f"there are two columns called {name}: keep one")
        near = difflib.get_close_matches(name, unused, n=1, cutoff=0.85)
        if near and name not in (*needed, *optional):
            raise ValueError(f"there is a column called {name}: did you mean {near[0]}?")
    if missing := [name for name in needed if name in unused]:
        raise ValueError(f"these columns are missing: {', '.join(missing)}")


def _rows(
    path: Path, lines: list[str], first: int, delimiter: str, columns: list[str]
) -> list[Row]:
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], first + 1
    try:
        for typed in reader:
            cells = [" ".join(cell.split()) for cell in typed]
            if any(cell for n, cell in enumerate(cells) if not "".join(columns[n : n + 1])):
                raise csv.Error(
                    "a cell lies under no heading: put quotes round any that has a comma"
                )
            if any(cell.strip("`") for cell in cells) and [*map(plain_word, cells)] != columns:
                named = {name: cell for name, cell in zip(columns, cells, strict=False) if name}
                mark = _DECIMAL_MARKS[delimiter]
                rows.append(Row(path=path, line=line, cells=named, decimal_mark=mark))
            line = first + reader.line_num + 1
    except csv.Error as error:
        raise PlainError(f"{path.name}, line {line}: {error}") from None
    if not rows:
        raise PlainError(f"{path.name} has no row below its header: add one for each figure")
    return rows
