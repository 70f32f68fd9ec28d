"""What must hold on every page, in a real browser."""

import functools
import gzip
import re
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from printed import library_pages, listed_modules

from ziolab.resources import project_root
from ziolab.website.building import toc_pages

PAGES = [path.relative_to(project_root()).with_suffix(".html").as_posix() for path in toc_pages()]
LIBRARY = "book/reference/library/"
SOURCE_LISTING = "_modules/ziolab/model/running.html"
# One program writes all the library's pages and listings, so a sample of them stands for the rest.
AUDITED = [name for name in PAGES if not name.startswith(LIBRARY)]
AUDITED += [f"{LIBRARY}model.html", f"{LIBRARY}inference.html", SOURCE_LISTING]
# Between them these have every component, so they are also audited wide and in the dark.
EACH_KIND_OF_PAGE = {
    *("book/intro.html", "book/planner.html", "book/scorecard.html", "book/course.html"),
    *("studies/mq-zhyperwrite.html", "book/labs/lab-3-group-commit.html", "search.html"),
    *("book/reference/scenarios.html", f"{LIBRARY}model.html", SOURCE_LISTING),
}
PHONE = {"width": 390, "height": 844}
MAX_COMPRESSED_BYTES = 2_000_000
# Dollars around LaTeX, a LaTeX command, a MyST role or directive, a template, a missing number.
UNRENDERED = re.compile(r"\$[^$\n]*[\\_^=][^$\n]*\$|\\[a-z]{3,}|\{[a-z:]+\}|\{\{|:::|\bnan\b")
# An audit's time grows with the page, so this keeps three rows of each make in a table.
DROP_REPEATED_ROWS = """() => {
  const make = row => [row, ...row.querySelectorAll("*")]
    .map(part => [part.tagName, part.className, part.style?.cssText, !part.textContent]).join();
  for (const body of document.querySelectorAll("article tbody"))
    for (const alike of Map.groupBy(body.rows, make).values())
      alike.slice(3).forEach(row => row.remove());
}"""
# These rules are the slowest, and a page repeats a few colours thousands of times. So they are
# given two pieces of text for each pairing of a style with the backgrounds behind it.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
AXE = Axe().axe_script
AUDIT = """async ([scope, options]) => {
  const { passes, violations } = await axe.run(scope, options);
  if (!passes.length) throw new Error(`nothing in ${scope} was audited`);
  return violations;
}"""
MARK_EACH_LOOK = """() => {
  for (const old of document.querySelectorAll("[data-sampled]")) delete old.dataset.sampled;
  const behind = element => {
    if (!element) return "";
    const { backgroundColor, opacity } = getComputedStyle(element);
    const isClear = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1";
    return behind(element.parentElement) + (isClear ? "" : backgroundColor + opacity);
  };
  const look = element => {
    const { color, fontSize, fontWeight, textDecorationLine } = getComputedStyle(element);
    const tags = [element.tagName, element.parentElement.tagName];
    return [tags, color, fontSize, fontWeight, textDecorationLine, behind(element)].join();
  };
  const hasWords = node => node.nodeType === Node.TEXT_NODE && /\\w\\w/.test(node.data);
  const texts = [...document.querySelectorAll("body *")]
    .filter(element => [...element.childNodes].some(hasWords) && element.checkVisibility());
  for (const alike of Map.groupBy(texts, look).values())
    for (const element of alike.slice(0, 2))
      (element.closest("a") ?? element).toggleAttribute("data-sampled", true);
}"""


@functools.cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@functools.cache
def anchors(path):
    return {element["id"] for element in parsed(path).select("[id]")}


@functools.cache
def compressed_bytes(path):
    return len(gzip.compress(path.read_bytes()))


def grave_violations(tab, scope):
    """Audit the colours of the whole page, and everything else within `scope`."""
    # Unfolded code fades in, and its contrast means nothing until it has.
    tab.evaluate("document.getAnimations().forEach(animation => animation.finish())")
    # With `preload`, axe fetches the theme's imported style sheet from the wrong folder.
    options = {"resultTypes": ["violations"], "preload": False}
    others = options | {"rules": {rule: {"enabled": False} for rule in COLOUR_RULES}}
    tab.evaluate(MARK_EACH_LOOK)
    found = tab.evaluate(AUDIT, [scope, others])
    found += tab.evaluate(AUDIT, ["[data-sampled]", options | {"runOnly": COLOUR_RULES}])
    return [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


@pytest.mark.parametrize("name", [*AUDITED, "search.html", "genindex.html", "py-modindex.html"])
def test_a_page_is_light_accessible_and_fits_a_phone(visit, site, name):
    visit.tab.set_viewport_size(PHONE)
    tab = visit.open(name)
    assert tab.evaluate("[...document.images].filter(i => !i.naturalWidth).map(i => i.src)") == []
    weight = sum(compressed_bytes(site / file) for file in visit.loaded)
    assert weight <= MAX_COMPRESSED_BYTES

    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert tab.get_attribute("html", "data-theme") == "light"
    # The theme lets the article scroll inside the page, so the page's width alone proves little.
    for box in ("html", ".bd-article-container"):
        assert tab.eval_on_selector(box, "box => box.scrollWidth - box.clientWidth") <= 1, box
    spilling = "cells => cells.filter(c => c.scrollWidth > c.clientWidth + 1).map(c => c.innerText)"
    assert tab.eval_on_selector_all("article td:first-child", spilling) == []
    tab.evaluate(DROP_REPEATED_ROWS)
    tab.evaluate(AXE)
    # The menus for a phone are the same on every page, so one page's audit stands for all.
    assert grave_violations(tab, "html" if name == PAGES[0] else ".bd-article-container") == []

    if name not in EACH_KIND_OF_PAGE:
        return
    tab.set_viewport_size({"width": 1280, "height": 900})
    tab.emulate_media(color_scheme="dark")
    tab.wait_for_selector("html[data-theme=dark]")
    assert grave_violations(tab, "html") == []


@pytest.mark.parametrize("name", [*PAGES, SOURCE_LISTING])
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


@pytest.mark.parametrize("page", library_pages(), ids=lambda path: path.stem)
def test_a_library_page_lists_every_public_name(site, page):
    listed = anchors(site / f"{LIBRARY}{page.stem}.html")
    for module in listed_modules(page):
        names = __import__(module, fromlist=["__all__"]).__all__
        assert {f"{module}.{name}" for name in names} <= listed


def test_a_signature_links_to_its_types_and_its_source(site):
    signature = parsed(site / f"{LIBRARY}model.html").find(id="ziolab.model.Logger")
    assert {link["href"] for link in signature.select("a")} >= {
        "paths.html#ziolab.paths.LogLayout",
        "paths.html#ziolab.paths.Path",
        "../../../_modules/ziolab/model/loggers.html#Logger",
    }


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_linked_signature_is_readable(visit, scheme):
    visit.tab.emulate_media(color_scheme=scheme)
    tab = visit.open(f"{LIBRARY}model.html#ziolab.model.run_log")
    rules = {"runOnly": ["color-contrast"], "preload": False}
    found = Axe().run(tab, context="dt:target", options=rules).response
    assert found["passes"] and found["violations"] == []
