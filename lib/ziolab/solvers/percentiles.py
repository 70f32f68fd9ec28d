"""Read percentiles from the simulator's counts of waits."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# The loop counts waits in bins, of which each doubling has this many. They begin at the shortest.
BINS_AN_OCTAVE, OCTAVES, SHORTEST_US = 256, 48, 2.0**-8

FEWEST_COMMITS_BEYOND, FEWEST_WRITES_BEYOND = 50, 10
# With a stage whose time is lognormal, the tables have only three samples beyond this.
HIGHEST_PERCENT = 99.99


@dataclass(frozen=True, eq=False)
class WaitCounts:
    """For each bin that is used, its commits, and the writes whose longest wait fell in it."""

    bins: NDArray[np.intp]
    commits: NDArray[np.int64]
    writes: NDArray[np.int64]

    def percentile_us(self, percent: float) -> float:
        if not 0 < percent <= HIGHEST_PERCENT:
            raise ValueError(
                f"give a percent above 0 and at most {HIGHEST_PERCENT}, such as 99, not {percent}"
            )
        total, beyond = int(self.commits.sum()), min(percent, 100 - percent) / 100
        needed = math.ceil(round(FEWEST_COMMITS_BEYOND / beyond, 3))
        if total < needed:
            raise ValueError(
                f"a run of {total:,} commits is too short to show the percentile {percent:g}, "
                f"since fewer than {FEWEST_COMMITS_BEYOND} lie beyond it: run {needed:,} or more"
            )
        place = int(np.searchsorted(np.cumsum(self.commits), total * percent / 100))
        if (writes := int(self.writes[place:].sum())) < FEWEST_WRITES_BEYOND:
            raise ValueError(
                f"the run is too short to show the percentile {percent:g}, since the waits beyond "
                f"it came from only {writes} of its writes: run ten times as many commits"
            )
        octave, step = divmod(int(self.bins[place]), BINS_AN_OCTAVE)
        return math.ldexp(SHORTEST_US * (1 + (step + 0.5) / BINS_AN_OCTAVE), octave)
