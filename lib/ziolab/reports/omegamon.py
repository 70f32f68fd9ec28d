"""OMEGAMON's Db2 batch reports: LOG ACTIVITY from statistics, and class 3 from accounting.

Blocks are printed side by side, so a label is sought anywhere on a line.
This reader follows IBM's descriptions of the layouts. It reads IBM's printed samples rightly,
but none of them has a log wait above zero.
"""

import re
from typing import Any

from ziolab.reports.lines import Line
from ziolab.reports.numbers import ratio, total
from ziolab.reports.repeats import counted_once, key_of
from ziolab.reports.report import BUFFER_WAITS, Concern, Notes, Record

STATISTICS_HEADING = re.compile(r"LOG ACTIVITY QUANTITY /(SECOND|MINUTE)")
ACCOUNTING_HEADING = re.compile(r"CLASS 3 SUSP|APPL ?\(CL\.1\)")

_SUBSYSTEM = re.compile(r"SUBSYSTEM ?: ?(\S+)")
_MEMBER = re.compile(r"(?<![\w-])(?<!SHARING )MEMBER ?: ?(?!N/[ACP]\b)([\w#@$]+)(?![\w#@$]| ?:)")
_TOTAL = re.compile(r"\*\*\* (GRAND |GROUP |SUB-?)?TOTAL \*\*\*")
_IDENTIFIERS = re.compile(r"(PRIMAUTH|PLANNAME|CONNTYPE|CONNECT|CORRNAME|ORIGAUTH) ?:")
_START = re.compile(r"INTERVAL START ?: ?([\d/.-]+ \d\d?:\d\d(?::\d\d)?)")
_CUT_COLUMNS = (
    "the report's right-hand columns are cut off, so figures are lost or shortened: save it again "
    "at its full width of 133 characters"
)
_LOG_COUNTS = {
    "writes_all_copies": r"LOG WRITE I/O REQ ?\((?:LOG|COPY) ?1&2\)",
    "pages_all_copies": r"LOG CI WRITTEN ?\((?:LOG|COPY) ?1&2\)",
    "new_pages": "LOG CI CREATED",
    "log_records": "LOG RECORDS CREATED",
    "buffer_waits": "UNAVAILABLE OUTPUT LOG BUFF",
}
_WAITS = {
    "log_write": "LOG WRITE I/O",
    "update_commit": "UPDATE COMMIT",
    "database": "DATABASE I/O",
}
_ACCOUNTING_FIELDS = (
    *("subsystem", "plan", "occurrences", "commits", "class1_elapsed_s", "class2_elapsed_s"),
    *(f"{wait}_{part}" for wait in _WAITS for part in ("wait_s", "events", "s_per_event")),
)

_Block = tuple[Line, dict[str, Any]]


def read_statistics(lines: list[Line], notes: Notes) -> list[Record]:
    found: list[_Block] = []
    above: dict[str, Any] = {}  # The page heading and highlights come before the block.
    unit_s = 1
    for line in lines:
        _read_names(line, above)
        if start := _START.search(line.text):
            above["start"] = start[1]
        if tokens := line.after("INTERVAL ELAPSED"):
            above["interval_s"] = line.seconds(tokens[0], "INTERVAL ELAPSED")
        if tokens := line.after("TOTAL COMMITS"):
            above["commits"] = line.value(tokens[0], "TOTAL COMMITS")
        if heading := STATISTICS_HEADING.search(line.text):
            found.append((line, {**above, "rates": []}))
            above = _still_in_force(above)
            unit_s = 60 if heading[1] == "MINUTE" else 1
        elif found and "LOG" in line.text:
            _read_log_row(line, found[-1][1], unit_s)
    blocks = _without_totals(found, "statistics", notes)
    read = {line.number: r for line, block in blocks if (r := _log_record(line, block, notes))}
    records = list(read.values())
    return counted_once(records, list(map(key_of, records)), list(read), notes)


