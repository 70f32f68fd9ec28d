"""The Sphinx extension, which makes the whole site from the notebooks' stored outputs."""

import re
import sys
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms import SphinxTransform
from sphinx.util import logging

from ziolab.runner.filling import missing_from_text, stale_text
from ziolab.runner.formulas import formula_html
from ziolab.website.downloads import write_chart_library, write_downloads
from ziolab.website.in_browser import browser_parts
from ziolab.website.library_pages import document_library
from ziolab.website.lite import write_lite
from ziolab.website.pages import browser_link, launch_links, site_markdown, site_notebook
from ziolab.website.planner.page import write_files
from ziolab.website.repository import find_repository
from ziolab.website.slide_decks import write_decks
from ziolab.website.wheel import build_wheel

_PLANNER = '<div class="planner">'
# The browser itself then refuses to let that page, or its worker, send anything to another site.
_KEEP_DATA_HERE = (
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'; form-action 'self'\">"
)
# Scripts that only some pages need, by a mark in the page's body. Vega alone is 300 kB compressed.
_PAGE_SCRIPTS = {
    'class="explorer"': ("vega.js", "explorer.js"),
    'class="moving"': ("moving.js",),
    '<details class="fold"': ("folds.js",),
    _PLANNER: ("planner-engine.js", "planner.js"),
    'class="scorecard-filters"': ("scorecard.js",),
    "<table": ("tables.js",),
}
# The theme's markup breaks accessibility rules in these places, and has no template for them.
_MENDS = {
    # The arrow that unfolds a page's sections, in the sidebar, has no name.
    r'<summary>(<span class="toctree-toggle")': r'<summary aria-label="Sections">\1',
    # The book's title, in the sidebar, is outside any region.
    r'(<div class="sidebar-primary-item")(>\s*<a class="navbar-brand)': (
        r'\1 role="navigation" aria-label="Home"\2'
    ),
}


def setup(app: Sphinx) -> dict[str, Any]:
    # By default every page would fetch MathJax from another site. Browsers draw MathML themselves.
    app.add_html_math_renderer("mathml", (_inline_math, None), (_display_math, None))
    app.add_config_value("ziolab_repository", repr(find_repository()), rebuild="env")
    app.add_config_value("ziolab_left_out", browser_parts().left_out, rebuild="env")
    app.connect("config-inited", _rank_chapters_first)
    app.connect("config-inited", _leave_figures_unnumbered, priority=900)
    app.add_transform(_PlainAnchors)
    app.connect("builder-inited", _start_site)
    app.connect("source-read", _lay_out)
    app.connect("html-page-context", _add_buttons, priority=600)
    app.connect("html-page-context", _choose_scripts, priority=900)
    document_library(app)
    app.connect("build-finished", _finish_site)
    return {"parallel_read_safe": True}


class _PlainAnchors(SphinxTransform):
    """Let MyST link to an anchor written in HTML, which is the only kind that Jupyter knows."""

    default_priority = 800  # Before MyST resolves the links within a page.

    def apply(self, **_: Any) -> None:
        slugs = getattr(self.document, "myst_slugs", {})
        for raw in list(self.document.findall(nodes.raw)):
            if anchor := re.match(r'<[ab] id="([^"]+)">', raw.astext()):
                slugs[anchor[1]] = (raw.line, anchor[1], "")
                if anchor[1].startswith("term-"):
                    term = raw.next_node(descend=False, siblings=True).astext()
                    entry = ("single", term, anchor[1], "main", None)
                    raw.parent.insert(0, addnodes.index(entries=[entry]))
        self.env.metadata[self.env.docname]["myst_slugs"] = slugs


def _rank_chapters_first(app: Sphinx, config: Config) -> None:
    config.html_search_scorer = str(Path(__file__).parent / "templates/search-scorer.js")


def _leave_figures_unnumbered(app: Sphinx, config: Config) -> None:
    # A page numbers its own figures, as it must in Jupyter. Jupyter Book's extension for LaTeX
    # turns Sphinx's numbers on, whatever the settings say.
    config.numfig = False


