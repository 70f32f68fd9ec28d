"""Any chapter may use these two functions to show the parameters of its fit.

The package also lays out the book's pages that are not studies, in a module named after each page.
Those modules serve the book alone, and may change with it.
"""

from ziolab.chapters.parameters import assumptions_figure, show_parameters

__all__ = ["assumptions_figure", "show_parameters"]
