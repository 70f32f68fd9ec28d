"""Describe a published test, so that the model can run it with any parameter values."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol, TypedDict, TypeVar

from ziolab.inference import Values
from ziolab.model import Machine, Product

Measure = Callable[[Machine, Product, Values], Mapping[str, float]]
_Test = TypeVar("_Test")
#: A study's physics, `model(values, test)`, which returns that test's figures by name.
StudyModel = Callable[[Values, _Test], Mapping[str, float]]


class PublishedTest(Protocol):
    """The conditions of one run, which hold no held-out figure. `str` describes them in words."""

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the figures that a model must return."""

    @property
    def signed(self) -> tuple[str, ...]:
        """Those of the outputs that may be zero or negative."""


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A published test of one product on one machine.

    `measure` runs the model, and returns its results in the form in which the `source` prints them.
    """

    source: str
    machine: str
    product: str
    measure: Measure

    def run(self, values: Values) -> Mapping[str, float]:
        """Run the test with these parameter values, and return each result under its id.

        `values` uses the model's full names, such as "ds8870.volume.page_us".
        """
        machine, product = Machine.of(self.machine, values), Product.of(self.product, values)
        return self.measure(machine, product, values)


class Description(TypedDict):
    """The fields of a `ziolab.calibration.Observation` that describe a test, and not its result."""

    id: str
    source: str
    curve: str
    measured: str
    unit: str
    place: int
    fitted: bool
    guided: bool
    setting: frozenset[str]
    size_kib: float


def rise_percent(before: float, after: float) -> float:
    return 100 * (after / before - 1)


def fall_percent(before: float, after: float) -> float:
    return -rise_percent(before, after)
