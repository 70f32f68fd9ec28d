"""Follow "Run this book" with nothing but the site, and use a chapter in real JupyterLab."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from contextlib import contextmanager
from urllib.request import urlretrieve

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from printed import MYST, commands, prose, run_script, with_our_python

from ziolab.cli import main
from ziolab.notebook.parameters import book_notebooks, declared_parameters, find_notebook
from ziolab.notebook.prose import printed_values
from ziolab.resources import project_root
from ziolab.runner.notebooks import read_notebook

WITH_OWN_NUMBERS = [path for path in book_notebooks() if "## Your own numbers" in prose(path)]
RUN_MS = 300_000
LAB_SETTINGS = {
    "ServerApp": {"allow_root": True, "port": 0, "ip": "127.0.0.1"},
    "LabApp": {
        "open_browser": False,
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "extension_manager": "readonly",
    },
}


def page_of(site, name):
    return BeautifulSoup((site / name).read_bytes(), "html.parser")


def printed_under(site, heading):
    headings = page_of(site, "book/run-this-book.html").select("article section > :is(h2, h3)")
    section = next(each.parent for each in headings if each.text.startswith(heading))
    return [line for block in section.select(".highlight-bash") for line in commands(block.text)]


@pytest.fixture(scope="module")
def reader(site, site_url, tmp_path_factory):
    """A folder in which the page's steps for pip have been run, and how to work in it."""
    folder = tmp_path_factory.mktemp("a reader")
    wheel = page_of(site, "book/run-this-book.html").select_one("a.wheel")
    urlretrieve(f"{site_url}book/{wheel['href']}".replace("book/../", ""), folder / wheel.text)
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")}
    # The pins keep a new release of a dependency from failing this test.
    environment |= {"PIP_CONSTRAINT": str(project_root() / "constraints.txt"), "PIP_COMPILE": "0"}
    steps = printed_under(site, "With pip")
    run_script(steps, folder, environment)
    *copying, start = printed_under(site, "Open a chapter")
    run_script([steps[1], *copying], folder, environment)
    return folder, environment, [steps[1], copying[-1]], start


