"""The numbers and figures that a slide borrows from the book, and the credit that it owes."""

import base64
import io
import itertools
import json
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from ziolab.evidence import STUDY_IDS, load_claims
from ziolab.figures.moving import moving_html
from ziolab.notebook.outputs import format_value, note_on, quoted_values
from ziolab.runner.filling import CAPTION
from ziolab.runner.links import entry_names
from ziolab.runner.notebooks import Notebook, read_notebook
from ziolab.runner.pages import alt_text

LEDGER = "ledger"


@dataclass(frozen=True, kw_only=True)
class SlideFigure:
    page: str
    name: str
    label: str
    alt: str
    png_base64: str
    width_px: int
    height_px: int
    moving_html: str = ""


@dataclass(frozen=True, kw_only=True)
class SlideCredit:
    """A page that a slide draws on. The address starts from the top of the site."""

    title: str
    address: str
    publication: str
    publication_anchor: str


class Lender:
    """The outputs of the notebooks under `root`. An unknown name raises ValueError."""

    def __init__(self, root: Path) -> None:
        self._root = root
        paths = (*root.glob("book/*.ipynb"), *root.glob("studies/*.ipynb"))
        self._paths = {path.stem: path for path in paths}
        self._notebooks: dict[str, Notebook] = {}
        self._claims = load_claims()
        self._publications = entry_names()

    def number(self, page: str, name: str) -> tuple[str, str]:
        """The text of a quoted value or of a claim in the ledger, and the page to credit."""
        if page == LEDGER:
            if name not in self._claims:
                raise ValueError(f"the ledger has no claim {name!r}")
            claim = self._claims[name]
            ends = dict.fromkeys(format_value(end, ",.10g") for end in (claim.value, claim.top))
            return " to ".join(ends), claim.source
        values = quoted_values(self._notebook(page))
        if name not in values:
            raise ValueError(f"the page {page!r} quotes no number {name!r}")
        return values[name], page

    def figure(self, page: str, name: str) -> SlideFigure:
        for cell, below in itertools.pairwise(self._notebook(page).cells):
            caption = CAPTION.match(below.source)
            pictures = [
                out for out in cell.get("outputs", []) if "image/png" in out.get("data", {})
            ]
            if pictures and caption and caption["name"] == name:
                png, scenes = (
                    pictures[0].data["image/png"].strip(),
                    note_on(pictures[0]).get("moving"),
                )
                moving = scenes and moving_html(
                    json.loads(scenes), alt=alt_text(cell), still_base64=png
                )
                width_px, height_px = Image.open(io.BytesIO(base64.b64decode(png))).size
                return SlideFigure(
                    page=page,
                    name=name,
                    label=caption["label"],
                    alt=alt_text(cell),
                    png_base64=png,
                    width_px=width_px,
                    height_px=height_px,
                    moving_html=moving or "",
                )
        raise ValueError(f"the page {page!r} has no figure {name!r}")

    def credit(self, page: str, figure: SlideFigure | None) -> SlideCredit:
        """The credit for `page`, which leads to the slide's figure if that is from there."""
        lines = (line for cell in self._notebook(page).cells for line in cell.source.splitlines())
        title = next(line for line in lines if line.startswith("# "))[2:].partition(":")[0]
        address = self._paths[page].relative_to(self._root).with_suffix(".html").as_posix()
        if figure and figure.page == page:
            title, address = f"{title}, {figure.label}", f"{address}#{figure.name}"
        anchor = f"source-{page}" if page in STUDY_IDS else ""
        return SlideCredit(
            title=title,
            address=address,
            publication=self._publications.get(anchor, ""),
            publication_anchor=anchor,
        )

    def _notebook(self, page: str) -> Notebook:
        if page not in self._paths:
            raise ValueError(f"there is no page {page!r}: choose from {sorted(self._paths)}")
        if page not in self._notebooks:
            self._notebooks[page] = read_notebook(self._paths[page])
        return self._notebooks[page]
