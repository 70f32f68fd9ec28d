"""The study of IBM's 2019 article on zHyperLink's reads and inserts."""

from ziolab.studies.db2_zhyperlink_2019.predictions import fit, naive, predict

__all__ = ["fit", "naive", "predict"]
