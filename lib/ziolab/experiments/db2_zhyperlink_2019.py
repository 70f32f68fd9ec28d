"""IBM's 2019 tests: the CPU cost of zHyperLink reads, and inserts that split index pages."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import ClassVar

from ziolab.experiments import zhyperlink
from ziolab.experiments.setups import Setup, rise_percent
from ziolab.experiments.symbols import workload_values
from ziolab.hardware import PAGE_BYTES, spin_cost_us
from ziolab.inference import Parameter, Values
from ziolab.model import Logger, Machine, Product, build_logger
from ziolab.paths import LogLayout
from ziolab.paths.times import TimeTable, binned
from ziolab.solvers import ClosedLoad, LatchResult, LogWriter, solve_latch

__all__ = [
    "INDEXES",
    "INSERT_PARAMETERS",
    "LARGE_POOL_GB",
    "MEMBERS",
    "PARAMETERS",
    "READ_PARAMETERS",
    "SMALL_POOL_GB",
    "THREADS",
    "ReadBill",
    "ReadEffect",
    "break_even_speed",
    "inserts",
    "read_bill",
    "reads",
]

STUDY = "db2-zhyperlink-2019"
#: The size of Db2's buffer pool in the read test with the larger pool.
LARGE_POOL_GB = 70
#: The size of Db2's buffer pool in the read test with the smaller pool.
SMALL_POOL_GB = 10
#: The total number of threads in the insert test.
THREADS = 100
#: The number of Db2 systems that share the data in the insert test.
MEMBERS = 2
#: The number of indexes on the table in the insert test.
INDEXES = 3
_WORK_US = 1000.0  # reads are counted for each millisecond of other work at full speed
_QUANTILES = 8

#: The parameters of the read tests.
READ_PARAMETERS = (
    Parameter(
        "reads_per_ms",
        "1/ms",
        "fitted",
        5,
        0.1,
        100,
        "Reads per ms of other CPU time, with a 70 GB buffer pool",
    ),
    # The square-root rule of thumb for caches. The range was chosen with both results in view.
    Parameter(
        "miss_exponent",
        "",
        "assumed",
        0.5,
        0.3,
        0.7,
        "How fast reads fall as the buffer pool grows",
    ),
    Parameter(
        "hit_ratio", "ratio", "assumed", 0.8, 0.5, 0.95, "Share of reads found in the storage cache"
    ),
    zhyperlink.SYNC_READ,
    zhyperlink.ZHPF_READ,
    Parameter("miss_us", "µs", "assumed", 500, 250, 5000, "Time of a read from flash or disk"),
    zhyperlink.SAVED_CPU,
    Parameter("read_cpu_us", "µs", "assumed", 5, 2, 10, "CPU time of any read"),
)
WORKLOAD_PARAMETERS = (
    Parameter("work_us", "µs", "assumed", 800, 200, 3000, "Time of a transaction's own work"),
    # Three indexes, a few hundred keys to a page, and one to a hundred rows a commit.
    Parameter("splits", "", "assumed", 0.15, 0.01, 1, "Index page splits per transaction"),
    Parameter(
        "split_us", "µs", "assumed", 100, 20, 300, "Time under the latch, apart from the log write"
    ),
)
#: The parameters of the insert test: those of a log write, and those of the workload.
INSERT_PARAMETERS = (*zhyperlink.WRITE_PARAMETERS, *WORKLOAD_PARAMETERS)
#: All the study's parameters.
PARAMETERS = (*READ_PARAMETERS, *INSERT_PARAMETERS)


@dataclass(frozen=True)
class ReadEffect:
    """The changes that zHyperLink reads cause, as percentages of the same work with zHPF."""

    cpu_rise_percent: float
    elapsed_cut_percent: float


def reads(values: Values, pool_gb: float, engine_speed: float = 1.0) -> ReadEffect:
    """Predict the change in CPU and elapsed time if reads that hit the storage cache spin.

    Formula: reads = r (pool / 70)^-a, and each hit costs spin - saved / speed more CPU.
    Assumes: the hit ratio is the same at any pool size, a miss loses no time on the attempt, and
    a transaction waits for nothing but its reads.
    """
    zhyperlink.check_read_values(values)
    if not (pool_gb > 0 and 0 <= values["hit_ratio"] <= 1):
        raise ValueError("need pool_gb above 0 and a hit_ratio from 0 to 1")
    count = values["reads_per_ms"] * (pool_gb / LARGE_POOL_GB) ** -values["miss_exponent"]
    hits = count * values["hit_ratio"]
    extra_us = hits * spin_cost_us(values["sync_read_us"], values["saved_cpu_us"], engine_speed)
    cpu_us = (_WORK_US + count * (values["read_cpu_us"] + values["saved_cpu_us"])) / engine_speed
    hit_wait_us = hits * values["zhpf_read_us"]
    elapsed_us = cpu_us + hit_wait_us + (count - hits) * values["miss_us"]
    return ReadEffect(100 * extra_us / cpu_us, 100 * (hit_wait_us - extra_us) / elapsed_us)


@dataclass(frozen=True, kw_only=True)
class ReadBill:
    """The waiting that zHyperLink saves and the processors that it costs, at one rate of reads.

    The two waits are means over all reads, including those that miss the storage cache.
    `extra_engines` is the number of general processors spent on spinning, less those saved on
    interrupts and dispatches. If it is negative, zHyperLink saves processor time.
    """

    zhpf_wait_us: float
    zhyperlink_wait_us: float
    wait_saved_s_per_s: float
    spin_engines: float
    extra_engines: float


def read_bill(values: Values, reads_per_s: float, engine_speed: float = 1.0) -> ReadBill:
    """Compute the wait saved and the processors spent if reads that hit the storage cache spin.

    Formula: with H hits a second, H (zHPF read - spin) of waiting is saved each second, and H (spin
    - saved / speed) more processors are busy.
    Assumes: every hit can use zHyperLink, a miss loses no time on the attempt, and the links have
    spare capacity.
    Source: the utilisation law.

    >>> from ziolab.experiments.db2_zhyperlink_2019 import read_bill
    >>> times = {"zhpf_read_us": 150, "sync_read_us": 20, "miss_us": 500, "saved_cpu_us": 6}
    >>> bill = read_bill({**times, "hit_ratio": 0.85}, reads_per_s=40_000)
    >>> round(bill.wait_saved_s_per_s, 2), round(bill.extra_engines, 3)
    (4.42, 0.476)
    """
    zhyperlink.check_read_values(values)
    hit_ratio, spin_us, zhpf_us = (values[k] for k in ("hit_ratio", "sync_read_us", "zhpf_read_us"))
    if not (reads_per_s >= 0 and 0 <= hit_ratio <= 1):
        raise ValueError("need reads_per_s of 0 or more, and a hit_ratio from 0 to 1")
    hits_per_us = reads_per_s * hit_ratio / 1e6
    miss_wait_us = (1 - hit_ratio) * values["miss_us"]
    return ReadBill(
        zhpf_wait_us=hit_ratio * zhpf_us + miss_wait_us,
        zhyperlink_wait_us=hit_ratio * spin_us + miss_wait_us,
        wait_saved_s_per_s=hits_per_us * (zhpf_us - spin_us),
        spin_engines=hits_per_us * spin_us,
        extra_engines=hits_per_us * spin_cost_us(spin_us, values["saved_cpu_us"], engine_speed),
    )


def break_even_speed(values: Values) -> float:
    """Return the engine speed, as a fraction of full speed, below which spinning saves CPU.

    >>> from ziolab.experiments.db2_zhyperlink_2019 import break_even_speed
    >>> break_even_speed({"saved_cpu_us": 5, "sync_read_us": 20})
    0.25
    """
    zhyperlink.check_read_values(values)
    return values["saved_cpu_us"] / values["sync_read_us"]


class CoarseWriter(LogWriter):
    """A log writer with fewer possible service times, but the same mean.

    This saves time, because `solve_latch` solves the Markov chain many times.
    """

    @cached_property
    def chain_times(self) -> TimeTable:
        fine = self.busy_times
        if fine.chances is None:
            return TimeTable(fine.in_slices(_QUANTILES))
        return binned(fine.times_us, fine.chances, bits=2)  # Slices would hide a rare fall-back.


def inserts(values: Values, layout: LogLayout, threads: int = THREADS) -> LatchResult:
    """Solve the insert test for one of the two Db2 members.

    The member has half of the threads, its own log, and one latch for each index.

    Assumes: each commit and each index split writes one page of log and waits for it, and the
    members do not delay each other.
    """
    if threads < MEMBERS:
        raise ValueError(f"each of the {MEMBERS} members needs a thread, and there are {threads}")
    logger = build_logger(zhyperlink.machine(values), zhyperlink.product(values), layout)
    return splitting_threads(logger, values, threads)


def splitting_threads(logger: Logger, values: Values, threads: int = THREADS) -> LatchResult:
    """Solve the insert test on any logger.

    The write cache is left out, because the test's one-page writes are far too few to fill it.
    """
    return solve_latch(
        CoarseWriter(logger.writer.path, logger.writer.overhead_us, logger.writer.max_pages),
        ClosedLoad(threads // MEMBERS, values["work_us"] + logger.host_us, PAGE_BYTES),
        holds_per_transaction=values["splits"],
        work_under_latch_us=values["split_us"] + logger.host_us,
        latches=INDEXES,
    )


@dataclass(frozen=True, kw_only=True)
class ReadTest:
    """The read test, as the chapter's model is given it. The rate matters only for the engines."""

    pool_gb: float
    engine_speed: float = 1.0
    reads_per_s: float = 0.0

    kind: ClassVar = "reads"
    outputs: ClassVar[tuple[str, ...]] = (
        *("cpu_rise_percent", "elapsed_cut_percent", "extra_cpu_us", "zhpf_wait_us"),
        *("zhyperlink_wait_us", "wait_saved_s_per_s", "spin_engines", "extra_engines"),
    )
    signed: ClassVar = outputs

    def __str__(self) -> str:
        return f"the test of reads with {self.pool_gb:g} GB of buffer pools"


