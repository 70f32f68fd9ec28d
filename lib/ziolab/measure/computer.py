"""Describe the computer, and watch what else it is doing."""

import os
import platform
import re
import sys
import time
from pathlib import Path

from ziolab.measure.records import Computer

IN_MEMORY = ("tmpfs", "ramfs", "devtmpfs", "rootfs")


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def describe_machine(folder: Path, flush_call: str) -> Computer:
    """Describe the computer, and the disk that holds `folder`."""
    import psutil  # A browser has none, and imports this package only to read stored results.

    # Of two file systems mounted at one place, the later hides the earlier.
    mounts = [m for m in psutil.disk_partitions(all=True) if folder.is_relative_to(m.mountpoint)]
    mount = max(reversed(mounts), key=lambda m: len(m.mountpoint), default=None)
    # The rest of a kernel's release can name whoever built it.
    release = re.split(r"[^\d.]", platform.release())[0]
    return Computer(
        system=f"{platform.system()} {release} {platform.machine()}",
        processor=_processor(),
        cores=usable_cores(),
        memory_gib=round(psutil.virtual_memory().total / 2**30),
        disk=_disk(mount.device if mount else ""),
        file_system=mount.fstype if mount else "unknown",
        flush_call=flush_call,
    )


def _system_file(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def _processor() -> str:
    named = re.search(r"^model name\s*: (.+)", _system_file(Path("/proc/cpuinfo")), re.MULTILINE)
    return named[1] if named else platform.processor() or "unknown"


def _disk(device: str) -> str:
    name = Path(device).name
    if re.fullmatch(r"x?vd[a-z]+\d*", name):
        return "a virtual disk"
    block = Path("/sys/class/block", name)  # A partition's parent folder is its disk.
    models = (_system_file(block / place) for place in ("device/model", "../device/model"))
    return next(filter(None, models), "an unnamed disk")


class LoadMeter:
    """A meter of processor time, used by this program and its finished children or by others."""

    def __init__(self) -> None:
        self._start = self._read()

    @staticmethod
    def _read() -> tuple[float, float, float, float]:
        import psutil

        ours, everyone = os.times(), psutil.cpu_times()
        return (
            time.perf_counter(),
            time.process_time() + ours.children_user + ours.children_system,
            ours.user + ours.children_user,
            everyone.user + getattr(everyone, "nice", 0.0),
        )

    def stop(self) -> tuple[int, int]:
        """Return our processor time in µs, and other programs' percentage of the processors.

        Only their time outside the kernel counts, because the kernel also works on our flushes.
        """
        elapsed_s, cpu_s, our_user_s, all_user_s = (
            now - then for now, then in zip(self._read(), self._start, strict=True)
        )
        share = (all_user_s - our_user_s) / (elapsed_s * (os.cpu_count() or 1))
        return round(1e6 * cpu_s), round(100 * min(max(share, 0), 1))
