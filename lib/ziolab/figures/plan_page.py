"""Present a plan, a capacity study or a trial as one web page that can be sent to a manager.

A page has no scripts, and loads nothing from elsewhere. Its `title` is used only if the scenario
has no `name`.
"""

import base64
import math
from functools import cache
from typing import Any

from jinja2 import Environment

from ziolab.model.change_errors import load_change_errors
from ziolab.planning import Capacity, Plan, Trial
from ziolab.planning.notes.assumptions import Assumption
from ziolab.planning.notes.understood import described, described_system
from ziolab.planning.notes.warnings import Caveat
from ziolab.planning.views import capacities
from ziolab.planning.views.charts import MOST_LOGS_DRAWN, day_chart, plan_chart
from ziolab.planning.views.plans import (
    HEADINGS,
    comparison_rows,
    effect_of_changes,
    every_figure,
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
    return result_html(plan, title)


def capacity_page(capacity: Capacity, title: str = "") -> str:
    """Return a capacity study as HTML, with a chart of the busiest day."""
    return result_html(capacity, title)


def result_html(result: Plan | Capacity, title: str, layout: str = "page.html") -> str:
    """Lay a result out as a page of its own, or with "embedded.html" as a part of another."""
    if isinstance(result, Plan):
        return _render("plan", result.today.scenario, title, layout, **_of_plan(result))
    return _render("capacity", result.scenario, title, layout, **_of_capacity(result))


def _of_plan(plan: Plan) -> dict[str, Any]:
    table = every_figure(plan)
    # A conflict stands just above the advice, among the doubts.
    advice = (note for note in plan.advice if note.kind is not Caveat.CONFLICT)
    unmatched = of_kind(plan.today.assumption_notes, Assumption.NOT_MATCHED)
    as_it_is = plan.today.understood[:2]
    changed = [line for line in described(plan.today.scenario) if line not in as_it_is]
    return {
        "kind": "Log write plan",
        "site": " ".join(
            ["Today:", *as_it_is, "After the change:", *changed] if changed else as_it_is
        ),
        "effect": "" if plan.today.conflicts else effect_of_changes(plan),
        "doubts": [*plan.warnings, *sentences(unmatched)],
        "plan": plan,
        "recommendation": " ".join(sentences(advice)),
        "chart": plan_chart(plan),
        "summary": summary_rows(plan),
        "notes": summary_notes(plan),
        "everything": table if limit_matters(plan.today.metrics) else table[:-1],
        "headings": HEADINGS,
    }


def _of_capacity(capacity: Capacity) -> dict[str, Any]:
    written = [log for log in capacity.logs if log.plan]
    return {
        "kind": "Log capacity",
        "site": capacities.described_site(capacity),
        "doubts": capacity.warnings,
        "capacity": capacity,
        "headline": capacities.headline(capacity),
        "written": written,
        "chart": day_chart(capacity),
        "some_not_drawn": len(written) > MOST_LOGS_DRAWN,
        "peaks": capacities.peak_rows(capacity),
        "most_rows": _MOST_ROWS,
        "option_rows": capacities.option_rows,
        "option_notes": summary_notes,
    }


def trial_page(trial: Trial, title: str = "") -> str:
    """Return a trial as HTML, with each prediction beside what happened."""
    # These need matplotlib, which the other two pages must do without.
    from ziolab.figures.capacity import trial_figure
    from ziolab.figures.showing import small_png

    figure = trial_figure(trial)
    return _render(
        "trial",
        trial.prediction.scenario,
        title,
        "page.html",
        kind="Log write trial",
        site=f"After the change: {described_system(trial.prediction.scenario)}",
        doubts=trial.warnings,
        trial=trial,
        picture=base64.b64encode(small_png(figure)).decode(),
        rows=comparison_rows(trial),
    )


def _render(template: str, scenario: Scenario, title: str, layout: str, **values: Any) -> str:
    title = scenario.name if scenario.name and UNDECODED not in scenario.name else title
    page = _page_templates().get_template(f"{template}.html")
    return page.render(layout=layout, title=title, record=load_change_errors(), **values)


@cache
def _page_templates() -> Environment:
    templates = templates_of("ziolab.figures")
    templates.filters["plain"] = lambda text: without_keys(text).replace("`", "")
    templates.globals["ticks"] = _ticks
    return templates


def _ticks(end: float, most_steps: int) -> list[float]:
    """Return round numbers from 0 up to `end`.

    >>> _ticks(110, 6), _ticks(900, 4)
    ([0, 20, 40, 60, 80, 100], [0, 200, 400, 600, 800])
    """
    unit = 10 ** math.floor(math.log10(end / most_steps))
    step = next(unit * size for size in (1, 2, 5, 10) if end // (unit * size) <= most_steps)
    return [step * count for count in range(int(end // step) + 1)]
