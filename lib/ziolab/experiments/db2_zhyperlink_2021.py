"""IBM's 2021 test: Db2 threads that insert and commit, with dual logs on zHPF or zHyperLink."""

from dataclasses import dataclass
from typing import ClassVar

from ziolab.experiments import zhyperlink
from ziolab.experiments.setups import Setup, fall_percent
from ziolab.experiments.symbols import workload_values
from ziolab.inference import Parameter, Values
from ziolab.model import Machine, Product, run_log
from ziolab.model.names import check_short_names
from ziolab.paths import LogLayout, Path
from ziolab.solvers import ClosedLoad, LogResult

__all__ = ["PARAMETERS", "ROWS_PER_COMMIT", "THREADS", "Run", "inserting_threads", "run"]


STUDY = "db2-zhyperlink-2021"
#: The number of inserting threads.
THREADS = 50
#: The number of rows that a thread inserts before each commit.
ROWS_PER_COMMIT = 10
_COMMITS = 10_000

WORKLOAD_PARAMETERS = (
    Parameter("row_us", "µs", "assumed", 80, 20, 300, "Time to insert one row"),
    Parameter("row_bytes", "bytes", "assumed", 300, 100, 1000, "Bytes logged per row"),
)
#: The study's parameters: those of a log write, and those of the workload.
PARAMETERS = (*zhyperlink.WRITE_PARAMETERS, *WORKLOAD_PARAMETERS)


@dataclass(frozen=True)
class Run:
    """The result of one run, in the article's terms.

    `log_wait_us` is a transaction's wait for the log, which Db2's accounting reports as a class 3
    wait. `latency_us` is the whole time of a transaction.
    """

    path: Path
    log: LogResult
    log_wait_us: float
    latency_us: float

    @property
    def log_share(self) -> float:
        """The fraction of a transaction's time that is spent waiting for the log."""
        return self.log_wait_us / self.latency_us

    @property
    def spin_engines(self) -> float:
        """The mean number of processors that are spinning for zHyperLink writes."""
        return self.log.spin_engines(self.path)


def inserting_threads(
    values: Values, threads: int = THREADS, rows: int = ROWS_PER_COMMIT
) -> ClosedLoad:
    """Build a load of threads that insert `rows` rows and commit, without ever pausing.

    Assumes: a row takes the same time however many threads are running.
    """
    check_short_names(values, zhyperlink.SHORT_NAMES)
    return ClosedLoad(threads, rows * values["row_us"], rows * values["row_bytes"])


def run(
    values: Values, layout: LogLayout, threads: int = THREADS, rows: int = ROWS_PER_COMMIT
) -> Run:
    """Simulate the inserting threads with one layout of the log.

    The time to suspend and resume a thread counts as log wait, but it does not delay any write.
    """
    machine, db2 = zhyperlink.machine(values), zhyperlink.product(values)
    found = run_log(
        machine, db2, layout, inserting_threads(values, threads, rows), commits=_COMMITS
    )
    wait_us = found.commit_wait_us
    return Run(found.logger.writer.path, found.log, wait_us, rows * values["row_us"] + wait_us)


@dataclass(frozen=True, kw_only=True)
class InsertTest:
    """The inserting threads on one layout of the log, as the chapter's model is given them."""

    layout: LogLayout
    threads: int = THREADS
    rows: int = ROWS_PER_COMMIT

    outputs: ClassVar = (
        *("log_wait_us", "latency_us", "commits_per_s", "commits_per_write", "spin_engines"),
    )
    signed: ClassVar = ("spin_engines",)

    def __str__(self) -> str:
        return f"the {self.threads}-thread test on {zhyperlink.in_words(self.layout)}"


def library_model(values: Values, test: InsertTest) -> dict[str, float]:
    """Run a test with `ziolab.model`. As shipped, the chapter's model gives the same."""
    found = run(values, test.layout, test.threads, test.rows)
    return {
        "log_wait_us": found.log_wait_us,
        "latency_us": found.latency_us,
        "commits_per_s": found.log.commits_per_s,
        "commits_per_write": found.log.commits_per_write,
        "spin_engines": found.spin_engines,
    }


def plain_values(values: Values, test: InsertTest) -> dict[str, float]:
    workload = {each.name: values[each.name] for each in WORKLOAD_PARAMETERS}
    return zhyperlink.plain_write_values(values, test.layout) | workload


def _joint_figures(machine: Machine, db2: Product, values: Values) -> dict[str, float]:
    load = inserting_threads(workload_values(STUDY, WORKLOAD_PARAMETERS, values))
    waits_us = (
        run_log(machine, db2, log, load).commit_wait_us
        for log in (zhyperlink.ZHPF, zhyperlink.ZHYPERLINK)
    )
    return {f"{STUDY}.result.log-wait-reduction": fall_percent(*waits_us)}


#: The test as the joint fit runs it, on the shared model of its machine.
JOINT_SETUP = Setup(source=STUDY, machine=zhyperlink.MACHINE, product="db2", measure=_joint_figures)
