"""These functions draw the book's figures in one style. None of them runs a model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ziolab.figures.comparisons import dot_plot, model_line, published_points, tornado
    from ziolab.figures.showing import show
    from ziolab.figures.sliders import Slider, explorer
    from ziolab.figures.style import COLOURS, new_figure, plain_log_axis, series_style, use_style

__all__ = [
    "COLOURS",
    "Slider",
    "dot_plot",
    "explorer",
    "model_line",
    "new_figure",
    "plain_log_axis",
    "published_points",
    "series_style",
    "show",
    "tornado",
    "use_style",
]


def __getattr__(name: str) -> Any:
    """Load matplotlib only when it is needed. `plan_page` runs in browsers that do not have it."""
    if name in __all__:
        for part in ("style", "showing", "comparisons", "sliders"):
            if hasattr(module := import_module(f"{__name__}.{part}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
