"""Compute a log's figures from each kind of record, with a sentence that explains each figure."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

from ziolab.reports.numbers import ratio
from ziolab.reports.report import PAGE_BYTES, PAGE_MB, Concern, Record

#: A field of `Summary`, its value and how it was found; or else a concern, None and its warning.
Figure = tuple[str | Concern, Any, str]
Records = Sequence[Record]


def _pooled(records: Records, top: str, bottom: str, scale: float = 1) -> float | None:
    """Divide the sum of one field by that of another, over the records that have both.

    Records whose divisor is zero are left out.
    """
    rows = [record for record in records if record.get(top) is not None and record[bottom]]
    return ratio(sum(row[top] for row in rows), sum(row[bottom] for row in rows), scale)


def _mean(records: Records, name: str, weight: Callable[[Record], float | None]) -> float | None:
    pairs = [(r[name], weight(r) or 0) for r in records if isinstance(r.get(name), int | float)]
    return ratio(sum(value * w for value, w in pairs), sum(w for _, w in pairs))


def mq_log(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    yield "product", "mq", "These are MQ's log statistics"
    copies = {record["copies"] for record in records} - {None}
    yield "copies", max(copies, default=None), "Log copies that took writes"
    if len(copies) > 1:
        yield Concern.SETUP_CHANGE, None, "some intervals have one log copy and some two"
    write_us = _mean(records, "write_time_us", lambda record: record["writes_per_copy"])
    yield "write_time_us", write_us, "Copy 1's total I/O time over its writes"
    pages = _pooled(records, "pages_all_copies", "writes_all_copies")
    yield "pages_per_write", pages, "Log_CI over Log_Writes; both cover all copies"
    rate = _pooled(records, "writes_per_copy", "elapsed_s")
    yield "writes_per_s", rate, "Copy 1's writes over the whole time, idle intervals included"
    written = mean_mb_per_s(records)
    yield "log_mb_per_s", written, "Pages written to copy 1, rewrites included, at 256 to the MB"
    new = _pooled(records, "new_pages", "elapsed_s", PAGE_BYTES)
    yield "new_log_bytes_per_s", new, "Active_Log_CI, which counts each new page once"
    busy = _mean(records, "logger_busy_percent", lambda record: record["elapsed_s"])
    yield "logger_busy_percent", busy, "The share of the time that is not Writer_Idle_Time"
    waits = _pooled(records, "log_waits", "elapsed_s") or None  # Some converters print only 0.
    yield "waits_per_s", waits, "Log_Request_Suspends, the times that a task waited for the log"
    with_zhyperwrite = set(map(_opened_with_zhyperwrite, records)) - {None}
    if len(with_zhyperwrite) > 1:
        yield Concern.SETUP_CHANGE, None, "zHyperWrite is on in some intervals and off in others"
    if True in with_zhyperwrite:
        yield "zhyperwrite_enabled", True, "A new log data set was opened with zHyperWrite"
    elif with_zhyperwrite:
        yield "zhyperwrite_enabled", False, "New log data sets were opened, none with zHyperWrite"
    sync = _mean(records, "zhyperlink_sync_percent", lambda record: record["zhyperlink_requests"])
    if sync is not None:
        yield "zhyperlink_enabled", True, "Writes were requested over zHyperLink"
        yield (
            "zhyperlink_sync_percent",
            sync,
            "zHyperLink writes that succeeded, of those requested",
        )
    requested = {r["zhyperlink_requests"] for r in records if r["writes_per_copy"]} - {None}
    if 0 in requested and len(requested) > 1:
        yield Concern.SETUP_CHANGE, None, "zHyperLink is used in some intervals and not in others"
    peak = busiest(records)
    yield from _peak_warning(peak, peak["log_mb_per_s"], written)


def _opened_with_zhyperwrite(record: Record) -> bool | None:
    """From MQ 9.3.5, "enabled" is only the setting, so the data set must be capable as well."""
    enabled, capable = (
        record["new_logs_with_zhyperwrite"],
        record.get("new_logs_zhyperwrite_capable"),
    )
    if enabled and capable != 0:
        return True
    return False if enabled is not None and (enabled or record["new_logs"]) else None


def mean_mb_per_s(records: Records) -> float | None:
    """The mean log rate of one copy, over intervals of MQ's statistics."""
    return _pooled(records, "pages_per_copy", "elapsed_s", PAGE_MB)


