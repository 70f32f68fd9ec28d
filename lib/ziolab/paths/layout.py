"""Turn the layout of a log into the path of one write."""

from dataclasses import dataclass
from typing import Literal, TypeVar, get_args

from ziolab.hardware import Storage
from ziolab.paths import requests
from ziolab.paths.tree import Path

Protocol = Literal["ccw", "zhpf", "zhyperlink"]
MirrorMode = Literal["none", "metro_mirror", "zhyperwrite"]
_Part = TypeVar("_Part")

ZHYPERLINK_REACH_KM = 0.15


@dataclass(frozen=True)
class LogLayout:
    """The choices that a site makes about how to write its log.

    The log is kept as one or two `copies`, and each is spread over `stripes` volumes. `protocol`
    says how the host reaches the storage. `mirror` says how each write reaches a second site,
    `distance_km` away. Only synchronous mirrors are modelled, because a write does not wait for any
    other kind. `archives` is the number of archive copies that are later made of the log.
    `host_distance_km` is the length of the fibre from the host to the primary storage.

    `sync_share` is the fraction of zHyperLink writes that succeed; the others fall back to zHPF.
    With `parallel_copies=False` the second copy is written after the first, as zHyperLink did
    before 2021. Copies that fall back to zHPF are written together even then.
    """

    stripes: int = 1
    copies: int = 1
    protocol: Protocol = "zhpf"
    mirror: MirrorMode = "none"
    distance_km: float = 0.0
    parallel_copies: bool = True
    sync_share: float = 1.0
    archives: int = 0
    archive_compression_percent: float = 0.0
    host_distance_km: float = 0.0

    def __post_init__(self) -> None:
        for name, choices in (("protocol", get_args(Protocol)), ("mirror", get_args(MirrorMode))):
            if getattr(self, name) not in choices:
                raise ValueError(
                    f"{name} is one of {', '.join(choices)}, not {getattr(self, name)}"
                )
        if self.archives not in (0, 1, 2):
            raise ValueError(f"a log has 0 to 2 archives, not {self.archives}")
        if not 0 <= self.archive_compression_percent <= 100:
            raise ValueError("archive_compression_percent lies between 0 and 100")
        too_far = self.mirror != "none" and self.distance_km > ZHYPERLINK_REACH_KM
        if self.protocol == "zhyperlink" and too_far:
            raise ValueError(
                f"zHyperLink reaches 150 m, and the mirror is {self.distance_km} km off"
            )

    @property
    def amplification(self) -> float:
        """The bytes stored for each byte logged, counting copies, mirrors and archives.

        >>> from ziolab.paths import LogLayout
        >>> LogLayout(copies=2, archives=2, mirror="zhyperwrite").amplification
        6.0
        """
        active = self.copies * (1 if self.mirror == "none" else 2)
        return active + self.archives * (1 - self.archive_compression_percent / 100)


def _required(part: _Part | None, name: str) -> _Part:
    if part is None:
        raise ValueError(f"this layout needs storage with a {name}, and none is described")
    return part


def log_write(layout: LogLayout, storage: Storage) -> Path:
    """Build the path of one log write, which ends when every copy and mirror holds the data."""
    return requests.from_a_distant_host(
        _write_beside_storage(layout, storage), layout.host_distance_km
    )


def _write_beside_storage(layout: LogLayout, storage: Storage) -> Path:
    ccw_extra = _required(storage.ccw_extra, "ccw_extra") if layout.protocol == "ccw" else None
    striping = layout.stripes, storage.volume.striped_us, storage.volume.further_stripe_us
    write = requests.striped(requests.volume_write(storage.volume, ccw_extra), *striping)
    round_trips = storage.mirror.round_trips if storage.mirror else 1
    synchronous = layout.protocol == "zhyperlink"
    # Turning zHyperLink on also turns zHyperWrite on, for the writes that fall back too.
    by_host = layout.mirror == "zhyperwrite" or (synchronous and layout.mirror != "none")

    def everywhere(one: Path, *, together: bool) -> Path:
        if by_host:
            one = requests.zhyperwrite(one, layout.distance_km, round_trips)
        elif layout.mirror == "metro_mirror":
            one = requests.metro_mirror(
                one, _required(storage.mirror, "mirror"), layout.distance_km
            )
        return requests.copies(one, layout.copies, parallel=together)

    if not synchronous:
        return everywhere(write, together=layout.parallel_copies)
    link_write = requests.sync_write(_required(storage.sync_link, "sync_link"))
    link_write = requests.striped(link_write, *striping)
    spun = requests.spinning(everywhere(link_write, together=layout.parallel_copies))
    # Only a spinning processor must take the copies in turn.
    return requests.with_fallback(spun, everywhere(write, together=True), layout.sync_share)
