"""Compute a log's figures from each kind of record, with a sentence that explains each figure."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from operator import itemgetter
from statistics import fmean
from typing import Any

from ziolab.reports.numbers import ratio
from ziolab.reports.report import PAGE_BYTES, PAGE_MB, Concern, Record
from ziolab.reports.rmf import pair_of

#: A field of `Summary`, its value and how it was found; or else a concern, None and its warning.
Figure = tuple[str | Concern, Any, str]
Records = Sequence[Record]

_UNEQUAL_COPIES = 1.25
_IDLE_PLAN_TIMES = 10  # A plan that takes this many times the typical time is mostly waiting.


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
    yield from _write_time(records)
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


def slower_copy_us(record: Record) -> float | None:
    """Return an interval's write time, which is the slower copy's, since a commit needs both."""
    first_us, second_us = record.get("write_time_us"), record.get("copy2_write_time_us")
    return second_us if first_us is not None and second_us and second_us > first_us else first_us


def _writes(record: Record) -> float:
    return record.get("writes_per_copy", record["writes_all_copies"]) or 0


def _write_time(records: Records) -> Iterator[Figure]:
    timed = [r for r in records if r.get("write_time_us") is not None and _writes(r)]
    writes = list(map(_writes, timed))
    if not timed:
        return
    write_us = fmean(map(slower_copy_us, timed), writes)  # type: ignore[arg-type]
    yield "write_time_us", write_us, "The slower copy's total I/O time over its writes"
    if dual := [r for r in timed if r["copy2_write_time_us"] and r["write_time_us"]]:
        writes = list(map(_writes, dual))
        first_us, second_us = (
            fmean(map(itemgetter(name), dual), writes)
            for name in ("write_time_us", "copy2_write_time_us")
        )
        lag_us = fmean([abs(r["write_time_us"] - r["copy2_write_time_us"]) for r in dual], writes)
        yield "copy_lag_us", lag_us or None, "The slower copy's time less the faster one's"
        if max(first_us, second_us) > _UNEQUAL_COPIES * min(first_us, second_us):
            yield (
                Concern.DOUBT,
                None,
                f"a write takes {first_us:,.0f} µs on copy 1 and {second_us:,.0f} µs on copy 2: a "
                "commit waits for both, so the slower time is used, and it is worth finding out "
                "why they differ",
            )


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
    if stated := {record.get("copies") or 0 for record in records} - {0}:
        copies = max(stated)
        yield "copies", copies, "The table's own count of copies"
        if len(stated) > 1:
            yield Concern.SETUP_CHANGE, None, "some intervals have one log copy and some two"
    # Two copies write every new page at least twice.
    elif 0 < (_pooled(records, "pages_all_copies", "new_pages") or 0) < 1.9:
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
    yield from _write_time(records)
    yield from _tabled_waits(records)
    rates = [
        _pooled([r], "pages_all_copies", "interval_s", PAGE_MB / (copies or 2)) for r in records
    ]
    top = max(range(len(records)), key=lambda index: rates[index] or 0)
    yield from _peak_warning(records[top], rates[top], written)


def _tabled_waits(records: Records) -> Iterator[Figure]:
    """A plain table may give Db2's waits for the log beside its statistics."""
    if wait_us := _pooled(records, "wait_time_s", "commits", 1e6):
        yield "commit_wait_us", wait_us, "The time spent waiting for the log, over all commits"
    elif wait_us := _pooled(records, "wait_time_s", "log_waits", 1e6):
        yield "commit_wait_us", wait_us, "The time of one wait for the log, as commits are missing"
    if waits := _pooled(records, "log_waits", "commits"):
        yield "waits_per_commit", waits, "The waits for the log, over all commits"
    elif waits := _pooled(records, "log_waits", "interval_s"):
        yield "waits_per_s", waits, "The waits for the log, over the whole time"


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
    yield from _transaction_time([r for r in records if r["transaction_ms"] and r["commits"]])


