"""Find how near each interval of a log came to that log's ceiling.

A log that makes the most writes a second is seldom at its peak, because a busy writer makes fewer
and larger writes. What counts is the new log that it took, over the most that it could have taken
with the storage as slow as it was at that time.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np
from numpy.typing import NDArray

from ziolab.hardware import PAGE_BYTES, PAGES_PER_MB
from ziolab.model.solving import ceiling_bytes_per_s
from ziolab.paths.reduce import time_table
from ziolab.planning.site import runs
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.matching import SLOWNESS
from ziolab.planning.site.runs import Adjustment
from ziolab.reports import Record, Report
from ziolab.reports.clock import day_and_second, seconds_of
from ziolab.reports.kinds import KINDS
from ziolab.reports.quantities import slower_copy_us
from ziolab.reports.repeats import records_of
from ziolab.reports.summary import selected_groups
from ziolab.scenario import Scenario

Floats = NDArray[np.float64]

# A stub of an interval, as at a shutdown, is too short to give a rate.
_STUB_S, _STUB_SHARE = 10, 0.25
_WINDOW_S = 60  # Starts are known only to a second, so loads are added over this long.
_ANOTHER_TIME_S = 1e10
_SLOWNESS_STEPS = 40
_LEAST_NEW_SHARE = 0.05  # Even a write of one page holds some new log.


@dataclass(frozen=True, kw_only=True)
class LogIntervals:
    """One log's intervals. `full_name` is its name in the reports, and `name` may be shorter."""

    name: str
    full_name: str
    records: Sequence[Record]
    too_short: int


