"""Search, the phone menu, explorers, the scorecard and downloads, used as a reader would."""

import io
import json
import re
import shutil
import subprocess

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from printed import broken_links

from ziolab.notebook.outputs import DIGEST_TEXT
from ziolab.notebook.tables import VERDICTS
from ziolab.resources import studies_dir
from ziolab.runner.notebooks import read_notebook
from ziolab.validation import STUDY_IDS, load_recorded, verdict_counts
from ziolab.website.building import toc_pages
from ziolab.website.pdf import PDF_NAME


def test_the_top_of_the_site_leads_to_the_introduction(visit):
    visit.tab.goto(visit.site_url)
    visit.tab.wait_for_url("**/book/intro.html")


@pytest.mark.parametrize(
    "word, study", [("zHyperWrite", "mq-zhyperwrite"), ("stripes", "db2-striping")]
)
def test_search_puts_a_features_chapter_first_with_its_prose(visit, site, word, study):
    tab = visit.open("book/intro.html")
    tab.locator("button.search-button__button:visible").first.click()
    tab.locator("input[name=q]:visible").first.fill(word)
    tab.keyboard.press("Enter")
    tab.wait_for_url(f"**/search.html?q={word}")
    first = tab.locator("#search-results li").first
    expect(first.locator("a")).to_have_attribute("href", re.compile(f"studies/{study}.html"))
    snippet = first.locator(".context").text_content().strip(". ")
    page = BeautifulSoup((site / f"studies/{study}.html").read_bytes(), "html.parser")
    assert len(snippet) > 100
    assert snippet in " ".join(paragraph.text for paragraph in page.select("article p"))


def test_on_a_phone_a_wide_table_says_so_and_keeps_its_first_column_and_verdict_in_view(visit):
    visit.tab.set_viewport_size({"width": 390, "height": 844})
    tab = visit.open("studies/mq-zhyperwrite.html")
    tab.get_by_text("The verdicts on the report's headlines").click()
    table = tab.locator(".ziolab-table", has_text="headlines and costs")
    expect(table.locator(".table-cue")).to_be_visible()
    verdict = table.locator("td.verdict").first.bounding_box()
    assert verdict["x"] + verdict["width"] <= 390
    left = table.locator("td").first.bounding_box()["x"]
    assert (
        table.locator(".table-scroll").evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 0
    )
    assert table.locator("td").first.bounding_box()["x"] == pytest.approx(left, abs=1)
    tab.set_viewport_size({"width": 1400, "height": 900})
    expect(table.locator(".table-cue")).to_be_hidden()


def test_the_phone_menu_opens(visit):
    visit.tab.set_viewport_size({"width": 390, "height": 844})
    tab = visit.open("book/intro.html")
    link = tab.locator(".bd-sidebar-primary a[href$='sas-zhpf.html']")
    expect(link).not_to_be_in_viewport()
    tab.locator("button.primary-toggle:visible").first.click()
    link.click()
    tab.wait_for_url("**/sas-zhpf.html")


def shown_values(explorer):
    rows = explorer.evaluate(
        "e => [...e.querySelectorAll('tbody tr')].map(r => [...r.cells].map(c => c.textContent))"
    )
    cells = (text for row in rows for text in row[1:] if text != "–")
    return [float(text.replace(",", "").replace("−", "-")) for text in cells]


def stored_mean_sizes(study):
    """What the library gave for each explorer's grid, as nbval checks it."""
    cells = read_notebook(studies_dir() / f"{study}.ipynb").cells
    outputs = (output.get("data", {}) for cell in cells for output in cell.get("outputs", []))
    digests = "\n".join(data.get(DIGEST_TEXT, "") for data in outputs)
    return list(map(float, re.findall(r"^y: .*mean size (\S+),", digests, re.MULTILINE)))


