"""Run a proposal in every version of a site, and compare it with the site as it stands."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ziolab.planning.advice.published_gains import passed_gain
from ziolab.planning.advice.ziips import full_ziips
from ziolab.planning.eligibility import Answer
from ziolab.planning.options import Proposal
from ziolab.planning.site.matched import Outcome
from ziolab.planning.site.metrics import Metrics, estimates, metrics_json
from ziolab.planning.site.questions import PlanQuestion
from ziolab.planning.site.ziips import logs_on_ziips
from ziolab.planning.wording import sentences
from ziolab.scenario import Scenario

WORTHWHILE_PERCENT = 5
_COMPARED = {
    "commit_wait_percent": "commit_wait_us",
    "transaction_percent": "transaction_ms",
    "commits_percent": "commits_per_s",
    "ceiling_percent": "ceiling_commits_per_s",
}


@dataclass(frozen=True)
class Option(Proposal):
    """A proposal with its results, which are None if it is not eligible.

    `changes` compares it with today in the same draws, so errors that both share cancel. If its
    gain in the wait, or in the ceiling, passes IBM's published one, a sentence quotes that.
    """

    metrics: Metrics | None = None
    changes: Metrics | None = None
    saturated: bool | None = None
    bottleneck: str | None = None
    published_gain: str = field(default="", kw_only=True)
    published_ceiling: str = field(default="", kw_only=True)

    @property
    def eligible(self) -> Answer:
        return self.eligibility.answer

    @property
    def gain_percent(self) -> float:
        """The cut in commit wait if the whole of its range is a cut, and otherwise 0."""
        change = (self.changes or {}).get("commit_wait_percent")
        clear = change and change.high < 0 and -change.value >= WORTHWHILE_PERCENT
        return -change.value if change and clear else 0.0

    @property
    def remarks(self) -> list[str]:
        """Everything to read beside the option's figures: doubts, needs and cautions."""
        published = self.published_gain or self.published_ceiling
        said = (published, self.doubt, self.prerequisites, *self.cautions) if self.metrics else ()
        return list(filter(None, said))

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "eligible": self.eligible,
            "reasons": [
                *map(str, self.eligibility.deciding),
                *(f"Caution: {remark}" for remark in self.remarks),
            ],
            "metrics": self.metrics and metrics_json(self.metrics),
            "changes": self.changes and metrics_json(self.changes),
            "saturated": self.saturated,
            "bottleneck": self.bottleneck,
        }


def weigh(question: PlanQuestion, proposal: Proposal) -> Option:
    if proposal.eligibility.answer == "no":
        return Option(**vars(proposal))
    before, was = question.scenario, question.outcome
    after = before.changed(proposal.settings)
    now = question.site.what_if(after)
    cautions = (*sentences(full_ziips(was, after, now)), *proposal.cautions)
    return Option(
        **vars(replace(proposal, cautions=cautions)),
        metrics=estimates(now.samples),
        changes=_changes(before, was, now),
        saturated=now.saturated,
        bottleneck=now.bottleneck,
        published_gain=passed_gain(before, was, after, now),
        published_ceiling=passed_gain(before, was, after, now, in_ceiling=True),
    )


def _changes(scenario: Scenario, was: Outcome, now: Outcome) -> Metrics:
    before, after = was.samples, now.samples
    with np.errstate(invalid="ignore"):  # No change can be measured from an endless wait.
        changes = {
            change: np.where(np.isinf(before[name]), np.nan, 100 * (after[name] / before[name] - 1))
            for change, name in _COMPARED.items()
            if name in before
        }
    extra = after["logger_cpu_engines"] - before["logger_cpu_engines"]
    on_ziips, none = logs_on_ziips(scenario), np.zeros_like(extra)
    changes["extra_ziip_engines"] = extra if on_ziips else none
    changes["extra_general_engines"] = none if on_ziips else extra
    return estimates(changes)
