"""A prediction and a plan as plain text, with the answer first."""

from collections.abc import Iterator

from ziolab.cli.printing import bullets, columns, joined, listed, table, wrapped
from ziolab.planning import Option, Plan, Prediction
from ziolab.planning.advice.ziips import ziip_advice
from ziolab.planning.notes.assumptions import Assumption
from ziolab.planning.notes.understood import described
from ziolab.planning.site.metrics import LABELS, Metrics
from ziolab.planning.views.estimates import (
    interval,
    is_nothing,
    number,
    whole_percent,
    with_interval,
)
from ziolab.planning.views.plans import (
    HEADINGS,
    baseline_heading,
    effect_of_changes,
    limit_matters,
    summary_notes,
    summary_rows,
    worth_showing,
)
from ziolab.planning.wording import of_kind, sentences
from ziolab.scenario import Scenario

_BUSY_PERCENT = 90
_VERDICTS = {"yes": "eligible", "no": "not eligible", "unknown": "eligibility unknown"}


def prediction_text(prediction: Prediction) -> str:
    doubt = [
        wrapped(f"Check {conflict.subject}. These figures leave it out, so do not rely on them.")
        for conflict in prediction.conflicts[:1]
    ]
    return joined(
        [
            doubt,
            [wrapped(f"{_headline(prediction)} {_busy_logger(prediction.metrics)}")],
            _metric_table(prediction.scenario, prediction.metrics),
            listed("Understood", prediction.understood),
            listed("Assumed", prediction.assumptions),
        ]
    )


def plan_text(plan: Plan, *, details: bool) -> str:
    """Word a plan. Without `details`, a usual one fits on a screen of 24 lines."""
    today = plan.today
    needs = plan.options[plan.recommended].prerequisites if plan.recommended else ""
    opening = [wrapped(f"{plan.recommendation} {needs}")]
    if (effect := effect_of_changes(plan)) and not today.conflicts:
        opening = [wrapped(effect), wrapped(f"After the change: {plan.recommendation} {needs}")]
    if details:
        headline = f"{baseline_heading(plan)}. {_headline(today)} {_busy_logger(today.metrics)}"
        return joined(
            [
                opening,
                table(summary_rows(plan)),
                [wrapped(headline), *_metric_table(today.scenario, today.metrics)],
                *(_option(name, option, plan) for name, option in plan.options.items()),
                listed("Understood", today.understood),
                listed("Assumed", plan.assumptions),
            ]
        )
    understood = wrapped(" ".join(described(today.scenario)))
    if today.conflicts:  # Savings that rest on a dropped measurement would only mislead.
        return joined([opening, [understood], ["--details shows the figures without it."]])
    laboratory = "No time of yours was given, so these are a laboratory's times."
    closing = [
        understood,
        *[laboratory] * len(of_kind(today.assumption_notes, Assumption.NOT_MATCHED)),
        "Ranges are 90% intervals. --details adds the cautions and the assumptions.",
    ]
    return joined([opening, [*table(summary_rows(plan)), *bullets(summary_notes(plan))], closing])


def _headline(prediction: Prediction) -> str:
    values = {name: estimate.value for name, estimate in prediction.metrics.items() if estimate}
    ceiling = f"{number(values['ceiling_commits_per_s'])} commits a second"
    used = number(round(values["ceiling_used_percent"], 1))
    if prediction.saturated:
        return (
            f"Saturated: the load is {used}% of the ceiling of {ceiling}, which is set by the "
            f"{prediction.bottleneck}."
        )
    limit = f", which is set by the {prediction.bottleneck}" * limit_matters(prediction.metrics)
    text = (
        f"A commit waits {number(values['commit_wait_us'])} µs for the log, at "
        f"{number(values['commits_per_s'])} commits a second. That is {used}% of the "
        f"ceiling{limit}."
    )
    if "job_minutes" in values:
        text += (
            f" The job takes {number(values['job_minutes'])} minutes, and its waits for the log "
            f"add up to {number(values['log_wait_minutes'])} minutes."
        )
    return text


def _busy_logger(metrics: Metrics) -> str:
    names = ("logger_busy_percent", "ceiling_used_percent", "pages_per_write")
    busy, used, pages = (found.value if (found := metrics[name]) else 0 for name in names)
    return (
        "A logger near 100% busy is normal under group commit: the headroom shows in pages per "
        f"write, {number(pages)} of a possible 128."
    ) * (busy > _BUSY_PERCENT > used)


def _metric_table(scenario: Scenario, metrics: Metrics) -> list[str]:
    shown = {name: metrics[name] for name in worth_showing(scenario, metrics)}
    rows = [
        (LABELS[name], number(e.value) if e else "saturated", interval(e) if e else "")
        for name, e in shown.items()
    ]
    return columns([("", "Best", "90% range"), *rows], right=1, indent="  ")


def _option(name: str, option: Option, plan: Plan) -> list[str]:
    items = list(map(str, option.eligibility.deciding))
    if not option.metrics:
        return listed(f"{HEADINGS[name]}: {_VERDICTS[option.eligible]}", items)
    items += [" ".join(_effects(option, plan.today)), *option.remarks]
    items += [f"Trial: {option.trial}", f"To back out: {option.back_out}"]
    lines = listed(f"{HEADINGS[name]}: {_VERDICTS[option.eligible]}", items)
    return lines + _metric_table(plan.today.scenario, option.metrics)


def _effects(option: Option, today: Prediction) -> Iterator[str]:
    changes = option.changes or {}
    for name, label in (("commit_wait_percent", "Commit wait"), ("ceiling_percent", "Ceiling")):
        if change := changes[name]:
            yield f"{label} {with_interval(whole_percent(change), signed=True, unit='%')}."
    for name, label in (("ziip", "zIIP"), ("general", "general processor")):
        if (extra := changes[f"extra_{name}_engines"]) and not is_nothing(extra):
            yield f"Extra {label} {with_interval(extra, signed=True)} engines."
            if name == "ziip" and extra.value > 0:
                yield from sentences(ziip_advice(today.scenario, option.metrics or {}))
