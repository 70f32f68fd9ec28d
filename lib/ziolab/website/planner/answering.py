"""Answer the page's question. This runs in the reader's browser, in a folder of their files."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ziolab.figures.plan_page import result_html
from ziolab.planning import Capacity, Plan, capacity, plan
from ziolab.planning.capacities import parse_growth
from ziolab.reports import Report, read_report
from ziolab.scenario import Scenario, load_scenario, parse_scenario, parse_settings
from ziolab.scenario.ambiguity import doubt_of
from ziolab.website.planner.form import key_named_in

#: It is told what is being done, and then how many parts are finished and how many there are.
Progress = Callable[[str, int, int], object]


@dataclass(frozen=True, kw_only=True)
class Request:
    """The log is described by the `scenario` file if there is one, or else by `form_scenario`.

    A `hardware` file takes the place of the hardware that either of them names.
    """

    question: str
    form_scenario: str
    scenario: str | None = None
    hardware: str | None = None
    reports: Sequence[str] = ()
    change: str = ""
    growth: str = ""
    select: str = ""


class _RefusalError(Exception):
    """Holds the command's own message, and then the field beside which it belongs, if any."""


def answer(request_json: str, progress: Progress) -> str:
    """Return, as JSON, the answer's HTML and its downloads, or else an error and its field."""
    request = Request(**json.loads(request_json))
    try:
        result = _result(request, progress)
    except _RefusalError as refusal:
        return json.dumps(dict(zip(("error", "field"), refusal.args, strict=True)))
    title = Path(request.scenario or "").stem
    downloads = {"page": result_html(result, title), "figures": json.dumps(result.to_json())}
    html = result_html(result, title, "embedded.html")
    return json.dumps({"html": html, "downloads": downloads})


def _result(request: Request, progress: Progress) -> Plan | Capacity:
    is_plan = request.question == "plan"
    with _beside(lambda message: "scenario" if request.scenario else key_named_in(message)):
        scenario = _scenario(request)
    with _beside(lambda _: "change"):
        changes = parse_settings(filter(str.strip, request.change.splitlines()))
        if changes and not is_plan:
            raise ValueError("only a plan takes changes: make the plan, or empty this box")
    with _beside(lambda _: "growth"):
        growth = "" if is_plan else request.growth.strip()
        growth_percent = parse_growth(growth) if growth else None
    with _beside(lambda _: "reports"):
        reports = list(_reports(request, progress))
    select = [name.strip() for name in request.select.split(",") if name.strip()]

    def cause(message: str) -> str | None:
        if any(key in message for key in changes):
            return "change"
        if any(repr(name.lower()) in message.lower() for name in select):
            return "select"
        return key_named_in(message) or ("reports" if "the reports" in message else None)

    def count(done: int, logs: int) -> None:
        progress(f"Planned for {done} of {logs} logs", done, logs)

    with _beside(cause):
        if is_plan:
            progress("Matching today, and weighing each option", 0, 0)
            return plan(scenario, changes, reports=reports, select=select)
        progress("Finding each log's peak", 0, 0)
        found = capacity(
            scenario, reports, growth_percent=growth_percent, select=select, progress=count
        )
    doubts = filter(None, [doubt_of("--growth", growth.strip(" %"))])
    return replace(found, warnings=(*doubts, *found.warnings))


def _scenario(request: Request) -> Scenario:
    settings = {"hardware": request.hardware} if request.hardware else {}
    if request.scenario:
        return load_scenario(request.scenario, settings)
    scenario = parse_scenario(request.form_scenario, settings)
    # A file may leave the distance out to mean none, but in a form that is likelier to be a slip.
    if scenario.mirror.is_synchronous and "distance_km" not in scenario.mirror.model_fields_set:
        raise ValueError(
            "mirror.distance_km is missing: give it, or 0 for a mirror in the same room"
        )
    return scenario


def _reports(request: Request, progress: Progress) -> Iterator[Report]:
    for done, name in enumerate(request.reports):
        progress(f"Reading {name}", done, len(request.reports) if done else 0)
        yield read_report(name)


@contextmanager
def _beside(field_of: Callable[[str], str | None]) -> Iterator[None]:
    """Put a refusal beside the field that `field_of` chooses for its message."""
    try:
        yield
    except ValueError as error:
        raise _RefusalError(str(error), field_of(str(error))) from None
