"""Run the simulator's loop, which is `kernel.c` built to WebAssembly.

This module knows how the loop's structures lie in memory, and nothing of what they mean.
"""

import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ziolab.solvers.webassembly import load_program

BUILT = Path(__file__).with_name("kernel.wasm")
MOST_BYTES = 2**30
QUEUE_SLOTS = 1 << 14
_INT, _ADDRESS, _LONG, _BITS, _DOUBLE = "<i4", "<u4", "<i8", "<u8", "<f8"


def _structure(*declarations: tuple[Any, str]) -> np.dtype[np.void]:
    fields = [(name, kind) for kind, names in declarations for name in names.split()]
    return np.dtype(fields, align=True)


_LOAD = _structure(
    (_INT, "is_open threads turns factor_count jitter_bytes"),
    (_ADDRESS, "thinks_us think_factors sizes_bytes"),
)
_WRITER = _structure(
    (_INT, "max_pages in_rounds rewrite_apart group_commit columns"),
    (_ADDRESS, "busy_us chances_up_to signposts"),
    (_DOUBLE, "buffer_bytes drain_us_per_byte cache_queueing"),
)
_TOTALS = _structure(
    (_LONG, "commits new_bytes"), (_DOUBLE, "elapsed_us waited_us blocked_us idle_us stalled_us")
)
RUN = _structure(
    (_LOAD, "load"),
    (_WRITER, "writer"),
    (_LONG, "warm_up commits"),
    (_BITS, "load_seed write_seed"),
    (_TOTALS, "totals"),
    (_ADDRESS, "writes_by_pages commits_by_wait writes_by_longest_wait"),
    (_ADDRESS, "traced_commits traced_writes"),
    (_INT, "new_commits new_writes has_started"),
)
TRACED_COMMIT = _structure(
    (_INT, "thread write"), (_DOUBLE, "arrival_us buffer_wait_us wait_us end_us")
)
TRACED_WRITE = _structure((_DOUBLE, "start_us end_us"), (_INT, "pages commits"))


class Kernel:
    """One copy of the loop, with its own memory. It holds one run at a time."""

    def __init__(self) -> None:
        self.program = load_program(BUILT)
        self.address = self.program.free_address
        if self.program.call("run_bytes") != RUN.itemsize:
            raise RuntimeError("kernel.wasm does not match kernel.py: run `make kernel`")
        self.arrays: dict[str, NDArray[Any]] = {}

    def load(self, **fields: Any) -> None:
        """Lay out a `Run` with these fields. An array is copied in, and its field points to it."""
        run, end, places = np.zeros((), RUN), self.address + RUN.itemsize, {}
        for structure, name, value in _members(run, fields):
            if isinstance(value, np.ndarray):
                places[name] = end, value
                structure[name] = min(end, MOST_BYTES)
                end += -(-value.nbytes // 8) * 8
            else:
                structure[name] = value
        self._reserve(end)
        self.arrays = {
            name: self._copy_in(*place)
            for name, place in {"run": (self.address, run), **places}.items()
        }

    def slices(self, steps: int) -> Iterator[Any]:
        """Run to the end, and yield the `Run` after each slice of about this many steps."""
        has_ended = False
        while not has_ended:
            has_ended = bool(self.program.call("advance", self.address, steps))
            yield self.arrays["run"]

    def finish(self, steps: int) -> None:
        for _ in self.slices(steps):
            pass  # Python answers Ctrl-C here.

    def _reserve(self, end: int) -> None:
        if end > MOST_BYTES:
            raise ValueError(
                f"this run needs {end / 2**20:,.0f} MiB, and the simulator has "
                f"{MOST_BYTES / 2**20:,.0f}: give it fewer threads or sizes, or a lower max_pages"
            )
        self.program.reserve(end)

    def _copy_in(self, address: int, array: NDArray[Any]) -> NDArray[Any]:
        copy: NDArray[Any] = np.ndarray(array.shape, array.dtype, self.program.memory, address)
        copy[...] = array
        return copy


def _members(structure: Any, fields: Mapping[str, Any]) -> Iterator[tuple[Any, str, Any]]:
    for name, value in fields.items():
        if isinstance(value, Mapping):
            yield from _members(structure[name], value)
        else:
            yield structure, name, value


_of_thread = threading.local()


def own_kernel() -> Kernel:
    """Return this thread's kernel. Threads cannot share one, since it holds its run."""
    if not hasattr(_of_thread, "kernel"):
        _of_thread.kernel = Kernel()
    kernel: Kernel = _of_thread.kernel
    return kernel
