"""Build the website from notebooks that have just been run.

Sphinx reads a scratch copy of the project and executes nothing. MyST-NB's cache would show old
numbers after the library changed, and a build that failed on a warning would pass a second time
in the same folder.
"""

import hashlib
import importlib.util
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import ziolab
from ziolab.resources import data_dir, project_root
from ziolab.runner.execution import COLOUR_CODE, NotebookRun, Progress, run_notebooks
from ziolab.runner.findings import Findings, judge_runs
from ziolab.runner.folders import check_writable, replacing
from ziolab.runner.notebooks import for_storing, notebook_text
from ziolab.runner.processes import run_program
from ziolab.website.downloads import FINGERPRINT_FILE
from ziolab.website.pdf import PDF_NAME, print_pdf, require_chromium
from ziolab.website.repository import find_repository
from ziolab.website.wheel import LEFT_BEHIND, PROJECT_FILES, copy_project


class BuildError(Exception):
    """Sphinx found a fault in a page."""


def build_book(out: Path, progress: Progress, *, pdf: bool = False) -> Findings:
    """Run the book's notebooks and, if every study is as recorded, put the site in `out`."""
    needed = ("jupyter_book", "vl_convert", "hatchling", "sphinx_revealjs", "jupyterlite_core")
    if not all(map(importlib.util.find_spec, needed)):
        raise ValueError(
            "the site needs the extra ziolab[book]: install the wheel or the clone again, with "
            "[book] after its path"
        )
    check_writable(out)
    if out.exists() and any(out.glob("[!.]*")) and not (out / FINGERPRINT_FILE).exists():
        raise ValueError(f"{out} holds files that are not this site: name a new or empty folder")
    if pdf:
        require_chromium()
    built_from = fingerprint()
    # The studies take longest, so they go first and the two workers finish together.
    paths = sorted(toc_notebooks(), key=lambda path: path.parent.name != "studies")
    runs = run_notebooks(paths, progress)
    findings = judge_runs(runs)
    if not findings.passed:
        return findings
    with tempfile.TemporaryDirectory(prefix="ziolab-") as scratch:
        sources = Path(scratch)
        progress("Building the pages")
        stage(sources, runs)
        html = sphinx(sources, "html")
        findings.of_the_studies().write_tables(html)
        if pdf:
            progress("Printing the PDF")
            print_pdf(sphinx(sources, "singlehtml"), html / PDF_NAME)
        (html / FINGERPRINT_FILE).write_text(built_from, encoding="utf-8")
        with replacing(out) as draft:
            shutil.copytree(html, draft, dirs_exist_ok=True)
    if not pdf:
        (out / PDF_NAME).unlink(missing_ok=True)  # It would be older than the pages.
    return findings


def toc_pages() -> list[Path]:
    """List the source of each page in the table of contents."""
    from sphinx_external_toc.parsing import parse_toc_yaml

    root = project_root()
    notebooks = (root / f"{name}.ipynb" for name in parse_toc_yaml(root / "_toc.yml"))
    return [path if path.exists() else path.with_suffix(".md") for path in notebooks]


def toc_notebooks() -> list[Path]:
    return [path for path in toc_pages() if path.suffix == ".ipynb"]


def is_current(site: Path) -> bool:
    """Whether `site` was built from the project as it now stands."""
    mark = site / FINGERPRINT_FILE
    return mark.exists() and mark.read_text(encoding="utf-8") == fingerprint()


def fingerprint() -> str:
    """A hash of everything that the site is made from."""
    root, digest = project_root(), hashlib.sha256(repr(find_repository()).encode())
    folders = (Path(ziolab.__file__).parent, data_dir(), root / "book", root / "studies")
    paths = [
        path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if not set(path.relative_to(folder).parts) & set(LEFT_BEHIND)
    ]
    for path in (*paths, *(root / name for name in PROJECT_FILES)):
        if path.is_file():
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def stage(sources: Path, runs: Sequence[NotebookRun]) -> None:
    """Copy the project into `sources`, with each notebook as it was just executed."""
    copy_project(sources)
    for run in runs:
        path = sources / run.source.relative_to(project_root())
        path.write_text(notebook_text(for_storing(run.notebook)), encoding="utf-8")


def sphinx(sources: Path, builder: str) -> Path:
    """Build `sources` with Jupyter Book, and give the folder that holds the pages."""
    output = sources / "_build"  # One folder for both builders, so that each page is read once.
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    command += [str(sources), "--builder", builder, "--path-output", str(output), "-q", "-n"]
    # Without these, a page with a broken reference or a missing number would pass.
    command += ["-W", "--keep-going"]
    done = run_program(command, PYTHONUTF8="1")
    warnings = COLOUR_CODE.sub("", done.stderr).replace(f"{sources}/", "").strip()
    if done.returncode:
        raise BuildError(warnings or done.stdout)
    if warnings:
        print(warnings, file=sys.stderr)
    return output / "_build" / builder
