"""An explorer: sliders that pick curves from a grid which the library has already computed.

A stored notebook shows a still picture. The chart travels in that output's metadata, and the site
puts it in the picture's place. So there is no server, and no second model in JavaScript. In
JupyterLab the sliders redraw the picture itself.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures.comparisons import model_line, published_points
from ziolab.figures.live import Layout, live_chart
from ziolab.figures.showing import add_legend, publish_figure, small_png
from ziolab.figures.style import GREY, new_figure, plain_log_axis
from ziolab.figures.widgets import sliders_widget
from ziolab.notebook.outputs import digest
from ziolab.notebook.tables import significant

MAX_GRID_ROWS = 20_000
_USUAL_KEY = (
    "Lines are the model. Markers are published values, shown at the settings where they were "
    "measured; hollow ones were used in a fit."
)


@dataclass(frozen=True)
class Slider:
    """A slider over the values of one `column` of the grid. It begins nearest to `start`."""

    column: str
    label: str
    start: float | str


def explorer(
    grid: pd.DataFrame,
    *,
    x: str,
    y: str,
    sliders: Sequence[Slider],
    title: str,
    x_label: str,
    y_label: str,
    series: str | None = None,
    band: tuple[str, str] | None = None,
    published: pd.DataFrame | None = None,
    log_x: bool = False,
    log_y: bool = False,
    fixed_y: bool = True,
    no_change: float | None = None,
    readout: Callable[[pd.DataFrame], str] | None = None,
    key: str = _USUAL_KEY,
) -> None:
    """Show a chart of column `y` against column `x`, with sliders that choose among curves.

    `grid` has a row for each combination of `x`, `series` and the sliders' settings. Each value of
    `series` gets a line, and `band` names the two columns that hold an interval.

    `published` holds points to draw as markers. It has the same `x`, `y` and `series` columns, and
    may have a `calibrated` column. If it has a slider's column, each point appears only at that
    setting of the slider. `key` is the text that explains the markers.

    The y axis stays fixed while the sliders move, unless `fixed_y` is false. A horizontal line is
    drawn at the height `no_change`. `readout` takes the grid's rows for one setting, and returns a
    sentence to show with the chart.
    """
    if len(grid) > MAX_GRID_ROWS:
        raise ValueError(f"the grid has {len(grid):,} rows: thin it to {MAX_GRID_ROWS:,} or fewer")
    keys = [x, *([series] if series else []), *(slider.column for slider in sliders)]
    if grid.duplicated(keys).any():
        raise ValueError(f"the grid repeats a combination of {keys}: add a slider or a series")
    names = list(grid[series].astype(str).unique()) if series else ["Model"]
    layout = Layout(x_label, y_label, log_x, log_y, names, no_change)
    stops = [_stops(grid[slider.column]) for slider in sliders]
    starts = [_nearest(values, slider.start) for slider, values in zip(sliders, stops, strict=True)]

    def tidy(table: pd.DataFrame) -> pd.DataFrame:
        rows = pd.DataFrame({"x": table[x], "y": table[y]}, dtype=float)
        rows["series"] = table[series].astype(str) if series else names[0]
        for number, (slider, values) in enumerate(zip(sliders, stops, strict=True)):
            rows[f"s{number}"] = _positions(table, slider.column, values)
        return rows.replace([np.inf, -np.inf], np.nan)

    curves = tidy(grid)
    if band:
        curves["low"], curves["high"] = grid[band[0]].to_numpy(), grid[band[1]].to_numpy()
    places = curves.filter(regex=r"^s\d").astype(str).agg(",".join, axis=1).to_numpy()
    readouts = {str(at): readout(rows) for at, rows in grid.groupby(places)} if readout else {}
    curves = curves.sort_values("x", kind="stable")
    marks = grid.iloc[:0] if published is None else published
    points = tidy(marks).assign(calibrated=marks.get("calibrated", False)).dropna()
    if strangers := set(points["series"]) - set(names):
        raise ValueError(f"the published series {sorted(strangers)} are not in the grid")
    controls: list[dict[str, Any]] = [
        {"label": slider.label, "stops": [_stop_label(value) for value in values], "start": start}
        for slider, values, start in zip(sliders, stops, starts, strict=True)
    ]
    chart = {
        "title": title,
        "sliders": controls,
        "x_label": x_label,
        "y_label": y_label,
        "series": names,
        "readouts": readouts,
        "key": key,
        "has_points": bool(len(points)),
        "spec": live_chart(curves, points, starts, layout, fixed_y),
    }

    def settings(positions: Sequence[int]) -> str:
        chosen = zip(controls, positions, strict=True)
        return "; ".join(f"{each['label']}: {each['stops'][at]}" for each, at in chosen)

    def still(positions: Sequence[int]) -> Figure:
        figure = _still(_at(curves, positions), _at(points, positions), layout)
        figure.axes[0].set_title(settings(positions), fontweight="normal", fontsize=10, wrap=True)
        return figure

    def redrawn(positions: Sequence[int]) -> tuple[bytes, str]:
        figure = still(positions)
        if fixed_y:
            heights = curves.filter(["y", "low", "high"]).to_numpy()
            heights = heights[np.isfinite(heights) & ((heights > 0) | (not log_y))]
            figure.axes[0].update_datalim([(0, heights.min()), (0, heights.max())], updatex=False)
            figure.axes[0].autoscale_view()
        return small_png(figure), readouts.get(",".join(map(str, positions)), "")

    summary = "\n".join(f"{c}: {digest(curves[c])}" for c in curves.columns.drop("series"))
    summary += f"\npublished: {digest(points['y'])}\nstart: {settings(starts)}"
    publish_figure(
        still(starts),
        summary,
        note={"explorer": json.dumps(chart)},
        widget=lambda: sliders_widget(controls, redrawn),
    )


def _stops(column: "pd.Series[Any]") -> list[Any]:
    values = column.drop_duplicates()
    return (values.sort_values() if pd.api.types.is_numeric_dtype(values) else values).tolist()


def _stop_label(value: Any) -> str:
    if isinstance(value, str):
        return value
    return significant(float(value), max(4, len(f"{abs(value):.0f}")))


def _nearest(stops: list[Any], value: Any) -> int:
    if isinstance(value, str):
        return stops.index(value)
    return int(np.abs(np.array(stops, dtype=float) - value).argmin())


def _positions(table: pd.DataFrame, column: str, stops: list[Any]) -> Any:
    """Return each row's position on a slider, or -1 for a point shown at every setting."""
    if column not in table:
        return -1

    def position(value: Any) -> int:
        if pd.isna(value):
            return -1
        place = _nearest(stops, value)
        if not isinstance(value, str) and not np.isclose(stops[place], value):
            raise ValueError(f"a published point has {column} = {value}: add that to the grid")
        return place

    return table[column].map({value: position(value) for value in table[column].unique()})


def _at(rows: pd.DataFrame, positions: Sequence[int]) -> pd.DataFrame:
    for number, position in enumerate(positions):
        rows = rows[rows[f"s{number}"].isin([position, -1])]
    return rows


def _still(curves: pd.DataFrame, points: pd.DataFrame, layout: Layout) -> Figure:
    figure, axes = new_figure(layout.x_label, layout.y_label)
    for number, name in enumerate(layout.series):
        line, marks = curves[curves["series"] == name], points[points["series"] == name]
        ends = line.get("low"), line.get("high")
        model_line(axes, line["x"], line["y"], *ends, label=name, series=number)
        label = name if len(layout.series) > 1 else "Published"
        published_points(
            axes, marks["x"], marks["y"], marks["calibrated"], label=label, series=number
        )
    if layout.no_change is not None:
        axes.axhline(layout.no_change, color=GREY, linewidth=1, linestyle="-")
    if layout.log_x:
        plain_log_axis(axes, "x")
    if layout.log_y:
        plain_log_axis(axes, "y")
    add_legend(figure)
    return figure
