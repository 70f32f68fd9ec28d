"""Put the planner's form on its page, and its files on the site."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ziolab.resources import data_dir
from ziolab.templates import templates_of
from ziolab.website.planner.form import FOLDED_GROUP, MAIN_GROUPS

FOLDER = "_planner"
MOST_FILE_BYTES = 120_000_000
# The page's own words on how to install stand wherever the form cannot.
_STAND_IN = re.compile(r'<div class="planner-missing">.*?</div>', re.DOTALL)
_EXAMPLE_REPORT = "mq-day.csv"


def write_files(site: Path, files: Mapping[str, bytes]) -> None:
    (site / FOLDER).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (site / FOLDER / _stored_name(name)).write_bytes(content)
    report = data_dir() / "examples/reports" / _EXAMPLE_REPORT
    (site / FOLDER / report.name).write_bytes(report.read_bytes())


def with_form(text: str, to_top: str, files: Mapping[str, bytes]) -> str:
    """Return a page's Markdown with the form in its place, if it has a place for it."""
    if not _STAND_IN.search(text):
        return text

    def address(name: str) -> str:
        version = hashlib.sha256(files[name]).hexdigest()[:8]
        return f"{to_top}{FOLDER}/{_stored_name(name)}?v={version}"

    total_bytes = sum(map(len, files.values()))
    report = {"name": _EXAMPLE_REPORT, "address": f"{to_top}{FOLDER}/{_EXAMPLE_REPORT}"}
    settings = {
        "files": {name: address(name) for name in files},
        "runtimeBytes": total_bytes,
        "mostFileBytes": MOST_FILE_BYTES,
        "examples": {
            "db2": {"values": _values_of("db2-mirrored")},
            "mq": {"values": _values_of("mq-mirrored") | {"growth": "15"}, "report": report},
        },
    }
    template = templates_of("ziolab.website").get_template("planner.html")
    html = template.render(groups=MAIN_GROUPS, folded=FOLDED_GROUP, settings=settings)
    return _STAND_IN.sub(lambda _: f"```{{raw}} html\n{html}\n```", text)


def _stored_name(name: str) -> str:
    return f"{name}.bin"  # Given a name that ends in .gz, some servers have the browser unpack it.


def _values_of(example: str) -> dict[str, str]:
    text = (data_dir() / f"examples/{example}.yml").read_text(encoding="utf-8")
    sections: dict[str, Any] = yaml.load(text, yaml.BaseLoader)
    values: dict[str, str] = {}
    for section, keys in sections.items():
        is_section = isinstance(keys, dict)
        values |= {f"{section}.{k}": v for k, v in keys.items()} if is_section else {section: keys}
    return values
