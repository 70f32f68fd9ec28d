"""SAS's tests of CCW and zHPF channel programs, on a z196 with a DS8800 (paper SAS1715-2015)."""

from dataclasses import dataclass
from typing import ClassVar

from ziolab.experiments.setups import Setup
from ziolab.hardware import Channel, Link
from ziolab.inference import Parameter, Values
from ziolab.model import Machine, Product
from ziolab.model.names import check_names
from ziolab.paths import channel_read, demands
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

#: The two protocols, each with the name to print for it.
PROTOCOLS = {"ccw": "CCW", "zhpf": "zHPF"}
#: The link of each of the paper's channels.
LINK = Link(rate_mb_per_s=800)
#: The number of channels in the load tests.
CHANNELS = 2
#: The larger block size, which the paper calls 27K.
BLOCK_BYTES = 27648
#: The smaller block size, which the paper calls 6K.
SMALL_BLOCK_BYTES = 6144

#: The fitted times of the channel's processor, for each I/O and each block, under each protocol.
COSTS = tuple(
    Parameter(f"{key}_{part}_us", "µs", "fitted", 10, 0, 200, f"{name} channel time {meaning}")
    for key, name in PROTOCOLS.items()
    for part, meaning in (("io", "per I/O"), ("block", "per 27K block"))
)
#: The fitted times that a read in a load test spends outside the channel.
DELAYS = (
    Parameter("ccw_delay_us", "µs", "fitted", 200, 0, 1000, "CCW read time outside the channel"),
    Parameter("zhpf_delay_us", "µs", "fitted", 200, 0, 1000, "zHPF read time outside the channel"),
    Parameter("think_us", "µs", "fitted", 50, 0, 1000, "A stream's pause between reads"),
)
#: The parameters that the paper does not give, and that its load tests cannot fix.
ASSUMPTIONS = (
    Parameter("random_visits", "", "assumed", 1, 0.5, 2, "Random visits to each page"),
    Parameter("ios_per_update", "", "assumed", 2, 1, 3, "I/Os needed to update one page"),
    # The paper states 3 for Table 6 only.
    Parameter("sequential_pages", "", "assumed", 3, 1, 10, "Pages per sequential read"),
    # Both load tests used one block size, so nothing that calibrates says where in 0 to 1 this is.
    Parameter("byte_share", "", "assumed", 0.5, 0, 1, "Share of a block's cost due to its length"),
)
#: All the study's parameters.
PARAMETERS = (*COSTS, *DELAYS, *ASSUMPTIONS)
_NAMES = [each.name for each in PARAMETERS]


@dataclass(frozen=True)
class LoadTest:
    """A test in which several streams share a few channels, each with one read at a time."""

    streams: int
    blocks_per_io: int
    block_bytes: int = BLOCK_BYTES
    channels: int = CHANNELS
    volumes: int = 1
    link: Link = LINK

    def mb_per_s(self, result: StreamsResult) -> float:
        """Return the data rate of each channel, as the RMF monitor would report it."""
        return result.requests_per_s * self.blocks_per_io * self.block_bytes / self.channels / 1e6


@dataclass(frozen=True)
class Job:
    """One job that runs alone, and reads or writes a member (a table) of a SAS library."""

    pattern: str
    member: str
    page_bytes: float
    pages: int


#: The paper's two load tests, by the table that reports each.
LOAD_TESTS = {
    "table6": LoadTest(streams=8, blocks_per_io=3),
    "table7": LoadTest(streams=64, blocks_per_io=1, volumes=8),
}
#: The paper's six timed jobs: three patterns of access to each of two tables.
JOBS = {
    f"{member}-{pattern.replace(' ', '-')}": Job(pattern, member, page_bytes, pages)
    for pattern in ("sequential read", "random read", "random write")
    for member, page_bytes, pages in (("tall", 27648, 240176), ("wide", 55296, 147061))
}


def channel(values: Values, protocol: str, block_bytes: int = BLOCK_BYTES) -> Channel:
    """Return the costs of a protocol to the channel's processor, for blocks of this size.

    Formula: a block of B bytes costs b (1 - s + s B / 27648). Here b is the cost of a 27K block,
    and s is `byte_share`, the fraction of that cost that grows with the block's length.

    >>> from ziolab.experiments.sas_zhpf import channel
    >>> channel({"ccw_io_us": 28, "ccw_block_us": 32, "byte_share": 0.5}, "ccw", 13824)
    Channel(per_io_us=28, per_command_us=24.0)
    """
    check_names(values, _NAMES)
    if protocol not in PROTOCOLS or block_bytes <= 0:
        raise ValueError(f"need a positive block size and a protocol from {', '.join(PROTOCOLS)}")
    scale = 1 + values["byte_share"] * (block_bytes / BLOCK_BYTES - 1)
    return Channel(values[f"{protocol}_io_us"], values[f"{protocol}_block_us"] * scale)


