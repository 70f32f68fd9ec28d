"""Score the first release's model on log rates that were added after it was frozen."""

import numpy as np
import pandas as pd

from ziolab.evidence import MESSAGE_SIZES_KIB, read_rows
from ziolab.evidence.outside_claims import claim_of
from ziolab.experiments.mq_zhyperwrite import STUDY, curve_ids
from ziolab.validation.rules import judge
from ziolab.validation.splits import published

__all__ = ["score_blind_test"]


def score_blind_test() -> pd.DataFrame:
    """Compare each log rate with version 0.1.0's stored prediction and with the naive rule's.

    The model is not run here, so a later fit to these rates cannot improve the score. Rates are in
    MB/s, and the two errors are signed fractions of the published rate.
    """
    rows = {row["id"]: row for row in read_rows("independent/log-rates.csv")}
    table = pd.DataFrame(read_rows("independent/blind-test.csv")).set_index("id").astype(float)
    if unmatched := sorted(set(rows) ^ set(table.index)):
        raise ValueError(f"the blind test has no rate or no prediction for {', '.join(unmatched)}")
    claims = [claim_of(rows[key]) for key in table.index]
    table["source"] = [claim.source for claim in claims]
    table["published"] = [claim.value for claim in claims]
    table["naive"] = _naive_rates(table["message_kib"].to_numpy())
    table["verdict"] = [
        judge(claim, "value", np.array([ours]), assumed=False).verdict
        for claim, ours in zip(claims, table["ours"], strict=True)
    ]
    return table.assign(
        error=table["ours"] / table["published"] - 1,
        naive_error=table["naive"] / table["published"] - 1,
        inside=table["published"].between(table["low"], table["high"]),
    )


def _naive_rates(message_kib: np.ndarray) -> np.ndarray:
    """Guess each rate from the MQ report's chart for two logs, less the SAS paper's zHPF gain.

    The model learnt from both publications, so a fair comparison gives the naive rule both too.
    """
    paper = published(STUDY)
    rates = [paper[key] for key in curve_ids("dual-log-rate", "baseline")]
    with_zhpf = np.exp(np.interp(np.log(message_kib), np.log(MESSAGE_SIZES_KIB), np.log(rates)))
    cut_percent = published("sas-zhpf")["sas-zhpf.table4.overall-reduction"]
    return np.asarray(with_zhpf * (1 - cut_percent / 100))
