"""FICON channels. A channel's processor and its link are separate limits."""

from dataclasses import dataclass

from ziolab.hardware._checks import require_sizes

FIBRE_ROUND_TRIP_US_PER_KM = 10.0  # light in glass covers a kilometre in 5 us


@dataclass(frozen=True)
class Link:
    """One fibre's capacity in one direction, at 10^6 bytes to the MB.

    >>> from ziolab.hardware import Link
    >>> Link(800).transfer_us(4096)
    5.12
    """

    rate_mb_per_s: float

    def __post_init__(self) -> None:
        require_sizes(self, "rate_mb_per_s")

    def transfer_us(self, size_bytes: float) -> float:
        return size_bytes / self.rate_mb_per_s


@dataclass(frozen=True)
class Channel:
    """What one protocol, CCW or zHPF, costs the channel's processor.

    A command moves one block of a SAS library, or up to a track of a log.
    """

    per_io_us: float
    per_command_us: float

    def __post_init__(self) -> None:
        require_sizes(self)
