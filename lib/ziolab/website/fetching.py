"""Fetch, once, the pinned packages that the site hosts for its readers' browsers."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_cache_path

from ziolab.runner.processes import run_program

PYODIDE = "pyodide@314.0.8"
PYODIDE_PYTHON, PYODIDE_PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
_LIMIT_S = 300


class NotFetchedError(Exception):
    """A package cannot be had on this machine. The message says why, in a few words."""


def pyodide_archive() -> Path:
    """Return npm's archive of Pyodide, which is Python for the browser."""

    def command() -> list[str]:
        if not (npm := shutil.which("npm")):
            raise NotFetchedError("npm is not installed")
        return [npm, "pack", PYODIDE, "--fetch-retries=0"]

    return _fetched("npm", [PYODIDE], command)[0]


def browser_wheels(pins: Sequence[str], platform: str = PYODIDE_PLATFORM) -> list[Path]:
    """Return these wheels for Pyodide's Python, without the packages that they require."""
    options = ["--no-deps", "--only-binary=:all:", "--retries=1", "--platform", platform]
    options += ["--python-version", PYODIDE_PYTHON, *pins]
    return _fetched("pip", options, lambda: [sys.executable, "-m", "pip", "download", *options])


def _fetched(program: str, wanted: Sequence[str], command: Callable[[], list[str]]) -> list[Path]:
    folder = user_cache_path("ziolab") / hashlib.sha256(repr(wanted).encode()).hexdigest()[:16]
    if not any(folder.glob("*")):
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                draft = Path(scratch, "draft")
                draft.mkdir()
                run_program(command(), folder=draft, timeout_s=_LIMIT_S).check_returncode()
                if not any(folder.glob("*")):  # Another build may have been quicker.
                    draft.replace(folder)
        except (OSError, subprocess.SubprocessError):
            raise NotFetchedError(f"{program} could not download to {folder.parent}") from None
    return sorted(folder.iterdir())
