"""Fit and score the model of a reader's own study, by the book's rules."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ziolab.calibration import Estimation, Observation, estimate
from ziolab.evidence.claims import require_open
from ziolab.experiments.setups import StudyModel
from ziolab.inference import Fit, Posterior, Prior, Priors, Values, propagate
from ziolab.model import load_parameters
from ziolab.studies.own.files import CLAIMS, Conditions, StudyFiles, read_study
from ziolab.text import PlainError
from ziolab.validation.models import PageModel, ScoredModel, own_values
from ziolab.validation.scoring import score_split

#: The fitted figures of one quantity, each with its test, in the order of the file.
Fitted = Sequence[tuple[Conditions, float]]
NaiveRule = Callable[[Fitted, Conditions], float]


class OwnStudy:
    """A study of your own, read from `claims.csv` and `split.csv` in `folder`.

    `name` begins each id in the scorecard. A fault in either file raises ValueError, with its line.
    """

    def __init__(self, name: str, folder: str | Path = ".") -> None:
        self.name = name
        if not (claims := Path(folder, CLAIMS)).exists():
            raise PlainError(
                f"{claims.resolve()} does not exist. Run the notebook in the study's own folder, "
                "as ziolab reproduce and JupyterLab do, and as papermill does if you give it --cwd."
            )
        self._files = read_study(name, Path(folder))

    @property
    def files(self) -> StudyFiles:
        """What the two files say. A model may not read this, since it has the held-out figures."""
        require_open()
        return self._files

    def test(self, **conditions: Any) -> Conditions:
        """Return a test with these conditions, and otherwise those of the first modelled row."""
        first = next(iter(self.files.tests.values()))
        return Conditions(settings=first.settings).changed(**conditions)

    def score(
        self, model: StudyModel[Conditions], priors: Sequence[Prior], naive: NaiveRule
    ) -> ScoredModel[Conditions]:
        """Fit `model(values, test)` to the calibrated rows, predict the others, and judge them all.

        `priors` describes the parameters in `values`. `naive(fitted, test)` is the rival, which
        guesses a held-out figure from a list of the fitted (test, figure) pairs of its quantity.
        The intervals allow for the error that the fit leaves, or for the book's usual error if that
        is more.
        """
        own_values(priors)
        page_model = PageModel(model, lambda _values, _test: {}, priors)
        fit = self._fit(page_model, priors)
        quantities, split = self.files.quantities, self.files.split
        figures = _Figures(self.name, page_model, self.files, list(quantities))
        samples = propagate(figures.run, fit, curve_of=quantities.__getitem__)
        given = {k: e.claim.value for k, e in split.items() if e.basis in ("calibrated", "input")}
        guessed = {k: self._guess(naive, k) for k in quantities if split[k].basis == "predicted"}
        results = score_split(self.name, split, self.files.answers, samples, given | guessed)
        return ScoredModel(
            model=page_model, priors=priors, fit=fit, samples=samples, results=results
        )

    def _fitted_ids(self) -> list[str]:
        entries = (self.files.split[key] for key in self.files.quantities)
        return [e.claim.id for e in entries if e.basis == "calibrated" and not e.restates]

    def _fit(self, model: StudyModel[Conditions], priors: Sequence[Prior]) -> Fit:
        usual_error = load_parameters("site")["site.layout.error"]
        every, keys = Priors([*priors, usual_error]), self._fitted_ids()
        observations = [
            Observation(
                id=key,
                source=self.name,
                curve=self.files.quantities[key],
                measured=self.files.quantities[key],
                published=self.files.split[key].claim.value,
                resolution=self.files.split[key].claim.resolution,
                place=place,
            )
            for place, key in enumerate(keys)
        ]
        if keys:
            setup = _Figures(self.name, model, self.files, keys)
            found = estimate(every, [setup], observations, rounds=5)
        else:
            unmoved = Posterior(scores=np.zeros(len(every)), precision=np.eye(len(every)))
            found = Estimation(priors=every, posterior=unmoved, errors={})
        # A parameter that the data fix costs one degree of freedom, as in the MQ study.
        spare = len(keys) - (len(every) - np.trace(found.posterior.covariance))
        left = math.sqrt(sum(error**2 for error in found.errors.values()) / max(spare, 1))
        return Fit(found.best, found.as_fit().draws, {}, max(left, usual_error.value))

    def _guess(self, naive: NaiveRule, key: str) -> float:
        files = self.files
        alike = [k for k in self._fitted_ids() if files.quantities[k] == files.quantities[key]]
        fitted = [(files.tests[k], files.split[k].claim.value) for k in alike]
        rule = PageModel[Conditions](lambda _, test: {"figure": naive(fitted, test)}, lambda *_: {})
        try:
            return rule({}, Conditions(settings=files.tests[key].settings))["figure"]
        except PlainError as error:
            cause = str(error).replace("The model", "The naive rule", 1)
            if not fitted:
                cause += f" No figure of {files.quantities[key]} is fitted, so `fitted` is empty."
            raise PlainError(cause) from None


@dataclass(frozen=True)
class _Figures:
    """The model's figure for each of some claims, in the form that `estimate` needs."""

    source: str
    model: StudyModel[Conditions]
    files: StudyFiles
    keys: Sequence[str]

    def run(self, values: Values) -> Mapping[str, float]:
        tests = {key: self.files.tests[key] for key in self.keys}
        runs = {test: self.model(values, test) for test in dict.fromkeys(tests.values())}
        return {key: runs[test][self.files.quantities[key]] for key, test in tests.items()}
