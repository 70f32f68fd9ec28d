"""Report what `ziolab reproduce` finds with a reader's own numbers, model or study."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ziolab.cli.formats import Format
from ziolab.cli.printing import say, tell
from ziolab.figures.sweeps import main_results
from ziolab.notebook.outputs import rerun_values
from ziolab.runner.choosing import is_the_books, leftover_parameters, parse_parameters
from ziolab.runner.execution import NotebookRun, report_progress
from ziolab.runner.findings import Findings, print_counts, summary
from ziolab.runner.reproduction import rerun
from ziolab.runner.results_folder import TABLES
from ziolab.runner.varying import FILES, parse_points, vary
from ziolab.runner.verdicts import OwnVerdicts, check_record, record_folder, store_record
from ziolab.text import harmless

Pairs = Sequence[tuple[str, str]]
_MISSED = "verdict == 'disagrees'"


def run_once(path: Path, pairs: Pairs, out: Path, output_format: Format, *, record: bool) -> bool:
    """Run a notebook and report on it. Return False if it differs from its own record."""
    parameters = parse_parameters(path, pairs)
    if not is_the_books(path):
        check_record(path, is_replaced=record)
    if leftover := leftover_parameters(path):
        effect = "is dropped, since you gave -p" if pairs else "overrides the parameters cell"
        tell(
            f"warning: an earlier rerun left a cell that sets {leftover}, and it {effect}. "
            "To be rid of it, delete the cell below the parameters cell."
        )
    run, verdicts = rerun(path, parameters, out, report_progress)
    if run.error:
        raise ValueError(f"{run.error}\n{_remedy(run)}Nothing in {out} was changed.")
    if record:
        if not verdicts:
            raise ValueError(f"{path} gives no verdicts, so there is nothing to record")
        store_record(path, verdicts.results)
    notebook, page = out / path.name, out / f"{path.stem}.html"
    _warn_of_text(run, page)
    passed = record or not (verdicts and verdicts.changes)
    if output_format is Format.JSON:
        result = {
            "source": str(path),
            "parameters": parameters,
            "notebook": str(notebook),
            "html": str(page),
            "quoted": rerun_values(run.notebook),
            "warnings": run.failed_assertions + run.stale,
        }
        print(json.dumps(result | _as_json(verdicts, out, passed=passed), indent=2))
    else:
        if verdicts:
            _print_verdicts(verdicts, path, is_recorded_now=record)
            say(f"Every verdict is in {out / TABLES[0]}.")
        say(f"Read {page}, or open {notebook}.")
    return passed


def _remedy(run: NotebookRun) -> str:
    if run.is_error_plain:
        return ""
    if is_the_books(run.source):
        return "Try other values. "
    return "Check that cell and the parameters, which reach only the cells below theirs. "


def _warn_of_text(run: NotebookRun, page: Path) -> None:
    for doubt in run.failed_assertions:
        tell(f"warning: {doubt}")
    if run.stale:
        tell(
            f"warning: the text may no longer hold, since {len(run.stale)} of its numbers changed. "
            f"The top of {page} lists them."
        )


def _findings(verdicts: OwnVerdicts) -> Findings:
    return Findings(verdicts.results.scorecard, verdicts.results.checks, [], [])


def _as_json(verdicts: OwnVerdicts | None, out: Path, *, passed: bool) -> dict[str, Any]:
    if not verdicts:
        return {}
    return {
        "scorecard": str(out / TABLES[0]),
        "studies": summary(_findings(verdicts)),
        "differs_from_book": verdicts.against_book,
        "changes": verdicts.changes,
        "passed": passed,
    }


def _print_verdicts(verdicts: OwnVerdicts, path: Path, *, is_recorded_now: bool) -> None:
    print_counts(_findings(verdicts))
    if verdicts.against_book:
        _print_list("Verdicts that differ from the book's", verdicts.against_book)
    elif verdicts.against_book is not None:
        say("Every verdict is the same as the book's.")
    elif missed := list(verdicts.results.derived_predictions().query(_MISSED)["statement"]):
        _print_list(f"Derived figures that the model misses, in {TABLES[1]}", missed)
    if verdicts.changes:
        _print_list(
            "Not as recorded before" if is_recorded_now else "Not as recorded", verdicts.changes
        )
    if is_recorded_now:
        say(f"The verdicts are now on record in {record_folder(path)}.")
    elif verdicts.changes:
        command = f"ziolab reproduce {shlex.quote(path.as_posix())} --record"
        say(f"If these changes are intended, record them: {command}")
    elif verdicts.changes is not None:
        say("Every verdict and prediction is as recorded.")


def _print_list(title: str, lines: Sequence[str]) -> None:
    print(f"\n{title} ({len(lines)}):", *map(harmless, lines), sep="\n  ", end="\n\n")


def run_sweep(
    path: Path, pairs: Pairs, axes: Sequence[str], out: Path, output_format: Format
) -> None:
    """Tabulate and plot a notebook's results over the values of `--vary`."""
    fixed = parse_parameters(path, pairs)
    points = parse_points(path, axes, fixed)
    table, labels = vary(path, points, fixed, out, report_progress)
    files = [str(out / name) for name in FILES]
    if output_format is Format.JSON:
        result = {"source": str(path), "points": len(table), "files": files, "results": labels}
        print(json.dumps(result, indent=2))
        return
    names = main_results(table, list(labels))
    shown = table[[*points[0], *names]]
    text = shown.to_string(index=False, na_rep="-", float_format="{:.6g}".format)
    print(harmless(text), end="\n\n")
    for name in names:
        say(f"{name}: {labels[name]}")
    say(f"Every result and its interval is in {files[0]}, and the plot is {files[1]}.")
