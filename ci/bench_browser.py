"""Usage: bench_browser.py [SITE]. Times the planner's page in Chromium against the library."""

import subprocess
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from bench_capacity import DAYS, EXAMPLES, LOGS, write_month
from playwright.sync_api import Browser, Page, sync_playwright

from ziolab.website.pdf import find_browsers

PAIRS = 5
PLANS = {
    "db2-mirrored.yml": [],
    "db2-local.yml": [],
    "mq-dual.yml": [],
    "mq-mirrored.yml": [EXAMPLES / "reports/mq-before.csv"],
}
NATIVE = """
import sys, time
from ziolab.planning import plan
from ziolab.reports import read_report
from ziolab.scenario import load_scenario
start = time.perf_counter()
plan(load_scenario(sys.argv[1]), reports=[read_report(path) for path in sys.argv[2:]])
print(time.perf_counter() - start)
"""
# The page times itself, since Playwright looks at it only now and then.
ASK = """question => new Promise((resolve) => {
  const cancel = document.querySelector(".planner-cancel");
  const start = performance.now();
  new MutationObserver(() => cancel.hidden && resolve((performance.now() - start) / 1000))
    .observe(cancel, { attributes: true });
  document.querySelector(`[value=${question}]`).click();
})"""


class CountingHandler(SimpleHTTPRequestHandler):
    """It compresses nothing, so the count is the most that any server would send."""

    sent_bytes = 0

    def send_header(self, keyword: str, value: str) -> None:
        if keyword == "Content-Length":
            CountingHandler.sent_bytes += int(value)
        super().send_header(keyword, value)

    def log_message(self, *_: object) -> None:
        pass


def started(browser: Browser, address: str) -> tuple[Page, float]:
    """A new tab, and the time that it took to start Python for a question that is refused."""
    tab = browser.new_page()
    tab.goto(address)
    return tab, tab.evaluate(ASK, "plan")


def answer_s(tab: Page, question: str, scenario: str, reports: list[Path]) -> float:
    tab.set_input_files("#field-scenario", EXAMPLES / scenario)
    tab.set_input_files("#field-reports", reports)
    elapsed_s: float = tab.evaluate(ASK, question)
    assert tab.locator(".planner-result").is_visible()
    tab.close()
    return elapsed_s


def measure(browser: Browser, address: str) -> None:
    tab, start_s = started(browser, address)
    tab.close()
    print(f"Downloaded, with the page: {CountingHandler.sent_bytes / 1e6:.1f} MB")
    print(f"Starting Python: {start_s:.1f} s")
    for scenario, reports in PLANS.items():
        command = [sys.executable, "-c", NATIVE, EXAMPLES / scenario, *reports]
        pairs = [
            (
                answer_s(started(browser, address)[0], "plan", scenario, reports),
                float(subprocess.check_output(command)),
            )
            for _ in range(PAIRS)
        ]
        ratio, page_s = median(a / b for a, b in pairs), median(a for a, _ in pairs)
        print(f"{scenario}: {page_s:.1f} s, {ratio:.1f} times the library's time")
    with tempfile.TemporaryDirectory() as folder:
        write_month(month := Path(folder, "month.csv"))
        month_s = answer_s(started(browser, address)[0], "capacity", "mq-mirrored.yml", [month])
        print(f"{DAYS} days of {LOGS} logs, {month.stat().st_size / 1e6:.0f} MB: {month_s:.0f} s")


def main(site: str = "_build/html") -> None:
    handler = partial(CountingHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=find_browsers()[0])
        measure(browser, f"http://127.0.0.1:{server.server_port}/book/planner.html")
        server.shutdown()


if __name__ == "__main__":
    main(*sys.argv[1:])