@pytest.mark.parametrize("study", STUDY_IDS)
def test_each_slider_shows_the_values_that_the_library_gave(visit, study):
    explorers = visit.open(f"studies/{study}.html").locator(".explorer").all()
    assert explorers
    for explorer, mean_size in zip(explorers, stored_mean_sizes(study), strict=True):
        chart = json.loads(explorer.locator("script").text_content())
        data = chart["spec"]["layer"][0].get("data") or chart["spec"]["data"]
        grid = pd.read_csv(io.StringIO(data["values"]), dtype={"series": str}).dropna(subset="y")
        assert grid["y"].abs().mean() == pytest.approx(mean_size, rel=1e-3)
        grid["order"] = grid["series"].map(chart["series"].index)
        positions = [slider["start"] for slider in chart["sliders"]]
        for number, slider in enumerate(explorer.locator("input").all()):
            stops, seen = chart["sliders"][number]["stops"], set()
            start = positions[number]
            for position in (0, len(stops) - 1, start):
                positions[number] = position
                slider.fill(str(position))
                expect(explorer).to_have_attribute("data-positions", ",".join(map(str, positions)))
                expect(explorer.locator("label strong").nth(number)).to_have_text(stops[position])
                chosen = grid[(grid.filter(regex=r"^s\d") == positions).all(axis=1)]
                expected = list(chosen.sort_values(["x", "order"])["y"])
                assert shown_values(explorer) == pytest.approx(expected, rel=1e-3)
                readout = chart["readouts"][",".join(map(str, positions))]
                expect(explorer.locator(".explorer-readout")).to_have_text(readout)
                seen.add(explorer.locator(".explorer-chart svg").inner_html())
            assert len(seen) > 1, f"{chart['sliders'][number]['label']} moves nothing"


def test_an_explorer_shows_a_value_on_hover(visit):
    tab = visit.open("studies/mq-zhyperwrite.html")
    explorer = tab.locator(".explorer").first
    explorer.locator(".mark-symbol.role-mark").last.locator("path").first.hover(force=True)
    expect(tab.locator("#vg-tooltip-element")).to_contain_text(f"{shown_values(explorer)[0]:.3g}")


def test_an_explorer_fits_its_box_after_the_window_changes(visit):
    tab = visit.open("studies/db2-striping.html")
    for width in (390, 1300):
        tab.set_viewport_size({"width": width, "height": 900})
        tab.wait_for_timeout(1000)  # The theme slides its sidebars in and out.
        box, drawing = (
            tab.locator(".explorer-chart").first,
            tab.locator(".explorer-chart svg").first,
        )
        assert drawing.bounding_box()["width"] == pytest.approx(box.bounding_box()["width"], abs=2)


def test_an_explorer_works_from_a_file_and_prints_as_a_picture(browser, site):
    with browser.new_page() as tab:
        tab.goto((site / "studies/db2-striping.html").as_uri())
        explorer = tab.locator(".explorer.ready").first
        expect(explorer.locator(".explorer-chart svg")).to_be_visible(timeout=30_000)
        expect(explorer.locator("img")).to_be_hidden()
        tab.emulate_media(media="print")
        expect(explorer.locator("img")).to_be_visible()


def test_the_scorecard_filters_to_the_rows_of_its_download(visit):
    tab = visit.open("book/scorecard.html")
    scorecard = tab.locator(".scorecard", has=tab.locator("a[href$='scorecard.csv']"))
    with tab.expect_download() as download:
        scorecard.locator("a[download]").click()
    rows = pd.read_csv(download.value.path())
    assert set(rows["source"]) == set(STUDY_IDS)
    for menu, column, value in (
        ("study", "source", "sas-zhpf"),
        ("basis", "basis", "recomputed"),
        ("verdict", "verdict", "disagrees"),
    ):
        scorecard.locator(f"select[name={menu}]").select_option(value)
        rows = rows[rows[column] == value]
        assert scorecard.locator("tr:visible code").all_text_contents() == list(rows["id"])
    scorecard.locator("input").fill("no such words")
    expect(scorecard.get_by_role("status")).to_contain_text("0 of")


def test_the_scorecards_filters_give_the_chapters_counts_and_live_in_the_address(visit):
    tab = visit.open("book/scorecard.html")
    scorecard, recorded = tab.locator(".scorecard").first, load_recorded()[0]
    scorecard.locator("select[name=basis]").select_option("predicted")
    for study in STUDY_IDS:
        scorecard.locator("select[name=study]").select_option(study)
        for verdict, count in verdict_counts(recorded[recorded["source"] == study]).items():
            scorecard.locator("select[name=verdict]").select_option(verdict)
            expect(scorecard.get_by_role("status")).to_have_text(re.compile(f"^{count} of"))
    scorecard.locator("input").fill("insert & more")
    expect(tab).to_have_url(re.compile(r"basis=predicted&.*words=insert\+%26\+more"))

    visit.open("book/scorecard.html?study=mq-zhyperwrite&basis=gone&words=dual.4mb-bypass")
    (row,) = scorecard.locator("tbody tr:visible").all()
    expect(row).to_contain_text("Appendix A")
    row.get_by_text("The cell that judged it").click()
    tab.wait_for_url("**/studies/mq-zhyperwrite.html#scoring")


