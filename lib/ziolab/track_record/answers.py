"""Ask the planner a question, while it knows only what a cross-validation's fit knows."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ziolab.calibration.joint import store_joint_fit
from ziolab.calibration.stored import store_notes
from ziolab.inference import Estimate, Fit, Samples
from ziolab.model.change_errors import CHANGE_ERRORS, ChangeErrors, Extents
from ziolab.planning.site.questions import PlanQuestion, ask, asked_again
from ziolab.planning.site.reported import Reported
from ziolab.resources import data_dir
from ziolab.scenario import Scenario
from ziolab.track_record.questions import Question


@dataclass(frozen=True, kw_only=True, eq=False)
class Answer:
    """The planner's `samples` of what the question measured, and the `extents` of its change."""

    question: Question
    samples: Samples
    extents: Extents

    def is_held(self, errors: ChangeErrors | None = None) -> bool:
        """Say whether the 90% range holds what was measured, if any further `errors` are added."""
        ours = Estimate.of(errors.widened(self.samples, self.extents) if errors else self.samples)
        measured, slack = self.question.measured, self.question.measured * self.question.rounding
        return ours.low - slack <= measured <= ours.high + slack


def answers(questions: Sequence[Question], fit: Fit, errors: ChangeErrors) -> list[Answer]:
    """Answer the questions as `ziolab predict` would, if this fit and these errors were stored.

    A question has no answer if the planner finds that its measurements contradict each other.
    """
    found, sites = [], dict[str, PlanQuestion]()
    with _stored_instead(fit, errors):
        for question in questions:
            if (key := repr(question.today)) not in sites:
                sites[key] = ask(Reported(Scenario.of({}, question.today)), {})
            if not sites[key].conflicts:
                found.append(_answer(question, sites[key]))
    return found


def _answer(question: Question, today: PlanQuestion) -> Answer:
    outcome = asked_again(today, question.change).outcome
    samples = outcome.samples[question.metric]
    if question.change:
        samples = samples / today.outcome.samples[question.metric]
    return Answer(question=question, samples=samples, extents=outcome.extents)


def store_change_errors(errors: ChangeErrors, inputs_hash: str) -> None:
    store_notes(CHANGE_ERRORS, {"inputs_hash": inputs_hash, **vars(errors)})


@contextmanager
def _stored_instead(fit: Fit, errors: ChangeErrors) -> Iterator[None]:
    """Point the library at a folder of data that holds these results, and no published figure."""
    usual = data_dir()
    with TemporaryDirectory() as folder:
        shutil.copytree(usual / "parameters", Path(folder, "parameters"))
        Path(folder, "fits").mkdir()
        os.environ["ZIOLAB_DATA"] = folder
        try:
            store_joint_fit(fit, "")
            store_change_errors(errors, "")
            yield
        finally:
            os.environ["ZIOLAB_DATA"] = str(usual)