@contextmanager
def jupyter_lab(lines, folder, environment, scratch):
    """Run `lines`, which start JupyterLab, and give its address and its token."""
    (scratch / "jupyter_lab_config.json").write_text(json.dumps(LAB_SETTINGS))
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR")
    environment = environment | dict.fromkeys(places, str(scratch))
    with (scratch / "log").open("w") as log:
        server = subprocess.Popen(
            ["bash", "-ec", "\n".join(lines)],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        while not (said := re.search(r"(http://127\S+:\d+)/\S*token=(\w+)\s", log_text(scratch))):
            assert server.poll() is None, log_text(scratch)
            time.sleep(0.2)
        yield said[1], said[2]
    finally:
        if server.poll() is None:
            os.killpg(server.pid, signal.SIGTERM)
        server.wait()


def log_text(scratch):
    return (scratch / "log").read_text(encoding="utf-8")


def retype(tab, old, new):
    """Replace the line of code that holds `old`."""
    line = tab.locator(".cm-line", has_text=old)
    text = line.inner_text()
    line.click()
    tab.keyboard.press("Home")
    tab.keyboard.press("Shift+End")
    tab.keyboard.insert_text(text.strip().replace(old, new))


def run_all(tab):
    tab.get_by_role("menuitem", name="Run", exact=True).click()
    tab.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    status = tab.locator(".jp-Notebook-ExecutionIndicator")
    expect(status).to_have_attribute("data-status", "busy", timeout=RUN_MS)
    expect(tab.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0, timeout=RUN_MS)
    expect(status).to_have_attribute("data-status", "idle", timeout=RUN_MS)


def test_a_downloaded_chapter_reads_well_and_follows_its_parameters(
    reader, browser, site, site_url, tmp_path
):
    folder, environment, enter, start = reader
    link = page_of(site, "studies/db2-striping.html").select_one(".rerun a.download")["href"]
    urlretrieve(site_url + link.removeprefix("../"), folder / "my-book/downloaded.ipynb")
    with (
        jupyter_lab([*enter, start], folder, environment, tmp_path) as (address, token),
        # Tall enough for the whole chapter, since JupyterLab draws only the cells in view.
        browser.new_page(viewport={"width": 1200, "height": 30_000}) as tab,
    ):
        tab.set_default_timeout(RUN_MS / 3)
        tab.goto(f"{address}/lab/tree/downloaded.ipynb?token={token}")
        page = tab.locator(".jp-Notebook")
        expect(page).to_contain_text("Terms and sources", timeout=RUN_MS)
        opening = page.locator(".jp-MarkdownOutput", has_text="This chapter builds").first
        published = re.search(r"from about (\d+) pages a commit", opening.inner_text())
        assert published and not MYST.search(page.inner_text())
        expect(page.get_by_text("Figure 1.", exact=True)).to_be_visible()
        expect(page.locator("h3", has_text="Exercise 1")).to_be_visible()
        expect(page.locator("p", has_text="The last stripe decides")).to_be_hidden()
        status = tab.locator(".jp-Notebook-ExecutionIndicator")
        expect(status).to_have_attribute("data-status", "idle", timeout=RUN_MS)

        retype(tab, "stripes = 4  #", "stripes = 8  #")
        run_all(tab)
        outputs = page.locator(".jp-OutputArea-output")
        own = outputs.filter(has_text="With 8 stripes and 10 pages")
        expect(own).to_be_visible()
        assert int(re.search(r"commit of (\d+) pages", own.inner_text())[1]) > int(published[1])
        row = outputs.filter(has_text="Your case").locator("tr", has_text="Stripes").first
        expect(row.locator("td")).to_have_text(["Stripes", "8", "4", "4"])
        expect(opening).to_contain_text(published[0])
        expect(page).not_to_contain_text("may no longer hold")

        retype(tab, "start_us=5)", "start_us=50)")
        retype(tab, "if test.waits_apart:", "if test.wait_us > 0:")
        run_all(tab)
        expect(outputs.filter(has_text="four_striped_us is now")).to_be_visible()
        expect(outputs.filter(has_text="verdicts changed").first).to_be_visible()
        expect(outputs.filter(has_text="a gain for four pages on four stripes")).to_be_visible()
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def test_the_commands_for_a_terminal_show_the_readers_case(reader, site):
    folder, environment, enter, _ = reader
    lines = [
        *enter,
        *printed_under(site, "Rerun a chapter"),
        "jupyter nbconvert --to html mine.ipynb",
    ]
    (example,) = page_of(site, "book/run-this-book.html").select(".highlight-python")
    said = run_script([*lines, f"python - <<'END'\n{example.text}END"], folder, environment).stdout
    swept = pd.read_csv(folder / "my-book/sweep/sweep.csv", index_col="pages_per_commit")
    change = swept["quiet_change_percent"][100]
    assert len(swept) == 10 and re.search(rf"100.0 +quiet_change_percent +{change:.6f}", said)
    for name, case in (
        ("rerun/db2-striping.html", "With 8 stripes and 10 pages"),
        ("my-rerun/db2-striping.html", "With 4 stripes and 100 pages"),
        ("mine.html", "With 4 stripes and 100 pages"),
    ):
        page = page_of(folder / "my-book", name)
        assert case in page.text and "may no longer hold" not in page.text
        assert re.search(r"from about\s+\d+ pages a commit", page.text)
        assert "{glue" not in page.text and "Figure 1." in page.text


def test_make_lab_opens_the_chapters(browser, site, tmp_path):
    (line,) = [line for line in printed_under(site, "From a clone") if line.startswith("make")]
    with (
        jupyter_lab([line], project_root(), os.environ, tmp_path) as (address, token),
        browser.new_page() as tab,
    ):
        tab.goto(f"{address}/?token={token}")
        expect(tab.locator(".jp-DirListing")).to_contain_text("sas-zhpf.ipynb", timeout=RUN_MS)


def sentences(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output.get("data", {}).get("text/markdown") for output in outputs]


def command_in_box(site, path):
    box = page_of(site, path.relative_to(project_root()).with_suffix(".html")).select_one(".rerun")
    (line,) = commands(box.select_one(".highlight-bash").text)
    return line


def test_the_command_in_a_pages_box_gives_the_readers_case(site, tmp_path):
    path = find_notebook("other-publications")
    run_script([command_in_box(site, path)], tmp_path, with_our_python())
    ours, stored = (read_notebook(each) for each in (tmp_path / "rerun" / path.name, path))
    assert sentences(ours) != sentences(stored)
    assert list(printed_values(ours.cells)) == list(printed_values(stored.cells))


class ReachedTheKernelError(BaseException):
    """Carries what the command was about to run, past the command's handling of errors."""


@pytest.mark.parametrize("path", WITH_OWN_NUMBERS, ids=lambda path: path.stem)
def test_every_box_asks_for_its_own_page_with_a_new_value(site, path, tmp_path, monkeypatch):
    """A kernel for each would take minutes, and `test_own_numbers.py` runs each page's cases."""

    def stop(notebook, parameters, _folder):
        raise ReachedTheKernelError(notebook, parameters)

    monkeypatch.setattr("ziolab.runner.reproduction.run_notebook", stop)
    monkeypatch.setattr("sys.argv", shlex.split(command_in_box(site, path)))
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ReachedTheKernelError) as reached:
        main()
    notebook, parameters = reached.value.args
    ((name, value),) = parameters.items()
    assert notebook == path and value != declared_parameters(path)[name].default
