"""A seed gives a lab other figures, which the same solutions solve."""

import itertools
from html import unescape

import numpy as np
import pytest
from bs4 import BeautifulSoup
from labs import code, run, solved, statuses

from ziolab.course import Lab
from ziolab.course.givens import Given
from ziolab.course.keys import KEYS
from ziolab.course.questions import Question
from ziolab.course.variants import variant_of

each_lab = pytest.mark.parametrize("name", KEYS)
SEEDS = [f"s{1234500 + number}" for number in range(25)]
FORMULAS = {"lab-1-operational-laws": {5}, "lab-3-group-commit": {3}, "lab-4-spinning": {2}}


def accepted(name, answers_of, marked_as):
    """The questions at which one seed's right answers pass for another, the formulas aside."""
    pairs = zip(*(variant_of(name, s).questions for s in (answers_of, marked_as)), strict=True)
    passed = {n for n, (a, b) in enumerate(pairs, start=1) if b.mark(a.right).status == "right"}
    assert passed >= FORMULAS.get(name, set())
    return passed - FORMULAS.get(name, set())


@each_lab
def test_the_solutions_and_their_claims_hold_for_many_seeds_and_the_books_answers_fail(
    name, displayed
):
    sources = code(solved(name))
    for seed in SEEDS:
        assert statuses(run(sources, seed)) == {"right"}, seed
        assert not [output for output in displayed if "failed_claim" in str(output)], seed
        assert accepted(name, "", seed) == set(), seed


@each_lab
def test_one_seeds_answers_fail_anothers(name):
    shared = [len(accepted(name, *pair)) for pair in itertools.permutations(SEEDS[:8], 2)]
    assert max(shared) <= 2 and np.mean(shared) < 0.5


@pytest.mark.parametrize(
    ("name", "answers"),
    {
        "lab-1-operational-laws": {1: 62.0, 2: 34.1, 3: 1104, 4: 1.004, 7: 7},
        "lab-2-fork-join": {1: 18.35, 2: 8.3, 3: -49.5, 5: 14, 6: 0.344},
        "lab-3-group-commit": {1: 2641, 2: 26, 4: 25, 6: 267},
        "lab-4-spinning": {1: 0.444, 3: 0.4, 4: 0.54, 5: 0.64, 7: 4},
    }.items(),
)
def test_with_no_seed_the_released_answers_are_right(name, answers):
    lab = Lab(name)
    for number, answer in answers.items():
        lab.check(number, answer)
    assert set(answers).isdisjoint(lab.remaining)


def test_a_seed_keeps_its_figures():
    """A marker must get the figures that the student had."""
    given = [vars(Lab(name, "s1234567").given) for name in KEYS]
    assert [list(figures.values()) for figures in given] == [
        [0.93, 0.76, 1030, 33, 143],
        [242.0, 2240.0, 185, 26, 59, 0.145, 3400],
        [119.0, 481.0, 179.0, 78, 20, 14, 47, 1980, 0.4],
        [0.65, 0.14, 36, 8, 45000, 12900, 50, 37, 2.0, 18, 2, 0.5, 0.7],
    ]


@pytest.mark.parametrize(
    "ways",
    [
        [1234, "1234", " 001234 ", 1234.0, np.int64(1234), "\u00a0\uff11234"],
        ["ab12", "AB12 ", "Ab12\n"],
        [None, "", "  "],
        [0, "000"],
    ],
)
def test_a_seed_means_the_same_however_it_is_typed(ways):
    first, *others = (Lab("lab-4-spinning", seed).given for seed in ways)
    assert all(given == first for given in others)
    assert (first == Lab("lab-4-spinning").given) == (ways[0] is None)


@pytest.mark.parametrize("seed", [..., True, 1.5, float("nan"), float("inf"), (1, 234)])
def test_a_seed_that_is_neither_text_nor_a_whole_number_is_refused(seed):
    with pytest.raises(ValueError, match="give a whole number, or text"):
        Lab("lab-4-spinning", seed)


@each_lab
def test_altered_figures_are_not_passed_off_as_measurements(name, displayed):
    first_table = code(solved(name))[:4]
    run(first_table, "<b>me")
    html = displayed[0]["data"]["text/html"]
    assert "Not measurements" in html and "&lt;b&gt;me" in html
    displayed.clear()
    run(first_table)
    published = displayed[0]["data"]["text/html"]
    assert "Not measurements" not in published
    # A question may depend on the caption, as when it says that a rate is for one channel.
    caption = next(BeautifulSoup(published, "html.parser").stripped_strings)
    assert len(caption.split()) > 2 and caption in unescape(html)


def test_a_key_whose_answer_no_seed_changes_is_refused_with_the_questions_number(monkeypatch):
    def figures(pick):
        return {"size": Given(pick(1.0, 2.0, 9.0), "")}

    def questions(given):
        return [Question(given.size, "It varies."), Question(5.0, "It does not.")]

    monkeypatch.setitem(KEYS, "edited", (figures, questions))
    with pytest.raises(ValueError, match=r"check the questions \[2\]"):
        Lab("edited", "s1")
