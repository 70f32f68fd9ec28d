"""Build the path of a single I/O, and add striping, copies, mirrors or spinning to a path."""

import math
from dataclasses import replace

from ziolab.hardware import (
    FIBRE_ROUND_TRIP_US_PER_KM,
    PAGES_PER_TRACK,
    Channel,
    Link,
    MirrorLink,
    SyncLink,
    Volume,
)
from ziolab.paths.tree import Chunks, Either, Holding, Parallel, Path, Portion, Series, Stage

MAX_STRIPES = 16  # DFSMS's limit for a VSAM data set
_MORE_THAN_ANY_REQUEST_PAGES = 1 << 30


def channel_read(channel: Channel, link: Link, block_bytes: float, delay_us: float = 0.0) -> Path:
    """Build the path of a read through a channel, with one command for each block.

    When you time this path, give the number of blocks as `pages`. It uses the resources "channel
    processor" and "link", and spends `delay_us` at the resource "storage".
    """
    return Series(
        (
            Stage("commands", "channel processor", channel.per_io_us, channel.per_command_us),
            Stage("find the data", "storage", delay_us),
            Stage("transfer", "link", page_us=link.transfer_us(block_bytes)),
        )
    )


def volume_write(volume: Volume, ccw_extra: Channel | None = None) -> Path:
    """Build the path of a write to one volume. It uses zHPF, or CCW if `ccw_extra` is given.

    It uses the resources "host" (one visit an I/O), "link", "channel processor" and "storage".
    Assumes: a CCW program needs one command for each track that it touches, and a write of n pages
    that may start anywhere touches 1 + (n - 1) / 12 tracks.
    """
    steps = [
        Stage("start", "host", volume.start_us, turn="host"),
        Stage("transfer", "link", page_us=volume.shared_page_us, turn="host"),
    ]
    if ccw_extra:
        page_us = ccw_extra.per_command_us / PAGES_PER_TRACK
        fixed_us = ccw_extra.per_io_us + ccw_extra.per_command_us - page_us
        steps.append(Stage("commands", "channel processor", fixed_us, page_us))
    store = Stage("store", "storage", volume.fixed_us, volume.page_us, volume.variation)
    return Series((*steps, store))


def sync_write(link: SyncLink) -> Path:
    """Build the path of a zHyperLink write, which uses the resource "zhyperlink".

    A write of more than `link.max_pages` pages is split into pieces.

    Assumes: the pieces go one after another, since one processor waits for each.
    """
    piece = Stage("store", "zhyperlink", link.fixed_us, link.page_us, link.variation)
    return Chunks(piece, link.max_pages)


def striped(
    write: Path, stripes: int, striped_us: float = 0.0, further_stripe_us: float = 0.0
) -> Path:
    """Spread a write's pages over several volumes, and wait for the last volume to finish.

    Formula: T = e + max over i of [i s + shared (n_1 + ... + n_i) + o + p n_i], where stripe i gets
    n_i pages, s is the start, o and p overlap, and e is `striped_us`. Each stripe after the first
    also waits its turn for `further_stripe_us`.

    >>> from ziolab.hardware import Volume
    >>> from ziolab.paths import striped, volume_write
    >>> from ziolab.paths import mean_time_us
    >>> write = volume_write(Volume(fixed_us=145, page_us=20, start_us=5))
    >>> mean_time_us(write, 4), mean_time_us(striped(write, 4), 4)
    (230.0, 185.0)
    """
    if stripes not in range(1, MAX_STRIPES + 1):
        raise ValueError(f"a data set has 1 to {MAX_STRIPES} stripes, not {stripes}")
    if stripes == 1:
        return write
    further = write
    if further_stripe_us:
        further = Series((Stage("add a stripe", "striping", further_stripe_us, turn="host"), write))
    portions = tuple(Portion(further if n else write, n, stripes) for n in range(stripes))
    labels = tuple(f"stripe {index + 1}" for index in range(stripes))
    return Series((Stage("divide", "striping", striped_us), Parallel(portions, labels)))