def _page(app: Sphinx, name: str) -> str:
    return Path(app.env.doc2path(name, False)).as_posix()


def _start_site(app: Sphinx) -> None:
    if app.builder.name == "html":
        if left_out := browser_parts().left_out:
            print(left_out, file=sys.stderr)  # As a warning, it would fail a strict build.
        write_chart_library(Path(app.outdir))
        write_decks(Path(app.srcdir), Path(app.outdir))


def _lay_out(app: Sphinx, name: str, source: list[str]) -> None:
    page, repository = _page(app, name), find_repository()
    if not page.endswith(".ipynb"):
        source[0] = site_markdown(source[0], page, repository)
        return
    notebook = nbformat.reads(source[0], as_version=4)
    for fault in stale_text(notebook) + missing_from_text(notebook):
        logging.getLogger(__name__).warning("%s: run `make refresh`", fault, location=name)
    source[0] = nbformat.writes(site_notebook(notebook, Path(app.srcdir), page, repository))


def _add_buttons(
    app: Sphinx, name: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """The theme's own would send Colab to a notebook that has no cell to install the library."""
    repository, links = find_repository(), {}
    if doctree and (page := _page(app, name)).endswith(".ipynb"):
        if address := browser_link(page):
            links["Run"] = "Run it in your browser, with Python from Pyodide's own site", address
        launches = launch_links(page, repository) if repository else {}
        links |= {service: (f"Open in {service}", url) for service, url in launches.items()}
    if repository:
        links["GitHub"] = "The project on GitHub", repository.url
    context.setdefault("header_buttons", []).extend(
        {"type": "link", "url": url, "text": text, "tooltip": tooltip, "label": "launch"}
        for text, (tooltip, url) in links.items()
    )


def _inline_math(writer: Any, node: nodes.math) -> None:
    writer.body.append(formula_html(node.astext(), displayed=False))
    raise nodes.SkipNode


def _display_math(writer: Any, node: nodes.math_block) -> None:
    writer.body.append(writer.starttag(node, "div", CLASS="math", tabindex="0"))
    writer.body.append(formula_html(node.astext(), displayed=True) + "</div>\n")
    raise nodes.SkipNode


def _choose_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    for mark, scripts in _PAGE_SCRIPTS.items():
        if mark in context.get("body", ""):
            for script in scripts:
                app.add_js_file(script, loading_method="defer")
    if _PLANNER in context.get("body", ""):
        app.add_css_file("planner.css")
        context["metatags"] += _KEEP_DATA_HERE
    if page == "search":
        app.add_js_file("search-snippets.js", loading_method="defer")
    # Thebe is off, yet its scripts are added twice, and the second throws on every page.
    for assets in (context.get("script_files", []), context.get("css_files", [])):
        assets[:] = [asset for asset in assets if not _is_thebe(asset)]


def _is_thebe(asset: Any) -> bool:
    return "thebe" in f"{asset.filename} {asset.attributes.get('body', '')}".lower()


def _finish_site(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    if app.builder.name == "html":
        pages = (_page(app, name) for name in sorted(app.env.found_docs))
        notebooks = (page for page in pages if page.endswith(".ipynb"))
        write_downloads(Path(app.srcdir), notebooks, Path(app.outdir), find_repository())
    for path in Path(app.outdir).rglob("*.html"):
        html = path.read_text(encoding="utf-8")
        for pattern, replacement in _MENDS.items():
            html = re.sub(pattern, replacement, html)
        path.write_text(html, encoding="utf-8")
    if app.builder.name == "html":
        _write_software(Path(app.outdir))


def _write_software(site: Path) -> None:
    parts, wheel = browser_parts(), build_wheel(site)
    if parts.planner_files:
        write_files(site, parts.planner_files)
    if parts.lite_wheels:
        write_lite(site, [wheel, *parts.lite_wheels])
