"""Formulas as the site draws them."""

import re
from xml.etree import ElementTree

import pytest
from printed import prose

from ziolab.notebook.parameters import book_notebooks
from ziolab.runner.formulas import formula_html


def test_aligned_equations_get_a_row_each_and_one_number():
    html = formula_html(r"\begin{aligned} a &= b \\ c &= d \end{aligned} \tag{2}", displayed=True)
    assert html.count("<mtr>") == 2 and html.count("eqno") == 1


def test_a_roman_letter_stays_upright():
    assert "<mtext>E</mtext>" in formula_html(r"\mathrm{E}[S]", displayed=False)


@pytest.mark.parametrize("latex", ["a/b", r"\max(a)", r"\min\left(a\right)", "1{,}000"])
def test_no_gap_opens_where_tex_leaves_none(latex):
    assert 'rspace="0"' in formula_html(latex, displayed=False)


@pytest.mark.parametrize("path", book_notebooks(), ids=lambda path: path.stem)
def test_the_converter_understands_every_displayed_equation(path):
    for latex in re.findall(r"\$\$(.+?)\$\$", prose(path), re.DOTALL):
        drawn = ElementTree.fromstring(f"<p>{formula_html(latex, displayed=True)}</p>")
        assert "\\" not in "".join(drawn.itertext()), latex
