"""`ziolab plan`: today beside each option."""

import json
from dataclasses import replace
from typing import Annotated

import typer

from ziolab.cli import scenario_options as shared
from ziolab.cli.formats import Format, Output
from ziolab.cli.printing import warn


def register(app: typer.Typer) -> None:
    app.command()(plan)


def plan(
    file: shared.File,
    settings: shared.Settings = None,
    change: shared.Changes = None,
    report: shared.Reports = None,
    select: shared.Select = None,
    html: shared.Html = None,
    details: Annotated[
        bool, typer.Option("--details", help="Show every metric, caution and assumption.")
    ] = False,
    output: Output = Format.TEXT,
) -> None:
    """Compare today with striping, zHPF, zHyperWrite and zHyperLink."""
    shared.check_outputs([html] if html else [], [file, *(report or ())])
    scenario, reports = shared.read_inputs(file, settings, report)

    from ziolab import planning
    from ziolab.cli.plan_text import plan_text
    from ziolab.scenario import parse_settings

    result = planning.plan(
        scenario, parse_settings(change or ()), reports=reports, select=select or ()
    )
    if reports:  # Without reports, --set is the usual way to describe a site to a plan.
        workload = [each for each in settings or () if each.lower().startswith("workload")]
        hints = shared.hint_at_change(scenario, workload, change, reports)
        result = replace(result, warnings=(*result.warnings, *hints))
    if html:
        from ziolab.figures.plan_page import plan_page

        page = plan_page(result, shared.title_of(file))
        shared.write_outputs({html: page.encode(errors="replace")})
    as_json = output is Format.JSON
    print(json.dumps(result.to_json()) if as_json else plan_text(result, details=details))
    warn(result.warnings)
