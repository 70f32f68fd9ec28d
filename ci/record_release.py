"""Usage: record_release.py FOLDER. Record this version's interface, for `tests/release` to hold.

Run it once for each release, after `make book`, with the release's commit as the folder's name.
"""

import importlib
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from describe_interface import JSON_COMMANDS, describe_commands, describe_name, describe_outputs

from ziolab.notebook.parameters import book_notebooks, declared_parameters
from ziolab.resources import data_dir, project_root


def record(folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    _write(folder / "names.json", {name: describe_name(name) for name in sorted(set(_names()))})
    _write(folder / "commands.json", describe_commands())
    _write(folder / "addresses.json", dict(_addresses(project_root() / "_build/html")))
    declared = {path.stem: declared_parameters(path).values() for path in book_notebooks()}
    parameters = {name: list(map(asdict, each)) for name, each in declared.items() if each}
    _write(folder / "parameters.json", parameters)
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(data_dir() / "examples", Path(scratch, "examples"))
        outputs = {line: describe_outputs(line, Path(scratch)) for line in JSON_COMMANDS}
    _write(folder / "outputs.json", outputs)


def _names() -> Iterator[str]:
    """List every name that the library's pages describe."""
    paths = project_root().glob("book/reference/library/*.md")
    pages = "".join(path.read_text("utf-8") for path in paths)
    for module in re.findall(r"automodule:: (\S+)", pages):
        yield from (f"{module}.{name}" for name in importlib.import_module(module).__all__)
    yield from re.findall(r"autoclass:: (\S+)", pages)


def _addresses(site: Path) -> Iterator[tuple[str, list[str]]]:
    """Yield each page and download, with the anchors of any terms that it defines."""
    for path in sorted(site.rglob("*")):
        address = path.relative_to(site).as_posix()
        is_internal = address.startswith(("_static", "_modules"))  # A source file may move.
        if path.suffix in (".html", ".csv", ".ipynb") and not is_internal:
            yield address, re.findall(r' id="(term-[^"]+)"', path.read_text("utf-8"))


def _write(path: Path, entries: Mapping[str, Any]) -> None:
    """Write one entry to a line, so that an agreed break is one deleted line."""
    lines = (json.dumps({key: entry}, ensure_ascii=False)[1:-1] for key, entry in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
