"""MQ's log statistics (QJST): one record for each queue manager and interval."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ziolab.reports.numbers import LARGEST, parse_number, ratio, total
from ziolab.reports.qjst_rows import COUNTERS, Row
from ziolab.reports.report import PAGE_MB, Notes, Record

Counters = dict[str, float | None]

_ABSENT = -1  # A field that this release of MQ does not have.
_CLOCK = re.compile(r"\d+:\d\d(:\d\d)?( [AP]M)?", re.IGNORECASE)
_AS_MISSING = {_ABSENT: None}
_PLAUSIBLE_WRITE_US = (5, 100_000)


def read(rows: Iterable[Row], notes: Notes) -> list[Record]:
    records = []
    seen: dict[tuple[str | None, ...], tuple[int, Record]] = {}
    for row in rows:
        counters = _counters(row)
        record = _record(row, counters)
        for doubt in _doubts(record, counters):
            notes.warn(row.line_number, doubt)
        identity = record["system"], record["queue_manager"], row.labels[2], row.labels[3]
        first_line, first = seen.setdefault(identity, (row.line_number, record))
        if record["start"] and first is not record:
            notes.warn(row.line_number, _repeat(row.line_number, record, first_line, first))
        records.append(record)
    return records


def _repeat(line_number: int, record: Record, first_line: int, first: Record) -> str:
    """Word the warning for a row with the same start as an earlier one, or refuse a conflict."""
    if record == first:
        return "repeats an earlier interval; both rows are counted"
    # A spreadsheet may trim the time, and then different intervals look alike.
    if not (record["queue_manager"] and record["start"].count(":") == 2):
        return "may repeat an earlier interval, but its name or start is cut; both rows are counted"
    raise ValueError(
        f"line {line_number}: the interval of {record['queue_manager']} from {record['start']} is "
        f"also on line {first_line}, with other figures: keep one"
    )


def _counters(row: Row) -> Counters:
    try:
        values = list(map(int, row.counters))
        if min(values) >= _ABSENT and max(values) < LARGEST:
            return dict(zip(COUNTERS, map(_AS_MISSING.get, values, values), strict=True))
    except ValueError:
        pass  # Only a row that has been edited or through a spreadsheet takes the slow way.
    return {key: _counter(row, index) for index, key in enumerate(COUNTERS)}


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


@lru_cache(maxsize=4096)
def _label(cell: str) -> str | None:
    text = re.sub(r'^="(.*)"$', r"\1", cell.strip())
    text = "".join(filter(str.isprintable, text)).strip()
    return None if text == "-1" or not text.strip(".") else text.upper()


@lru_cache(maxsize=4096)
def _day(date: str) -> str | None:
    day = _label(date)
    if day and day[:4].isdigit():  # Any other order is ambiguous, so it stays as printed.
        return day.replace("/", "-")
    return day


def _start(date: str, time: str) -> str | None:
    day = _day(date)
    clock = _CLOCK.search(time)
    return f"{day} {clock[0].upper()}" if day and clock else day


def _microseconds(counters: Counters, name: str) -> float | None:
    seconds, rest = counters[name + "s"], counters[name + "us"]
    return None if seconds is None or rest is None else seconds * 1_000_000 + rest


def _idles_too_long(counters: Counters) -> bool:
    idle_us, interval_s = counters["writeridletime"], counters["intervalduration"]
    return bool(idle_us and interval_s and idle_us / 1e6 > 1.05 * interval_s + 1)


def _record(row: Row, c: Counters) -> Record:
    system, queue_manager, date, time = row.labels
    interval_s = c["intervalduration"]
    writes, pages = total(c["iocount11"], c["iocount12"]), total(c["ioci11"], c["ioci12"])
    copy2_writes = total(c["iocount21"], c["iocount22"])
    single_us, multi_us = _microseconds(c, "iototaltime11"), _microseconds(c, "iototaltime12")
    copy2_us = total(_microseconds(c, "iototaltime21"), _microseconds(c, "iototaltime22"))
    longest_us = _microseconds(c, "iomaxduration11"), _microseconds(c, "iomaxduration12")
    idle_percent = None if _idles_too_long(c) else ratio(c["writeridletime"], interval_s, 1e-4)
    sync_writes = total(c["zhlsingleciwritessuccess"], c["zhlmulticiwritessuccess"])
    sync_requests = total(c["zhlsingleciwriterequests"], c["zhlmulticiwriterequests"])
    return {
        "kind": "mq_log",
        "system": _label(system),
        "queue_manager": _label(queue_manager),
        "start": _start(date, time),
        "interval_s": interval_s,
        "copies": (2 if copy2_writes else 1) if writes and copy2_writes is not None else None,
        "writes_all_copies": c["logwrites"],
        "pages_all_copies": c["logci"],
        "writes_per_copy": writes,
        "pages_per_copy": pages,
        "new_pages": c["activelogci"],
        "pages_per_write": ratio(pages, writes) or ratio(c["logci"], c["logwrites"]),
        "write_time_us": ratio(total(single_us, multi_us), writes),
        "single_page_writes": c["iocount11"],
        "single_page_write_time_us": ratio(single_us, c["iocount11"]),
        "multi_page_write_time_us": ratio(multi_us, c["iocount12"]),
        "longest_write_us": max(filter(None, longest_us), default=None),
        "copy2_write_time_us": ratio(copy2_us, copy2_writes),
        "writes_per_s": ratio(writes, interval_s),
        "log_mb_per_s": ratio(pages, interval_s, PAGE_MB),
        # The interval is cut to whole seconds, so an idle logger can seem over 100% idle.
        "logger_busy_percent": None if idle_percent is None else max(0.0, 100 - idle_percent),
        "buffer_waits": c["unavailablebuffercount"],
        "new_logs": c["copy1newlogs"],
        "new_logs_with_zhyperwrite": c["newlogszhwenabled"],
        "zhyperlink_requests": sync_requests,
        "zhyperlink_sync_percent": ratio(sync_writes, sync_requests, 100),
        "log_waits": c["logrequestsuspends"],
        "new_logs_zhyperwrite_capable": c["newlogszhwcapable"],
    }


def _doubts(record: Record, c: Counters) -> Iterable[str]:
    if record["buffer_waits"]:
        yield "tasks waited for a log buffer, which the model does not cover; check OUTBUFF"
    if _idles_too_long(c):
        yield "Writer_Idle_Time is longer than the interval, so logger busy is left out"
    writes, write_us = record["writes_all_copies"], record["write_time_us"]
    if writes is None:
        yield "Log_Writes is missing"
        return
    # Totals are counted before a write and the copies after it, so they may differ a little.
    by_copy = total(record["writes_per_copy"], c["iocount21"], c["iocount22"])
    if by_copy is not None and abs(by_copy - writes) > 4 + 0.01 * writes:
        yield "Log_Writes is not the sum of the copies' IO_Count; check for shifted columns"
    if not writes:
        return
    if not (interval_s := record["interval_s"]):
        yield "has writes but an interval that is missing or under a second, so it gives no rates"
    if write_us is None:
        yield "has writes but no IO_Count or IO_Total_Time for copy 1, so it gives no write time"
    elif not _PLAUSIBLE_WRITE_US[0] <= write_us <= _PLAUSIBLE_WRITE_US[1]:
        yield "a mean write time under 5 µs or over 100 ms is implausible"
    elif interval_s and write_us * record["writes_per_copy"] > 1e6 * (interval_s + 1):
        yield "the writes to copy 1 took longer than the interval, which is implausible"
    if (record["pages_per_write"] or 1) < 0.99:
        yield "fewer pages than writes is implausible"
