"""Formulas as MathML, which a browser draws without fetching anything."""

import re

from latex2mathml.converter import convert

# Jupyter and GitHub number an equation by its tag, so the site does too.
_TAG = re.compile(r"\\tag\{([\w.]+)\}")
# The converter knows `aligned` only as `split`, and leaves a single \mathrm letter in italics.
_RESPELT = (
    (re.compile(r"\\(begin|end)\{aligned\}"), r"\\\1{split}"),
    (re.compile(r"\\mathrm\{([A-Za-z]+)\}"), r"\\text{\1}"),
)
# A browser would space a slash, a name such as max, and the comma of 1{,}000 as it does a plus.
_TIGHT = re.compile(
    r"<mo>(?=&#x0002F;<|[A-Za-z]+</mo><(?:mo|mrow><mo) stretchy)"
    r"|(?<=<mrow>)<mo>(?=&#x0002C;</mo></mrow>)"
)


def formula_html(latex: str, *, displayed: bool) -> str:
    r"""The markup for one formula. A displayed one has its number, if any, at the right.

    >>> formula_html(r"a = b \tag{3}", displayed=True).endswith('<span class="eqno">(3)</span>')
    True
    """
    if not displayed:
        return _mathml(latex, "inline")
    numbers = "".join(f'<span class="eqno">({number})</span>' for number in _TAG.findall(latex))
    return _mathml(_TAG.sub("", latex), "block") + numbers


def _mathml(latex: str, display: str) -> str:
    for pattern, spelling in _RESPELT:
        latex = pattern.sub(spelling, latex)
    return _TIGHT.sub('<mo lspace="0" rspace="0">', convert(latex, display=display))
