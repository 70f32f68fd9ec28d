"""Tie a worker process to the process that started it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable


def follow_parent(clear_up: Callable[[], None] = lambda: None) -> None:
    """Make a worker leave Ctrl-C to its parent, and end with it even if the parent is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            clear_up()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
