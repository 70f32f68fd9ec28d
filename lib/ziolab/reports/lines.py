"""Turns a pasted text report into plain lines: upper case, single spaces, no console prefixes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from ziolab.reports.numbers import parse_number

_SPACING = re.compile(r'[\s;"\x00-\x1f\x7f-\x9f\ufeff]+')
_CARRIAGE_CONTROLS = (" ", "0", "1", "-", "+", "\f")
_FIRST_LINE = re.compile(
    r"[01+-]?[NMWX][A-Z]? ?[0-9A-F]{7} \S+ (?P<stamp>\d{5,7} \d\d:\d\d:\d\d[.,]\d\d)"
    r"(?: \S+)?? [0-9A-F]{8}(?: |$)"
    r"|[01+-]? ?\d\d\.\d\d\.\d\d [JST][A-Z]{0,2}\d{5,7} "  # The prefix in a job's own log.
)
_LATER_LINE = re.compile(r"[01+-]?[DEL][A-Z]? (\d{3}) [0-9A-F]{8}(?: |$)")
_WRAPPED_LINE = re.compile(r"[01+-]?S[A-Z]? ")
_CLEAR_DECIMAL = re.compile(r"(?<![\w.,:/])(?:\d+([.,])(?:\d\d?|\d{4,})|0?([.,])\d+)(?![\d.,])")

# Anything meant as a value, so that a bad one is refused and not passed over as a word.
VALUE = r"(?:[-+<]?[.,]?\d[^ %]*|N/[ACP]|[-+]?(?:NAN|INF(?:INITY)?)\b)"


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    text: str
    decimal_mark: str | None = None
    logged_at: datetime | None = None

    def error(self, message: str) -> ValueError:
        return ValueError(f"line {self.number}: {message}")

    def value(self, token: str, name: str) -> float | None:
        try:
            return parse_number(token, self.decimal_mark)
        except ValueError as error:
            raise self.error(f"{name}: {error}") from None

    def percent(self, token: str, name: str) -> float | str | None:
        """A share of a whole. A bound such as `<0.01` stays text, as it is not a measurement."""
        value = self.value(token.removeprefix("<").removesuffix("%"), name)
        if value is not None and value > 100:
            raise self.error(f"{name}: {token!r} is more than 100%: correct it")
        return f"<{value}" if token.startswith("<") else value

    def seconds(self, token: str, name: str) -> float | None:
        """A time printed as seconds, m:ss or h:mm:ss."""
        seconds = 0.0
        for part in token.split(":"):
            value = self.value(part, name)
            if value is None:
                return None
            seconds = 60 * seconds + value
        return seconds

    def after(self, label: str) -> list[str]:
        """The run of values that follows the pattern `label`, wherever it is on the line."""
        found = re.search(rf"(?:{label}) ?[:=]? ?({VALUE}(?: {VALUE})*)", self.text)
        return found[1].split() if found else []

    def store(self, record: dict[str, Any], name: str, value: object) -> None:
        if name in record:
            raise self.error(f"{name} is given twice in one block: remove the extra line")
        record[name] = value


def plain_lines(text: str, heading: re.Pattern[str]) -> list[Line]:
    """The non-blank lines of `text`. `heading` matches a line at which some report begins."""
    raw = text.upper().split("\n")
    if _has_carriage_control(raw, heading):
        raw = [line[1:] if line.startswith(_CARRIAGE_CONTROLS) else line for line in raw]
    lines = [Line(number, _squeezed(line)) for number, line in enumerate(raw, 1)]
    lines = [line for line in _without_console_prefixes(lines) if line.text]
    marks = [[a or b for a, b in _CLEAR_DECIMAL.findall(line.text)] for line in lines]
    # A title or a version number may have the other mark, so a line's own numbers speak first.
    usual = _decimal_mark([mark for found in marks for mark in found])
    return [
        Line(line.number, line.text, _decimal_mark(own) or usual, line.logged_at)
        for line, own in zip(lines, marks, strict=True)
    ]


def _decimal_mark(marks: list[str]) -> str | None:
    """The products print points, so commas are decimal marks only if there are more of them."""
    return max(".,", key=marks.count) if marks else None


def blocks(lines: list[Line], heading: re.Pattern[str]) -> Iterator[list[Line]]:
    """Each run of lines from one heading up to the next."""
    starts = [index for index, line in enumerate(lines) if heading.search(line.text)]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        yield lines[start:stop]


def _squeezed(line: str) -> str:
    return _SPACING.sub(" ", line).strip()


def _has_carriage_control(raw: list[str], heading: re.Pattern[str]) -> bool:
    # Judged from the first heading on: a heading never starts with a digit, but a row may.
    start = next((i for i, line in enumerate(raw) if heading.search(_squeezed(line))), len(raw))
    marked = [line.startswith(_CARRIAGE_CONTROLS) for line in raw[start:] if line]
    return bool(marked) and marked[0] and sum(marked) >= 0.8 * len(marked)


def _without_console_prefixes(lines: list[Line]) -> list[Line]:
    """Strips SYSLOG prefixes, and gathers each message's lines, which others may interrupt."""
    messages: list[list[Line]] = []
    by_number: dict[str, list[Line]] = {}
    latest: list[Line] = []
    in_job_log = False
    for line in lines:
        if first := _FIRST_LINE.match(line.text):
            latest = [Line(line.number, line.text[first.end() :], None, _time(first["stamp"]))]
            messages.append(latest)
            by_number[line.text[-3:]] = latest
            in_job_log = not first["stamp"]
        elif later := _LATER_LINE.match(line.text):
            if later[1] not in by_number:
                messages.append(by_number.setdefault(later[1], []))
            latest = by_number[later[1]]
            latest.append(Line(line.number, line.text[later.end() :]))
        elif in_job_log and (number := line.text.partition(" ")[0]) in by_number:
            by_number[number].append(Line(line.number, line.text[4:]))
        elif latest and (wrapped := _WRAPPED_LINE.match(line.text)):
            latest[-1] = replace(latest[-1], text=f"{latest[-1].text} {line.text[wrapped.end() :]}")
            by_number[line.text[-3:]] = latest
        else:
            messages.append([line])
    return [line for message in messages for line in message]


def _time(stamp: str | None) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime((stamp or "")[-17:].replace(",", "."), "%y%j %H:%M:%S.%f")
    return None
