"""What a student calls from a lab's notebook."""

from typing import Any

from ziolab.course.keys import KEYS
from ziolab.course.questions import Mark
from ziolab.notebook.parameters import suggestion

_OPENINGS = {"right": "right.", "wrong": "not quite.", "blank": "no answer yet."}


class Lab:
    """Checks the answers to one lab, and remembers the latest mark for each.

    >>> from ziolab.course import Lab
    >>> lab = Lab("lab-4-spinning")
    >>> lab.check(1, ...)
    Question 1: no answer yet. Replace the ... with your answer, and run the cell again.
    """

    def __init__(self, name: str) -> None:
        if name not in KEYS:
            raise ValueError(f"there is no lab {name!r}: {suggestion(name, KEYS)}")
        self._questions = dict(enumerate(KEYS[name](), start=1))
        self.marks = dict.fromkeys(self._questions, Mark("blank"))

    def check(self, number: int, answer: Any) -> None:
        """Say whether `answer` is right, with a hint if it is not."""
        if number not in self._questions:
            raise ValueError(f"this lab has questions 1 to {len(self._questions)}, not {number!r}")
        mark = self.marks[number] = self._questions[number].mark(answer)
        print(f"Question {number}: {_OPENINGS[mark.status]} {mark.advice}".rstrip())

    @property
    def remaining(self) -> list[int]:
        """The questions that have no right answer yet."""
        return [number for number, mark in self.marks.items() if mark.status != "right"]

    def summary(self) -> None:
        """Say how many answers are right, and which are left."""
        total, left = len(self.marks), self.remaining
        ending = f"Still to do: {', '.join(map(str, left))}." if left else "Well done."
        print(f"{total - len(left)} of {total} right. {ending}")