def under_load(values: Values, protocol: str, test: LoadTest) -> StreamsResult:
    """Solve a load test, in which cached reads queue for the channels' processors and links."""
    costs = channel(values, protocol, test.block_bytes)
    read = channel_read(costs, test.link, test.block_bytes, values[f"{protocol}_delay_us"])
    queues = {"channel processor": test.channels, "link": test.channels}
    return solve_streams(read, test.blocks_per_io, test.streams, queues, values["think_us"])


def channel_time_s(values: Values, protocol: str, job: Job, block_bytes: int) -> float:
    """Return the total time that a job's I/Os spend in the channel's processor and on its link.

    Assumes: the job waits for each I/O; a write costs the channel what a read does; and a page
    keeps its size at any block size, unless it must grow to hold one block.
    """
    return sum(_times_s(values, protocol, job, block_bytes, LINK))


def _times_s(values: Values, protocol: str, job: Job, block_bytes: int, link: Link) -> list[float]:
    """Return a job's total time in the channel's processor, and its total time on the link."""
    page_bytes = max(job.page_bytes, block_bytes)
    pages = job.pages * job.page_bytes / page_bytes
    pages_per_io, moves_per_page = {
        "sequential read": (values["sequential_pages"], 1.0),
        "random read": (1.0, values["random_visits"]),
        "random write": (1.0, values["random_visits"] * values["ios_per_update"]),
        "counted": (1.0, 1.0),
    }[job.pattern]
    one_io = channel_read(channel(values, protocol, block_bytes), link, block_bytes)
    needs = demands(one_io, pages_per_io * page_bytes / block_bytes)
    ios = pages * moves_per_page / pages_per_io
    return [ios * needs[part].time_us / 1e6 for part in ("channel processor", "link")]


def elapsed_s(
    values: Values, protocol: str, job: Job, block_bytes: int, measured_ccw_s: float
) -> float:
    """Predict a job's elapsed time, from the time measured with CCW programs and 27K blocks.

    Assumes: only the job's time in the channel changes.
    """
    elsewhere_s = measured_ccw_s - channel_time_s(values, "ccw", job, BLOCK_BYTES)
    return elsewhere_s + channel_time_s(values, protocol, job, block_bytes)


@dataclass(frozen=True, kw_only=True)
class LoadRun:
    """A load test under one protocol, as the chapter's model is given it."""

    protocol: str
    load: LoadTest

    kind: ClassVar = "load"
    outputs: ClassVar = ("reads_per_s", "response_us", "processor_share", "link_share")
    signed: ClassVar = ()

    def __str__(self) -> str:
        return (
            f"the load test of {self.load.streams} streams of {self.load.blocks_per_io}-block "
            f"reads with {PROTOCOLS[self.protocol]}"
        )


@dataclass(frozen=True, kw_only=True)
class JobRun:
    """A job under one protocol and block size, as the chapter's model is given it.

    The job took `measured_s` with `measured_protocol` and blocks of `measured_block_bytes`. A job
    whose pattern is "counted" makes one I/O for each of its pages.
    """

    job: Job
    protocol: str
    block_bytes: int
    measured_s: float
    measured_protocol: str = "ccw"
    measured_block_bytes: int = BLOCK_BYTES
    link: Link = LINK

    kind: ClassVar = "job"
    outputs: ClassVar = ("elapsed_s", "processor_s", "link_s")
    signed: ClassVar = ("elapsed_s",)  # A job may be typed with more I/Os than its time allows.

    def __str__(self) -> str:
        return (
            f"the test of the {self.job.member} {self.job.pattern} job, with "
            f"{PROTOCOLS[self.protocol]} and blocks of {self.block_bytes:,} bytes"
        )


def library_model(values: Values, test: LoadRun | JobRun) -> dict[str, float]:
    """Run a test with the library's paths. As shipped, the chapter's model gives the same."""
    if isinstance(test, LoadRun):
        result = under_load(values, test.protocol, test.load)
        return {
            "reads_per_s": result.requests_per_s / test.load.channels,
            "response_us": result.response_us,
            "processor_share": result.busy_share["channel processor"],
            "link_share": result.busy_share["link"],
        }
    before_s, after_s = (
        _times_s(values, protocol, test.job, size, test.link)
        for protocol, size in (
            (test.measured_protocol, test.measured_block_bytes),
            (test.protocol, test.block_bytes),
        )
    )
    elapsed = test.measured_s - sum(before_s) + sum(after_s)
    return dict(zip(test.outputs, (elapsed, *after_s), strict=True))


def plain_values(values: Values, _: LoadRun | JobRun) -> dict[str, float]:
    return {name: values[name] for name in _NAMES}


def _joint_figures(machine: Machine, _: Product, __: Values) -> dict[str, float]:
    """Model CCW's extra cost, assuming that a SAS block costs the same as a track of a log."""
    extra = machine.storage.ccw_extra
    assert extra is not None
    return {
        f"sas-zhpf.{table}.ccw-extra": extra.per_io_us + extra.per_command_us * test.blocks_per_io
        for table, test in LOAD_TESTS.items()
    }


#: The test as the joint fit runs it, on the shared model of its machine.
JOINT_SETUP = Setup(source="sas-zhpf", machine="z196-ds8800", product="db2", measure=_joint_figures)
