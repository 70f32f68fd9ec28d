"""Mark one answer, and say something useful about it without giving the right one away."""

import copy
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Literal, cast

import numpy as np

from ziolab.course.trees import can_run, first_difference
from ziolab.paths import Path

_ABSURDLY_LARGE = 1e30
_SCALE_HINTS = {
    100: "Check whether a percentage or a fraction is wanted.",
    1000: "Check your units: seconds, milliseconds or microseconds?",
    10**6: "Check your units: seconds or microseconds?",
}


@dataclass(frozen=True)
class Mark:
    status: Literal["right", "wrong", "blank"]
    advice: str = ""


@dataclass(frozen=True)
class Question:
    """One question of a lab, with its answer and its hints.

    `right` is a number, a path, or a function that is tried on each of `cases`. An `int` must be
    matched exactly, and `too_few` and `too_many` say which way a count is out. A path must use the
    `resources` that the question names, and may call the others what it likes. `slips` pairs likely
    wrong answers with advice for each, and any other wrong answer gets the `hint`.
    """

    right: Any
    hint: str
    slips: Sequence[tuple[Any, str]] = ()
    _: KW_ONLY
    cases: Sequence[tuple[Any, ...]] = ()
    tolerance: float = 0.01
    resources: Sequence[str] = ()
    too_few: str = ""
    too_many: str = ""

    def mark(self, answer: Any) -> Mark:
        """Mark an answer of any type. A student's mistake never raises an exception.

        >>> Question(10.0, "Divide.").mark(9.99).status, Question(10.0, "Divide.").mark(...).status
        ('right', 'blank')
        """
        try:
            if answer is None or answer is ...:
                raise _BlankError
            is_tree = isinstance(self.right, Path)
            advice = self._advice_on_tree(answer) if is_tree else self._advice_on_numbers(answer)
        except _BlankError:
            return Mark("blank", "Replace the ... with your answer, and run the cell again.")
        except _UnusableError as error:
            advice = str(error)
        return Mark("wrong", advice) if advice else Mark("right")

    def _advice_on_tree(self, tree: Any) -> str:
        if not isinstance(tree, Path):
            return f"A stage tree is wanted, and this is a {type(tree).__name__}."
        if not can_run(tree):
            return (
                "This tree cannot be run. Series takes one tuple of steps, "
                "and Parallel a tuple of branches and a tuple of as many labels."
            )
        if not (difference := first_difference(tree, self.right, self.resources, self.tolerance)):
            return ""
        for slip, advice in self.slips:
            if not first_difference(tree, slip, self.resources, self.tolerance):
                return advice
        return f"{difference} {self.hint}"

    def _advice_on_numbers(self, answer: Any) -> str:
        given, right = self._readings(answer), self._readings(self.right)
        if self._close(given, right):
            return ""
        for slip, advice in self.slips:
            if self._close(given, self._readings(slip)):
                return advice
        if isinstance(self.right, int):
            return self._advice_on_count(float(given[0]))
        for factor, advice in _SCALE_HINTS.items():
            if self._close(given * factor, right) or self._close(given / factor, right):
                return advice
        if self._close(-given, right):
            return "Check the sign."
        for case, yours, ours in zip(self.cases, given, right, strict=False):
            if not self._close(yours, ours):
                return f"For {_written(case)} yours gives {yours:.4g}. {self.hint}"
        return self.hint

    def _advice_on_count(self, count: float) -> str:
        if not count.is_integer():
            return f"A whole number is wanted. {self.hint}"
        return f"{self.too_few if count < self.right else self.too_many} {self.hint}".lstrip()

    def _close(self, given: Any, right: Any) -> bool:
        tolerance = 0 if isinstance(self.right, int) else self.tolerance
        return bool(np.allclose(given, right, rtol=tolerance, atol=1e-9))

    def _readings(self, answer: Any) -> Any:
        """The numbers by which an answer is compared with another."""
        if self.cases:
            return np.array([_number(_call(answer, case)) for case in self.cases])
        return np.array([_number(answer)])


class _BlankError(Exception):
    pass


class _UnusableError(Exception):
    pass


def _written(case: tuple[Any, ...]) -> str:
    return f"({', '.join(map(repr, case))})"


def _number(value: Any) -> float:
    if value is None or value is ...:
        raise _BlankError
    if isinstance(value, bool) or not isinstance(value, Real):
        raise _UnusableError(f"One plain number is wanted, and this is a {type(value).__name__}.")
    if not abs(cast(float, value)) < _ABSURDLY_LARGE:
        raise _UnusableError("This is too large, or no number. Is something divided by zero?")
    return float(value)


def _call(function: Any, case: tuple[Any, ...]) -> Any:
    if not callable(function):
        raise _UnusableError("Give the check the function itself, without calling it.")
    try:
        return function(*copy.deepcopy(case))
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        raise _UnusableError(f"For {_written(case)} your function raised {problem}") from None
