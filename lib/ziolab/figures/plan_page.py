"""Present a plan, a capacity study or a trial as one web page that can be sent to a manager.

A page has no scripts, and loads nothing from elsewhere. Its `title` is used only if the scenario
has no `name`.
"""

import base64
from typing import Any

from ziolab.figures.capacity import MOST_LOGS_DRAWN, day_figure, trial_figure
from ziolab.figures.planning import plan_figure
from ziolab.figures.showing import small_png
from ziolab.model.change_errors import load_change_errors
from ziolab.planning import Capacity, Plan, Trial, comparison
from ziolab.planning.notes.assumptions import Assumption
from ziolab.planning.notes.understood import described, described_system
from ziolab.planning.notes.warnings import Caveat
from ziolab.planning.views import capacities
from ziolab.planning.views.plans import (
    HEADINGS,
    comparison_rows,
    effect_of_changes,
    limit_matters,
    summary_notes,
    summary_rows,
)
from ziolab.planning.wording import of_kind, sentences, without_keys
from ziolab.scenario import Scenario
from ziolab.templates import templates_of
from ziolab.text import UNDECODED

__all__ = ["capacity_page", "plan_page", "trial_page"]

_MOST_ROWS = 6


def plan_page(plan: Plan, title: str = "") -> str:
    """Return a plan as HTML, with any doubts first and the details in an appendix."""
    table = comparison(plan)
    if not limit_matters(plan.today.metrics):
        table = table.drop(index="Bottleneck")
    # A conflict stands just above the advice, among the doubts.
    advice = (note for note in plan.advice if note.kind is not Caveat.CONFLICT)
    unmatched = of_kind(plan.today.assumption_notes, Assumption.NOT_MATCHED)
    as_it_is = plan.today.understood[:2]
    changed = [line for line in described(plan.today.scenario) if line not in as_it_is]
    return _render(
        "plan",
        plan.today.scenario,
        title,
        kind="Log write plan",
        site=" ".join(
            ["Today:", *as_it_is, "After the change:", *changed] if changed else as_it_is
        ),
        effect="" if plan.today.conflicts else effect_of_changes(plan),
        doubts=[*plan.warnings, *sentences(unmatched)],
        plan=plan,
        recommendation=" ".join(sentences(advice)),
        figure=plan_figure(plan),
        summary=summary_rows(plan),
        notes=summary_notes(plan),
        everything=[["", *table.columns], *map(list, table.itertuples())],
        headings=HEADINGS,
    )


def capacity_page(capacity: Capacity, title: str = "") -> str:
    """Return a capacity study as HTML, with a chart of the busiest day."""
    written = [log for log in capacity.logs if log.plan]
    return _render(
        "capacity",
        capacity.scenario,
        title,
        kind="Log capacity",
        site=capacities.described_site(capacity),
        doubts=capacity.warnings,
        capacity=capacity,
        headline=capacities.headline(capacity),
        written=written,
        figure=day_figure(capacity),
        some_not_drawn=len(written) > MOST_LOGS_DRAWN,
        peaks=capacities.peak_rows(capacity),
        most_rows=_MOST_ROWS,
        option_rows=capacities.option_rows,
        option_notes=summary_notes,
    )


def trial_page(trial: Trial, title: str = "") -> str:
    """Return a trial as HTML, with each prediction beside what happened."""
    return _render(
        "trial",
        trial.prediction.scenario,
        title,
        kind="Log write trial",
        site=f"After the change: {described_system(trial.prediction.scenario)}",
        doubts=trial.warnings,
        trial=trial,
        figure=trial_figure(trial),
        rows=comparison_rows(trial),
    )


def _render(template: str, scenario: Scenario, title: str, **values: Any) -> str:
    templates = templates_of("ziolab.figures")
    templates.filters["plain"] = lambda text: without_keys(text).replace("`", "")
    templates.filters["png"] = lambda figure: base64.b64encode(small_png(figure)).decode()
    title = scenario.name if scenario.name and UNDECODED not in scenario.name else title
    return templates.get_template(f"{template}.html").render(
        title=title, record=load_change_errors(), **values
    )
