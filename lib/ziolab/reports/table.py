"""Read the plain table: a CSV file with a row for each log and interval, from any tool."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, tzinfo
from functools import lru_cache
from io import StringIO
from itertools import islice, pairwise
from statistics import median_low
from typing import Any

from ziolab.reports.clock import day_and_second, midnights, seconds_of, spans_a_change
from ziolab.reports.numbers import parse_number, ratio
from ziolab.reports.qjst_labels import plain_label
from ziolab.reports.repeats import counted_once, key_of
from ziolab.reports.report import BUFFER_WAITS, PAGE_MB, Concern, Notes, Record
from ziolab.reports.table_columns import COUNTS, LABELS, MEASURES, is_header, places_of

Row = dict[str, Any]

_DECIMAL_MARKS = {",": ".", ";": ",", "\t": None, "|": None}
_TITLE_LINES = 50
_DB2_TIME = re.compile(r"(\d{4}-\d\d-\d\d)-(\d\d)\.(\d\d)\.(\d\d)")
_TOTAL = re.compile(r"\s*(grand |sub-?)?(totals?|sum|average)\b", re.IGNORECASE)
_HOUR_S = 3600
_LONGEST_RISE = 12  # Real intervals seldom rise so many times in a row.
_SUBTRACT = "subtract each running total from the next, to give each interval's own count"
_NOT_IN_A_TABLE = ("new_logs", "new_logs_with_zhyperwrite", "zhyperlink_requests")


def read(text: str, notes: Notes) -> list[Record] | None:
    """Return the table's records, or None if `text` is not such a table."""
    for titles, line in enumerate(islice(StringIO(text[:100_000]), _TITLE_LINES)):
        for delimiter in _DECIMAL_MARKS:
            if is_header(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])):
                return _records(dict(_rows(text, titles, delimiter, notes)), notes)
    return None


