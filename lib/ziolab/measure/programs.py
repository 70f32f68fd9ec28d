"""Find PostgreSQL's programs, and run them so that none outlives the experiment."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ziolab.measure.workspace import Workspace

OLDEST_POSTGRES = 15  # Before it, a backend's statistics arrived late, or not at all.
_NEEDED = ("initdb", "postgres", "pgbench", "psql")
# Debian, Red Hat and Homebrew keep the server's programs off the PATH.
_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)
_POLL_S = 0.05
_PATIENCE_S = 30.0


def find_postgres() -> tuple[Path, str]:
    """Return the folder of PostgreSQL's programs and their version, trying the PATH first."""
    if sys.platform == "win32":
        raise ValueError("this experiment needs Unix sockets and signals: run it under WSL")
    on_path = shutil.which("initdb")
    folders = [Path(on_path).resolve().parent] if on_path else []
    for pattern in _USUAL_PLACES:
        folders += sorted(Path("/").glob(pattern), reverse=True)
    for folder in folders:
        if all(os.access(folder / name, os.X_OK) for name in _NEEDED):
            asked = subprocess.run([folder / "postgres", "-V"], capture_output=True, text=True)
            version = re.search(r"(\d+)[\w.]*", asked.stdout)
            if version and int(version[1]) >= OLDEST_POSTGRES:
                return folder, version[0]
    raise ValueError(
        f"PostgreSQL {OLDEST_POSTGRES} or later, with pgbench, was not found: install it with "
        "`sudo apt-get install postgresql` or `conda install -c conda-forge postgresql`, "
        "or put the folder that holds initdb on the PATH"
    )


@dataclass(frozen=True)
class Child:
    """A running program, and the file that takes all that it prints."""

    process: "subprocess.Popen[bytes]"
    output: IO[bytes]

    def printed(self) -> str:
        self.output.seek(0)
        return self.output.read().decode(errors="replace").strip()

    def failure(self, name: str) -> ValueError:
        last_lines = " / ".join(self.printed().splitlines()[-4:])
        return ValueError(
            f"{name} failed ({last_lines or f'status {self.process.returncode}'}): "
            "put that right, or try another disk with --dir"
        )


@dataclass(frozen=True)
class Launcher:
    """A starter of programs, which run in `home` and ignore the user's PG* variables.

    If `owner` is given, they run as that user and group.
    """

    space: Workspace
    home: Path
    owner: tuple[int, int] | None

    @contextmanager
    def started(self, command: Sequence[str | Path]) -> Iterator[Child]:
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PG", "PSQL"))}
        user, group = self.owner or (None, None)
        with tempfile.TemporaryFile("a+b", dir=self.space.folder) as output:
            try:
                process = subprocess.Popen(
                    command,
                    cwd=self.home,
                    env=kept | {"HOME": str(self.home), "TMPDIR": str(self.home), "LC_ALL": "C"},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    user=user,
                    group=group,
                    extra_groups=[] if self.owner else None,
                    start_new_session=True,  # Ctrl-C comes to us alone, and we stop them in order.
                )
            except PermissionError:
                raise ValueError(
                    f"the account that runs PostgreSQL may not start {command[0]}: "
                    "run this as an ordinary user, or install it where all users can read it"
                ) from None
            try:
                yield Child(process, output)
            finally:
                _stop(process)

    def run(self, command: Sequence[str | Path], seconds: float = 0.0) -> str:
        """Run `command`, which should succeed in about `seconds`, and return what it prints."""
        name = Path(command[0]).name
        with self.started(command) as child:
            for _ in self.patiently(f"{name} to finish", seconds):
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(_POLL_S)
                    break
            if child.process.returncode:
                raise child.failure(name)
            return child.printed()

    def patiently(self, awaited: str, seconds: float = 0.0) -> Iterator[None]:
        """Yield once for each turn of a waiting loop. Raise an error on a signal or a time-out."""
        deadline = time.monotonic() + seconds + 4 * _PATIENCE_S
        while time.monotonic() < deadline:
            self.space.check()
            yield
        raise ValueError(f"gave up waiting for {awaited}: try a quieter machine or another --dir")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """Ask the program's own process group to end, and at last kill it with all its children."""
    import psutil  # A browser has none, and imports this package only to read stored results.

    deadline = time.monotonic() + _PATIENCE_S
    while process.poll() is None:
        # Asked again and again, since a program that is just starting can miss the signal.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)
        if process.poll() is None and time.monotonic() > deadline:
            for descendant in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    descendant.kill()
            process.kill()
