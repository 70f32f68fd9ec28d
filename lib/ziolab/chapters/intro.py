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
