"""Put a run's results in a folder, replacing only what an earlier run wrote there.

A hidden file in the folder holds a hash of each table and page that was written. A file that does
not match its hash has been edited, and so is the user's.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from filelock import SoftFileLock, Timeout

from ziolab.runner.folders import check_replaceable, check_writable, replacing
from ziolab.runner.notebooks import is_our_output

TABLES = ("scorecard.csv", "checks.csv")
_HASHES, _LOCK = ".ziolab-results.json", ".ziolab-results.lock"
_LOCK_TIMEOUT_S = 60


def check_results_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder in which one of these names belongs to a file of the user's."""
    check_writable(folder)
    hashes = _stored_hashes(folder)
    for target in (folder / name for name in names):
        if target.exists() and not (target.is_file() and _is_ours(target, hashes)):
            raise ValueError(
                f"{target} is not from an earlier run, or has been edited since: move it, or name "
                "another folder"
            )
        check_replaceable(target)


@contextmanager
def writing_results(folder: Path) -> Iterator[Path]:
    """Yield a draft folder, whose files then join `folder`. Other studies' rows are kept."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with SoftFileLock(folder / _LOCK, _LOCK_TIMEOUT_S), replacing(folder) as draft:
            yield draft
            written = sorted(draft.iterdir())
            check_results_folder(folder, (path.name for path in written))  # A run takes minutes.
            for name in TABLES:
                if (draft / name).exists() and (folder / name).exists():
                    _keep_other_studies(folder / name, draft / name)
            hashes = {path.name: _hash(path) for path in written if path.suffix != ".ipynb"}
            text = json.dumps(_stored_hashes(folder) | hashes, indent=1, sort_keys=True)
            (draft / _HASHES).write_text(text, encoding="utf-8")
    except Timeout:
        raise ValueError(
            f"another run is writing to {folder}: wait for it, or if none is, delete {_LOCK} there"
        ) from None


def _keep_other_studies(old: Path, new: Path) -> None:
    before, now = (pd.read_csv(path, dtype=str, keep_default_na=False) for path in (old, new))
    rows = pd.concat([before[~before["source"].isin(now["source"])], now])
    rows[now.columns].to_csv(new, index=False, lineterminator="\n")


def _is_ours(path: Path, hashes: dict[str, str]) -> bool:
    if path.suffix == ".ipynb":
        return is_our_output(path)  # Jupyter rewrites a notebook that is merely opened.
    return _hash(path) == hashes.get(path.name)


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _stored_hashes(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / _HASHES).read_bytes()))
    return {}
