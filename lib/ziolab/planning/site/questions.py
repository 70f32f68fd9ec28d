"""Ask "what if?" of a matched site, so that each changed value means what it says."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ziolab.planning.eligibility import require_eligible
from ziolab.planning.site.matched import Outcome, Site
from ziolab.planning.site.metrics import Metrics, estimates
from ziolab.planning.site.reported import Reported
from ziolab.planning.targets import Conflict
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


@dataclass(frozen=True, kw_only=True)
class PlanQuestion:
    """A site that is matched to today, with the scenario that is asked about and its outcome."""

    site: Site
    reported: Reported
    scenario: Scenario
    outcome: Outcome

    @cached_property
    def metrics(self) -> Metrics:
        return estimates(self.outcome.samples)

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        return (*self.reported.conflicts, *self.site.conflicts)


def ask(reported: Reported, changes: Mapping[str, Any]) -> PlanQuestion:
    stated = with_measurements(reported.scenario, changes)
    require_eligible(stated)
    require_eligible(with_changes(stated, changes))  # A bad change is refused before any work.
    site = Site(stated, reported.counts)
    today = PlanQuestion(site=site, reported=reported, scenario=site.scenario, outcome=site.today)
    return asked_again(today, changes)


def asked_again(question: PlanQuestion, changes: Mapping[str, Any]) -> PlanQuestion:
    """Make further changes at the same site."""
    changed = with_changes(question.scenario, changes)
    if changed == question.scenario:
        return question
    return replace(question, scenario=changed, outcome=question.site.what_if(changed))