def logs_in(reports: Sequence[Report], product: str, select: Iterable[str]) -> list[LogIntervals]:
    """List the logs that the reports give statistics for, or those of them that are selected."""
    records = records_of(reports)
    kind = next(name for name, each in KINDS.items() if each.intervals_of == product)
    groups = selected_groups(records, kind, select)
    short_names = Counter(name.rpartition("/")[2] for name in groups)
    logs = []
    for full_name, group in groups.items():
        timed = [record for record in group if record["interval_s"]]
        least_s = min(_STUB_S, _STUB_SHARE * median([r["interval_s"] for r in timed] or [0]))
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
    split = day_and_second(start)
    return split and (split[0], split[1] // 60 / 60)


def to_the_minute(start: str) -> str:
    """Drop the seconds from an interval's start.

    >>> to_the_minute("2026-12-14 22:30:00")
    '2026-12-14 22:30'
    """
    return re.sub(r"(\d:\d\d):\d\d", r"\1", start)


def new_mb_per_s(records: Sequence[Record], copies: int) -> Floats:
    """Return each interval's rate of new log, which is estimated if it is not counted."""
    pages = [
        _uncounted_new_pages(r, copies) if r["new_pages"] is None else r["new_pages"]
        for r in records
    ]
    return np.asarray(
        np.divide(pages, [record.get("elapsed_s") or record["interval_s"] for record in records])
        / PAGES_PER_MB
    )


def _uncounted_new_pages(record: Record, copies: int) -> float:
    """Each of Db2's writes repeats the page on which the last ended. MQ's may or may not."""
    pages = record["pages_all_copies"] or 0
    repeated = (record["writes_all_copies"] or 0) if record["kind"] == "db2_log" else 0
    return float(max(pages - repeated, _LEAST_NEW_SHARE * pages) / (record.get("copies") or copies))


def shared_peak_mb_per_s(scenario: Scenario, logs: Sequence[LogIntervals]) -> float:
    """Return the highest rate of new log that the logs put in one cache, or 0 if none is shared.

    If there are fewer logs than `log.members`, the other members are taken to be like these.
    """
    count = max(scenario.log.members, len(logs))
    if count == 1 or scenario.log.own_cache:
        return 0.0
    spans = np.concatenate(_spans_of(logs, scenario.log.copies), axis=1)
    if not spans.size:  # With no time of day, nothing shows that the peaks do not coincide.
        peaks = (new_mb_per_s(log.records, scenario.log.copies).max(initial=0) for log in logs)
        return float(sum(peaks) * count / len(logs))
    times_s, written_mb = _written(*spans)
    window_s = min(_WINDOW_S, spans[1].min())
    from_s = np.r_[times_s, times_s - window_s]
    before_mb, after_mb = (np.interp(t, times_s, written_mb) for t in (from_s, from_s + window_s))
    return float((after_mb - before_mb).max() / window_s * count / len(logs))


def neighbours_mb_per_s(log: LogIntervals, logs: Sequence[LogIntervals], copies: int) -> float:
    """Return the mean rate of the other logs' new log, during the intervals of this one."""
    own, *others = _spans_of(
        [log, *(each for each in logs if each.full_name != log.full_name)], copies
    )
    if not (own.size and any(each.size for each in others)):
        return 0.0
    times_s, written_mb = _written(*np.concatenate(others, axis=1))
    before_mb, after_mb = (np.interp(t, times_s, written_mb) for t in (own[0], own[0] + own[1]))
    return max(float((after_mb - before_mb).sum() / own[1].sum()), 0.0)


def _spans_of(logs: Sequence[LogIntervals], copies: int) -> list[Floats]:
    second = seconds_of({record["start"] for log in logs for record in log.records})
    return [_spans(log.records, second, copies) for log in logs]


def _spans(records: Sequence[Record], second: Mapping[str | None, float], copies: int) -> Floats:
    """Return the start, the length and the rate of each interval that has a time of day."""
    starts_s = np.array([second.get(record["start"], np.nan) for record in records])
    # The second pass through the hour that repeats in autumn is not at the time of the first.
    is_second_pass = np.ones(len(records), bool)
    is_second_pass[np.unique(starts_s, return_index=True)[1]] = False
    starts_s += is_second_pass * _ANOTHER_TIME_S
    lengths_s = [record.get("elapsed_s") or record["interval_s"] for record in records]
    spans: Floats = np.array([starts_s, lengths_s, new_mb_per_s(records, copies)])
    return spans[:, ~np.isnan(starts_s)]


def _written(starts_s: Floats, lengths_s: Floats, mb_per_s: Floats) -> tuple[Floats, Floats]:
    """Add up the intervals that overlap. Return the times of their ends, and the MB up to each."""
    times_s, at = np.unique(np.r_[starts_s, starts_s + lengths_s], return_inverse=True)
    rates = np.bincount(at, np.r_[mb_per_s, -mb_per_s]).cumsum()
    return times_s, np.r_[0, (rates[:-1] * np.diff(times_s)).cumsum()]


class Ceilings:
    """The ceiling of a scenario's log, for any write time that an interval may show."""

    def __init__(self, scenario: Scenario) -> None:
        values, lone = value_sets(scenario.hardware)[0], runs.alone(scenario)
        loggers = [
            runs.logger(lone, values, Adjustment(slowness=slowness))
            for slowness in (1.0, *np.geomspace(*SLOWNESS, _SLOWNESS_STEPS).tolist())
        ]
        self._copies = scenario.log.copies
        s_per_mb = [
            PAGE_BYTES * PAGES_PER_MB / ceiling_bytes_per_s(each.writer) for each in loggers
        ]
        self._usual_s_per_mb, *self._s_per_mb = s_per_mb
        self._write_us = [
            time_table(each.first_copy, each.writer.max_pages).means_us for each in loggers[1:]
        ]

    def shares(self, records: Sequence[Record]) -> Floats:
        """Return the share of the ceiling that each interval used."""
        pages = [record["pages_per_write"] or 1 for record in records]
        times_us = np.array([np.interp(pages, np.arange(len(row)), row) for row in self._write_us])
        s_per_mb = [
            np.interp(write_us, column, self._s_per_mb)
            if (write_us := slower_copy_us(record))
            else self._usual_s_per_mb
            for record, column in zip(records, times_us.T, strict=True)
        ]
        return new_mb_per_s(records, self._copies) * s_per_mb
