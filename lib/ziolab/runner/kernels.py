"""Start a notebook's kernel with this very Python, whatever kernels the user has installed."""

import sys
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager


def own_kernel_manager(errors: Path) -> type[AsyncKernelManager]:
    """Make a manager whose kernel writes its own complaints to the file `errors`."""

    class OwnKernelManager(AsyncKernelManager):
        @property
        def kernel_spec(self) -> KernelSpec:
            command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
            return KernelSpec(argv=command, display_name="Python 3", language="python")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            with errors.open("wb") as file:
                await super().start_kernel(**options, stderr=file)

    return OwnKernelManager


def failure_to_start(errors: Path) -> OSError:
    """Word the error for a kernel that never answered, with the last thing that it said."""
    said = errors.read_text("utf-8", errors="replace").strip() if errors.exists() else ""
    cause = f" ({said.splitlines()[-1][:200]})" if said else ""
    return OSError(
        f"the Jupyter kernel did not start{cause}: check that `{sys.executable} -m "
        "ipykernel_launcher --version` works, and that there is memory to spare"
    )
