"""A grid of changes to one scenario, on any executor."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future
from itertools import islice, product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ziolab.planning.eligibility import eligibility, require_eligible
from ziolab.planning.notes import warnings
from ziolab.planning.notes.assumptions import assumptions
from ziolab.planning.site.matched import Site
from ziolab.planning.site.metrics import LABELS, estimates
from ziolab.planning.site.questions import with_changes, with_measurements
from ziolab.planning.site.reported import with_reports
from ziolab.planning.wording import sentences
from ziolab.reports import Report
from ziolab.scenario import Scenario, parse_settings
from ziolab.scenario.ambiguity import doubt_of
from ziolab.scenario.schema import check_key
from ziolab.scenario.spelling import shown, stepped_values

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS = 100_000
_POINTS_PER_TASK = 16
_TASKS_IN_FLIGHT = 512  # Enough for a large cluster, and a bound on memory.
_ENDS = {"": "value", "_low": "low", "_high": "high"}

Point = Mapping[str, Any]


def sweep(
    scenario: Scenario,
    vary: Mapping[str, Iterable[Any]],
    *,
    ranges: bool = False,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    reports: Sequence[Report] = (),
    select: str | Iterable[str] = (),
) -> pd.DataFrame:
    """One row for each combination of values, with the last key changing fastest.

    Each row is `predict(scenario, changes)`: today is matched first. A row that is not eligible
    says why, and has no metrics. `ranges` adds `_low` and `_high` columns, at some thirty times
    the work. The result does not depend on the executor; without one, this process does the work.
    `progress` is called with the number of rows that have just been finished.
    `reports` and `select` are as in `predict`. The table's `attrs` holds the `warnings` about
    today, and the `assumptions`.
    """
    import pandas as pd  # Slow to load, and `predict` does not need it.

    reported = with_reports(scenario, reports, select)
    axes = _axes(reported.scenario, vary)
    require_eligible(reported.scenario)
    site = Site(reported.scenario, reported.counts, ranges=ranges)
    points = (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))
    size = 1 if ranges else _POINTS_PER_TASK
    tasks = iter(lambda: list(islice(points, size)), [])
    parts = []
    for part in _in_order(site, tasks, ranges, executor):
        parts.append(part)
        if progress:
            progress(len(part[0]))

    words = pd.DataFrame(
        [row for labels, _ in parts for row in labels],
        columns=[*axes, "eligible", "saturated", "bottleneck", "note"],
    )
    numbers = pd.DataFrame(np.concatenate([part[1] for part in parts]), columns=_columns(ranges))
    always = set(site.today.samples)
    unused = [c for c in numbers if c not in always and numbers[c].isna().all()]
    table = pd.concat([words.iloc[:, :-1], numbers.drop(columns=unused), words["note"]], axis=1)
    cases = _typical_cases(site.scenario, axes)
    doubted = filter(None, (doubt_of(check_key(k), v, in_order=True) for k, v in vary.items()))
    warned = [
        *warnings.of_conflicts((*reported.conflicts, *site.conflicts)),
        *warnings.of_readings((*reported.scenario.warnings, *doubted)),
        *warnings.of_eligibility(reported.scenario),
        *reported.warnings,
        *warnings.doubts(site, reported),
        *warnings.unused_keys(site.scenario, *cases),
    ]
    table.attrs["assumptions"] = list(sentences(assumptions(site, *cases)))
    table.attrs["warnings"] = list(sentences(warned))
    return table


def _typical_cases(today: Scenario, axes: Mapping[str, Sequence[Any]]) -> list[Scenario]:
    """Both ends of the grid, and each word that a key takes at either end, where eligible."""
    ends = [{key: values[end] for key, values in axes.items()} for end in (0, -1)]
    words = [{key: v} for key, values in axes.items() for v in values[:20] if isinstance(v, str)]
    cases = (with_changes(today, end | word) for end in ends for word in ({}, *words))
    return [case for case in cases if eligibility(case).answer != "no"]


def parse_axis(text: str) -> tuple[str, list[Any]]:
    """A key and its values, from `KEY=START:STOP:STEP`, with both ends, or from `KEY=A,B,C`.

    >>> parse_axis("mirror.distance_km=0:0.3:0.1")
    ('mirror.distance_km', [0, 0.1, 0.2, 0.3])
    """
    name, _, values = text.partition("=")
    usage = f"cannot vary {shown(text, 60)}: write KEY=START:STOP:STEP or KEY=A,B,C"
    if not values.strip():
        raise ValueError(usage)
    key = check_key(name)
    if ":" not in values:
        return key, parse_settings(
            [f"{key}=[{values.strip().removeprefix('[').removesuffix(']')}]"]
        )[key]
    return key, stepped_values(values, usage, MAX_POINTS)


def _check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise ValueError(
            f"a sweep may have {MAX_POINTS:,} points, not {points:,}: take wider steps"
        )


def _axes(scenario: Scenario, vary: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """The values of each key, with a bad one refused before any work is done."""
    axes: dict[str, list[Any]] = {}
    for name, values in vary.items():
        key = check_key(name)
        listed = [] if isinstance(values, str) else list(islice(values, MAX_POINTS + 1))
        if key in axes or not listed:
            raise ValueError(f"give {key} once, with a list of one value or more")
        if "." not in key and key != "hardware":
            raise ValueError(f"{key} cannot be varied: name a key such as mirror.distance_km")
        axes[key] = [value.item() if isinstance(value, np.generic) else value for value in listed]
    if not axes:
        raise ValueError("nothing is varied: name a key and its values")
    _check_size(math.prod(map(len, axes.values())))
    first = {key: values[0] for key, values in axes.items()}
    for key, values in axes.items():
        for value in (*values[:200], *values[200:][-200:]):  # A range goes wrong at an end.
            with_changes(scenario, first | {key: value})
    return axes


Part = tuple[list[tuple[Any, ...]], NDArray[np.float64]]


def _in_order(
    site: Site, tasks: Iterator[list[dict[str, Any]]], ranges: bool, executor: Executor | None
) -> Iterator[Part]:
    if executor is None:
        yield from (_evaluate(site, points, ranges) for points in tasks)
        return
    pending: deque[Future[Part]] = deque()
    try:
        for points in tasks:
            pending.append(executor.submit(_evaluate, site, points, ranges))
            if len(pending) >= _TASKS_IN_FLIGHT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _columns(ranges: bool) -> list[str]:
    return [name + end for name in LABELS for end in (_ENDS if ranges else [""])]


def _evaluate(site: Site, points: Sequence[Point], ranges: bool) -> Part:
    """For each point, its values and verdicts, and a row of numbers."""
    columns = {name: index for index, name in enumerate(_columns(ranges))}
    labels, numbers = [], np.full((len(points), len(columns)), np.nan)
    base = site.stated
    for point, row in zip(points, numbers, strict=True):
        today, changed = with_measurements(base, point), with_changes(base, point)
        used = [_value_of(changed, key) for key in point]
        allowed = eligibility(changed)
        remarks = [finding.brief for finding in allowed.deciding if allowed.answer != "yes"]
        if allowed.answer == "no":
            labels.append((*used, "no", None, None, " ".join(remarks)))
            continue
        if today != site.stated:
            site = Site(today, site.counts, ranges=ranges)
        changed = with_changes(site.scenario, point)
        outcome = site.what_if(changed)
        remarks += sentences(warnings.of_conflicts(site.conflicts))
        remarks += sentences(warnings.risks(changed))
        verdicts = allowed.answer, outcome.saturated, outcome.bottleneck, " ".join(remarks)
        labels.append((*used, *verdicts))
        for name, estimate in estimates(outcome.samples).items():
            for suffix, end in _ENDS.items():
                if estimate and name + suffix in columns:
                    row[columns[name + suffix]] = getattr(estimate, end)
    return labels, numbers


def _value_of(scenario: Scenario, key: str) -> Any:
    """A key's value as the scenario read it, so that the text "4" appears as a number."""
    value: Any = scenario
    for name in key.split("."):
        value = getattr(value, name)
    if isinstance(value, tuple):
        return value[0] if len(value) == 1 else " ".join(f"{size:g}" for size in value)
    return value
