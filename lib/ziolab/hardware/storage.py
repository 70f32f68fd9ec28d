"""Describe a storage system by the time that it takes to write log pages of 4 KiB."""

from dataclasses import dataclass

from ziolab.hardware._checks import require_sizes
from ziolab.hardware.channels import Channel
from ziolab.hardware.tracks import PAGES_PER_MB, PAGES_PER_TRACK


@dataclass(frozen=True)
class Volume:
    """The time of a zHPF write to one volume (a disk, as the host sees it).

    Some parts of the time can overlap with other writes, and some cannot. The host starts I/Os one
    at a time, taking `start_us` for each. Their pages take turns on the shared links and adapters,
    at `shared_page_us` each. `fixed_us` and `page_us` overlap freely, and `variation` is the
    standard deviation of that overlapping part divided by its mean.

    Every write to a striped data set also pays `striped_us` once. Each stripe after the first adds
    `further_stripe_us`, one stripe at a time.

    Formula: a write of n pages takes start + fixed + (shared_page + page) n.
    """

    fixed_us: float
    page_us: float
    start_us: float = 0.0
    shared_page_us: float = 0.0
    striped_us: float = 0.0
    variation: float = 0.0
    further_stripe_us: float = 0.0

    def __post_init__(self) -> None:
        require_sizes(self)


@dataclass(frozen=True)
class MirrorLink:
    """The time that Metro Mirror adds to a write, when the two sites are side by side.

    Metro Mirror copies each write from the primary storage system to the secondary. `round_trips`
    is the number of round trips between the sites that a write needs: one on IBM's DS8000, and two
    on some other makes. If `one_trip_pages` is given, a larger write needs one round trip more.
    """

    fixed_us: float
    page_us: float
    round_trips: int = 1
    one_trip_pages: int | None = None

    def __post_init__(self) -> None:
        require_sizes(self, "round_trips")


@dataclass(frozen=True)
class SyncLink:
    """The time of a write over zHyperLink, a short and fast link to the storage system.

    One write holds at most `max_pages` pages, which is two tracks. `variation` is the standard
    deviation of the time divided by its mean.
    """

    fixed_us: float
    page_us: float
    variation: float = 0.0
    max_pages: int = 2 * PAGES_PER_TRACK

    def __post_init__(self) -> None:
        require_sizes(self, "max_pages")


@dataclass(frozen=True)
class WriteCache:
    """The storage system's non-volatile write cache.

    In the long run the cache cannot accept data faster than it drains them to disk. `queueing` sets
    how much it delays a write before that limit is reached, as `LogWriter` describes.
    """

    drain_mb_per_s: float
    queueing: float = 0.0

    def __post_init__(self) -> None:
        require_sizes(self, "drain_mb_per_s")

    def ceiling_pages_per_s(self, amplification: float) -> float:
        """Return the highest rate of logging, if each byte is stored `amplification` times.

        >>> from ziolab.hardware import PAGES_PER_MB, WriteCache
        >>> WriteCache(1200).ceiling_pages_per_s(6) / PAGES_PER_MB
        200.0
        """
        if not amplification >= 1:
            raise ValueError(
                f"each logged byte is written at least once, not {amplification} times"
            )
        return self.drain_mb_per_s * PAGES_PER_MB / amplification


@dataclass(frozen=True)
class Storage:
    """A whole storage system: a volume, and optionally a mirror, a zHyperLink and a cache.

    A layout cannot use a part that is left out. `ccw_extra` is the time that a channel's processor
    spends on a CCW program beyond what it spends on a zHPF one.
    """

    volume: Volume
    mirror: MirrorLink | None = None
    sync_link: SyncLink | None = None
    cache: WriteCache | None = None
    ccw_extra: Channel | None = None
