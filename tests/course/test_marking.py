"""Follow the lecturer's page with real nbgrader: release a lab, mark a class, export the marks."""

import ast
import copy
import re

import nbformat
import pandas as pd
import pytest
from labs import LABS, code, handed_out, marking, run, solved, statuses
from printed import blocks, commands, prose, run_script, with_our_python

from ziolab.course.keys import KEYS
from ziolab.course.variants import variant_of
from ziolab.resources import project_root
from ziolab.runner.notebooks import is_solution_heading, read_notebook, tags

pytest.importorskip("nbgrader", reason="the extra `marking` is not installed")

LAB, RAW = "lab-3-group-commit", "from-the-book"
ASSIGNMENTS = {**{name: name[:5] for name in KEYS}, "project": "project"}
PAGE = [
    commands(text)
    for kind, text in blocks(prose(project_root() / "book/teaching.md"))
    if kind == "bash"
]
SHOW_KEY, RELEASE, MARK, REFRESH = PAGE


def answered(notebook, seed, answers):
    """A copy of a student's notebook, with the seed and some of its answers filled in."""
    done = copy.deepcopy(notebook)
    for cell in done.cells:
        cell.source = answers.get(marking(cell).get("grade_id"), cell.source)
        cell.source = cell.source.replace('seed = ""', f"seed = {seed!r}")
    return done


def solutions(name):
    cells = solved(name).cells
    return {marking(c)["grade_id"]: c.source for c in cells if marking(c).get("solution")}


