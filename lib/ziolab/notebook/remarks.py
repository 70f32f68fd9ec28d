"""Sentences that a running notebook writes: about the reader's case, and about its own text."""

from collections.abc import Mapping

from ziolab.notebook.outputs import publish
from ziolab.notebook.prose import as_plain_text

_MOST_LISTED = 4
_NOTED: set[tuple[int, str]] = set()


def say(*paragraphs: str) -> None:
    """Show paragraphs of Markdown. Use this for words that depend on the notebook's parameters."""
    publish({"text/markdown": "\n\n".join(filter(None, paragraphs))})


def soft_assert(condition: object, claim: str) -> None:
    """Check a `claim` that the text makes in words, such as "the rate nearly doubles".

    If `condition` is false, the notebook shows a note and runs on, since a reader may have changed
    the model on purpose. For the book's own pages, `ziolab reproduce` and `ziolab book` then fail.
    """
    if not condition and _is_new_in_this_cell(claim):
        note = (
            "> **The text may no longer hold.** It says that "
            f"{as_plain_text(claim)}, and that is not so in this run."
        )
        publish({"text/markdown": note}, {"ziolab": {"failed_claim": claim}})


def _is_new_in_this_cell(claim: str) -> bool:
    """A claim that is checked in a loop needs only one note."""
    from IPython.core.getipython import get_ipython

    shell = get_ipython()
    if shell is None:
        return True
    is_new = (shell.execution_count, claim) not in _NOTED
    _NOTED.add((shell.execution_count, claim))
    return is_new


def note_changed_numbers(changes: Mapping[str, tuple[str, str]]) -> None:
    """Say which numbers of the text, each given as (printed, computed), a cell has changed."""
    listed = [
        f"`{name}` is now {as_plain_text(computed)}, where the text has {as_plain_text(printed)}"
        for name, (printed, computed) in list(changes.items())[:_MOST_LISTED]
    ]
    more = f" So have {len(changes) - len(listed)} more." if len(changes) > len(listed) else ""
    note = (
        "> **The text may no longer hold.** It was written for the book's own run, and some of "
        f"its numbers have changed: {'; '.join(listed)}.{more}"
    )
    publish({"text/markdown": note}, {"ziolab": {"changed_numbers": True}})
