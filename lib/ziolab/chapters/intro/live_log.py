"""The log that opens the book: a short trace of the planner's model, for each setting."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ziolab.chapters.intro.figures import waiting_figure
from ziolab.figures.moving import Control, MovingPicture, end_us, settings_of
from ziolab.hardware import PAGE_BYTES
from ziolab.model import Machine, Product, build_logger, load_fit
from ziolab.paths import LogLayout, Path, timeline
from ziolab.solvers import LogWriter, OpenLoad, Trace, trace

MACHINE = "z14-ds8880"
_PLAIN, _STRIPES, _ZHYPERWRITE, _ZHYPERLINK = "nothing", "stripes", "zHyperWrite", "zHyperLink"
_DISTANCES_KM = (None, 0, 10, 25, 50, 100)
_SHOWN_US, _COMMITS, _MOST_PAGES = 6000, 5000, 32
_TRAVEL_SHARE = 0.2  # The picture spends this share of a nearby write on each journey.


def live_log() -> MovingPicture:
    controls = [
        Control(
            label="Commits a second", stops=(1000, 2500, 5000, 10_000), start=5000, shown="{:,}"
        ),
        Control(label="Mirror", stops=_DISTANCES_KM, start=10, shown=_distance),
        Control(
            label="Turn on:",
            stops=(_PLAIN, _STRIPES, _ZHYPERWRITE, _ZHYPERLINK),
            start=_PLAIN,
            is_choice=True,
        ),
    ]
    return MovingPicture(
        view="log",
        title="A log at work, slowed down a few thousand times",
        controls=controls,
        scenes={name: _scene(*stops) for name, stops in settings_of(controls)},
        still=waiting_figure(),
    )


def _distance(km: float | None) -> str:
    return "none" if km is None else f"{km} km away" if km else "next door"


def _layout(km: float | None, technique: str) -> LogLayout:
    layout = LogLayout(stripes=4 if technique == _STRIPES else 1)
    if km is not None:
        by_host = technique in (_ZHYPERWRITE, _ZHYPERLINK)
        layout = replace(
            layout, mirror="zhyperwrite" if by_host else "metro_mirror", distance_km=km
        )
    return replace(layout, protocol="zhyperlink") if technique == _ZHYPERLINK and not km else layout


@cache
def _writer(layout: LogLayout) -> LogWriter:
    values = load_fit().values
    logger = build_logger(Machine.of(MACHINE, values), Product.of("db2", values), layout)
    return replace(logger.writer, max_pages=_MOST_PAGES)  # No write here is as long.


@cache
def _run(commits_per_s: int, layout: LogLayout) -> Trace:
    return trace(_writer(layout), OpenLoad(commits_per_s, PAGE_BYTES // 2), commits=_COMMITS)


def _scene(commits_per_s: int, km: float | None, technique: str) -> dict[str, Any]:
    layout = _layout(km, technique)
    run, path = _run(commits_per_s, layout), _writer(layout).path
    zero_us = run.writes["start_us"][0]  # The first commits waited for a write that is not traced.
    commits = run.commits[run.commits["arrival_us"] < zero_us + _SHOWN_US]
    writes = run.writes[: commits["write"].max() + 1].copy()
    for times_us in (commits["arrival_us"], writes["start_us"], writes["end_us"]):
        times_us -= zero_us
    whole = writes[writes["end_us"] < _SHOWN_US]
    fullest = whole[np.argmax(whole["commits"])]
    legs = {str(pages): _legs(path, pages) for pages in sorted(set(writes["pages"].tolist()))}
    return {
        "length_us": _SHOWN_US,
        "pose_us": round(0.4 * fullest["start_us"] + 0.6 * fullest["end_us"]),
        "commits": [[round(each["arrival_us"]), int(each["write"])] for each in commits],
        "writes": [[round(w["start_us"]), round(w["end_us"]), int(w["pages"])] for w in writes],
        "legs": legs,
        "wires": [leg[0] for leg in _legs(path, layout.stripes)],
        "disks": layout.stripes,
        "mirror_stop": _DISTANCES_KM.index(km),
        "distance": _distance(km).removesuffix(" away"),
        "notice": _notice(commits_per_s, km, technique),
    }


def _legs(path: Path, pages: int) -> list[list[Any]]:
    """Each journey of a write: its route, and when it leaves, arrives, is answered and is back.

    A route is a disk's number, "direct" to the mirror, or the "copy" from the storage. The times
    are shares of the whole write.
    """
    spans = timeline(path, pages)
    stores = [span for span in spans if span.resource in ("storage", "zhyperlink")]
    is_copied = any(span.resource == "secondary" for span in spans)
    whole_us, legs = end_us(spans), []
    fibre_us = sum(span.end_us - span.start_us for span in spans if span.resource == "fibre")
    travel_us = _TRAVEL_SHARE * min(span.end_us - span.start_us for span in stores)
    lanes = list(dict.fromkeys(span.lane for span in stores))
    for disk, lane in enumerate(lanes):
        own = [span for span in stores if span.lane == lane]
        is_direct = "secondary" in lane
        way_us = travel_us + is_direct * fibre_us / 2
        leave_us = own[0].start_us
        back_us = whole_us if is_copied else end_us(own) + is_direct * fibre_us
        times_us = leave_us, leave_us + way_us, back_us - way_us, back_us
        legs.append(("direct" if is_direct else disk, times_us))
    if is_copied:
        leave_us, back_us = end_us(stores) - travel_us, whole_us - travel_us
        way_us = travel_us + fibre_us / 2
        legs.append(("copy", (leave_us, leave_us + way_us, back_us - way_us, back_us)))
    return [[route, *(round(time_us / whole_us, 3) for time_us in times)] for route, times in legs]


def _notice(commits_per_s: int, km: float | None, technique: str) -> str:
    result = _run(commits_per_s, _layout(km, technique)).result
    plain_us = _run(commits_per_s, _layout(km, _PLAIN)).result.commit_wait_us
    waits = f"A commit waits {result.commit_wait_us:,.0f} µs on average"
    if technique == _PLAIN:
        shared = f"{waits}, and each write carries {result.commits_per_write:.1f} commits."
        if km is None:
            return f"{shared} Raise the load: the batches grow, and the wait grows far less."
        return (
            f"{shared} The storage must pass each write on to the mirror, and wait for the "
            "answer. Drag the mirror further away, and watch the queue grow."
        )
    if technique == _ZHYPERWRITE and km is None:
        return f"{waits}, as before. zHyperWrite helps only a log that has a mirror."
    why = {
        _STRIPES: "A write is shared among the disks, and ends only when the slowest has answered. "
        "These writes are too small to gain much, and the model is least sure about stripes.",
        _ZHYPERWRITE: "The computer now writes to both storage systems at once. That saves a "
        "step, but not the journey to the mirror.",
        _ZHYPERLINK: "zHyperLink's cable reaches only 150 metres, so these writes go by "
        "zHyperWrite. Bring the mirror next door."
        if km
        else "Writes are now so short that few commits have to queue. The price is a processor "
        "that does nothing else during each write.",
    }
    return f"{waits}, in place of {plain_us:,.0f}. {why[technique]}"
