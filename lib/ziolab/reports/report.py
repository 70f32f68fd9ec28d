"""What a reader returns, and the notes that it keeps on the way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

#: One row or block of a report, as values by name. Its `kind` says which other names it has.
Record = Mapping[str, Any]

PAGE_BYTES = 4096
PAGE_MB = PAGE_BYTES / 2**20  # MQ counts 256 pages to the MB, and so does the model.

# Parts of two warnings that a study of capacity leaves out, because it says more itself.
BUFFER_WAITS = "tasks waited for a log buffer, which the model does not cover"
USE_CAPACITY = "use `ziolab capacity` to plan for the peak"


@dataclass(frozen=True)
class Report:
    """The contents of one file.

    `format` names what was recognised, joined by `+` if the file holds several kinds of report.
    Each record has a `kind`. A missing value is None, and a bound is text such as "<0.01".
    `skipped` counts the rows that gave no record, such as totals; `warnings` says why.
    """

    format: str
    records: tuple[Record, ...]
    skipped: int = 0
    warnings: tuple[str, ...] = ()


@dataclass
class Notes:
    """Warnings and skipped rows. A repeated warning is counted, so the list stays short."""

    skipped: int = 0
    _lines: dict[str, list[int]] = field(default_factory=dict)

    def warn(self, line_number: int, message: str) -> None:
        self._lines.setdefault(message, []).append(line_number)

    def skip(self, line_number: int, reason: str) -> None:
        self.skipped += 1
        self.warn(line_number, f"skipped {reason}")

    def warnings(self) -> tuple[str, ...]:
        return tuple(
            f"line {first}{f' and {len(others):,} more' if others else ''}: {message}"
            for message, (first, *others) in sorted(self._lines.items(), key=lambda m: m[1][0])
        )
