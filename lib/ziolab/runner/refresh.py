"""Renew the stored outputs, the numbers in the text and the verdicts. `make refresh` runs this.

A figure stands in the README as ``<span data-value="scorecard.rows">12</span>``: the name of a
page, and then the name under which that page quotes the number. GitHub shows only the number.
"""

import base64
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ziolab.notebook.outputs import quoted_values
from ziolab.notebook.parameters import book_notebooks, find_notebook
from ziolab.notebook.prose import printed_values, with_values
from ziolab.resources import project_root
from ziolab.runner.execution import NotebookRun, report_progress, run_notebook, run_notebooks
from ziolab.runner.findings import RECORDED_PAGES, judge_runs
from ziolab.runner.folders import replacing
from ziolab.runner.notebooks import for_storing, notebook_text, read_notebook
from ziolab.runner.starter import study_notebooks
from ziolab.runner.verdicts import OwnVerdicts, store_record
from ziolab.validation import save_recorded

README_PICTURE = "book/pictures/accuracy.png"


def with_page_values(markdown: str) -> str:
    """`markdown` with each figure as the stored outputs of its page give it."""
    names = {name for name, _ in printed_values([{"cell_type": "markdown", "source": markdown}])}
    values = {
        f"{page}.{name}": text
        for page in {name.partition(".")[0] for name in names}
        for name, text in quoted_values(read_notebook(find_notebook(page))).items()
    }
    if unknown := sorted(names - set(values)):
        raise ValueError(f"the README needs {', '.join(unknown)}, which no page quotes")
    return with_values(markdown, values)


def readme_picture() -> bytes:
    """The introduction's picture of the model's errors, which the README repeats."""
    cells = read_notebook(find_notebook("intro")).cells
    (cell,) = (cell for cell in cells if "accuracy_figure(" in cell.source)
    return base64.b64decode(cell.outputs[0].data["image/png"])


def refresh_readme() -> None:
    path = project_root() / "README.md"
    text = path.read_text(encoding="utf-8")
    if (filled := with_page_values(text)) != text:
        path.write_text(filled, encoding="utf-8", newline="\n")


def refresh(paths: Sequence[Path]) -> list[str]:
    """Refresh these notebooks, and give the problems that stopped it, if any."""
    in_folders = [path for path in paths if path in study_notebooks()]
    scored = [path for path in paths if path.stem in RECORDED_PAGES]
    # The other pages read the recorded verdicts, so those must be saved first.
    groups = [scored, [path for path in paths if path not in (*scored, *in_folders)]]
    while groups:
        runs = [replace(run, stale=[]) for run in run_notebooks(groups.pop(0), report_progress)]
        findings = judge_runs(runs)
        if findings.problems:
            return findings.problems
        for change in findings.changes:
            print(f"recorded: {change}")
        save_recorded(findings.scorecard, findings.checks)
        for run in runs:
            _store(run)
        if findings.changes and len(groups) == 1 and scored:
            groups.insert(0, scored)  # A chapter shows its own record too, so it runs once more.
            scored = []
    for path in in_folders:
        run = run_notebook(path, folder=path.parent)
        if problems := replace(run, stale=[]).problems:
            return problems
        if (verdicts := OwnVerdicts.of(run)) and verdicts.changes is not None:
            store_record(path, verdicts.results)
        _store(run)
    refresh_readme()
    (project_root() / README_PICTURE).write_bytes(readme_picture())
    return []


def _store(run: NotebookRun) -> None:
    with replacing(run.source.parent) as draft:
        text = notebook_text(for_storing(run.notebook))
        (draft / run.source.name).write_text(text, encoding="utf-8", newline="\n")


def _named(name: str) -> Path:
    return next((path for path in study_notebooks() if path.stem == name), None) or find_notebook(
        name
    )


if __name__ == "__main__":
    try:
        problems = refresh([*map(_named, sys.argv[1:])] or [*book_notebooks(), *study_notebooks()])
    except ValueError as error:
        problems = [str(error)]
    sys.exit("\n".join(problems) or 0)
