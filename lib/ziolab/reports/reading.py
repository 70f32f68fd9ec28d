"""Recognise a report's format, and pass it to the right reader."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ziolab.reports import declined, qjst, table
from ziolab.reports.kinds import TEXT_READERS
from ziolab.reports.lines import plain_lines
from ziolab.reports.qjst_csv import csv_rows
from ziolab.reports.qjst_json import json_rows, json_start
from ziolab.reports.report import Notes, Record, Report
from ziolab.text import (
    UNDECODED,
    BinaryFileError,
    read_text,
    source_name,
    undecoded_message,
    unquoted,
)

MAX_BYTES = 400_000_000
MAX_TEXT_LINES = 500_000  # For every format but MQ's log statistics, which are read as a stream.

_INSIDE_A_NUMBER = re.compile(rf"(?<=\d){UNDECODED}(?=\d)")
_FIGURES = re.compile(r"\d[.,]\d+K? +\d")
_ANY_HEADING = re.compile("|".join(reader.heading.pattern for reader in TEXT_READERS))


def read_report(path: str | Path) -> Report:
    """Read a report from a file, or from standard input if `path` is `-`.

    The format is recognised automatically. Raises ValueError, naming the file and the line, if
    anything cannot be read correctly.
    """
    try:
        text = read_text(path, MAX_BYTES)
    except BinaryFileError as error:
        raise ValueError(
            f"{error}. Binary SMF is not read: convert MQ's records with mq-smf-csv "
            "(https://github.com/ibm-messaging/mq-smf-csv) and give its SMF-QJST.csv"
        ) from None
    try:
        return parse_report(text)
    except ValueError as error:
        raise ValueError(f"{source_name(path)}: {error}") from None


def parse_report(text: str) -> Report:
    r"""Read a report from a string, in the same way as `read_report` reads a file.

    >>> from ziolab.reports import parse_report
    >>> parse_report("Log write rate 120MB/s per copy\n").records[0]["log_mb_per_s"]
    120
    """
    text = unquoted(text)
    return _despite_stray_bytes(text) if UNDECODED in text else _parse(text)


def _despite_stray_bytes(text: str) -> Report:
    """Read a text in which some bytes could not be decoded, and say so if they may matter.

    Such a byte is usually a hard space. If the figures are the same whether it is a space or a
    letter, it lies somewhere harmless, such as in a title.
    """

    def fault(position: int) -> str:
        return undecoded_message(text, position)

    if (inside := _INSIDE_A_NUMBER.search(text)) and _splits_a_figure(text):
        raise ValueError(fault(inside.start()))
    try:
        as_spaces = _parse(text.replace(UNDECODED, " "))
    except ValueError as error:
        raise ValueError(f"{error}. Also, {fault(text.index(UNDECODED))}") from None
    with suppress(ValueError):
        if (as_letters := _parse(text)) == as_spaces and not _in_a_label(text):
            return as_letters
    warning = f"{fault(text.index(UNDECODED))}; each such byte was read as a space"
    return replace(as_spaces, warnings=(warning, *as_spaces.warnings))


def _splits_a_figure(text: str) -> bool:
    """Whether a stray byte between two digits changes what is read, as one in a title does not."""
    joined = _INSIDE_A_NUMBER.sub("", text)
    try:
        return _parse(joined.replace(UNDECODED, " ")) != _parse(text.replace(UNDECODED, " "))
    except ValueError:
        return True


def _in_a_label(text: str) -> bool:
    """Whether a stray byte stands on a line of figures, where it may have spoilt a label."""
    return any(_FIGURES.search(line) for line in text.split("\n") if UNDECODED in line)


def _parse(text: str) -> Report:
    notes = Notes()
    if (start := json_start(text)) is not None:
        formats, records = ["mq-qjst-json"], qjst.read(json_rows(text, start, notes), notes)
    elif rows := csv_rows(text, notes):
        formats, records = ["mq-qjst-csv"], qjst.read(rows, notes)
    elif (tabled := table.read(text, notes)) is not None:
        formats, records = ["table"], tabled
    else:
        formats, records = _read_text_reports(text, notes)
    warnings = notes.warnings()
    if not records:
        reasons = "".join(f" ({warning})" for warning in list(warnings)[:1])
        raise ValueError(
            f"this looks like {formats[0]}, but has no row to read{reasons}: give the whole report"
        )
    return Report(
        "+".join(formats), tuple(records), notes.skipped, tuple(warnings), concerns=warnings
    )


def _read_text_reports(text: str, notes: Notes) -> tuple[list[str], list[Record]]:
    if text.count("\n") > MAX_TEXT_LINES or len(text) > 140 * MAX_TEXT_LINES:
        raise ValueError(
            f"a text report may have {MAX_TEXT_LINES:,} printed lines: keep only the log's part"
        )
    lines = plain_lines(text, _ANY_HEADING)
    headings = "\n".join(line.text for line in lines if _ANY_HEADING.search(line.text))
    results = {
        reader.format: reader.read(lines, notes)
        for reader in TEXT_READERS
        if reader.heading.search(headings)
    }
    records = [record for found in results.values() for record in found]
    for line, name, remedy in declined.recognise(lines):
        if not records:
            raise ValueError(f"this is {name}, which is not supported: {remedy}")
        if not (name == declined.REST_OF_MQSMF and "mqsmf" in results):
            notes.warn(line.number, f"{name} is not supported, and is left out")
    if not results:
        raise ValueError(
            "this is not a report that ziolab recognises: give, with its headings, MQ log "
            "statistics from mq-smf-csv, IGW289I, DSNJ370I, MQSMF's logger lines, SAS channel "
            "program statistics, RMF device activity, OMEGAMON's LOG ACTIVITY or class 3 block, "
            "or a plain table of log statistics such as examples/reports/db2-table.csv"
        )
    return [name for name, found in results.items() if found or not records], records
