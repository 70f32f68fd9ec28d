"""The slides take their numbers and figures from the book, and refuse what it does not have."""

import base64
import re
import shutil

import pytest
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace

from ziolab.resources import project_root
from ziolab.runner.notebooks import notebook_text, read_notebook
from ziolab.website.pages import site_markdown
from ziolab.website.slide_decks import SLIDES_FOLDER, DeckError, read_deck
from ziolab.website.slide_loans import Lender

DECKS = [project_root() / SLIDES_FOLDER / f"week-{week}.md" for week in (1, 2, 3, 4)]
TIME = r"Notes: About (\d+) minutes?\."
# The only digits that a deck may type. None of them is a measurement or a result.
NOT_MEASURED = [
    r"\{\{[^{}]*\}\}",
    r"\]\([^)]*\)",
    TIME,
    r"^(> )?\d\. ",
    r"Db2|SG24-8404|(Week|lab) \d|(of|and|,) \[?20[12]\d\b",
    r"4 KiB|90% interval|5 µs a kilometre",
]


def typed_numbers(text):
    text = re.sub("|".join(NOT_MEASURED), "", text, flags=re.MULTILINE)
    # Algebra needs a lone digit or two, as in m - 1.
    text = re.sub(
        r"\$+[^$]+\$+", lambda formula: re.sub(r"(?<![\d.])[0-3](?![\d.])", "", formula[0]), text
    )
    return re.findall(r"\d[\d.,]*", text)


@pytest.fixture
def root(tmp_path):
    """A project with the primer and one study."""
    (tmp_path / SLIDES_FOLDER).mkdir(parents=True)
    (tmp_path / "studies").mkdir()
    for page in ("book/primer.ipynb", "studies/sas-zhpf.ipynb"):
        shutil.copyfile(project_root() / page, tmp_path / page)
    return tmp_path


def write_deck(root, body, notes="Notes: Say it."):
    deck = root / SLIDES_FOLDER / "week-9.md"
    text = f"# Title\n\nNotes: Begin.\n\n---\n\n## Headline\n\n{body}\n\n{notes}\n"
    deck.write_text(text, encoding="utf-8")
    return deck


def slide_with(root, *parts):
    return read_deck(write_deck(root, *parts), Lender(root))[1]


@pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
def test_a_deck_types_no_measurement(deck):
    assert typed_numbers(deck.read_text(encoding="utf-8")) == []


def test_a_typed_measurement_is_noticed():
    text = "Db2 took 379 µs, or $S = 2.5\\,m - 1$, and {{primer.page_us}} µs for 22% of them."
    assert typed_numbers(text) == ["379", "2.5", "22"]


@pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
def test_every_slide_is_timed_and_the_lecture_fills_its_fifty_minutes(deck):
    text = deck.read_text(encoding="utf-8")
    assert len(re.findall(TIME, text)) == text.count("\n---\n") + 1
    lecture = text.partition("\n# After the lab")[0]
    assert 45 <= sum(map(int, re.findall(TIME, lecture))) <= 50


def test_a_slide_follows_the_notebooks_outputs(root):
    body = "{{primer#primer-size}} It takes {{primer.fixed_us}}."
    before = slide_with(root, body)

    primer = read_notebook(root / "book/primer.ipynb")
    other_png = Lender(root).figure("primer", "primer-path").png_base64
    for cell in primer.cells:
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("scrapbook", {}).get("name") == "fixed_us":
                output.data = dict.fromkeys(output.data, "'*987*'")
            elif cell.metadata.get("alt") == before.figure.alt and "image/png" in output.data:
                output.data["image/png"] = other_png
    (root / "book/primer.ipynb").write_text(notebook_text(primer), encoding="utf-8")

    after = slide_with(root, body)
    assert "987" not in before.body_html and after.body_html == "<p>It takes *987*.</p>\n"
    assert before.figure.png_base64 != other_png == after.figure.png_base64
    assert base64.b64decode(other_png).startswith(b"\x89PNG")
    assert before.figure.alt.startswith("Time saved against pages")


def test_a_slide_credits_each_page_and_publication_that_it_draws_on(root):
    slide = slide_with(root, "{{ledger.sas-zhpf.table7.ccw.ops-rate}} {{primer#primer-size}}")
    assert slide.body_html == "<p>14,517</p>\n"
    assert [(credit.address, credit.publication) for credit in slide.credits] == [
        ("book/primer.html#primer-size", ""),
        ("studies/sas-zhpf.html", "King and Forst, 2015"),
    ]


@pytest.mark.parametrize(
    "parts, cause",
    [
        (["{{primmer.fixed_us}}"], "no page 'primmer'"),
        (["{{fixed_us}}"], "no page 'fixed_us'"),
        (["{{primer.fixed_ms}}"], "no number 'fixed_ms'"),
        (["{{primer#sas-costs}}"], "no figure 'sas-costs'"),
        (["{{ledger.sas-zhpf.table9}}"], "no claim 'sas-zhpf.table9'"),
        (["{{primer#primer-size}} {{primer#primer-path}}"], "one figure"),
        (["Words.", "Notes: {{primer.gone}}"], "no number 'gone'"),
        (["Words.", "Notes:"], "`Notes:`"),
    ],
)
def test_a_fault_is_named_with_its_deck_and_slide(root, parts, cause):
    with pytest.raises(DeckError, match=f"week-9.md, slide 2: .*{cause}"):
        slide_with(root, *parts)


def test_a_deck_saved_on_windows_reads_the_same(root):
    deck = write_deck(root, "Words.")
    clean = read_deck(deck, Lender(root))
    deck.write_text(deck.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert read_deck(deck, Lender(root)) == clean


def test_a_fault_in_a_deck_stops_sphinx(root, monkeypatch):
    monkeypatch.setattr("ziolab.website.extension.write_chart_library", lambda site: None)
    write_deck(root, "{{primer.fixed_ms}}")
    settings = {"extensions": ["sphinx.ext.autodoc", "ziolab.website.extension"]}
    with docutils_namespace(), pytest.raises(SphinxError, match=r"week-9\.md.*'fixed_ms'"):
        Sphinx(root, None, root / "out", root / "trees", "html", settings, status=None)


def test_a_pages_link_to_a_decks_source_leads_to_the_deck():
    text = site_markdown("[Slides](slides/week-1.md), [terms](glossary.md)", "book/course.md", None)
    assert text == '<a href="slides/week-1.html">Slides</a>, [terms](glossary.md)'
