"""Read the numbers of "Your own numbers" back from executed notebooks, as numbers."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ziolab.notebook.outputs import note_on, outputs_of
from ziolab.text import read_text

MAX_NOTEBOOK_BYTES = 200_000_000
RESULT_COLUMNS = ("name", "value", "low", "high", "unit", "meaning", "text")


def read_results(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Return the results for the reader's case, from an executed notebook or a folder of them.

    There is a row for each result of each notebook. The first column is the `notebook`'s file name,
    and then comes one column for each of its parameters. `value` is the result, unrounded, and
    `low` and `high` are the ends of its 90% interval, or NaN if it has none. `name`, `meaning` and
    `unit` describe it. A result that is a word has no `value`, and stands under `text`.

    The notebook may have been run by `ziolab reproduce`, by papermill or in Jupyter. In a folder,
    notebooks that have no such results are passed over.

    >>> from ziolab.notebook import read_results
    >>> from ziolab.resources import studies_dir
    >>> results = read_results(studies_dir() / "db2-striping.ipynb").set_index("name")
    >>> results.loc["break_even_pages", ["meaning", "unit"]].tolist()
    ['Size from which striping pays', 'pages']
    """
    place = Path(path)
    rows = [
        {"notebook": each.name, **row}
        for each in (sorted(place.glob("*.ipynb")) if place.is_dir() else [place])
        for row in result_rows(_whole_run(each))
    ]
    if not rows:
        raise ValueError(
            f"{place} holds no results of a section “Your own numbers”: run the notebook to its "
            "end with this version of ziolab, and name the copy that has the outputs"
        )
    table = pd.DataFrame(rows).astype(dict.fromkeys(("value", "low", "high"), float))
    return table[[*table.columns.drop(list(RESULT_COLUMNS)), *RESULT_COLUMNS]]


def result_rows(notebook: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Yield each result that `quote_own` gave, with the parameters that were last checked."""
    parameters: Mapping[str, Any] = {}
    for note in map(note_on, outputs_of(notebook)):
        parameters = note.get("parameters", parameters)
        if "result" in note:
            # A parameter must not take the place of one of the result's own columns.
            named = {
                f"{k}_parameter" if k in RESULT_COLUMNS else k: v for k, v in parameters.items()
            }
            yield named | note["result"]


def _whole_run(path: Path) -> Mapping[str, Any]:
    text = read_text(path, MAX_NOTEBOOK_BYTES)
    try:
        notebook: Mapping[str, Any] = json.loads(text)
        errors = [each for each in outputs_of(notebook) if each["output_type"] == "error"]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is not a whole notebook: name one that has been run") from None
    if stops := [each for each in errors if each["ename"] != "AssertionError"]:
        raise ValueError(f"{path} stopped with an error ({stops[0]['evalue']}): run it again")
    return notebook
