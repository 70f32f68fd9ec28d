"""Run a WebAssembly file: with the package wasmtime, or with the browser's own engine."""

import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

if sys.platform != "emscripten":
    import wasmtime

_PAGE_BYTES = 2**16


class WasmtimeProgram:
    """One copy of a program, whose memory Python reads and writes where it lies."""

    def __init__(self, file: Path) -> None:
        engine, module = _compiled(file)
        self._store = wasmtime.Store(engine)
        exports = wasmtime.Instance(self._store, module, []).exports(self._store)
        self._exports: dict[str, Any] = dict(exports)
        self.free_address: int = self._exports["__heap_base"].value(self._store)
        self.memory: NDArray[np.uint8] = np.zeros(0, np.uint8)

    def reserve(self, end: int) -> None:
        """Make `memory` reach this address."""
        if end > len(self.memory):
            memory = self._exports["memory"]
            memory.grow(self._store, max(end // _PAGE_BYTES + 1 - memory.size(self._store), 0))
            self.memory = np.frombuffer(memory.get_buffer_ptr(self._store), np.uint8)

    def call(self, name: str, *arguments: int) -> int:
        return int(self._exports[name](self._store, *arguments))


@cache
def _compiled(file: Path) -> tuple[Any, Any]:
    config = wasmtime.Config()
    config.parallel_compilation = False  # A forked process would wait for threads that it lacks.
    engine = wasmtime.Engine(config)
    return engine, wasmtime.Module(engine, file.read_bytes())


class BrowserProgram:
    """The same under Pyodide. Python cannot see another program's memory, so it keeps a copy."""

    def __init__(self, file: Path) -> None:
        import js
        from pyodide.ffi import to_js

        module = js.WebAssembly.Module.new(to_js(file.read_bytes()))
        self._exports = js.WebAssembly.Instance.new(module).exports
        self._bytes_at = js.Uint8Array.new
        self.free_address: int = getattr(self._exports, "__heap_base").value
        self.memory: NDArray[np.uint8] = np.zeros(0, np.uint8)
        self._end = self.free_address

    def reserve(self, end: int) -> None:
        self._end = end
        if end > len(self.memory):
            memory = self._exports.memory
            memory.grow(max(end // _PAGE_BYTES + 1 - memory.buffer.byteLength // _PAGE_BYTES, 0))
            self.memory = np.zeros(memory.buffer.byteLength, np.uint8)

    def call(self, name: str, *arguments: int) -> int:
        ours = self.memory[self.free_address : self._end]
        theirs = self._bytes_at(self._exports.memory.buffer, self.free_address, len(ours))
        theirs.assign(ours)
        result = getattr(self._exports, name)(*arguments)
        theirs.assign_to(ours)
        return int(result)


def load_program(file: Path) -> WasmtimeProgram | BrowserProgram:
    return (BrowserProgram if sys.platform == "emscripten" else WasmtimeProgram)(file)
