"""`ziolab book`: validate every study and build the website."""

from pathlib import Path
from typing import Annotated

import typer

from ziolab.cli.commands.reproduce import VALIDATION_FAILED
from ziolab.cli.printing import say, tell


def register(app: typer.Typer) -> None:
    app.command()(book)


def book(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the site goes.")] = Path(
        "_build/html"
    ),
    pdf: Annotated[
        bool, typer.Option("--pdf", help="Also print the book as one PDF. Needs Chromium.")
    ] = False,
) -> None:
    """Run every notebook, check the studies and build the website."""
    from ziolab.runner.execution import report_progress
    from ziolab.runner.findings import print_findings
    from ziolab.website.building import BuildError, build_book
    from ziolab.website.pdf import PDF_NAME

    try:
        findings = build_book(out, report_progress, pdf=pdf)
    except BuildError as error:
        tell(f"{error}\nerror: mend these pages. Nothing in {out} was changed.")
        raise typer.Exit(VALIDATION_FAILED) from None
    print_findings(findings)
    if not findings.passed:
        say(f"Nothing in {out} was changed.")
        raise typer.Exit(VALIDATION_FAILED)
    say(f"Open {out / 'index.html'}" + (f" or {out / PDF_NAME}" if pdf else ""))
