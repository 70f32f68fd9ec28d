"""Put a plan and a trial into rows and words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ziolab.planning.advice.recommendation import Advice
from ziolab.planning.advice.ziips import is_over_target, ziip_advice
from ziolab.planning.plans import Plan
from ziolab.planning.site.metrics import LABELS, Metrics
from ziolab.planning.trials import (
    Trial,
)
from ziolab.planning.views.estimates import (
    is_nothing,
    number,
    whole_percent,
    with_interval,
)
from ziolab.planning.wording import of_kind, sentences
from ziolab.scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd


#: Each option's name in a heading.
HEADINGS = {
    "stripe": "Stripe",
    "unstripe": "Unstripe",
    "zhpf": "zHPF",
    "zhyperwrite": "zHyperWrite",
    "zhyperlink": "zHyperLink",
    "unstripe_zhyperlink": "Unstriped zHyperLink",
    "fewer_fallbacks": "Fewer fall-backs",
}
_LIMIT_MATTERS_PERCENT = 50
CHANGE_LABELS = {
    "commit_wait_percent": "Change in commit wait (%)",
    "extra_ziip_engines": "Extra zIIP (engines)",
    "extra_general_engines": "Extra general processor (engines)",
}


def worth_showing(scenario: Scenario, *columns: Metrics) -> list[str]:
    """List the metrics that say something. A pool of zIIPs with room to spare needs no more."""
    is_short_of_ziips = any(is_over_target(scenario, column) for column in columns)
    return [
        name
        for name in columns[0]
        if not is_nothing(*(column[name] for column in columns))
        and (name != "ziips_needed" or is_short_of_ziips)
        and (name != "ziips_for_target" or is_short_of_ziips or scenario.cpu.ziip_target_percent)
    ]


def limit_matters(metrics: Metrics) -> bool:
    """Whether the load is high enough for a reader to care what sets the ceiling."""
    used = metrics["ceiling_used_percent"]
    return bool(used and used.value >= _LIMIT_MATTERS_PERCENT)


def main_metrics(plan: Plan) -> list[str]:
    """Choose the few metrics that answer this site's question."""
    today = plan.today
    if today.scenario.workload.commits:
        second = "job_minutes" if today.scenario.workload.threads else "log_wait_minutes"
    elif today.metrics.get("transaction_ms"):
        second = "transaction_ms"
    else:
        second = "commits_per_s" if today.scenario.workload.threads else "ceiling_used_percent"
    ceiling = ["ceiling_used_percent"] * bool(
        today.scenario.workload.commits_per_s and limit_matters(today.metrics)
    )
    return list(dict.fromkeys(["commit_wait_us", second, *ceiling]))


def effect_of_changes(plan: Plan) -> str:
    """Say what a plan's changes do before any option is taken. It is empty if there are none."""
    if not (before := plan.before_changes):
        return ""
    after, second = plan.today.metrics, main_metrics(plan)[1]
    if plan.today.saturated:
        return "The change would saturate the log."
    words = {
        "commit_wait_us": ("the commit wait", "µs"),
        "transaction_ms": ("a transaction", "ms"),
        "job_minutes": ("the job", "minutes"),
        "log_wait_minutes": ("the job's log wait", "minutes"),
        "commits_per_s": ("the rate", "commits a second"),
    }
    effects = [
        f"{noun} from {number(was.value)} to {with_interval(after[name])} {unit}"
        for name, (noun, unit) in words.items()
        if name in ("commit_wait_us", second) and (was := before.get(name))
    ]
    return f"The change takes {', and '.join(effects)}." if effects else ""


def summary_rows(plan: Plan) -> list[list[str]]:
    """Return the headings, and then a row of the main metrics for today and for each option."""
    names = main_metrics(plan)

    def cells(metrics: Metrics | None) -> list[str]:
        return [with_interval(metrics[n]) if metrics and n in metrics else "-" for n in names]

    rows = [["", "Eligible", *(LABELS[name] for name in names)]]
    if plan.before_changes:
        rows.append(["Today", "", *cells(plan.before_changes)])
    rows.append([baseline_heading(plan), "", *cells(plan.today.metrics)])
    rows += [[HEADINGS[n], o.eligible, *cells(o.metrics)] for n, o in plan.options.items()]
    if "transaction_ms" in names and (floor := plan.today.metrics["transaction_floor_ms"]):
        rows.append(["Floor: no log wait", "", "0", with_interval(floor)])
    return rows


def summary_notes(plan: Plan) -> Iterator[str]:
    """Say why an option is not eligible, and whether the zIIPs meet a stated target."""
    for name, option in plan.options.items():
        if option.eligible != "yes":
            finding = option.eligibility.deciding[-1]
            rule = f"{finding.rule.text}; {finding.fact}."
            yield rule if finding.rule.about == name else f"{HEADINGS[name]}. {rule}"
    today = plan.today
    if today.scenario.cpu.ziip_target_percent and not of_kind(plan.advice, Advice.ZIIP_COST):
        yield from sentences(ziip_advice(today.scenario, today.metrics, of_a_change=False))


def baseline_heading(plan: Plan) -> str:
    return "After the change" if plan.before_changes else "Today"


def comparison(plan: Plan) -> pd.DataFrame:
    """A row for each metric and a column for today and each option that has results, as text."""
    import pandas as pd  # Slow to load, and no command needs it.

    (_, *headings), *rows = every_figure(plan)
    return pd.DataFrame([row[1:] for row in rows], [row[0] for row in rows], headings)


def every_figure(plan: Plan) -> list[list[str]]:
    """Return the headings of `comparison`, and then its rows. The last is the bottleneck."""
    weighed = {HEADINGS[name]: option for name, option in plan.options.items() if option.metrics}
    metrics: dict[str, Metrics] = {baseline_heading(plan): plan.today.metrics}
    metrics |= {heading: option.metrics or {} for heading, option in weighed.items()}
    rows = {
        LABELS[name]: [with_interval(column[name]) for column in metrics.values()]
        for name in worth_showing(plan.today.scenario, *metrics.values())
    }
    for name, label in CHANGE_LABELS.items():
        changes = [(option.changes or {})[name] for option in weighed.values()]
        if not is_nothing(*changes):
            shown = [whole_percent(c) if c and name.endswith("percent") else c for c in changes]
            rows[label] = ["", *(with_interval(c, signed=True) if c else "" for c in shown)]
    rows["Bottleneck"] = [plan.today.bottleneck, *(o.bottleneck or "" for o in weighed.values())]
    return [["", *metrics], *([label, *cells] for label, cells in rows.items())]


def comparison_rows(found: Trial) -> list[list[str]]:
    """Return the headings, and then a row of text for each metric."""
    rows = [
        [
            LABELS[each.metric].replace(", one copy", ""),
            number(each.before) if each.before else "-",
            with_interval(each.predicted),
            number(each.observed),
            "yes" if each.inside else "no",
        ]
        for each in found.comparisons
    ]
    return [["Figure", "Before", "Predicted", "Observed", "Inside"], *rows]
