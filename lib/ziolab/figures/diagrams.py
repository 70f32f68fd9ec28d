"""These diagrams are drawn from the model's own paths, so they always agree with the model."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.figures.style import COLOURS, GREY, INK, new_figure
from ziolab.paths import Path, Span, demands, mean_time_us, timeline
from ziolab.solvers import Trace

__all__ = ["group_commit_timeline", "io_path", "trace_timeline", "write_timelines"]

_BLUE, _VERMILION, _GREEN, _PINK, _AMBER, _SKY = COLOURS
_PALE = "#F3F4F6"
_MOST_HATCHED_ROWS, _MOST_ROWS = 40, 200


@dataclass(frozen=True)
class Look:
    """How a resource is drawn. The hatch tells resources apart without their colours."""

    title: str
    colour: str
    hatch: str = ""

    @property
    def bar(self) -> dict[str, Any]:
        return {"color": self.colour, "hatch": self.hatch, "edgecolor": INK, "linewidth": 0.6}


_LOOKS = {
    "striping": Look("Striping", "#D1D5DB", "||||"),
    "host": Look("Host", _BLUE),
    "channel processor": Look("Channel processor", _PINK, "++"),
    "link": Look("Link", _AMBER, "////"),
    "storage": Look("Storage system", _SKY),
    "mirror link": Look("Mirror link", _PINK, "xxxx"),
    "fibre": Look("Long-distance fibre", "white", "..."),
    "secondary": Look("Secondary storage", _GREEN, "\\\\"),
    "zhyperlink": Look("zHyperLink", _SKY, "xx"),
    "spin": Look("Processor", _VERMILION, "oo"),
    "free": Look("Free processor", "white"),
}
#: Dividing a write and adding a stripe share a resource, and must still be told apart.
_STAGE_LOOKS = {"divide": Look("Dividing", GREY)}


def look_of(span: Span) -> Look:
    """How a stage is drawn on a timeline, with its name in the key as the title."""
    on_link = " (zHyperLink)" if span.resource == "zhyperlink" else ""
    look = _STAGE_LOOKS.get(span.name, _look(span.resource))
    return replace(look, title=_capitalised(span.name) + on_link)


def lane_names(spans: Sequence[Span]) -> dict[tuple[str, ...], str]:
    """The rows of a timeline, in order."""
    lanes = _distinct(span.lane for span in spans)
    return {lane: ", ".join(lane).replace("spin", "processor") or "write" for lane in lanes}


def _look(resource: str) -> Look:
    return _LOOKS.get(resource, Look(_capitalised(resource), "#D1D5DB", "--"))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _spans(path: Path, pages: int) -> list[Span]:
    if not (spans := timeline(path, pages)):
        raise ValueError("nothing to draw: give one page or more, and a path that takes some time")
    return spans


def _distinct(names: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(names))


def write_timelines(paths: Mapping[str, Path], pages: int) -> Figure:
    """Draw the stages of a typical write along each path, in panels that share a time axis.

    The keys of `paths` are the panels' titles. Stages that can overlap get separate rows, and a gap
    in a row is a wait for a shared resource. Every stage is drawn with its mean time. If the times
    vary, the mean write is therefore somewhat longer than the one drawn.

    >>> from ziolab.figures.diagrams import write_timelines
    >>> from ziolab.paths import Stage
    >>> figure = write_timelines({"Plain": Stage("store", "storage", 150, 20)}, pages=4)
    >>> figure.axes[0].get_title(loc="left")
    'Plain: 230 µs'
    """
    if not paths:
        raise ValueError("nothing to draw: give at least one title and path")
    return span_timelines({title: _spans(path, pages) for title, path in paths.items()})


def span_timelines(
    drawn: Mapping[str, Sequence[Span]], x_label: str = "Time since the write began (µs)"
) -> Figure:
    rows = [len({span.lane for span in spans}) for spans in drawn.values()]
    figure, _ = new_figure(
        x_label,
        rows=len(rows),
        height_in=1.15 + 0.38 * len(rows) + 0.27 * sum(rows),
        sharex=True,
        height_ratios=rows,
    )
    for axes, (title, spans) in zip(figure.axes, drawn.items(), strict=True):
        _draw_timeline(axes, title, spans)
    longest_us = max(span.end_us for spans in drawn.values() for span in spans)
    figure.axes[0].set_xlim(0, 1.02 * longest_us)
    keys = {str(bars.get_label()): bars[0] for axes in figure.axes for bars in axes.containers}
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=3, handlelength=1.8)
    return figure


def _draw_timeline(axes: Axes, title: str, spans: Sequence[Span]) -> None:
    lanes = lane_names(spans)
    for span in spans:
        look = look_of(span)
        axes.barh(
            list(lanes).index(span.lane),
            span.end_us - span.start_us,
            height=0.76,
            left=span.start_us,
            label=look.title,
            **look.bar,
        )
    end_us = max(span.end_us for span in spans)
    axes.axvline(end_us, color=INK, linewidth=1.4, linestyle="-")
    axes.set_title(f"{title}: {end_us:,.0f} µs", pad=4, parse_math=False)
    axes.set_yticks(range(len(lanes)), list(lanes.values()))
    axes.set_ylim(len(lanes) - 0.4, -0.6)
    axes.tick_params(length=0)
    axes.grid(visible=False, axis="y")
    axes.spines["bottom"].set_visible(False)


def group_commit_timeline(write: Path, arrivals_us: Sequence[float]) -> Figure:
    """Draw a row for each one-page commit, with its wait and the write that it shares."""
    figure, axes = new_figure("Time (µs)", "Commit", height_in=3.2)
    waiting = {"color": "white", "edgecolor": "grey", "hatch": "///"}
    done, now_us = 0, 0.0
    while done < len(arrivals_us):
        now_us = max(now_us, arrivals_us[done])
        batch = arrivals_us[done : bisect_right(arrivals_us, now_us)]
        rows, took_us = range(done + 1, done + len(batch) + 1), mean_time_us(write, len(batch))
        waits_us = [now_us - arrived_us for arrived_us in batch]
        axes.barh(rows, waits_us, 0.6, batch, label="Waiting for the writer", **waiting)
        axes.barh(rows, took_us, 0.6, now_us, color=_BLUE, label="Being written")
        done, now_us = done + len(batch), now_us + took_us
    axes.set_yticks(range(1, len(arrivals_us) + 1))
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
    return figure


def trace_timeline(run: Trace, first: int = 0, count: int = 20) -> Figure:
    """Draw `count` commits of a trace, from number `first`, below the writes that served them.

    Each commit's bar runs from its arrival to the end of the write that made it safe. Neighbouring
    writes differ in shade, and each is labelled with its number of commits if there is room.
    """
    if not (0 <= first < len(run.commits) and 1 <= count <= _MOST_ROWS):
        raise ValueError(
            f"first must be from 0 to {len(run.commits) - 1}, and count from 1 to {_MOST_ROWS}"
        )
    commits = run.commits[first : first + count]
    zero_us, rows = commits["arrival_us"].min(), np.arange(1, len(commits) + 1)
    span_us = commits["end_us"].max() - zero_us
    figure, (top, axes) = new_figure(
        "Time (µs)", rows=2, height_in=4.4, sharex=True, height_ratios=(1, 9)
    )
    shades = np.array([_BLUE, _SKY])
    begun_us = run.writes["start_us"][commits["write"]]
    waiting = {"color": "white", "edgecolor": "grey", "hatch": "///"}
    if len(commits) > _MOST_HATCHED_ROWS:
        waiting = {"color": "#B8BDC7"}
    queued_us, arrived_us = begun_us - commits["arrival_us"], commits["arrival_us"] - zero_us
    axes.barh(rows, queued_us, 0.7, arrived_us, label="Waiting for the writer", **waiting)
    shade, written_us = shades[commits["write"] % 2], commits["end_us"] - begun_us
    axes.barh(rows, written_us, 0.7, begun_us - zero_us, color=shade, label="Being written")
    (shown,) = np.nonzero(
        (run.writes["end_us"] > zero_us) & (run.writes["start_us"] < zero_us + span_us)
    )
    writes = run.writes[shown]
    starts_us = np.maximum(writes["start_us"] - zero_us, 0)
    widths_us = writes["end_us"] - zero_us - starts_us
    bars = top.barh(0, widths_us, 1, starts_us, color=shades[shown % 2])
    roomy = widths_us > span_us / 30
    for bar, served, is_dark in zip(
        np.array(bars)[roomy], writes["commits"][roomy], shown[roomy] % 2 == 0, strict=True
    ):
        colour = "white" if is_dark else INK
        top.text(*bar.get_center(), served, ha="center", va="center", color=colour, size=10)
    top.set(yticks=[0], yticklabels=["Writes"])
    axes.set(ylabel="Commit", ylim=(len(rows) + 0.7, 0.3), xlim=(0, 1.02 * span_us))
    axes.yaxis.get_major_locator().set_params(integer=True)
    axes.grid(visible=False, axis="y")
    return figure


def io_path(path: Path, pages: int) -> Figure:
    """Draw the resources that a request passes through, and the time that it spends at each.

    Where stages overlap, the demands add up to more than the request's time.
    """
    spans = _spans(path, pages)
    needs = demands(path, pages)
    resources = _distinct(span.resource for span in sorted(spans, key=lambda s: s.start_us))
    figure, (chain, bars) = new_figure(
        columns=2, height_in=1.3 + 0.78 * len(resources), sharey=True
    )
    chain.set_axis_off()
    chain.set_xlim(0, 1)
    chain.set_ylim(len(resources) + 0.1, -1.1)
    for row, resource in enumerate(resources):
        look, need = _look(resource), needs[resource]
        stages = ", ".join(_distinct(span.name for span in spans if span.resource == resource))
        repeats = f" (×{need.visits:.3g})" if need.visits != 1 else ""
        _draw_box(chain, row, look.title, stages + repeats)
        bar = bars.barh(row, need.time_us, height=0.45, **look.bar)
        bars.bar_label(bar, [f"{need.time_us:,.0f} µs"], padding=4)
    for row in range(len(resources) + 1):
        arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 0, "shrinkB": 0}
        chain.annotate("", (0.5, row - 0.34), (0.5, row - 0.66), arrowprops=arrow)
    asked = f"A request for {pages} page{'s' * (pages != 1)}"
    chain.text(0.5, -0.72, asked, ha="center", va="bottom")
    done = f"Done after {mean_time_us(path, pages):,.0f} µs"
    chain.text(0.5, len(resources) - 0.28, done, ha="center", va="top")
    bars.set_xlabel("Time at each resource (µs)")
    bars.set_yticks([])
    bars.margins(x=0.32)
    return figure


def _draw_box(axes: Axes, row: int, title: str, detail: str) -> None:
    axes.barh(row, 0.94, height=0.68, left=0.03, color=_PALE, edgecolor=GREY)
    axes.text(0.5, row - 0.13, title, ha="center", va="center", weight="bold")
    axes.text(0.5, row + 0.16, detail, ha="center", va="center", size=10)
