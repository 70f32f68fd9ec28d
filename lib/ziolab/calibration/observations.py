"""Describe a published number, with all that a fit needs to know about it."""

import math
from dataclasses import dataclass
from typing import Literal

from ziolab.inference import Values

Form = Literal["level", "times", "rise", "fall"]


@dataclass(frozen=True, kw_only=True)
class Observation:
    """One published number, as a fit sees it.

    `measured` says what was timed or counted, and `place` is the number's position on its `curve`.
    If `form` is "level", the number is a quantity with a unit. The other forms compare two runs:
    "times" is a ratio, and "rise" and "fall" are percentages. If `less` names another observation,
    this one is the difference between the two. A number that was printed as "up to" `is_bound`: any
    smaller figure is consistent with it. One that is `guided` helped us to design the model.

    The naive rule uses `setting`, `feature` and `size_kib` to find the most similar number in
    another publication.
    """

    id: str
    source: str
    curve: str
    measured: str
    published: float
    resolution: float = 0.0
    form: Form = "level"
    unit: str = ""
    place: int = 0
    less: str = ""
    error: float | None = None
    fitted: bool = True
    scored: bool = True
    setting: frozenset[str] = frozenset()
    feature: str = ""
    size_kib: float = 4.0
    is_bound: bool = False
    guided: bool = False

    @property
    def kind(self) -> Literal["level", "change", "bound"]:
        """This is "bound" for a bound, "change" for a percentage, and otherwise "level"."""
        if self.is_bound:
            return "bound"
        return "change" if self.form in ("rise", "fall") else "level"

    @property
    def reading_error(self) -> float:
        """The error from rounding or from reading a chart, as a standard deviation of the log."""
        ratio = self.as_ratio(self.published + self.resolution) / self.as_ratio(self.published)
        return abs(math.log(ratio)) / math.sqrt(3)

    def model_error(self, layout_error: float) -> float:
        """Return the scale of the model's error for this number.

        A comparison of two runs combines the errors of two layouts, so its scale is larger.
        """
        return self.error or layout_error * math.sqrt(1 if self.form == "level" else 2)

    def modelled(self, figures: Values) -> float:
        """Return the model's value for this number, given the outputs of its set-up."""
        return figures[self.id] - (figures[self.less] if self.less else 0)

    def as_ratio(self, figure: float) -> float:
        """Convert a percentage change to the ratio of after to before. Leave others unchanged."""
        return {"rise": 1 + figure / 100, "fall": 1 - figure / 100}.get(self.form, figure)

    def log_error(self, figures: Values) -> float:
        """Return log(model / published), given the outputs of this number's set-up.

        Within a bound, the error is zero.
        """
        ours = self.modelled(figures)
        if self.is_bound and ours <= self.published:
            return 0.0
        return math.log(self.as_ratio(ours) / self.as_ratio(self.published))
