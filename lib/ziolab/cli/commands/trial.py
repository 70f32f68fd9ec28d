"""`ziolab trial`: what the model predicted for a change, beside what happened."""

import json
from typing import Annotated

import typer

from ziolab.cli import scenario_options as shared
from ziolab.cli.formats import Format, Output
from ziolab.cli.printing import warn


def register(app: typer.Typer) -> None:
    app.command()(trial)


def trial(
    file: shared.File,
    option: Annotated[
        str, typer.Option(metavar="NAME", help="The change that was made, such as zhyperwrite.")
    ],
    before: Annotated[list[str], typer.Option(metavar="FILE", help="A report from before it.")],
    after: Annotated[list[str], typer.Option(metavar="FILE", help="A report from after it.")],
    settings: shared.Settings = None,
    select: shared.Select = None,
    html: shared.Html = None,
    details: Annotated[
        bool, typer.Option("--details", help="Show how the inputs were read, and the assumptions.")
    ] = False,
    output: Output = Format.TEXT,
) -> None:
    """Check a prediction against the reports from before and after a change."""
    shared.check_outputs([html] if html else [], [file, *before, *after])
    scenario, reports = shared.read_inputs(file, settings, [*before, *after])

    from ziolab import planning
    from ziolab.cli.capacity_text import trial_text

    sides = reports[: len(before)], reports[len(before) :]
    found = planning.trial(scenario, option, *sides, select=select or ())
    if html:
        from ziolab.figures.plan_page import trial_page

        page = trial_page(found, shared.title_of(file))
        shared.write_outputs({html: page.encode(errors="replace")})
    as_json = output is Format.JSON
    print(json.dumps(found.to_json()) if as_json else trial_text(found, details=details))
    warn(found.warnings)
