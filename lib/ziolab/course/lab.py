"""What a student calls from a lab's notebook."""

import os
from types import SimpleNamespace
from typing import Any

import pandas as pd

from ziolab.course.keys import KEYS
from ziolab.course.questions import Mark
from ziolab.course.variants import plain_seed, values_of, variant_of
from ziolab.notebook import show_table
from ziolab.notebook.parameters import suggestion

_OPENINGS = {"right": "right.", "wrong": "not quite.", "blank": "no answer yet."}


class Lab:
    """Gives one lab's figures, checks the answers, and remembers the latest mark for each.

    A `seed`, such as a student's number, changes the figures and therefore the answers. Capitals,
    spaces around it and zeros in front of a number make no difference. With no seed, the figures
    are the book's.

    >>> from ziolab.course import Lab
    >>> lab = Lab("lab-4-spinning")
    >>> lab.given.read_spin_us, Lab("lab-4-spinning", seed="s1234567").given.read_spin_us
    (25, 36)
    >>> lab.check(1, ...)
    Question 1: no answer yet. Replace the ... with your answer, and run the cell again.
    """

    def __init__(self, name: str, seed: str | int | None = None) -> None:
        if name not in KEYS:
            raise ValueError(f"there is no lab {name!r}: {suggestion(name, KEYS)}")
        self._seed = plain_seed(seed)
        variant = variant_of(name, self._seed)
        self._figures = variant.figures
        self._questions = dict(enumerate(variant.questions, start=1))
        self.marks = dict.fromkeys(self._questions, Mark("blank"))

    @property
    def given(self) -> SimpleNamespace:
        """The figures that the questions use, by name."""
        return values_of(self._figures)

    def show_given(self, *names: str) -> None:
        """Show a table of these figures, with the name and the meaning of each."""
        for name in (name for name in names if name not in self._figures):
            raise ValueError(f"this lab gives no {name!r}: {suggestion(name, self._figures)}")
        rows = [
            (f"given.{name}", self._figures[name].value, self._figures[name].meaning)
            for name in names
        ]
        table = pd.DataFrame(rows, columns=["Name", "Value", "Meaning"])
        whose = f"Your figures, for the seed {self._seed}" if self._seed else "The book's figures"
        show_table(table, whose, digits=5)

    def caption(self, published: str) -> str:
        """Caption a table of published figures. With a seed it says that they have been altered."""
        altered = f"{published}. Not measurements: these are altered for the seed {self._seed}"
        return altered if self._seed else published

    def check(self, number: int, answer: Any) -> None:
        """Say whether `answer` is right, with a hint if it is not.

        While nbgrader is marking or validating, any other answer also raises `AssertionError`,
        which is how nbgrader knows to withhold the mark.
        """
        if number not in self._questions:
            raise ValueError(f"this lab has questions 1 to {len(self._questions)}, not {number!r}")
        mark = self.marks[number] = self._questions[number].mark(answer)
        verdict = f"Question {number}: {_OPENINGS[mark.status]} {mark.advice}".rstrip()
        if mark.status != "right" and "NBGRADER_EXECUTION" in os.environ:
            raise AssertionError(verdict)
        print(verdict)

    @property
    def remaining(self) -> list[int]:
        """The questions that have no right answer yet."""
        return [number for number, mark in self.marks.items() if mark.status != "right"]

    def summary(self) -> None:
        """Say how many answers are right, and which are left."""
        total, left = len(self.marks), self.remaining
        ending = f"Still to do: {', '.join(map(str, left))}." if left else "Well done."
        seed = f" The seed is {self._seed}." if self._seed else ""
        print(f"{total - len(left)} of {total} right. {ending}{seed}")
