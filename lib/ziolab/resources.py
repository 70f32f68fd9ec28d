"""Find the files that ship with the library, in a checkout or in an installed wheel."""

import os
from functools import cache
from pathlib import Path

__all__ = ["data_dir", "studies_dir"]

_PACKAGE = Path(__file__).resolve().parent


@cache
def project_root() -> Path:
    """Return the folder that holds `data/`, `studies/` and `book/`."""
    packed = _PACKAGE / "_project"
    return packed if packed.is_dir() else _PACKAGE.parents[1]


def data_dir() -> Path:
    """Return the folder that holds the published figures, the splits and the stored fits.

    Set the environment variable `ZIOLAB_DATA` to use another copy of that folder.
    """
    return _data_dir(os.environ.get("ZIOLAB_DATA"))


@cache  # A fit asks for it tens of thousands of times.
def _data_dir(chosen: str | None) -> Path:
    return Path(chosen or project_root() / "data")


def studies_dir() -> Path:
    """Return the folder that holds the studies' notebooks, one for each publication."""
    return project_root() / "studies"
