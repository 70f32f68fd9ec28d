"""Times `ziolab read` on 100,000 full-width rows of MQ log statistics, in each output format."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROWS = 100_000
COLUMNS = 135  # As many as mq-smf-csv 5.7 writes.
EXAMPLE = Path(__file__).parents[1] / "data/examples/reports/mq-qjst.csv"


def write_rows(path: Path) -> None:
    header, row, *_ = EXAMPLE.read_text().splitlines()
    spare = range(COLUMNS - header.count(","))
    row += "1234567," * len(spare)
    with path.open("w") as file:
        print(header + "".join(f"Other_{n}," for n in spare), file=file)
        for n in range(ROWS):
            named = row.replace("MQP1", f"MQ{n % 50:02}")
            print(named.replace("010000", f"{n:06}"), file=file)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "SMF-QJST.csv")
        write_rows(path)
        print(f"{ROWS:,} rows, {path.stat().st_size / 1e6:.0f} MB")
        for output in ("table", "json", "csv"):
            command = [sys.executable, "-m", "ziolab", "read", str(path), "--format", output]
            start = time.perf_counter()
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"ziolab read --format {output} failed")
            peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
            cpu_s, elapsed_s = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
            print(
                f"{output:5} {elapsed_s:5.1f} s elapsed, {cpu_s:.1f} s CPU, {peak_mb:.0f} MB peak"
            )


if __name__ == "__main__":
    main()
