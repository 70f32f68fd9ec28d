"""Translate between a chapter's short names for parameters and the model's full names."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache

from ziolab.inference import Parameter, Prior, Values
from ziolab.model import load_parameters


def model_values(values: Values, symbols: Mapping[str, str], *parts: str) -> dict[str, float]:
    """Return the parameters of `parts`, taken from `values` or else from the priors' medians.

    `symbols` maps a short name to the model's. `values` may give a parameter under either name,
    but under both only if the two are equal.
    """
    renamed = {key: values[symbol] for symbol, key in symbols.items() if symbol in values}
    for symbol, key in symbols.items():
        if symbol in values:
            check_agrees(values, {key: values[symbol]}, symbol)
    return {**_medians(parts), **values, **renamed}


def check_agrees(values: Values, settled: Values, cause: str) -> None:
    """Refuse a value that would be lost, because the short names in `cause` have settled it."""
    for key, value in settled.items():
        if key in values and not math.isclose(values[key], value):
            raise ValueError(
                f"{key} is given as {values[key]:g}, but {cause} makes it {value:g}: leave one of "
                f"them out. The study's own values use {cause}, so the change usually belongs there"
            )


def without_own(values: Values, short_names: Collection[str]) -> dict[str, float]:
    """Leave out the parameters that a page added, which the library's model would refuse."""
    return {name: value for name, value in values.items() if "." in name or name in short_names}


def as_parameter(symbol: str, prior: Prior, *, reach: float = 1) -> Parameter:
    """Convert a prior to a `Parameter` with a short name.

    The bounds are the prior's 90% interval, or `reach` times as far out on a logarithmic scale.
    """
    above, spread = prior.value - prior.least, prior.factor**reach
    low, high = prior.least + above / spread, prior.least + above * spread
    return Parameter(symbol, prior.unit, prior.origin, prior.value, low, high, prior.meaning)


def workload_priors(study: str, parameters: Iterable[Parameter]) -> Iterator[Prior]:
    """Convert a study's assumed ranges to priors for the joint fit, under the study's id."""
    for each in parameters:
        yield Prior(
            name=f"{study}.{each.name}",
            meaning=each.meaning,
            unit=each.unit,
            origin=each.origin,
            source="Judgement.",
            value=each.value,
            factor=math.sqrt(each.high / each.low),
        )


def workload_values(study: str, parameters: Iterable[Parameter], values: Values) -> Values:
    """Read the values of those priors back, under the study's short names."""
    return {each.name: values[f"{study}.{each.name}"] for each in parameters}


@cache
def _medians(parts: tuple[str, ...]) -> dict[str, float]:
    return load_parameters(*parts).medians