def _read_names(line: Line, above: dict[str, Any]) -> None:
    """Note whose figures the next block holds. Each member of a data sharing group has a log."""
    if subsystem := _SUBSYSTEM.search(line.text):
        if subsystem[1] != above.get("subsystem") and above.pop("is_inherited", False):
            above["member"] = None
        above["subsystem"] = subsystem[1]
    if member := _MEMBER.search(line.text):
        above |= {"member": member[1], "is_inherited": False}
    if "LOCATION:" in line.text:  # A total that runs on to a new page repeats its label there.
        above["is_total"] = False
    names_a_block = bool(_IDENTIFIERS.match(line.text))
    if _TOTAL.search(line.text):
        above |= {"is_total": True, "is_naming_total": True}
    elif not names_a_block:
        above["is_naming_total"] = False
    elif not above.get("is_naming_total"):
        above["is_total"] = False


def _still_in_force(above: dict[str, Any]) -> dict[str, Any]:
    """A page's heading names every block on the page."""
    return {name: above.get(name) for name in ("subsystem", "member")} | {"is_inherited": True}


def _without_totals(found: list[_Block], kind: str, notes: Notes) -> list[_Block]:
    """Leave out the totals of other blocks. A report that holds only totals keeps them."""
    details = [(line, block) for line, block in found if not block.get("is_total")]
    for line, block in found if details else ():
        if block.get("is_total"):
            notes.skip(line.number, f"a total of other {kind} blocks")
    return details or found


def _read_log_row(line: Line, block: dict[str, Any], unit_s: int) -> None:
    for name, label in _LOG_COUNTS.items():
        if values := [line.value(token, name) for token in line.after(label)[:4]]:
            line.store(block, name, values[0])
            if len(values) == 4 and values[0]:
                block["rates"].append((values[0], ratio(values[1], unit_s), values[3]))
    if tokens := line.after(r"LOG RATE FOR 1 LOG ?\(MB\)")[1:2]:
        line.store(block, "log_mb_per_s", ratio(line.value(tokens[0], "LOG RATE"), unit_s))


def _log_record(heading: Line, block: dict[str, Any], notes: Notes) -> Record | None:
    if not block.keys() & _LOG_COUNTS:
        notes.skip(heading.number, "a LOG ACTIVITY block without its rows of writes")
        return None
    # The largest count has the most digits in its rates, so it gives the best divisors.
    count, per_s, per_commit = max(block["rates"], key=lambda row: row[0], default=(None,) * 3)
    interval_s, implied_s = block.get("interval_s"), ratio(count, per_s)
    if interval_s and count and per_s and abs(count / interval_s - per_s) > 0.01 + 0.02 * per_s:
        notes.warn(heading.number, "the rates do not match INTERVAL ELAPSED, which is used")
    counts = {name: block.get(name) for name in _LOG_COUNTS}
    commits, implied_commits = block.get("commits"), ratio(count, per_commit)
    # A count that has lost a digit is at most a tenth of the true one.
    if (
        commits
        and implied_commits
        and per_commit
        and per_commit >= 0.1 > 0.9 * commits / implied_commits
    ):
        notes.warn(heading.number, _CUT_COLUMNS)
        block["commits"] = implied_commits
    pages_per_write = ratio(counts["pages_all_copies"], counts["writes_all_copies"])
    if counts["pages_all_copies"] is None or counts["writes_all_copies"] is None:
        notes.warn(heading.number, "LOG WRITE I/O REQ or LOG CI WRITTEN is missing")
    elif pages_per_write is not None and pages_per_write < 0.99:
        notes.warn(heading.number, "fewer pages than writes is implausible")
    if counts["buffer_waits"]:
        notes.warn(heading.number, BUFFER_WAITS, Concern.BUFFER_WAITS)
    return {
        "kind": "db2_log",
        "subsystem": block.get("subsystem"),
        "interval_s": interval_s or implied_s,
        "commits": block.get("commits", implied_commits),
        **counts,
        "pages_per_write": pages_per_write,
        "log_mb_per_s": block.get("log_mb_per_s"),
        "member": block.get("member"),
        "start": block.get("start"),
    }


