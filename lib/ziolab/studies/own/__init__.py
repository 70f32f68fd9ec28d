"""Score a model against a publication of your own choice, by the book's rules.

`ziolab new DIR --study` makes a folder whose notebook calls each of these.
"""

from ziolab.studies.own.files import Conditions
from ziolab.studies.own.scoring import OwnStudy
from ziolab.studies.own.showing import (
    errors_figure,
    show_arithmetic,
    show_case,
    show_claims,
    show_verdicts,
)

__all__ = [
    "Conditions",
    "OwnStudy",
    "errors_figure",
    "show_arithmetic",
    "show_case",
    "show_claims",
    "show_verdicts",
]
