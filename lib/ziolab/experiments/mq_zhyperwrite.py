"""The MQ report's test: tasks that put, commit, get and commit, on a z14 with a DS8870."""

from dataclasses import dataclass, replace

from ziolab.experiments.symbols import as_parameter, model_values
from ziolab.hardware import Storage
from ziolab.inference import Parameter, Values
from ziolab.model import (
    ALL_MECHANISMS,
    LogRun,
    Machine,
    Mechanisms,
    Product,
    build_logger,
    load_parameters,
    put_and_get_load,
    run_log,
)
from ziolab.model.solving import USUAL_COMMITS
from ziolab.paths import LogLayout
from ziolab.paths.layout import MirrorMode
from ziolab.solvers import ClosedLoad, LogResult

__all__ = [
    "MESSAGE_SIZES_KIB",
    "MIRRORS",
    "PARAMETERS",
    "SMALL_TASK_KIB",
    "Reading",
    "Rig",
    "machine",
    "product",
    "report_layout",
    "report_load",
]


MACHINE = "z14-ds8870"
TASKS, STRIPES = 3, 4
#: The sizes of message that the report tests.
MESSAGE_SIZES_KIB = (2, 4, 16, 32, 64, 96, 128, 256, 512, 1024, 2048, 4096)
#: The report's three configurations, and the kind of mirror in each. PPRC is Metro Mirror.
MIRRORS: dict[str, MirrorMode] = {
    "baseline": "none",
    "pprc": "metro_mirror",
    "zhyperwrite": "zhyperwrite",
}
#: The size of message that one of the tasks is assumed to send in every run.
SMALL_TASK_KIB = 1.0

SYMBOLS = {
    "fixed_us": "ds8870.volume.fixed_us",
    "page_us": "ds8870.volume.page_us",
    "start_us": "z14.io.start_us",
    "shared_page_us": "ds8870.volume.shared_page_us",
    "write_variation": "ds8870.volume.variation",
    "mirror_fixed_us": "ds8870.mirror.fixed_us",
    "mirror_page_us": "ds8870.mirror.page_us",
    "drain_mb_per_s": "ds8870.cache.drain_mb_per_s",
    "cache_queueing": "ds8870.cache.queueing",
    "think_us": "mq.message.work_us",
    "think_per_kib_us": "mq.message.kib_us",
    "think_variation": "mq.message.variation",
    "record_bytes": "mq.message.record_bytes",
    "growth": "mq.message.growth",
    "write_cpu_us": "mq.cpu.write_us",
    "io_cpu_us": "mq.cpu.io_us",
    "log_cpu_us": "mq.cpu.mb_us",
    "archive_cpu_us": "mq.cpu.archive_mb_us",
    "max_pages": "mq.log.max_pages",
    "buffer_pages": "mq.log.buffer_pages",
}
# With one count of stripes, the report cannot tell these costs from those of any write.
NO_COST_OF_STRIPES = {"ds8870.volume.striped_us": 0.0, "ds8870.volume.further_stripe_us": 0.0}
_PRIORS = load_parameters("z14", "ds8870", "mq")
#: The study's parameters, under the short names that its chapter uses.
PARAMETERS = (
    *(as_parameter(symbol, _PRIORS[key], reach=2) for symbol, key in SYMBOLS.items()),
    Parameter("tasks", "tasks", "assumed", TASKS, TASKS, TASKS, "Tasks, one of them sending 1 KB"),
    Parameter("stripes", "stripes", "assumed", STRIPES, STRIPES, STRIPES, "Stripes in each log"),
)


@dataclass(frozen=True)
class Reading:
    """The result of one run, in the quantities that the report's charts show.

    The two processor times are for each MB of `log.log_mb_per_s`.
    """

    log: LogResult
    io_time_us: float
    srb_us_per_mb: float
    cpu_us_per_mb: float


def machine(values: Values) -> Machine:
    """Build the report's z14 and DS8870, with its mirror and its write cache."""
    given = {"ds8870.cache.queueing": 0.0, **NO_COST_OF_STRIPES, **values}
    return Machine.of(MACHINE, model_values(given, SYMBOLS, "z14", "ds8870"))


def product(values: Values) -> Product:
    """Build MQ, with the costs of its logger and of its messages."""
    return Product.of("mq", model_values(values, SYMBOLS, "mq"))


def report_layout(values: Values, mirror: MirrorMode = "none", logs: int = 1) -> LogLayout:
    """Return the report's layout, with `logs` copies of the log and as many archives."""
    return LogLayout(int(values["stripes"]), logs, mirror=mirror, archives=logs)


def laboratory_load(on: Machine, mq: Product, message_kib: float, tasks: int = TASKS) -> ClosedLoad:
    """Build the load of IBM's z16 report, in which one task always sends 1 KB messages.

    The zHyperWrite report does not describe its own tasks, so we assume that they were the same.
    """
    return put_and_get_load(on, mq, tasks, [SMALL_TASK_KIB, message_kib][-tasks:])


def report_load(values: Values, message_kib: float) -> ClosedLoad:
    """Build a load of tasks that each put a message, commit, get it and commit.

    One task sends messages of 1 KB, and the others send messages of `message_kib`.
    """
    return laboratory_load(machine(values), product(values), message_kib, int(values["tasks"]))


def reading_of(run: LogRun, mechanisms: Mechanisms = ALL_MECHANISMS) -> Reading:
    io_time_us = run.multi_page_write_us if mechanisms.multi_page_mean else run.write_time_us
    return Reading(run.log, io_time_us, run.srb_us_per_mb, run.cpu_us_per_mb)


class Rig:
    """An MQ queue manager with one layout of its log, which can be run under any load.

    `values` may hold a `seed`, so that each draw of a fit also has its own simulation noise.
    """

    def __init__(
        self,
        values: Values,
        layout: LogLayout,
        hardware: Storage | None = None,
        mechanisms: Mechanisms = ALL_MECHANISMS,
    ) -> None:
        self.values, self.layout, self.mechanisms = values, layout, mechanisms
        self._machine, self._mq = machine(values), product(values)
        if hardware:
            features = self._machine.features | {"zhyperlink"}  # The storage itself refuses it.
            self._machine = replace(self._machine, storage=hardware, features=features)
        logger = build_logger(self._machine, self._mq, layout, mechanisms)
        self.writer, self.first_copy = logger.writer, logger.first_copy

    def run(self, load: ClosedLoad, commits: int = 4000) -> Reading:
        """Simulate the queue manager under `load`, for about `commits` commits."""
        setting = self._machine, self._mq, self.layout
        seed = int(self.values.get("seed", 0))
        run = run_log(*setting, load, mechanisms=self.mechanisms, commits=commits, seed=seed)
        return reading_of(run, self.mechanisms)

    def at_full_speed(self, message_kib: float, commits: int = USUAL_COMMITS) -> Reading:
        """Simulate the report's tasks, as they put and get messages without pausing."""
        load = laboratory_load(self._machine, self._mq, message_kib, int(self.values["tasks"]))
        return self.run(load, commits)

    def throttled(self, message_kib: float, log_mb_per_s: float) -> Reading:
        """Simulate the report's tasks, with equal pauses that hold the log to the given rate."""
        load = report_load(self.values, message_kib)
        reading = self.run(load)
        for _ in range(5):
            # By Little's law a task's cycle must stretch as much as the rate must fall.
            cycle_us = 1e6 * load.threads / reading.log.commits_per_s
            think_us = (
                cycle_us * reading.log.log_mb_per_s / log_mb_per_s - reading.log.commit_wait_us
            )
            reading = self.run(replace(load, think_us=max(think_us, 0)))
        return reading
