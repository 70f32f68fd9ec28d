"""The picture that opens the book."""

from itertools import pairwise

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from ziolab.figures import COLOURS, new_figure
from ziolab.figures.style import GREY, INK

_STEPS = {
    3: "A program finishes its\nwork, and waits",
    2: "The computer writes the\nchanges to its log",
    1: "A storage system\nkeeps them safe",
    0: "A second one keeps a\ncopy, far away",
}
#: Each technique, with the height of its label and of the point at which it acts.
_TECHNIQUES = (
    ("zHPF", "sends each request more cheaply", 2.45, (4.1, 1.56)),
    ("zHyperLink", "uses a short, very fast cable", 1.72, (4.1, 1.46)),
    ("Striping", "shares a write among disks", 1.0, (5.15, 1.0)),
    ("zHyperWrite", "sends to both systems at once", 0.28, (4.1, 0.5)),
)
_LEFT, _MIDDLE, _WIDTH, _HALF_HEIGHT = 1.1, 3.05, 3.9, 0.28


def waiting_figure() -> Figure:
    """The steps for which a commit waits, and where each of the book's techniques acts."""
    figure, axes = new_figure(height_in=3.9)
    axes.set(xlim=(0, 10.6), ylim=(-0.45, 3.45))
    axes.axis("off")
    look = {"facecolor": "#E8F1F8", "edgecolor": COLOURS[0], "mutation_aspect": 0.6}
    for height, words in _STEPS.items():
        corner = (_LEFT, height - _HALF_HEIGHT)
        shape = "round,pad=0,rounding_size=0.15"
        axes.add_patch(FancyBboxPatch(corner, _WIDTH, 2 * _HALF_HEIGHT, shape, **look))  # type: ignore[arg-type]
        axes.text(_MIDDLE, height, words, ha="center", va="center")
    arrow = {"arrowstyle": "-|>", "color": INK, "linewidth": 1.5}
    for above, below in pairwise(_STEPS):
        ends = (_MIDDLE, below + _HALF_HEIGHT), (_MIDDLE, above - _HALF_HEIGHT)
        axes.annotate("", *ends, arrowprops=arrow)
    axes.plot([_LEFT, 0.6, 0.6], [0, 0, 3], "-", color=INK, linewidth=1.5)
    axes.annotate("", (_LEFT, 3), (0.6, 3), arrowprops=arrow | {"shrinkA": 0})
    axes.text(0.25, 1.5, "Only then may it go on", rotation=90, ha="center", va="center")
    axes.text(6.1, 3.1, "Four ways to shorten the wait", weight="bold", va="center")
    for name, effect, level, (x, y) in _TECHNIQUES:
        axes.text(6.1, level + 0.02, name, weight="bold", color="#A84A00", va="bottom")
        axes.text(6.1, level - 0.02, effect, size=10, va="top")
        axes.plot([5.95, 5.4, x - 0.9 * (x < 5)], [level, y, y], ":", color=GREY)
    return figure


def accuracy_figure(
    *, part: tuple[float, float], whole: tuple[float, float], change: tuple[float, float]
) -> Figure:
    """The typical error of the model and of the naive rule, in three tests."""
    tests = {
        "Times and rates in the rest of a publication that it was partly tuned to": (part, "%"),
        "Times and rates in a publication that was left out": (whole, "%"),
        "The effect of a change, in a publication that was left out": (change, " points"),
    }
    figure, panels = new_figure(rows=len(tests), height_in=3.1, sharex=True)
    for axes, (title, (errors, unit)) in zip(panels, tests.items(), strict=True):
        bars = axes.barh(
            ["Our model", "A simple rule"], errors, 0.75, color=[COLOURS[0], "#B8BDC7"]
        )
        axes.bar_label(bars, [f"{error:.0f}{unit}" for error in errors], padding=4)
        axes.set_title(title, size=10, weight="normal", x=-0.19)
        axes.set(xticks=[], xlim=(0, 1.2 * max(*part, *whole, *change)), ylim=(1.6, -0.6))
        axes.tick_params(length=0)
        axes.grid(visible=False)
        axes.spines["bottom"].set_visible(False)
    return figure
