"""The study of IBM's 2021 article on zHyperLink log writes."""

from ziolab.studies.db2_zhyperlink_2021.predictions import fit, matching_draws, naive, predict

__all__ = ["fit", "matching_draws", "naive", "predict"]