def test_back_restores_the_filter_before(visit):
    tab = visit.open("book/scorecard.html")
    status, menu = tab.get_by_role("status").first, tab.locator("select[name=verdict]").first
    menu.select_option("disagrees")
    disagreeing = status.text_content()
    menu.select_option("agrees")
    tab.go_back()
    expect(menu).to_have_value("disagrees")
    expect(status).to_have_text(disagreeing)


def test_every_count_and_verdict_links_to_the_rows_that_give_it(visit, site):
    tab = visit.open("book/scorecard.html")
    follow = """([query, table]) => {
      history.replaceState(null, "", `?${query}`);
      dispatchEvent(new PopStateEvent("popstate"));
      const rows = document.querySelectorAll(".scorecard")[table].querySelectorAll("tbody tr");
      return [...rows].filter(row => !row.hidden).map(row => row.dataset.verdict);
    }"""
    for name in ["book/intro", "book/scorecard", *(f"studies/{study}" for study in STUDY_IDS)]:
        page = BeautifulSoup((site / f"{name}.html").read_bytes(), "html.parser")
        links = page.select("a[data-filter]")
        assert len(links) > 3, name
        for link in links:
            query = link["href"].partition("scorecard.html?")[2]
            found = tab.evaluate(follow, [query, int(query.startswith("checks-"))])
            assert len(found) == (int(link.text) if link.text.isdigit() else 1), link
            assert link.text not in VERDICTS or found == [link.text], link


@pytest.mark.parametrize("word, page", [("install", "run-this-book"), ("distance", "distance")])
def test_search_puts_the_page_for_a_task_first(visit, word, page):
    results = visit.open(f"search.html?q={word}").locator("#search-results li")
    expect(results.first.locator("a")).to_have_attribute("href", re.compile(f"book/{page}.html"))
    expect(results.first.locator(".context")).to_be_visible()
    assert "Show the code" not in " ".join(results.all_text_contents())


def test_a_link_into_a_folded_box_opens_it(visit):
    tab = visit.open("studies/sas-zhpf.html#littles-law")
    expect(tab.get_by_text("A café that serves")).to_be_in_viewport()
    assert tab.locator("details.fold[open]").count() == 1


@pytest.mark.parametrize("study", STUDY_IDS)
def test_a_chapter_offers_its_own_notebook_and_says_how_to_run_it(visit, study, tmp_path):
    box = visit.open(f"studies/{study}.html").locator(".rerun")
    expect(box.locator("a[href$='run-this-book.html']")).to_be_visible()
    with visit.tab.expect_download() as download:
        box.locator("a.download").click()
    download.value.save_as(offered := tmp_path / download.value.suggested_filename)
    committed = studies_dir() / offered.name
    assert set(code(committed)) <= set(code(offered))
    assert list(broken_links(offered)) == []


def code(path):
    return [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code"]


def test_the_copy_button_gives_python_that_runs(visit):
    visit.tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab = visit.open("book/reference/library/solvers.html")
    example = tab.locator(".highlight", has_text="erlang_c(")
    example.first.hover()
    example.first.locator(".copybtn").click()
    copied = visit.tab.evaluate("navigator.clipboard.readText()")
    assert ">>>" not in copied and "erlang_c(" in copied.splitlines()[-1]
    exec(copied, {})


def test_the_pdf_has_every_page_and_its_pictures(site):
    def letters(text):
        return re.sub(r"\W", "", text)

    pdf = site / PDF_NAME
    if not shutil.which("pdftotext"):
        pytest.skip("reading the PDF needs poppler: on Debian, run `apt-get install poppler-utils`")
    text = letters(subprocess.check_output(["pdftotext", pdf, "-"], text=True))
    for path in toc_pages():
        is_notebook = path.suffix == ".ipynb"
        source = read_notebook(path).cells[0].source if is_notebook else path.read_text("utf-8")
        assert letters(re.search("^# (.*)", source, re.MULTILINE)[1]) in text, path.name
    cover = subprocess.check_output(["pdftotext", "-l", "1", pdf, "-"], text=True)
    assert cover.count("Glossary") == 1
    pictures = subprocess.check_output(["pdfimages", "-list", pdf], text=True).count(" image ")
    assert pictures >= len(list(site.glob("_images/*.png")))
