"""Find how near each interval of a log came to that log's ceiling.

A log that makes the most writes a second is seldom at its peak, because a busy writer makes fewer
and larger writes. What counts is the new log that it took, over the most that it could have taken
with the storage as slow as it was at that time.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from ziolab.hardware import PAGE_BYTES, PAGES_PER_MB
from ziolab.model.solving import ceiling_bytes_per_s
from ziolab.paths.reduce import time_table_us
from ziolab.planning.site import runs
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.matching import SLOWNESS
from ziolab.planning.site.runs import Adjustment
from ziolab.reports import Record, Report
from ziolab.reports.kinds import KINDS
from ziolab.reports.summary import selected_groups
from ziolab.scenario import Scenario

Floats = NDArray[np.float64]

_SHORTEST_SHARE = 0.25  # A stub of an interval, as at a shutdown, would give a false peak.
_SLOWNESS_STEPS = 40
_CLOCK = re.compile(r"(.*?) ?(\d+):(\d\d)(?::\d\d)?(?: ([AP])M)?$")


@dataclass(frozen=True, kw_only=True)
class LogIntervals:
    """One log's intervals. `full_name` is its name in the reports, and `name` may be shorter."""

    name: str
    full_name: str
    records: Sequence[Record]
    too_short: int


def logs_in(reports: Sequence[Report], product: str, select: Iterable[str]) -> list[LogIntervals]:
    """List the logs that the reports give statistics for, or those of them that are selected."""
    records = [record for report in reports for record in report.records]
    kind = next(name for name, each in KINDS.items() if each.intervals_of == product)
    groups = selected_groups(records, kind, select)
    short_names = Counter(name.rpartition("/")[2] for name in groups)
    logs = []
    for full_name, group in groups.items():
        timed = [record for record in group if record["interval_s"]]
        least_s = _SHORTEST_SHARE * median([record["interval_s"] for record in timed] or [0])
        kept = [record for record in timed if record["interval_s"] >= least_s]
        short = full_name.rpartition("/")[2]
        name = (short if short_names[short] == 1 else full_name) or "The log"
        too_short = len(group) - len(kept)
        logs.append(LogIntervals(name=name, full_name=full_name, records=kept, too_short=too_short))
    return logs


def day_and_hour(start: str | None) -> tuple[str, float] | None:
    """Split an interval's start into its date, as printed, and its time of day.

    >>> day_and_hour("12/14/2026 10:30 PM")
    ('12/14/2026', 22.5)
    """
    if not (found := _CLOCK.match(start or "")):
        return None
    hour = int(found[2]) if not found[4] else int(found[2]) % 12 + 12 * (found[4] == "P")
    return found[1], hour + int(found[3]) / 60


def to_the_minute(start: str) -> str:
    """Drop the seconds from an interval's start.

    >>> to_the_minute("2026-12-14 22:30:00")
    '2026-12-14 22:30'
    """
    return re.sub(r"(\d:\d\d):\d\d", r"\1", start)


def new_mb_per_s(records: Sequence[Record], copies: int) -> Floats:
    """Return each interval's rate of new log. If it is not counted, all written pages stand in."""
    pages = [
        (r["pages_all_copies"] or 0) / (r.get("copies") or copies)
        if r["new_pages"] is None
        else r["new_pages"]
        for r in records
    ]
    return np.asarray(
        np.divide(pages, [record.get("elapsed_s") or record["interval_s"] for record in records])
        / PAGES_PER_MB
    )


def shared_cache_percent(scenario: Scenario, logs: Sequence[LogIntervals]) -> float:
    """Return the most that the logs together ask of one write cache. It is 0 for a lone log.

    If there are fewer logs than `log.members`, the other members are taken to be like these.
    """
    totals: dict[str, float] = defaultdict(float)
    for log in (log for log in logs if log.records):
        rates = new_mb_per_s(log.records, scenario.log.copies).tolist()
        # An interval that is given twice is still one load.
        by_start = {
            to_the_minute(record["start"]): rate
            for record, rate in zip(log.records, rates, strict=True)
            if day_and_hour(record["start"])
        }
        for start, rate in by_start.items():
            totals[start] += rate
    count = max(scenario.log.members, len(logs))
    most_mb_per_s = max(totals.values(), default=0) * count / len(logs)
    return 100 * most_mb_per_s / runs.cache_mb_per_s(scenario) if count > 1 else 0.0


class Ceilings:
    """The ceiling of a scenario's log, for any write time that an interval may show."""

    def __init__(self, scenario: Scenario) -> None:
        values = value_sets(scenario.hardware)[0]
        loggers = [
            runs.logger(scenario, values, Adjustment(slowness=slowness))
            for slowness in (1.0, *np.geomspace(*SLOWNESS, _SLOWNESS_STEPS).tolist())
        ]
        self._copies = scenario.log.copies
        s_per_mb = [
            PAGE_BYTES * PAGES_PER_MB / ceiling_bytes_per_s(each.writer) for each in loggers
        ]
        self._usual_s_per_mb, *self._s_per_mb = s_per_mb
        self._write_us = [
            time_table_us(each.first_copy, each.writer.max_pages).mean(axis=1)
            for each in loggers[1:]
        ]

    def shares(self, records: Sequence[Record]) -> Floats:
        """Return the share of the ceiling that each interval used."""
        pages = [record["pages_per_write"] or 1 for record in records]
        times_us = np.array([np.interp(pages, np.arange(len(row)), row) for row in self._write_us])
        s_per_mb = [
            np.interp(write_us, column, self._s_per_mb)
            if (write_us := record.get("write_time_us"))
            else self._usual_s_per_mb
            for record, column in zip(records, times_us.T, strict=True)
        ]
        return new_mb_per_s(records, self._copies) * s_per_mb
