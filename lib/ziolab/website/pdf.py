"""Print the single-page build of the book to a PDF with Chrome, Chromium or Edge."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ziolab.runner.processes import run_program
from ziolab.templates import templates_of

_TEMPLATES = templates_of("ziolab.website")
PDF_NAME = "waiting-for-the-write.pdf"
# Chrome is first because, on GitHub's Ubuntu runners, Chromium finds no usable sandbox.
_COMMANDS = ("google-chrome", "chromium", "chromium-browser", "microsoft-edge", "chrome", "msedge")
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_TIMEOUT_S = 600


def find_browsers() -> list[str]:
    """List the browsers on this computer that can print a page, in the order to try them."""
    mac_folders = ("/Applications", f"{os.environ.get('HOME', '')}/Applications")
    on_a_mac = (f"{at}/{app}.app/Contents/MacOS/{app}" for app in _MAC_APPS for at in mac_folders)
    windows_folders = [os.environ[name] for name in _WINDOWS_FOLDERS if name in os.environ]
    on_windows = (str(Path(at, program)) for program in _WINDOWS_PROGRAMS for at in windows_folders)
    return list(
        dict.fromkeys(filter(None, map(shutil.which, (*_COMMANDS, *on_a_mac, *on_windows))))
    )


def require_chromium() -> None:
    if not find_browsers():
        raise ValueError(
            "the PDF needs Chrome, Chromium or Edge: on Debian, run `apt-get install chromium`"
        )


def print_pdf(single_page_site: Path, pdf: Path) -> None:
    # The root page is written in book/, but its links to styles and pictures start from the top.
    (source,) = single_page_site.glob("book/*.html")
    page = single_page_site / "print.html"
    page.write_text(_for_paper(source.read_text(encoding="utf-8")), encoding="utf-8")
    print_page(page, pdf)


def print_page(page: Path, pdf: Path) -> None:
    """Print with the first browser that succeeds. Raises OSError, naming each failure."""
    require_chromium()
    failures = []
    for browser in find_browsers():
        if not (failure := _failure_to_print(browser, page, pdf)):
            return
        pdf.unlink(missing_ok=True)
        failures.append(f"{browser} {failure}")
    raise OSError(f"no browser printed the PDF: {'; '.join(failures)}")


def _failure_to_print(browser: str, page: Path, pdf: Path) -> str:
    with tempfile.TemporaryDirectory(prefix="ziolab-", ignore_cleanup_errors=True) as profile:
        command = [browser, "--headless", f"--user-data-dir={profile}"]
        command += ["--no-pdf-header-footer", "--generate-pdf-document-outline"]
        command += ["--disable-background-networking", f"--print-to-pdf={pdf}", page.as_uri()]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")  # Chromium does not start as root without it.
        try:
            done = run_program(command, timeout_s=_TIMEOUT_S)
        except subprocess.TimeoutExpired:
            return f"printed nothing in {_TIMEOUT_S} s"
        except OSError as error:
            return f"did not start ({error.strerror})"
    if pdf.exists() and b"%%EOF" in pdf.read_bytes()[-1024:]:
        return ""
    return f"printed nothing ({' '.join(done.stderr.split())[:300]})"


def _for_paper(html: str) -> str:
    """Add a cover to the page, unfold all but its code, and remove scripts and links to files."""
    from bs4 import BeautifulSoup  # The theme requires it.

    page = BeautifulSoup(html, "html.parser")
    for script in page.select("script"):
        script.decompose()
    for folded in page.select("details:not(.above-input)"):
        folded["open"] = ""
    for link in page.select("a[href]:not([href^=http])"):
        if anchor := str(link.attrs.pop("href")).partition("#")[2]:
            link["href"] = "#" + anchor.rpartition("#")[2]
    chapters = [
        (marker["id"], heading.get_text().rstrip("#"))
        for marker in page.select("span[id^=document-]:not([id*='/library/'])")
        if (heading := marker.find_next(["h2", "h3"]))  # A lab is one level down.
    ]
    cover = _TEMPLATES.get_template("cover.html").render(chapters=chapters)
    page.select("article")[0].insert(0, BeautifulSoup(cover, "html.parser"))
    return str(page)
