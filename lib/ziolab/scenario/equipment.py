"""What `hardware:` names: one of the presets, or a file that says how a site differs from one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from ziolab.inference import Values, normal_scores
from ziolab.inference.priors import SCORE_AT_95_PERCENT
from ziolab.model import Machine, Part, load_fit
from ziolab.model.machines import machine_parts
from ziolab.scenario.own_hardware import OwnHardware, parse_own_hardware
from ziolab.scenario.spelling import PRESET_NAMES, preset_named, shown
from ziolab.text import read_text

_MAX_BYTES = 100_000


@dataclass(frozen=True, kw_only=True)
class Equipment:
    """A site's processor and storage. `preset` is the one that it is, or is most like."""

    name: str
    preset: str
    processor: Part
    storage: Part
    features: frozenset[str]
    own: OwnHardware | None = None

    @property
    def title(self) -> str:
        """The hardware's name in a sentence, such as "a z14 with a DS8880"."""
        return self.name if self.own else f"a {self.processor.title} with a {self.storage.title}"

    @property
    def borrowings(self) -> list[str]:
        """Sentences that say which of its values nobody measured."""
        notes = [part.note for part in (self.storage, self.processor) if part.note]
        if self.own:
            notes.insert(
                0, f"Whatever your hardware file leaves out is borrowed from {self.preset}."
            )
        return notes

    @cached_property
    def value_sets(self) -> Sequence[Values]:
        """The joint fit's best values and then its draws, with the file's values in their place."""
        fit = load_fit()
        sets = [dict(values) for values in (fit.values, *fit.draws)]
        for name, stated in (self.own.values if self.own else {}).items():
            spread = math.log(stated.factor) / SCORE_AT_95_PERCENT
            for values, score in zip(sets, (0, *normal_scores(name, len(fit.draws))), strict=True):
                values[name] = stated.value * math.exp(spread * score)
        return sets

    def machine(self, values: Values) -> Machine:
        return replace(Machine.of(self.preset, values), features=self.features)


def is_file_name(hardware: str) -> bool:
    """No preset's name has a dot or a slash in it."""
    return any(mark in hardware for mark in "./\\")


def load_equipment(hardware: str) -> Equipment:
    """One of `PRESET_NAMES`, or the path of a hardware file. Raises ValueError for a faulty one.

    >>> from ziolab.scenario import load_equipment
    >>> "zhyperlink" in load_equipment("z17-ds8a00").features
    True
    """
    if is_file_name(hardware):
        return _own(hardware, read_text(hardware, _MAX_BYTES))
    if preset := preset_named(hardware):
        return _preset(preset)
    raise ValueError(
        f"there is no preset {shown(hardware)}: choose from {', '.join(PRESET_NAMES)}, "
        "or give the path of your own .toml file"
    )


def _preset(name: str) -> Equipment:
    return _of_parts(name, *machine_parts(name))


@lru_cache(maxsize=16)
def _of_parts(name: str, processor: Part, storage: Part) -> Equipment:
    features = processor.features & storage.features
    return Equipment(
        name=name, preset=name, processor=processor, storage=storage, features=features
    )


@lru_cache(maxsize=16)  # By text too, so that an edit to the file is noticed.
def _own(path: str, text: str) -> Equipment:
    try:
        own = parse_own_hardware(text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    name = own.title or Path(path).name
    return replace(_preset(own.like), name=name, features=own.features, own=own)
