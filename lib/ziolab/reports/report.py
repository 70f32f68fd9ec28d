"""What a reader returns, and the notes that it keeps on the way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

#: One row or block of a report, as values by name. Its `kind` says which other names it has.
Record = Mapping[str, Any]

PAGE_BYTES = 4096
PAGE_MB = PAGE_BYTES / 2**20  # MQ counts 256 pages to the MB, and so does the model.
BUFFER_WAITS = "tasks waited for a log buffer, which the model does not cover"


class Concern(StrEnum):
    """What a warning about a report is about, so that no code has to read its words."""

    DOUBT = auto()
    SKIPPED = auto()
    BUFFER_WAITS = auto()
    PEAK = auto()
    SETUP_CHANGE = auto()


@dataclass(frozen=True)
class Report:
    """The contents of one file.

    `format` names what was recognised, joined by `+` if the file holds several kinds of report.
    Each record has a `kind`. A missing value is None, and a bound is text such as "<0.01".
    `skipped` counts the rows that gave no record, such as totals; `warnings` says why.
    `concerns` gives the kind of each warning, for code that treats some of them apart.
    """

    format: str
    records: tuple[Record, ...]
    skipped: int = 0
    warnings: tuple[str, ...] = ()
    concerns: Mapping[str, Concern] = field(default_factory=dict, kw_only=True)


@dataclass
class Notes:
    """Warnings and skipped rows. A repeated warning is counted, so the list stays short."""

    skipped: int = 0
    _lines: dict[tuple[Concern, str], list[int]] = field(default_factory=dict)

    def warn(self, line_number: int, message: str, concern: Concern = Concern.DOUBT) -> None:
        self._lines.setdefault((concern, message), []).append(line_number)

    def skip(self, line_number: int, reason: str) -> None:
        self.skipped += 1
        self.warn(line_number, f"skipped {reason}", Concern.SKIPPED)

    def warnings(self) -> dict[str, Concern]:
        """Word each warning, in the order of their first lines, and give its kind."""
        in_order = sorted(self._lines.items(), key=lambda each: each[1][0])
        return {
            f"line {first}{f' and {len(others):,} more' if others else ''}: {message}": concern
            for (concern, message), (first, *others) in in_order
        }
