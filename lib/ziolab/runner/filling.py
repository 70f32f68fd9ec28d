"""Fill a notebook's text with what it computed, and say where the text was out of date.

A figure's caption is the Markdown cell below it, which begins ``<b id="its-name">Figure 2.</b>``.
The text refers to it as ``[Figure 2](#its-name)``. Both numbers are filled in here.
"""

import re
from collections.abc import Iterator
from typing import Any

from ziolab.notebook.outputs import quoted_values
from ziolab.notebook.prose import printed_values, with_values
from ziolab.runner.notebooks import Notebook

CAPTION = re.compile(r'<b id="(?P<name>[\w-]+)">(?P<label>Figure[ \d]*)\.</b>\s*')
_REFERENCE = re.compile(r"\[(?P<label>Figure[ \d]*)\]\(#(?P<name>[\w-]+)\)")


def stale_text(notebook: Notebook) -> list[str]:
    """Each number in the text that differs from the notebook's outputs."""
    values, labels = quoted_values(notebook), _figure_labels(notebook)
    stale = [
        f"the text has {printed or 'nothing'} for {name}, but the run gives {values[name]}"
        for name, printed in printed_values(notebook.cells)
        if values.get(name, printed) != printed
    ]
    stale += [
        f"the text calls {name} {label.strip()}, but it is {labels[name]}"
        for name, label in _figure_mentions(notebook)
        if labels.get(name, label) != label
    ]
    return list(dict.fromkeys(stale))


def missing_from_text(notebook: Notebook) -> list[str]:
    """Each number or figure that the text asks for, and that the notebook does not give."""
    values, labels = quoted_values(notebook), _figure_labels(notebook)
    numbers = [name for name, _ in printed_values(notebook.cells) if name not in values]
    figures = [name for name, _ in _figure_mentions(notebook) if name not in labels]
    missing = [f"the text needs the number {name!r}, which no cell quotes" for name in numbers]
    missing += [f"the text refers to the figure {name!r}, which has no caption" for name in figures]
    return list(dict.fromkeys(missing))


def fill_text(notebook: Notebook) -> None:
    values, labels = quoted_values(notebook), _figure_labels(notebook)

    def numbered(mention: re.Match[str]) -> str:
        return mention[0].replace(mention["label"], labels.get(mention["name"], "Figure"), 1)

    for cell in _prose(notebook):
        text = with_values(cell.source, values)
        cell.source = _REFERENCE.sub(numbered, CAPTION.sub(numbered, text))


def _figure_labels(notebook: Notebook) -> dict[str, str]:
    captions = filter(None, (CAPTION.match(cell.source) for cell in _prose(notebook)))
    return {caption["name"]: f"Figure {n}" for n, caption in enumerate(captions, start=1)}


def _figure_mentions(notebook: Notebook) -> Iterator[tuple[str, str]]:
    for cell in _prose(notebook):
        for pattern in (CAPTION, _REFERENCE):
            yield from ((found["name"], found["label"]) for found in pattern.finditer(cell.source))


def _prose(notebook: Notebook) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]
