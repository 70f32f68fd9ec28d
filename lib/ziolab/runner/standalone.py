"""An executed notebook as one self-contained web page, made without Sphinx.

nbconvert would show the folded code and the solutions, and load its scripts from other sites.
"""

from collections.abc import Iterator, Mapping
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ziolab.resources import project_root
from ziolab.runner.execution import COLOUR_CODE, NotebookRun
from ziolab.runner.filling import CAPTION
from ziolab.runner.formulas import formula_html
from ziolab.runner.notebooks import Notebook, tags
from ziolab.runner.pages import alt_text, as_page
from ziolab.templates import templates_of


def standalone_html(run: NotebookRun, notebook: Notebook, parameters: Mapping[str, Any]) -> str:
    """The page for `notebook`, which says at its top what was changed for `run`."""
    markdown = MarkdownIt("commonmark").enable("table")
    markdown.use(dollarmath_plugin, renderer=_mathml, double_inline=True)
    markdown.use(anchors_plugin, max_level=3)
    cells = as_page(notebook).cells
    return (
        templates_of("ziolab.runner")
        .get_template("standalone.html")
        .render(
            name=run.source.stem,
            parameters=parameters,
            has_own_section=any("## Your own numbers" in cell.source for cell in cells),
            doubts=run.failed_assertions + run.stale,
            body="\n".join(part for cell in cells for part in _cell(cell, markdown)),
            style=(project_root() / "book/_static/components.css").read_text(encoding="utf-8"),
        )
    )


def _cell(cell: Any, markdown: MarkdownIt) -> Iterator[str]:
    cell_tags = tags(cell)
    if "remove-cell" in cell_tags:
        return
    if cell.cell_type == "markdown":
        html = markdown.render(cell.source)
        if "exercise" in cell_tags:
            html = f"<aside>{html}</aside>"
        yield f'<div class="caption">{html}</div>' if CAPTION.match(cell.source) else html
        return
    code = _preformatted(cell.source)
    if "hide-input" in cell_tags:
        yield f"<details><summary>Show the code</summary>{code}</details>"
    elif "remove-input" not in cell_tags:
        yield code
    if "remove-output" not in cell_tags:
        yield from (_output(cell, output, markdown) for output in cell.get("outputs", []))


def _output(cell: Any, output: Any, markdown: MarkdownIt) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        source = f"data:image/png;base64,{data['image/png']}"
        return f'<figure><img src="{source}" alt="{escape(alt_text(cell))}"></figure>'
    if "text/html" in data:
        return str(data["text/html"])
    if "text/markdown" in data:
        return str(markdown.render(data["text/markdown"]))
    text = output.get("text") or data.get("text/plain")
    return _preformatted(COLOUR_CODE.sub("", text), "printed") if text else ""


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return formula_html(latex, displayed=options["display_mode"])


def _preformatted(text: str, css_class: str = "code") -> str:
    return f'<pre class="{css_class}" tabindex="0">{escape(text.rstrip())}</pre>'