def _transaction_time(plans: Records) -> Iterator[Figure]:
    """Class 1 time runs on while a thread has nothing to do, which class 2 time does not."""
    if not plans:
        return
    commits = [plan["commits"] for plan in plans]
    typical_ms = math.exp(fmean([math.log(plan["transaction_ms"]) for plan in plans], commits))
    times_ms = [
        min(plan["transaction_ms"], max(_IDLE_PLAN_TIMES * typical_ms, plan["in_db2_ms"] or 0))
        for plan in plans
    ]
    how = "Class 1 elapsed time for each commit, which can include a reused thread's idle time"
    if times_ms != [plan["transaction_ms"] for plan in plans]:
        how += f"; no plan counts for more than {_IDLE_PLAN_TIMES} times the typical one"
    yield "transaction_ms", fmean(times_ms, commits), how
    in_db2_ms = _mean(plans, "in_db2_ms", lambda plan: plan["commits"])
    yield (
        "in_db2_ms",
        in_db2_ms or None,
        "Class 2 elapsed time for each commit, which is never idle",
    )


def zhyperlink_writes(records: Records, _copies: int | None = None) -> Iterator[Figure]:
    # Counts run on from the `Since` time, so a later display holds an earlier one's writes.
    latest = list({record["since"]: record for record in records}.values())
    share = _mean(latest, "sync_percent", lambda record: record["write_requests"])
    yield "zhyperlink_sync_percent", share, "Write requests that IGW289I counts as synchronous"
    if share is None and isinstance(bound := latest[-1]["sync_percent"], str):
        yield Concern.DOUBT, None, f"only {bound}% of writes were synchronous, which is a bound"


def sync_io(records: Records, copies: int | None = None) -> Iterator[Figure]:
    parts = [
        _timed_ios(r, time, rate) | {"sync": sync}
        for r in records
        if r["sync_writes_per_s"]
        for time, rate, sync in (
            ("sync_write_ms", "sync_writes_per_s", 100),
            ("async_response_ms", "async_per_s", 0),
        )
    ]
    if time_ms := _slowest_ms(parts, copies):
        yield "write_time_us", 1000 * time_ms, "Synchronous writes and other I/O, weighted by rate"
        share = _mean(parts, "sync", lambda part: part["count"])
        yield "zhyperlink_sync_percent", share, "Synchronous writes, taking other I/O as writes"
    else:
        yield Concern.DOUBT, None, "the synchronous I/O report shows no writes to these volumes"


def device(records: Records, copies: int | None = None) -> Iterator[Figure]:
    # RMF times in steps of 0.128 ms, which only many I/Os average out.
    used = [r for r in records if (r["io_per_s"] or 0) >= 1 and not r["has_sync_io"]]
    if time_ms := _slowest_ms([_timed_ios(r, "response_ms", "io_per_s") for r in used], copies):
        how = "RESP of the slowest part of a write, which mixes all reads and writes on a volume"
        yield "write_time_us", 1000 * time_ms, how
    else:
        yield (
            Concern.DOUBT,
            None,
            "RESP is not used for a volume with zHyperLink or under 1 I/O a second",
        )


def _timed_ios(record: Record, time: str, rate: str) -> dict[str, Any]:
    count = (record[rate] or 0) * (record["interval_s"] or 1)
    return {"device": record["device"], "ms": record[time], "count": count}


def _slowest_ms(parts: Records, copies: int | None) -> float | None:
    """Return the time of a write, which ends when its slowest device has.

    Of a mirror's two devices, that is the slower. If the log has two copies, each takes half of
    the I/Os, so the slower half of them is used.
    """
    by_device: dict[str, list[Record]] = defaultdict(list)
    for part in parts:
        by_device[part["device"]].append(part)
    volumes: dict[str, tuple[float, float]] = {}
    for name, own in by_device.items():
        if time_ms := _mean(own, "ms", lambda part: part["count"]):
            other_ms, other_ios = volumes.get(pair_of(name), (0, 0))
            ios = sum(part["count"] for part in own if part["ms"] is not None)
            volumes[pair_of(name)] = max(time_ms, other_ms), max(ios, other_ios)
    wanted = left = sum(ios for _, ios in volumes.values()) / (copies or 1)
    total_ms = 0.0
    for time_ms, ios in sorted(volumes.values(), reverse=True):
        total_ms += time_ms * min(ios, left)
        left -= min(ios, left)
    return ratio(total_ms, wanted)
