import numpy as np
import pytest

from ziolab.course import Lab
from ziolab.course.questions import Mark, Question
from ziolab.paths import Parallel, Series, Stage, spinning

NUMBER = Question(40.0, "the hint", [(20.0, "you halved it")])
FUNCTION = Question(lambda sizes, k: k * max(sizes), "the hint", cases=[([1], 1), ([2, 5], 3)])
STEP = Stage("store", "storage", 10, 1)
TREE = Question(spinning(Series((STEP, STEP))), "the hint", resources=["spin"])


@pytest.mark.parametrize("answer", [40, 40.3, np.float32(39.7), np.int64(40)])
def test_a_rounded_number_of_any_type_is_right(answer):
    assert NUMBER.mark(answer) == Mark("right")


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (41, "the hint"),
        (20, "you halved it"),
        (0.4, "percentage"),
        (40_000, "units"),
        (4e-5, "units"),
        (-40, "sign"),
        ("40", "this is a str"),
        (True, "this is a bool"),
        (np.array([40, 40]), "One plain number"),
        (float("nan"), "divided by zero"),
        (10**400, "too large"),
    ],
)
def test_a_wrong_number_gets_advice_to_suit(answer, advice):
    mark = NUMBER.mark(answer)
    assert mark.status == "wrong"
    assert advice in mark.advice


def test_a_count_must_be_exact():
    count = Question(200, "the hint")
    assert [count.mark(answer).status for answer in (200.0, 201)] == ["right", "wrong"]
    assert count.mark(199.6) == Mark("wrong", "A whole number is wanted. the hint")


def test_a_function_must_be_right_in_every_case():
    assert FUNCTION.mark(lambda sizes, k: k * sizes[-1]).status == "right"
    assert FUNCTION.mark(lambda sizes, k: k * sizes[0]) == Mark(
        "wrong", "For ([2, 5], 3) yours gives 6. the hint"
    )


def test_a_broken_function_is_reported_and_does_no_harm():
    assert "raised ZeroDivisionError" in FUNCTION.mark(lambda sizes, k: 1 / 0).advice
    assert "without calling it" in FUNCTION.mark(15).advice
    assert FUNCTION.mark(lambda sizes, k: sizes.clear()).status == "blank"
    assert FUNCTION.mark(FUNCTION.right).status == "right"


def test_a_tree_is_judged_by_its_behaviour():
    assert TREE.mark(spinning(Stage("both", "mine", 20, 2))).status == "right"
    assert TREE.mark(spinning(Series([STEP, STEP]))).status == "right"
    assert TREE.mark(spinning(Stage("right for one page", "mine", 22))).status == "wrong"
    assert TREE.mark(Series((STEP, STEP))).status == "wrong"


@pytest.mark.parametrize("tree", [Series(STEP), Series((STEP, 5)), Parallel((STEP, STEP), ("a",))])
def test_a_malformed_tree_is_explained(tree):
    assert "cannot be run" in TREE.mark(tree).advice


def test_a_lab_keeps_the_latest_mark(capsys):
    lab = Lab("lab-4-spinning")
    for number, answer in [(3, 0.9), (3, 0.4), (4, 0.54), (4, 7)]:
        lab.check(number, answer)
    lab.summary()
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith("Question 3: not quite. The spin lasts")
    assert lines[1] == "Question 3: right."
    assert lines[-1] == "1 of 7 right. Still to do: 1, 2, 4, 5, 6, 7."


def test_an_unknown_lab_or_question_is_refused():
    with pytest.raises(ValueError, match="did you mean lab-4-spinning"):
        Lab("lab-4-spining")
    with pytest.raises(ValueError, match="questions 1 to 7, not 8"):
        Lab("lab-4-spinning").check(8, 1)
    with pytest.raises(ValueError, match="did you mean writer_us"):
        Lab("lab-4-spinning").show_given("writer")
