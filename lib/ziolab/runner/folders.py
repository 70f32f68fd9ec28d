"""Write results to a folder in such a way that a failure leaves its earlier contents intact."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be written, before any time is spent filling it."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise ValueError(f"{existing} is a file: name a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise ValueError(f"cannot write in {existing}: name another folder")


def check_replaceable(path: Path) -> None:
    """Refuse a file that is read-only. A rename would replace it without asking."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise ValueError(f"{path} is read-only: make it writable, or name another")


@contextmanager
def writing_in(folder: Path, what: str) -> Iterator[None]:
    """Name the place in the error for a full disk, which the operating system leaves out."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise OSError(
            f"there is no room to write {what} in {folder} ({error.strerror}): free some space"
        ) from None


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty draft folder. On success, its entries replace those of the same names.

    A file that is replaced keeps its permissions.
    """
    folder.mkdir(parents=True, exist_ok=True)
    # Inside the folder, so that each move is a rename on one disk.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as scratch:
        draft, old = Path(scratch, "new"), Path(scratch, "old")
        draft.mkdir()
        old.mkdir()
        try:
            yield draft
        except OSError:
            files = [path for path in draft.rglob("*") if path.is_file()]
            last = max(files, key=lambda path: path.stat().st_mtime_ns, default=None)
            with writing_in(folder, last.name if last else "a file"):
                raise
        for entry in sorted(draft.iterdir()):
            target = folder / entry.name
            if entry.is_dir() and target.exists():
                target.rename(old / entry.name)
            elif target.is_file():
                shutil.copymode(target, entry)
            entry.replace(target)
