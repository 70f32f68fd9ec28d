"""Read the files of `data/parameters`, one for each processor, storage system and product."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ziolab.inference import Prior, Priors
from ziolab.resources import data_dir

Kind = Literal["processor", "storage", "product", "error"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Part:
    """A processor, storage system or product, as its file in `data/parameters` describes it.

    `priors` holds the part's own parameters, and those of any parts from which it borrows values.
    `features` lists what the part can do, and `measured` lists the quantities that have been
    published for it. `note` tells a user which of its values are borrowed. `is_newer` says
    that it is a later model than the part from which it borrows.
    """

    name: str
    title: str
    kind: Kind
    features: frozenset[str]
    measured: frozenset[str]
    note: str
    priors: Priors
    is_newer: bool = False

    def own(self) -> dict[str, Prior]:
        """Return only this part's own priors, under short keys such as "volume.page_us"."""
        prefix = f"{self.name}."
        return {k.removeprefix(prefix): p for k, p in self.priors.items() if k.startswith(prefix)}


def part_names() -> list[str]:
    """List the parts of IBM Z systems, to which the joint fit gives values."""
    return sorted(path.stem for path in (data_dir() / "parameters").glob("*.toml"))


def load_part(name: str) -> Part:
    """Load one of `part_names`, such as "z14", "ds8870" or "mq", or a part of another platform.

    >>> from ziolab.model import load_part
    >>> "zhyperlink" in load_part("ds8870").features, "zhyperlink" in load_part("ds8880").features
    (False, True)
    """
    return _read(data_dir(), name)


@cache
def _read(folder: Path, name: str) -> Part:
    files = {path.stem: path for path in (folder / "parameters").rglob("*.toml")}
    if name not in files:
        raise ValueError(f"there is no part {name!r}: choose from {', '.join(part_names())}")
    stored = tomllib.loads(files[name].read_text(encoding="utf-8"))
    like = stored.get("like")
    entries: dict[str, Mapping[str, Any]] = (
        {key: {} for key in load_part(like).own()} if like else {}
    )
    entries |= dict(_entries(stored))
    lenders = dict.fromkeys(entry.get("follows", like) for entry in entries.values())
    borrowed = [p for lender in lenders if lender for p in load_part(lender).priors.values()]
    own = [_prior(name, key, entry, stored) for key, entry in entries.items()]
    return Part(
        name=name,
        title=stored["title"],
        kind=stored["kind"],
        features=frozenset(stored.get("features", ())),
        measured=frozenset(stored.get("measured", ())),
        note=stored.get("note", ""),
        priors=Priors([*borrowed, *own]),
        is_newer=stored.get("is_newer", False),
    )


def _entries(stored: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for group, members in stored.items():
        if isinstance(members, dict):
            yield from ((f"{group}.{name}", entry) for name, entry in members.items())


def _prior(part: str, key: str, entry: Mapping[str, Any], stored: Mapping[str, Any]) -> Prior:
    """Build one prior. Fields that the entry omits come from the part that it borrows from."""
    fields = {"name": f"{part}.{key}", **entry}
    lender = fields.pop("follows", stored.get("like"))
    lent = load_part(lender).own().get(key) if lender else None
    if lent is None:
        return Prior(**fields)
    if "value" in fields:
        return replace(lent, follows=None, **fields)
    usual = {
        "origin": "assumed",
        "source": f"Borrowed from the {load_part(lender).title}.",
        "factor": stored.get("like_factor"),
        "value": fields.pop("ratio", 1),
    }
    return replace(lent, follows=lent.name, **(usual | fields))
