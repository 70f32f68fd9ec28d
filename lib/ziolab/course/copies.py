"""The two copies that `ziolab new` makes: the whole book, and a student's, with no solutions."""

import os
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path

import nbformat

from ziolab.course.marking import marking_files
from ziolab.runner.first_page import with_first_page
from ziolab.runner.links import LOCAL_LINK
from ziolab.runner.notebooks import Notebook, is_solution_heading, notebook_text, tags
from ziolab.runner.starter import starter_files

_FOLDED_SOLUTION = re.compile(r'<details class="solution">.*?</details>\n*', re.DOTALL)
# A cell's tag as Jupyter saves it, or the start of a folded part of a page.
_SIGN_OF_SOLUTIONS = re.compile(rb'(?m)^ *"solution",?\s*$|^<details class="solution">')


def whole_copy() -> dict[Path, bytes]:
    return with_first_page(starter_files() | marking_files())


def student_copy(folder: Path) -> dict[Path, bytes]:
    """The files for a student. It is an error if `folder` holds solutions already."""
    whole = starter_files() | marking_files()
    kept = {place: content for place, content in whole.items() if not _is_for_lecturers(place)}
    for place in (place for place in whole if (folder / place).is_file()):
        if place not in kept or _SIGN_OF_SOLUTIONS.search((folder / place).read_bytes()):
            raise ValueError(f"{folder / place} has solutions in it: give --student a new folder")
    return with_first_page({place: _without_solutions(place, kept[place], kept) for place in kept})


def _is_for_lecturers(place: Path) -> bool:
    """The speaker's notes on the slides answer the questions for discussion."""
    folder = place.parent.as_posix()
    return folder in ("book/labs", "book/slides") or place.parts[0] == "marking"


def _without_solutions(place: Path, content: bytes, kept: Collection[Path]) -> bytes:
    unlinked = partial(_without_dead_links, place, kept)
    if place.suffix == ".md":
        return unlinked(_FOLDED_SOLUTION.sub("", content.decode())).encode()
    if place.suffix != ".ipynb":
        return content
    notebook = nbformat.reads(content.decode(), as_version=4)
    _blank_the_exercises(notebook)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        cell.source = unlinked(cell.source)
    return notebook_text(notebook).encode()


def _blank_the_exercises(notebook: Notebook) -> None:
    notebook.cells = [
        nbformat.v4.new_code_cell("# Your answer goes here.", id=cell.id)
        if is_solution_heading(cell)
        else cell
        for cell in notebook.cells
        if is_solution_heading(cell) or "solution" not in tags(cell)
    ]


def _without_dead_links(place: Path, kept: Collection[Path], text: str) -> str:
    def relinked(link: re.Match[str]) -> str:
        target = os.path.normpath(place.parent / link["target"].partition("#")[0])
        return link[0] if Path(target) in kept else link["words"]

    return LOCAL_LINK.sub(relinked, text)
