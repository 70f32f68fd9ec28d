"""Mend a submitted notebook's labels before nbgrader marks it. Only nbgrader imports this."""

import copy
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from ziolab.runner.notebooks import Notebook, read_notebook


class RestoreLabels(NbGraderPreprocessor):  # type: ignore[misc]
    """Give each of the released notebook's labels to exactly one cell of the student's."""

    def preprocess(self, nb: Notebook, resources: Any) -> tuple[Notebook, Any]:
        work, course = resources["nbgrader"], CourseDirectory(config=self.config)
        folder = course.format_path(course.release_directory, ".", work["assignment"])
        released = read_notebook(Path(folder) / f"{work['notebook']}.ipynb")
        if missing := restore_labels(nb, released):
            self.log.warning(
                "The notebook of %s has no cell for %s, so a fresh one was put in. Look at it.",
                work["student"],
                ", ".join(missing),
            )
        return nb, resources


def restore_labels(submitted: Notebook, released: Notebook) -> list[str]:
    """Label the cells of `submitted` in place, and return the labels whose cells were missing."""
    cells = submitted.cells
    claimed = {id(cell): cell.metadata.pop("nbgrader", {}).get("grade_id") for cell in cells}
    given = {cell.source for cell in released.cells if not _is_answer(cell)}
    missing, place = [], 0
    for model in released.cells:
        label = model.metadata.get("nbgrader", {}).get("grade_id")
        free = [cell for cell in cells if "nbgrader" not in cell.metadata]
        found = [cell for cell in free if label and claimed[id(cell)] == label]
        found = found or [cell for cell in free if cell.get("id") == model.id]
        if _is_answer(model):
            # An answer that lost its label and its id is still just below its question.
            below = [cell for cell in cells[place : place + 1] if cell.source not in given]
            found = found or [cell for cell in below if cell.cell_type == model.cell_type]
            found = [cell for cell in found if cell.source != model.source][-1:] or found
        else:
            found = found or [cell for cell in cells[place:] if cell.source == model.source]
        if label and not found:
            missing.append(label)
            cells.insert(place, fresh := copy.deepcopy(model))
            found = [fresh]
        if found:
            place = 1 + next(n for n, cell in enumerate(cells) if cell is found[0])
            if label:
                found[0].metadata["nbgrader"] = copy.deepcopy(model.metadata["nbgrader"])
    return missing


def _is_answer(cell: Any) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))
