"""JupyterLite installs the wheel and simulates a log. `make check-pyodide` tests the other half."""

import json
import mimetypes

from bs4 import BeautifulSoup
from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_VERSION
from local_pyodide import local_distribution
from playwright.sync_api import expect

from ziolab.resources import project_root
from ziolab.website import lite
from ziolab.website.building import toc_notebooks
from ziolab.website.fetching import PYODIDE

PATIENCE_MS = 180_000
SIMULATE = """
from ziolab.paths import Either, Stage
from ziolab.solvers import ClosedLoad, LogWriter, simulate, trace
write = LogWriter(Either(0.99, Stage("w", "v", 200, 5, 0.3), Stage("stall", "v", 4000)), 0, 16)
load = ClosedLoad(20, 2000, 5000)
answer = f"{simulate(write, load).commits_per_s:.2f} {trace(write, load, commits=9).writes.pages}"
"""
SHOW = """
from ziolab.figures.widgets import sliders_widget
print(answer, get_ipython().kernel.get_parent()["content"]["allow_stdin"])
sliders_widget([dict(stops=["a", "b"], start=1, label="x")], lambda at: (b"", f"Slider at {at}"))
"""


def test_each_notebook_has_a_button_that_opens_it_with_the_library(site):
    for path in toc_notebooks():
        page = site / path.relative_to(project_root()).with_suffix(".html")
        box = BeautifulSoup(page.read_bytes(), "html.parser").select_one(".rerun")
        address, _, place = box.find("a", string="Run it in your browser")["href"].partition(
            "?path="
        )
        assert (page.parent / address).is_file() and "own distribution" in box.text
        assert place.endswith(f"/{path.name}") and ("/student/" in place) == ("labs" in path.parts)
        cells = json.loads((site / lite.FOLDER / "files" / place).read_bytes())["cells"]
        code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        assert code[0] == lite.INSTALL_CELL


def test_the_kernel_and_the_planner_run_one_release_of_pyodide():
    assert f"pyodide@{PYODIDE_VERSION}" == PYODIDE


def test_it_installs_the_wheel_simulates_and_keeps_an_edit(browser, site_url):
    files, refused = local_distribution(), []

    def answer(route):
        name = route.request.url.removeprefix(f"{PYODIDE_CDN_URL}/")
        if name not in files:
            refused.append(name)
            return route.abort()
        headers = {"Access-Control-Allow-Origin": "*"}
        route.fulfill(body=files[name], content_type=mimetypes.guess_type(name)[0], headers=headers)

    with browser.new_context() as context:
        context.route(lambda url: not url.startswith(site_url), answer)
        tab = context.new_page()
        tab.goto(site_url + "book/labs/lab-3-group-commit.html")
        tab.locator(".rerun").get_by_role("link", name="Run it in your browser").click()
        tab.get_by_text("Python (Pyodide) | Idle").wait_for(timeout=PATIENCE_MS)
        cell = tab.locator(".jp-CodeCell").first
        cell.locator(".cm-content").click()
        tab.keyboard.press("Control+End")
        tab.keyboard.insert_text(SIMULATE + SHOW)
        tab.keyboard.press("Control+Enter")
        exec(SIMULATE, native := {})
        expect(cell.locator(".jp-InputPrompt")).to_have_text("[1]:", timeout=PATIENCE_MS)
        expect(cell.locator(".jp-OutputArea")).to_contain_text(f"{native['answer']} True")
        expect(cell.locator(".jp-OutputArea")).to_contain_text("Slider at [1]", timeout=30_000)

        expect(tab.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0, timeout=30_000)
        tab.reload()
        expect(cell).to_contain_text("sliders_widget", timeout=PATIENCE_MS)
    assert [name for name in refused if not name.endswith("/favicon.ico")] == []
