import nbformat
import pytest
from markdown_it import MarkdownIt

from ziolab.notebook import quote, quote_own, soft_assert
from ziolab.notebook.outputs import rerun_values
from ziolab.runner.filling import fill_text, missing_from_text, stale_text


def notebook_of(outputs, *texts):
    cells = [{"cell_type": "markdown", "source": text} for text in texts]
    return nbformat.from_dict({"cells": [*cells, {"cell_type": "code", "outputs": outputs}]})


def test_the_text_keeps_the_published_number_and_the_json_gets_the_readers(displayed):
    quote("pages", 21)
    quote_own(pages=37)
    notebook = notebook_of(displayed, 'From <span data-value="pages">20</span> pages')
    assert stale_text(notebook) == ["the text has 20 for pages, but the run gives 21"]
    fill_text(notebook)
    assert ">21<" in notebook.cells[0].source and stale_text(notebook) == []
    assert rerun_values(notebook) == {"pages": "37"}


@pytest.mark.parametrize("text", ["*a* _b_ `c`", "</span><script>", "[a](b) | $x$", "a\n\n# b"])
def test_quoted_text_stays_text(displayed, text):
    quote("name", text)
    notebook = notebook_of(displayed, '<span data-value="name"></span>')
    fill_text(notebook)
    assert MarkdownIt().render(notebook.cells[0].source).count("<") == 4  # A span in a paragraph.
    assert stale_text(notebook) == []


def test_figures_are_numbered_in_order_and_a_missing_one_is_named():
    notebook = notebook_of(
        [],
        "See [Figure 1](#second) and [Figure](#third).",
        '<b id="first">Figure.</b> One.',
        '<b id="second">Figure 1.</b> Two.',
    )
    assert "the text calls second Figure 1, but it is Figure 2" in stale_text(notebook)
    assert "'third'" in missing_from_text(notebook)[0]
    fill_text(notebook)
    assert notebook.cells[0].source.startswith("See [Figure 2](#second)")
    assert notebook.cells[2].source == '<b id="second">Figure 2.</b> Two.'


def test_only_a_false_claim_leaves_a_note(displayed):
    soft_assert(True, "the rate rises")
    soft_assert(False, "the rate doubles")
    (note,) = displayed
    assert "It says that the rate doubles" in note["data"]["text/markdown"]
