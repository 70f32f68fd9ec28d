"""List the versions of a site over which a range is taken.

Each version holds one draw of the joint fit, and one guess at each thing that no measurement of the
site can settle. The first version holds the best value of everything.
"""

import json
import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from ziolab.inference import Parameter, Values, normal_scores
from ziolab.model.parameter_sets import fit_path
from ziolab.scenario import Equipment, load_equipment

#: The parts of a commit's wait among which a slow site's extra time may be shared.
PARTS = ("fixed", "page", "mirror", "link", "host")
SITE_ASSUMPTIONS = (
    *(
        Parameter(f"weight.{part}", "ratio", "assumed", 1, 0.25, 2.5, "A part's share of slowness")
        for part in PARTS
    ),
    Parameter("route", "ratio", "assumed", 1, 1, 1.5, "Detours, switches and amplifiers"),
    Parameter("sync_share", "ratio", "assumed", 1, 0.8, 1, "zHyperLink writes that succeed"),
    Parameter("carried", "ratio", "assumed", 1, 0, 1, "Slowness that a new machine inherits"),
)


def value_sets(hardware: str) -> list[Values]:
    """Return the hardware's best values and then its draws, each with its guesses about a site."""
    return _with_assumptions(load_equipment(hardware))


def draw_number(values: Values) -> int:
    """Return the place of these values among the `value_sets`, where 0 is the best."""
    return round(values.get("site.layout.draw", 0))


def new_machine_log_error() -> float:
    """Return the standard deviation of ln(time) that cross-validation found on unseen set-ups."""
    return float(json.loads(fit_path("cross-validation").read_bytes())["level_log_error"])


@lru_cache(maxsize=8)
def _with_assumptions(equipment: Equipment) -> list[Values]:
    sets = equipment.value_sets

    def scores(name: str) -> list[float]:
        return [0.0, *normal_scores(name, len(sets) - 1).tolist()]

    # Half of the draws lie on each side of the best value, even where its range is lopsided.
    columns = {
        p.name: np.interp(
            [*map(NormalDist().cdf, scores(p.name))], [0, 0.5, 1], [p.low, p.value, p.high]
        ).tolist()
        for p in SITE_ASSUMPTIONS
    }
    error = new_machine_log_error()
    columns["new_machine_error"] = [math.exp(error * score) for score in scores("new machine")]
    # The chapter on distance found that real logs behave as if they made one to two round trips.
    columns["round_trips"] = [1 + index % 2 for index in range(len(sets))]
    return [
        {**values, **{name: column[index] for name, column in columns.items()}}
        for index, values in enumerate(sets)
    ]
