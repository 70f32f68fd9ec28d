"""Invisible outputs that the site, nbval and the command line read from a notebook.

They have the shape of MyST-NB's glue outputs. `myst_nb.glue` itself would make every notebook
depend on Sphinx, and scrapbook fails at import.
"""

import ast
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

HIDDEN_PREFIX = "application/papermill.record/"
HIDDEN_TEXT = HIDDEN_PREFIX + "text/plain"
DIGEST_TEXT = "application/x.ziolab.digest+text"
OWN_PREFIX = "own."
_NAME = re.compile(r"[\w.-]+")


def publish(
    data: Mapping[str, Any], metadata: Mapping[str, Any] | None = None, **display_options: Any
) -> None:
    """Add one output, given by MIME type, to the running cell."""
    from IPython.display import display

    display(dict(data), metadata=dict(metadata or {}), raw=True, **display_options)


def record(name: str, payload: Any) -> None:
    """Store a JSON `payload` in the notebook, for `ziolab reproduce` to read back."""
    text = json.dumps(payload, default=_plain)
    # The last digits of a fit differ between machines. So the payload goes in the metadata,
    # which nbval skips, and nbval compares a rounded digest of it.
    summary = digest(list(numbers_in(json.loads(text))))
    publish_hidden(f"record.{name}", summary, ziolab={"record": name, "json": text})


def recorded(notebook: Mapping[str, Any]) -> dict[str, Any]:
    """The payloads that an executed notebook passed to `record`, by name."""
    notes = (note_on(output) for output in outputs_of(notebook))
    return {note["record"]: json.loads(note["json"]) for note in notes if "record" in note}


def quoted_values(notebook: Mapping[str, Any]) -> dict[str, str]:
    """Return the text of each value that an executed notebook passed to `quote`, by name."""
    return {
        output["metadata"]["scrapbook"]["name"]: ast.literal_eval(text)
        for output in outputs_of(notebook)
        if (text := output.get("data", {}).get(HIDDEN_TEXT, "")).startswith(("'", '"'))
    }


def rerun_values(notebook: Mapping[str, Any]) -> dict[str, str]:
    """Return `quoted_values`, with each value from `quote_own` replacing that of the same name."""
    values = quoted_values(notebook)
    own = [name for name in values if name.startswith(OWN_PREFIX)]
    replacements = {name.removeprefix(OWN_PREFIX): values.pop(name) for name in own}
    return values | replacements


def note_on(output: Mapping[str, Any]) -> dict[str, Any]:
    """Return the hidden metadata that an output carries for the site or the command line."""
    return dict(output.get("metadata", {}).get("ziolab", {}))


def format_value(value: object, format_spec: str = "") -> str:
    """Format `value` for a reader, with a true minus sign, and never as "−0".

    >>> format_value(-0.231, "+.0%"), format_value(-0.001, ".1f"), format_value("two")
    ('−23%', '0.0', 'two')
    """
    if isinstance(value, str):
        return format(value, format_spec)
    if isinstance(value, float | np.floating):
        if not format_spec:
            raise ValueError(f"{value} needs a format, such as '.1f', to round it")
        if not re.search("[1-9]|inf|nan", format(value, format_spec)):
            value = 0.0
    return format(value, format_spec).replace("-", "−")


def digest(numbers: ArrayLike) -> str:
    """Summarise `numbers` in a line that changes when they do, but ignores their last digits.

    >>> digest([1, 2, 6, float("nan")])
    '3 values from 1 to 6, mean size 3, weighted 3.833'
    """
    values = np.asarray(numbers, dtype=float).ravel()
    values = values[np.isfinite(values)].round(9) + 0.0
    if not values.size:
        return "no values"
    sizes = np.abs(values)  # Signed means can cancel, leaving only rounding noise.
    weighted = np.average(sizes, weights=np.arange(1, values.size + 1))
    return (
        f"{values.size} values from {values.min():.4g} to {values.max():.4g}, "
        f"mean size {sizes.mean():.4g}, weighted {weighted:.4g}"
    )


def publish_hidden(name: str, text: str, **metadata: Any) -> None:
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name!r} cannot be a name: use letters, digits, '_', '-' and '.'")
    scrapbook = {"name": name, "mime_prefix": HIDDEN_PREFIX}
    publish({HIDDEN_TEXT: text}, {"scrapbook": scrapbook, **metadata})


def outputs_of(notebook: Mapping[str, Any]) -> Iterator[Any]:
    return (output for cell in notebook["cells"] for output in cell.get("outputs", []))


def _plain(value: object) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise ValueError(f"cannot record a {type(value).__name__}: convert it to plain JSON values")


def numbers_in(payload: Any) -> Iterator[float]:
    if isinstance(payload, int | float):
        yield payload
    elif isinstance(payload, dict | list):
        for item in payload.values() if isinstance(payload, dict) else payload:
            yield from numbers_in(item)
