"""Run notebooks and keep what they produce: as published, or as a reader has changed them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ziolab.notebook.parameters import Value
from ziolab.runner.choosing import is_the_books
from ziolab.runner.execution import NotebookRun, Progress, run_notebook, run_notebooks
from ziolab.runner.findings import Findings, judge_runs
from ziolab.runner.links import detached
from ziolab.runner.notebooks import for_storing, mark_as_output, notebook_text
from ziolab.runner.results_folder import TABLES, check_results_folder, writing_results
from ziolab.runner.standalone import standalone_html
from ziolab.validation import STUDY_IDS


def reproduce(paths: Sequence[Path], out: Path, progress: Progress) -> tuple[Findings, bool]:
    """Run and judge the notebooks. Also says whether all ran to the end, and so were written."""
    _check_destination(out, paths, *(TABLES if {p.stem for p in paths} & set(STUDY_IDS) else ()))
    runs = run_notebooks(paths, progress)
    findings = judge_runs(runs)
    if any(run.error for run in runs):
        return findings, False
    with writing_results(out) as draft:
        if len(findings.scorecard):
            findings.write_tables(draft)
        for run in runs:
            _write(run, {}, draft)
    return findings, True


def rerun(
    path: Path, parameters: Mapping[str, Value], out: Path, progress: Progress
) -> NotebookRun:
    """Run one notebook without judging it, and write it unless an error stopped it.

    A reader's own notebook runs in its folder, as it would in Jupyter.
    """
    _check_destination(out, [path])
    progress(f"Running {path.stem}" if is_the_books(path) else f"Running your notebook {path}")
    run = run_notebook(path, parameters, None if is_the_books(path) else path.absolute().parent)
    if not run.error:
        with writing_results(out) as draft:
            _write(run, parameters, draft)
    return run


def _check_destination(out: Path, paths: Sequence[Path], *tables: str) -> None:
    for path in paths:
        target = out / path.name
        if target.exists() and target.samefile(path):
            raise ValueError(f"the result would replace {path} itself: give --out another folder")
    pages = [name for path in paths for name in (path.name, f"{path.stem}.html")]
    check_results_folder(out, [*pages, *tables])


def _write(run: NotebookRun, parameters: Mapping[str, Value], folder: Path) -> None:
    notebook = for_storing(detached(run.notebook))
    mark_as_output(notebook, parameters)
    path = folder / run.source.name
    path.write_text(notebook_text(notebook), encoding="utf-8")
    page = standalone_html(run, notebook, parameters)
    path.with_suffix(".html").write_text(page, encoding="utf-8")
