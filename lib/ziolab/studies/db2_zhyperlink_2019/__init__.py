"""The study of IBM's 2019 article on zHyperLink's reads and inserts."""

from collections.abc import Sequence

from ziolab.experiments import db2_zhyperlink_2019 as db2
from ziolab.experiments.zhyperlink import ZHPF
from ziolab.inference import Prior
from ziolab.studies.borrowed_machine import borrowed_values
from ziolab.studies.db2_zhyperlink_2019.predictions import (
    Physics,
    Scored,
    fit,
    insert_gain_percent,
    naive,
    predict,
)
from ziolab.validation.models import PageModel, fit_and_score, own_values

__all__ = ["fit", "guesses", "insert_gain_percent", "naive", "predict", "score"]


def guesses(priors: Sequence[Prior] = ()) -> dict[str, float]:
    """Return the central values, by the chapter's names, with which to try a model."""
    central = borrowed_values(db2.PARAMETERS)
    plain = db2.plain_values(central, db2.InsertTest(layout=ZHPF))
    plain |= db2.plain_values(central, db2.ReadTest(pool_gb=db2.LARGE_POOL_GB))
    return plain | own_values(priors, [*plain, *central])


def score(model: Physics, priors: Sequence[Prior] = (), *, intervals: bool = True) -> Scored:
    """Fit a page's model to the calibration values, predict the others, and judge them."""
    guesses(priors)
    page_model = PageModel(model, db2.plain_values, priors)
    return fit_and_score(db2.STUDY, page_model, priors, intervals=intervals)
