"""Time the MQ study's fit and the joint fit. With `--refit`, also time all of `make refit`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

from ziolab.calibration import fit_jointly
from ziolab.resources import data_dir
from ziolab.validation import calibration, load_study


def report(name: str, work: Callable[[], object]) -> None:
    start_s = time.perf_counter()
    work()
    print(f"{name}: {time.perf_counter() - start_s:.0f} s", flush=True)


def refit_a_copy() -> None:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(data_dir(), f"{folder}/data")
        command = [sys.executable, "-m", "ziolab.refit"]
        subprocess.run(command, env=os.environ | {"ZIOLAB_DATA": str(copy)}, check=True)


if __name__ == "__main__":
    study = "mq-zhyperwrite"
    report("The MQ study's fit", lambda: load_study(study).fit(calibration(study)))
    report("The joint fit", fit_jointly)
    if "--refit" in sys.argv:
        report(f"All of make refit, on {os.cpu_count()} cores", refit_a_copy)
