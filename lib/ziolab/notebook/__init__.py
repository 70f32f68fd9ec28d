"""A chapter calls these functions to put its results into its prose, its tables and its record."""

from ziolab.notebook.outputs import record
from ziolab.notebook.parameters import check_parameters
from ziolab.notebook.quoting import open_page, quote, quote_all, quote_own, say_quoted
from ziolab.notebook.remarks import say, soft_assert
from ziolab.notebook.results import read_results
from ziolab.notebook.scorecard import show_scorecard
from ziolab.notebook.tables import show_table

__all__ = [
    "check_parameters",
    "open_page",
    "quote",
    "quote_all",
    "quote_own",
    "read_results",
    "record",
    "say",
    "say_quoted",
    "show_scorecard",
    "show_table",
    "soft_assert",
]
