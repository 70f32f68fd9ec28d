"""Hardware presets: stored parameter values, with draws that show how firmly each is known."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from ziolab.inference import Parameter, Values
from ziolab.resources import data_dir

Hardware = Literal["z196-ds8800", "z14-ds8870", "z14-ds8880"]
PRESET_NAMES: tuple[str, ...] = get_args(Hardware)


@dataclass(frozen=True)
class Preset:
    """A processor with its storage.

    Each parameter holds its best value, its origin and the span of its draws. `misfit` is the
    standard deviation of the model's own log error, against the figures that it was fitted to.
    """

    name: str
    parameters: Sequence[Parameter]
    draws: Sequence[Values]
    misfit: float
    inputs_hash: str

    @property
    def values(self) -> dict[str, float]:
        return {parameter.name: parameter.value for parameter in self.parameters}


def preset_path(name: str) -> Path:
    if name not in PRESET_NAMES:
        raise ValueError(f"there is no preset {name!r}: choose from {', '.join(PRESET_NAMES)}")
    return data_dir() / "presets" / f"{name}.json"


def load_preset(name: str) -> Preset:
    """One of `PRESET_NAMES`.

    >>> from ziolab.scenario import load_preset
    >>> {p.name: p.origin for p in load_preset("z14-ds8880").parameters}["fixed_us"]
    'assumed'
    """
    return _read(preset_path(name))


@cache
def _read(path: Path) -> Preset:
    stored = json.loads(path.read_bytes())
    columns = stored["draws"]
    return Preset(
        path.stem,
        tuple(Parameter(**fields) for fields in stored["parameters"]),
        tuple(dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)),
        stored["misfit"],
        stored["inputs_hash"],
    )
