import pytest

from ziolab.runner.folders import replacing
from ziolab.website.building import build_book
from ziolab.website.downloads import FINGERPRINT_FILE

TOC = """
format: jb-book
root: book/toy
parts: [{caption: Reference, chapters: [{file: book/run-this-book}]}]
"""


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_stale_number_a_false_claim_or_a_dead_link_leaves_the_site_as_it_was(scratch_project):
    project, site = scratch_project, scratch_project.root / "_build/html"
    (project.root / "_toc.yml").write_text(TOC)
    (project.root / "book/run-this-book.md").write_text("# Run this book")
    project.add_notebook(
        "book/toy.ipynb",
        '# Toy\n\nA page holds <span data-value="size">4096</span> bytes.',
        "pages = 1  # pages [1 to 8]",
        "from ziolab.hardware.tracks import PAGE_BYTES\n"
        "from ziolab.notebook import quote, soft_assert\n"
        "quote('size', pages * PAGE_BYTES)",
        "soft_assert(pages == 1, 'there is one page')",
    )
    site.mkdir(parents=True)  # `tests/install/test_wheel.py` builds such a book with no fault.
    for name in (FINGERPRINT_FILE, "index.html"):
        (site / name).write_text("an earlier build")
    earlier = files(site)

    for old, new, cause in (
        ("4096", "4097", "the text has 4097 for size, but the run gives 4096"),
        ("'size'", "'other'", "needs the number 'size'"),
        ("pages == 1", "pages == 2", "says that there is one page"),
        ("# Toy", "# Toy [link](nowhere.md)", "nowhere.md"),
    ):
        project.replace("book/toy.ipynb", old, new)
        done = project.ziolab("book")
        assert (done.returncode, files(site)) == (1, earlier)
        assert cause in done.stderr
        project.replace("book/toy.ipynb", new, old)


def test_a_folder_of_other_files_is_not_built_over(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(ValueError, match="not this site"):
        build_book(tmp_path, print)


def test_replacing_drops_stale_pages_and_keeps_strangers(tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book/stale.html").write_text("old")
    (tmp_path / "CNAME").write_text("mine")
    with replacing(tmp_path) as draft:
        (draft / "book").mkdir()
        (draft / "book/fresh.html").write_text("new")
    assert files(tmp_path) == {tmp_path / "CNAME": b"mine", tmp_path / "book/fresh.html": b"new"}


def test_an_interrupted_replacement_changes_nothing(tmp_path):
    (tmp_path / "scorecard.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path) as draft:
        (draft / "scorecard.csv").write_text("half")
        raise KeyboardInterrupt
    assert files(tmp_path) == {tmp_path / "scorecard.csv": b"old"}


def test_with_only_python_the_rest_is_built_and_one_line_says_what_is_not(
    scratch_project, tmp_path, monkeypatch
):
    project, site = scratch_project, scratch_project.root / "_build/html"
    (project.root / "_toc.yml").write_text(TOC.replace("toy", "planner"))
    (project.root / "book/run-this-book.md").write_text("# Run this book")
    page = (project.root / "book/planner.md").read_text().partition("## ")[0]
    (project.root / "book/planner.md").write_text(
        page.replace("your-own-system.ipynb", "planner.md")
    )
    for name, value in {"PATH": "", "XDG_CACHE_HOME": tmp_path, "PIP_NO_INDEX": 1}.items():
        monkeypatch.setenv(name, str(value))
    done = project.ziolab("book")
    assert done.returncode == 0, done.stderr
    (line,) = (line for line in done.stderr.splitlines() if "leaves out" in line)
    assert "npm is not installed" in line and "the chapters in the browser" in line
    html = (site / "book/planner.html").read_text()
    assert 'href="run-this-book.html"' in html and 'class="planner"' not in html
    assert not (site / "lite").exists()
