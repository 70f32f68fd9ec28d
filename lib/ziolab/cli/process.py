"""Make the command behave as a terminal expects: when it is stopped, piped or given odd text."""

import codecs
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

CLOSED_PIPE = 141  # What a shell reports for a program that SIGPIPE ended.
_PLAINER = {"µ": "u", "μ": "u", "–": "-", "−": "-", "…": "..."}


@contextmanager
def terminal_manners() -> Iterator[None]:
    """Run a command. SIGTERM unwinds it as Ctrl-C does, so that it cleans up after itself."""
    codecs.register_error("ziolab", _plainer)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="ziolab")
    before = signal.signal(signal.SIGTERM, _stop)
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (BrokenPipeError, SystemExit) as stop:
        # Typer and Rich turn a closed pipe into status 1, which here means a failed validation.
        if not any(isinstance(error, BrokenPipeError) for error in (stop, stop.__context__)):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Python flushes once more as it ends.
        sys.exit(CLOSED_PIPE)
    finally:
        signal.signal(signal.SIGTERM, before)


def _stop(number: int, _: FrameType | None) -> None:
    signal.signal(number, signal.SIG_IGN)  # A second one would interrupt the cleaning up.
    sys.exit(128 + number)


def _plainer(error: UnicodeError) -> tuple[str, int]:
    """Spell out whatever the terminal's encoding lacks, so that no result is lost."""
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    return "".join(_PLAINER.get(letter) or ascii(letter)[1:-1] for letter in lacking), error.end
