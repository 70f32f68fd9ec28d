"""Lay out plain text for a terminal that is 80 columns wide."""

import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ziolab.text import harmless

WIDTH = 80


def printable(text: str) -> str:
    """Make any control character in a user's text harmless."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def say(result: str) -> None:
    """Print a result that may hold a file's name."""
    print(harmless(result))


def tell(message: str) -> None:
    """Print progress, a warning or an error, which may hold a file's name."""
    print(harmless(message), file=sys.stderr, flush=True)


def wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=" " * len(first) if rest is None else rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def warn(warnings: Iterable[str]) -> None:
    sys.stdout.flush()
    for warning in warnings:
        print(wrapped(warning, "warning: ", "  "), file=sys.stderr)


def joined(blocks: Iterable[Iterable[str]]) -> str:
    """Join blocks of lines, with a blank line between them."""
    return "\n\n".join(filter(None, ("\n".join(block) for block in blocks)))


def bullets(items: Iterable[str]) -> list[str]:
    return [wrapped(item, "  - ") for item in items]


def listed(title: str, items: Iterable[str]) -> list[str]:
    return [title, *bullets(items)]


def columns(rows: Sequence[Sequence[str]], right: int = -1, indent: str = "") -> list[str]:
    """Align cells in columns. The column numbered `right` is set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        indent
        + "  ".join(
            printable(cell).rjust(width) if index == right else printable(cell).ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Align a heading and its rows. If they are too wide, each range goes below its best value."""
    lines = columns(rows)
    return lines if max(map(len, lines)) <= WIDTH else columns(list(_folded(rows)))


def _folded(rows: Iterable[Sequence[str]]) -> Iterator[Sequence[str]]:
    for row in rows:
        values, _, ranges = zip(*(cell.partition(" (") for cell in row), strict=True)
        yield values
        if any(ranges):
            yield [f"({ends}" if ends else "" for ends in ranges]
