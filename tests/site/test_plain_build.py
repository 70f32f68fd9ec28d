"""Plain Jupyter Book gives the whole site from the stored outputs. Here it knows its repository."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from printed import broken_links, prose

from ziolab.resources import project_root
from ziolab.runner.notebooks import read_notebook
from ziolab.website.repository import COLAB_BRANCH, find_repository
from ziolab.website.wheel import copy_project

REPOSITORY = {"GITHUB_REPOSITORY": "someone/the-book", "GITHUB_SHA": "abc123"}
CHAPTER = "studies/db2-striping"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    root = tmp_path_factory.mktemp("plain")
    copy_project(root)
    command = [Path(sys.executable).with_name("jupyter-book"), "build", "-W", "."]
    done = subprocess.run(command, cwd=root, env=os.environ | REPOSITORY, capture_output=True)
    assert done.returncode == 0, done.stderr
    return root / "_build/html"


def links(plain, name):
    page = BeautifulSoup((plain / f"{name}.html").read_bytes(), "html.parser")
    return {link["href"] for link in page.select("a[href]")}


def test_it_has_every_file_of_the_validated_site_but_the_pdf(plain, site):
    def names(folder):
        paths = (path.relative_to(folder) for path in folder.rglob("*.*"))
        return {path for path in paths if path.suffix not in (".png", ".pdf")}

    assert names(plain) == names(site)


def test_its_sliders_work_and_its_buttons_are_accessible(plain, browser):
    with browser.new_page() as tab:
        tab.goto((plain / f"{CHAPTER}.html").as_uri())
        explorer = tab.locator(".explorer.ready").first
        explorer.locator("input").first.fill("0")
        expect(explorer.locator("label strong").first).to_have_text("2")
        expect(tab.get_by_role("link", name="Colab")).to_have_count(2)
        rules = {"runOnly": ["link-name", "color-contrast"], "preload": False}
        assert Axe().run(tab, options=rules).response["violations"] == []


def test_pages_link_to_the_repository_and_to_binder(plain):
    assert "https://github.com/someone/the-book" in links(plain, "book/glossary")
    binder = f"https://mybinder.org/v2/gh/someone/the-book/abc123?urlpath=lab/tree/{CHAPTER}.ipynb"
    assert binder in links(plain, CHAPTER)
    guide = BeautifulSoup((plain / "book/run-this-book.html").read_bytes(), "html.parser").text
    assert "git clone https://github.com/someone/the-book.git" in guide


def test_colab_is_sent_to_a_published_notebook_that_installs_the_library(plain, tmp_path):
    def git(folder, *words):
        return subprocess.check_output(["git", *words], cwd=folder, text=True)

    git(tmp_path, "init", "--quiet", "--bare", "origin")
    git(tmp_path, "init", "--quiet", "clone")
    clone = tmp_path / "clone"
    git(clone, "remote", "add", "origin", "../origin")
    git(clone, "-c", "user.name=A", "-c", "user.email=a@b", "commit", "-qm", "A", "--allow-empty")
    subprocess.run([project_root() / "ci/publish-notebooks", plain / "_downloads"], cwd=clone)
    assert git(clone, "status", "--porcelain") == ""

    start = f"https://colab.research.google.com/github/someone/the-book/blob/{COLAB_BRANCH}/"
    (name,) = (link.removeprefix(start) for link in links(plain, CHAPTER) if start in link)
    opened = tmp_path / "opened.ipynb"
    opened.write_text(git(tmp_path / "origin", "show", f"{COLAB_BRANCH}:{name}"), encoding="utf-8")
    first_code = next(cell for cell in read_notebook(opened).cells if cell.cell_type == "code")
    assert '"git+https://github.com/someone/the-book@abc123"' in first_code.source
    assert "(https://github.com/someone/the-book/blob/abc123/book/primer.ipynb)" in prose(opened)
    assert list(broken_links(opened)) == []


def test_an_address_in_another_form_is_refused(monkeypatch):
    monkeypatch.setenv("GITHUB_REPOSITORY", "https://github.com/someone/the-book")
    with pytest.raises(ValueError, match="OWNER/NAME"):
        find_repository()
