"""Work out which notebook a reader means, and check its parameters before it runs."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ziolab.notebook.parameters import (
    Value,
    book_notebooks,
    declared_parameters,
    find_notebook,
    suggestion,
)
from ziolab.resources import project_root, studies_dir
from ziolab.runner.notebooks import INJECTED, is_our_output, read_notebook, read_own_notebook, tags


def choose_notebooks(names: Sequence[str]) -> list[Path]:
    """The notebooks with these names or paths, or all the studies if none is named."""
    if not names:
        return [path for path in book_notebooks() if path.parent == studies_dir()]
    paths = list(dict.fromkeys(map(_notebook, names)))
    if len(paths) > 1 and not all(map(is_the_books, paths)):
        raise ValueError("a notebook of your own runs alone: name one at a time")
    return paths


def is_the_books(path: Path) -> bool:
    return path in book_notebooks()


def folder_to_run_in(path: Path) -> Path | None:
    """A reader's own notebook runs in its folder, as it would in Jupyter."""
    return None if is_the_books(path) else path.absolute().parent


def edited_copies(path: Path) -> list[Path]:
    """The copies of a book's notebook that differ from it, in or just below the current folder."""
    place = path.relative_to(project_root()).as_posix()
    patterns = dict.fromkeys([path.name, f"*/{path.name}", place, f"*/{place}"])
    found = (copy for pattern in patterns for copy in sorted(Path().glob(pattern)))
    return [copy for copy in dict.fromkeys(found) if _is_edited(copy, path)]


def parse_parameters(path: Path, pairs: Sequence[tuple[str, str]]) -> dict[str, Value]:
    """Check and convert the values of parameters. papermill would only warn of a wrong name."""
    declared = declared_parameters(path)
    if pairs and not declared:
        raise ValueError(f"{path.stem} has no cell tagged `parameters`: leave out -p and --vary")
    values: dict[str, Value] = {}
    for name, text in pairs:
        if name not in declared:
            raise ValueError(f"{path.stem} has no parameter {name!r}: {suggestion(name, declared)}")
        if name in values:
            raise ValueError(f"{name} is given twice: give it once")
        # A reader's own notebook runs in its own folder, but the path was typed in this one.
        is_path = text and name.endswith(("_folder", "_file")) and not is_the_books(path)
        values[name] = declared[name].parse(str(Path(text).absolute()) if is_path else text)
    return values


def leftover_parameters(path: Path) -> str:
    """Return any parameter values that an earlier run of papermill wrote into the notebook."""
    injected = (cell for cell in read_own_notebook(path).cells if INJECTED in tags(cell))
    lines = (line for cell in injected for line in cell.source.splitlines())
    return ", ".join(line for line in lines if line and not line.startswith("#"))


def _notebook(name: str) -> Path:
    if not (name.lower().endswith(".ipynb") or "/" in name or os.sep in name):
        return find_notebook(name)
    path = Path(name)
    read_own_notebook(path)
    return next((original for original in book_notebooks() if original.samefile(path)), path)


def _is_edited(copy: Path, original: Path) -> bool:
    def sources(notebook: Any) -> list[str]:
        return [cell.source for cell in notebook.cells]

    try:
        differs = sources(read_own_notebook(copy)) != sources(read_notebook(original))
    except ValueError:
        return False
    return differs and not is_our_output(copy)
