"""Turn each Markdown file in book/slides into a deck that reveal.js shows.

A line of ``---`` ends a slide. A slide is a heading, a body, and ``Notes:`` for the speaker.
A later heading of the first level begins a part, whose name its slides then carry.
``{{primer.fixed_us}}`` is a number that a page quotes, ``{{ledger.<id>}}`` is a published one,
and ``{{primer#primer-path}}`` is a page's figure.
"""

import re
import shutil
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ziolab.notebook.prose import as_plain_text
from ziolab.runner.formulas import formula_html
from ziolab.runner.links import LOCAL_LINK
from ziolab.templates import templates_of
from ziolab.website.slide_loans import Lender, SlideCredit, SlideFigure

_TEMPLATES = templates_of("ziolab.website")
SLIDES_FOLDER = "book/slides"
# No theme is among them, since most of reveal.js's themes fetch their fonts from another site.
_REVEAL_FILES = ("LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js")
_BREAK = re.compile(r"^---[ \t]*$", re.MULTILINE)
_SLIDE = re.compile(
    r"\s*(?P<level>##?) (?P<headline>[^\n]+)(?P<body>.*?)\nNotes:\s*(?P<notes>\S.*)", re.DOTALL
)
_LOAN = re.compile(r"\{\{\s*(?P<page>[^.#{}]*)(?P<kind>[.#]?)(?P<name>[^{}]*?)\s*\}\}")
_SOURCE_SUFFIX = re.compile(r"\.(?:md|ipynb)(?=#|$)")
_DECK = re.compile(r"(?:.*/)?slides/[\w-]+\.md")
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MARKDOWN.use(
    dollarmath_plugin,
    renderer=lambda latex, options: formula_html(latex, displayed=options["display_mode"]),
)


class DeckError(ValueError):
    """A slide is malformed, or borrows something that the book does not have."""


@dataclass(frozen=True, kw_only=True)
class Slide:
    is_title: bool
    headline_html: str
    body_html: str
    notes_html: str
    figure: SlideFigure | None
    credits: list[SlideCredit]


def write_decks(sources: Path, site: Path) -> None:
    """Write every deck of the project at `sources` into `site`, with the scripts that show it."""
    lender, scripts = Lender(sources), site / "_static/reveal"
    for folder in (site / SLIDES_FOLDER, scripts):
        folder.mkdir(parents=True, exist_ok=True)
    for deck in sorted((sources / SLIDES_FOLDER).glob("*.md")):
        html = _TEMPLATES.get_template("slides.html").render(slides=read_deck(deck, lender))
        (site / SLIDES_FOLDER / f"{deck.stem}.html").write_text(html, encoding="utf-8")
    reveal = Path(str(files("sphinx_revealjs") / "_static/revealjs"))
    for name in _REVEAL_FILES:
        shutil.copyfile(reveal / name, scripts / Path(name).name)


def read_deck(deck: Path, lender: Lender) -> list[Slide]:
    slides = []
    for number, text in enumerate(_BREAK.split(deck.read_text(encoding="utf-8-sig")), start=1):
        try:
            slides.append(_slide(text, lender))
        except ValueError as error:
            raise DeckError(f"{SLIDES_FOLDER}/{deck.name}, slide {number}: {error}") from None
    return slides


def with_deck_links(markdown: str) -> str:
    """Point each link to a deck's source at the deck, which is not one of Sphinx's pages.

    >>> with_deck_links("[Slides](slides/week-1.md) and [terms](glossary.md)")
    '<a href="slides/week-1.html">Slides</a> and [terms](glossary.md)'
    """

    def relinked(link: re.Match[str]) -> str:
        is_deck = _DECK.fullmatch(link["target"])
        return f'<a href="{_on_site(link)}">{link["words"]}</a>' if is_deck else link[0]

    return LOCAL_LINK.sub(relinked, markdown)


def _slide(text: str, lender: Lender) -> Slide:
    figures: list[SlideFigure] = []
    pages: list[str] = []

    def borrowed(loan: re.Match[str]) -> str:
        if loan["kind"] == "#":
            figures.append(lender.figure(loan["page"], loan["name"]))
            pages.insert(0, loan["page"])
            return ""
        number, page = lender.number(loan["page"], loan["name"])
        pages.append(page)
        return as_plain_text(number)

    text = LOCAL_LINK.sub(lambda link: f"[{link['words']}]({_on_site(link)})", text)
    text = text.replace(" µs", "\N{NO-BREAK SPACE}µs")
    if not (parts := _SLIDE.match(_LOAN.sub(borrowed, text))):
        raise ValueError("a slide begins with a heading, and ends with `Notes:` for the speaker")
    if len(figures) > 1:
        raise ValueError("a slide has room for one figure")
    figure = figures[0] if figures else None
    return Slide(
        is_title=parts["level"] == "#",
        headline_html=_MARKDOWN.renderInline(parts["headline"]),
        body_html=_MARKDOWN.render(parts["body"]),
        notes_html=_MARKDOWN.render(parts["notes"]),
        figure=figure,
        credits=[lender.credit(page, figure) for page in dict.fromkeys(pages)],
    )


def _on_site(link: re.Match[str]) -> str:
    return _SOURCE_SUFFIX.sub(".html", link["target"])
