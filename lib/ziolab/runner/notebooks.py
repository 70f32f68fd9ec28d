"""Read, tidy and write notebook files."""

import copy
import hashlib
import json
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeAlias

import nbformat

from ziolab.notebook.outputs import note_on
from ziolab.notebook.results import MAX_NOTEBOOK_BYTES
from ziolab.text import read_text

Notebook: TypeAlias = Any  # nbformat's nodes are dictionaries with attributes, and untyped.
INJECTED = "injected-parameters"  # papermill's tag for the cell that holds the values of -p
_INJECTED_HEADING = "# The values given with -p. They override the cell above, so edit them here."
_FOLDED_CODE = {"hide-input", "remove-input", "remove-cell"}
_COLLAPSED = "jp-MarkdownHeadingCollapsed"
KERNEL_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def read_notebook(path: Path) -> Notebook:
    return nbformat.read(path, as_version=4)


def read_own_notebook(path: Path) -> Notebook:
    """Read a notebook that is to be run, without its old outputs, or say what is wrong with it."""
    text = read_text(path, MAX_NOTEBOOK_BYTES)
    try:
        content = json.loads(text)
    except ValueError as error:
        raise ValueError(
            f"{path} is not a whole notebook ({error}): save it from Jupyter"
        ) from None
    try:
        notebook = nbformat.v4.upgrade(nbformat.v4.to_notebook_json(content))
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            cell.update(outputs=[], execution_count=None)
        # Other editors add keys of their own, which do no harm.
        notebook = nbformat.validator.normalize(notebook, relax_add_props=True)[1]
        nbformat.validate(notebook, relax_add_props=True)
    except nbformat.ValidationError as error:
        raise ValueError(f"{path} is not a Jupyter notebook: {error.message[:200]}") from None
    except (AssertionError, AttributeError, KeyError, TypeError, ValueError):
        raise ValueError(f"{path} is not a Jupyter notebook: name one that Jupyter saved") from None
    return notebook


def notebook_text(notebook: Notebook) -> str:
    return f"{nbformat.writes(notebook)}\n"


def tags(cell: Any) -> list[str]:
    return list(cell.metadata.get("tags", []))


def without_run_details(notebook: Notebook) -> Notebook:
    """Drop papermill's times and paths, so that two runs give the same bytes."""
    kept = {key: notebook.metadata[key] for key in ("mystnb", "ziolab") if key in notebook.metadata}
    notebook.metadata = nbformat.from_dict(KERNEL_METADATA | kept)
    notebook.cells = [c for c in notebook.cells if "papermill-error-cell-tag" not in tags(c)]
    for cell in notebook.cells:
        for key in ("papermill", "execution"):
            cell.metadata.pop(key, None)
        if INJECTED in tags(cell):
            cell.source = cell.source.replace("# Parameters", _INJECTED_HEADING, 1)
        if not tags(cell):
            cell.metadata.pop("tags", None)
        if cell.cell_type == "code":
            cell.outputs = _joined_streams(cell.outputs)
    return notebook


def for_storing(notebook: Notebook) -> Notebook:
    """Return a copy to store, with the same cells folded in JupyterLab as on the site.

    It leaves out what the notebook passed to `record`, whose last digits differ between machines.
    """
    stored = copy.deepcopy(notebook)
    for cell in stored.cells:
        for output in cell.get("outputs", []):
            if "record" in note_on(output):
                del output.metadata["ziolab"]
        if cell.cell_type == "code" and _FOLDED_CODE & set(tags(cell)):
            cell.metadata.setdefault("jupyter", {})["source_hidden"] = True
        if "hide-output" in tags(cell):
            cell.metadata.setdefault("jupyter", {})["outputs_hidden"] = True
        if is_solution_heading(cell):
            cell.metadata[_COLLAPSED] = True
    for number, cell in enumerate(stored.cells):
        if "fold" in tags(cell) and cell.source.startswith("#"):
            inside = takewhile(lambda each: "folded" in tags(each), stored.cells[number + 1 :])
            # A reader in JupyterLab is there to edit the code, so a box with code stays open.
            cell.metadata[_COLLAPSED] = not any(
                each.cell_type == "code" and not _FOLDED_CODE & set(tags(each)) for each in inside
            )
    return stored


def mark_as_output(notebook: Notebook, parameters: Mapping[str, Any]) -> None:
    """Mark a notebook as a run's result, which a later run may replace unless it is edited."""
    mark = {"executed": True, "parameters": dict(parameters), "sources": _sources_hash(notebook)}
    notebook.metadata["ziolab"] = mark


def is_our_output(path: Path) -> bool:
    try:
        notebook = read_own_notebook(path)
    except ValueError:
        return False
    return bool(notebook.metadata.get("ziolab", {}).get("sources") == _sources_hash(notebook))


def is_solution_heading(cell: Any) -> bool:
    """Say whether a cell is the heading under which JupyterLab folds a solution."""
    return "solution" in tags(cell) and cell.source.strip() == "#### Solution"


def markdown_cell(text: str, cell_id: str) -> Any:
    return nbformat.v4.new_markdown_cell(text, id=cell_id)


def _sources_hash(notebook: Notebook) -> str:
    return hashlib.sha256(json.dumps([cell.source for cell in notebook.cells]).encode()).hexdigest()


def _joined_streams(outputs: list[Any]) -> list[Any]:
    """Join adjacent pieces of printed text, whose sizes would otherwise depend on timing."""
    joined: list[Any] = []
    for output in outputs:
        if output.output_type == "stream" and joined and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined
