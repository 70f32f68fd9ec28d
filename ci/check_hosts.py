"""Usage: check_hosts.py colab|pyodide. Run the notebooks here, at that host's versions.

uv makes each environment, and fetches its Python if this machine lacks it.
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement

from ziolab.notebook.parameters import book_notebooks
from ziolab.runner.starter import study_notebooks
from ziolab.website import lite
from ziolab.website.fetching import PYODIDE_PYTHON
from ziolab.website.planner.runtime import pyodide_files
from ziolab.website.wheel import build_wheel

HERE = Path(__file__).resolve().parent
COLAB_PYTHON = "3.13"
UV = [sys.executable, "-m", "uv", "--quiet"]


def new_python(folder: Path, version: str, *wanted: str | Path) -> Path:
    subprocess.run([*UV, "venv", "--no-project", "--python", version, folder], check=True)
    python = folder / "bin/python"
    subprocess.run([*UV, "pip", "install", "--python", python, *wanted], check=True)
    return python


def as_on_colab(scratch: Path, wheel: Path) -> list[str | Path]:
    """Install as the notebooks' first cell does, and fail if anything of Colab's changes."""
    python = new_python(scratch / "env", COLAB_PYTHON, "pip", "-r", HERE / "colab-pins.txt")
    pip = [python, "-m", "pip"]
    before = set(subprocess.check_output([*pip, "freeze"], text=True).splitlines())
    subprocess.run([*pip, "install", "--quiet", wheel], check=True)
    after = set(subprocess.check_output([*pip, "freeze"], text=True).splitlines())
    if changed := before - after:
        sys.exit(f"error: installing ziolab replaced {', '.join(sorted(changed))}")
    print("Installing added only", *sorted(line.split()[0] for line in after - before))
    return [python, HERE / "run_on_a_host.py", "colab"]


def as_in_pyodide(scratch: Path, wheel: Path) -> list[str | Path]:
    """Install only what a browser would, at Pyodide's versions, and wasmtime for the simulator."""
    lock = json.loads(pyodide_files()["pyodide-lock.json"])["packages"]
    pins = [f"{name}=={package['version']}" for name, package in lock.items()]
    (scratch / "pins.txt").write_text("\n".join([*pins, *lite.WHEELS]), encoding="utf-8")
    browser = {"sys_platform": "emscripten", "extra": ""}
    needed = map(Requirement, requires("ziolab") or ())
    names = [f"{r.name}{r.specifier}" for r in needed if not r.marker or r.marker.evaluate(browser)]
    wanted = ["--constraint", scratch / "pins.txt", "wasmtime", *names]
    python = new_python(scratch / "env", PYODIDE_PYTHON, *wanted)
    subprocess.run([*UV, "pip", "install", "--python", python, "--no-deps", wheel], check=True)
    # IPython asks for psutil everywhere but in a browser.
    subprocess.run([*UV, "pip", "uninstall", "--python", python, "psutil"], check=True)
    return [python, HERE / "run_on_a_host.py", "pyodide"]


def main(host: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        set_up = {"colab": as_on_colab, "pyodide": as_in_pyodide}[host]
        command = set_up(scratch, build_wheel(scratch))

        def passes(path: Path) -> bool:
            # A study of the reader's own is run in its folder, and the others need none.
            folder = path.parent if path in study_notebooks() else scratch
            return not subprocess.run([*command, path], cwd=folder).returncode

        with ThreadPoolExecutor(2) as pool:
            passed = list(pool.map(passes, [*book_notebooks(), *study_notebooks()]))
    print(f"{sum(passed)} of {len(passed)} notebooks ran, and gave the book's numbers")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main(*sys.argv[1:])
