"""Version 0.1's view of a preset, under its old names for the parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ziolab.calibration.stored import read_stored
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.inference import Parameter, Values, central_values, sample_assumptions
from ziolab.model import load_fit, load_parameters
from ziolab.model.parameter_sets import JOINT_FIT
from ziolab.scenario import PRESET_NAMES, load_equipment

_SITE_ASSUMPTIONS = (
    Parameter("mirror_blame", "ratio", "assumed", 0.5, 0.15, 0.85, "Slowness due to the mirror"),
    Parameter("spread", "ratio", "assumed", 0.5, 0, 1, "Slowness that reaches each page too"),
    Parameter("host_blame", "ratio", "assumed", 0, 0, 0.6, "Extra wait that is not I/O at all"),
    Parameter("sync_share", "ratio", "assumed", 1, 0.8, 1, "zHyperLink writes that succeed"),
)
_MORE_SYMBOLS = {
    "striped_us": "ds8870.volume.striped_us",
    "writer_us": "db2.log.writer_us",
    "host_us": "db2.commit.host_us",
    "ccw_io_us": "z14.ccw.io_us",
    "ccw_command_us": "z14.ccw.command_us",
    "sync_write_us": "ds8870.link.write_us",
    "sync_page_us": "ds8870.link.page_us",
    "saved_cpu_us": "z14.cpu.saved_us",
}


@dataclass(frozen=True)
class Preset:
    """Each parameter holds its best value, its origin and the span of its draws."""

    name: str
    parameters: Sequence[Parameter]
    draws: Sequence[Values]
    misfit: float
    inputs_hash: str

    @property
    def values(self) -> dict[str, float]:
        return {parameter.name: parameter.value for parameter in self.parameters}


def load_preset(name: str) -> Preset:
    if name not in PRESET_NAMES:
        raise ValueError(f"there is no preset {name!r}: choose from {', '.join(PRESET_NAMES)}")
    processor, storage = name.split("-")
    priors, sets = load_parameters(processor, storage, "mq", "db2"), load_equipment(name).value_sets
    assumed = [
        central_values(_SITE_ASSUMPTIONS),
        *sample_assumptions(_SITE_ASSUMPTIONS, len(sets) - 1, seed=2),
    ]
    columns = {p.name: [values[p.name] for values in assumed] for p in _SITE_ASSUMPTIONS}
    described = list(_SITE_ASSUMPTIONS)
    for symbol, usual in (mq.SYMBOLS | _MORE_SYMBOLS).items():
        key = usual.replace("ds8870.", f"{storage}.").replace("z14.", f"{processor}.")
        if prior := priors.get(key):
            columns[symbol] = [values[key] for values in sets]
            described.append(Parameter(symbol, prior.unit, prior.origin, 0, 0, 0, prior.meaning))
    # Version 0.1 counted the cost of a further stripe as a part of every start.
    for n, values in enumerate(sets):
        further_us = min(values[f"{storage}.volume.further_stripe_us"], columns["fixed_us"][n])
        columns["start_us"][n] += further_us
        columns["fixed_us"][n] -= further_us
    parameters = tuple(
        replace(p, value=columns[p.name][0], low=min(columns[p.name]), high=max(columns[p.name]))
        for p in described
    )
    draws = tuple({key: column[n] for key, column in columns.items()} for n in range(1, len(sets)))
    return Preset(name, parameters, draws, load_fit().misfit, read_stored(JOINT_FIT)["inputs_hash"])
