"""The study of SAS's paper on zHPF."""

from collections.abc import Sequence

from ziolab.experiments import sas_zhpf as sas
from ziolab.inference import Prior, central_values
from ziolab.studies.sas_zhpf.fitting import Physics, channel_costs, fit, processor_us
from ziolab.studies.sas_zhpf.predictions import (
    ABLATIONS,
    elapsed_id,
    job_run,
    naive,
    predict,
    six_jobs_cut_percent,
)
from ziolab.validation.models import PageModel, ScoredModel, fit_and_score, own_values

__all__ = [
    "ABLATIONS",
    "channel_costs",
    "elapsed_id",
    "fit",
    "guesses",
    "job_run",
    "naive",
    "predict",
    "processor_us",
    "score",
    "six_jobs_cut_percent",
]

Scored = ScoredModel[sas.LoadRun | sas.JobRun]


def guesses(priors: Sequence[Prior] = ()) -> dict[str, float]:
    """Return values with which to try a model before it is fitted."""
    central = central_values(sas.PARAMETERS)
    return central | own_values(priors, list(central))


def score(model: Physics, priors: Sequence[Prior] = (), *, intervals: bool = True) -> Scored:
    """Fit a page's model to the calibration values, predict the others, and judge them."""
    guesses(priors)
    page_model = PageModel(model, sas.plain_values, priors)
    return fit_and_score("sas-zhpf", page_model, priors, intervals=intervals)
