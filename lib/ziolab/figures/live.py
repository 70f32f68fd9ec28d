"""Build an explorer's Altair chart, whose sliders select among rows that are already computed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ziolab.figures.style import COLOURS, DASHES, GREY, INK, log_ticks

_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")


@dataclass(frozen=True)
class Layout:
    x_label: str
    y_label: str
    log_x: bool
    log_y: bool
    series: list[str]
    no_change: float | None = None


def live_chart(
    curves: pd.DataFrame, points: pd.DataFrame, starts: list[int], layout: Layout, fixed_y: bool
) -> dict[str, Any]:
    import altair as alt  # It takes a second to import, and most notebooks have no explorer.

    def layer(rows: pd.DataFrame, name: str) -> Any:
        # CSV is a third of the size of JSON records.
        text = rows.to_csv(index=False, float_format="%.5g", lineterminator="\n")
        types: Any = dict.fromkeys(rows.columns.drop("series"), "number")
        data = alt.InlineData(text, format=alt.CsvDataFormat(type="csv", parse=types), name=name)
        chosen = [f"(datum.s{n} == slider{n} || datum.s{n} < 0)" for n in range(len(starts))]
        return alt.Chart(data).transform_filter(" && ".join(chosen) or "true").encode(x=x)

    def by_series(channel: Any, looks: Sequence[Any]) -> Any:
        scale = alt.Scale(domain=layout.series, range=list(looks[: len(layout.series)]))
        legend = alt.Legend(orient="top", direction="vertical", title=None, labelLimit=300)
        return channel("series:N", scale=scale, legend=legend if len(layout.series) > 1 else None)

    def scale(log: bool, **options: Any) -> Any:
        return alt.Scale(type="log" if log else "linear", **options)

    def axis(log: bool, values: "pd.Series[float]") -> Any:
        if not log or values.max() < 10 * values.min():
            return alt.Axis(format=",~r")
        ticks = log_ticks(values.min(), values.max()).tick_values(values.min(), values.max())
        return alt.Axis(values=np.asarray(ticks).tolist(), format=",~r", labelOverlap=True)

    heights = pd.concat([curves.filter(["y", "low", "high"]).melt()["value"], points["y"]])
    heights = heights[np.isfinite(heights) & ((heights > 0) | (not layout.log_y))]
    lowest = heights.min() if layout.log_y else min(heights.min(), 0)
    limits = {"domain": [float(lowest), float(heights.max())], "nice": True} if fixed_y else {}
    x_scale = scale(
        layout.log_x, nice=False, padding=8, **({} if layout.log_x else {"zero": False})
    )
    x = alt.X("x:Q", title=layout.x_label, scale=x_scale, axis=axis(layout.log_x, curves["x"]))
    y = alt.Y(
        "y:Q",
        title=layout.y_label,
        scale=scale(layout.log_y, **limits),
        axis=axis(layout.log_y, heights),
    )
    colour = by_series(alt.Color, COLOURS)
    dashes = by_series(alt.StrokeDash, [[2 * step for step in d] or [1, 0] for d in DASHES])
    layers = [
        layer(curves, "curves").mark_line(aria=False).encode(y=y, color=colour, strokeDash=dashes)
    ]
    if "low" in curves:
        area = layer(curves, "curves").mark_area(opacity=0.16, aria=False)
        layers.append(area.encode(y="low:Q", y2="high:Q", color=colour.legend(None)))
    if len(points):
        dots = layer(points.astype({"calibrated": int}), "points")
        look = {
            "y": y,
            "color": colour.legend(None),
            "shape": by_series(alt.Shape, _SHAPES).legend(None),
        }
        styles: list[dict[str, Any]] = [{"filled": True}, {"filled": False, "fill": "white"}]
        for hollow, style in enumerate(styles):
            marks = dots.transform_filter(f"datum.calibrated == {hollow}")
            layers.append(marks.mark_point(size=70, opacity=1, aria=False, **style).encode(**look))
    values = [
        alt.Tooltip("series:N", title="Line"),
        alt.Tooltip("x:Q", title=layout.x_label, format=",.5~r"),
        alt.Tooltip("y:Q", title=layout.y_label, format=",.3~r"),
    ]
    targets = layer(curves, "curves").mark_circle(size=350, opacity=0.001, aria=False)
    layers.append(targets.encode(y=y, tooltip=values))
    if layout.no_change is not None:
        level = alt.Chart(alt.InlineData([{"y": layout.no_change}]))
        layers.append(level.mark_rule(color=INK, aria=False).encode(y=y))
    sliders = [alt.param(name=f"slider{n}", value=start) for n, start in enumerate(starts)]
    chart = (
        alt.layer(*layers)
        .resolve_scale(color="independent", shape="independent", strokeDash="independent")
        .add_params(*sliders)
        .properties(width="container", height=300, background="white")
        .configure_axis(
            labelFontSize=12,
            titleFontSize=13,
            titleFontWeight="normal",
            titleColor=INK,
            domainColor=GREY,
            gridColor="#E5E7EB",
            tickCount=6,
        )
        .configure_legend(labelFontSize=13, symbolSize=700, symbolStrokeWidth=2)
        .configure_view(stroke=None)
    )
    return dict(chart.to_dict())
