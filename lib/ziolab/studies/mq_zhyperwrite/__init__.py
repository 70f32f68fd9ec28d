"""The study of IBM's report on MQ with zHyperWrite."""

from collections.abc import Sequence

from ziolab.experiments.mq_zhyperwrite import STUDY, SYMBOLS, ChartTest, plain_values
from ziolab.experiments.setups import StudyModel
from ziolab.inference import Prior
from ziolab.studies.mq_zhyperwrite.fitting import fit, fit_inputs
from ziolab.studies.mq_zhyperwrite.predictions import naive, predict
from ziolab.studies.mq_zhyperwrite.side_fits import ABLATIONS, stored_fit
from ziolab.validation.models import PageModel, ScoredModel, fit_and_score, own_values

__all__ = ["ABLATIONS", "fit", "fit_inputs", "guesses", "naive", "predict", "score"]


def guesses(priors: Sequence[Prior] = ()) -> dict[str, float]:
    """Return values with which to try a model before it is fitted: those of the book's own fit."""
    books = plain_values(stored_fit().values, ChartTest(message_kib=2))
    return books | own_values(priors, [*SYMBOLS, "tasks", "stripes", "seed"])


def score(
    model: StudyModel[ChartTest], priors: Sequence[Prior] = (), *, intervals: bool = True
) -> ScoredModel[ChartTest]:
    """Fit a page's model to the calibration values, predict the others, and judge them."""
    guesses(priors)
    return fit_and_score(STUDY, PageModel(model, plain_values, priors), priors, intervals=intervals)
