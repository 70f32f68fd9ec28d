"""Run the model that a page defines, and hold what comes of fitting and scoring it.

A page's model is a function `model(values, test)`. Everything that the page shows goes through
`PageModel`, which gives it plain values, checks its answer, and keeps the published figures shut.
"""

import math
import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from ziolab.evidence.claims import figures_shut
from ziolab.experiments.setups import PublishedTest, StudyModel
from ziolab.inference import Fit, Model, Prior, Priors, Samples, Values, propagate
from ziolab.text import PlainError
from ziolab.validation.results import Results
from ziolab.validation.scoring import score
from ziolab.validation.splits import calibration
from ziolab.validation.study import load_study

T = TypeVar("T", bound=PublishedTest)
_EXAMPLE = 'Prior(name="extra_us", value=20, factor=5)'
_LIBRARIES = re.compile(r"site-packages|[/\\]ziolab[/\\]|[/\\]python3[.\d]*[/\\]|^<")


@dataclass(frozen=True)
class PageModel(Generic[T]):
    """A page's `model`, to be called with the values of a fit.

    `plain_values` turns those into the numbers that the page names, with any draw's error already
    in them. The parameters that the reader added, in `priors`, are passed on as they are.
    """

    model: StudyModel[T]
    plain_values: Callable[[Values, T], Values]
    priors: Sequence[Prior] = ()

    def __call__(self, values: Values, test: T) -> dict[str, float]:
        own = {prior.name: values[prior.name] for prior in self.priors}
        given = {**self.plain_values(values, test), **own}
        try:
            with figures_shut():
                answer = self.model(given, test)
        except Exception as error:
            raise PlainError(f"The model failed on {test}: {_cause(error, given)}") from None
        return _checked(answer, test)


def _cause(error: Exception, values: Values) -> str:
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if not _LIBRARIES.search(frame.filename)]
    place = f", in `{own[-1].name}`" + f" at `{own[-1].line}`" * bool(own[-1].line) if own else ""
    hint = ""
    if isinstance(error, KeyError) and values:
        hint = f" A new parameter needs a prior. The values are {', '.join(values)}."
    return f"{type(error).__name__}: {error}{place}.{hint}"


def _checked(answer: object, test: PublishedTest) -> dict[str, float]:
    if not isinstance(answer, Mapping):
        raise PlainError(
            f"The model returned a {type(answer).__name__} for {test}. It must return a dictionary "
            f"of numbers: {', '.join(test.outputs)}."
        )
    if missing := [name for name in test.outputs if name not in answer]:
        raise PlainError(f"The model left out {', '.join(missing)} for {test}. Add that to it.")
    figures = {name: answer[name] for name in test.outputs or answer}
    for name, figure in figures.items():
        may_be_low = name in test.signed or not test.outputs
        is_number = np.ndim(figure) == 0 and np.asarray(figure).dtype.kind in "iuf"
        number = float(figure) if is_number else math.nan
        if not (math.isfinite(number) and (may_be_low or number > 0)):
            raise PlainError(
                f"The model gave {figure!s:.40} as {name} for {test}. It must be a finite number"
                f"{'' if may_be_low else ' above zero'}."
            )
    return {name: float(figure) for name, figure in figures.items()}


def own_values(priors: Sequence[Prior], taken: Sequence[str] = ()) -> dict[str, float]:
    """Return the median of each prior that a reader added. No name may be one that is `taken`."""
    if not (isinstance(priors, Sequence) and all(isinstance(each, Prior) for each in priors)):
        raise PlainError(f"Give the priors as a list, such as [{_EXAMPLE}].")
    for prior in priors:
        if prior.name in taken or not prior.name.isidentifier():
            raise PlainError(
                f"A parameter of your own cannot be called {prior.name!r}. Choose a name of "
                "letters, digits and underscores that the model does not have yet."
            )
        if prior.factor == 1:
            raise PlainError(
                f"The prior of {prior.name} has no range, so nothing could be fitted. Give it a "
                f"factor above 1, as in {_EXAMPLE}, or write the number into the model."
            )
    return Priors(priors).medians


@dataclass(frozen=True, kw_only=True, eq=False)
class ScoredModel(Generic[T]):
    """A model with its `fit` to the calibration values, its `samples` and its `results`.

    `samples` holds the best value and the draws of each claim, by id. `priors` describes the
    parameters that the page added.
    """

    model: StudyModel[T]
    priors: Sequence[Prior]
    fit: Fit
    samples: Mapping[str, Samples]
    results: Results

    def best(self, test: T, **changed: float) -> Mapping[str, float]:
        """Run a test at the fit's best values, or with some of those `changed`."""
        return self._with(changed, test)(self.fit.values)

    def drawn(self, test: T, **changed: float) -> dict[str, Samples]:
        """Run a test at the best values and at every draw, and return each output's samples."""
        return propagate(self._with(changed, test), self.fit)

    def _with(self, changed: Values, test: T) -> Model:
        if unknown := [name for name in changed if name not in self.fit.values]:
            raise PlainError(
                f"The fit has no value called {unknown[0]}. It has {', '.join(self.fit.values)}."
            )
        return lambda values: self.model({**values, **changed}, test)


def fit_and_score(
    study: str, model: StudyModel[T], priors: Sequence[Prior] = (), *, intervals: bool = True
) -> ScoredModel[T]:
    """Fit a model to one of the book's studies, predict the held-out values, and judge them."""
    package: Any = load_study(study)
    known = calibration(study)
    fit = package.fit(known, model, priors)
    if not intervals:
        fit = replace(fit, draws=[], error_in_draws=True)
    samples = package.predict(fit, known, model)
    results = score(study, samples, package.naive(known))
    return ScoredModel(model=model, priors=priors, fit=fit, samples=samples, results=results)
