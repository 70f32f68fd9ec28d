"""Message DSNJ370I, Db2's answer to -DISPLAY LOG: copies, zHyperWrite and zHyperLink."""

import re
from typing import Any

from ziolab.reports.lines import Line, blocks
from ziolab.reports.report import Notes, Record

HEADING = re.compile(r"DSNJ370I")

_FIELDS = (
    *("subsystem", "logged_at", "copies", "zhyperwrite_enabled", "zhyperlink_enabled"),
    *("copy1_data_set", "copy1_full_percent", "copy1_used_zhyperlink"),
    *("copy2_data_set", "copy2_full_percent", "copy2_used_zhyperlink", "high_written_rba"),
)
_SWITCHES = {"SOFTWARE ACCELERATION": "zhyperwrite", "ZHYPERLINK WRITE": "zhyperlink"}


def read(lines: list[Line], notes: Notes) -> list[Record]:
    records: list[Record] = []
    for block in blocks(lines, HEADING):
        found: dict[str, Any] = {}
        for line in block[1:]:
            if re.search(r"DSNJ371I|DSN9022I", line.text):
                break
            _read_line(line, found, notes)
        if "copy1_data_set" not in found:
            notes.skip(block[0].number, "a DSNJ370I with no CURRENT COPY1 LOG line")
            continue
        # A paste that stops before the RBA may have lost the line for copy 2.
        if "copy2_data_set" in found or "high_written_rba" in found:
            found["copies"] = sum(bool(found.get(f"copy{n}_data_set")) for n in (1, 2)) or None
        else:
            notes.warn(block[0].number, "DSNJ370I is cut short, so the copies cannot be counted")
        if prefix := re.search(r"DSNJ370I \W?(\S+) DSNJ", block[0].text):
            found["subsystem"] = prefix[1]  # It is only the command prefix, and so only a hint.
        if block[0].logged_at:
            found["logged_at"] = block[0].logged_at.isoformat(" ", "milliseconds")
        records.append({"kind": "db2_log_status", **dict.fromkeys(_FIELDS), **found})
    return records


def _read_line(line: Line, found: dict[str, Any], notes: Notes) -> None:
    if copy := re.search(r"CURRENT COPY ?([12]) LOG ?= ?(\S+)(?: IS (\S+) ?% FULL)?", line.text):
        is_active = copy[2] != "INACTIVE"
        line.store(found, f"copy{copy[1]}_data_set", copy[2] if is_active else None)
        if is_active and copy[3]:
            name = f"copy{copy[1]}_full_percent"
            found[name] = line.percent(copy[3], name)
    elif rba := re.search(r"H/W RBA ?= ?(\S+)", line.text):
        is_whole = re.fullmatch(r"[0-9A-F]{12}|[0-9A-F]{20}", rba[1])
        line.store(found, "high_written_rba", rba[1] if is_whole else None)
        if not is_whole:
            notes.warn(line.number, "H/W RBA is not 12 or 20 hexadecimal digits, so it is left out")
    elif switch := re.search(rf"({'|'.join(_SWITCHES)}) IS (EN|DIS)ABLED", line.text):
        line.store(found, f"{_SWITCHES[switch[1]]}_enabled", switch[2] == "EN")
    elif last := re.search(r"FOR COPY ?([12]) (USED|DID NOT USE) ZHYPERLINK", line.text):
        line.store(found, f"copy{last[1]}_used_zhyperlink", last[2] == "USED")
