"""Compare what the model predicts from the reports before a change with the reports after it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import unique
from typing import Any

from ziolab.inference import Estimate
from ziolab.planning.eligibility import require_eligible
from ziolab.planning.notes.understood import described_load
from ziolab.planning.options import Proposal, proposals
from ziolab.planning.predictions import Prediction, answer
from ziolab.planning.site.metrics import LABELS, estimate_json
from ziolab.planning.site.questions import ask, asked_again
from ziolab.planning.site.reported import Reported, load_in, summary_for, with_reports
from ziolab.planning.targets import MEASURABLE, TIMES
from ziolab.planning.wording import Note, NoteKind, figure, sentences
from ziolab.reports import Report, Summary
from ziolab.reports.clock import DATE_FORMS, midnights
from ziolab.scenario import Scenario
from ziolab.scenario.spelling import plain_word, shown

_LEAST_SYNC_PERCENT = 80  # The ranges assume this much, if nothing was measured.
_MEASURED = {"transaction_ms": ("transaction_ms", 1.0)} | {
    metric: (each.key, each.scale) for metric, each in MEASURABLE.items()
}


@unique
class TrialCaveat(NoteKind):
    """The warnings that only a trial can give."""

    AFTERWARDS = "After the change: {warning}"
    NO_EARLIER_TIME = (
        "The earlier reports give no time, so the prediction starts from a laboratory's."
    )
    FEW_LINK_WRITES = (
        "Only {percent:.3g}% of the later writes used zHyperLink, and the prediction assumed that "
        "most would. Message IGW289I gives the reasons."
    )
    LINK_UNCONFIRMED = (
        "The later reports count no zHyperLink write, so they do not confirm that it was in use. "
        "Add message IGW289I to them."
    )
    SWAPPED = 'The reports "after" the change are older than those before it. Are they swapped?'


@dataclass(frozen=True, kw_only=True)
class TrialRow:
    """One metric. `predicted` is None if the model says that the log would saturate."""

    metric: str
    before: float | None
    predicted: Estimate | None
    observed: float

    @property
    def inside(self) -> bool:
        """Whether what happened lies in the predicted 90% range, to three significant figures."""
        if not self.predicted:
            return False
        figures = self.predicted.low, self.observed, self.predicted.high
        low, observed, high = (float(f"{each:.3g}") for each in figures)
        return low <= observed <= high


@dataclass(frozen=True, kw_only=True)
class Trial:
    """A tried option. `prediction` was made from the reports before it, at the load seen after."""

    option: Proposal
    prediction: Prediction
    comparisons: Sequence[TrialRow]
    load: str
    warnings: tuple[str, ...]

    @property
    def verdict(self) -> str:
        """What happened, and how the model did, in a few sentences."""
        if conflicts := self.prediction.conflicts:
            return (
                f"Check {conflicts[0].subject}. Do not rely on this trial until the inputs agree."
            )
        inside = sum(each.inside for each in self.comparisons)
        score = f"Of the {len(self.comparisons)} figures, {inside} lay inside the predicted range."
        return (
            f"{_outcome(self.comparisons[0])} {score if len(self.comparisons) > 1 else ''}".strip()
        )

    def to_json(self) -> dict[str, Any]:
        """What `ziolab trial --format json` prints."""
        return {
            "option": self.option.name,
            "verdict": self.verdict,
            "comparisons": [
                vars(each) | {"predicted": estimate_json(each.predicted), "inside": each.inside}
                for each in self.comparisons
            ],
            "understood": [self.load, *self.prediction.understood],
            "assumptions": list(self.prediction.assumptions),
            "warnings": list(self.warnings),
        }


def trial(
    scenario: Scenario,
    option: str,
    before: Sequence[Report],
    after: Sequence[Report],
    *,
    select: str | Iterable[str] = (),
) -> Trial:
    """Predict `option` from the reports `before` it, and compare that with the reports `after` it.

    `scenario` describes the site before the change, and `option` is a name that `plan` gives.
    The prediction takes only the load from the later reports, and none of their times or writes.

    >>> from ziolab.planning import trial
    >>> from ziolab.reports import read_report
    >>> from ziolab.resources import data_dir
    >>> from ziolab.scenario import load_scenario
    >>> examples = data_dir() / "examples"
    >>> reports = [[read_report(examples / f"reports/mq-{n}.csv")] for n in ("before", "after")]
    >>> found = trial(load_scenario(examples / "mq-mirrored.yml"), "zhyperwrite", *reports)
    >>> found.comparisons[0].metric, round(found.comparisons[0].observed)
    ('write_time_us', 320)
    """
    if [r.records for r in before] == [r.records for r in after]:
        raise ValueError("the reports before and after are the same: give one from each side")
    names = _one_log(scenario, before, after, [select] if isinstance(select, str) else [*select])
    earlier = with_reports(scenario, before, names)
    proposal = _proposal(earlier.scenario, option)
    today = ask(earlier, {})
    tried = today.scenario.changed({**proposal.settings, "measured": None})
    require_eligible(tried)
    later = with_reports(tried, after, names)
    summaries = [summary_for(scenario, reports, names) for reports in (before, after)]
    load, how = load_in(today.scenario, *summaries)
    question = asked_again(today, {**proposal.settings, **load})
    doubted = [replace(each, subject="which change was made") for each in later.conflicts]
    prediction = answer(question, conflicts=doubted)
    comparisons = list(_comparisons(earlier.scenario, prediction, later.scenario))
    if not comparisons:
        raise ValueError(
            "the reports after the change give no time or rate to compare: give the log's "
            "statistics, Db2's accounting, or RMF's report on the log's volumes"
        )
    known = sentences(earlier.warnings)
    new = (note for note in later.warnings if str(note) not in known)
    warnings = (
        *prediction.warning_notes,
        *(TrialCaveat.AFTERWARDS.note(warning=note) for note in new),
        *_doubts(earlier, later),
        *_order_of_dates(before, after),
    )
    return Trial(
        option=proposal,
        prediction=prediction,
        comparisons=comparisons,
        load=f"{_about(summaries[0], names)}{how} It is {described_load(question.scenario)}",
        warnings=sentences(warnings),
    )


def _one_log(
    scenario: Scenario, before: Sequence[Report], after: Sequence[Report], select: list[str]
) -> list[str]:
    """Choose the same log on both sides, even if another is the busiest after the change."""
    earlier, later = (summary_for(scenario, reports, select) for reports in (before, after))
    if select or not (earlier.product and later.product and earlier.choices and later.choices):
        return select
    name = earlier.choices[0]
    moved = name.rpartition("/")[2]  # A queue manager may have moved to another system.
    if moved not in (each.rpartition("/")[2] for each in later.choices):
        raise ValueError(
            f"the reports before the change are about {name}, and those after it are not: give "
            "reports of one log, or name it with --select"
        )
    if len(earlier.choices) == len(later.choices) == 1 or earlier.choices == later.choices:
        return []
    return [name if name in later.choices else moved]


def _about(summary: Summary, names: Sequence[str]) -> str:
    """Name the log that is compared, if the reports name any."""
    name = ", ".join(names) or (summary.choices[0] if summary.product and summary.choices else "")
    return f"The figures are those of {name}. " * bool(name)


def _proposal(scenario: Scenario, name: str) -> Proposal:
    offered = {proposal.name: proposal for proposal in proposals(scenario)}
    if (found := offered.get(plain_word(name))) is None:
        raise ValueError(
            f"there is no option {shown(name)} for this site: choose from {', '.join(offered)}, "
            "and let the scenario describe the site as it was before the change"
        )
    if found.eligibility.answer == "no":
        reasons = " ".join(finding.brief for finding in found.eligibility.deciding)
        raise ValueError(
            f"this site cannot have made that change, so check the scenario. {reasons}"
        )
    return found


def _comparisons(before: Scenario, prediction: Prediction, after: Scenario) -> Iterator[TrialRow]:
    for metric in (name for name in LABELS if name in _MEASURED and name in prediction.metrics):
        key, scale = _MEASURED[metric]
        # An open load's rate of data was given to the model, so it would be no test.
        is_given = metric == "log_mb_per_s" and prediction.scenario.workload.commits_per_s
        if (observed := getattr(after.measured, key)) and not is_given:
            earlier = getattr(before.measured, key)
            yield TrialRow(
                metric=metric,
                before=earlier and scale * earlier,
                predicted=prediction.metrics[metric],
                observed=scale * observed,
            )


def _outcome(first: TrialRow) -> str:
    noun, unit = "transaction time", "ms"
    if measurable := MEASURABLE.get(first.metric):
        noun, unit = measurable.noun, "µs" if first.metric in TIMES else measurable.unit.strip()

    def said(value: float) -> str:
        return f"{figure(value, 3)} {unit}".strip()

    went = f"went from {said(first.before)} to" if first.before else "became"
    text = f"The {noun} {went} {said(first.observed)}"
    if not (predicted := first.predicted):
        return f"{text}, where the model expected the log to saturate."
    if first.inside:
        return (
            f"{text}. The model predicted {said(predicted.value)}, and its range held the result."
        )
    side = "above" if first.observed > predicted.high else "below"
    return (
        f"{text}. The model predicted {said(predicted.value)}, and the result is {side} its range."
    )


def _doubts(earlier: Reported, later: Reported) -> Iterator[Note]:
    measured = earlier.scenario.measured
    if not (measured.write_time_ms or measured.commit_wait_ms):
        yield TrialCaveat.NO_EARLIER_TIME.note()
    percent = later.scenario.log.zhyperlink_sync_percent
    if percent is not None and percent < _LEAST_SYNC_PERCENT:
        yield TrialCaveat.FEW_LINK_WRITES.note(percent=percent)
    is_new = later.scenario.log.protocol == "zhyperlink" != earlier.scenario.log.protocol
    if is_new and percent is None:
        yield TrialCaveat.LINK_UNCONFIRMED.note()


def _order_of_dates(before: Sequence[Report], after: Sequence[Report]) -> Iterator[Note]:
    """Warn if the later reports are the older, by every reading of their dates that is possible."""
    sides = [
        {start.split()[0] for r in reports for each in r.records if (start := each.get("start"))}
        for reports in (before, after)
    ]
    earlier, later = ([midnights(day) for day in days] for days in sides)
    forms = set(DATE_FORMS).intersection(*earlier, *later) if earlier and later else ()
    is_swapped = [max(d[form] for d in later) < min(d[form] for d in earlier) for form in forms]
    if is_swapped and all(is_swapped):
        yield TrialCaveat.SWAPPED.note()
