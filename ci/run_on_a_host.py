"""Usage: run_on_a_host.py colab|pyodide NOTEBOOK. `check_hosts.py` runs this in each environment.

The notebook is run as for a reader, so its widgets are made too. It fails if a cell does, or if a
number that its text quotes comes out differently.
"""

import json
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from ziolab.notebook.outputs import quoted_values

_QUIET_DEBUGGER = {"PYDEVD_DISABLE_FILE_VALIDATION": "1"}
_NOT_IN_A_BROWSER = ("_thread.start_", "subprocess.Popen", "os.fork", "os.posix_spawn", "os.system")


def outputs_in_a_kernel(sources: list[str]) -> list[dict[str, Any]]:
    from jupyter_client.manager import run_kernel

    outputs: list[dict[str, Any]] = []
    with run_kernel(env=os.environ | _QUIET_DEBUGGER) as client:
        for source in sources:
            reply = client.execute_interactive(
                source, allow_stdin=True, output_hook=lambda said: outputs.append(said["content"])
            )["content"]
            if reply["status"] != "ok":
                sys.exit("\n".join(reply["traceback"]))
    return outputs


def outputs_with_one_thread(sources: list[str]) -> list[dict[str, Any]]:
    import matplotlib.font_manager  # noqa: F401 (Pyodide's own build lists its fonts with no thread.)
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.utils.capture import capture_output
    from traitlets.config import Config

    def refuse(event: str, _: object) -> None:
        if event.startswith(_NOT_IN_A_BROWSER):
            raise RuntimeError(f"a browser has no {event}")

    def fail(*_: object, **__: object) -> NoReturn:
        raise

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.kernel = SimpleNamespace(get_parent=lambda: {"content": {"allow_stdin": True}})
    shell.showtraceback = fail
    sys.addaudithook(refuse)
    with capture_output(stderr=False) as captured:
        for source in sources:
            shell.run_cell(source).raise_error()
    return [{"data": each.data, "metadata": each.metadata} for each in captured.outputs]


def main(host: str, path: str) -> None:
    stored, start = json.loads(Path(path).read_bytes()), time.perf_counter()
    sources = ["".join(cell["source"]) for cell in stored["cells"] if cell["cell_type"] == "code"]
    outputs = {"colab": outputs_in_a_kernel, "pyodide": outputs_with_one_thread}[host](sources)
    for output in (output for cell in stored["cells"] for output in cell.get("outputs", [])):
        output["data"] = {kind: "".join(lines) for kind, lines in output.get("data", {}).items()}
    ours, theirs = quoted_values(stored), quoted_values({"cells": [{"outputs": outputs}]})
    if differ := {k: (ours[k], theirs.get(k)) for k in ours if ours[k] != theirs.get(k)}:
        sys.exit(f"error: {Path(path).name} gives other numbers: {differ}")
    print(f"{Path(path).name}: {len(ours)} numbers agree, {time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
