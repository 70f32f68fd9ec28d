"""Find the rows in log statistics that mq-smf-csv wrote as CSV, with or without a header.

NumPy reads the file a block at a time, and converts only the wanted columns. A block that holds
anything unusual, such as a second header or an edited number, is read again row by row.
"""

import csv
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from ziolab.reports.qjst_layout import (
    COUNTERS,
    DATE,
    LABELS,
    SPARE_CELLS,
    Block,
    ColumnLayout,
    Row,
    implied_header,
    is_header,
    plain_key,
)
from ziolab.reports.report import Notes

_DELIMITERS = ",;\t|"
_TITLE_LINES = 50
_BLOCK_CHARACTERS = 2_000_000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_TOTAL = re.compile(r"\s*(total|sum|average)[a-z]*(?![a-z0-9])", re.IGNORECASE)
_MIXED_TABLES = "several of mq-smf-csv's tables are mixed, as its option -o - writes them"


def csv_rows(text: str, notes: Notes) -> Iterator[Row | Block] | None:
    """Return the rows, or None if `text` is not such a file."""
    titles: list[str] = []
    for line in islice(_LINE.finditer(text, 0, 1_000_000), _TITLE_LINES):
        for delimiter in _DELIMITERS:
            cells = _cells(line[0], delimiter)
            if headings := cells if is_header(cells) else implied_header(cells):
                reader = _Reader(headings, delimiter, titles, notes)
                return reader.rows(text, line.start())
        titles.append(line[0])
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[:100_000]], delimiter=delimiter), [])


def _heads_another_table(cells: list[str]) -> bool:
    return {"date", "lpar", "qmgr"} <= set(map(plain_key, cells[:8])) and not is_header(cells)


class _Reader:
    def __init__(
        self, headings: list[str], delimiter: str, titles: Sequence[str], notes: Notes
    ) -> None:
        self.delimiter, self.notes, self.line_number = delimiter, notes, len(titles)
        self.layout = ColumnLayout(headings, len(titles) + 1)
        above = (_cells(title, delimiter) for title in titles)
        #: The number of cells in a row of each other table that the file is known to hold.
        self.other_tables = {len(cells) for cells in above if _heads_another_table(cells)}

    def rows(self, text: str, position: int) -> Iterator[Row | Block]:
        size = 0  # The first line is usually the header, and so makes a block of its own.
        while position < len(text):
            end = text.find("\n", position + size) + 1 or len(text)
            if block := self._at_once(text[position:end]):
                self.line_number = block.line_numbers[-1]
                yield block
            else:
                yield from self._one_by_one(text[position:end], is_last=end == len(text))
            position, size = end, _BLOCK_CHARACTERS

    def _at_once(self, text: str) -> Block | None:
        delimiter, places = self.delimiter, self.layout.places
        if self.other_tables or f'{delimiter} "' in text or not text.endswith("\n"):
            return None
        # Each row gets one more cell. It must be empty, or the row is longer than its header.
        lines = text.replace("\n", f"{delimiter}\n").split("\n")[:-1]
        wanted = {key: place for key, place in places.items() if place >= 0}
        wanted |= {"first": 0, "beyond": self.layout.width}
        types = [(key, np.int64 if key in COUNTERS else object) for key in wanted]
        try:
            with warnings.catch_warnings(action="error"):  # Older NumPy would round 2.5, and warn.
                table = np.loadtxt(
                    lines,
                    types,
                    None,
                    delimiter,
                    usecols=[*wanted.values()],
                    ndmin=1,
                    quotechar='"',
                )
        except (ValueError, Warning):
            return None
        counters = {
            key: table[key] if key in wanted else np.full(len(table), int(SPARE_CELLS[places[key]]))
            for key in COUNTERS
        }
        is_plain = len(table) == len(lines) and all(each.min() >= -1 for each in counters.values())
        if not is_plain or any(table["beyond"]) or any(map(_TOTAL.match, set(table["first"]))):
            return None
        return Block(
            range(self.line_number + 1, self.line_number + len(lines) + 1),
            [table[key].tolist() if key in wanted else ["-1"] * len(lines) for key in LABELS],
            {key: np.where(column < 0, np.nan, column) for key, column in counters.items()},
        )

    def _one_by_one(self, text: str, *, is_last: bool) -> Iterator[Row]:
        lines = (line[0] for line in _LINE.finditer(text))
        reader = csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)
        before = self.line_number
        try:
            for cells in reader:
                self.line_number += 1
                runs_on = not is_last and cells and cells[-1].endswith("\n")
                if runs_on or self.line_number != before + reader.line_num:
                    raise csv.Error("a quotation mark is not closed")
                if row := self._row(cells):
                    yield row
        except csv.Error as error:
            raise ValueError(
                f"line {self.line_number}: {error}: correct it or export it again"
            ) from None

    def _row(self, cells: list[str]) -> Row | None:
        layout, number = self.layout, self.line_number
        width = len(cells)
        while width and not cells[width - 1].strip():
            width -= 1
        if width == 0:
            return None
        if not DATE.search(cells[0]) and is_header(cells):  # Files are often joined.
            self.layout = ColumnLayout(cells, number)
        elif not DATE.search(cells[0]) and _heads_another_table(cells):
            self.other_tables.add(len(cells))
            self.notes.skip(number, f"a row of another table, since {_MIXED_TABLES}")
        elif layout.cells in self.other_tables:
            raise ValueError(f"line {number}: {_MIXED_TABLES}: let it write a file for each")
        elif self.other_tables and len(cells) != layout.cells and width not in layout.ends:
            self.notes.skip(number, f"a row of another table, since {_MIXED_TABLES}")
        elif self._is_shifted(cells):
            raise ValueError(
                f"line {number}: the layout of the columns changes here, as when mq-smf-csv -a "
                "appends to a file across version 5.6, which added QSG: convert the newer records "
                "into a file of their own"
            )
        elif len(cells) < layout.enough and not (width in layout.ends and not cells[-1]):
            self.notes.skip(number, "a row that is cut short or is not log statistics")
        elif layout.width < width < layout.width + 4:  # Newer releases add at least four.
            raise csv.Error("the row has more cells than the header")
        elif _TOTAL.match(cells[0]):
            self.notes.skip(number, "a row of totals")
        else:
            return layout.row(number, cells, {",": ".", ";": ","}.get(self.delimiter))
        return None

    def _is_shifted(self, cells: list[str]) -> bool:
        """Whether the interval's start lies one column away from its heading."""
        place = self.layout.places["intervalstartdate"]
        if not 3 < place < len(cells) - 1 or DATE.search(cells[place]):
            return False
        return bool(DATE.search(cells[place - 1]) or DATE.search(cells[place + 1]))
