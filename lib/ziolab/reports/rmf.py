"""RMF's device activity (Postprocessor or Monitor II) and synchronous I/O reports, as text.

Rows are read by the shape of their cells, since pasting loses the columns and the storage group,
volume and PAV may each be blank.
"""

import re
from typing import Any

from ziolab.reports.lines import Line
from ziolab.reports.numbers import total
from ziolab.reports.report import Notes, Record

_DEVICE_HEADING = r"RESP IOSQ"
_SYNC_HEADING = r"SYNCH I/O[ -]+ASYNCH"
HEADING = re.compile(f"{_DEVICE_HEADING}|{_SYNC_HEADING}")

_TITLE = re.compile(r"(?:\b[A-Z] ){8}|^RMF ")
_GROUP = r"(?:(?P<storage_group>\S+) )??"
_DEVICE = r"(?P<device>[0-9A-F]{4,5}) "
_VOLUME = r"(?:(?P<volume>[\w$#@]{2,6}) )?"
_PAV_AND_LCU = r"(?:\d{1,3}(?:[.,]\d)?[H*]{0,2} )?(?P<lcu>[0-9A-F]{4}) "
_FIGURES = r"(?P<rate>-?[\d.,]+K?|NAN|-?INF)(?P<sync> ?S)? (?P<rest>.+)"
_POSTPROCESSOR_START = rf"{_GROUP}{_DEVICE}(?:33[89]0\w*|9345\w*) "
_ROWS = {
    "postprocessor": re.compile(
        rf"{_POSTPROCESSOR_START}(?:\d+ )?{_VOLUME}{_PAV_AND_LCU}(?=\S*[.,N]){_FIGURES}"
    ),
    "sync": re.compile(rf"{_POSTPROCESSOR_START}{_VOLUME}(?P<lcu>[0-9A-F]{{4}}) {_FIGURES}"),
    "monitor": re.compile(rf"{_GROUP}{_VOLUME}{_DEVICE}{_PAV_AND_LCU}(?!0\d){_FIGURES}"),
}
_TIMES = {
    "RESP": "response_ms",
    "IOSQ": "iosq_ms",
    "CMR": "command_response_ms",
    "DB": "device_busy_ms",
    "INT": "interrupt_delay_ms",
    "PEND": "pending_ms",
    "DISC": "disconnect_ms",
    "CONN": "connect_ms",
}
_SYNC_COLUMNS = (
    *("sync_reads_per_s", "sync_writes_per_s", "async_per_s"),
    *("sync_read_ms", "sync_write_ms", "async_response_ms"),
    *("sync_read_mb_per_s", "sync_write_mb_per_s", "success_percent", "link_busy_percent"),
    *("cache_miss_percent", "read_reject_percent", "write_reject_percent"),
)


def read(lines: list[Line], notes: Notes) -> list[Record]:
    records: list[Record] = []
    page: dict[str, Any] = {"system": None, "interval_s": None}
    layout, headings = "", []
    for index, line in enumerate(lines):
        if re.search(_SYNC_HEADING, line.text):
            layout = "sync"
        elif re.search(_DEVICE_HEADING, line.text):
            layout = "monitor" if "ACTV RESP" in line.text else "postprocessor"
            headings = _headings(line, lines[index + 1 : index + 2])
        elif _TITLE.search(line.text):
            layout, page = "", dict.fromkeys(page)
        elif layout and (row := _ROWS[layout].fullmatch(line.text)):
            identity = {name: row[name] for name in ("device", "volume", "storage_group", "lcu")}
            if layout == "sync":
                records.append({"kind": "sync_io", **identity, **page, **_sync(line, row, notes)})
            else:
                figures = _device(line, row, headings, notes)
                records.append({"kind": "device", **identity, **page, **figures})
        elif layout and re.match(r"(\S+ )?(LCU|SG) [-.,\d]", line.text):
            notes.skip(line.number, "a total for a control unit or storage group")
        elif layout and re.match(rf"(\S+ ){{0,2}}{_DEVICE}", line.text):
            notes.skip(line.number, "a device that is offline, is not a disk or has no figures")
        else:
            page.update(_page_fields(line))
    return records


def pair_of(device: str) -> str:
    """A mirror's two devices have the same number, after a fifth digit for the subchannel set."""
    return device[-4:]


def _page_fields(line: Line) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if system := re.search(r"SYSTEM(?: ID |= ?)(\S+)", line.text):
        fields["system"] = system[1]
    if interval := re.search(r"INTERVAL (\d{1,3})[.,:](\d\d)[.,:](\d{2,3})\b", line.text):
        a, b, c = map(int, interval.groups())
        # An interval is mm.ss.ttt, but a report over a longer duration prints hhh.mm.ss.
        is_short = len(interval[3]) == 3
        fields["interval_s"] = 60 * a + b + c / 1000 if is_short else 3600 * a + 60 * b + c
    return fields


def _headings(line: Line, below: list[Line]) -> list[str]:
    """The headings from RESP to CONN. Monitor II names the delays on the line below."""
    delays = [word for next_line in below for word in next_line.text.split() if word in _TIMES]
    text = re.sub(r"-+DELAY-+", " ".join(delays or ["CMR", "DB"]), line.text)
    words = text[text.index(_DEVICE_HEADING) :].split()
    return words[: words.index("CONN") + 1] if "CONN" in words else words


def _device(line: Line, row: re.Match[str], headings: list[str], notes: Notes) -> dict[str, Any]:
    tokens = row["rest"].split()
    if len(tokens) < len(headings):
        notes.warn(line.number, "has fewer values than headings, so only RESP is read")
        tokens = tokens[:1]
    times: dict[str, float | None] = dict.fromkeys(_TIMES.values())
    for heading, token in zip(headings, tokens, strict=False):
        if heading in _TIMES:
            times[_TIMES[heading]] = line.value(token.rstrip("*"), heading)
    parts_ms = total(*(times[_TIMES[part]] for part in ("IOSQ", "PEND", "DISC", "CONN")))
    response_ms = times["response_ms"]
    if parts_ms and response_ms and abs(parts_ms - response_ms) > 0.02 + 0.05 * response_ms:
        notes.warn(line.number, "RESP is not IOSQ + PEND + DISC + CONN; check for a lost column")
    if row["sync"]:
        notes.warn(line.number, "a rate marked S leaves out zHyperLink I/O; see synchronous I/O")
    return {"io_per_s": line.value(row["rate"], "RATE"), "has_sync_io": bool(row["sync"]), **times}


def _sync(line: Line, row: re.Match[str], notes: Notes) -> dict[str, Any]:
    tokens = [row["rate"], *row["rest"].split()]
    if len(tokens) != len(_SYNC_COLUMNS):
        notes.warn(line.number, "does not have 13 values; they are read from the left")
    figures = zip(_SYNC_COLUMNS, tokens, strict=False)
    return dict.fromkeys(_SYNC_COLUMNS) | {name: line.value(token, name) for name, token in figures}
