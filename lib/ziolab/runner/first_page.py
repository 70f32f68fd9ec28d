"""The page that greets a reader in a copy made by `ziolab new`."""

import re
from collections.abc import Mapping
from pathlib import Path

import nbformat
import yaml

from ziolab.resources import project_root
from ziolab.runner.notebooks import KERNEL_METADATA, markdown_cell, notebook_text

FIRST_PAGE = Path("start-here.ipynb")
_WELCOME = """\
# Waiting for the Write

This is your own copy of the book. Click a page to open it. In a chapter, choose **Run All Cells**
from the **Run** menu to recompute everything, and to make its pictures and sliders move.
The folder `examples` has scenarios and reports for the command `ziolab`.
"""


def with_first_page(files: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Add a notebook that lists those of the book's pages which are among `files`, in order."""
    contents = yaml.safe_load((project_root() / "_toc.yml").read_text(encoding="utf-8"))

    def lines(name: str, indent: str = "") -> list[str]:
        page = Path(name)
        handout = page.parent / "student" / f"{page.name}.ipynb"
        places = handout, Path(f"{name}.ipynb"), Path(f"{name}.md")
        found = [place for place in places if place in files]
        if not found or "library" in page.parts:
            return []
        solved = "".join(f" ([with solutions]({place.as_posix()}))" for place in found[1:])
        return [f"{indent}- [{_title(found[0], files[found[0]])}]({found[0].as_posix()}){solved}"]

    text = [_WELCOME, *lines(contents["root"])]
    for part in contents["parts"]:
        text += ["", f"## {part['caption']}", ""]
        for chapter in part["chapters"]:
            text += lines(chapter["file"])
            text += [
                row for each in chapter.get("sections", []) for row in lines(each["file"], "  ")
            ]
    page = nbformat.v4.new_notebook(
        cells=[markdown_cell("\n".join(text), "contents")], metadata=KERNEL_METADATA
    )
    return {FIRST_PAGE: notebook_text(page).encode(), **files}


def _title(place: Path, content: bytes) -> str:
    text = content.decode()
    if place.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    heading = re.search(r"(?m)^# (.+)", text)
    return heading[1] if heading else place.stem
