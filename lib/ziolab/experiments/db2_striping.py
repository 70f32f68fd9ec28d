"""IBM's tests of a Db2 log on one volume and on four, with a DS8800 (note swg27045811)."""

import numpy as np
from numpy.typing import NDArray

from ziolab.hardware import PAGE_BYTES, Link, Storage, Volume
from ziolab.inference import Parameter, Values
from ziolab.paths import (
    LogLayout,
    Path,
    Series,
    Stage,
    log_write,
    mean_time_us,
    striped,
    time_quantiles_us,
    volume_write,
)

__all__ = [
    "FULL_WRITE_PAGES",
    "PARAMETERS",
    "STRIPES",
    "break_even_pages",
    "commit_ratios",
    "commit_us",
    "contended_write",
    "penalty_us",
    "volume",
    "write",
    "write_us",
]

STRIPES = 4
FULL_WRITE_PAGES = 128

PARAMETERS = (
    Parameter("overhead_us", "µs", "fitted", 150, 50, 400, "Fixed time of one write"),
    Parameter("page_us", "µs/page", "fitted", 19, 5, 40, "Time for each page"),
    Parameter("host_us", "µs", "fitted", 200, 0, 1000, "The rest of a commit"),
    Parameter("start_us", "µs", "fitted", 30, 0, 150, "Starting one I/O, in turn"),
    Parameter("striped_us", "µs", "fitted", 20, 0, 200, "Fixed cost of being striped"),
    # One 8 Gb link; at best two, and at worst one that is half taken by other work.
    Parameter("shared_mb_per_s", "MB/s", "assumed", 800, 400, 1600, "Speed of the shared link"),
    Parameter("variation", "ratio", "assumed", 0.1, 0, 0.3, "Spread of write times"),
)


def volume(values: Values) -> Volume:
    """The DS8800 volume. The start is a part of the overhead, and the link of the time a page.

    >>> from ziolab.experiments.db2_striping import volume
    >>> volume({"overhead_us": 150, "page_us": 20, "start_us": 50, "striped_us": 40,
    ...         "shared_mb_per_s": 1024, "variation": 0})
    Volume(fixed_us=100, page_us=16.0, start_us=50, shared_page_us=4.0, striped_us=40, variation=0)
    """
    start_us = min(values["start_us"], values["overhead_us"])
    link_us = Link(values["shared_mb_per_s"]).transfer_us(PAGE_BYTES)
    shared_page_us = min(link_us, values["page_us"])
    return Volume(
        fixed_us=values["overhead_us"] - start_us,
        page_us=values["page_us"] - shared_page_us,
        start_us=start_us,
        shared_page_us=shared_page_us,
        striped_us=values["striped_us"],
        variation=values["variation"],
    )


def write(values: Values, stripes: int, copies: int = 1) -> Path:
    """One write of the log. The note does not say how many copies it kept."""
    return log_write(LogLayout(stripes=stripes, copies=copies), Storage(volume(values)))


def write_us(values: Values, pages: float, stripes: int, copies: int = 1) -> float:
    """Mean time of a write to quiet disks."""
    return mean_time_us(write(values, stripes, copies), pages)


def commit_us(values: Values, pages: float, stripes: int, copies: int = 1) -> float:
    """Mean time of a commit to quiet disks. Assumes: one write, which it shares with no other."""
    return values["host_us"] + write_us(values, pages, stripes, copies)


def penalty_us(values: Values, pages: float, stripes: int, copies: int = 1) -> float:
    """What striping adds to a write. A delay that all the stripes share leaves it unchanged."""
    return write_us(values, pages, stripes, copies) - write_us(values, pages, 1, copies)


def contended_write(values: Values, stripes: int, delay_us: float, *, independent: bool) -> Path:
    """A write held up by other work: once for all the stripes, or at each stripe separately.

    Assumes: the delay's standard deviation equals its mean, as for a wait in a simple queue.
    """
    delay = Stage("wait for other work", "contention", delay_us, variation=1)
    if not independent:
        return Series((write(values, stripes), delay))
    delayed = Series((volume_write(volume(values)), delay))
    return striped(delayed, stripes, values["striped_us"])


def commit_ratios(values: Values, stripes: int) -> NDArray[np.float64]:
    """Striped commit time over unstriped. Entry n is for n pages, up to a full write."""
    plain_us, striped_us = (
        values["host_us"] + time_quantiles_us(write(values, count), FULL_WRITE_PAGES).mean(axis=1)
        for count in (1, stripes)
    )
    return np.concatenate([[1.0], striped_us[1:] / plain_us[1:]])


def break_even_pages(values: Values, stripes: int) -> int:
    """The size from which striping shortens every write; past a full write if there is none."""
    return int(np.flatnonzero(commit_ratios(values, stripes) >= 1)[-1]) + 1
