"""What must hold on every page, in a real browser."""

import functools
import gzip
import re
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from ziolab.publishing.site import toc_pages
from ziolab.resources import project_root

PAGES = [path.relative_to(project_root()).with_suffix(".html").as_posix() for path in toc_pages()]
PHONE = {"width": 390, "height": 844}
MAX_COMPRESSED_BYTES = 2_000_000
# Dollars around LaTeX, a LaTeX command, a MyST role or directive, a template, a missing number.
UNRENDERED = re.compile(r"\$[^$\n]*[\\_^=][^$\n]*\$|\\[a-z]{3,}|\{[a-z:]+\}|\{\{|:::|\bnan\b")


@functools.cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@functools.cache
def anchors(path):
    return {element["id"] for element in parsed(path).select("[id]")}


def grave_violations(tab):
    # Unfolded code fades in, and its contrast means nothing until it has.
    tab.evaluate("document.getAnimations().forEach(animation => animation.finish())")
    # With `preload`, axe fetches the theme's imported style sheet from the wrong folder.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(tab, options=options).response["violations"]
    return [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


@pytest.mark.parametrize("name", [*PAGES, "search.html", "genindex.html"])
def test_a_page_is_light_accessible_and_fits_a_phone(visit, site, name):
    tab = visit.open(name)
    assert tab.evaluate("[...document.images].filter(i => !i.naturalWidth).map(i => i.src)") == []
    weight = sum(len(gzip.compress((site / file).read_bytes())) for file in visit.loaded)
    assert weight <= MAX_COMPRESSED_BYTES

    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert tab.get_attribute("html", "data-theme") == "light"
    assert grave_violations(tab) == []

    tab.set_viewport_size(PHONE)
    tab.emulate_media(color_scheme="dark")
    tab = visit.open(name)
    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert tab.get_attribute("html", "data-theme") == "dark"
    assert grave_violations(tab) == []
    # The theme lets the article scroll inside the page, so the page's width alone proves little.
    for box in ("html", ".bd-article-container"):
        assert tab.eval_on_selector(box, "box => box.scrollWidth - box.clientWidth") <= 1, box


@pytest.mark.parametrize("name", PAGES)
def test_every_link_within_the_site_leads_somewhere(site, name):
    broken = []
    for link in parsed(site / name).select("a[href]"):
        url = urlsplit(link["href"])
        if url.scheme:
            continue
        target = ((site / name).parent / unquote(url.path)).resolve() if url.path else site / name
        if not (target.is_relative_to(site) and target.is_file()) or (
            url.fragment and unquote(url.fragment) not in anchors(target)
        ):
            broken.append(link["href"])
    assert broken == []


@pytest.mark.parametrize("name", PAGES)
def test_no_formula_or_placeholder_is_left_unrendered(site, name):
    article = parsed(site / name).select_one("article")
    prose = (
        text
        for text in article.find_all(string=True)
        if not text.find_parent(["pre", "code", "script", "style"])
        and not text.find_parent(class_="sig")
    )
    assert [text for text in prose if UNRENDERED.search(text)] == []
    assert not article.select(".problematic, merror, .caption-number")


def test_the_library_page_lists_every_public_name(site):
    page = (project_root() / "book/reference/api.md").read_text(encoding="utf-8")
    listed = {entry["id"] for entry in parsed(site / "book/reference/api.html").select("dt[id]")}
    for module in re.findall(r"automodule:: (\S+)", page):
        names = __import__(module, fromlist=["__all__"]).__all__
        assert {f"{module}.{name}" for name in names} <= listed
