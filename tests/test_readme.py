"""The README repeats a few figures and an example, and neither may go stale."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_no_finding_is_typed():
    findings = README.split("## What it finds")[1].split("##")[0]
    typed = re.sub(r"<span data-value=.*?</span>|<img .*?>", "", findings)
    assert "<span" in findings and not re.findall(r"\d+", typed), (
        "quote a page's number, and run `make refresh`"
    )


def test_its_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], {})
    assert "commits a second" in capsys.readouterr().out


def test_the_files_that_it_names_exist():
    linked = re.findall(r"\]\(([^):]+)\)", README) + re.findall(r"data/examples/\S+", README)
    linked += re.findall(r'src="(.+?)"', README)
    assert len(linked) > 10
    assert [name for name in linked if not (ROOT / name).exists()] == []


def test_the_printed_hardware_file_is_the_example():
    page = (ROOT / "book/reference/scenarios.md").read_text(encoding="utf-8")
    printed = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    assert (ROOT / "data/examples/own-hardware.toml").read_text(encoding="utf-8").endswith(printed)
