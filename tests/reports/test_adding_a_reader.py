"""The reader that the page on reports adds, with no other change, is read, summed up and shown."""

from printed import blocks, prose

from ziolab.resources import project_root

GUIDE = prose(project_root() / "book/reference/reports.md").partition("## Adding a reader")[2]


def test_the_guides_reader_feeds_a_plan(scratch_project):
    report, module, entry = (text for _, text in blocks(GUIDE))
    (scratch_project.root / "report.txt").write_text(report, encoding="utf-8")
    (scratch_project.root / "lib/ziolab/reports/probe.py").write_text(module, encoding="utf-8")
    added = f"from ziolab.reports import probe\nKINDS = {{\n{entry}"
    scratch_project.replace("lib/ziolab/reports/kinds.py", "KINDS = {\n", added)
    shown = scratch_project.ziolab("read", "report.txt").stdout
    assert "probe: 2 read" in shown and "Write probe" in shown
    scenario = "data/examples/db2-mirrored.yml"
    planned = scratch_project.ziolab("predict", scenario, "--report", "report.txt")
    assert "write time as 0.5 ms" in " ".join(planned.stdout.split()), planned.stderr
