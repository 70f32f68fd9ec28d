"""Plan a grid of typical sites ahead of time, for readers who can install nothing.

The book's site looks answers up in this grid, and computes nothing itself. `make first-answers`
stores it.
"""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from ziolab.planning.advice.recommendation import recommend
from ziolab.planning.plans import plan_for
from ziolab.planning.site.questions import ask
from ziolab.planning.site.reported import with_reports
from ziolab.planning.views.plans import HEADINGS, summary_notes, summary_rows
from ziolab.planning.wording import (
    MIRRORS,
    figure,
    sentences,
    without_keys,
)
from ziolab.resources import data_dir
from ziolab.scenario import parse_scenario

Choice = tuple[int, ...]


@dataclass(frozen=True, kw_only=True)
class Field:
    """One thing that the reader chooses. `options` maps each value to its label."""

    label: str
    options: Mapping[Any, str]
    start: int


def _numbers(label: str, unit: str, *values: float, start: int) -> Field:
    options = {value: f"{figure(value)} {unit}".strip() for value in values}
    return Field(label=label, options=options, start=start)


FIELDS = (
    Field(label="Product", options={"db2": "Db2", "mq": "MQ"}, start=0),
    Field(
        label="Today's mirror",
        options={"none": "None", **{m: MIRRORS[m] for m in ("metro_mirror", "zhyperwrite")}},
        start=1,
    ),
    _numbers("Distance to the mirror", "km", 0.1, 5, 15, 40, 100, start=2),
    _numbers("Commits a second", "", 100, 1000, 5000, 20_000, start=1),
    _numbers("Log for each commit", "KiB", 1, 4, 32, start=1),
    _numbers("Today's write time", "ms", 0.15, 0.25, 0.4, 0.7, 1.2, 2, start=3),
)
START = tuple(each.start for each in FIELDS)
MIRROR, DISTANCE = 1, 2  # The places of these two fields. With no mirror there is no distance.


def choices() -> Iterator[Choice]:
    """List each combination of options, by their places."""
    every = product(*(range(len(each.options)) for each in FIELDS))
    return (choice for choice in every if choice[MIRROR] or not choice[DISTANCE])


def scenario_text(choice: Choice) -> str:
    name, mode, km, rate, kib, write_ms = (
        list(each.options)[place] for each, place in zip(FIELDS, choice, strict=True)
    )
    distance = f", distance_km: {km}, hyperswap: true" * (mode != "none")
    return (
        "hardware: z16-ds8900f\n"
        f"log: {{product: {name}, copies: 2, stripes: 1, host_to_storage_m: 40}}\n"
        f"mirror: {{mode: {mode}{distance}}}\n"
        f"workload: {{commits_per_s: {rate}, log_kib_per_commit: {kib}}}\n"
        f"measured: {{write_time_ms: {write_ms}}}"
    )


def first_answer(choice: Choice) -> dict[str, Any]:
    """Plan one site, and return the text to show: sentences, rows of cells and lines of YAML."""
    text = scenario_text(choice)
    question = ask(with_reports(parse_scenario(text), ()), {})
    if question.site.conflicts:
        advice, doubts, rows, notes = " ".join(sentences(recommend(question, [])[1])), [], [], []
    else:
        plan = plan_for(question)
        advice, doubts = plan.recommendation, list(plan.warnings)
        rows, notes = summary_rows(plan), list(summary_notes(plan))
        if plan.recommended and (needs := plan.options[plan.recommended].prerequisites):
            notes.insert(0, f"{HEADINGS[plan.recommended]}. {needs}")
    return {
        "doubts": list(map(without_keys, doubts)),
        # Sentences recur from site to site, so each is stored once.
        "advice": re.split(r"(?<=\.) (?=[A-Z])", without_keys(advice)),
        "rows": rows,
        "notes": list(map(without_keys, notes)),
        "scenario": text.splitlines(),
    }


def grid_path() -> Path:
    return data_dir() / "first-answers.json"


def load_grid() -> dict[str, Any]:
    """Load the grid as it is stored, where each text is a place in the list `texts`."""
    grid: dict[str, Any] = json.loads(grid_path().read_bytes())
    return grid


def stored_answer(grid: Mapping[str, Any], choice: Choice) -> dict[str, Any]:
    """Look up what `first_answer` gave for one site."""

    def unpacked(part: Any) -> Any:
        return grid["texts"][part] if isinstance(part, int) else list(map(unpacked, part))

    packed = grid["answers"][_key(choice)]
    return dict(zip(grid["parts"], unpacked(packed), strict=True))


def _key(choice: Choice) -> str:
    return "".join(map(str, choice))


def main() -> None:
    every = list(choices())
    places: dict[str, int] = {}

    def packed(part: Any) -> Any:
        is_text = isinstance(part, str)
        return places.setdefault(part, len(places)) if is_text else list(map(packed, part))

    lines = []
    with ProcessPoolExecutor() as pool:
        for choice, found in zip(every, pool.map(first_answer, every, chunksize=6), strict=True):
            cells = json.dumps(packed(found.values()), separators=(",", ":"))
            lines.append(f'"{_key(choice)}":{cells}')
            if len(lines) % 100 == 0:
                print(f"Planned {len(lines):,} of {len(every):,} sites", file=sys.stderr)
    parts, answers = json.dumps(list(found)), ",\n".join(lines)
    texts = json.dumps(list(places), indent=0, ensure_ascii=False)
    draft = grid_path().with_suffix(".partial")
    text = f'{{"parts": {parts},\n"answers": {{\n{answers}}},\n"texts": {texts}}}\n'
    draft.write_text(text, encoding="utf-8", newline="\n")
    draft.replace(grid_path())


if __name__ == "__main__":
    main()
