"""`ziolab new`: copy out the notebooks and example scenarios."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ziolab.cli.printing import say, tell


def register(app: typer.Typer) -> None:
    app.command()(new)


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder, new or not.")],
    student: Annotated[
        bool, typer.Option("--student", help="Leave out every solution, for handing to a class.")
    ] = False,
    study: Annotated[
        bool, typer.Option("--study", help="Make a small study, to fill with your own figures.")
    ] = False,
) -> None:
    """Copy out the notebooks, labs and example scenarios to edit. Overwrites nothing."""
    if study and student:
        raise ValueError("--study and --student make different things: give one of them")
    if study:
        _new_study(folder)
    else:
        _new_book(folder, student=student)


def _new_study(folder: Path) -> None:
    from ziolab.runner.starter import copy_starter, study_files

    files = study_files(folder)
    for path in copy_starter(folder, files)[1]:
        tell(f"kept {path}: it is already there")
    notebook = next(folder / place for place in files if place.suffix == ".ipynb")
    say(f"The study is in {folder}. Put a publication's figures in claims.csv and split.csv there.")
    say(f"To run it: ziolab reproduce {shlex.quote(notebook.as_posix())}")


def _new_book(folder: Path, *, student: bool) -> None:
    from ziolab.course.copies import student_copy, whole_copy
    from ziolab.runner.first_page import FIRST_PAGE
    from ziolab.runner.starter import copy_starter

    copied, kept = copy_starter(folder, student_copy(folder) if student else whole_copy())
    for path in kept:
        tell(f"kept {path}: it is already there")
    say(f"Copied {len(copied)} files to {folder}. The chapters are in {folder / 'studies'}.")
    say(f"In JupyterLab, open {folder / FIRST_PAGE} first. It lists every page in order.")
    if student:
        say(f"The labs are in {folder / 'book/labs/student'}. No file has a solution.")
    else:
        say("This copy has the labs' solutions. For a copy to hand to a class, add --student.")