@dataclass(frozen=True, kw_only=True)
class InsertTest:
    """The insert test on one layout of the log. The `threads` are those of both members."""

    layout: LogLayout
    threads: int = THREADS

    kind: ClassVar = "inserts"
    outputs: ClassVar = ("transactions_per_s", "log_wait_us", "hold_us", "latch_share")
    signed: ClassVar = ("latch_share",)

    def __str__(self) -> str:
        return f"the test of inserts on {zhyperlink.in_words(self.layout)}"


def library_model(values: Values, test: ReadTest | InsertTest) -> dict[str, float]:
    """Run a test with `ziolab.model`. As shipped, the chapter's model gives the same."""
    if isinstance(test, ReadTest):
        speed = test.engine_speed
        extra_us = spin_cost_us(values["sync_read_us"], values["saved_cpu_us"], speed)
        effect, bill = (
            reads(values, test.pool_gb, speed),
            read_bill(values, test.reads_per_s, speed),
        )
        return asdict(effect) | asdict(bill) | {"extra_cpu_us": extra_us}
    found = inserts(values, test.layout, test.threads)
    return {
        "transactions_per_s": found.transactions_per_s,
        "log_wait_us": found.hold_us - values["split_us"],
        "hold_us": found.hold_us,
        "latch_share": found.latch_busy_share,
    }


def plain_values(values: Values, test: ReadTest | InsertTest) -> dict[str, float]:
    plain = {each.name: values[each.name] for each in (*READ_PARAMETERS, *WORKLOAD_PARAMETERS)}
    if isinstance(test, InsertTest):
        plain |= zhyperlink.plain_write_values(values, test.layout)
    return plain


def _joint_figures(machine: Machine, db2: Product, values: Values) -> dict[str, float]:
    workload = workload_values(STUDY, WORKLOAD_PARAMETERS, values)
    before, after = (
        splitting_threads(build_logger(machine, db2, layout), workload)
        for layout in (zhyperlink.ZHPF, zhyperlink.ZHYPERLINK_IN_TURN)
    )
    gain_percent = rise_percent(before.transactions_per_s, after.transactions_per_s)
    return {f"{STUDY}.insert.throughput-gain": gain_percent}


#: The test as the joint fit runs it, on the shared model of its machine.
JOINT_SETUP = Setup(source=STUDY, machine=zhyperlink.MACHINE, product="db2", measure=_joint_figures)
