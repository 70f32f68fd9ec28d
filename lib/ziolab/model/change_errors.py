"""The error that the model has shown in predicting each kind of change to a log.

A fit's draws cover what is uncertain in the parameters. They cannot cover a mechanism that the
model lacks, so each kind of change has a further error, whose size comes from the model's misses.
"""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ziolab.hardware import FIBRE_ROUND_TRIP_US_PER_KM
from ziolab.inference import Samples, normal_scores
from ziolab.model.parameter_sets import fit_path
from ziolab.model.slowness import DRAWS
from ziolab.paths import LogLayout

CHANGE_ERRORS = "change-errors"
KINDS = ("stripes", "load", "distance", "archives", "zhpf", "zhyperwrite", "zhyperlink", "machine")
_PUBLISHED_STRIPES = 4

#: How far a change goes, by kind. Undoing a change has the opposite sign.
Extents = Mapping[str, float]


@dataclass(frozen=True, kw_only=True)
class ChangeErrors:
    """`sizes` holds the standard deviation of ln(after / before), for a change of extent 1.

    With ranges made in this way, the planner `held` some of the measured results that it was
    `asked` about, although each result's publication was left out of the fit and of the sizes.
    """

    sizes: Mapping[str, float]
    held: int = 0
    asked: int = 0

    def factors(self, extents: Extents, draws: int = DRAWS) -> Samples:
        """Return the factor on a time after a change: 1 for the best values, then one a draw.

        >>> from ziolab.model.change_errors import ChangeErrors
        >>> factors = ChangeErrors(sizes={"stripes": 0.3}).factors({"stripes": 1})
        >>> factors[0].item(), round(factors.min().item(), 1), round(factors.max().item(), 1)
        (1.0, 0.5, 1.9)
        """
        logs = np.zeros(draws)
        for kind, extent in extents.items():
            logs += self.sizes.get(kind, 0.0) * extent * normal_scores(f"change {kind}", draws)
        return np.exp(np.insert(logs, 0, 0.0))

    def widened(self, ratios: Samples, extents: Extents) -> Samples:
        """Add the error to samples of a time or a rate after a change, or of its ratio."""
        return ratios * self.factors(extents, len(ratios) - 1)


def load_change_errors() -> ChangeErrors:
    """Load the sizes that `make refit` found from all the evidence."""
    return _read(fit_path(CHANGE_ERRORS))


@cache
def _read(path: Path) -> ChangeErrors:
    stored = json.loads(path.read_bytes())
    return ChangeErrors(sizes=stored["sizes"], held=stored["held"], asked=stored["asked"])


def layout_extents(before: LogLayout, after: LogLayout, cache_share: float = 0.0) -> Extents:
    """Return the extent of each change between two layouts. A feature that is turned on has 1.

    Stripes count by the share of a write that they take off the first volume, so that four have 1.
    Archives count by the share of the write cache's drain that the change frees or takes.
    `cache_share` is the share that one copy of the log takes after the change.

    >>> from ziolab.model.change_errors import layout_extents
    >>> from ziolab.paths import LogLayout
    >>> layout_extents(LogLayout(stripes=4), LogLayout(protocol="zhyperlink"))
    {'stripes': -1.0, 'zhyperlink': 1.0}
    """

    def places(layout: LogLayout) -> dict[str, float]:
        archived = layout.archives * (1 - layout.archive_compression_percent / 100)
        return {
            "stripes": (1 - 1 / layout.stripes) / (1 - 1 / _PUBLISHED_STRIPES),
            "archives": cache_share * archived,
            "zhpf": float(layout.protocol != "ccw"),
            "zhyperwrite": float(layout.mirror == "zhyperwrite"),
            "zhyperlink": float(layout.protocol == "zhyperlink"),
        }

    was, now = places(before), places(after)
    return {kind: now[kind] - was[kind] for kind in now if now[kind] != was[kind]}


def distance_extent(further_km: float, write_us: float) -> float:
    """Return the share of a write's time, after a mirror has moved away, that the move added."""
    return FIBRE_ROUND_TRIP_US_PER_KM * max(further_km, 0) / write_us


def load_extent(others_before: float, others_after: float) -> float:
    """Return the extent of a change of load, from the other commits that one has to contend with.

    It is the logarithm of the growth in that crowd, in which a commit counts itself. More work for
    a log that stays nearly idle is therefore hardly a change at all.
    """
    return math.log((1 + others_after) / (1 + others_before))
