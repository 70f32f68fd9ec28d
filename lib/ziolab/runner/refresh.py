"""Renew the stored outputs, the numbers in the text and the verdicts. `make refresh` runs this.

A figure stands in the README as ``<span data-value="scorecard.rows">12</span>``: the name of a
page, and then the name under which that page quotes the number. GitHub shows only the number.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ziolab.notebook.outputs import quoted_values
from ziolab.notebook.parameters import book_notebooks, find_notebook
from ziolab.notebook.prose import printed_values, with_values
from ziolab.resources import project_root, studies_dir
from ziolab.runner.execution import report_progress, run_notebooks
from ziolab.runner.findings import judge_runs
from ziolab.runner.folders import replacing
from ziolab.runner.notebooks import for_storing, notebook_text, read_notebook
from ziolab.validation import save_recorded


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


def refresh_readme() -> None:
    path = project_root() / "README.md"
    text = path.read_text(encoding="utf-8")
    if (filled := with_page_values(text)) != text:
        path.write_text(filled, encoding="utf-8", newline="\n")


def refresh(paths: Sequence[Path]) -> list[str]:
    """Refresh these notebooks, and give the problems that stopped it, if any."""
    studies = [path for path in paths if path.parent == studies_dir()]
    # The other pages read the recorded verdicts, so those must be saved first.
    for group in (studies, [path for path in paths if path not in studies]):
        runs = [replace(run, stale=[]) for run in run_notebooks(group, report_progress)]
        findings = judge_runs(runs)
        if findings.problems:
            return findings.problems
        for change in findings.changes:
            print(f"recorded: {change}")
        save_recorded(findings.scorecard, findings.checks)
        for run in runs:
            with replacing(run.source.parent) as draft:
                text = notebook_text(for_storing(run.notebook))
                (draft / run.source.name).write_text(text, encoding="utf-8", newline="\n")
    refresh_readme()
    return []


if __name__ == "__main__":
    try:
        problems = refresh([find_notebook(name) for name in sys.argv[1:]] or book_notebooks())
    except ValueError as error:
        problems = [str(error)]
    sys.exit("\n".join(problems) or 0)
