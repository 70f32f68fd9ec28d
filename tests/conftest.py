import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from ziolab.resources import data_dir
from ziolab.website.wheel import PROJECT_FILES, PROJECT_FOLDERS

ROOT = Path(__file__).parents[1]
SLOW_FOLDERS = {"site", "printed", "course", "runner", "website", "install"}


def pytest_collection_modifyitems(items):
    """Start the slow tests first, so that no process is left to finish one alone."""
    items.sort(key=lambda item: item.path.parent.name not in SLOW_FOLDERS)


def _fail_a_skip_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"in CI a skip is a failure: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_a_skip_in_ci((yield))


@pytest.fixture
def displayed(monkeypatch):
    """The outputs that code adds to its cell, as they would be stored in a notebook."""
    outputs = []

    def display(data, metadata=None, raw=False, **options):
        outputs.append({"data": data, "metadata": metadata, **options})

    monkeypatch.setattr("IPython.display.display", display)
    return outputs


class ScratchProject:
    """A copy of the project that a test may alter, and the command as it runs from that copy."""

    def __init__(self, root):
        self.root = root
        for name in ("lib", *PROJECT_FOLDERS):
            shutil.copytree(ROOT / name, root / name)
        for name in PROJECT_FILES:
            shutil.copy(ROOT / name, root)

    def python(self, *arguments):
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=self.root,
            env=os.environ | {"PYTHONPATH": str(self.root / "lib")},
            capture_output=True,
            text=True,
        )

    def ziolab(self, *arguments):
        return self.python("-m", "ziolab", *arguments)

    def replace(self, name, old, new):
        path = self.root / name
        text = path.read_text(encoding="utf-8")
        assert text.count(old) == 1, f"{name} no longer has {old!r} once: update this test"
        path.write_text(text.replace(old, new), encoding="utf-8")

    def add_notebook(self, name, prose, parameters, *code):
        cells = [
            nbformat.v4.new_markdown_cell(prose),
            nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]}),
            *map(nbformat.v4.new_code_cell, code),
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.root / name)


@pytest.fixture
def scratch_project(tmp_path):
    return ScratchProject(tmp_path / "project")


@pytest.fixture
def edit_data(tmp_path, monkeypatch):
    """Switch to a scratch copy of the data, and give a way to set {id: {column: text}}."""
    copy = shutil.copytree(data_dir(), tmp_path / "data")
    monkeypatch.setenv("ZIOLAB_DATA", str(copy))

    def edit(relative_path, cells):
        table = pd.read_csv(copy / relative_path, dtype=str, keep_default_na=False)
        for key, columns in cells.items():
            table.loc[table["id"] == key, list(columns)] = [str(v) for v in columns.values()]
        table.to_csv(copy / relative_path, index=False)

    return edit
