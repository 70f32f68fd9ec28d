"""`make refresh` copies the README's figures from the pages that compute them."""

import pytest

from ziolab.evidence import load_claims
from ziolab.resources import project_root
from ziolab.runner.refresh import README_PICTURE, readme_picture, refresh_readme, with_page_values

ROWS = 'All <span data-value="scorecard.rows">{}</span> figures'


def test_the_readme_has_the_figures_of_the_pages():
    readme = (project_root() / "README.md").read_text(encoding="utf-8")
    assert with_page_values(readme) == readme, "run `make refresh`"


def test_a_stale_figure_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr("ziolab.runner.refresh.project_root", lambda: tmp_path)
    (readme := tmp_path / "README.md").write_text(ROWS.format(1), encoding="utf-8")
    refresh_readme()
    assert readme.read_text(encoding="utf-8") == ROWS.format(len(load_claims()))


def test_a_figure_that_no_page_quotes_is_refused():
    with pytest.raises(ValueError, match=r"scorecard\.lines, which no page quotes"):
        with_page_values(ROWS.replace("rows", "lines"))


def test_the_readme_has_the_introductions_picture():
    assert (project_root() / README_PICTURE).read_bytes() == readme_picture(), "run `make refresh`"
