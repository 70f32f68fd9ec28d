"""`ziolab sweep`: a grid of scenarios, to a CSV file and a plot."""

from __future__ import annotations

import io
import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ziolab.cli import scenario_options as shared
from ziolab.cli.formats import Format, Output
from ziolab.cli.printing import listed, say, warn
from ziolab.cli.workers import Workers, cores, pool_of, progress

if TYPE_CHECKING:
    import pandas as pd

_PLOT_FORMATS = (".png", ".svg", ".pdf")


def register(app: typer.Typer) -> None:
    app.command()(sweep)


def sweep(
    file: shared.File,
    vary: Annotated[
        list[str],
        typer.Option(metavar="KEY=START:STOP:STEP", help="A key's range, or a list: KEY=A,B,C."),
    ],
    out: Annotated[Path, typer.Option(metavar="CSV", help="Where to write the results.")],
    plot: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Also draw them, as PNG, SVG or PDF.")
    ] = None,
    metric: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A metric to draw; up to four.")
    ] = None,
    settings: shared.Settings = None,
    ranges: Annotated[
        bool, typer.Option("--ranges", help="Add 90% ranges, at some thirty times the work.")
    ] = False,
    workers: Workers = None,
    report: shared.Reports = None,
    select: shared.Select = None,
    output: Output = Format.TEXT,
) -> None:
    """Predict a grid of changes to a scenario."""
    if plot and plot.suffix.lower() not in _PLOT_FORMATS:
        raise ValueError(f"cannot draw {plot}: end its name with {', '.join(_PLOT_FORMATS)}")
    shared.check_outputs([out, plot] if plot else [out], [file, *(report or ())])
    scenario, reports = shared.read_inputs(file, settings, report)

    from ziolab import planning
    from ziolab.planning.site.metrics import LABELS
    from ziolab.planning.sweeps import parse_axis

    axes = dict(map(parse_axis, vary))
    if len(axes) < len(vary):
        raise ValueError("a key is varied twice: give each key one --vary")
    if metric and not (plot and len(metric) <= 4 and set(metric) <= set(LABELS)):
        raise ValueError(f"--metric needs --plot, and up to four of {', '.join(LABELS)}")
    points = math.prod(map(len, axes.values()))
    with pool_of(min(workers or cores(), points)) as pool, progress("points") as show:
        done = 0

        def advance(rows: int) -> None:
            nonlocal done
            done += rows
            show(done, points)

        table = planning.sweep(
            scenario,
            axes,
            ranges=ranges,
            executor=pool,
            progress=advance,
            reports=reports,
            select=select or (),
        )

    files = {out: _as_csv(table)}
    if plot:
        from ziolab.figures.planning import sweep_figure

        picture = io.BytesIO()
        sweep_figure(table, metric or ()).savefig(picture, format=plot.suffix[1:].lower(), dpi=200)
        files[plot] = picture.getvalue()
    shared.write_outputs(files)
    counts = {
        "points": len(table),
        "ineligible": int((table["eligible"] == "no").sum()),
        "saturated": int(table["saturated"].eq(True).sum()),
    }
    if output is Format.JSON:
        print(json.dumps({**counts, "files": list(map(str, files)), **table.attrs}))
    else:
        summary = ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)
        say(f"Wrote {' and '.join(map(str, files))}: {summary}.")
        print("", *listed("Assumed", table.attrs["assumptions"]), sep="\n")
    warn(table.attrs["warnings"])


def _as_csv(table: pd.DataFrame) -> bytes:
    from ziolab.text import spreadsheet_safe

    def cell(value: Any) -> Any:
        return spreadsheet_safe(value) if isinstance(value, str) else value

    # The varied values keep every digit, so that no two rows look alike.
    inputs = table.columns[: list(table).index("eligible")]
    words = {name: table[name].map(cell) for name in table.select_dtypes(exclude="number").columns}
    exact = {
        name: table[name].map("{:.15g}".format, "ignore") for name in inputs if name not in words
    }
    text = table.assign(**words, **exact).to_csv(
        index=False, float_format="%.6g", lineterminator="\n"
    )
    return text.encode()
