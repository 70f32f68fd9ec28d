"""The study of IBM's report on MQ with zHyperWrite."""

from ziolab.studies.mq_zhyperwrite.fitting import fit, fit_inputs
from ziolab.studies.mq_zhyperwrite.predictions import naive, predict
from ziolab.studies.mq_zhyperwrite.side_fits import ABLATIONS

__all__ = ["ABLATIONS", "fit", "fit_inputs", "naive", "predict"]
