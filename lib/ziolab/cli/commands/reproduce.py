"""`ziolab reproduce`: run the studies and check them, or rerun one with other parameters."""

import itertools
import json
import shlex
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ziolab.cli.formats import Format, Output
from ziolab.cli.printing import say, tell

VALIDATION_FAILED = 1
_RERUNS = Path("_build/rerun")
_NEEDS_A_PAIR = "-p needs a name and a value, as in: -p stripes 8"


class _PairedParameters(TyperCommand):
    """Typer has no option that repeats and takes two values, so each value is passed alone."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words, spread = iter(args), []
        for word in words:
            if word in ("-p", "--parameter"):
                pair = list(itertools.islice(words, 2))
                if len(pair) < 2 or any(text.startswith("--") for text in pair):
                    raise ValueError(_NEEDS_A_PAIR)
                spread += [item for text in pair for item in ("--parameter", text)]
            elif word.startswith(("-p", "--parameter=")):
                raise ValueError(_NEEDS_A_PAIR)
            else:
                spread.append(word)
        return super().parse_args(ctx, spread)


def register(app: typer.Typer) -> None:
    app.command(cls=_PairedParameters)(reproduce)


def reproduce(
    studies: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDY]...",
            help="Such as db2-striping, or the path of a notebook of your own. "
            "All the studies if left out.",
        ),
    ] = None,
    parameter: Annotated[
        list[str] | None,
        typer.Option(
            "--parameter",
            "-p",
            metavar="NAME VALUE",
            help="Rerun one notebook with this value. It may be repeated.",
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=START:STOP:STEP",
            help="Fit once, and tabulate one notebook's results for a range or a list, NAME=A,B,C.",
        ),
    ] = None,
    record: Annotated[
        bool,
        typer.Option(
            "--record",
            help="Store your notebook's verdicts beside it, to check later runs against.",
        ),
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Where the results go.",
            show_default="_build/studies, or _build/rerun with -p, --vary or a path",
        ),
    ] = None,
    output_format: Output = Format.TEXT,
) -> None:
    """Run the studies and check every verdict, or rerun one notebook with your own numbers."""
    from ziolab.runner.choosing import choose_notebooks, is_the_books

    paths, words = choose_notebooks(studies or []), parameter or []
    if words and not (studies and len(paths) == 1):
        raise ValueError("-p needs exactly one study, as in: reproduce db2-striping -p stripes 8")
    if vary and not (studies and len(paths) == 1):
        raise ValueError(
            "--vary needs exactly one study, as in: reproduce db2-striping --vary stripes=2,4,8"
        )
    if record and (vary or is_the_books(paths[0])):
        raise ValueError(
            "--record needs the path of a notebook of your own, and no --vary. In a clone, "
            "`make refresh` records the book's verdicts"
        )
    for path in filter(is_the_books, paths):
        _say_which_runs(path)
    pairs = list(zip(words[::2], words[1::2], strict=True))
    if vary:
        from ziolab.cli.reruns import run_sweep

        run_sweep(paths[0], pairs, vary, out or _RERUNS, output_format)
    elif words or not is_the_books(paths[0]):
        from ziolab.cli.reruns import run_once

        if not run_once(paths[0], pairs, out or _RERUNS, output_format, record=record):
            raise typer.Exit(VALIDATION_FAILED)
    else:
        _as_published(paths, out or Path("_build/studies"), output_format)


def _say_which_runs(path: Path) -> None:
    from ziolab.runner.choosing import edited_copies

    for copy in edited_copies(path):
        tell(
            f"note: this runs the book's own {path.stem}, and not your copy {copy}, which differs. "
            f"To run yours: ziolab reproduce {shlex.quote(copy.as_posix())}"
        )


def _as_published(paths: list[Path], out: Path, output_format: Format) -> None:
    from ziolab.runner import reproduction
    from ziolab.runner.execution import report_progress
    from ziolab.runner.findings import print_findings, summary

    findings, written = reproduction.reproduce(paths, out, report_progress)
    if output_format is Format.JSON:
        result = {
            "passed": findings.passed,
            "studies": summary(findings),
            "changes": findings.changes,
            "problems": findings.problems,
            "out": str(out) if written else None,
        }
        print(json.dumps(result, indent=2))
    else:
        print_findings(findings)
        say(f"The results are in {out}" if written else f"Nothing in {out} was changed.")
    if not findings.passed:
        raise typer.Exit(VALIDATION_FAILED)
