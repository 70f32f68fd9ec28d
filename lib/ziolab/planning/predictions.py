"""The metrics of one scenario."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ziolab.planning import descriptions, doubts, limits
from ziolab.planning.changes import with_changes, with_measurements
from ziolab.planning.eligibility import require_eligible
from ziolab.planning.matched_site import Outcome, Site
from ziolab.planning.metrics import Metrics, estimates, metrics_json
from ziolab.planning.published_gains import passed_gains
from ziolab.planning.reported import Reported, with_reports
from ziolab.planning.targets import Conflict
from ziolab.planning.ziip_pool import is_over_target, logs_on_ziips, ziip_advice
from ziolab.reports import Report
from ziolab.scenario import Scenario


@dataclass(frozen=True)
class Prediction:
    """Each metric as a best value with a 90% interval. When `saturated`, the waits are None.

    `scenario` has the workload that matching found, and any changes. `bottleneck` names what sets
    the ceiling, and `understood` says how the inputs were read. If some inputs contradict each
    other, `conflicts` says what to check, and the warnings begin with the details.
    """

    scenario: Scenario
    metrics: Metrics
    saturated: bool
    bottleneck: str
    understood: tuple[str, ...]
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    conflicts: tuple[Conflict, ...] = field(default=(), kw_only=True)

    def to_json(self) -> dict[str, Any]:
        """What `ziolab predict --format json` prints."""
        return {
            "metrics": metrics_json(self.metrics),
            "saturated": self.saturated,
            "bottleneck": self.bottleneck,
            "understood": list(self.understood),
            "assumptions": list(self.assumptions),
            "warnings": list(self.warnings),
            "conflicts": [conflict.detail for conflict in self.conflicts],
        }


@dataclass(frozen=True, kw_only=True)
class PlanQuestion:
    """A site that is matched to today, with the scenario that is asked about and its outcome."""

    site: Site
    reported: Reported
    scenario: Scenario
    outcome: Outcome


def predict(
    scenario: Scenario,
    changes: Mapping[str, Any] | None = None,
    *,
    reports: Sequence[Report] = (),
    select: str | Iterable[str] = (),
) -> Prediction:
    """Match the model to what `scenario` and `reports` measured, make any `changes`, and run it.

    `changes` maps dotted keys to values. `select` names a log in reports that hold several.
    Raises ValueError if the scenario is not eligible, before or after the changes.

    >>> from ziolab.planning import predict
    >>> from ziolab.scenario import parse_scenario
    >>> site = parse_scenario('''
    ... hardware: z14-ds8870
    ... log: {product: db2}
    ... mirror: {mode: metro_mirror}
    ... workload: {commits_per_s: 100, log_kib_per_commit: 2}
    ... measured: {write_time_ms: 0.5}''')
    >>> round(predict(site, {"mirror.distance_km": 20}).metrics["write_time_us"].value, -1)
    700.0
    """
    return answer(ask(with_reports(scenario, reports, select), changes or {}))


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


def answer(
    question: PlanQuestion, *also_weighed: Scenario, conflicts: Sequence[Conflict] = ()
) -> Prediction:
    """Put an outcome into words. A key counts as used if any of `also_weighed` uses it."""
    site, reported = question.site, question.reported
    scenario, outcome = question.scenario, question.outcome
    understood = [
        *descriptions.described(site.scenario),
        *reported.understood,
        *descriptions.matched(site),
    ]
    understood += [
        f"Changed to: {line}" for line in descriptions.described(scenario) if line not in understood
    ]
    conflicts = (*reported.conflicts, *site.conflicts, *conflicts)
    metrics = estimates(outcome.samples)
    warnings = (
        *(conflict.detail for conflict in conflicts),
        *dict.fromkeys((*site.stated.warnings, *scenario.warnings)),
        *require_eligible(scenario),
        *reported.warnings,
        *doubts.doubts(site, reported),
        *doubts.headroom(outcome, scenario),
        *passed_gains(site.scenario, site.today, scenario, outcome),
        *full_ziips(site.today, scenario, outcome),
        *doubts.risks(scenario),
        *doubts.unused_keys(site.scenario, scenario, *also_weighed),
    )
    return Prediction(
        scenario,
        metrics,
        outcome.saturated,
        outcome.bottleneck,
        tuple(understood),
        tuple(limits.assumptions(site, scenario, *also_weighed)),
        warnings,
        conflicts=conflicts,
    )


def full_ziips(before: Outcome, scenario: Scenario, outcome: Outcome) -> Iterator[str]:
    """Warn of a change whose spinning leaves the zIIPs too little room."""
    spins_more = outcome.samples["spin_engines"][0] > before.samples["spin_engines"][0]
    metrics = estimates(outcome.samples)
    if spins_more and logs_on_ziips(scenario) and is_over_target(scenario, metrics):
        yield (
            f"The log writer would spin on zIIPs. {ziip_advice(scenario, metrics)} The waits shown "
            "leave out any queue for a processor."
        )
