"""Turn the plain Markdown of a page into the MyST from which Sphinx makes the website's."""

import itertools
import json
import re
import shlex
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote

from ziolab.figures.moving import moving_html
from ziolab.notebook.outputs import note_on
from ziolab.notebook.parameters import declared_parameters
from ziolab.runner.filling import CAPTION
from ziolab.runner.links import LOCAL_LINK
from ziolab.runner.notebooks import Notebook, markdown_cell, tags
from ziolab.runner.pages import alt_text, as_page
from ziolab.templates import templates_of
from ziolab.website.downloads import DOWNLOADS, download_path, handout_of
from ziolab.website.in_browser import browser_parts
from ziolab.website.lite import lite_address
from ziolab.website.planner.page import with_form
from ziolab.website.repository import Repository
from ziolab.website.slide_decks import with_deck_links

_TEMPLATES = templates_of("ziolab.website")
_WHEEL = re.compile(r"(?<!`)`(ziolab-[\w.]+-py3-none-any\.whl)`")
# A page keeps in a comment what it can say only when the repository's address is known.
_WITH_ADDRESS = re.compile(r"<!-- with the repository's address\n(.*?)\n-->", re.DOTALL)
_FILTER = re.compile(r'<a data-filter="([^"]+)"')
_ORIGIN = (
    '<p class="table-origin">Each link leads to its claim on the scorecard. '
    'The verdicts come from <a href="#scoring">the cell that scores the model</a>.</p>'
)


def site_notebook(
    notebook: Notebook, root: Path, page: str, repository: Repository | None
) -> Notebook:
    """The notebook at `root / page`, with sliders, boxed exercises and a box on how to run it."""
    shown = as_page(notebook)
    _make_interactive(shown)
    _attach_captions(shown)
    for cell in shown.cells:
        if "exercise" in tags(cell):
            title, _, body = cell.source.lstrip("# ").partition("\n")
            cell.source = f"::::{{admonition}} {title}\n:class: exercise\n{body}\n::::"
        if cell.cell_type == "markdown":
            cell.source = _with_filter_links(site_markdown(cell.source, page, repository), page)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if _FILTER.search(html := data.get("text/html", "")):
                origin = _ORIGIN if page.startswith("studies/") else ""
                data["text/html"] = _with_filter_links(html, page) + origin
    shown.cells.append(markdown_cell(_box(root, page, repository), "run-this-page"))
    return shown


def site_markdown(text: str, page: str, repository: Repository | None) -> str:
    """`text` with links to the files that only the site has, and with the repository's address."""

    def download(link: re.Match[str]) -> str:
        is_handout = "student/" in link["target"]
        return f"{{download}}`{link['words']} <{link['target']}>`" if is_handout else link[0]

    def addressed(comment: re.Match[str]) -> str:
        return comment[1].format(repository=repository) if repository else ""

    text = with_deck_links(text)
    if files := browser_parts().planner_files:
        text = with_form(text, _to_top(page), files)
    text = _WHEEL.sub(rf'<a class="wheel" href="{_to_top(page)}\1" download>\1</a>', text)
    return _WITH_ADDRESS.sub(addressed, LOCAL_LINK.sub(download, text))


def _with_filter_links(html: str, page: str) -> str:
    """Make each count or verdict that names a filter a link to the scorecard's rows."""

    def linked(found: re.Match[str]) -> str:
        query = escape(quote(unescape(found[1]), safe="=&,"))
        return f'{found[0]} href="{_to_top(page)}book/scorecard.html?{query}"'

    return _FILTER.sub(linked, html)


def browser_link(page: str) -> str:
    """Where a notebook opens in JupyterLite, from its own page, if the site has JupyterLite."""
    is_built = browser_parts().lite_wheels
    return _to_top(page) + lite_address(handout_of(page) or page) if is_built else ""


def launch_links(page: str, repository: Repository) -> dict[str, str]:
    """Where a notebook runs with nothing installed, by the name of the service."""
    page = handout_of(page) or page  # A lab opens without its solutions.
    return {
        "Binder": repository.binder_url(page),
        "Colab": repository.colab_url(download_path(page)),
    }


def _make_interactive(page: Notebook) -> None:
    """Put each explorer, moving picture and filtered table in the place of its still output."""
    for cell in page.cells:
        for output in cell.get("outputs", []):
            note = note_on(output)
            if "explorer" in note:
                html = _TEMPLATES.get_template("explorer.html").render(
                    chart=json.loads(note["explorer"]),
                    still=output.data["image/png"],
                    alt=alt_text(cell),
                )
                output.update(data={"text/html": html}, metadata={})
            elif "moving" in note:
                html = moving_html(
                    json.loads(note["moving"]),
                    alt=alt_text(cell),
                    still_base64=output.data["image/png"],
                )
                output.update(data={"text/html": html}, metadata={})
            elif "scorecard" in note:
                rows = json.loads(note["scorecard"])
                html = _TEMPLATES.get_template("scorecard.html").render(rows)
                output.update(data={"text/html": html}, metadata={})


def _attach_captions(page: Notebook) -> None:
    """Move each caption into the metadata of the cell above, where MyST-NB looks for it."""
    for above, cell in list(itertools.pairwise(page.cells)):
        if above.cell_type == "code" and (caption := CAPTION.match(cell.source)):
            text = f"**{caption['label']}.** {cell.source[caption.end() :]}"
            above.metadata["mystnb"] = {
                "figure": {"name": caption["name"], "caption": text},
                "image": {"alt": alt_text(above)},
            }
            page.cells.remove(cell)


def _box(root: Path, page: str, repository: Repository | None) -> str:
    parameters = list(declared_parameters(root / page).values())
    examples = [(p.name, value) for p in parameters for value in p.alternatives]
    handout = handout_of(page)
    return _TEMPLATES.get_template("rerun.md").render(
        handout=f"{_to_top(page)}{DOWNLOADS}/{download_path(handout)}" if handout else "",
        name=Path(page).stem,
        in_browser=browser_link(page),
        download=f"{_to_top(page)}{DOWNLOADS}/{download_path(page)}",
        launches=launch_links(page, repository) if repository else {},
        source=repository.file_url("", page) if repository else "",
        parameters=parameters,
        example=shlex.join(str(word).removesuffix(".0") for pair in examples[:1] for word in pair),
    )


def _to_top(page: str) -> str:
    return "../" * page.count("/")
