"""The moving pictures, by keyboard, by touch, on paper and in JupyterLab."""

import json
import re
import socket
import subprocess
import sys
import time
import urllib.request

import nbformat
import pytest
from playwright.sync_api import expect

from ziolab.runner.notebooks import KERNEL_METADATA
from ziolab.validation import STUDY_IDS

PAGES = ["book/intro.html", *(f"studies/{study}.html" for study in STUDY_IDS)]
EVERY_SCENE = """picture => {
  const { scenes } = JSON.parse(picture.querySelector("script").textContent);
  const form = picture.querySelector("form");
  return Object.entries(scenes).filter(([name, scene]) => {
    name.split(",").forEach((position, n) => { form.elements[`control${n}`].value = position; });
    form.dispatchEvent(new Event("input"));
    const now = picture.querySelector(".moving-now");
    return picture.querySelector(".moving-notice").textContent !== scene.notice
      || picture.scrollWidth > picture.clientWidth
      || now.scrollHeight > now.clientHeight + 1
      || /NaN|undefined/.test(picture.querySelector(".moving-stage").innerHTML);
  }).map(([name]) => name);
}"""


def moment(picture):
    return float(picture.locator("[name=time]").input_value())


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_with_a_picture_whose_every_scene_fits_a_phone(visit, name):
    picture = visit.open(name).locator(".moving").first
    expect(picture.locator(".moving-stage")).to_be_in_viewport()
    visit.tab.set_viewport_size({"width": 390, "height": 844})
    assert picture.evaluate(EVERY_SCENE) == []
    expect(picture.locator("img")).to_be_hidden()
    visit.tab.emulate_media(media="print")
    expect(picture.locator("img")).to_be_visible()
    expect(picture.locator("[name=play]")).to_be_hidden()


def test_it_plays_by_itself_unless_motion_is_reduced_and_can_be_paused(visit):
    picture = visit.open("book/intro.html").locator(".moving")
    still = moment(picture)
    visit.tab.wait_for_timeout(300)
    assert moment(picture) == still

    visit.tab.emulate_media(reduced_motion="no-preference")
    visit.open("book/intro.html")
    expect(picture.locator(".moving-clock")).to_have_text(re.compile(r"^[1-9]\d\d µs"))
    picture.get_by_role("button", name="Pause").press("Enter")
    paused = moment(picture)
    visit.tab.wait_for_timeout(300)
    assert moment(picture) == paused


def test_each_step_shows_the_commits_of_the_trace(visit):
    picture = visit.open("book/intro.html").locator(".moving")
    picture.get_by_label("Commits a second").press("ArrowRight")
    scene = json.loads(picture.locator("script").text_content())["scenes"]["3,2,0"]
    picture.locator("[name=time]").press("Home")
    for _ in range(12):
        before = moment(picture)
        picture.get_by_label("Step on").press("Space")
        assert (now := moment(picture)) > before
        runs = [(arrival, *scene["writes"][write][:2]) for arrival, write in scene["commits"]]
        assert picture.locator("circle.waiting").count() == sum(a <= now < s for a, s, _ in runs)
        assert picture.locator("circle.writing").count() == sum(s <= now < e for _, s, e in runs)
    picture.get_by_label("Step back").press("Space")
    assert moment(picture) == before


def test_a_finger_drags_the_mirror_and_reads_a_value_from_a_curve(browser, site_url):
    phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
    with browser.new_page(**phone, reduced_motion="reduce") as tab:
        tab.goto(f"{site_url}book/intro.html")
        tab.locator(".mirror").scroll_into_view_if_needed()
        box, screen = tab.locator(".mirror").bounding_box(), tab.context.new_cdp_session(tab)
        for kind, shift in [("touchStart", 0), *(("touchMove", x) for x in (30, 70, 130))]:
            finger = {"x": box["x"] + 20 + shift, "y": box["y"] + 20}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(tab.locator(".moving-slider").last).to_contain_text("100 km")

        tab.goto(f"{site_url}studies/mq-zhyperwrite.html")
        explorer = tab.locator(".explorer.ready")
        explorer.locator(".mark-symbol.role-mark").last.locator("path").first.tap(force=True)
        expect(explorer.locator(".explorer-picked")).to_contain_text("Message size (KB): 2.")


@pytest.fixture
def jupyter_lab(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = [f"--port={port}", "--ip=127.0.0.1", "--IdentityProvider.token=test", "--allow-root"]
    options += [
        f"--LabApp.{name}_dir={tmp_path / name}" for name in ("workspaces", "user_settings")
    ]
    options += ["--no-browser", "--LabApp.news_url=None"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *options], cwd=tmp_path) as server:
        try:
            while server.poll() is None:
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/api").close()
                    break
                except OSError:
                    time.sleep(0.3)
            yield f"http://127.0.0.1:{port}/lab/tree/page.ipynb?token=test"
        finally:
            server.terminate()


def test_in_jupyterlab_the_opening_picture_moves_and_follows_an_edit(
    browser, tmp_path, jupyter_lab
):
    first = """
from ziolab.figures.moving import open_with, redraw_opening
from ziolab.paths import Stage
from ziolab.studies.mq_zhyperwrite import opening
open_with(opening.picture())"""
    edit = "redraw_opening(opening.picture(write=lambda values, test: Stage('s', 'storage', 777)))"
    cells = [nbformat.v4.new_code_cell(source) for source in (first, edit)]
    nbformat.write(
        nbformat.v4.new_notebook(cells=cells, metadata=KERNEL_METADATA), tmp_path / "page.ipynb"
    )
    with browser.new_page(viewport={"width": 1280, "height": 1200}) as tab:
        tab.goto(jupyter_lab)
        expect(tab.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        tab.locator(".jp-Cell .cm-content").first.press("Shift+Enter")
        panel = tab.locator(".moving-panel").first
        expect(panel).to_contain_text("Metro Mirror", timeout=90_000)
        near = panel.text_content()
        tab.get_by_label("Distance").press("End")
        expect(panel).not_to_have_text(near)
        tab.locator(".jp-Cell .cm-content").nth(1).press("Shift+Enter")
        expect(panel).to_contain_text("777 µs", timeout=60_000)
        assert tab.locator(".moving").count() == 1
