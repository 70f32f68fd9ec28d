"""Insert computed numbers into a page's prose, and notice when the prose is out of date."""

import json
import math
from dataclasses import astuple
from numbers import Real
from typing import Any

from ziolab.inference import Estimate
from ziolab.notebook.outputs import OWN_PREFIX, format_value, publish_hidden
from ziolab.notebook.parameters import running_notebook
from ziolab.notebook.prose import as_plain_text, printed_values
from ziolab.notebook.remarks import note_changed_numbers, say


class _OpenPage:
    """The numbers that the running notebook's text prints, and those that have changed."""

    def __init__(self) -> None:
        self.printed: dict[str, str] = {}
        self.quoted: dict[str, str] = {}
        self.changes: dict[str, tuple[str, str]] = {}

    def compare(self, name: str, text: str) -> None:
        self.quoted[name] = text
        if self.printed.get(name, text) != text:
            self.changes[name] = self.printed[name], text

    def end_cell(self, _result: object = None) -> None:
        if self.changes:
            note_changed_numbers(self.changes)
        self.changes = {}


_PAGE = _OpenPage()  # A kernel runs one notebook.


def open_page(name: str) -> None:
    """Start checking the text of the page called `name`. Call this in the page's first cell.

    Running a notebook cannot rewrite its text. So if a reader changes the model, and a cell then
    computes a different number from the one in the text, the cell ends with a note that says so.
    """
    from IPython.core.getipython import get_ipython

    if shell := get_ipython():
        cells = json.loads(running_notebook(name).read_bytes())["cells"]
        _PAGE.printed = dict(printed_values(cells))
        shell.events.register("post_run_cell", _PAGE.end_cell)


def quote(name: str, value: object, format_spec: str = "") -> None:
    """Supply `value` to the page's prose, where ``<span data-value="name"></span>`` shows it.

    `format_spec` is as for Python's `format`. A float must have one, because the tests compare the
    exact text, and unrounded digits differ between computers.
    """
    _quote(name, value, format_spec)


def _quote(name: str, value: object, format_spec: str, **metadata: Any) -> None:
    # MyST-NB strips single quotes only, and `repr` would put double ones round an apostrophe.
    text = format_value(value, format_spec).replace("'", "\N{RIGHT SINGLE QUOTATION MARK}")
    publish_hidden(name, repr(text), **metadata)
    _PAGE.compare(name, text)


def quote_all(format_spec: str = "", /, **values: object) -> None:
    """Quote several values in one format, as in ``quote_all(".0f", wait_us=wait, rate=rate)``."""
    for name, value in values.items():
        quote(name, value, format_spec)


def quote_own(format_spec: str = "", label: str = "", /, **values: object) -> None:
    """Report results for the reader's own parameters, to `read_results` and `ziolab reproduce`.

    `label` says what a result is, and ends with any unit in brackets, as in "Commit time (µs)". A
    value may be an `Estimate`, which brings its interval. Under `quoted` in the command's JSON,
    each value replaces any published one of the same name. The page's prose still shows those.
    """
    meaning, _, unit = (
        label.removesuffix(")").rpartition(" (") if " (" in label else (label, "", "")
    )
    for name, value in values.items():
        best, *ends = astuple(value) if isinstance(value, Estimate) else (value, None, None)
        result = dict(zip(("value", "low", "high"), map(_finite, (best, *ends)), strict=True))
        words = {"unit": unit, "meaning": meaning, "text": best if isinstance(best, str) else ""}
        note = {"result": {"name": name, **result, **words}}
        _quote(OWN_PREFIX + name, best, format_spec, ziolab=note)


def requote(format_spec: str = "", /, **values: object) -> None:
    """Replace names under `quoted` as `quote_own` does, with text that is no result of its own."""
    quote_all(format_spec, **{OWN_PREFIX + name: value for name, value in values.items()})


def _finite(number: object) -> float | None:
    """A notebook is JSON, which has no infinity."""
    return float(number) if isinstance(number, Real) and math.isfinite(number) else None


def say_quoted(text: str) -> None:
    """Show Markdown in which each ``{name}`` is replaced by the value last quoted as `name`."""
    say(text.strip().format_map({name: as_plain_text(v) for name, v in _PAGE.quoted.items()}))
