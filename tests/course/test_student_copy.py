"""`ziolab new --student` gives a book that runs, and that holds no solution."""

import builtins
import re
import symtable

import pytest
from printed import broken_links, run_script, with_our_python

from ziolab.course.copies import student_copy, whole_copy
from ziolab.notebook.parameters import book_notebooks
from ziolab.resources import project_root
from ziolab.runner.filling import missing_from_text
from ziolab.runner.notebooks import read_notebook, tags
from ziolab.runner.starter import copy_starter

LONG_ENOUGH_TO_TELL = 40


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    top = tmp_path_factory.mktemp("student")
    run_script(["ziolab new 'my class' --student"] * 2, top, with_our_python())
    return top / "my class"


def lines_of(path):
    if path.suffix != ".ipynb":
        return set(path.read_text(encoding="utf-8").splitlines())
    return {line for cell in read_notebook(path).cells for line in cell.source.splitlines()}


def test_no_line_that_only_a_solution_has_is_anywhere_in_it(copy):
    cells = [cell for path in book_notebooks() for cell in read_notebook(path).cells]
    hidden, open_to_all = (
        {line for c in cells if ("solution" in tags(c)) == wanted for line in c.source.splitlines()}
        for wanted in (True, False)
    )
    course = (project_root() / "book/course.md").read_text(encoding="utf-8")
    hidden.update(*map(str.splitlines, re.findall("(?s)</summary>(.*?)</details>", course)))
    for deck in project_root().glob("book/slides/*.md"):
        assert not (copy / "book/slides" / deck.name).exists()
    telling = {line for line in hidden - open_to_all if len(line) > LONG_ENOUGH_TO_TELL}
    files = [path for path in copy.rglob("*") if path.is_file()]
    found = {line for path in files for line in lines_of(path) & telling}
    assert len(telling) > 500
    assert [line for line in found if not line.startswith("def ")] == []


def test_it_has_the_chapters_and_the_blank_labs_and_its_links_work(copy):
    notebooks = sorted(copy.rglob("*.ipynb"))
    chapters = {path.name for path in book_notebooks()}
    assert {path.name for path in notebooks} == {*chapters, "mq-qrep.ipynb", "start-here.ipynb"}
    folders = {copy.name, "studies", "book", "student", "mq-qrep"}
    assert {path.parent.name for path in notebooks} == folders
    assert [link for page in notebooks for link in broken_links(page)] == []
    assert [link for link in broken_links(copy / "book/course.md") if "#" not in link] == []


def names_read_but_never_set(notebook):
    def symbols(table):
        yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
        for child in table.get_children():
            yield from symbols(child)

    source = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    used = list(symbols(symtable.symtable(source, "notebook", "exec")))
    known = {each.get_name() for each in used if each.is_assigned() or each.is_imported()}
    return {each.get_name() for each in used} - known - set(dir(builtins))


def test_no_chapter_needs_what_its_solutions_computed(copy):
    for path in copy.rglob("*.ipynb"):
        notebook = read_notebook(path)
        assert (names_read_but_never_set(notebook), missing_from_text(notebook)) == (set(), []), (
            path
        )


@pytest.mark.parametrize(
    "name", ["book/labs/project.ipynb", "studies/sas-zhpf.ipynb", "book/course.md"]
)
def test_a_folder_that_has_solutions_already_is_refused(tmp_path, name):
    files = {place: content for place, content in whole_copy().items() if place.as_posix() == name}
    copy_starter(tmp_path, files)
    with pytest.raises(ValueError, match=f"{name} has solutions in it"):
        student_copy(tmp_path)
