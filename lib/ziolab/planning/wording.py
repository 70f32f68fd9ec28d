"""Help to write the planner's sentences.

A sentence names a thing in plain words, and then gives its scenario key in brackets, so that the
reader knows what to edit. A page for a manager drops the brackets with `without_keys`.
"""

import re

from ziolab.scenario.schema import KEYS

_KEY = "|".join(re.escape(key) for key in KEYS if "." in key)
_BRACKETED_KEYS = re.compile(rf" \((?:{_KEY})(?:(?:,| and| or) (?:{_KEY}))*\)")

MIRRORS = {
    "none": "no mirror",
    "metro_mirror": "Metro Mirror",
    "zhyperwrite": "zHyperWrite",
    "global_mirror": "Global Mirror",
    "xrc": "XRC",
}
PROTOCOLS = {"ccw": "CCW", "zhpf": "zHPF", "zhyperlink": "zHyperLink"}


def without_keys(sentence: str) -> str:
    """Remove the scenario's keys from a sentence.

    >>> without_keys("Check the distance (mirror.distance_km) first.")
    'Check the distance first.'
    """
    return _BRACKETED_KEYS.sub("", sentence)


def figure(value: float, digits: int = 4) -> str:
    """Format a number for a sentence.

    >>> figure(15432.1), figure(0.66341)
    ('15,430', '0.6634')
    """
    return f"{float(f'{value:.{digits}g}'):,.12g}"


def counted(count: float, one: str, many: str = "", digits: int = 6) -> str:
    return f"{figure(count, digits)} {one if count == 1 else many or one + 's'}"


def slow_or_fast(slowness: float) -> str:
    """Word a factor on a time.

    >>> slow_or_fast(2.5), slow_or_fast(0.4)
    ('2.5 times as slow', '2.5 times as fast')
    """
    if slowness >= 1:
        return f"{figure(slowness, 3)} times as slow"
    return f"{figure(1 / slowness, 3)} times as fast"


def capitalised(sentence: str) -> str:
    """Make the first letter a capital, unless the sentence opens with a name such as zHPF."""
    return sentence if re.match("z[A-Z/]", sentence) else sentence[:1].upper() + sentence[1:]
