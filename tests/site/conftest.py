import fcntl
import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from ziolab.resources import project_root
from ziolab.website.building import build_book, is_current
from ziolab.website.pdf import PDF_NAME, find_browsers

expect.set_options(timeout=20_000)  # The machine is busy with other tests.
SUB_PATH = "waiting-for-the-write"  # GitHub Pages serves a project under its name.


@pytest.fixture(scope="session")
def site():
    """The built site and its PDF. They are built here only if they are missing or out of date."""
    if not find_browsers():
        pytest.skip("the browser tests need Chromium: on Debian, run `apt-get install chromium`")
    folder = project_root() / "_build/html"
    folder.parent.mkdir(exist_ok=True)
    with (folder.parent / "test.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # The other test process may be building it.
        if not (is_current(folder) and (folder / PDF_NAME).exists()):
            findings = build_book(folder, print, pdf=True)
            assert findings.passed, findings.changes + findings.problems
    return folder


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site_url(site, tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    (root / SUB_PATH).symlink_to(site)
    handler = functools.partial(QuietHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SUB_PATH}/"
        server.shutdown()


# Not for the whole session: Playwright keeps an event loop running, which other tests trip over.
@pytest.fixture(scope="module")
def browser(site):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browsers()[0])


class Visit:
    """A browser tab that notes each request and fault, and lets no request leave the site."""

    def __init__(self, tab, site_url):
        self.tab, self.site_url = tab, site_url
        self.loaded, self.faults = set(), []
        tab.route(lambda url: not url.startswith(site_url), self._refuse)
        tab.on("response", self._note_response)
        tab.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        tab.on("console", self._note_message)

    def open(self, name):
        self.tab.goto(self.site_url + name)
        self.tab.wait_for_function("!document.querySelector('.explorer:not(.ready)')")
        return self.tab

    def _refuse(self, route):
        self.faults.append(f"request outside the site: {route.request.url}")
        route.abort()

    def _note_response(self, response):
        self.loaded.add(response.url.removeprefix(self.site_url).partition("?")[0])
        if response.status >= 400:
            self.faults.append(f"{response.status}: {response.url}")

    def _note_message(self, message):
        if message.type == "error":
            self.faults.append(f"console error: {message.text}")


@pytest.fixture
def visit(browser, site_url):
    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
    visit = Visit(context.new_page(), site_url)
    yield visit
    context.close()
    assert visit.faults == []
