"""From each lab, which holds the solutions, make the student's copy and nbgrader's source.

The two have the same cells, so nbgrader can mark a student's copy that came from the website.
Cells tagged `solution` are left out, unless nbgrader's metadata makes them an answer or a check.
"""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from ziolab.resources import project_root
from ziolab.runner.links import detached, without_link_to_handout
from ziolab.runner.notebooks import Notebook, notebook_text, read_notebook, tags
from ziolab.runner.pages import without_bookkeeping

_UNANSWERED = "YOUR ANSWER HERE"  # nbgrader's own words, by which it knows a blank answer
_ROOM = "# This cell is for your own working."
# nbgrader hides this from students, and marks each in the folder autograded/STUDENT/ASSIGNMENT.
_OWN_SEED = """\
### BEGIN HIDDEN TESTS
# The lab is marked with the student's id as its seed, whatever seed was typed.
# To mark with the typed seed, delete the next two lines before you release the lab.
import pathlib
seed = pathlib.Path.cwd().parent.name
### END HIDDEN TESTS
"""


def solved_labs() -> list[Path]:
    return sorted(project_root().glob("book/labs/*.ipynb"))


def handouts() -> dict[Path, str]:
    """The text that each student notebook should have, by its path."""
    return {
        lab.parent / "student" / lab.name: notebook_text(student_notebook(read_notebook(lab)))
        for lab in solved_labs()
    }


def student_notebook(lab: Notebook) -> Notebook:
    """Make a self-contained copy of `lab`, with blanks for its solutions and no outputs."""
    return _copy_of(lab, for_marker=False)


def nbgrader_source(lab: Notebook) -> Notebook:
    """Make the student's copy with each solution put back, where nbgrader will remove it."""
    return _copy_of(lab, for_marker=True)


def _copy_of(lab: Notebook, *, for_marker: bool) -> Notebook:
    cells = list(_cells(lab, for_marker))
    for place, cell in enumerate(cells):
        cell.id = f"cell-{place}"
    return detached(nbformat.v4.new_notebook(cells=cells, metadata=lab.metadata))


def _cells(lab: Notebook, for_marker: bool) -> Iterator[Any]:
    for place, cell in enumerate(lab.cells):
        if not _is_handed_out(cell):
            continue
        marking = dict(cell.metadata.get("nbgrader", {}))
        is_code = cell.cell_type == "code"
        source = without_bookkeeping(cell.source) if is_code else cell.source
        if marking.get("solution") and is_code:
            solution = f"\n### BEGIN SOLUTION\n{source}\n### END SOLUTION" if for_marker else ""
            source = blanked(source, _check_at(lab, place + 1)) + solution
        elif marking.get("solution") and not for_marker:
            source = _UNANSWERED
        elif marking.get("grade_id") == "lab":
            marking |= {"grade": True, "points": 0}  # Only such a cell may hold hidden code.
            source = _OWN_SEED + source if for_marker else source
        metadata = {
            "jupyter": cell.metadata.get("jupyter"),
            "nbgrader": marking,
            "tags": [tag for tag in tags(cell) if tag == "parameters"],
        }
        make: Any = nbformat.v4.new_code_cell if is_code else nbformat.v4.new_markdown_cell
        kept = {key: value for key, value in metadata.items() if value}
        yield make(without_link_to_handout(source), metadata=kept)


def _is_handed_out(cell: Any) -> bool:
    """Of a solution, only the cells in which a student answers, or is checked, have a place."""
    if "solution" not in tags(cell):
        return "remove-cell" not in tags(cell)
    marking = cell.metadata.get("nbgrader", {})
    return bool(marking.get("points") or (cell.cell_type == "code" and marking.get("solution")))


def _check_at(lab: Notebook, place: int) -> str:
    """The source of the cell at `place` if it is a check, and otherwise an empty string."""
    source = "".join(cell.source for cell in lab.cells[place : place + 1])
    return source if source.startswith("lab.check(") else ""


def blanked(solution: str, check: str) -> str:
    r"""Make the blank that stands for `solution`, from the name that the cell `check` checks.

    >>> blanked("half = 31\nwait_us = 2 * half", "lab.check(1, wait_us)")
    'wait_us = ...'
    """
    match ast.parse(check).body:
        case []:
            return _ROOM
        case [ast.Expr(ast.Call(_, [_, ast.Name(name)]))]:
            for statement in ast.parse(solution).body:
                if isinstance(statement, ast.FunctionDef) and statement.name == name:
                    return f"def {name}({ast.unparse(statement.args)}):\n    return ..."
            return f"{name} = ..."
        case _:
            raise ValueError(f"{check} must check a plain name, alone in its cell: assign one")
