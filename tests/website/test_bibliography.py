"""A reader can get from the bibliography to every source."""

import csv
import re

from ziolab.resources import project_root
from ziolab.runner.links import entries

ADDRESS = re.compile(r"\]\(https?://[^)\s]+\)")


def test_every_entry_has_an_address():
    sources = {anchor: text for anchor, text in entries().items() if anchor.startswith("source-")}
    assert sources
    assert [anchor for anchor, text in sources.items() if not ADDRESS.search(text)] == []


def test_every_source_of_outside_measurements_is_listed_with_an_address():
    root = project_root()
    lines = (root / "book/bibliography.md").read_text("utf-8").splitlines()
    listed = {line.split("`")[1] for line in lines if line[:3] == "- `" and ADDRESS.search(line)}
    for name in ("measurements", "log-rates", "striping-2017"):
        with (root / f"data/independent/{name}.csv").open(encoding="utf-8") as rows:
            assert {row["source_id"] for row in csv.DictReader(rows)} <= listed


def test_no_two_entries_share_an_anchor():
    for name in ("bibliography", "glossary"):
        text = (project_root() / f"book/{name}.md").read_text("utf-8")
        anchors = re.findall(r'<b id="([^"]+)">', text)
        assert sorted(anchors) == sorted(set(anchors))
