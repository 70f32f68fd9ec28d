"""Build the wheel that the site offers, from a checkout or from an installed copy alike."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import ziolab
from ziolab.resources import project_root

LEFT_BEHIND = ("__pycache__", ".ipynb_checkpoints", "_build")
PROJECT_FOLDERS = ("book", "data", "studies")
PROJECT_FILES = ("_config.yml", "_toc.yml", "pyproject.toml", "README.md", "LICENSE")


def copy_project(folder: Path) -> None:
    """Copy all of the project but its library into `folder`."""
    root = project_root()
    for name in PROJECT_FOLDERS:
        _copy_folder(root / name, folder / name)
    for name in PROJECT_FILES:
        shutil.copyfile(root / name, folder / name)


def build_wheel(folder: Path) -> Path:
    """Put the wheel in `folder`. Hatchling runs in this environment, so no network is needed."""
    with tempfile.TemporaryDirectory(prefix="ziolab-") as scratch:
        copy_project(Path(scratch))
        _copy_folder(Path(ziolab.__file__).parent, Path(scratch, "lib/ziolab"))
        command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise OSError(f"the wheel could not be built: {done.stderr.strip()[-500:]}")
        folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(next(Path(scratch).glob("dist/*.whl")), folder))


def _copy_folder(source: Path, target: Path) -> None:
    ignore = shutil.ignore_patterns(*LEFT_BEHIND, "_project")
    shutil.copytree(source, target, ignore=ignore, copy_function=shutil.copyfile)
