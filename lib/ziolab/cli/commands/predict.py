"""`ziolab predict`: the metrics of one scenario."""

import json
from dataclasses import replace

import typer

from ziolab.cli import scenario_options as shared
from ziolab.cli.formats import Format, Output
from ziolab.cli.printing import warn


def register(app: typer.Typer) -> None:
    app.command()(predict)


def predict(
    file: shared.File,
    settings: shared.Settings = None,
    change: shared.Changes = None,
    report: shared.Reports = None,
    select: shared.Select = None,
    output: Output = Format.TEXT,
) -> None:
    """Predict the waits, rates and loads of one scenario."""
    scenario, reports = shared.read_inputs(file, settings, report)

    from ziolab import planning
    from ziolab.cli.plan_text import prediction_text
    from ziolab.scenario import parse_settings

    changes = parse_settings(change or ())
    prediction = planning.predict(scenario, changes, reports=reports, select=select or ())
    hints = shared.hint_at_change(scenario, settings, change, reports)
    prediction = replace(prediction, warnings=(*prediction.warnings, *hints))
    as_json = output is Format.JSON
    print(json.dumps(prediction.to_json()) if as_json else prediction_text(prediction))
    warn(prediction.warnings)
