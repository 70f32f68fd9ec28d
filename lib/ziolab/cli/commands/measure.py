"""`ziolab measure`: test the model on this computer's own disk, and on PostgreSQL."""

import json
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ziolab.cli.formats import Format, Output
from ziolab.cli.printing import tell

if TYPE_CHECKING:
    from ziolab.inference import Estimate
    from ziolab.measure import Comparison
    from ziolab.measure.records import Case, Experiment


Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Keep the runs, the set-up and a plot here.")
]
Disk = Annotated[
    Path | None,
    typer.Option(
        "--dir",
        metavar="DIR",
        help="A folder on the disk to test. Unless given, /var/tmp or the temporary folder.",
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace earlier results in --out.")]
Repeats = Annotated[int, typer.Option(help="Runs of each case.")]
Clients = Annotated[int, typer.Option(help="Clients double from 1 up to this, at most 32.")]
Delay = Annotated[float, typer.Option(help="Added to each flush in half the cases; 0 for none.")]
_SECONDS = typer.Option(help="Length of each run.")


def flush(
    out: Out = None,
    folder: Disk = None,
    seconds: Annotated[float, _SECONDS] = 0.5,
    repeats: Repeats = 5,
    overwrite: Overwrite = False,
    output: Output = Format.TEXT,
) -> None:
    """Time a write and flush of 1 to 128 pages, and fit a fixed and a per-page cost."""
    _measure("flush", **locals())


def commit(
    out: Out = None,
    folder: Disk = None,
    seconds: Annotated[float, _SECONDS] = 0.4,
    repeats: Repeats = 5,
    max_clients: Clients = 32,
    delay_ms: Delay = 5.0,
    overwrite: Overwrite = False,
    output: Output = Format.TEXT,
) -> None:
    """Run a small logger with group commit, with one copy of its log and with two."""
    _measure("commit", **locals())


def postgres(
    out: Out = None,
    folder: Disk = None,
    seconds: Annotated[int, _SECONDS] = 1,
    repeats: Repeats = 5,
    max_clients: Clients = 32,
    delay_ms: Delay = 5.0,
    overwrite: Overwrite = False,
    output: Output = Format.TEXT,
) -> None:
    """Run one-row inserts against a private, throw-away PostgreSQL cluster."""
    _measure("postgres", **locals())


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True)
    for command in (flush, commit, postgres):
        group.command()(command)
    app.add_typer(group, name="measure", help="Test the model on this computer's own disk.")


def _measure(
    experiment: "Experiment", out: Path | None, overwrite: bool, output: Format, **options: Any
) -> None:
    from ziolab import measure
    from ziolab.measure.files import check_destination

    if out:
        check_destination(out, experiment, overwrite=overwrite)
    measurements = getattr(measure, f"measure_{experiment}")(**options, progress=_progress)
    comparison = measure.compare(measurements)
    try:
        if out:
            _keep(comparison, out, overwrite)
    finally:  # If the files cannot be written, the figures are at least on the screen.
        print(_as_json(comparison) if output is Format.JSON else _as_text(comparison))
        for warning in comparison.warnings:
            tell(f"warning: {warning}")


def _keep(comparison: "Comparison", out: Path, overwrite: bool) -> None:
    from ziolab.figures.measurements import comparison_figure
    from ziolab.figures.showing import small_png
    from ziolab.measure import save_measurements

    stem = out / comparison.measurements.setup.experiment
    save_measurements(comparison.measurements, out, overwrite=overwrite)
    stem.with_suffix(".png").write_bytes(small_png(comparison_figure(comparison)))
    tell(f"Kept {stem}.csv, .json and .png")


def _progress(cases: Sequence["Case"]) -> Iterator["Case"]:
    """A counter that is redrawn between runs only, so that it takes no time from them."""
    in_place = sys.stderr.isatty()
    for number, case in enumerate(cases, start=1):
        if in_place or (number - 1) % max(len(cases) // 10, 1) == 0:
            end = "\r" if in_place and number < len(cases) else "\n"
            print(f"Run {number} of {len(cases)}", end=end, file=sys.stderr, flush=True)
        yield case


def _as_json(comparison: "Comparison") -> str:
    from ziolab.measure import compare_spreads

    report = {
        "setup": comparison.measurements.setup.model_dump(mode="json"),
        "quantity": comparison.quantity,
        "calibrations": [
            {"delay_us": delay_us, **asdict(model)}
            for delay_us, model in comparison.calibrations.items()
        ],
        "cases": comparison.cases.to_dict("records"),
        "spreads": compare_spreads(comparison.measurements).to_dict("records"),
        "summary": comparison.summary(),
        "warnings": comparison.warnings,
    }
    return json.dumps(report, indent=2, allow_nan=False)


def _fitted(cost: "Estimate", spec: str, unit: str) -> str:
    """A single repeat gives no interval."""
    interval = f" ({cost.low:{spec}} to {cost.high:{spec}})" if cost.low < cost.high else ""
    return f"{cost.value:{spec}} {unit}{interval}"


def _as_text(comparison: "Comparison") -> str:
    setup = comparison.measurements.setup
    lines = [setup.machine.in_words(), ""]
    for delay_us, model in comparison.calibrations.items():
        cost = _fitted(model.fixed_us, ",.0f", "µs")
        if setup.experiment != "postgres":
            cost += " + " + _fitted(model.page_us, ".1f", "µs a page")
        lines.append(f"Flush{f' with {delay_us / 1000:g} ms added' if delay_us else ''}: {cost}")
    is_flush = setup.experiment == "flush"
    lines += ["", "Microseconds a flush:" if is_flush else "Commits a second:"]
    cases = comparison.cases.assign(delay_ms=comparison.cases["delay_us"] / 1000)
    cases = cases.rename(columns={"commits_per_flush": "group"})
    setting = [
        name for name in ("delay_ms", "mirror", "clients", "pages") if cases[name].nunique() > 1
    ]
    formats = {"measured": ",.0f", "spread": ".0%", "predicted": ",.0f", "error": "+.0%"}
    formats = dict.fromkeys(setting, "") | ({} if is_flush else {"group": ".1f"}) | formats
    shown = cases[[]].assign(
        **{name: [format(value, spec) for value in cases[name]] for name, spec in formats.items()},
        verdict=cases["verdict"],
    )
    lines += [shown.to_string(index=False), "", textwrap.fill(comparison.summary(), 80)]
    return "\n".join([*lines, *_spread_lines(comparison)])


def _spread_lines(comparison: "Comparison") -> Iterator[str]:
    from ziolab.measure.spreads import compare_spreads, spread_summary

    summary = spread_summary(compare_spreads(comparison.measurements))
    if len(summary):
        yield "\nThe median errors in percentiles of a commit's time, from a lone client's:"
    for row in summary.to_dict("records"):
        disk = (
            f"with {row['delay_us'] / 1000:g} ms added" if row["delay_us"] else "on the bare disk"
        )
        yield (
            f"  {row['error']:.0%} for the {row['percent']}th {disk}, where the naive rule's is "
            f"{row['naive_error']:.0%}"
        )
