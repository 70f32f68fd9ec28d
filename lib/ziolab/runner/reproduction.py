"""Run notebooks and keep what they produce: as published, or as a reader has changed them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ziolab.notebook.parameters import Value
from ziolab.runner.choosing import folder_to_run_in, is_the_books
from ziolab.runner.execution import NotebookRun, Progress, run_notebook, run_notebooks
from ziolab.runner.findings import RECORDED_PAGES, Findings, judge_runs
from ziolab.runner.links import detached
from ziolab.runner.notebooks import for_storing, mark_as_output, notebook_text, read_own_notebook
from ziolab.runner.results_folder import TABLES, check_results_folder, writing_results
from ziolab.runner.standalone import standalone_html
from ziolab.runner.verdicts import OwnVerdicts


def reproduce(paths: Sequence[Path], out: Path, progress: Progress) -> tuple[Findings, bool]:
    """Run and judge the notebooks. Also says whether all ran to the end, and so were written."""
    _check_destination(
        out, paths, *(TABLES if {p.stem for p in paths} & set(RECORDED_PAGES) else ())
    )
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
) -> tuple[NotebookRun, OwnVerdicts | None]:
    """Run one notebook, and write it unless an error stopped it.

    A reader's own notebook may have another model than the book's, so its verdicts are written too.
    """
    is_own = not is_the_books(path)
    _check_destination(out, [path], *TABLES * (is_own and _gives_verdicts(path)))
    progress(f"Running your notebook {path}" if is_own else f"Running {path.stem}")
    run = run_notebook(path, parameters, folder_to_run_in(path))
    if run.error:
        return run, None
    verdicts = OwnVerdicts.of(run) if is_own else None
    with writing_results(out) as draft:
        _write(run, parameters, draft)
        if verdicts:
            Findings(verdicts.results.scorecard, verdicts.results.checks, [], []).write_tables(
                draft
            )
    return run, verdicts


def _gives_verdicts(path: Path) -> bool:
    return any('record("results"' in cell.source for cell in read_own_notebook(path).cells)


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
