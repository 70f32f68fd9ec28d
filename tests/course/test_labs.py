"""The labs and their student copies, run in this process. nbval runs the labs in a kernel too."""

import re

import nbformat
import pytest

from ziolab.course.handouts import blanked, handouts
from ziolab.course.keys import KEYS
from ziolab.paths import Path, Series, Stage
from ziolab.publishing.notebooks import read_notebook, tags
from ziolab.resources import project_root

LABS = project_root() / "book" / "labs"
each_lab = pytest.mark.parametrize("name", KEYS)


def solved(name):
    return read_notebook(LABS / f"{name}.ipynb")


def handed_out(name):
    return read_notebook(LABS / "student" / f"{name}.ipynb")


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def statuses_after(sources):
    namespace = {}
    for source in sources:
        exec(source, namespace)
    return {mark.status for mark in namespace["lab"].marks.values()}


def a_little_off(right):
    if isinstance(right, Path):
        return Series((right, Stage("extra", "extra", page_us=5)))
    if callable(right):
        return lambda *case: 1.06 * right(*case)
    return right + 1 if isinstance(right, int) else 1.06 * right


def test_the_student_notebooks_are_current():
    stored = {path: path.read_text(encoding="utf-8") for path in LABS.glob("student/*.ipynb")}
    assert stored == handouts(), "run `python -m ziolab.course`"
    assert {path.stem for path in stored} == set(KEYS)


@each_lab
def test_the_solutions_pass_every_check(name, displayed):
    assert statuses_after(code(solved(name))) == {"right"}


@each_lab
def test_a_blank_notebook_runs_to_the_end_and_passes_nothing(name, capsys):
    assert statuses_after(code(handed_out(name))) == {"blank"}
    assert capsys.readouterr().out.count("no answer yet") == len(KEYS[name]())


@each_lab
def test_a_notebook_of_wrong_answers_runs_to_the_end_and_passes_nothing(name):
    guessed = [source.replace("...", "123.0") for source in code(handed_out(name))]
    assert statuses_after(guessed) == {"wrong"}


@each_lab
def test_near_misses_fail_and_each_known_slip_gets_its_own_advice(name):
    for question in KEYS[name]():
        assert question.mark(a_little_off(question.right)).status == "wrong", question.hint
        for slip, advice in question.slips:
            assert question.mark(slip).advice == advice


@each_lab
def test_three_significant_figures_are_enough(name):
    for question in KEYS[name]():
        if isinstance(question.right, float):
            assert question.mark(float(f"{question.right:.3g}")).status == "right"


@each_lab
def test_a_student_notebook_gives_nothing_away(name):
    student = handed_out(name)
    nbformat.validate(student)
    assert not any(cell.get("outputs") or tags(cell) for cell in student.cells)
    text = "\n".join(cell.source for cell in student.cells)
    for cell in solved(name).cells:
        if "solution" in tags(cell):
            # A line that only closes a call says nothing of what the call was.
            lines = re.findall(r"^ *([^ )].*)", cell.source, re.MULTILINE)
            shown = [line for line in lines if len(line) > 12 and line in text]
            assert all(line.startswith(("lab.check(", "def ")) for line in shown), shown
    for question in KEYS[name]():
        if isinstance(question.right, float):
            said = " ".join([text, question.hint, *(advice for _, advice in question.slips)])
            numbers = [float(n) for n in re.findall(r"\d+\.\d+|\d{3,}", said.replace(",", ""))]
            assert abs(question.right) not in [pytest.approx(n, rel=0.003) for n in numbers]


def test_a_function_keeps_only_its_signature():
    solution = 'def f(a, b):\n    """Add."""\n    return a + b\nprint(f(1, 2))\nlab.check(2, f)'
    assert blanked(solution) == "def f(a, b):\n    return ...\n\n\nlab.check(2, f)"


def test_a_check_that_would_show_its_answer_is_refused():
    with pytest.raises(ValueError, match="must check a plain name"):
        blanked("lab.check(1, 24 / 54)")
