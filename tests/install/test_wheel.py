"""Install the wheel in a new environment, and use it far from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from ziolab.website.wheel import PROJECT_FILES

ROOT = Path(__file__).parents[2]
# The whole book is built once already. Two short pages try the same machinery.
SHORT_TOC = """
format: jb-book
root: book/run-this-book
parts: [{caption: Reference, chapters: [{file: book/toy}]}]
"""


def run(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    words = list(map(str, command))
    return subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)


def succeed(*command, cwd=None):
    done = run(*command, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(*arguments):
    succeed(sys.executable, "-m", "uv", *arguments)


def install(environment, requirement):
    uv("pip", "install", "-p", environment, "-c", ROOT / "constraints.txt", requirement)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_library_the_data_and_the_book(wheel):
    def names(folder):
        paths = (path for path in (ROOT / folder).rglob("*") if path.is_file())
        places = (path.relative_to(ROOT).as_posix() for path in paths)
        return {name for name in places if "__pycache__" not in name and "/." not in name}

    project = {*PROJECT_FILES, *names("book"), *names("data"), *names("studies")}
    expected = {name.removeprefix("lib/") for name in names("lib")}
    expected |= {f"ziolab/_project/{name}" for name in project}
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("ziolab/")}
    assert packed == expected


def test_the_commands_work_from_the_wheel(wheel, tmp_path, scratch_project):
    environment, elsewhere = tmp_path / "environment", tmp_path / "elsewhere"
    elsewhere.mkdir()
    ziolab = environment / "bin/ziolab"
    uv("venv", "--python", sys.executable, environment)
    install(environment, wheel)

    # `tests/site/test_run_this_book.py` reruns one of the five studies from the wheel.
    succeed(ziolab, "new", "copy", cwd=elsewhere)
    assert (elsewhere / "copy/studies/sas-zhpf.ipynb").exists()
    succeed(ziolab, "new", "mine", "--study", cwd=elsewhere)
    assert "1 / 1 / 0" in succeed(ziolab, "reproduce", "mine/mine.ipynb", "--record", cwd=elsewhere)
    example = "copy/examples/mq-qrep/mq-qrep.ipynb"
    assert "as recorded" in succeed(ziolab, "reproduce", example, cwd=elsewhere)
    done = run(ziolab, "book", cwd=elsewhere)
    assert done.returncode == 2
    assert "ziolab[book]" in done.stderr

    install(environment, f"{wheel}[book]")
    (packed,) = environment.glob("lib/*/site-packages/ziolab/_project")
    for name, text in (("_toc.yml", SHORT_TOC), ("book/run-this-book.md", "# Run this book")):
        (packed / name).unlink()  # It is a hard link into uv's cache.
        (packed / name).write_text(text)
    scratch_project.add_notebook(
        packed / "book/toy.ipynb", "# Toy", "pages = 2  # pages [1 to 8]", "print(pages * 4096)"
    )
    succeed(ziolab, "book", "--out", "site", cwd=elsewhere)
    assert "8192" in (elsewhere / "site/book/toy.html").read_text(encoding="utf-8")
    assert (elsewhere / "site/_static/site.css").exists()
    offered = set(zipfile.ZipFile(elsewhere / "site" / wheel.name).namelist())
    assert offered == {*zipfile.ZipFile(wheel).namelist(), "ziolab/_project/book/toy.ipynb"}
