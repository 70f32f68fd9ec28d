"""Read the starts of intervals as times, which reports print in several ways and in local time."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

DATE_FORMS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%y", "%d/%m/%y", "%m/%d/%Y", "%d/%m/%Y"),
    *("%d.%m.%Y", "%d.%m.%y", "%d-%m-%Y", "%m-%d-%Y", "%d-%b-%y", "%d-%b-%Y", "%y/%m/%d"),
    *("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y"),
)
DAY_S = 86_400
_START = re.compile(r"(.*?) ?(\d+):(\d\d)(?::(\d\d))?(?:[.,]\d*)?(?: ([AP])M)?$", re.IGNORECASE)
_UTC = timedelta()
_EPOCH = datetime(2000, 1, 1)


def day_and_second(start: str | None) -> tuple[str, int] | None:
    """Split a start into its date, as printed, and the seconds since midnight.

    >>> day_and_second("12/14/2026 1:00:30 AM")
    ('12/14/2026', 3630)
    """
    if not (found := _START.match(start or "")):
        return None
    hour = int(found[2]) if not found[5] else int(found[2]) % 12 + 12 * (found[5] in "Pp")
    return found[1], 3600 * hour + 60 * int(found[3]) + int(found[4] or 0)


@lru_cache(maxsize=4096)
def midnights(day: str) -> dict[str, datetime]:
    """Return the start of a day, by each form of date that fits it."""
    found = {}
    for form in DATE_FORMS:
        with suppress(ValueError):
            found[form] = datetime.strptime(day, form)
    return found


def seconds_of(starts: Collection[str | None]) -> dict[str | None, float]:
    """Put the starts that have a time of day on one scale of seconds.

    A date such as 03/12/24 has several readings, so the one that keeps the dates closest is used.
    Dates that have no common form are taken to be days that do not adjoin.
    """
    parts = {start: split for start in starts if (split := day_and_second(start))}
    days = {day for day, _ in parts.values()}
    readings = [
        {day: (midnights(day)[form] - _EPOCH).total_seconds() for day in days}
        for form in DATE_FORMS
        if days and all(form in midnights(day) for day in days)
    ]
    apart = {day: 2.0 * DAY_S * index for index, day in enumerate(days)}
    day_s = min(readings, key=lambda each: max(each.values()) - min(each.values()), default=apart)
    return {start: day_s[day] + second for start, (day, second) in parts.items()}


def happens_twice(start: str, length_s: float) -> bool:
    """Whether an interval begins or ends in an hour that some clocks repeat in autumn."""
    day, second = day_and_second(start) or ("", 0)
    return any(
        True in _changes(midnight + timedelta(minutes=30 * (each_s // 1800)))
        for midnight in midnights(day).values()
        for each_s in (second, second + min(length_s, DAY_S))
    )


def spans_a_change(start: str, length_s: float) -> bool:
    """Whether the clocks somewhere go forward or back during an interval."""
    day, second = day_and_second(start) or ("", 0)
    return any(
        _changes(midnight + timedelta(minutes=30 * half_hour))
        for midnight in midnights(day).values()
        for half_hour in range(second // 1800, int(second + min(abs(length_s), DAY_S)) // 1800 + 1)
    )


@cache
def _changes(time: datetime) -> set[bool]:
    """Return True among the answers if some zone repeats this time, and False if one skips it."""
    offsets = ((zone.utcoffset(time), zone.utcoffset(time.replace(fold=1))) for zone in _zones())
    return {(first or _UTC) > (last or _UTC) for first, last in offsets if first != last}


@cache
def _zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones()]
