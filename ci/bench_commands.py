"""Times `ziolab read` and `ziolab plan`, each against the least that such a program could do.

The two programs of a pair run in turn, so that a busy machine slows both. The figure is the median
ratio of their CPU times, imports included.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

ROWS = 100_000
COLUMNS = 135  # As many as mq-smf-csv 5.7 writes.
TURNS = 5
EXAMPLES = Path(__file__).parents[1] / "data/examples"
ZIOLAB = [sys.executable, "-m", "ziolab"]


def write_rows(path: Path) -> None:
    header, row, *_ = (EXAMPLES / "reports/mq-qjst.csv").read_text().splitlines()
    spare = range(COLUMNS - header.count(","))
    row += "1234567," * len(spare)
    with path.open("w") as file:
        print(header + "".join(f"Other_{n}," for n in spare), file=file)
        for n in range(ROWS):
            named = row.replace("MQP1", f"MQ{n % 50:02}")
            print(named.replace("010000", f"{n:06}"), file=file)


def cpu_s_and_peak_mb(command: list[str]) -> tuple[float, float]:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    peak_mb = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return usage.ru_utime + usage.ru_stime, peak_mb


def compare(name: str, ours: list[str], rival_code: str) -> None:
    rival = [sys.executable, "-c", rival_code]
    cpu_s_and_peak_mb(ours)  # The first run may write bytecode.
    turns = [(cpu_s_and_peak_mb(ours), cpu_s_and_peak_mb(rival)[0]) for _ in range(TURNS)]
    ratios = [cpu_s / rival_s for (cpu_s, _), rival_s in turns]
    print(
        f"{name}: {median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f}), "
        f"{median(cpu_s for (cpu_s, _), _ in turns):.2f} s of CPU, "
        f"{max(peak_mb for (_, peak_mb), _ in turns):.0f} MB at the peak"
    )


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "SMF-QJST.csv")
        write_rows(path)
        print(f"{ROWS:,} rows, {path.stat().st_size / 1e6:.0f} MB")
        read_csv = f"import pandas; pandas.read_csv({str(path)!r})"
        compare("read, against pandas.read_csv", [*ZIOLAB, "read", str(path)], read_csv)
    plan = [*ZIOLAB, "plan", str(EXAMPLES / "db2-mirrored.yml")]
    compare("plan, against its imports", plan, "import numpy, scipy.special, pydantic")


if __name__ == "__main__":
    main()
