"""The `ziolab` command. Each module in `commands` adds itself through `register(app)`.

Command modules import the library inside their functions, so that `--help` answers at once.
"""

import atexit
import gc
import importlib
import pkgutil
import sys

import typer

from ziolab.cli import commands
from ziolab.cli.printing import tell
from ziolab.cli.process import terminal_manners

BAD_INPUT = 2
_REUSED_BYTES = 1 << 23
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def build_app() -> typer.Typer:
    # Typer's help in Rich's boxes shows each flag as if it took a value.
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @app.callback()
    def describe() -> None:
        """Model IBM Z I/O, and check the model against published measurements."""

    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    # Imports and records make many objects that all stay, so frequent collections find nothing.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Nor need they be searched as Python ends.
    # Once it has freed a block this large, Linux's allocator keeps smaller ones for use again. It
    # would otherwise hand each table of times back to the system, and fault it in anew.
    bytes(_REUSED_BYTES)
    with terminal_manners():
        try:
            build_app()(prog_name="ziolab")
        except BrokenPipeError:
            raise
        except (ValueError, OSError) as error:
            tell(f"error: {error}")
            sys.exit(BAD_INPUT)
