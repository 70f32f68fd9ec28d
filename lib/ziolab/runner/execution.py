"""Run notebooks with papermill, each in a kernel of its own and two at a time."""

import logging
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ziolab.notebook.outputs import note_on, outputs_of
from ziolab.runner.filling import fill_text, missing_from_text, stale_text
from ziolab.runner.folders import writing_in
from ziolab.runner.notebooks import (
    KERNEL_METADATA,
    Notebook,
    read_notebook,
    read_own_notebook,
    tags,
    without_run_details,
)
from ziolab.runner.processes import signals_held, worker_pool
from ziolab.text import PlainError, harmless

WORKERS = 2  # A kernel takes up to half a gigabyte.
KERNEL_ENVIRONMENT = {
    # The arrays are small, so threads would only fight the other kernel for its core.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",
}
PROGRESS = "ziolab_progress"  # In a cell's metadata, a line to print as that cell starts.
_ASSERTION = re.compile(r"^\s*assert\b", re.MULTILINE)
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")

Progress = Callable[[str], None]


@dataclass(frozen=True)
class NotebookRun:
    """An executed notebook, whose text has been filled with the numbers that it computed.

    `failed_assertions` lists the text's claims that did not hold. `stale` lists the numbers that
    were out of date in the text, and `error` says what stopped the notebook, if anything did.
    A plain error's message already gives its remedy.
    """

    source: Path
    notebook: Notebook
    seconds: float
    failed_assertions: list[str]
    stale: list[str]
    error: str | None
    is_error_plain: bool = False

    @property
    def problems(self) -> list[str]:
        return self.failed_assertions + self.stale + ([self.error] if self.error else [])


def report_progress(message: str) -> None:
    print(harmless(message), file=sys.stderr, flush=True)


def run_notebooks(paths: Sequence[Path], progress: Progress) -> list[NotebookRun]:
    """Run each notebook once, and report to `progress` as each ends."""
    if paths:
        progress(f"Running {', '.join(path.stem for path in paths)}")
    runs: dict[Path, NotebookRun] = {}
    with closing(_as_they_end(paths)) as ending:  # So that an interruption here ends the workers.
        for run in ending:
            runs[run.source] = run
            outcome = "failed after" if run.error or run.failed_assertions else "ran in"
            progress(f"[{len(runs)}/{len(paths)}] {run.source.stem} {outcome} {run.seconds:.0f} s")
    return [runs[path] for path in paths]


def run_notebook(
    path: Path,
    parameters: Mapping[str, Any] | None = None,
    folder: Path | None = None,
    notebook: Notebook | None = None,
) -> NotebookRun:
    """Run one notebook in `folder`, or else the current one. The file at `path` is not changed.

    If a `notebook` is given, its cells are run in place of the file's.
    """
    (run,) = _as_they_end([path], parameters, folder, notebook)
    return run


def _as_they_end(
    paths: Sequence[Path],
    parameters: Mapping[str, Any] | None = None,
    folder: Path | None = None,
    notebook: Notebook | None = None,
) -> Generator[NotebookRun]:
    """Even one notebook gets a worker, because papermill takes Ctrl-C for itself and carries on."""
    with worker_pool(WORKERS) as pool:
        with signals_held():
            futures = [pool.submit(_run_here, path, parameters, folder, notebook) for path in paths]
        try:
            for future in as_completed(futures):
                yield future.result()
        except BrokenExecutor:
            raise OSError("a notebook's process was killed, perhaps for want of memory") from None


def _run_here(
    path: Path, parameters: Mapping[str, Any] | None, folder: Path | None, notebook: Notebook | None
) -> NotebookRun:
    import papermill
    from nbclient.exceptions import DeadKernelError

    from ziolab.runner.kernels import failure_to_start, own_kernel_manager

    # The session's name tells the kernel which copy of a page it is running, as it does in Jupyter.
    os.environ.update(KERNEL_ENVIRONMENT, JPY_SESSION_NAME=str(path.absolute()))
    logging.getLogger("papermill").setLevel(logging.CRITICAL)  # Its errors are reported below.
    notebook = notebook or read_own_notebook(path)
    notebook.metadata.update(KERNEL_METADATA)
    # A reader's notebook may guard its prose with plain assertions. A failed one is a warning, as
    # for `soft_assert`, so the run goes on past it.
    guards = [cell for cell in notebook.cells if _is_guard(cell)]
    for cell in guards:
        cell.metadata["tags"] = [*tags(cell), "raises-exception"]
    started, error = time.monotonic(), None
    with (
        tempfile.TemporaryDirectory(prefix="ziolab-") as scratch,
        writing_in(Path(scratch).parent, f"the results of {path}"),
    ):
        executed, complaints = Path(scratch, "executed.ipynb"), Path(scratch, "kernel.log")
        try:
            papermill.execute_notebook(
                notebook,
                executed,
                dict(parameters or {}),
                kernel_name="python3",
                kernel_manager_class=own_kernel_manager(complaints),
                cwd=folder,
                progress_bar=False,
                on_cell_start=_announce,
                request_save_on_cell_execute=False,
                start_timeout=300,
                # At ERROR, a kernel may log the interrupt with which it is shut down.
                extra_arguments=["--HistoryManager.enabled=False", "--log-level=CRITICAL"],
            )
        except papermill.PapermillExecutionError:
            pass  # The error is among the outputs, which are read below.
        except DeadKernelError:
            raise OSError(
                f"{path}: the kernel died while it ran this notebook, perhaps for want of memory, "
                "so there are no results"
            ) from None
        except RuntimeError:
            raise failure_to_start(complaints) from None
        result = read_notebook(executed)
    failed_assertions = []
    guard_ids = {cell.id for cell in guards}
    for cell in result.cells:
        if cell.id in guard_ids:
            cell.metadata["tags"].remove("raises-exception")
        for output in list(cell.get("outputs", [])):
            if claim := note_on(output).get("failed_claim"):
                failed_assertions.append(
                    f"{path.stem}: the text says that {claim}, which is not so"
                )
            if "changed_numbers" in note_on(output):  # The text is about to get the new ones.
                cell.outputs.remove(output)
            if output.output_type != "error":
                continue
            if cell.id in guard_ids and output.ename == "AssertionError":
                failed_assertions.append(_describe(path, cell, output))
            else:
                error = error or _describe(path, cell, output)
    stale = [f"{path.stem}: {line}" for line in stale_text(result)]
    if not error:
        failed_assertions += [f"{path.stem}: {line}" for line in missing_from_text(result)]
    fill_text(result)
    seconds = time.monotonic() - started
    is_plain = any(each.get("ename") == PlainError.__name__ for each in outputs_of(result))
    tidied = without_run_details(result)
    return NotebookRun(path, tidied, seconds, failed_assertions, stale, error, is_plain)


def _announce(cell: Any, **_: object) -> None:
    if PROGRESS in cell.metadata:
        report_progress(cell.metadata[PROGRESS])


def _is_guard(cell: Any) -> bool:
    return cell.cell_type == "code" and bool(_ASSERTION.search(cell.source))


def _describe(path: Path, cell: Any, output: Any) -> str:
    if output.ename == PlainError.__name__:
        return f"{path.stem}: {output.evalue}"
    traceback = COLOUR_CODE.sub("", "\n".join(output.traceback))
    line = re.search(r"^-+> *\d+ +(.*)", traceback, re.MULTILINE)
    where = f" at `{line[1].strip()}`" if line else ""
    detail = f": {output.evalue}" if output.evalue else ""
    return f"{path.stem}, code cell {cell.execution_count}{where}: {output.ename}{detail}"
