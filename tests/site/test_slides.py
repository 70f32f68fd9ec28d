"""The lecture slides, in a real browser."""

import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from playwright.sync_api import expect

DECKS = [f"book/slides/week-{week}.html" for week in (1, 2, 3, 4)]
PHONE = {"width": 390, "height": 700}
# A figure gives way to the words, so too many words may shrink it and spill nothing.
FAULTS_OF_LAYOUT = """() => Reveal.getSlides().flatMap((slide, index) => {
  Reveal.slide(index);
  const box = selector => slide.querySelector(selector).getBoundingClientRect();
  const [content, words, faults] = [box(".content"), box(".words"), []];
  if (!content.height) faults.push("is not shown");
  if (words.top < content.top - 1 || words.bottom > content.bottom + 1) faults.push("is too tall");
  for (const part of slide.querySelectorAll(".frame, .words, .math.block"))
    if (part.scrollWidth > part.clientWidth + 1) faults.push("is too wide");
  if (box(".frame").bottom > innerHeight + 1) faults.push("runs off the screen");
  if (slide.querySelector(".moving") && box(".moving").height > content.height + 1)
    faults.push("has too tall a moving picture");
  for (const image of slide.querySelectorAll("img:not(.moving-still)")) {
    const drawn = Math.min(image.width, image.height * image.naturalWidth / image.naturalHeight);
    if (!(drawn > Reveal.getConfig().width / 2)) faults.push("has a small or broken figure");
  }
  return faults.map(fault => `slide ${index + 1} ${fault}`);
})"""
TEXT_HEIGHT_PX = """() => Reveal.getScale()
  * parseFloat(getComputedStyle(Reveal.getCurrentSlide().querySelector(".words")).fontSize)"""


def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def open_deck(visit, name):
    tab = visit.open(name)
    tab.wait_for_selector(".reveal.ready")
    return tab


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_a_projector_and_a_phone(visit, name):
    tab = open_deck(visit, name)
    assert tab.evaluate("Reveal.getTotalSlides()") >= 14
    assert tab.evaluate(FAULTS_OF_LAYOUT) == []

    tab.set_viewport_size(PHONE)
    tab.wait_for_selector("html.upright")
    assert tab.evaluate(FAULTS_OF_LAYOUT) == []
    assert tab.evaluate(TEXT_HEIGHT_PX) >= 16


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_has_notes_and_every_figure_a_description_and_a_credit(site, name):
    deck = parsed(site / name)
    assert deck.select("img") and deck.select("math")
    for slide in deck.select("section"):
        assert len(slide.select_one("aside.notes").text.split()) > 30, slide.text
        assert not re.search(r"[${}\\]", slide.text) and not slide.select("merror"), slide.text
        for image in slide.select("img"):
            assert image["alt"] and "Figure" in slide.select_one(".credits a").text


def test_every_link_leads_somewhere_in_the_site(site):
    links = {link["href"] for name in DECKS for link in parsed(site / name).select("a[href]")}

    def leads_somewhere(url):
        target = site / "book/slides" / (url.path or "week-1.html")
        return target.is_file() and (
            not url.fragment or f'id="{url.fragment}"' in target.read_text(encoding="utf-8")
        )

    assert "../course.html" in links
    assert [link for link in links if not leads_somewhere(urlsplit(link))] == []
    assert "Hakim El Hattab" in (site / "_static/reveal/LICENSE").read_text(encoding="utf-8")


def test_the_speakers_view_follows_the_slides_from_a_file_with_no_network(browser, site):
    with browser.new_context(offline=True) as context:
        requests, errors = [], []
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        tab = context.new_page()
        tab.goto((site / DECKS[0]).as_uri() + "#/4")
        tab.wait_for_selector(".reveal.ready")
        with tab.expect_popup() as opened:
            tab.keyboard.press("s")
        preview = opened.value.frame_locator("#current-slide iframe").locator("section.present h2")
        notes = opened.value.locator(".speaker-controls-notes .value")
        for slide in parsed(site / DECKS[0]).select("section")[4:6]:
            expect(preview).to_have_text(slide.h2.text, timeout=15_000)
            expect(notes).to_contain_text(slide.select("aside p")[1].text)
            tab.keyboard.press("ArrowRight")
        opened.value.set_viewport_size(PHONE | {"height": 400})
        panel = opened.value.locator("#speaker-controls")
        assert panel.bounding_box()["width"] == PHONE["width"]
        assert panel.evaluate("box => (box.scrollTop = 99, box.scrollTop)") > 0
        tab.keyboard.press("ArrowRight")
        expect(panel).to_have_js_property("scrollTop", 0)
    assert [url for url in requests if not url.startswith(site.as_uri())] == [] == errors


def test_a_handout_has_a_page_for_each_slide_and_is_accessible(visit, site):
    slides = len(parsed(site / DECKS[1]).select("section"))
    tab = visit.open(f"{DECKS[1]}?print-pdf")
    expect(tab.locator(".pdf-page")).to_have_count(slides)
    assert len(re.findall(rb"/Type /Page\b", tab.pdf(prefer_css_page_size=True))) == slides
    expect(tab.locator(".part:visible").first).to_have_text("After the lab")

    # Only this view shows every slide at once, and axe passes over what is hidden.
    found = Axe().run(tab, options={"resultTypes": ["violations"], "preload": False}).response
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in found["violations"]] == []
