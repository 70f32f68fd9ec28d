"""MQ's log statistics (QJST): one record for each queue manager and interval.

The arithmetic is done on whole columns, in which NaN stands for a missing figure.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, groupby, islice, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ziolab.reports.numbers import LARGEST, parse_number
from ziolab.reports.qjst_labels import local_starts, plain_label, seconds_past_the_minute
from ziolab.reports.qjst_layout import COUNTERS, DATE, Block, Row
from ziolab.reports.repeats import counted_once
from ziolab.reports.report import BUFFER_WAITS, PAGE_MB, Concern, Notes, Record

Column = NDArray[np.float64]
Columns = dict[str, Column]

_ABSENT = -1  # A field that this release of MQ does not have.
_PLAUSIBLE_WRITE_US = (5, 100_000)
_ROWS_IN_A_BLOCK = 2000
_TOTAL = re.compile(r"\b(SUB-?)?(TOTALS?|SUM|AVERAGE|MEAN)\b")
_MEASURES = ("_per_write", "_time_us", "_per_s", "_percent")  # The other figures are counts.


def read(rows: Iterable[Row | Block], notes: Notes) -> list[Record]:
    records: list[Record] = []
    line_numbers: list[int] = []
    starts: list[str] = []  # Each row's log and its exact start.
    for whole in _blocks(rows):
        block = _without_totals(whole, notes, follows_intervals=bool(records))
        systems, names = (list(map(plain_label, cells)) for cells in block.labels[:2])
        dates, times, ends, end_dates = block.labels[2:]
        figures = _figures(block.counters, _elapsed_s(block.counters, times, ends))
        for number in compress(block.line_numbers, figures["buffer_waits"] > 0):
            notes.warn(number, f"{BUFFER_WAITS}; check OUTBUFF", Concern.BUFFER_WAITS)
        for doubt, applies in _doubts(figures, block.counters):
            for number in compress(block.line_numbers, applies) if applies.any() else ():
                notes.warn(number, doubt)
        columns = {"kind": ["mq_log"] * len(names), "system": systems, "queue_manager": names}
        columns |= {"start": local_starts(dates, times, end_dates, ends, figures["interval_s"])}
        columns |= {name: _as_list(name, column) for name, column in figures.items()}
        values = zip(*columns.values(), strict=True)
        found: list[Record] = list(map(dict, map(zip, repeat(list(columns)), values)))
        records += found
        line_numbers += block.line_numbers
        starts += map("\n".join, zip(map(str, systems), map(str, names), dates, times, strict=True))
    return counted_once(records, starts, line_numbers, notes)


def _blocks(rows: Iterable[Row | Block]) -> Iterator[Block]:
    for kind, run in groupby(rows, type):
        if kind is Block:
            yield from (each for each in run if isinstance(each, Block))
            continue
        # Each row is converted as it comes, so that an error names the first faulty line.
        parsed = ((r.line_number, r.labels, _counters(r)) for r in run if isinstance(r, Row))
        while batch := list(islice(parsed, _ROWS_IN_A_BLOCK)):
            numbers, labels, counters = zip(*batch, strict=True)
            table = np.array(counters, dtype=float)
            table[table == _ABSENT] = np.nan
            columns = dict(zip(COUNTERS, table.T, strict=True))
            yield Block(numbers, list(zip(*labels, strict=True)), columns)


def _without_totals(block: Block, notes: Notes, *, follows_intervals: bool) -> Block:
    """Leave out a spreadsheet's rows of sums, which have no date and no queue manager's name."""
    names, dates = block.labels[1:3]
    if all(map(DATE.search, set(dates))):
        return block
    is_interval = [
        bool(DATE.search(date) or ((name := plain_label(cell)) and not _TOTAL.search(name)))
        for cell, date in zip(names, dates, strict=True)
    ]
    if not any(is_interval) and (len(is_interval) > 3 or not follows_intervals):
        return block  # The file has no such labels at all.
    for number, is_kept in zip(block.line_numbers, is_interval, strict=True):
        if not is_kept:
            notes.skip(number, "a row of totals")
    return Block(
        list(compress(block.line_numbers, is_interval)),
        [list(compress(cells, is_interval)) for cells in block.labels],
        {key: column[is_interval] for key, column in block.counters.items()},
    )


def _counters(row: Row) -> Sequence[float | None]:
    try:
        values = list(map(int, row.counters))
        if min(values) >= _ABSENT and max(values) < LARGEST:
            return values
    except ValueError:
        pass  # Only a row that has been edited or through a spreadsheet takes the slow way.
    return [_counter(row, index) for index in range(len(COUNTERS))]


def _counter(row: Row, index: int) -> float | None:
    cell = str(row.counters[index]).strip().removeprefix("=").strip("\"'")
    if re.fullmatch(r"[-−]1([.,]0+)?", cell):
        return None
    try:
        value = parse_number(cell, row.decimal_mark)
        if isinstance(value, float) and COUNTERS[index] != "intervalduration":
            raise ValueError(f"{cell!r} is not a whole number: remove any thousands separators")
    except ValueError as error:
        raise ValueError(f"line {row.line_number}: {row.headings[index]}: {error}") from None
    return value


def _as_list(name: str, column: Column) -> list[Any]:
    """Give counts as whole numbers, and what is missing as None."""
    is_missing = np.isnan(column)
    if is_missing.all():
        return [None] * len(column)
    values: NDArray[Any] = np.where(is_missing, 0, column)
    if not name.endswith(_MEASURES):
        if values.max() < 2**63 and not (values % 1).any():
            values = values.astype(np.int64)
        else:
            values = np.array([int(v) if v.is_integer() else v for v in values.tolist()], object)
    if is_missing.any():
        values = values.astype(object)
        values[is_missing] = None
    listed: list[Any] = values.tolist()
    return listed


def _ratio(top: Column, bottom: Column, scale: float = 1) -> Column:
    return scale * top / np.where(bottom == 0, math.nan, bottom)


def _microseconds(counters: Columns, name: str) -> Column:
    return counters[name + "s"] * 1_000_000 + counters[name + "us"]


def _elapsed_s(counters: Columns, starts: Sequence[str], ends: Sequence[str]) -> Column:
    """mq-smf-csv cuts an interval to whole seconds, so a minute may be printed as 59.

    The times of the interval's start and of the record give the rest, to a tenth of a second. Only
    their seconds are compared, because the two clocks may be in different time zones.
    """
    printed_s = counters["intervalduration"]
    start_s, end_s = seconds_past_the_minute(starts), seconds_past_the_minute(ends)
    lost_s = ((end_s - start_s - printed_s) % 60).round(1)
    return np.asarray(printed_s + np.where((lost_s <= 1) & (printed_s >= 1), lost_s, 0))


def _idles_too_long(counters: Columns) -> NDArray[np.bool_]:
    interval_s = counters["intervalduration"]
    return (interval_s > 0) & (counters["writeridletime"] / 1e6 > 1.05 * interval_s + 1)


def _figures(c: Columns, elapsed_s: Column) -> Columns:
    writes, pages = c["iocount11"] + c["iocount12"], c["ioci11"] + c["ioci12"]
    copy2_writes = c["iocount21"] + c["iocount22"]
    single_us, multi_us = _microseconds(c, "iototaltime11"), _microseconds(c, "iototaltime12")
    copy2_us = _microseconds(c, "iototaltime21") + _microseconds(c, "iototaltime22")
    longest_us = np.fmax(_microseconds(c, "iomaxduration11"), _microseconds(c, "iomaxduration12"))
    idle_us = np.where(_idles_too_long(c), math.nan, c["writeridletime"])
    sync_writes = c["zhlsingleciwritessuccess"] + c["zhlmulticiwritessuccess"]
    sync_requests = c["zhlsingleciwriterequests"] + c["zhlmulticiwriterequests"]
    own_size = _ratio(pages, writes)
    return {
        "interval_s": c["intervalduration"],
        "copies": np.where(writes > 0, 1 + np.sign(copy2_writes), math.nan),
        "writes_all_copies": c["logwrites"],
        "pages_all_copies": c["logci"],
        "writes_per_copy": writes,
        "pages_per_copy": pages,
        "new_pages": c["activelogci"],
        "pages_per_write": np.where(own_size > 0, own_size, _ratio(c["logci"], c["logwrites"])),
        "write_time_us": _ratio(single_us + multi_us, writes),
        "single_page_writes": c["iocount11"],
        "single_page_write_time_us": _ratio(single_us, c["iocount11"]),
        "multi_page_write_time_us": _ratio(multi_us, c["iocount12"]),
        "longest_write_us": np.where(longest_us > 0, longest_us, math.nan),
        "copy2_write_time_us": _ratio(copy2_us, copy2_writes),
        "writes_per_s": _ratio(writes, elapsed_s),
        "log_mb_per_s": _ratio(pages, elapsed_s, PAGE_MB),
        # If the interval's fraction of a second is lost, an idle logger can seem over 100% idle.
        "logger_busy_percent": np.maximum(0.0, 100 - _ratio(idle_us, elapsed_s, 1e-4)),
        "buffer_waits": c["unavailablebuffercount"],
        "new_logs": c["copy1newlogs"],
        "new_logs_with_zhyperwrite": c["newlogszhwenabled"],
        "zhyperlink_requests": sync_requests,
        "zhyperlink_sync_percent": _ratio(sync_writes, sync_requests, 100),
        "log_waits": c["logrequestsuspends"],
        "new_logs_zhyperwrite_capable": c["newlogszhwcapable"],
        "elapsed_s": elapsed_s,
    }


def _doubts(figures: Columns, c: Columns) -> Iterable[tuple[str, NDArray[np.bool_]]]:
    """List each warning, with the rows that it applies to. A comparison with NaN is false."""
    writes, write_us = figures["writes_all_copies"], figures["write_time_us"]
    interval_s, is_written = figures["interval_s"], writes > 0
    # Totals are counted before a write and the copies after it, so they may differ a little.
    by_copy = figures["writes_per_copy"] + c["iocount21"] + c["iocount22"]
    is_implausible = (write_us < _PLAUSIBLE_WRITE_US[0]) | (write_us > _PLAUSIBLE_WRITE_US[1])
    takes_too_long = write_us * figures["writes_per_copy"] > 1e6 * (interval_s + 1)
    return {
        "Writer_Idle_Time is longer than the interval, so logger busy is left out": (
            _idles_too_long(c)
        ),
        "Log_Writes is missing": np.isnan(writes),
        "Log_Writes is not the sum of the copies' IO_Count; check for shifted columns": (
            np.abs(by_copy - writes) > 4 + 0.01 * writes
        ),
        "has writes but an interval that is missing or under a second, so it gives no rates": (
            is_written & ~(interval_s > 0)
        ),
        "has writes but no IO_Count or IO_Total_Time for copy 1, so it gives no write time": (
            is_written & np.isnan(write_us)
        ),
        "a mean write time under 5 µs or over 100 ms is implausible": is_written & is_implausible,
        "the writes to copy 1 took longer than the interval, which is implausible": (
            is_written & ~is_implausible & (interval_s > 0) & takes_too_long
        ),
        "fewer pages than writes is implausible": (
            is_written & (figures["pages_per_write"] > 0) & (figures["pages_per_write"] < 0.99)
        ),
    }.items()
