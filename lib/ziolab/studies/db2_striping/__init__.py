"""The study of IBM's note on striping a Db2 log."""

from collections.abc import Sequence

from ziolab.experiments import db2_striping as db2
from ziolab.experiments.setups import StudyModel
from ziolab.inference import Prior, central_values
from ziolab.studies.db2_striping.fitting import fit, refit
from ziolab.studies.db2_striping.predictions import (
    break_even_pages,
    naive,
    pages_written,
    predict,
    straight_line,
    time_changes,
    time_ratios,
)
from ziolab.validation.models import PageModel, ScoredModel, fit_and_score, own_values

__all__ = [
    "break_even_pages",
    "fit",
    "guesses",
    "naive",
    "pages_written",
    "predict",
    "refit",
    "score",
    "straight_line",
    "time_changes",
    "time_ratios",
]


def guesses(priors: Sequence[Prior] = ()) -> dict[str, float]:
    """Return values with which to try a model before it is fitted."""
    central = central_values(db2.PARAMETERS)
    plain = db2.plain_values(central, db2.CommitTest(pages=1, stripes=1))
    return plain | own_values(priors, [*plain, *central])


def score(
    model: StudyModel[db2.CommitTest], priors: Sequence[Prior] = (), *, intervals: bool = True
) -> ScoredModel[db2.CommitTest]:
    """Fit a page's model to the calibration values, predict the others, and judge them."""
    guesses(priors)
    page_model = PageModel(model, db2.plain_values, priors)
    return fit_and_score("db2-striping", page_model, priors, intervals=intervals)
