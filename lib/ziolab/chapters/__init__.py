"""The layout of the book's tables and figures, kept apart from the notebooks' lessons.

A module named `..._page` draws one page. One named `..._case` is that page's "Your own numbers".
"""

from ziolab.chapters._layout import assumptions_figure, show_parameters

__all__ = ["assumptions_figure", "show_parameters"]
