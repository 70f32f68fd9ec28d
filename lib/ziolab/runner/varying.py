"""Run a notebook for many values of its parameters, with one fit, and tabulate the results."""

import ast
import copy
import itertools
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

from ziolab.figures.sweeps import results_figure
from ziolab.notebook.parameters import Value, declared_parameters
from ziolab.notebook.results import result_rows
from ziolab.runner.choosing import folder_to_run_in, parse_parameters
from ziolab.runner.execution import PROGRESS, Progress, run_notebook
from ziolab.runner.notebooks import INJECTED, Notebook, read_own_notebook, tags
from ziolab.runner.pages import alt_text
from ziolab.runner.results_folder import check_results_folder, writing_results
from ziolab.scenario.spelling import shown, stepped_values
from ziolab.validation.results import write_table

MOST_POINTS = 1000
FILES = ("sweep.csv", "sweep.png")
_HEADING = "## Your own numbers"
_ENDS = {"value": "", "low": "_low", "high": "_high"}

Point = Mapping[str, Value]


def parse_points(path: Path, texts: Sequence[str], fixed: Point) -> list[Point]:
    """Return every combination of the values that these `--vary` options give."""
    axes: dict[str, list[Value]] = {}
    for text in texts:
        name, _, values = (part.strip() for part in text.partition("="))
        usage = f"cannot vary {shown(text, 60)}: write NAME=START:STOP:STEP or NAME=A,B,C"
        if not values:
            raise ValueError(usage)
        if name in axes or name in fixed:
            raise ValueError(f"{name} is given twice: give it once")
        typed = stepped_values(values, usage, MOST_POINTS) if ":" in values else values.split(",")
        parsed = (parse_parameters(path, [(name, str(each).strip())])[name] for each in typed)
        axes[name] = list(dict.fromkeys(parsed))
    if (count := math.prod(map(len, axes.values()))) > MOST_POINTS:
        raise ValueError(f"a sweep may have {MOST_POINTS:,} points, not {count:,}: take fewer")
    return [dict(zip(axes, each, strict=True)) for each in itertools.product(*axes.values())]


def vary(
    path: Path, points: Sequence[Point], fixed: Point, out: Path, progress: Progress
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Write the table and the plot. Return the table, and a label for each of its results."""
    check_results_folder(out, FILES)
    progress(f"Running {path.stem} as far as its parameters, which is done only once")
    defaults = {name: each.default for name, each in declared_parameters(path).items()}
    notebook = _for_each(read_own_notebook(path), points, {**defaults, **fixed})
    run = run_notebook(path, folder=folder_to_run_in(path), notebook=notebook)
    groups = _cells_by_point(run.notebook)
    if run.error:
        reached = [p for p, cells in zip(points, groups, strict=True) if cells[0].execution_count]
        where = f"With {_in_words(reached[-1])}: " if reached else ""
        raise ValueError(f"{where}{run.error}\nNothing in {out} was changed.")
    rows, labels = [], {}
    for point, cells in zip(points, groups, strict=True):
        row: dict[str, Any] = {**point, **fixed}
        for result in (each for each in result_rows({"cells": cells}) if each["name"] not in row):
            name, unit = result["name"], result["unit"]
            labels[name] = (result["meaning"] or name) + f" ({unit})" * bool(unit)
            row |= {
                name + end: result[key] for key, end in _ENDS.items() if result[key] is not None
            }
            row |= {name: result["text"]} if result["text"] else {}
        rows.append(row)
    table = pd.DataFrame(rows)
    labels = {name: label for name, label in labels.items() if name in table}
    if not any(table[name].dtype.kind in "if" for name in labels):
        raise ValueError(
            f"{path.stem} reports no number for a reader's case, so there is nothing to tabulate: "
            "give each result to ziolab.notebook.quote_own, below the parameters cell"
        )
    with writing_results(out) as draft:
        write_table(table, draft / FILES[0])
        results_figure(table, list(points[0]), labels).savefig(draft / FILES[1], dpi=200)
    return table, labels


def _for_each(notebook: Notebook, points: Sequence[Point], others: Point) -> Notebook:
    """Repeat the cells that read the parameters, once for each point."""
    cells = [cell for cell in notebook.cells if INJECTED not in tags(cell)]
    start = 1 + max(n for n, cell in enumerate(cells) if "parameters" in tags(cell))
    below = cells[start:]
    # In a chapter, the parameters affect one section alone.
    if [heading for cell in cells[:start] for heading in _headings(cell)][-1:] == [_HEADING]:
        below = list(itertools.takewhile(lambda cell: not _headings(cell), below))
    section = [cell for cell in below if cell.cell_type == "code" and not _only_draws(cell)]
    notebook.cells = cells[:start]
    for number, point in enumerate(points, 1):
        setting = "\n".join(f"{name} = {value!r}" for name, value in {**others, **point}.items())
        message = f"[{number}/{len(points)}] {_in_words(point)}"
        notebook.cells.append(nbformat.v4.new_code_cell(setting, metadata={PROGRESS: message}))
        notebook.cells += copy.deepcopy(section)
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    return notebook


def _headings(cell: Any) -> list[str]:
    lines = cell.source.splitlines() if cell.cell_type == "markdown" else ()
    return [line.strip() for line in lines if line.startswith("## ")]


def _only_draws(cell: Any) -> bool:
    """A figure's cell has alt text. If it is one call, no later cell can need it."""
    try:
        return bool(alt_text(cell)) and [*map(type, ast.parse(cell.source).body)] == [ast.Expr]
    except SyntaxError:
        return False


def _cells_by_point(notebook: Notebook) -> list[list[Any]]:
    starts = [n for n, cell in enumerate(notebook.cells) if PROGRESS in cell.metadata]
    return [notebook.cells[a:b] for a, b in itertools.pairwise([*starts, len(notebook.cells)])]


def _in_words(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())
