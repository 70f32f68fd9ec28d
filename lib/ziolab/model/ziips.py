"""Count the zIIPs (a cheaper kind of processor) that a spinning log writer needs."""

import math
from itertools import count

from ziolab.solvers import erlang_c

#: The most that the zIIPs should be busy, if a site does not say. It is our judgement.
USUAL_TARGET_PERCENT = 70


def ziips_for_target(busy_engines: float, target_percent: float = USUAL_TARGET_PERCENT) -> int:
    """Return the fewest zIIPs that carry this work and stay within the target. Plans go by this.

    >>> from ziolab.model import ziips_for_target
    >>> ziips_for_target(busy_engines=1.5)
    3
    """
    return max(math.ceil(100 * busy_engines / target_percent - 1e-9), 1)


def ziips_needed(ziips: int, busy_engines: float, spin_engines: float, *, writers: int = 1) -> int:
    """Return the fewest zIIPs that can take on the spinning without more queueing than today.

    Today there are `ziips` of these processors, and on average `busy_engines` of them are busy.
    `spin_engines` is the total for all the log `writers`, each of which spins on one at most.

    Formula: the least c for which C(c, busy + spin) <= C(ziips, busy), with Erlang's C.
    Assumes: the spinning arrives at random, like other work. It is really one task, so the answer
    may be too high.

    >>> from ziolab.model import ziips_needed
    >>> ziips_needed(2, busy_engines=1.0, spin_engines=0.5)
    3
    """
    if not (0 < busy_engines < ziips and 0 <= spin_engines <= writers):
        raise ValueError(
            "need 0 < busy_engines < ziips, and spin_engines from 0 to 1 for each writer"
        )
    today = erlang_c(ziips, busy_engines)
    return next(c for c in count(ziips) if erlang_c(c, busy_engines + spin_engines) <= today)