def read_accounting(lines: list[Line], notes: Notes) -> list[Record]:
    found: list[_Block] = []
    above: dict[str, Any] = {}
    block: dict[str, Any] | None = None
    for line in lines:
        _read_names(line, above)
        if plan := re.search(r"PLANNAME ?: ?(\S+)", line.text):
            above["plan"] = plan[1]
        if parts := {part[:4] for part in ACCOUNTING_HEADING.findall(line.text)}:
            if block is None or parts & block["parts"]:
                block = {**above, "parts": set()}
                found.append((line, block))
                above = _still_in_force(above)
            block["parts"] |= parts
            if "CLAS" in parts:
                block["has_time_per_event"] = "TIME/EVENT" in line.text
                block["is_trace"] = "AV.EVENT" not in line.text and "EVENTS" in line.text
        elif "STATISTICS" in line.text:
            block = None
        elif block is not None:
            _read_accounting_row(line, block)
    records = []
    for line, block in _without_totals(found, "accounting", notes):
        if "log_write_wait_s" not in block:
            notes.skip(line.number, "an accounting block with no LOG WRITE I/O row")
        else:
            records.append(_accounting_record(line, block, notes))
    return records


def _read_accounting_row(line: Line, block: dict[str, Any]) -> None:
    for wait, label in _WAITS.items():
        if tokens := line.after(label):
            line.store(block, f"{wait}_wait_s", line.seconds(tokens[0], label))
            events = block[f"{wait}_events"] = line.value("".join(tokens[1:2]), label)
            # Event counts are rounded to two decimals, so the printed quotient is better.
            printed = tokens[2] if block.get("has_time_per_event") and len(tokens) > 2 else ""
            each_s = line.seconds(printed, label) or ratio(block[f"{wait}_wait_s"], events)
            block[f"{wait}_s_per_event"] = each_s
    # Later blocks of the same report use these labels again, for other things.
    if "APPL" in block["parts"] and "class1_elapsed_s" not in block:
        for number, token in enumerate(line.after("ELAPSED TIME")[:2], 1):
            block[f"class{number}_elapsed_s"] = line.seconds(token, "ELAPSED TIME")
    for name, label in ("occurrences", "#OCCURRENCES"), ("commits", "(?<!TOTAL )COMMITS(?= ?:)"):
        if name not in block and (tokens := line.after(label)):
            block[name] = line.value(tokens[0], name)


def _accounting_record(heading: Line, block: dict[str, Any], notes: Notes) -> Record:
    record: dict[str, Any] = {"kind": "db2_accounting"}
    record |= {name: block.get(name) for name in _ACCOUNTING_FIELDS}
    if block.get("is_trace"):
        record["occurrences"] = 1
    if block["log_write_wait_s"] is not None and block["log_write_events"] is None:
        notes.warn(heading.number, _CUT_COLUMNS)
    wait_s = total(block["log_write_wait_s"], block.get("update_commit_wait_s", 0))
    elapsed_s = block.get("class1_elapsed_s")
    if wait_s and elapsed_s is not None and wait_s > elapsed_s:
        notes.warn(heading.number, "the log waits exceed the elapsed time, which is implausible")
    commits_each = ratio(block.get("commits"), record["occurrences"])
    waits = total(block["log_write_events"], block.get("update_commit_events", 0))
    return record | {
        "commit_wait_us": ratio(wait_s, commits_each, 1e6),
        "transaction_ms": ratio(elapsed_s, commits_each, 1e3),
        "member": block.get("member"),
        "waits_per_commit": ratio(waits, commits_each),
        "in_db2_ms": ratio(block.get("class2_elapsed_s"), commits_each, 1e3),
    }
