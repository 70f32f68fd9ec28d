"""Fits too slow for a notebook, kept in `data/fits` with a hash of what went into them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple
from typing import Any

from ziolab.inference import Fit, Parameter, Values
from ziolab.resources import data_dir

__all__ = ["stored_notes"]

_DIGITS = 6


def inputs_hash(observed: Values, parameters: Sequence[Parameter]) -> str:
    """Changes when a calibration value, or a parameter's origin, start or bounds, changes."""
    inputs = [sorted(observed.items()), [astuple(parameter)[:-1] for parameter in parameters]]
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def store(name: str, fit: Fit, **notes: Any) -> None:
    """Write a fit, and beside it any further results of the same search."""
    exact = json.dumps({**notes, "fit": asdict(fit)})
    rounded = json.loads(exact, parse_float=lambda text: float(f"{float(text):.{_DIGITS}g}"))
    path = data_dir() / "fits" / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(rounded, indent=1) + "\n", encoding="utf-8")


def stored_notes(name: str) -> Mapping[str, Any]:
    """All that was stored with a fit, such as the ends of its other searches."""
    notes: Mapping[str, Any] = json.loads((data_dir() / "fits" / f"{name}.json").read_bytes())
    return notes


def stored(name: str) -> Fit:
    return Fit(**stored_notes(name)["fit"])
