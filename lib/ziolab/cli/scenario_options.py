"""The arguments that the planning commands share, and their output files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ziolab.reports import Report
    from ziolab.scenario import Scenario


_NOT_MATCHED = ("cpu", "name", "log.members", "mirror.hyperswap")

File = Annotated[str, typer.Argument(help="The scenario, in YAML, or - for standard input.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key, as if the file said so."),
]
Changes = Annotated[
    list[str] | None,
    typer.Option(
        "--change", metavar="KEY=VALUE", help="What if? Change a key after today is matched."
    ),
]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write one printable page.")]
Reports = Annotated[
    list[str] | None,
    typer.Option("--report", metavar="FILE", help="A report to match, as `ziolab read` takes."),
]
Select = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="The queue manager, subsystem or volume in the reports."),
]


def title_of(file: str) -> str:
    """The title of a page whose scenario has no name."""
    return "" if file == "-" else Path(file).stem


def read_inputs(
    file: str, settings: Sequence[str] | None, reports: Sequence[str] | None = None
) -> tuple[Scenario, list[Report]]:
    from ziolab.reports import read_report
    from ziolab.scenario import load_scenario, parse_settings

    if [file, *(reports or ())].count("-") > 1:
        raise ValueError("only one input can be standard input: name a file for the others")
    scenario = load_scenario(file, parse_settings(settings or ()))
    return scenario, [read_report(path) for path in reports or ()]


def hint_at_change(
    scenario: Scenario,
    settings: Sequence[str] | None,
    changes: Sequence[str] | None,
    reports: Sequence[Report],
) -> list[str]:
    """Warn someone who seems to ask "what if?" with --set, whose effect matching would undo."""
    from ziolab.scenario import parse_settings

    keys = {key for key in parse_settings(settings or ()) if not key.startswith(_NOT_MATCHED)} - {
        "workload.commits"
    }
    is_measured = reports or scenario.measured.model_fields_set
    if changes or not (keys and is_measured) or any(key.startswith("measured") for key in keys):
        return []
    return [
        "The measurements are matched after --set, so they stay as they are. "
        "To see what a change would do to them, use --change."
    ]


def check_outputs(outputs: Sequence[Path], inputs: Sequence[str]) -> None:
    """Refuse a file that cannot or must not be written, before any work is done."""
    from ziolab.runner.folders import check_replaceable, check_writable

    taken = [Path(name).resolve() for name in inputs]
    for path in outputs:
        if path.exists() and not path.is_file():
            raise ValueError(f"{path} is not an ordinary file: name a file to write")
        if path.resolve() in taken:
            raise ValueError(f"{path} is already an input or an output: name another file")
        check_writable(path.resolve().parent)
        check_replaceable(path)
        taken.append(path.resolve())


def write_outputs(contents: Mapping[Path, bytes]) -> None:
    """Each file appears whole, and none does until all have been written."""
    from contextlib import ExitStack

    from ziolab.runner.folders import replacing

    with ExitStack() as stack:
        for path, content in contents.items():
            target = path.resolve()
            (stack.enter_context(replacing(target.parent)) / target.name).write_bytes(content)