def typed_numbers(seed):
    """The answers that are plain numbers, as someone would copy them from this seed's lab."""
    checks = (source for source in code(solved(LAB)) if source.startswith("lab.check("))
    names = [ast.parse(check).body[0].value.args[1].id for check in checks]
    numbered = enumerate(zip(names, variant_of(LAB, seed).questions, strict=True), start=1)
    return {
        f"answer-{number}": f"{name} = {question.right:.3g}"
        for number, (name, question) in numbered
        if isinstance(question.right, int | float)
    }


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The page's course, with every assignment released, and the book's own notebooks too."""
    top = tmp_path_factory.mktemp("lecturer")
    others = [f"mkdir source/{RAW}", f"cp '{LABS}'/*.ipynb source/{RAW}"]
    run_script([*RELEASE, *others], top, with_our_python())
    folder = top / "my-course/marking"
    run_script(["nbgrader generate_assignment '*'"], folder, with_our_python())
    return folder


def released(course, name, assignment=None):
    return read_notebook(course / "release" / (assignment or ASSIGNMENTS[name]) / f"{name}.ipynb")


@pytest.fixture(scope="module")
def marked(course):
    blank, right = released(course, LAB), solutions(LAB)
    partly = typed_numbers("s2") | {
        "answer-4": "threads_needed = 1 / 0",
        "answer-5": "three_sites = local",
    }
    hides_a_check = answered(blank, "s1", typed_numbers("s1"))
    hides_a_check.cells = [
        c for c in hides_a_check.cells if marking(c).get("grade_id") != "check-1"
    ]
    for cell in hides_a_check.cells:
        cell.source = re.sub(r"^lab\.check.*", "pass", cell.source)
    pasted, unlabelled = answered(blank, "s5", right), answered(blank, "s6", right)
    (place,) = (n for n, c in enumerate(pasted.cells) if marking(c).get("grade_id") == "answer-2")
    pasted.cells.insert(place, copy.deepcopy(pasted.cells[place]))
    pasted.cells[place].id = "pasted"
    for number, cell in enumerate(unlabelled.cells):
        cell.update(id=f"new-{number}", metadata={})
    work = {
        "s5": pasted,
        "s6": unlabelled,
        "s1": answered(blank, "s1", right),
        "s2": answered(handed_out(LAB), "S2", partly),  # This copy came from the website.
        "s3": blank,
        "s4": hides_a_check,  # These are the first student's seed and numbers.
    }
    for student, notebook in work.items():
        (folder := course / "submitted" / student / "lab-3").mkdir(parents=True)
        nbformat.write(notebook, folder / f"{LAB}.ipynb")
    run_script(MARK, course, with_our_python())
    marks = pd.read_csv(course / "marks.csv")
    return marks[marks["assignment"] == "lab-3"].set_index("student_id")


def test_a_right_a_partly_right_a_blank_and_a_copied_lab_get_their_marks(marked):
    assert marked["score"][["s1", "s2", "s3", "s4"]].tolist() == [6, 3, 0, 0]
    assert set(marked["max_score"]) == {6 + 15}


def test_a_lab_with_a_pasted_cell_or_no_labels_is_marked(marked):
    assert marked["score"][["s5", "s6"]].tolist() == [6, 6]


def test_a_cell_that_is_gone_is_put_back_and_named():
    from ziolab.course.submissions import restore_labels

    given, work = handed_out(LAB), answered(handed_out(LAB), "s1", solutions(LAB))
    work.cells = [
        c for c in work.cells if marking(c).get("grade_id") not in ("answer-3", "check-1")
    ]
    assert restore_labels(work, given) == ["check-1", "answer-3"]
    assert [marking(cell) for cell in work.cells] == [marking(cell) for cell in given.cells]


def test_only_written_answers_wait_for_the_lecturer_whose_marks_are_exported(course, marked):
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        grades = {s: book.find_submission_notebook(LAB, "lab-3", s).grades for s in marked.index}
        waiting = {s: {g.name for g in each if g.needs_manual_grade} for s, each in grades.items()}
        book.find_grade("written-a", LAB, "lab-3", "s1").manual_score = 4
        book.db.commit()
    for student in ("s1", "s5", "s6"):
        assert waiting.pop(student) == {"written-a", "written-b", "written-c"}
    assert not any(waiting.values())
    run_script(MARK[-1:], course, with_our_python())
    assert pd.read_csv(course / "marks.csv")["score"].max() == 6 + 4


def test_feedback_gives_the_hint_and_no_solution(course, marked):
    page = (course / "feedback/s2/lab-3" / f"{LAB}.html").read_text(encoding="utf-8")
    assert "Question 5: not quite. At a size of 1, your tree is too quick." in page
    assert "Model answer" not in page


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_release_is_the_websites_student_notebook(course, name):
    def contents(notebook):
        return [(cell.source.strip(), marking(cell).get("grade_id")) for cell in notebook.cells]

    assert contents(released(course, name)) == contents(handed_out(name))


@pytest.mark.parametrize("name", KEYS)
def test_a_release_passes_with_the_solutions_and_a_blank_one_raises(
    course, name, monkeypatch, displayed
):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    blank = released(course, name)
    assert statuses(run(code(answered(blank, "s1", solutions(name))))) == {"right"}
    with pytest.raises(AssertionError, match="Question 1: no answer yet"):
        run(code(blank))


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_nbgrader_strips_the_books_own_notebook_of_its_solutions(course, name):
    for before, after in zip(solved(name).cells, released(course, name, RAW).cells, strict=True):
        is_kept = is_solution_heading(before) or before.source.startswith("lab.check(")
        if "solution" in tags(before) and not is_kept:
            assert after.source in ("YOUR ANSWER HERE", "")
        assert not after.get("outputs")


def test_a_lecturer_can_see_the_solutions_for_a_students_seed(tmp_path):
    done = run_script(SHOW_KEY, tmp_path, with_our_python())
    page = (tmp_path / "key" / f"{LAB}.html").read_text(encoding="utf-8")
    assert "6 of 6 right. Well done. The seed is s1234567." in page
    assert f"{variant_of(LAB, 's1234567').questions[0].right:,.0f} commits a second" in page
    assert "warning" not in done.stderr


def test_the_page_renews_a_lab_with_a_target_that_exists():
    done = run_script([f"{REFRESH[0]} --dry-run"], project_root(), with_our_python())
    assert f"ziolab.runner.refresh {LAB}" in done.stdout
