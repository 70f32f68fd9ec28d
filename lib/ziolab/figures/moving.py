"""Moving pictures: the library computes a scene for each setting, and a script plays it.

A stored notebook shows a still picture, and the scenes travel in that output's metadata. The site,
the slides and JupyterLab all play them with `book/_static/moving.js`, which models nothing.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ziolab.figures.diagrams import Look, lane_names, look_of, span_timelines
from ziolab.figures.showing import publish_figure
from ziolab.figures.widgets import moving_widget
from ziolab.notebook.outputs import digest, numbers_in
from ziolab.paths import Path, Span, timeline
from ziolab.templates import templates_of

Panels = Mapping[str, Sequence[Span]]
_PATTERNS = {"/": "rising", "\\": "falling", "|": "upright", "-": "level", ".": "dots", "o": "dots"}
_OPENING = "ziolab-opening-picture"


@dataclass(frozen=True, kw_only=True)
class Control:
    """A slider over `stops`, or a row of buttons if `is_choice`. `shown` words a stop."""

    label: str
    stops: Sequence[Any]
    start: Any
    shown: str | Callable[[Any], str] = "{}"
    is_choice: bool = False

    @property
    def described(self) -> dict[str, Any]:
        word = self.shown.format if isinstance(self.shown, str) else self.shown
        return {
            "label": self.label,
            "stops": [word(stop) for stop in self.stops],
            "start": list(self.stops).index(self.start),
            "is_choice": self.is_choice,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class MovingPicture:
    """`scenes` has one for each setting of the controls, under its positions, such as "0,2"."""

    view: Literal["timelines", "log"]
    title: str
    controls: Sequence[Control]
    scenes: Mapping[str, Mapping[str, Any]]
    still: Figure
    key: Sequence[Mapping[str, str]] = ()


def settings_of(controls: Sequence[Control]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Each scene's name, with the stop of each control."""
    for chosen in product(*(enumerate(control.stops) for control in controls)):
        yield ",".join(str(position) for position, _ in chosen), tuple(stop for _, stop in chosen)


def play(picture: MovingPicture, **display_options: Any) -> None:
    """Show a picture that moves on the site and in JupyterLab, and is still anywhere else."""
    content = {
        "view": picture.view,
        "title": picture.title,
        "controls": [control.described for control in picture.controls],
        "key": list(picture.key),
        "scenes": dict(picture.scenes),
    }
    publish_figure(
        picture.still,
        f"{len(picture.scenes)} scenes: {digest(list(numbers_in(content['scenes'])))}",
        note={"moving": json.dumps(content, separators=(",", ":"))},
        widget=lambda: moving_widget(moving_html(content, alt=picture.title)),
        **display_options,
    )


def open_with(picture: MovingPicture) -> None:
    """Show the picture that opens a chapter, which `redraw_opening` can later replace."""
    play(picture, display_id=_OPENING)


def redraw_opening(picture: MovingPicture) -> None:
    """Put this picture in the place of the one at the top of the page."""
    play(picture, display_id=_OPENING, update=True)


def moving_html(content: Mapping[str, Any], *, alt: str, still_base64: str = "") -> str:
    template = templates_of("ziolab.figures").get_template("moving.html")
    return template.render(picture=content, alt=alt, still=still_base64)


def race(
    title: str,
    scene: Callable[..., tuple[Panels, str]],
    controls: Sequence[Control],
    x_label: str = "Time since the write began (µs)",
) -> MovingPicture:
    """Timelines that start together. Given each control's stop, `scene` returns them, and a
    sentence on what to notice."""
    looks: dict[Look, int] = {}
    scenes = {}
    for name, stops in settings_of(controls):
        panels, notice = scene(*stops)
        length_us = max(map(end_us, panels.values()))
        ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, length_us)
        scenes[name] = {
            "length_us": round(length_us, 1),
            "ticks_us": [round(float(tick), 1) for tick in ticks if tick <= length_us],
            "panels": [_panel(heading, spans, looks) for heading, spans in panels.items()],
            "notice": notice,
        }
    key = [
        {
            "name": look.title,
            "colour": "transparent" if (look.colour, look.hatch) == ("white", "") else look.colour,
            "pattern": _PATTERNS.get(look.hatch[:1], "crossed") if look.hatch else "plain",
        }
        for look in looks
    ]
    still = span_timelines(scene(*(control.start for control in controls))[0], x_label)
    return MovingPicture(
        view="timelines", title=title, controls=controls, scenes=scenes, still=still, key=key
    )


def end_us(spans: Sequence[Span]) -> float:
    return max(span.end_us for span in spans)


def _panel(title: str, spans: Sequence[Span], looks: dict[Look, int]) -> dict[str, Any]:
    lanes = lane_names(spans)
    bars = [
        [
            list(lanes).index(span.lane),
            round(span.start_us, 1),
            round(span.end_us, 1),
            looks.setdefault(look_of(span), len(looks)),
        ]
        for span in spans
        if span.end_us > span.start_us
    ]
    return {
        "title": title,
        "end_us": round(end_us(spans), 1),
        "total": f"{end_us(spans):,.0f} µs",
        "lanes": list(lanes.values()),
        "bars": bars,
    }


def pages_control(stops: Sequence[int], start: int) -> Control:
    return Control(label="Pages in the write", stops=sorted({*stops, start}), start=start)


def compared(panels: Panels, first: str, second: str) -> str:
    """Say how much longer or shorter the `second` timeline is than the `first`."""
    before_us, after_us = end_us(panels[first]), end_us(panels[second])
    if not (percent := round(100 * (after_us / before_us - 1))):
        return "takes the same time"
    return f"takes {abs(percent)}% {'more' if percent > 0 else 'less'} time"


def play_writes(paths: Mapping[str, Path], pages: int) -> None:
    """Play what `write_timelines` draws, with a slider for the pages, which starts at `pages`."""
    if len(paths) < 2:
        raise ValueError("a race needs two paths or more: write_timelines can draw a single one")
    *_, rival, last = paths

    def scene(count: int) -> tuple[Panels, str]:
        panels = {title: timeline(path, count) for title, path in paths.items()}
        return panels, f"Beside “{rival}”, “{last}” {compared(panels, rival, last)}."

    play(race("Which write ends first?", scene, [pages_control((1, 4, 16, 64, 128), pages)]))
