"""Read the names and the times in MQ's log statistics, as a spreadsheet may have left them."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?( [AP]M)?", re.IGNORECASE)
_SECONDS = re.compile(r"^(?:.*?\d:\d\d:(\d\d\.\d+))?.*$", re.MULTILINE)
_USUAL_LENGTH = len("10:30:00,010000")


@lru_cache(maxsize=4096)
def plain_label(cell: str) -> str | None:
    text = re.sub(r'^="(.*)"$', r"\1", cell.strip())
    text = "".join(filter(str.isprintable, text)).strip()
    return None if text == "-1" or not text.strip(".") else text.upper()


@lru_cache(maxsize=4096)
def _day(date: str) -> str | None:
    day = plain_label(date)
    if day and day[:4].isdigit():  # Any other order is ambiguous, so it stays as printed.
        return day.replace("/", "-")
    return day


def start_of(date: str, time: str) -> str | None:
    """Join an interval's date and time, to the second."""
    is_usual = len(time) == _USUAL_LENGTH and time[8] in ",."
    return _start(date, time[:8] if is_usual else time)


@lru_cache(maxsize=4096)
def _start(date: str, time: str) -> str | None:
    day = _day(date)
    clock = _CLOCK.search(time)
    return f"{day} {clock[0].upper()}" if day and clock else day


def seconds_past_the_minute(times: Sequence[str]) -> NDArray[np.float64]:
    """Return each time's seconds, or NaN where it has lost their fraction."""
    found = _SECONDS.findall("\n".join(times).replace(",", "."))
    if len(found) != len(times):  # A cell holds a line end.
        return np.full(len(times), np.nan)
    return np.array([float(text or "nan") for text in found])
