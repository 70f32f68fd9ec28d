"""Work out what a log writer's spinning does to a site's zIIPs, and how many the site needs."""

from collections.abc import Mapping

import numpy as np

from ziolab.inference import Samples
from ziolab.model.ziips import USUAL_TARGET_PERCENT, ziips_for_target, ziips_needed
from ziolab.scenario import Scenario
from ziolab.solvers import erlang_c

_SPIN_NOISE_ENGINES = 0.01


def target_percent(scenario: Scenario) -> float:
    return scenario.cpu.ziip_target_percent or USUAL_TARGET_PERCENT


def logs_on_ziips(scenario: Scenario) -> bool:
    """Db2's log writer runs on zIIPs, unless there are none or IIPHONORPRIORITY=NO. MQ's never."""
    cpu = scenario.cpu
    return scenario.log.product == "db2" and cpu.iip_honor_priority and cpu.ziips != 0


def ziip_samples(
    today: Scenario, before: Mapping[str, Samples], changed: Scenario, after: Mapping[str, Samples]
) -> dict[str, Samples]:
    """Return the zIIP metrics after a change.

    Today's zIIP load already holds today's loggers, so only the change is added. The busy
    percentage is that of today's engines, so more engines share the same work.
    """
    ziips, percent = changed.cpu.ziips, changed.cpu.ziip_busy_percent
    if not ziips or percent is None:
        return {}
    ziips_today = today.cpu.ziips or ziips
    busy_today = ziips_today * percent / 100
    extra, spin = (
        after[name] * logs_on_ziips(changed) - before[name] * logs_on_ziips(today)
        for name in ("logger_cpu_engines", "spin_engines")
    )
    busy = (busy_today + extra).clip(0)
    found = {
        "ziip_busy_percent": 100 * np.minimum(busy / ziips, 1),
        "ziip_queue_percent": np.array([100 * erlang_c(ziips, load) for load in busy]),
    }
    if 0 < percent < 100:
        # Any rise at all would call for another engine, so only more spin is sized for.
        writers = changed.log.members
        added = np.where(spin > _SPIN_NOISE_ENGINES, extra.clip(0, writers), 0)
        needed = [ziips_needed(ziips_today, busy_today, each, writers=writers) for each in added]
        found["ziips_needed"] = np.array(needed, dtype=float)
    fewest = [ziips_for_target(engines, target_percent(changed)) for engines in busy]
    found["ziips_for_target"] = np.array(fewest, dtype=float)
    return found
