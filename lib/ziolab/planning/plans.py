"""Today beside each option, judged draw by draw, and what to do about it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ziolab.planning.advice.recommendation import recommend
from ziolab.planning.advice.weighing import Option, weigh
from ziolab.planning.options import proposals
from ziolab.planning.predictions import Prediction, answer
from ziolab.planning.site.metrics import Metrics, estimates, metrics_json
from ziolab.planning.site.questions import PlanQuestion, ask
from ziolab.planning.site.reported import with_reports
from ziolab.planning.wording import Note, sentences
from ziolab.reports import Report
from ziolab.scenario import Scenario


@dataclass(frozen=True)
class Plan:
    """`recommended` is a key of `options`, or None; `recommendation` says why, in words.

    If the plan was made with changes, `today` and the options describe the site after them, and
    `before_changes` holds the metrics of the site as it is. `advice` holds the sentences of the
    recommendation as values, each with a kind.
    """

    today: Prediction
    options: Mapping[str, Option]
    recommended: str | None
    recommendation: str
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    before_changes: Metrics | None = field(default=None, kw_only=True)
    advice: tuple[Note, ...] = field(default=(), kw_only=True)

    def to_json(self) -> dict[str, Any]:
        """What `ziolab plan --format json` prints."""
        return {
            "recommended": self.recommended,
            "recommendation": self.recommendation,
            "today": metrics_json(self.today.metrics),
            "before_changes": self.before_changes and metrics_json(self.before_changes),
            "saturated": self.today.saturated,
            "bottleneck": self.today.bottleneck,
            "options": {name: option.to_json() for name, option in self.options.items()},
            "understood": list(self.today.understood),
            "assumptions": list(self.assumptions),
            "warnings": list(self.warnings),
            "conflicts": [conflict.detail for conflict in self.today.conflicts],
        }


def plan(
    scenario: Scenario,
    changes: Mapping[str, Any] | None = None,
    *,
    reports: Sequence[Report] = (),
    select: str | Iterable[str] = (),
) -> Plan:
    """Match the model to today and make any `changes`, as `predict` does. Then weigh each option.

    >>> from ziolab.planning import plan
    >>> from ziolab.resources import data_dir
    >>> from ziolab.scenario import load_scenario
    >>> site = load_scenario(data_dir() / "examples/db2-mirrored.yml")
    >>> plan(site, {"mirror.distance_km": 30}).recommended
    'zhyperwrite'
    """
    return plan_for(ask(with_reports(scenario, reports, select), changes or {}))


def plan_for(question: PlanQuestion) -> Plan:
    scenario, site = question.scenario, question.site
    options = {proposal.name: weigh(question, proposal) for proposal in proposals(scenario)}
    weighed = [scenario.changed(option.settings) for option in options.values() if option.metrics]
    today = answer(question, *weighed)
    recommended, advice = recommend(question, list(options.values()))
    return Plan(
        today,
        options,
        recommended,
        " ".join(sentences(advice)),
        today.assumptions,
        today.warnings,
        before_changes=None if scenario == site.scenario else estimates(site.today.samples),
        advice=tuple(advice),
    )
