"""`ziolab new`: copy out the notebooks and example scenarios."""

from pathlib import Path
from typing import Annotated

import typer

from ziolab.cli.printing import say, tell


def register(app: typer.Typer) -> None:
    app.command()(new)


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder, new or not.")],
) -> None:
    """Copy out the notebooks, labs and example scenarios to edit. Overwrites nothing."""
    from ziolab.publishing.starter import copy_starter

    copied, kept = copy_starter(folder)
    for path in kept:
        tell(f"kept {path}: it is already there")
    say(f"Copied {len(copied)} files to {folder}. The chapters are in {folder / 'studies'}.")
