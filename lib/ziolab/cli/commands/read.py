"""`ziolab read`: what a report says, in the model's terms."""

from __future__ import annotations

import csv
import json
import sys
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ziolab.cli.printing import tell

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from rich.table import Table

    from ziolab.reports import Record, Report

MOST_ROWS = 10

_WORDS = {
    "mb_per_s": "(MB/s)",
    "per_s": "per s",
    "percent": "(%)",
    "us": "(µs)",
    "ms": "(ms)",
    "s_per_event": "per event (s)",
    "s": "(s)",
}
_SPELLINGS = {"zhyperlink": "zHyperLink", "zhyperwrite": "zHyperWrite", "io": "I/O", "rba": "RBA"}
_SPELLINGS |= {"iosq": "IOSQ", "lcu": "LCU", "tca": "TCA", "tida": "TIDA"}


class ReadFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def register(app: typer.Typer) -> None:
    app.command()(read)


def read(
    file: Annotated[str, typer.Argument(help="The report, or - for standard input.")],
    output: Annotated[
        ReadFormat, typer.Option("--format", help="A short table, or every record as JSON or CSV.")
    ] = ReadFormat.TABLE,
    select: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="The queue manager, subsystem, plan, data set or volume that the table sums up.",
        ),
    ] = None,
) -> None:
    """Say what an MQ, Db2, RMF or SAS report holds, in the model's terms."""
    from ziolab.reports import read_report

    if select and output is not ReadFormat.TABLE:
        raise ValueError("--select applies to the table; JSON and CSV hold every record")
    report = read_report(file)
    count = f"{report.format}: {len(report.records):,} read, {report.skipped:,} skipped"
    warnings = report.warnings
    if output is ReadFormat.JSON:
        keys = ("format", "records", "skipped", "warnings")
        print(json.dumps({key: getattr(report, key) for key in keys}, allow_nan=False))
    elif output is ReadFormat.CSV:
        _write_csv(report.records)
        tell(count)
    else:
        warnings += _print_tables(report, count, select or [])
    for warning in warnings:
        tell(f"warning: {warning}")


def _write_csv(records: Sequence[Record]) -> None:
    from ziolab.text import spreadsheet_safe

    def cell(value: Any) -> Any:
        if isinstance(value, str):
            return spreadsheet_safe(value)
        return json.dumps(value) if isinstance(value, list) else value

    columns = list(
        dict.fromkeys(name for shape in dict.fromkeys(map(tuple, records)) for name in shape)
    )
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(spreadsheet_safe, columns))
    writer.writerows(map(cell, map(record.get, columns)) for record in records)


def _print_tables(report: Report, count: str, select: list[str]) -> tuple[str, ...]:
    from rich.console import Console

    from ziolab.reports import summarise
    from ziolab.reports.kinds import RANKED
    from ziolab.reports.summary import selected_groups

    summary = summarise(report, select=select)
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(count, style="bold")
    by_kind: dict[str, list[Record]] = {kind: [] for kind in RANKED}
    for record in report.records:
        by_kind[record["kind"]].append(record)
    for kind, records in by_kind.items():
        title, columns = RANKED[kind].title, RANKED[kind].columns.split()
        if len(records) == 1:
            console.print(_one_record(title, records[0]))
        elif records and kind == "mq_log":
            logs = selected_groups(records, kind, ())
            console.print(_queue_managers(title, logs, columns))
            if len(records) > len(logs):
                console.print(_peaks(logs))
        elif records:
            console.print(_several(title, records, columns, len(records)))
    if summary.explanations:
        table = _table("In the model's terms", ["Figure", "Value", "How it was understood"], [1])
        for name, sentence in summary.explanations.items():
            table.add_row(_label(name), _shown(getattr(summary, name)), sentence)
        console.print(table)
    return summary.warnings


def _table(title: str, headings: list[str], numeric: Sequence[int]) -> Table:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    table.title, table.title_style, table.title_justify = f"\n{title}", "bold", "left"
    table.caption_justify = "left"
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index in numeric else "left", overflow="fold")
    return table


def _one_record(title: str, record: Record) -> Table:
    table = _table(title, ["Field", "Value"], [1])
    for name, value in record.items():
        if name == "devices":
            for device in value[:MOST_ROWS]:
                table.add_row(f"Writes to device {device['device']}", _shown(device["writes"]))
        elif name != "kind" and value is not None:
            table.add_row(_label(name), _shown(value))
    return table


def _queue_managers(title: str, logs: Mapping[str, list[Record]], columns: list[str]) -> Table:
    from ziolab.reports.quantities import mq_log

    rows = []
    for name, records in islice(logs.items(), MOST_ROWS):
        wanted = ((n, value) for n, value, _ in mq_log(records) if n in columns)
        found = dict(islice(wanted, len(columns)))  # The rest are never worked out.
        figures = {column: found[column] for column in columns}
        idle = sum(record["writes_all_copies"] == 0 for record in records)
        rows.append({"queue_manager": name, "intervals": len(records), "idle": idle, **figures})
    return _several(f"{title}, busiest first", rows, list(rows[0]), len(logs))


def _peaks(logs: Mapping[str, list[Record]]) -> Table:
    from ziolab.reports.quantities import busiest, mean_mb_per_s

    rows = []
    for name, records in islice(logs.items(), MOST_ROWS):
        peak, mean = busiest(records), mean_mb_per_s(records)
        rows.append(
            {
                "queue_manager": name,
                "start": peak["start"] if mean else None,
                "log_mb_per_s": peak["log_mb_per_s"],
                "times_the_mean": round(peak["log_mb_per_s"] / mean, 1) if mean else None,
            }
        )
    return _several("The interval with the highest log rate", rows, list(rows[0]), len(logs))


def _several(title: str, records: Sequence[Record], columns: list[str], count: int) -> Table:
    shown = records[:MOST_ROWS]
    columns = [name for name in columns if any(record[name] is not None for record in shown)]
    numeric = [i for i, name in enumerate(columns) if not any(type(r[name]) is str for r in shown)]
    table = _table(title, [_label(name) for name in columns], numeric)
    for record in shown:
        table.add_row(*(_shown(record[name]) for name in columns))
    if count > len(shown):
        table.caption = f"and {count - len(shown):,} more; --format csv gives every record"
    return table


def _label(name: str) -> str:
    """A field's name in words: `write_time_us` becomes `Write time (µs)`."""
    unit = next((unit for unit in _WORDS if name.endswith(f"_{unit}")), "")
    first, *rest = name.removesuffix(f"_{unit}").split("_")
    words = [_SPELLINGS.get(first, first.capitalize()), *(_SPELLINGS.get(w, w) for w in rest)]
    return " ".join([*words, _WORDS.get(unit, "")]).strip()


def _shown(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
