"""Put JupyterLite on the site, with the book's notebooks and the wheel that they install."""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat

from ziolab.runner.first_page import with_first_page
from ziolab.runner.processes import run_program
from ziolab.runner.starter import copy_starter, starter_files

FOLDER = "lite"
#: What the notebooks need that Pyodide's own distribution lacks.
WHEELS = (
    *("anywidget==0.11.0", "comm==0.2.3", "ipywidgets==8.1.9"),
    *("jupyterlab-widgets==3.0.17", "psygnal==0.17.0"),
)
#: A saved copy may be run anywhere, and there it must not ask an index for this name.
INSTALL_CELL = """\
# In the browser, this cell installs the book's library from this site. The packages that it needs
# come from Pyodide's own distribution, which can take a minute the first time.
import sys

if sys.platform == "emscripten":
    import piplite

    await piplite.install("ziolab")"""

_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_EXTENSIONS = (_KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
_SETTINGS = {
    "jupyter-lite.json": {
        "jupyter-lite-schema-version": 0,
        "jupyter-config-data": {
            "appName": "Waiting for the Write",
            "litePluginSettings": {f"{_KERNEL}:kernel": {"disablePyPIFallback": True}},
        },
    },
    # Edits are saved in the browser. By default, a reload would lose the last two minutes of them.
    "overrides.json": {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2}},
}


def lite_address(page: str) -> str:
    """Where a notebook opens, from the top of the site."""
    return f"{FOLDER}/lab/index.html?path={page}"


def write_lite(site: Path, wheels: Sequence[Path]) -> None:
    installed = Path(sys.prefix, "share/jupyter/labextensions")
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # Whatever else is installed here, such as nbgrader, may need a server.
        "ignore_sys_prefix": True,
        "federated_extensions": [str(installed / name) for name in _EXTENSIONS],
    }
    pip = {"piplite_urls": [str(path.absolute()) for path in wheels]}
    settings = _SETTINGS | {
        "jupyter_lite_config.json": {"LiteBuildConfig": build, "PipliteAddon": pip}
    }
    with tempfile.TemporaryDirectory(prefix="ziolab-") as scratch:
        for name, content in settings.items():
            Path(scratch, name).write_text(json.dumps(content), encoding="utf-8")
        copy_starter(Path(scratch, "files"), dict(_contents()))
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        command += ["--output-dir", str(site.absolute() / FOLDER)]
        done = run_program(command, folder=Path(scratch))
    if done.returncode:
        raise OSError(f"JupyterLite could not be built: {done.stderr.strip()[-500:]}")


def _contents() -> Iterator[tuple[Path, bytes]]:
    for place, content in with_first_page(starter_files()).items():
        if place.suffix == ".ipynb":
            notebook = nbformat.reads(content.decode(), as_version=4)
            if any(cell.cell_type == "code" for cell in notebook.cells):
                cell = nbformat.v4.new_code_cell(INSTALL_CELL, id="install-in-the-browser")
                notebook.cells.insert(1, cell)
            # On disk a text is a list of lines, which JupyterLite does not join in every output.
            content = json.dumps(notebook).encode()
        yield place, content
