import random

import pytest

from ziolab.chapters.your_own_system import first_answers as grid

CHOICES = list(grid.choices())
NEXT_DOOR = (1, 1, 0, 1, 1, 3)  # Every option is eligible here.


def test_every_choice_has_an_answer():
    stored = grid.load_grid()
    assert len(stored["answers"]) == len(CHOICES)
    for choice in CHOICES:
        found = grid.stored_answer(stored, choice)
        assert "\n".join(found["scenario"]) == grid.scenario_text(choice)
        assert bool(found["rows"]) != found["advice"][0].startswith("Check")


@pytest.mark.parametrize("choice", [grid.START, NEXT_DOOR, *random.Random(1).sample(CHOICES, 4)])
def test_a_stored_answer_is_what_the_planner_gives_today(choice):
    stored = grid.stored_answer(grid.load_grid(), choice)
    assert stored == grid.first_answer(choice), "run `make first-answers`"
