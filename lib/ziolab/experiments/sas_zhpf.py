"""SAS's tests of CCW and zHPF channel programs, on a z196 with a DS8800 (paper SAS1715-2015)."""

from dataclasses import dataclass

from ziolab.hardware import Channel, Link
from ziolab.inference import Parameter, Values
from ziolab.paths import channel_read, mean_time_us
from ziolab.solvers import StreamsResult, solve_streams

__all__ = [
    "ASSUMPTIONS",
    "BLOCK_BYTES",
    "CHANNELS",
    "COSTS",
    "DELAYS",
    "JOBS",
    "LINK",
    "LOAD_TESTS",
    "PARAMETERS",
    "PROTOCOLS",
    "SMALL_BLOCK_BYTES",
    "Job",
    "LoadTest",
    "channel",
    "channel_time_s",
    "elapsed_s",
    "under_load",
]

PROTOCOLS = {"ccw": "CCW", "zhpf": "zHPF"}
LINK = Link(rate_mb_per_s=800)
CHANNELS = 2
BLOCK_BYTES = 27648
SMALL_BLOCK_BYTES = 6144

COSTS = tuple(
    Parameter(f"{key}_{part}_us", "µs", "fitted", 10, 0, 200, f"{name} channel time {meaning}")
    for key, name in PROTOCOLS.items()
    for part, meaning in (("io", "per I/O"), ("block", "per 27K block"))
)
DELAYS = (
    Parameter("ccw_delay_us", "µs", "fitted", 200, 0, 1000, "Rest of a CCW read, under load"),
    Parameter("zhpf_delay_us", "µs", "fitted", 200, 0, 1000, "Rest of a zHPF read, under load"),
    Parameter("think_us", "µs", "fitted", 50, 0, 1000, "A stream's pause between reads"),
)
ASSUMPTIONS = (
    Parameter("random_visits", "", "assumed", 1, 0.5, 2, "Random visits to each page"),
    Parameter("ios_per_update", "", "assumed", 2, 1, 3, "I/Os to update a page"),
    # The paper states 3 for Table 6 only.
    Parameter("sequential_pages", "", "assumed", 3, 1, 10, "Pages in a sequential read"),
    # Both load tests used one block size, so nothing that calibrates says where in 0 to 1 this is.
    Parameter("byte_share", "", "assumed", 0.5, 0, 1, "Share of a block's cost due to its length"),
)
PARAMETERS = (*COSTS, *DELAYS, *ASSUMPTIONS)


@dataclass(frozen=True)
class LoadTest:
    """Streams that each keep one read going, over a few shared channels."""

    streams: int
    blocks_per_io: int
    block_bytes: int = BLOCK_BYTES
    channels: int = CHANNELS
    volumes: int = 1
    link: Link = LINK

    def mb_per_s(self, result: StreamsResult) -> float:
        """The data rate of each channel, as RMF reports it."""
        return result.requests_per_s * self.blocks_per_io * self.block_bytes / self.channels / 1e6


@dataclass(frozen=True)
class Job:
    """One job alone, working through a member (a table) of a SAS library."""

    pattern: str
    member: str
    page_bytes: int
    pages: int


LOAD_TESTS = {
    "table6": LoadTest(streams=8, blocks_per_io=3),
    "table7": LoadTest(streams=64, blocks_per_io=1, volumes=8),
}
JOBS = {
    f"{member}-{pattern.replace(' ', '-')}": Job(pattern, member, page_bytes, pages)
    for pattern in ("sequential read", "random read", "random write")
    for member, page_bytes, pages in (("tall", 27648, 240176), ("wide", 55296, 147061))
}


def channel(values: Values, protocol: str, block_bytes: int = BLOCK_BYTES) -> Channel:
    """What a protocol costs the channel's processor, for blocks of this size.

    Formula: b(B) = b (1 - s + s B / 27648), where s is the share of b that grows with length.

    >>> from ziolab.experiments.sas_zhpf import channel
    >>> channel({"ccw_io_us": 28, "ccw_block_us": 32, "byte_share": 0.5}, "ccw", 13824)
    Channel(per_io_us=28, per_command_us=24.0)
    """
    if protocol not in PROTOCOLS or block_bytes <= 0:
        raise ValueError(f"need a positive block size and a protocol from {', '.join(PROTOCOLS)}")
    scale = 1 + values["byte_share"] * (block_bytes / BLOCK_BYTES - 1)
    return Channel(values[f"{protocol}_io_us"], values[f"{protocol}_block_us"] * scale)


def under_load(values: Values, protocol: str, test: LoadTest) -> StreamsResult:
    """Reads from the storage cache that queue for the channels' processors and links."""
    costs = channel(values, protocol, test.block_bytes)
    read = channel_read(costs, test.link, test.block_bytes, values[f"{protocol}_delay_us"])
    queues = {"channel processor": test.channels, "link": test.channels}
    return solve_streams(read, test.blocks_per_io, test.streams, queues, values["think_us"])


def channel_time_s(values: Values, protocol: str, job: Job, block_bytes: int) -> float:
    """The time that a job's I/Os spend in the channel's processor and on its link.

    Assumes: the job waits for each I/O; a write costs the channel what a read does; and a page
    keeps its size at any block size, unless it must grow to hold one block.
    """
    page_bytes = max(job.page_bytes, block_bytes)
    pages = job.pages * job.page_bytes / page_bytes
    pages_per_io, moves_per_page = {
        "sequential read": (values["sequential_pages"], 1.0),
        "random read": (1.0, values["random_visits"]),
        "random write": (1.0, values["random_visits"] * values["ios_per_update"]),
    }[job.pattern]
    one_io = channel_read(channel(values, protocol, block_bytes), LINK, block_bytes)
    io_us = mean_time_us(one_io, pages_per_io * page_bytes / block_bytes)
    return pages * moves_per_page / pages_per_io * io_us / 1e6


def elapsed_s(
    values: Values, protocol: str, job: Job, block_bytes: int, measured_ccw_s: float
) -> float:
    """A job's elapsed time, given what it took with CCW programs and 27K blocks.

    Assumes: only its channel time changes.
    """
    elsewhere_s = measured_ccw_s - channel_time_s(values, "ccw", job, BLOCK_BYTES)
    return elsewhere_s + channel_time_s(values, protocol, job, block_bytes)
