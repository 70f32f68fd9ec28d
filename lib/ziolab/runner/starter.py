"""Copy out the pages and example scenarios, for a reader to edit."""

from collections.abc import Mapping
from pathlib import Path

from ziolab.notebook.parameters import book_notebooks
from ziolab.resources import data_dir, project_root
from ziolab.runner.folders import check_writable


def starter_files() -> dict[Path, bytes]:
    """Each file's content, by its place in the copy. The layout is kept, so that links work."""
    root = project_root()
    pages = [*book_notebooks(), *sorted(root.glob("book/**/*.md"))]
    labs = (path for path in sorted(root.glob("book/labs/student/*")) if path.is_file())
    tables = ("independent/sources", "independent/measurements", "recorded/cross-validation")
    linked = (root / "data" / f"{name}.csv" for name in tables)
    files = {path.relative_to(root): path for path in (*pages, *labs, *linked)}
    examples = (path for path in sorted(data_dir().glob("examples/**/*")) if path.is_file())
    files |= {path.relative_to(data_dir()): path for path in examples}
    return {place: source.read_bytes() for place, source in files.items()}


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
