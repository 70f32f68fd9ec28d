"""Read the labs, and run their code in this process."""

from ziolab.resources import project_root
from ziolab.runner.notebooks import read_notebook

LABS = project_root() / "book" / "labs"


def solved(name):
    return read_notebook(LABS / f"{name}.ipynb")


def handed_out(name):
    return read_notebook(LABS / "student" / f"{name}.ipynb")


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def run(sources, seed=""):
    """Give the names that the cells define. Drawing is slow, and no answer depends on it."""
    namespace = {}
    for source in sources:
        if not source.startswith("# Draw"):
            exec(source.replace('seed = ""', f"seed = {seed!r}"), namespace)
        namespace["show"] = namespace["write_timelines"] = lambda *_, **__: None
    return namespace


def statuses(namespace):
    return {mark.status for mark in namespace["lab"].marks.values()}


def marking(cell):
    return cell.metadata.get("nbgrader", {})
