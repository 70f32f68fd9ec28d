"""Any chapter may use these functions to show its fit, and to compare a changed model.

The package also lays out the book's pages that are not studies, in a module named after each page.
Those modules serve the book alone, and may change with it.
"""

from ziolab.chapters.comparison import compare_with_book, show_errors_beside_book
from ziolab.chapters.parameters import assumptions_figure, show_parameters

__all__ = ["assumptions_figure", "compare_with_book", "show_errors_beside_book", "show_parameters"]
