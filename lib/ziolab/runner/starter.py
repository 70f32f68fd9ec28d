"""Copy out the pages and example scenarios, for a reader to edit."""

import re
from collections.abc import Mapping
from pathlib import Path

from ziolab.notebook.parameters import book_notebooks
from ziolab.resources import data_dir, project_root
from ziolab.runner.folders import check_writable

_TEMPLATE = "my-study"


def starter_files() -> dict[Path, bytes]:
    """Each file's content, by its place in the copy. The layout is kept, so that links work."""
    root = project_root()
    pages = [*book_notebooks(), *sorted(root.glob("book/**/*.md"))]
    labs = (path for path in sorted(root.glob("book/labs/student/*")) if path.is_file())
    tables = ["independent/sources", "independent/measurements"]
    tables += ["recorded/cross-validation", "recorded/track-record"]
    linked = (root / "data" / f"{name}.csv" for name in tables)
    files = {path.relative_to(root): path for path in (*pages, *labs, *linked)}
    examples = (path for path in sorted(data_dir().glob("examples/**/*")) if path.is_file())
    files |= {path.relative_to(data_dir()): path for path in examples}
    return {place: source.read_bytes() for place, source in files.items()}


def study_files(folder: Path) -> dict[Path, bytes]:
    """The files of a new study, which takes its name from its folder."""
    name = "-".join(re.findall("[a-z0-9]+", folder.resolve().name.lower())) or _TEMPLATE
    if name in (path.stem for path in book_notebooks()):
        name += "-own"
    return {
        Path(path.name.replace(_TEMPLATE, name)): path.read_bytes().replace(
            _TEMPLATE.encode(), name.encode()
        )
        for path in sorted(study_notebooks()[0].parent.glob("*.*"))
        if path.is_file()
    }


def study_notebooks() -> list[Path]:
    """The notebooks of the two studies that live in a folder: the template, and its example."""
    folders = data_dir() / _TEMPLATE, data_dir() / "examples/mq-qrep"
    return [folder / f"{folder.name}.ipynb" for folder in folders]


def copy_starter(folder: Path, files: Mapping[Path, bytes]) -> tuple[list[Path], list[Path]]:
    """Write the files that `folder` lacks. Return those written, and those that were there."""
    for parent in sorted({(folder / place).parent for place in files}):
        check_writable(parent)
    copied, kept = [], []
    for place, content in files.items():
        target = folder / place
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            file = target.open("xb")
        except FileExistsError:
            kept.append(target)
            continue
        try:
            with file:
                file.write(content)
        except BaseException:
            target.unlink()  # The next run would take half a file for the reader's own work.
            raise
        copied.append(target)
    return copied, kept