def _rows(text: str, titles: int, delimiter: str, notes: Notes) -> Iterator[tuple[int, Row]]:
    lines = islice(StringIO(text), titles, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    headings: list[str] = []
    places: dict[str, int] = {}
    try:
        for cells in reader:
            number = titles + reader.line_num
            if not any(cell.strip(" \t`") for cell in cells):  # A chat puts backticks round it.
                continue
            if not any(map(str.isdecimal, cells)) and is_header(cells):  # Files are often joined.
                headings, places = cells, places_of(cells)
                others = [h for n, h in enumerate(cells) if h.strip() and n not in places.values()]
                if others:
                    notes.warn(number, f"these columns are not used: {', '.join(others)[:200]}")
            elif _is_total(cells, places["start"]):
                notes.skip(number, "a row of totals")
            elif len(cells) <= max(places.values()) or any(map(str.strip, cells[len(headings) :])):
                raise ValueError(f"the row has {len(cells)} cells, and its header {len(headings)}")
            else:
                yield number, _row(cells, headings, places, _DECIMAL_MARKS[delimiter])
    except (ValueError, csv.Error) as error:
        raise ValueError(f"line {titles + reader.line_num}: {error}") from None


def _is_total(cells: list[str], start: int) -> bool:
    is_dated = any(map(str.isdigit, "".join(cells[start : start + 1])))
    return not is_dated and any(map(_TOTAL.match, cells))


def _row(cells: list[str], headings: list[str], places: dict[str, int], mark: str | None) -> Row:
    row: Row = dict.fromkeys(LABELS | COUNTS | MEASURES)
    for name, place in places.items():
        cell = cells[place]
        try:
            row[name] = plain_label(cell) if name in LABELS else parse_number(cell, mark)
            if name in COUNTS and isinstance(row[name], float):
                raise ValueError(f"{cell!r} is not a whole number: give the interval's own count")
        except ValueError as error:
            raise ValueError(f"{headings[place]}: {error}") from None
    for name in ("start", "writes_all_copies", "pages_all_copies"):
        if row[name] is None:
            raise ValueError(f"{headings[places[name]]} is empty: fill it in, or delete the row")
    if row["interval_s"] is None and row["end"] is None:
        raise ValueError("the interval has no end and no length: give end or interval_s")
    if row["copies"] not in (None, 1, 2):
        raise ValueError(f"a log has 1 or 2 copies, not {row['copies']}")
    if (row["logger_busy_percent"] or 0) > 100:
        raise ValueError("logger_busy_percent is over 100: correct it")
    return row


def _records(rows: dict[int, Row], notes: Notes) -> list[Record]:
    _time(rows)
    records = []
    for number, row in rows.items():
        records.append(_record(number, row))
        if row["buffer_waits"]:
            notes.warn(number, BUFFER_WAITS, Concern.BUFFER_WAITS)
        if row["pages_all_copies"] < 0.99 * row["writes_all_copies"]:
            notes.warn(number, "fewer pages than writes is implausible")
    _refuse_running_totals(rows)
    return counted_once(records, list(map(key_of, records)), list(rows), notes)


def _refuse_running_totals(rows: dict[int, Row]) -> None:
    """Db2's own counters run on from its start, and look just like a load that always rises."""
    by_log = defaultdict(list)
    for number, row in rows.items():
        if row["counts"] not in (None, "", "OWN"):
            raise ValueError(f"line {number}: counts can only be own: {_SUBTRACT}")
        if not row["counts"]:
            by_log[row["system"], _name(row)].append(row)
    second = seconds_of({row["start"] for row in rows.values()})
    for (_, name), intervals in by_log.items():
        intervals.sort(key=lambda row: second[row["start"]])
        writes = [row["writes_all_copies"] for row in intervals]
        if len(writes) > _LONGEST_RISE and all(a < b for a, b in pairwise(writes)):
            raise ValueError(
                f"the writes of {name} rise in each of its {len(writes)} intervals, as running "
                f"totals do: {_SUBTRACT}. If the load really rose so, add a column called counts, "
                "with the word own in each row"
            )


def _time(rows: dict[int, Row]) -> None:
    """Write every start in one way, and give every row its length."""
    zones: list[tzinfo] = []
    plain = lru_cache(maxsize=None)(lambda text: _plain_time(text, zones))
    for number, row in rows.items():
        for name in ("start", "end"):
            if text := row[name]:
                row[name] = plain(text)
                if not row[name]:
                    raise ValueError(
                        f"line {number}: the {name} {text[:40]!r} is not a date and a time: write "
                        "it as 2026-02-09 10:00:00"
                    )
    open_ended = {number: row for number, row in rows.items() if row["interval_s"] is None}
    second = seconds_of({row[name] for row in open_ended.values() for name in ("start", "end")})
    lengths_s = [round(second[row["end"]] - second[row["start"]]) for row in open_ended.values()]
    usual_s = median_low(lengths_s or [0])
    for (number, row), length_s in zip(open_ended.items(), lengths_s, strict=True):
        extra_s = _HOUR_S * round((length_s - usual_s) / _HOUR_S)
        if abs(extra_s) == _HOUR_S and not zones and spans_a_change(row["start"], length_s):
            length_s -= extra_s
        if length_s < 0:
            raise ValueError(f"line {number}: the interval ends before it starts: correct it")
        row["interval_s"] = length_s


def _plain_time(text: str, zones: list[tzinfo]) -> str | None:
    """A time that names its zone is moved into the first such zone, which `zones` remembers."""
    with suppress(ValueError):
        time = datetime.fromisoformat(_DB2_TIME.sub(r"\1 \2:\3:\4", text))
        if time.tzinfo:
            zones += [time.tzinfo] * (not zones)
            time = time.astimezone(zones[0])
        return f"{time:%Y-%m-%d %H:%M:%S}"
    day, second = day_and_second(text) or (text, 0)  # A spreadsheet may leave out midnight's time.
    clock = f"{second // _HOUR_S:02}:{second // 60 % 60:02}:{second % 60:02}"
    return f"{day} {clock}" if midnights(day) and second <= 24 * _HOUR_S else None


def _name(row: Row) -> str | None:
    name: str | None = row["queue_manager"] or row["member"] or row["subsystem"] or row["log"]
    return name


def _record(number: int, row: Row) -> Record:
    is_named_db2 = row["subsystem"] or row["member"]
    product = row["product"] or ("MQ" if row["queue_manager"] else "DB2" if is_named_db2 else "")
    if product not in ("MQ", "DB2") or not _name(row):
        raise ValueError(f"line {number}: give the log's name, and db2 or mq as any product")
    if product == "MQ" and row["writes_all_copies"] and not row["copies"]:
        raise ValueError(f"line {number}: MQ's rows need a column called copies, with 1 or 2")
    figures = {name: row[name] for name in ("start", *COUNTS, *MEASURES)}
    figures["pages_per_write"] = ratio(row["pages_all_copies"], row["writes_all_copies"])
    if product == "DB2":
        names = {"subsystem": row["subsystem"] or _name(row), "member": row["member"]}
        return {"kind": "db2_log", **names, **figures}
    writes, pages = (
        row[f"{each}_all_copies"] / (row["copies"] or 1) for each in ("writes", "pages")
    )
    return {
        "kind": "mq_log",
        "system": row["system"],
        "queue_manager": _name(row),
        **figures,
        "writes_per_copy": writes,
        "pages_per_copy": pages,
        "writes_per_s": ratio(writes, row["interval_s"]),
        "log_mb_per_s": ratio(pages, row["interval_s"], PAGE_MB),
        "elapsed_s": row["interval_s"],
        **dict.fromkeys(_NOT_IN_A_TABLE),
    }
