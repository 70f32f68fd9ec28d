"""The study of SAS's paper on zHPF."""

from ziolab.studies.sas_zhpf.fitting import channel_costs, fit, processor_us
from ziolab.studies.sas_zhpf.predictions import ABLATIONS, elapsed_id, naive, predict

__all__ = ["ABLATIONS", "channel_costs", "elapsed_id", "fit", "naive", "predict", "processor_us"]
