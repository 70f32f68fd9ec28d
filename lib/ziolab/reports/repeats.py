"""Count an interval once, however often it is given, and refuse two accounts of one interval."""

from collections.abc import Hashable, Sequence

from ziolab.reports.clock import happens_twice
from ziolab.reports.report import Notes, Record, Report

_NAMES = ("system", "queue_manager", "subsystem", "member")
_UNDATED = ("db2_accounting", "device", "sync_io")


def counted_once(
    records: list[Record], keys: Sequence[Hashable], line_numbers: Sequence[int], notes: Notes
) -> list[Record]:
    """Leave out one file's exact repeats. A record's key holds its log and its exact start."""
    if len(set(keys)) == len(keys):
        return records
    kept: list[Record] = []
    seen: dict[Hashable, list[tuple[int, Record]]] = {}
    for key, number, record in zip(keys, line_numbers, records, strict=True):
        earlier = seen.setdefault(key, [])
        if earlier and _can_be_told_apart(record):
            if any(record == other for _, other in earlier):
                notes.skip(number, "a repeat of an earlier interval")
                continue
            if _contradicts(record, len(earlier)):
                raise ValueError(
                    f"line {number}: {_named(record)} is also on line {earlier[0][0]}, "
                    f"with other figures: {_remedy(record)}"
                )
            if not _has_seconds(record):
                notes.warn(number, "may repeat an earlier interval, but its start is cut short")
        earlier.append((number, record))
        kept.append(record)
    return kept


def records_of(reports: Sequence[Report]) -> list[Record]:
    """Return the records of several reports, with an interval that two of them hold only once."""
    if len(reports) == 1:
        return list(reports[0].records)
    kept: list[Record] = []
    seen: dict[Hashable, list[Record]] = {}
    for report in reports:
        new = [record for record in report.records if _is_new(record, seen)]
        for record in filter(_can_be_told_apart, new):
            seen.setdefault(key_of(record), []).append(record)
        kept += new
    return kept


def without_copies(kind: str, records: list[Record]) -> list[Record]:
    """Where a kind has no start, a record that agrees with another in every figure repeats it."""
    if kind not in _UNDATED:
        return records
    return list({repr(record): record for record in records}.values())


def key_of(record: Record) -> Hashable:
    return record["kind"], record.get("start"), *map(record.get, _NAMES)


def _is_new(record: Record, seen: dict[Hashable, list[Record]]) -> bool:
    earlier = seen.get(key_of(record), [])
    if record in earlier:
        return False
    # An interval of under a second, as at a shutdown, may start in the same second as the next.
    others = sum(bool(each["interval_s"]) for each in earlier)
    if others and record["interval_s"] and _contradicts(record, others):
        raise ValueError(
            f"{_named(record)} is in two reports, with other figures: {_remedy(record)}"
        )
    return True


def _can_be_told_apart(record: Record) -> bool:
    """Idle intervals are all alike, so only a time of day shows that one of them is a repeat."""
    start = record.get("start")
    return bool(start and (":" in start or record["writes_all_copies"]))


def _has_seconds(record: Record) -> bool:
    """A spreadsheet may trim the time, and then different intervals seem to start together."""
    return bool(record["start"].count(":") == 2)


def _contradicts(record: Record, others: int) -> bool:
    if not _has_seconds(record):
        return False
    return others > 1 or not happens_twice(record["start"], record["interval_s"] or 0)


def _name(record: Record) -> str:
    return record.get("queue_manager") or record.get("member") or record.get("subsystem") or ""


def _named(record: Record) -> str:
    return f"the interval of {_name(record) or 'an unnamed log'} from {record['start']}"


def _remedy(record: Record) -> str:
    if _name(record):
        return "keep one"
    return "if these are two logs, keep the headings or columns that name them"
