"""The metrics of one scenario."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ziolab.planning.advice.ziips import full_ziips
from ziolab.planning.eligibility import require_eligible
from ziolab.planning.notes import understood, warnings
from ziolab.planning.notes.assumptions import assumptions
from ziolab.planning.site.metrics import Metrics, metrics_json
from ziolab.planning.site.questions import PlanQuestion, ask
from ziolab.planning.site.reported import with_reports
from ziolab.planning.targets import Conflict
from ziolab.planning.wording import Note, distinct, sentences
from ziolab.reports import Report
from ziolab.scenario import Scenario


@dataclass(frozen=True)
class Prediction:
    """Each metric as a best value with a 90% interval. When `saturated`, the waits are None.

    `scenario` has the workload that matching found, and any changes. `bottleneck` names what sets
    the ceiling, and `understood` says how the inputs were read. If some inputs contradict each
    other, `conflicts` says what to check, and the warnings begin with the details.
    `warning_notes` and `assumption_notes` hold the same sentences as values, each with a kind.
    `own_used_percent` is the share of its ceiling that the log would use with the cache to itself.
    """

    scenario: Scenario
    metrics: Metrics
    saturated: bool
    bottleneck: str
    understood: tuple[str, ...]
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    conflicts: tuple[Conflict, ...] = field(default=(), kw_only=True)
    warning_notes: tuple[Note, ...] = field(default=(), kw_only=True)
    assumption_notes: tuple[Note, ...] = field(default=(), kw_only=True)
    own_used_percent: float = field(default=0.0, kw_only=True)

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


def answer(
    question: PlanQuestion, *also_weighed: Scenario, conflicts: Sequence[Conflict] = ()
) -> Prediction:
    """Put an outcome into words. A key counts as used if any of `also_weighed` uses it."""
    site, reported = question.site, question.reported
    scenario, outcome = question.scenario, question.outcome
    require_eligible(scenario)
    read = [*understood.described(site.scenario), *reported.understood, *understood.matched(site)]
    read += [f"Changed to: {line}" for line in understood.described(scenario) if line not in read]
    conflicts = (*question.conflicts, *conflicts)
    warned = (
        *warnings.of_conflicts(conflicts),
        *distinct(warnings.of_readings((*site.stated.warnings, *scenario.warnings))),
        *warnings.of_eligibility(scenario),
        *reported.warnings,
        *warnings.doubts(site, reported),
        *warnings.headroom(outcome, scenario),
        *full_ziips(site.today, scenario, outcome),
        *warnings.risks(scenario),
        *warnings.unused_keys(
            site.scenario, scenario, *also_weighed, neighbours=site.counts.neighbours
        ),
    )
    assumed = tuple(assumptions(site, scenario, *also_weighed))
    return Prediction(
        scenario,
        question.metrics,
        outcome.saturated,
        outcome.bottleneck,
        tuple(read),
        sentences(assumed),
        sentences(warned),
        conflicts=conflicts,
        warning_notes=warned,
        assumption_notes=assumed,
        own_used_percent=outcome.own_used_percent,
    )
