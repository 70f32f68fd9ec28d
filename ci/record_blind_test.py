"""Print what the installed model predicts for the log rates in `data/independent/log-rates.csv`.

Run with version 0.1.0 installed, this gives `data/independent/blind-test.csv`. A later version may
have been fitted to those rates, so its answers must not replace that file.
"""

import csv
import re
import sys
from pathlib import Path

from ziolab.planning import predict
from ziolab.resources import data_dir
from ziolab.scenario import load_scenario

RATES = Path(__file__).parents[1] / "data/independent/log-rates.csv"


def prediction(conditions: str) -> list[str]:
    """The example MQ site without zHPF, at the size and the compression that the row states."""
    size = re.search(r"message_bytes=(\d+)", conditions)
    message_kib = int(size[1]) / 1024 if size else 4096
    compression_percent = 80 if "compressed by 80%" in conditions else 0
    settings = {
        "log.protocol": "ccw",
        "log.archive_compression_percent": compression_percent,
        "workload.message_kib": [1, message_kib],
    }
    scenario = load_scenario(data_dir() / "examples/mq-dual.yml", settings)
    rate = predict(scenario).metrics["log_mb_per_s"]
    assert rate is not None
    ends = (f"{each:.1f}" for each in (rate.value, rate.low, rate.high))
    return [f"{message_kib:.6g}", str(compression_percent), *ends]


if __name__ == "__main__":
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(["id", "message_kib", "compression_percent", "ours", "low", "high"])
    for row in csv.DictReader(RATES.read_text(encoding="utf-8").splitlines()):
        out.writerow([row["id"], *prediction(row["conditions"])])
