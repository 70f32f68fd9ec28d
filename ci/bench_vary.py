"""Time `ziolab reproduce --vary` over ten points, against one rerun of the same chapter."""

import subprocess
import sys
import tempfile
import time

SWEEPS = {
    "sas-zhpf": ("streams", "10:100:10"),
    "db2-striping": ("pages_per_commit", "10:100:10"),
    "mq-zhyperwrite": ("distance_km", "10:100:10"),
    "db2-zhyperlink-2021": ("threads", "10:100:10"),
    "db2-zhyperlink-2019": ("threads", "10:100:10"),
    "distance": ("distance_km", "10:100:10"),
}


def elapsed_s(*arguments: str) -> float:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "ziolab", "reproduce", *arguments, "--out", out]
        start_s = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start_s


if __name__ == "__main__":
    for page, (name, values) in SWEEPS.items():
        one_s = elapsed_s(page, "-p", name, "10")
        ten_s = elapsed_s(page, "--vary", f"{name}={values}")
        print(f"{page}: one run {one_s:.1f} s, ten points {ten_s:.1f} s, {ten_s / one_s:.2f} times")
