"""What I/O costs the host's processors."""

from dataclasses import dataclass

from ziolab.hardware._checks import require_sizes


@dataclass(frozen=True)
class LoggerCpu:
    """Processor time for logging.

    The logger, an SRB, pays for each write, for each I/O that the write becomes (one for every
    stripe, copy and zHyperWrite target), and for each MB. Archiving is a task of its own.
    """

    per_write_us: float
    per_io_us: float
    per_mb_us: float
    archive_per_mb_us: float = 0.0

    def __post_init__(self) -> None:
        require_sizes(self)

    def srb_us(self, writes: float, ios: float, megabytes: float) -> float:
        """The logger's own time, spinning apart.

        >>> from ziolab.hardware import LoggerCpu
        >>> LoggerCpu(10, 2, 300).srb_us(writes=2, ios=8, megabytes=1)
        336
        """
        return self.per_write_us * writes + self.per_io_us * ios + self.per_mb_us * megabytes


def spin_cost_us(spin_us: float, saved_us: float, engine_speed: float = 1.0) -> float:
    """Extra processor time when one I/O is awaited by spinning. A negative cost is a saving.

    Formula: spin - saved / speed. The spin lasts as long on any engine, while the interrupt,
    dispatch and cache refill that it avoids (`saved_us` at full speed) stretch on a slower one.

    >>> from ziolab.hardware import spin_cost_us
    >>> spin_cost_us(20, 8), spin_cost_us(20, 8, engine_speed=0.25)
    (12.0, -12.0)
    """
    if not (spin_us >= 0 and saved_us >= 0 and engine_speed > 0):
        raise ValueError("need spin_us >= 0, saved_us >= 0 and engine_speed > 0")
    return spin_us - saved_us / engine_speed