def copies(write: Path, count: int, *, parallel: bool = True) -> Path:
    """Write the same pages to each of `count` copies of a log, together or one after the other."""
    if count not in (1, 2):
        raise ValueError(f"a log has 1 or 2 copies, not {count}")
    if count == 1:
        return write
    if parallel:
        return Parallel((write, write), ("copy 1", "copy 2"))
    return Series((Parallel((write,), ("copy 1",)), Parallel((write,), ("copy 2",))))


def if_larger(pages: int, step: Path) -> Path:
    """Take a step only if the request has more than this many pages. It is then run for one page.

    >>> from ziolab.paths import Stage, if_larger, mean_time_us
    >>> second_trip = if_larger(8, Stage("ask for room", "fibre", fixed_us=100))
    >>> mean_time_us(second_trip, 8), mean_time_us(second_trip, 9)
    (0.0, 100.0)
    """
    return Portion(step, pages, _MORE_THAN_ANY_REQUEST_PAGES)


def _fibre(distance_km: float, round_trips: int) -> Stage:
    if not 0 <= distance_km < math.inf:
        raise ValueError(f"distance_km must be finite and not negative, not {distance_km}")
    return Stage("cross the fibre", "fibre", FIBRE_ROUND_TRIP_US_PER_KM * distance_km * round_trips)


def from_a_distant_host(write: Path, distance_km: float) -> Path:
    """Add the fibre between the host and its storage, as the resource "host fibre".

    Formula: the write's time, plus 10 µs for each kilometre.
    Assumes: a write makes one round trip, and a host that writes to the mirror itself reaches it
    by way of the primary's site.

    >>> from ziolab.paths import Stage, mean_time_us
    >>> mean_time_us(from_a_distant_host(Stage("write", "volume", fixed_us=150), 25), 1)
    400.0
    """
    if not distance_km:
        return write
    return Series((replace(_fibre(distance_km, 1), resource="host fibre"), write))


def metro_mirror(write: Path, link: MirrorLink, distance_km: float = 0.0) -> Path:
    """Add Metro Mirror to a write, so that the primary storage copies it to the secondary.

    The copy begins when the write ends, and the primary waits for the secondary's answer. Two
    copies of the log take turns on the resource "mirror link".

    Formula: the write's time, plus the link's fixed time and its time for each page, plus 10 µs for
    each kilometre of each round trip.

    >>> from ziolab.hardware import MirrorLink, Volume
    >>> from ziolab.paths import metro_mirror, volume_write
    >>> from ziolab.paths import mean_time_us
    >>> write = volume_write(Volume(fixed_us=130, page_us=5))
    >>> mean_time_us(metro_mirror(write, MirrorLink(240, 1), distance_km=10), 1)
    476.0
    """
    leg = (
        Stage("forward", "mirror link", page_us=link.page_us, turn="mirror link"),
        _fibre(distance_km, link.round_trips),
        Stage("copy to the secondary", "secondary", link.fixed_us),
    )
    if link.one_trip_pages is not None:
        return Series((write, if_larger(link.one_trip_pages, _fibre(distance_km, 1)), *leg))
    return Series((write, *leg))


def zhyperwrite(write: Path, distance_km: float = 0.0, round_trips: int = 1) -> Path:
    """Add zHyperWrite to a write, so that the host writes to both sites at once.

    The host waits for both writes. No new parameter is needed, because the write to the secondary
    costs the same as that to the primary, plus the delay of the fibre.

    >>> from ziolab.hardware import Volume
    >>> from ziolab.paths import volume_write, zhyperwrite
    >>> from ziolab.paths import mean_time_us
    >>> write = volume_write(Volume(fixed_us=125, page_us=5, start_us=5))
    >>> mean_time_us(zhyperwrite(write, distance_km=10), 1)
    240.0
    """
    remote = Series((write, _fibre(distance_km, round_trips)))
    return Parallel((write, remote), ("primary", "secondary"))


def spinning(request: Path) -> Path:
    """Make a processor spin for the whole of a request. Its time counts as the resource "spin"."""
    return Holding("spin", request)


def with_fallback(synchronous: Path, ordinary: Path, sync_share: float) -> Path:
    """Send a fraction `sync_share` of requests over zHyperLink, and the others over FICON.

    Assumes: a request that falls back to FICON loses no time on the failed attempt, and all its
    copies fall back together.
    """
    return synchronous if sync_share == 1 else Either(sync_share, synchronous, ordinary)
