"""Keep an experiment as NAME.csv (the runs) and NAME.json (the set-up), and read it back."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from ziolab.measure.records import FORMAT_VERSION, Conditions, Experiment, Measurements, TimedRun
from ziolab.text import read_text

_COLUMNS = list(TimedRun.model_fields)
_SPREAD = "commit_times_us"  # Only a file that has such times has this column.
_SUFFIXES = (".csv", ".json", ".png")
_MAX_BYTES = 50_000_000
_REMEDY = "restore the file, or measure again"
# 1.000 might be one or a thousand, so three decimal places are refused.
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]00?)?", re.ASCII)


def check_destination(folder: Path, experiment: Experiment, *, overwrite: bool = False) -> None:
    """Fail now if results could not be kept in `folder` later. Nothing is left behind."""
    earlier = [path for suffix in _SUFFIXES if (path := folder / (experiment + suffix)).exists()]
    if earlier and not overwrite:
        raise ValueError(
            f"{earlier[0]} holds earlier results: choose another --out, or add --overwrite"
        )
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise ValueError(
            f"cannot keep results in {folder} ({error.strerror}): choose another --out"
        ) from None


def save_measurements(measurements: Measurements, folder: Path, *, overwrite: bool = False) -> None:
    """Save an experiment in `folder`, as a CSV file of runs and a JSON file of conditions.

    Both files are written in full before either is given its name, so a failure leaves no partial
    file. Earlier results are replaced only if `overwrite` is true.
    """
    setup = measurements.setup
    check_destination(folder, setup.experiment, overwrite=overwrite)
    has_spread = any(run.commit_times_us for run in measurements.runs)
    columns = [name for name in _COLUMNS if has_spread or name != _SPREAD]
    table = measurements.table()[columns].to_csv(index=False, lineterminator="\n")
    texts = {".csv": table, ".json": setup.model_dump_json(indent=2) + "\n"}
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as staging:
        for suffix, text in texts.items():
            Path(staging, setup.experiment + suffix).write_bytes(text.encode())
        for path in list(Path(staging).iterdir()):
            path.replace(folder / path.name)


def load_measurements(folder: str | Path) -> dict[Experiment, Measurements]:
    """Load the experiments that `ziolab measure --out` saved in `folder`, by name."""
    folder = Path(folder).expanduser()
    found = {
        name: Measurements(
            _read_setup(folder / f"{name}.json", name), _read_runs(folder / f"{name}.csv")
        )
        for name in get_args(Experiment)
        if (folder / f"{name}.csv").exists() or (folder / f"{name}.json").exists()
    }
    if not found:
        raise ValueError(
            f"{folder.absolute()} holds no flush.csv, commit.csv or postgres.csv: "
            "name the folder that you gave to `ziolab measure` as --out"
        )
    return found


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].lower()}"


def _read_setup(path: Path, experiment: Experiment) -> Conditions:
    try:
        fields = json.loads(read_text(path, _MAX_BYTES))
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON ({error}): {_REMEDY}") from None
    version = fields.get("format_version") if isinstance(fields, dict) else None
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"{path} has no whole-number format_version: {_REMEDY}")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{path} is in format {version}, and this ziolab reads up to {FORMAT_VERSION}: "
            "upgrade ziolab"
        )
    try:
        setup = Conditions.model_validate(fields)
    except ValidationError as error:
        raise ValueError(f"{path}, {_first_problem(error)}: {_REMEDY}") from None
    if setup.experiment != experiment:
        raise ValueError(f"{path} describes {setup.experiment}: give the files their first names")
    return setup


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the header and each row that is not blank, with line numbers, in any usual dialect."""
    text = read_text(path, _MAX_BYTES)
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [cell.strip().lower() for cell in row]) for row in reader]
        except csv.Error as error:
            raise ValueError(f"{path}, line {reader.line_num}: {error}: {_REMEDY}") from None
        for index, (_, cells) in enumerate(rows):
            if len(set(cells) & set(_COLUMNS)) > 1:
                return (row for row in rows[index:] if any(row[1]))
    raise ValueError(f"{path} has no header row of {','.join(_COLUMNS)}: {_REMEDY}")


def _read_runs(path: Path) -> tuple[TimedRun, ...]:
    (_, header), *rows = _rows(path)
    for name in _COLUMNS:
        if header.count(name) != 1 and (name != _SPREAD or name in header):
            raise ValueError(f"{path} needs exactly one column called {name}: {_REMEDY}")
    if not rows:
        raise ValueError(f"{path} has a header and no runs: {_REMEDY}")
    return tuple(_run(header, cells, f"{path}, line {line}") for line, cells in rows)


def _run(header: list[str], cells: list[str], place: str) -> TimedRun:
    if any(cells[len(header) :]):
        raise ValueError(f"{place} has more cells than the header: {_REMEDY}")
    row = dict(zip(header, cells, strict=False))
    fields: dict[str, str | int] = {}
    for name in _COLUMNS:
        cell = row.get(name, "")
        if name == "mirror":
            fields[name] = cell
        elif name == _SPREAD:
            fields[name] = " ".join(cell.split())
        elif number := _WHOLE_NUMBER.fullmatch(cell):
            fields[name] = number[1]
        else:
            raise ValueError(
                f"{place}: {name} is {cell[:40]!r}: write a whole number in plain digits, "
                "or remove the row if it is not a run"
            )
    try:
        return TimedRun.model_validate(fields)
    except ValidationError as error:
        problem = _first_problem(error)
        if problem.startswith(_SPREAD):
            problem = f"{_SPREAD} must list times and their counts, as in 250x3 255x12"
        raise ValueError(f"{place}, {problem}: {_REMEDY}") from None
