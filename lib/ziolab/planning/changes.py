"""Apply a "what if?" to a scenario, so that each changed value means what it says."""

from collections.abc import Mapping
from typing import Any

from ziolab.scenario import Scenario
from ziolab.scenario.schema import check_key

# Giving a key removes those that describe the same thing in another way.
_REPLACES = {
    "workload.commits_per_s": ("workload.threads", "workload.think_time_ms"),
    "workload.threads": ("workload.commits_per_s",),
    "workload.log_kib_per_commit": ("workload.message_kib",),
    "workload.message_kib": ("workload.log_kib_per_commit",),
}


def with_measurements(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """Apply only the changes to measurements. These describe today, so they precede matching."""
    measured = {k: v for k, v in changes.items() if check_key(k).startswith("measured")}
    return scenario.changed(measured) if measured else scenario


def with_changes(scenario: Scenario, changes: Mapping[str, Any]) -> Scenario:
    """Apply the changes. Raises ValueError if they leave no workload."""
    if not changes:
        return scenario
    given = {check_key(key): value for key, value in changes.items()}
    replaced = (
        old for key, value in given.items() if value is not None for old in _REPLACES.get(key, ())
    )
    changed = scenario.changed(dict.fromkeys(replaced) | given)
    if not changed.workload.is_described:
        raise ValueError("the changes leave no workload: give a rate or threads, and a size")
    return changed
