"""Times `ziolab capacity` on a month of 15-minute intervals for 20 queue managers."""

import csv
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DAYS, LOGS, WORKERS = 31, 20, 2
EXAMPLES = Path(__file__).parents[1] / "data/examples"
SITES = {
    "two options": [],
    "three options, with zHyperLink": ["--set", "mirror.distance_km=0.05"],
    "four options, with stripes": ["--set", "mirror.distance_km=0.05", "--set", "log.stripes=4"],
}
PAGE_COUNTS = ("Active_Log_CI", "Log_CI", "IO_CI {1.2}", "IO_CI {2.2}")


def write_month(path: Path) -> None:
    """Repeat the example day's three queue managers, and vary the data in each interval."""
    with (EXAMPLES / "reports/mq-day.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    chance = random.Random(1)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for day in range(1, DAYS + 1):
            for row in rows:
                for log in range(int(row["QMgr"][-1]) - 1, LOGS, 3):
                    scale = chance.uniform(0.9, 1.1)
                    names = {"QMgr": f"MQ{log:02}", "Interval_Start (DATE)": f"2026/12/{day:02}"}
                    writer.writerow(
                        row | names | {n: int(scale * int(row[n])) for n in PAGE_COUNTS}
                    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        month = Path(folder, "month.csv")
        write_month(month)
        command = [sys.executable, "-m", "ziolab", "capacity", str(EXAMPLES / "mq-mirrored.yml")]
        command += ["--report", str(month), "--growth", "15", "--workers", str(WORKERS)]
        print(f"{DAYS} days of {LOGS} logs, with {WORKERS} workers")
        for name, settings in SITES.items():
            start = time.perf_counter()
            subprocess.run([*command, *settings], check=True, capture_output=True)
            print(f"{name}: {time.perf_counter() - start:.1f} s elapsed")
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        peak_mb = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        print(f"The largest of the {WORKERS + 1} processes took {peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
