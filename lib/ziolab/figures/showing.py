"""Show a figure in a notebook, with a digest of its numbers, since nbval ignores pictures."""

import base64
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple
from matplotlib.patches import Rectangle
from PIL import Image

from ziolab.notebook.outputs import DIGEST_TEXT, digest, publish

_DOTS_PER_INCH = 200
_SHOWN_PIXELS_PER_INCH = 105
_LEGEND_CHARACTERS = 74
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def show(figure: Figure, *, legend: bool = True) -> None:
    """Show `figure`. End a plotting cell with this, in place of `plt.show()`.

    Unless the figure has a legend or `legend` is false, one is put above the axes, where it
    hides no data. Artists with the same label share an entry.
    """
    if legend:
        add_legend(figure)
    publish_figure(figure, figure_digest(figure))


def publish_figure(
    figure: Figure,
    summary: str,
    *,
    note: Mapping[str, str] | None = None,
    widget: Callable[[], Any] | None = None,
    **display_options: Any,
) -> None:
    """Show a still picture. The site reads the `note`, and a reader at work gets the `widget`."""
    width = round(figure.get_figwidth() * _SHOWN_PIXELS_PER_INCH)
    data: dict[str, Any] = {
        "image/png": base64.b64encode(small_png(figure)).decode(),
        DIGEST_TEXT: summary,
    }
    if figure.canvas.manager:  # Left open, a pyplot figure would be shown a second time.
        from matplotlib import pyplot

        pyplot.close(figure)
    if widget and _has_a_reader():
        data[_WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": widget().model_id}
    metadata = {"image/png": {"width": width}} | ({"ziolab": dict(note)} if note else {})
    publish(data, metadata, **display_options)


def _has_a_reader() -> bool:
    """JupyterLab offers to answer a cell's questions. papermill and nbval, which store, do not."""
    from IPython.core.getipython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    return bool(kernel and kernel.get_parent().get("content", {}).get("allow_stdin"))


def add_legend(figure: Figure) -> None:
    if figure.legends or any(axes.get_legend() for axes in figure.axes):
        return
    entries: dict[str, Any] = defaultdict(list)
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            entries[label].append(handle)
    if entries:
        widest = max(map(len, entries)) + 8  # The key takes the room of about eight letters.
        keys: list[Any] = [tuple(handles) for handles in entries.values()]
        figure.legend(
            keys,
            list(entries),
            handler_map={tuple: HandlerTuple(ndivide=1)},
            loc="outside upper center",
            ncols=max(1, _LEGEND_CHARACTERS // widest),
        )


def small_png(figure: Figure) -> bytes:
    """Render a figure as a PNG with a palette, which is a third of the size of full colour."""
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", dpi=_DOTS_PER_INCH, pil_kwargs={"compress_level": 0})
    picture = Image.open(full).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(small, "png", optimize=True)
    return small.getvalue()


def figure_digest(figure: Figure) -> str:
    """Summarise the x and y values of each kind of mark in each panel, for tests to compare."""
    lines = []
    for panel, axes in enumerate(figure.axes, start=1):
        points: dict[str, list[Any]] = defaultdict(list)
        for kind, xy in _marks(axes):
            points[kind].append(np.ma.filled(np.ma.asarray(xy, float), np.nan).reshape(-1, 2))
        for kind, parts in points.items():
            for name, values in zip("xy", np.concatenate(parts).T, strict=True):
                lines.append(f"panel {panel}, {kind}, {name}: {digest(values)}")
        for coloured in (*axes.images, *axes.collections):
            if (shades := coloured.get_array()) is not None:
                lines.append(f"panel {panel}, colours: {digest(np.ma.compressed(shades))}")
    return "\n".join(lines)


def _marks(axes: Axes) -> Iterator[tuple[str, Any]]:
    for line in axes.lines:
        yield "points" if line.get_linestyle() == "None" else "lines", line.get_xydata()
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            yield "points", collection.get_offsets()
        else:
            yield from (("areas", path.vertices) for path in collection.get_paths())
    for patch in axes.patches:
        if isinstance(patch, Rectangle):
            yield "bars", patch.get_bbox().get_points()
