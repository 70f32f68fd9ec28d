"""List the versions of a site over which a range is taken.

Each version holds one draw of the joint fit, and one guess at each thing that no measurement of the
site can settle. The first version holds the best value of everything.
"""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from ziolab.inference import Parameter, Values, normal_scores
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
    # MQ's timed write held none of a full cache's delay without a mirror, and most of it with one.
    Parameter("timed_stall", "ratio", "assumed", 0.5, 0, 1, "A cache's delay in a write's time"),
)


def value_sets(hardware: str) -> list[Values]:
    """Return the hardware's best values and then its draws, each with its guesses about a site."""
    return _with_assumptions(load_equipment(hardware))


def draw_number(values: Values) -> int:
    """Return the place of these values among the `value_sets`, where 0 is the best."""
    return round(values.get("site.layout.draw", 0))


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
    # The chapter on distance found that real logs behave as if they made one to two round trips.
    columns["round_trips"] = [1 + index % 2 for index in range(len(sets))]
    return [
        {**values, **{name: column[index] for name, column in columns.items()}}
        for index, values in enumerate(sets)
    ]
