"""Tables that are rounded, escaped and accessible, and scroll inside themselves on a phone."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ziolab.notebook.outputs import format_value, publish

VERDICTS = ("agrees", "disagrees", "inconclusive")
_PROSE_CHARACTERS = 30
_UNBROKEN_CHARACTERS = 16
_LEFT = ' style="text-align:left"'  # Jupyter has none of our styles, and sets all cells right.
_UNBROKEN = ' style="text-align:left;white-space:nowrap"'


def show_table(
    table: pd.DataFrame,
    caption: str,
    *,
    formats: Mapping[str, str] | None = None,
    digits: int = 3,
    folded: bool = False,
    filters: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Show `table` under `caption`, with floats rounded to `digits` significant figures.

    `formats` gives a column its own format, such as ``{"change": "+.1%"}``. The index is shown
    if it has a name or holds text. A missing value is a dash. A `folded` table opens with a click.
    `filters` gives a column a filter of the scorecard for each row, to which the site then links.
    """
    html = table_html(table, caption, formats, digits, filters)
    if folded:
        html = f"<details><summary>{escape(caption)}: show the table</summary>{html}</details>"
    publish({"text/html": html, "text/plain": caption})


def table_html(
    table: pd.DataFrame,
    caption: str,
    formats: Mapping[str, str] | None = None,
    digits: int = 3,
    filters: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """Return the HTML that `show_table` shows."""
    formats = formats or {}
    if any(table.index.names) or not pd.api.types.is_integer_dtype(table.index):
        table = table.reset_index(names=[name or "item" for name in table.index.names])
    if unknown := set(formats) - set(table.columns):
        raise ValueError(f"formats names {sorted(unknown)}, which the table does not have")
    if "Verdict" in table.columns[1:]:  # On a phone, only the first columns are in view.
        first, *rest = table.columns.drop("Verdict")
        table = table[[first, "Verdict", *rest]]
    aligns = [' class="number"' if dtype.kind in "iuf" else "" for dtype in table.dtypes]
    head = "".join(
        f'<th scope="col"{align or _LEFT}>{escape(_heading(name))}</th>'
        for name, align in zip(table.columns, aligns, strict=True)
    )
    rows = (
        "".join(
            _cell(
                _cell_text(value, formats.get(name), digits),
                align,
                filters[name][number] if filters and name in filters else "",
            )
            for name, value, align in zip(table.columns, row, aligns, strict=True)
        )
        for number, row in enumerate(table.itertuples(index=False))
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    # The caption stands outside the scrolling box, so that it stays readable on a phone.
    return (
        '<div class="ziolab-table">'
        f'<p class="table-caption"><strong>{escape(caption)}</strong></p>\n'
        f'<div class="table-scroll" role="group" tabindex="0" aria-label="{escape(caption)}">'
        f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}\n</tbody></table></div></div>"
    )


def significant(value: float, digits: int = 3) -> str:
    """Round `value` to `digits` significant figures, but keep every digit before the point.

    >>> significant(27648.4), significant(-0.012345), significant(2.0)
    ('27,648', '−0.0123', '2')
    """
    if abs(value) >= 10 ** (digits - 1):
        return format_value(value, ",.0f")
    rounded = round(value, 9) + 0.0
    text = np.format_float_positional(rounded, digits, unique=False, fractional=False, trim="-")
    return text.replace("-", "−")


def _heading(name: Any) -> str:
    return ", ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _cell(text: str, align: str, query: str) -> str:
    if text in VERDICTS:
        align = f' class="verdict {text}"{_LEFT}'
    elif len(text) > _PROSE_CHARACTERS:
        align = f' class="prose"{_LEFT}'
    elif not align:
        align = f' class="short"{_UNBROKEN}' if len(text) <= _UNBROKEN_CHARACTERS else _LEFT
    if query and text not in ("–", "0"):
        return f'<td{align}><a data-filter="{escape(query)}">{escape(text)}</a></td>'
    return f"<td{align}>{escape(text)}</td>"


def _cell_text(value: Any, format_spec: str | None, digits: int) -> str:
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return "–"
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, float | np.floating):
        return (
            format_value(value, format_spec) if format_spec else significant(float(value), digits)
        )
    if isinstance(value, int | np.integer):
        return format_value(value, format_spec or ("," if abs(int(value)) > 9999 else ""))
    return str(value)
