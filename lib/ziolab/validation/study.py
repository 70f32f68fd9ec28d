"""Define the three functions that every study provides."""

import importlib
from collections.abc import Mapping
from typing import Protocol, cast

from ziolab.inference import Fit, Samples, Values


class Study(Protocol):
    """The functions that each package of `ziolab.studies` provides.

    They are given only the calibration values, and never a value that is held out.
    """

    def fit(self, calibration: Values) -> Fit:
        """Fit the model's parameters to the calibration values."""

    def predict(self, fit: Fit, calibration: Values) -> Mapping[str, Samples]:
        """Return the model's samples for each claim, in its unit, with a row for each case."""

    def naive(self, calibration: Values) -> Values:
        """Guess the held-out figures from the calibration values, by the best simple rule."""


def load_study(study: str) -> Study:
    """Import one study's package by its id. Studies load on demand, because some are slow."""
    return cast(Study, importlib.import_module(f"ziolab.studies.{study.replace('-', '_')}"))
