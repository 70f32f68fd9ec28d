"""Refuse a value under a name that the model does not know, which it would otherwise ignore."""

import difflib
from collections.abc import Collection
from functools import cache
from pathlib import Path

from ziolab.inference import Values
from ziolab.model.parameter_files import Part, load_part
from ziolab.resources import data_dir

# `Product.of` reads these for any product, although not every product's file gives them.
_OPTIONAL = ("log.writer_us", "commit.host_us", "log.buffer_pages")


def check_full_names(values: Values) -> None:
    """Refuse a name that resembles one of the model's, such as "ds8870.volume.fixd_us".

    Any other name is taken to be a parameter of the caller's own, and is let through.
    """
    known, parts, endings = _vocabulary(data_dir())
    for name in values.keys() - known:
        part, _, ending = name.partition(".")
        if (ending and part.lower() in parts) or ending in endings or name in endings:
            raise _unknown(name, known)


def check_short_names(values: Values, short_names: Collection[str]) -> None:
    """Refuse any name that is neither one of a study's `short_names` nor one of the model's."""
    check_names(values, _vocabulary(data_dir())[0].union(short_names))


def check_names(values: Values, known: Collection[str]) -> None:
    """Refuse any name that is not `known`."""
    if unknown := values.keys() - known:
        raise _unknown(min(unknown), known)


def _unknown(name: str, known: Collection[str]) -> ValueError:
    nearest = difflib.get_close_matches(name, sorted(known), n=1)
    remedy = f"did you mean {nearest[0]!r}?" if nearest else "remove it"
    return ValueError(f"the model has no parameter {name!r}, so its value would be lost: {remedy}")


@cache
def _vocabulary(folder: Path) -> tuple[set[str], set[str], set[str]]:
    """Return every full name, the name of every part, and what follows that in a full name."""
    parts = [load_part(path.stem) for path in (folder / "parameters").rglob("*.toml")]
    known = {f"{part.name}.{key}" for part in parts for key in _keys(part)} | {"site.layout.draw"}
    # The joint fit gives each publication a slowness of its own, under that publication's name.
    endings = {key for part in parts if part.kind != "error" for key in _keys(part)}
    return known, {part.name for part in parts}, endings


def _keys(part: Part) -> list[str]:
    return [*part.own(), *(_OPTIONAL if part.kind == "product" else ())]
