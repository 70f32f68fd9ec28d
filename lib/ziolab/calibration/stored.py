"""Store the results that are too slow for a notebook, with a hash of everything they rest on."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ziolab.calibration.dependencies import Function, Place, code_behind
from ziolab.calibration.observations import Observation
from ziolab.calibration.published_figures import load_observations
from ziolab.evidence import read_rows
from ziolab.inference import Fit
from ziolab.model import load_parameters, load_part
from ziolab.model.parameter_sets import fit_path
from ziolab.resources import data_dir
from ziolab.solvers import kernel

#: These only fetch data. What they fetch is hashed, so their own code is not.
LOADERS = (data_dir, load_observations, read_rows)
_DIGITS = 5


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """All that a stored result rests on.

    `functions` compute and store it, from the `observations` and from the priors of the `parts`.
    `other_data` holds anything else that they read, in a form that JSON can hold.
    """

    functions: Sequence[Function]
    observations: Sequence[Observation]
    parts: Sequence[str]
    other_data: Any = None

    def code(self) -> dict[Place, list[str]]:
        return code_behind(self.functions, LOADERS)

    def hash(self) -> str:
        priors = load_parameters(*self.parts).values()
        inputs = [
            self.other_data,
            [asdict(each) | {"setting": sorted(each.setting)} for each in self.observations],
            [(p.name, p.value, p.factor, p.least, p.follows, p.held) for p in priors],
            [(sorted(part.features), part.is_newer) for part in map(load_part, self.parts)],
            list(self.code().values()),
            hashlib.sha256(kernel.BUILT.read_bytes()).hexdigest(),
        ]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()


def store_fit(name: str, fit: Fit, inputs: str, keys: Iterable[str]) -> None:
    """Write a fit as `load_fit` reads it: for each key, its best value and then its draws."""
    sets = (fit.values, *fit.draws)
    lines = [f'"{key}": {json.dumps(_rounded([each[key] for each in sets]))}' for key in keys]
    joined = ",\n  ".join(lines)  # One line for each parameter gives a readable diff.
    _write(name, f'{{"inputs_hash": "{inputs}",\n "values": {{\n  {joined}}}}}\n')


def store_notes(name: str, notes: Mapping[str, Any]) -> None:
    _write(name, json.dumps(_rounded(notes), indent=1) + "\n")


def read_stored(name: str) -> Mapping[str, Any]:
    """Read the whole of one file in `data/fits`."""
    stored: Mapping[str, Any] = json.loads(fit_path(name).read_bytes())
    return stored


def _rounded(data: Any) -> Any:
    return json.loads(
        json.dumps(data), parse_float=lambda text: float(f"{float(text):.{_DIGITS}g}")
    )


def _write(name: str, text: str) -> None:
    draft = fit_path(name).with_suffix(".partial")
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(fit_path(name))
