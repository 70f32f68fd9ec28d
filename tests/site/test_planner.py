"""The planner on its page gives the command's answers, and keeps the reader's data in the tab."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ziolab.resources import data_dir, project_root
from ziolab.website.planner.page import FOLDER, MOST_FILE_BYTES

PAGE = "book/planner.html"
EXAMPLES = data_dir() / "examples"
CLOCK_CHANGE = project_root() / "tests/planning/cases/clock-change.csv"
BUTTONS = {"plan": "Make the plan", "capacity": "Study the capacity"}
PATIENCE_MS = 180_000
DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class Reader:
    def __init__(self, context, site_url):
        self.tab, self.requests, self.faults = context.new_page(), [], []
        context.on("request", self._note)
        self.tab.on("pageerror", self.faults.append)
        self.tab.goto(site_url + PAGE)

    def _note(self, request):
        if not request.url.startswith(("blob:", "data:")):
            self.requests.append(request)

    def field(self, key):
        return self.tab.locator(f'[id="field-{key}"]')

    def fault(self, key):
        return self.tab.locator(f'[id="fault-{key}"]')

    def press(self, name):
        self.tab.get_by_role("button", name=name).click()

    def enter(self, values):
        self.tab.evaluate("document.querySelectorAll('form details').forEach(d => d.open = true)")
        for key, value in values.items():
            is_menu = self.field(key).evaluate("field => 'options' in field")
            (self.field(key).select_option if is_menu else self.field(key).fill)(value)

    def wait(self):
        expect(self.tab.locator(".planner-cancel")).to_be_hidden(timeout=PATIENCE_MS)

    def ask(self, question):
        self.press(BUTTONS[question])
        self.wait()

    def download(self, kind):
        with self.tab.expect_download() as download:
            self.tab.locator(f"[data-download={kind}]").click()
        return Path(download.value.path()).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def loaded(browser, site_url):
    """One tab, which has asked its first question and then lost its network."""
    with browser.new_context(reduced_motion="reduce") as context:
        reader = Reader(context, site_url)
        assert [each.url for each in reader.requests if FOLDER in each.url] == []
        reader.ask("plan")
        assert len([each for each in reader.requests if FOLDER in each.url]) > 1
        assert {(each.method, each.url[: len(site_url)]) for each in reader.requests} == {
            ("GET", site_url)
        }
        context.set_offline(True)
        yield reader


@pytest.fixture
def offline(loaded, site_url):
    loaded.requests.clear()
    loaded.press("Clear")
    yield loaded
    # Chromium asks for the icon again whenever the address changes.
    assert {each.url for each in loaded.requests} <= {f"{site_url}_static/favicon.svg"}
    assert loaded.faults == []


@pytest.fixture
def fresh(browser, site_url):
    with browser.new_context() as context:
        yield Reader(context, site_url)


def command(folder, *words):
    line = [sys.executable, "-m", "ziolab", *map(str, words)]
    return subprocess.run(line, cwd=folder, capture_output=True, encoding="utf-8")


def assert_same_answer(reader, folder, *words):
    done = command(folder, *words, "--html", "page.html", "--format", "json")
    assert done.returncode == 0, done.stderr
    reader.wait()
    # The two platforms' exponentials may differ in their last bit, and so round the other way.
    nearly = json.loads(done.stdout, parse_float=lambda text: pytest.approx(float(text), rel=2e-5))
    assert json.loads(reader.download("figures")) == nearly
    assert reader.download("page") == (folder / "page.html").read_text(encoding="utf-8")
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "question, scenario, reports",
    [
        ("plan", "mq-dual.yml", []),
        ("plan", "db2-local.yml", ["db2-omegamon.txt", "igw289i.txt"]),
        ("plan", "mq-mirrored.yml", ["mq-before.csv"]),
        ("capacity", "db2-mirrored.yml", ["db2-table.csv"]),
        ("capacity", "mq-mirrored.yml", [CLOCK_CHANGE]),
    ],
)
def test_files_give_the_commands_answer(offline, tmp_path, question, scenario, reports):
    paths = [EXAMPLES / "reports" / name for name in reports]
    offline.field("scenario").set_input_files(EXAMPLES / scenario)
    offline.field("reports").set_input_files(paths)
    offline.press(BUTTONS[question])
    options = [word for path in paths for word in ("--report", path)]
    assert_same_answer(offline, tmp_path, question, EXAMPLES / scenario, *options)
    expect(offline.tab.locator(".planner-site")).to_be_hidden()


def test_the_form_gives_the_commands_answer_for_the_scenario_that_it_offers(offline, tmp_path):
    offline.press("Fill in a Db2 example")
    typed = {"name": 'Zürich: "#1" \\U', "mirror.distance_km": " 25,5", "change": "log.stripes=1"}
    offline.enter(typed)
    offline.ask("plan")
    (tmp_path / "scenario.yml").write_text(offline.download("scenario"), encoding="utf-8")
    words = shlex.split((tmp_path / "scenario.yml").read_text().splitlines()[1])[2:]
    assert words == ["plan", "scenario.yml", "--change", "log.stripes=1"]
    found = assert_same_answer(offline, tmp_path, *words)
    assert "25.5 km" in found["understood"][0]
    expect(offline.tab.locator(".planner-answer")).to_contain_text(
        f"Log write plan: {typed['name']}"
    )
    expect(offline.tab.locator(".planner-stale")).to_be_hidden()
    offline.enter({"mirror.distance_km": "30"})
    expect(offline.tab.locator(".planner-stale")).to_be_visible()


def test_a_hardware_file_takes_the_place_of_the_menu(offline, tmp_path):
    offline.press("Fill in a Db2 example")
    offline.field("scenario").set_input_files(shutil.copy(EXAMPLES / "own-hardware.toml", tmp_path))
    (tmp_path / "site.yml").write_text(offline.download("scenario"), encoding="utf-8")
    offline.ask("plan")
    expect(offline.tab.locator(".planner-answer")).to_contain_text("z16 with our own array")
    assert "hardware: own-hardware.toml\n" in (tmp_path / "site.yml").read_text()


def test_dropped_reports_are_charted_and_their_names_stay_text(offline, tmp_path):
    name = "<IMG SRC=X ONERROR=ALERT(1)>"
    day = (EXAMPLES / "reports/mq-day.csv").read_text().replace("MQP1", name)
    files = {"site.yml": (EXAMPLES / "mq-mirrored.yml").read_text(), "<b>day.csv": day}
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    offline.tab.evaluate(DROP, list(files.items()))
    offline.enter({"growth": "15 %", "select": f"{name}, MQP2"})
    offline.press(BUTTONS["capacity"])
    options = "--report", "<b>day.csv", "--growth", 15, "--select", name, "--select", "MQP2"
    assert_same_answer(offline, tmp_path, "capacity", "site.yml", *options)
    expect(offline.tab.locator(".chart polyline")).to_have_count(2)
    expect(offline.tab.locator(".chart .key").first).to_have_text(name)
    expect(offline.tab.locator(".planner :is(img, b)")).to_have_count(0)
    assert offline.tab.url.partition("#")[2] == "growth=15+%25"

    offline.tab.set_viewport_size({"width": 390, "height": 844})
    offline.tab.get_by_text("Every figure, the rules").click()
    box = offline.tab.locator(".bd-article-container")
    assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
    found = Axe().run(offline.tab, ".planner", {"preload": False}).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []


def test_bad_input_gets_the_commands_message_beside_its_field(offline, tmp_path):
    offline.press("Fill in a Db2 example")
    offline.enter({"cpu.ziips": "many"})
    offline.ask("plan")
    done = command(tmp_path, "plan", EXAMPLES / "db2-mirrored.yml", "--set", "cpu.ziips=many")
    message = offline.fault("cpu.ziips").inner_text()
    assert message and done.stderr.strip().endswith(f": {message}")
    expect(offline.field("cpu.ziips")).to_be_focused()
    expect(offline.tab.locator(".planner-result")).to_be_hidden()

    offline.enter({"cpu.ziips": "3"})
    shutil.copy(EXAMPLES / "reports/db2-table.csv", tmp_path / "log.csv")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/log.csv").write_text("subsystem,commits\nDB1,5\n")
    offline.field("reports").set_input_files([tmp_path / "log.csv", tmp_path / "other/log.csv"])
    offline.ask("capacity")
    shutil.copy(tmp_path / "other/log.csv", tmp_path / "log (2).csv")
    done = command(tmp_path, "read", "log (2).csv")
    assert done.stderr == f"error: {offline.fault('reports').inner_text()}\n"
    expect(offline.fault("cpu.ziips")).to_be_empty()


def test_a_question_can_be_cancelled_and_another_asked(offline):
    offline.press("Fill in a Db2 example")
    offline.press(BUTTONS["plan"])
    expect(offline.tab.get_by_role("status")).to_contain_text("weighing each option")
    expect(offline.tab.get_by_role("progressbar")).to_be_visible()
    with offline.tab.workers[0].expect_event("close"):
        offline.press("Cancel")
    expect(offline.tab.get_by_role("status")).to_contain_text("cancelled")
    offline.enter({"log.stripes": "17"})
    offline.ask("plan")
    expect(offline.fault("log.stripes")).to_contain_text("the limit is 16")


def test_a_file_that_is_too_large_is_refused_with_a_command_that_keeps_its_name(fresh, tmp_path):
    large = tmp_path / "it's $(a) month.csv"
    large.touch()
    os.truncate(large, MOST_FILE_BYTES + 1)
    fresh.field("reports").set_input_files(large)
    line = fresh.fault("reports").locator("code").inner_text()
    words = subprocess.check_output(f"printf '%s\\n' {line}", shell=True, text=True).splitlines()
    assert words == ["ziolab", "capacity", "scenario.yml", "--report", large.name]
    expect(fresh.tab.locator("#chosen-reports li")).to_have_count(0)
    assert [each for each in fresh.requests if FOLDER in each.url] == []


def test_the_address_keeps_the_form_but_no_report(fresh):
    fresh.press("Fill in an MQ example")
    expect(fresh.tab.locator("#chosen-reports")).to_contain_text("mq-day.csv")
    fresh.enter({"mirror.distance_km": "25", "name": "A & B = 100%"})
    assert "mq-day" not in fresh.tab.url and "?" not in fresh.tab.url
    fresh.press("Clear")
    fresh.tab.go_back()
    expect(fresh.field("mirror.distance_km")).to_have_value("25")
    fresh.tab.locator("#what-to-enter .headerlink").dispatch_event("click")
    fresh.tab.wait_for_url("**distance_km=25**")
    fresh.tab.reload()
    for key, value in {"log.product": "mq", "mirror.distance_km": "25"}.items():
        expect(fresh.field(key)).to_have_value(value)
    expect(fresh.field("name")).to_have_value("A & B = 100%")
    expect(fresh.tab.locator("#chosen-reports li")).to_have_count(0)
    assert fresh.faults == []


def test_the_page_may_not_reach_another_site(fresh, site_url):
    reach = """async url => {
      const refusals = [];
      addEventListener("securitypolicyviolation", event => refusals.push(event.effectiveDirective));
      await fetch(url, { mode: "no-cors" }).catch(() => {});
      await new Promise(resolve => setTimeout(resolve, 500));
      return refusals;
    }"""
    assert fresh.tab.evaluate(reach, site_url) == []
    assert fresh.tab.evaluate(reach, site_url.replace("127.0.0.1", "localhost")) == ["connect-src"]


def test_a_failed_download_says_what_to_do(fresh):
    fresh.tab.route("**/packages.zip.bin*", lambda route: route.fulfill(status=404))
    fresh.ask("plan")
    expect(fresh.fault("other")).to_contain_text("try again")
