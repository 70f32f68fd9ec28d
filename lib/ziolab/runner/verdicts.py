"""Compare the verdicts of a reader's notebook with the book's, and with those stored beside it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ziolab.notebook.outputs import recorded
from ziolab.runner.execution import NotebookRun
from ziolab.runner.findings import RECORDED_PAGES
from ziolab.runner.folders import check_replaceable, check_writable
from ziolab.validation import Results, tables
from ziolab.validation.recorded import (
    changed_verdicts,
    differences,
    is_recorded,
    record_paths,
    recorded_results,
    save_results,
)


@dataclass(frozen=True, kw_only=True)
class OwnVerdicts:
    """The results of a notebook that is not the book's.

    `against_book` lists the verdicts that differ from the book's, or is None for a study that the
    book lacks. `changes` lists what differs from the notebook's own record, if it has one.
    """

    results: Results
    against_book: list[str] | None
    changes: list[str] | None

    @classmethod
    def of(cls, run: NotebookRun) -> Self | None:
        """Return None if the notebook recorded no verdicts."""
        payload = recorded(run.notebook).get("results")
        if not (isinstance(payload, dict) and "scorecard" in payload):
            return None
        results = Results(payload["study"], *tables({payload["study"]: payload}))
        folder = record_folder(run.source)
        # A renamed notebook, or a copy, is held to its study's record until it has its own.
        names = [name for name in (run.source.stem, results.study) if is_recorded(name, folder)]
        changes = differences(recorded_results(names[0], folder), results) if names else None
        return cls(results=results, against_book=_against_book(results), changes=changes)


def record_folder(notebook: Path) -> Path:
    return notebook.parent / "recorded"


def check_record(notebook: Path, *, is_replaced: bool) -> None:
    """Before a run, refuse a record that cannot be read, or one that cannot be written."""
    name, folder = notebook.stem, record_folder(notebook)
    if is_recorded(name, folder):
        recorded_results(name, folder)  # So a file that is no record is never replaced.
    if is_replaced:
        check_writable(folder)
        for path in record_paths(name, folder):
            check_replaceable(path)


def store_record(notebook: Path, results: Results) -> None:
    save_results(results, notebook.stem, record_folder(notebook))


def _against_book(results: Results) -> list[str] | None:
    if results.study not in RECORDED_PAGES:
        return None
    changed = changed_verdicts(recorded_results(results.study), results)
    return [
        f"{key}: {row['now']} at {row['ours']:g}, where the book's model has {row['was']} at "
        f"{row['ours_was']:g}"
        for key, row in changed.to_dict("index").items()
    ]
