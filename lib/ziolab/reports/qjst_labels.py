"""Read the names and the times in MQ's log statistics, as a spreadsheet may have left them."""

import re
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from math import nan

import numpy as np
from numpy.typing import NDArray

from ziolab.reports.clock import DAY_S, day_and_second, midnights

_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?( [AP]M)?", re.IGNORECASE)
_SECONDS = re.compile(r"^(?:.*?\d:\d\d:(\d\d\.\d+))?.*$", re.MULTILINE)
_ZONE_STEP_S = 900  # Time zones differ by whole quarters of an hour.
_MOST_ZONE_S = 26 * 3600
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


def local_starts(
    dates: Sequence[str],
    times: Sequence[str],
    end_dates: Sequence[str],
    ends: Sequence[str],
    lengths_s: NDArray[np.float64],
) -> list[str | None]:
    """Return the start of each interval by the mainframe's own clock, to the second.

    mq-smf-csv prints `Interval_Start` in the time zone of the computer that it runs on, and the
    end, which is `Time`, in the mainframe's. A start in another zone is moved into the end's.
    """
    times, ends = _to_the_second(times), _to_the_second(ends)
    starts = list(map(_start, dates, times))
    start_s, end_s = (np.array(list(map(_second_of_day, each))) for each in (times, ends))
    gap_s = end_s - lengths_s - start_s
    shift_s = _ZONE_STEP_S * np.round(gap_s / _ZONE_STEP_S)
    for row in np.flatnonzero((shift_s % DAY_S > 0) & (np.abs(gap_s - shift_s) <= 60)).tolist():
        moved = _moved(dates[row], end_dates[row], float(start_s[row]), float(shift_s[row]))
        starts[row] = moved or starts[row]
    return starts


def _to_the_second(times: Sequence[str]) -> list[str]:
    return [t[:8] if len(t) == _USUAL_LENGTH and t[8] in ",." else t for t in times]


@lru_cache(maxsize=4096)
def _second_of_day(time: str) -> float:
    clock = _CLOCK.search(time)
    split = day_and_second(clock and clock[0])
    return split[1] if split else nan


@lru_cache(maxsize=4096)
def _moved(date: str, end_date: str, start_s: float, shift_s: float) -> str | None:
    """`shift_s` compares only the times of day, so the result is counted from the end's date."""
    first, last = midnights(_day(date) or ""), midnights(_day(end_date) or "")
    for form in first:
        if (
            form in last
            and abs((last[form] - first[form]).total_seconds() + shift_s) <= _MOST_ZONE_S
        ):
            return (last[form] + timedelta(seconds=start_s + shift_s)).strftime(f"{form} %H:%M:%S")
    return None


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
