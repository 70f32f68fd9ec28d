"""The files of the site that are not pages: its chart library, and all that a reader downloads."""

import hashlib
import posixpath
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import nbformat

from ziolab.runner.findings import Findings
from ziolab.runner.links import detached
from ziolab.runner.notebooks import for_storing, notebook_text, read_notebook
from ziolab.validation import load_recorded
from ziolab.website.repository import Repository

DOWNLOADS = "_downloads"
FINGERPRINT_FILE = ".ziolab-site"


def handout_of(page: str) -> str | None:
    """The student's copy of `page`, if that is a lab with solutions."""
    folder, name = posixpath.split(page)
    return f"{folder}/student/{name}" if folder == "book/labs" else None


def download_path(page: str) -> str:
    """A notebook's place among the downloads. A lab's name says that it has the solutions."""
    # Sphinx chooses the folder of a student's copy in this way, and the others follow suit.
    source = page if "/student/" in page else f"downloads/{page}"
    folder = hashlib.md5(source.encode(), usedforsecurity=False).hexdigest()
    place = f"{folder}/{posixpath.basename(page)}"
    return place.replace(".ipynb", "-solutions.ipynb") if handout_of(page) else place


def write_chart_library(site: Path) -> None:
    import vl_convert

    # Outside a function, the bundle's top-level names collide with the theme's.
    bundle = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    (site / "_static").mkdir(parents=True, exist_ok=True)
    (site / "_static/vega.js").write_text(f"(() => {{\n{bundle}\n}})();\n", encoding="utf-8")


def write_downloads(
    sources: Path, pages: Iterable[str], site: Path, repository: Repository | None
) -> None:
    """Write each notebook among `pages` and its student's copy, and the verdicts."""
    for page in [each for name in pages for each in (name, handout_of(name)) if each]:
        address_of = partial(repository.file_url, page) if repository else None
        notebook = detached(for_storing(read_notebook(sources / page)), address_of)
        if repository:
            notebook.cells.insert(1, _install_cell(repository))
        target = site / DOWNLOADS / download_path(page)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(notebook_text(notebook), encoding="utf-8")
    Findings(*load_recorded(), changes=[], problems=[]).write_tables(site)
    # It tells `ziolab book` that it may build here, and that these outputs are not fresh ones.
    (site / FINGERPRINT_FILE).write_text("stored outputs", encoding="utf-8")


def _install_cell(repository: Repository) -> object:
    source = (
        "# Colab does not have the book's library, so this cell installs it there.\n"
        "import sys\n\n"
        f'if "google.colab" in sys.modules:\n    {repository.install_line}'
    )
    return nbformat.v4.new_code_cell(source, id="install-on-colab")
