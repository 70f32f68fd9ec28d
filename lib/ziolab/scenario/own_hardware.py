"""Read a user's own description of hardware, in TOML."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ziolab.model import load_fit
from ziolab.model.machines import machine_parts
from ziolab.scenario.ambiguity import doubt_of
from ziolab.scenario.spelling import (
    PRESET_NAMES,
    as_pasted,
    plain_number,
    plain_word,
    preset_named,
    shown,
    unknown_key,
)
from ziolab.text import UNDECODED, undecoded_message

#: No FICON write, and no copy to a mirror, is taken to need less. It is half of the fastest
#: zHPF I/O that we found published.
FASTEST_FICON_US = 50.0
#: The fastest published zHyperLink read. No time is published for a write.
FASTEST_ZHYPERLINK_US = 17.0

_FLOORS_US = {
    "volume.fixed_us": FASTEST_FICON_US,
    "mirror.fixed_us": FASTEST_FICON_US,
    "link.write_us": FASTEST_ZHYPERLINK_US,
}
_TOP_KEYS = ("like", "title", "features")
_MAY_BE_ZERO = ("striped_us", "further_stripe_us", "variation", "queueing")
_FURTHEST = 100  # Times the preset's value, either way. Beyond that the unit is surely wrong.
_WIDEST_FACTOR = 10
_LONGEST_TITLE = 200
_TITLE = re.compile(rf"[^\x00-\x1f\x7f-\x9f]{{0,{_LONGEST_TITLE}}}")
_NEEDS = {"zhyperlink": {"zhpf", "zhyperwrite"}}


@dataclass(frozen=True, kw_only=True)
class Stated:
    """A value, and the factor either way that holds it nine times in ten."""

    value: float
    factor: float
    doubt: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class OwnHardware:
    """`values` uses the model's own names, for the parts of the preset that the site is `like`."""

    title: str
    like: str
    features: frozenset[str]
    values: Mapping[str, Stated]


def parse_own_hardware(text: str) -> OwnHardware:
    """Raises ValueError, naming the key or the line, for anything that cannot be read rightly."""
    try:
        stored = _flat(tomllib.loads(as_pasted(text), parse_float=Decimal))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ValueError(
            f'this is not TOML ({error}): write lines such as like = "z16-ds8900f" and '
            "volume.fixed_us = 95.5, with straight quotes, a decimal point and no unit"
        ) from None
    like = preset_named(stored.get("like"))
    if like is None:
        raise ValueError(
            f"like must name the nearest preset: choose from {', '.join(PRESET_NAMES)}"
        )
    parts = machine_parts(like)
    # No log is read, so the time of a read would be accepted and then ignored.
    names = {k: p.name for part in parts for k, p in part.own().items() if "read" not in k}
    values = {}
    for key, entry in stored.items():
        if key not in (*_TOP_KEYS, *names):
            raise ValueError(unknown_key(key, (*_TOP_KEYS, *names)))
        if key in names:
            values[names[key]] = _stated(key, entry, load_fit().values[names[key]])
    if "link.write_us" in names:
        usual = {**load_fit().values, **{name: stated.value for name, stated in values.items()}}
        if usual[names["link.page_us"]] > usual[names["link.write_us"]]:
            raise ValueError(
                "link.page_us is more than link.write_us, which holds one page: check both"
            )
    title = stored.get("title", "")
    if isinstance(title, str) and UNDECODED in title:
        raise ValueError(undecoded_message(text, text.index(UNDECODED)))
    if not (isinstance(title, str) and _TITLE.fullmatch(title)):
        raise ValueError(
            f"title must be one line in quotes, of at most {_LONGEST_TITLE} characters"
        )
    possible = parts[0].features & parts[1].features
    features = _features(stored.get("features", sorted(possible)), possible, like)
    return OwnHardware(title=title, like=like, features=features, values=values)


def _flat(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Keys such as "volume.page_us", whether they were written with a dot or under a heading."""
    flat: dict[str, Any] = {}
    for name, entry in stored.items():
        is_group = isinstance(entry, dict) and "." not in name
        members = {f"{name}.{key}": v for key, v in entry.items()} if is_group else {name: entry}
        for key, value in members.items():
            if plain_word(key) in flat:
                raise ValueError(f"the key {shown(key)} is repeated: keep one")
            flat[plain_word(key)] = value
    return flat


def _stated(key: str, entry: Any, usual: float) -> Stated:
    given = entry if isinstance(entry, dict) else {"value": entry}
    if "value" not in given or given.keys() - {"value", "factor", "source"}:
        raise ValueError(f"{key} takes a number, or {{ value = ..., factor = ..., source = ... }}")
    value, factor = _number(key, given["value"]), _number(key, given.get("factor", 1))
    least = 0 if key.endswith(_MAY_BE_ZERO) else usual / _FURTHEST
    least = max(least, min(_FLOORS_US.get(key, 0), usual))
    doubt = doubt_of(key, str(given["value"]))
    most = _FURTHEST * max(usual, 0.01)
    if not least <= value <= most:
        raise ValueError(
            f"{key} cannot be {shown(value)}: check its unit, and give {least:.3g} to {most:,.6g}"
            + f". {doubt}" * bool(doubt)
        )
    if not 1 <= factor <= _WIDEST_FACTOR:
        raise ValueError(
            f"the factor of {key} cannot be {shown(factor)}: give 1 to {_WIDEST_FACTOR}"
        )
    return Stated(value=value, factor=factor, doubt=doubt)


def _number(key: str, given: Any) -> float:
    given = float(given) if isinstance(given, Decimal) else given
    try:
        number = float(str(plain_number(given)))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise ValueError(f"{key} cannot be {shown(given)}: give a plain number, with no unit")
    return number


def _features(listed: Any, possible: frozenset[str], like: str) -> frozenset[str]:
    if not (isinstance(listed, list) and all(isinstance(each, str) for each in listed)):
        raise ValueError('features must be a list, such as ["zhpf", "zhyperwrite"]')
    features = frozenset(map(plain_word, listed))
    if lacking := sorted(features - possible):
        raise ValueError(
            f"features has {shown(lacking[0])}, but {like} has times only for "
            f"{', '.join(sorted(possible))}: remove it, or choose a later preset for like"
        )
    for feature, needs in _NEEDS.items():
        if feature in features and not needs <= features:
            raise ValueError(
                f"features has {feature}, which needs {' and '.join(sorted(needs))} too"
            )
    return features
