"""`ziolab capacity`: each log's peak in a day or a month of reports, and its headroom."""

import json
from typing import Annotated

import typer

from ziolab.cli import scenario_options as shared
from ziolab.cli.formats import Format, Output
from ziolab.cli.printing import tell, warn
from ziolab.cli.workers import Workers, cores, pool_of, progress

_MANY_RECORDS = 2000  # With fewer, starting other processes takes longer than it saves.


def register(app: typer.Typer) -> None:
    app.command()(capacity)


def capacity(
    file: shared.File,
    report: Annotated[
        list[str],
        typer.Option("--report", metavar="FILE...", help="Log statistics, in one file or several."),
    ],
    more_reports: Annotated[
        list[str] | None, typer.Argument(metavar="REPORT", help="More reports, after --report.")
    ] = None,
    growth: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="How much the load grows in a year.")
    ] = None,
    settings: shared.Settings = None,
    select: shared.Select = None,
    html: shared.Html = None,
    details: Annotated[
        bool, typer.Option("--details", help="Show every log's options, and the assumptions.")
    ] = False,
    workers: Workers = None,
    output: Output = Format.TEXT,
) -> None:
    """Find each log's peak and headroom, and what each option would give there."""
    from ziolab.planning.capacities import parse_growth
    from ziolab.scenario.ambiguity import doubt_of

    paths = [*report, *(more_reports or ())]  # A shell turns `--report *.csv` into several words.
    growth_percent = None if growth is None else parse_growth(growth)
    shared.check_outputs([html] if html else [], [file, *paths])
    scenario, reports = shared.read_inputs(file, settings, paths)
    records = sum(len(each.records) for each in reports)
    tell(f"Records read: {records:,}")

    from ziolab import planning
    from ziolab.cli.capacity_text import capacity_text

    usual = cores() if records > _MANY_RECORDS else 1
    with pool_of(workers or min(usual, 4)) as pool, progress("logs") as show:
        found = planning.capacity(
            scenario,
            reports,
            growth_percent=growth_percent,
            select=select or (),
            executor=pool,
            progress=show,
        )
    if html:
        from ziolab.figures.plan_page import capacity_page

        page = capacity_page(found, shared.title_of(file))
        shared.write_outputs({html: page.encode(errors="replace")})
    as_json = output is Format.JSON
    print(json.dumps(found.to_json()) if as_json else capacity_text(found, details=details))
    warn([*filter(None, [doubt_of("--growth", (growth or "").strip(" %"))]), *found.warnings])
