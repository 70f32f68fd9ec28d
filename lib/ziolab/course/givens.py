"""The figures that a lab gives the student, and the way in which a seed changes them."""

import hashlib
from dataclasses import dataclass
from typing import TypeVar

_Number = TypeVar("_Number", int, float)


@dataclass(frozen=True)
class Given:
    """One figure, and what it is, with its unit."""

    value: float
    meaning: str


class Picker:
    """Picks a lab's figures in turn. With an empty `key`, each is the book's own.

    It uses a hash and no random generator, since a student and a marker must get the same figures
    on any computer and with any version of Python or numpy.

    >>> Picker("")(800, 500, 1500, 10), Picker("someone")(800, 500, 1500, 10)
    (800, 1140)
    """

    def __init__(self, key: str) -> None:
        self._key, self._picked = key, 0

    def __call__(self, book: _Number, low: _Number, high: _Number, step: float = 1) -> _Number:
        """Give `book`, or else one of the values from `low` to `high` in these steps."""
        if not self._key:
            return book
        self._picked += 1
        digest = hashlib.sha256(f"{self._key}/{self._picked}".encode()).hexdigest()
        choices = round((high - low) / step) + 1
        return type(book)(round(low + step * (int(digest, 16) % choices), 6))
