"""The labs and their student copies, run in this process. nbval runs the labs in a kernel too."""

import re

import nbformat
import pytest
from labs import LABS, code, handed_out, marking, run, solved, statuses

from ziolab.course.handouts import blanked, handouts
from ziolab.course.keys import KEYS
from ziolab.course.variants import variant_of
from ziolab.paths import Path, Series, Stage
from ziolab.runner.notebooks import is_solution_heading, tags

each_lab = pytest.mark.parametrize("name", KEYS)
each_notebook = pytest.mark.parametrize("name", [*KEYS, "project"])


def questions(name):
    return variant_of(name, "").questions


def a_little_off(right):
    if isinstance(right, Path):
        return Series((right, Stage("extra", "extra", page_us=5)))
    if callable(right):
        return lambda *case: 1.06 * right(*case)
    return right + 1 if isinstance(right, int) else 1.06 * right


def test_the_student_notebooks_are_current():
    stored = {path: path.read_text(encoding="utf-8") for path in LABS.glob("student/*.ipynb")}
    assert stored == handouts(), "run `python -m ziolab.course`"
    assert {path.stem for path in stored} == {*KEYS, "project"}


@each_lab
def test_the_solutions_pass_every_check(name, displayed):
    assert statuses(run(code(solved(name)))) == {"right"}


@each_lab
def test_a_blank_notebook_runs_to_the_end_and_passes_nothing(name, capsys):
    assert statuses(run(code(handed_out(name)))) == {"blank"}
    assert capsys.readouterr().out.count("no answer yet") == len(questions(name))


@each_lab
def test_a_notebook_of_wrong_answers_runs_to_the_end_and_passes_nothing(name):
    guessed = [source.replace("...", "123.0") for source in code(handed_out(name))]
    assert statuses(run(guessed)) == {"wrong"}


@each_lab
def test_near_misses_fail_and_each_known_slip_gets_its_own_advice(name):
    for question in questions(name):
        assert question.mark(a_little_off(question.right)).status == "wrong", question.hint
        for slip, advice in question.slips:
            assert question.mark(slip).advice == advice


@each_lab
def test_a_count_is_told_which_way_it_is_out(name):
    (question,) = (each for each in questions(name) if isinstance(each.right, int))
    assert question.too_few and question.too_many and question.too_few != question.too_many
    assert question.mark(1).advice.startswith(question.too_few)
    assert question.mark(question.right + 1).advice.startswith(question.too_many)


@each_lab
def test_three_significant_figures_are_enough(name):
    for question in questions(name):
        if isinstance(question.right, float):
            assert question.mark(float(f"{question.right:.3g}")).status == "right"


@each_notebook
def test_a_student_notebook_holds_no_line_of_a_solution(name):
    student = handed_out(name)
    nbformat.validate(student)
    assert not any(cell.get("outputs") or "solution" in tags(cell) for cell in student.cells)
    text = "\n".join(cell.source for cell in student.cells)
    asked = "\n".join(cell.source for cell in solved(name).cells if "exercise" in tags(cell))
    for cell in solved(name).cells:
        if "solution" in tags(cell):
            # A line that only closes a call says nothing of what the call was.
            lines = re.findall(r"^ *([^ )].*)", cell.source, re.MULTILINE)
            shown = [line for line in lines if len(line) > 12 and line in text]
            assert all(line.startswith(("lab.check(", "def ")) or line in asked for line in shown)


@each_lab
def test_neither_a_student_notebook_nor_a_hint_prints_an_answer(name):
    text = "\n".join(cell.source for cell in handed_out(name).cells)
    for question in questions(name):
        if isinstance(question.right, float):
            said = " ".join([text, question.hint, *(advice for _, advice in question.slips)])
            numbers = [float(n) for n in re.findall(r"\d+\.\d+|\d{3,}", said.replace(",", ""))]
            assert abs(question.right) not in [pytest.approx(n, rel=0.003) for n in numbers]


@each_lab
def test_each_figure_that_the_text_names_is_in_a_table_above_it(name):
    shown, named = set(), set()
    for cell in solved(name).cells[1:]:
        for call in re.findall(r"lab\.show_given\((.*?)\)", cell.source, re.DOTALL):
            shown.update(re.findall(r'"(\w+)"', call))
        if "exercise" in tags(cell):
            named.update(re.findall(r"given\.(\w+)", cell.source))
            assert named <= shown
    assert named


@each_notebook
def test_every_part_of_a_solution_is_known_to_nbgrader(name):
    """Otherwise nbgrader would release it, if a lecturer gave it the book's own notebook."""
    for cell in solved(name).cells:
        if "solution" in tags(cell) and not is_solution_heading(cell):
            assert marking(cell)["solution"] or cell.source.startswith("lab.check(")


@each_notebook
def test_the_marking_guides_add_up_to_the_marks_that_are_offered(name):
    cells = solved(name).cells
    by_hand = [cell for cell in cells if marking(cell).get("solution")]
    points = [marking(cell)["points"] for cell in by_hand if marking(cell).get("points")]
    offered = [int(n) for cell in cells for n in re.findall(r"\((\d+) marks\)", cell.source)]
    guided = [int(n) for cell in by_hand for n in re.findall(r"(?m)^- (\d+) mark", cell.source)]
    assert points == offered and sum(guided) == sum(points) == (40 if name == "project" else 15)
    for cell in by_hand:
        if cell.cell_type == "markdown" and marking(cell)["points"]:
            assert "**Model answer.**" in cell.source and "**Marking guide" in cell.source


def test_a_function_keeps_only_its_signature():
    solution = 'def f(a, b):\n    """Add."""\n    return a + b\nprint(f(1, 2))'
    assert blanked(solution, "lab.check(2, f)") == "def f(a, b):\n    return ..."


def test_a_check_that_would_show_its_answer_is_refused():
    with pytest.raises(ValueError, match="must check a plain name"):
        blanked("", "lab.check(1, 24 / 54)")