def busiest(records: Records) -> Record:
    """The interval of MQ's statistics with the highest log rate."""
    return max(records, key=lambda record: record["log_mb_per_s"] or 0)


def _peak_warning(
    peak: Record, peak_mb_per_s: float | None, mean_mb_per_s: float | None
) -> Iterator[Figure]:
    if peak_mb_per_s and mean_mb_per_s and peak_mb_per_s > 2 * mean_mb_per_s:
        when = f"from {peak['start']}" if peak.get("start") else "in one interval"
        yield (
            Concern.PEAK,
            None,
            f"the log rate peaks {when}, at {peak_mb_per_s:.4g} MB/s and "
            f"{peak_mb_per_s / mean_mb_per_s:.1f} times its mean: these figures are the mean, "
            "so use `ziolab capacity` to plan for the peak",
        )


def mq_logger(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    yield "product", "mq", "MQSMF reports on MQ"
    rate = _mean(records, "log_mb_per_s", lambda _: 1)
    yield "log_mb_per_s", rate, "The plain mean of the printed rates, taking a MB as 2^20 bytes"
    busy = _mean(records, "logger_busy_percent", lambda _: 1)
    yield "logger_busy_percent", busy, "The plain mean of logger task busy"


def db2_log_status(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    last = records[-1]
    yield "product", "db2", "DSNJ370I is a Db2 message"
    yield "copies", last["copies"], "Active log copies in the last display"
    yield "zhyperwrite_enabled", last["zhyperwrite_enabled"], "Db2 calls it software acceleration"
    yield "zhyperlink_enabled", last["zhyperlink_enabled"], "The setting, not how often it is used"
    settings = {"copies": "the number of copies", "zhyperwrite_enabled": "zHyperWrite's setting"}
    for name, words in (settings | {"zhyperlink_enabled": "zHyperLink's setting"}).items():
        if len({record[name] for record in records} - {None}) > 1:
            yield Concern.SETUP_CHANGE, None, f"{words} differs between the displays"
    timed = sorted(
        (datetime.fromisoformat(record["logged_at"]), int(record["high_written_rba"], 16))
        for record in records
        if record["logged_at"] and record["high_written_rba"]
    )
    if timed and timed[-1][1] >= timed[0][1]:
        rate = ratio(timed[-1][1] - timed[0][1], (timed[-1][0] - timed[0][0]).total_seconds())
        yield "new_log_bytes_per_s", rate, "The rise in H/W RBA from the first display to the last"


def db2_log(records: Records, copies: int | None) -> Iterator[Figure]:
    yield "product", "db2", "These are Db2's statistics"
    pages = _pooled(records, "pages_all_copies", "writes_all_copies")
    yield "pages_per_write", pages, "LOG CI WRITTEN over LOG WRITE I/O REQ; both cover all copies"
    # Two copies write every new page at least twice.
    if 0 < (_pooled(records, "pages_all_copies", "new_pages") or 0) < 1.9:
        copies = 1
        yield "copies", 1, "Too few pages were written for each new one to go to two copies"
    shared = {None: "halved, assuming two copies", 1: "all on one copy", 2: "halved for two copies"}
    rate = _pooled(records, "writes_all_copies", "interval_s", 1 / (copies or 2))
    yield "writes_per_s", rate, f"LOG WRITE I/O REQ, {shared[copies]}"
    written = _pooled(records, "pages_all_copies", "interval_s", PAGE_MB / (copies or 2))
    yield "log_mb_per_s", written, f"LOG CI WRITTEN at 256 to the MB, {shared[copies]}"
    new = _pooled(records, "new_pages", "interval_s", PAGE_BYTES)
    yield "new_log_bytes_per_s", new, "LOG CI CREATED, which counts each new page once"
    commits = _pooled(records, "commits", "interval_s")
    yield "commits_per_s", commits, "All commits over the whole time, read-only ones included"
    rates = [
        _pooled([r], "pages_all_copies", "interval_s", PAGE_MB / (copies or 2)) for r in records
    ]
    top = max(range(len(records)), key=lambda index: rates[index] or 0)
    yield from _peak_warning(records[top], rates[top], written)


def db2_accounting(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    yield "product", "db2", "This is Db2's accounting"
    wait_us = _mean(records, "commit_wait_us", lambda record: record["commits"])
    if wait_us is not None:
        yield "commit_wait_us", wait_us or None, "LOG WRITE I/O plus UPDATE COMMIT for each commit"
    else:
        each_s = _mean(records, "log_write_s_per_event", lambda record: record["log_write_events"])
        wait_us = each_s and 1e6 * each_s
        yield "commit_wait_us", wait_us or None, "One LOG WRITE I/O wait, as #COMMITS is missing"
    if not wait_us:
        is_cut = any(r["log_write_wait_s"] and r["log_write_events"] is None for r in records)
        cause = "has lost its counts of events" if is_cut else "shows no wait for the log"
        yield Concern.DOUBT, None, f"the accounting {cause}, so it gives no commit wait"
    waits = _mean(records, "waits_per_commit", lambda record: record["commits"])
    yield "waits_per_commit", waits or None, "The events of those two waits, for each commit"
    elapsed_ms = _mean(records, "transaction_ms", lambda record: record["commits"])
    yield "transaction_ms", elapsed_ms, "Class 1 elapsed time for each commit"
    if elapsed_ms:
        yield (
            Concern.DOUBT,
            None,
            "the transaction time is class 1 elapsed time, which can include a reused thread's "
            "idle time: if your threads are reused, a transaction is shorter, and gains more",
        )


def zhyperlink_writes(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    # Counts run on from the `Since` time, so a later display holds an earlier one's writes.
    latest = list({record["since"]: record for record in records}.values())
    share = _mean(latest, "sync_percent", lambda record: record["write_requests"])
    yield "zhyperlink_sync_percent", share, "Write requests that IGW289I counts as synchronous"
    if share is None and isinstance(bound := latest[-1]["sync_percent"], str):
        yield Concern.DOUBT, None, f"only {bound}% of writes were synchronous, which is a bound"


def sync_io(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    parts = [
        {"ms": r[time], "count": (r[rate] or 0) * (r["interval_s"] or 1), "sync": sync}
        for r in records
        if r["sync_writes_per_s"]
        for time, rate, sync in (
            ("sync_write_ms", "sync_writes_per_s", 100),
            ("async_response_ms", "async_per_s", 0),
        )
    ]
    if time_ms := _mean(parts, "ms", lambda part: part["count"]):
        yield "write_time_us", 1000 * time_ms, "Synchronous writes and other I/O, weighted by rate"
        share = _mean(parts, "sync", lambda part: part["count"])
        yield "zhyperlink_sync_percent", share, "Synchronous writes, taking other I/O as writes"
    else:
        yield Concern.DOUBT, None, "the synchronous I/O report shows no writes to these volumes"


def device(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    # RMF times in steps of 0.128 ms, which only many I/Os average out.
    used = [r for r in records if (r["io_per_s"] or 0) >= 1 and not r["has_sync_io"]]
    time_ms = _mean(used, "response_ms", lambda r: r["io_per_s"] * (r["interval_s"] or 1))
    if time_ms:
        how = "RESP weighted by I/Os, which mixes all reads and writes on the volume"
        yield "write_time_us", 1000 * time_ms, how
    else:
        yield (
            Concern.DOUBT,
            None,
            "RESP is not used for a volume with zHyperLink or under 1 I/O a second",
        )
