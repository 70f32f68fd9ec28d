"""Turn an executed notebook into the page that a reader sees."""

import ast
import copy
import itertools
import re
from collections.abc import Iterator
from html import escape
from typing import Any

from ziolab.notebook.outputs import DIGEST_TEXT
from ziolab.runner.notebooks import Notebook, is_solution_heading, markdown_cell, tags

_BOOKKEEPING = {"quote", "quote_all", "record"}


def as_page(notebook: Notebook) -> Notebook:
    """Return a copy with calls such as `quote` hidden, and the solutions and asides folded."""
    page = copy.deepcopy(notebook)
    for cell in page.cells:
        if cell.cell_type == "code":
            cell.source = without_bookkeeping(cell.source)
            for output in cell.outputs:
                output.get("data", {}).pop(DIGEST_TEXT, None)
            if not cell.source:
                shown = [tag for tag in tags(cell) if tag != "hide-input"]
                cell.metadata["tags"] = [*shown, "remove-input"]
    page.cells = list(_with_asides_folded(list(_folded(page.cells))))
    return page


def alt_text(cell: Any) -> str:
    """What a figure shows, for a reader who cannot see it."""
    return str(cell.metadata.get("alt", ""))


def without_bookkeeping(source: str) -> str:
    r"""Remove the top-level calls in `source` that only pass numbers to the prose.

    >>> without_bookkeeping('wait = 2 * write\nquote("wait", wait, ".0f")')
    'wait = 2 * write'
    """
    try:
        statements = ast.parse(source).body
    except SyntaxError:  # IPython's magics are not Python.
        return source
    hidden: set[int] = set()
    for statement in statements:
        match statement:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name))) if name in _BOOKKEEPING:
                hidden.update(range(statement.lineno, (statement.end_lineno or 0) + 1))
    lines = enumerate(source.split("\n"), start=1)
    return "\n".join(line for number, line in lines if number not in hidden).strip()


def _folded(cells: list[Any]) -> Iterator[Any]:
    runs = itertools.groupby(cells, lambda cell: "solution" in tags(cell))
    for number, (is_solution, run) in enumerate(runs):
        if is_solution:
            opening = '<details class="solution"><summary>Solution</summary>'
            yield markdown_cell(opening, f"fold-{number}")
        yield from (cell for cell in run if not is_solution_heading(cell))
        if is_solution:
            yield markdown_cell("</details>", f"folded-{number}")


def _with_asides_folded(cells: list[Any]) -> Iterator[Any]:
    """A cell tagged `fold` is the title of a box, which holds the `folded` cells below it."""
    for cell, below in zip(cells, [*cells[1:], None], strict=True):
        if "fold" in tags(cell):
            title = cell.source.strip("#* \n")
            opening = f'<details class="fold"><summary>{escape(title, quote=False)}</summary>'
            if cell.source.startswith("### "):  # Links to the heading must still arrive.
                slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                opening += f'\n\n<a id="{slug}"></a>'
            yield markdown_cell(opening, cell.id)
        else:
            yield cell
        if {"fold", "folded"} & set(tags(cell)) and not (below and "folded" in tags(below)):
            yield markdown_cell("</details>", f"end-{cell.id}")
