"""The MQ report's test: tasks that put, commit, get and commit, on a z14 with a DS8870.

The report gives its results as the bars of six charts, and this module runs the model for each bar.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ziolab.experiments.setups import Description, Setup
from ziolab.experiments.symbols import as_parameter, model_values
from ziolab.hardware import Storage
from ziolab.inference import Model, Parameter, Values, log_residuals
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
from ziolab.model.names import check_short_names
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
_SHORT_NAMES = ("seed", *(each.name for each in PARAMETERS))

STUDY = "mq-zhyperwrite"
#: The names of the MQ report's charts, as they appear in the ledger's ids.
CHARTS = ("io-time", "commit-time", "log-rate", "cpu-cost", "dual-io-time", "dual-log-rate")
QUANTITIES: Mapping[str, Callable[["Reading"], float]] = {
    "io-time": lambda reading: reading.io_time_us,
    "commit-time": lambda reading: reading.log.commit_wait_us,
    "log-rate": lambda reading: reading.log.log_mb_per_s,
    "cpu-cost": lambda reading: reading.cpu_us_per_mb,
    "srb": lambda reading: reading.srb_us_per_mb,
    "stall": lambda reading: reading.log.cache_stall_share,
}
_MEASURED = {
    "io-time": ("write time", "I/O time", "us"),
    "commit-time": ("commit wait", "Commit time", "us"),
    "log-rate": ("log rate", "Log rate", "MB/s"),
    "cpu-cost": ("CPU", "CPU for each MB", "us/MB"),
    "srb": ("CPU", "SRB time at 4 MB", "us/MB"),
}
_CONFIGURATIONS = {"baseline": "unmirrored", "pprc": "Metro Mirror", "zhyperwrite": "zHyperWrite"}
_BAR = re.compile(rf"{STUDY}\.chart\.(dual-)?([a-z-]+)\.(\d+)kb\.({'|'.join(MIRRORS)})")
_SRB = re.compile(rf"{STUDY}\.cost-table\.({'|'.join(MIRRORS)})\.srb")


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
    check_short_names(values, _SHORT_NAMES)
    no_queue = {} if "cache_queueing" in values else {"ds8870.cache.queueing": 0.0}
    given = {**no_queue, **NO_COST_OF_STRIPES, **values}
    return Machine.of(MACHINE, model_values(given, SYMBOLS, "z14", "ds8870"))


def product(values: Values) -> Product:
    """Build MQ, with the costs of its logger and of its messages."""
    check_short_names(values, _SHORT_NAMES)
    return Product.of("mq", model_values(values, SYMBOLS, "mq"))


def report_layout(values: Values, mirror: MirrorMode = "none", logs: int = 1) -> LogLayout:
    """Return the report's layout, with `logs` copies of the log and as many archives."""
    check_short_names(values, _SHORT_NAMES)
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


@dataclass(frozen=True, kw_only=True)
class Bar:
    """The quantity that one bar shows, and the run in which it was measured.

    The three cells of the report's table of SRB times are treated as bars too.
    """

    quantity: str
    configuration: str
    logs: int
    size_kib: int


def bar_id(chart: str, size_kib: int, configuration: str) -> str:
    """Return the ledger's id for one bar, given arguments such as ("log-rate", 128, "pprc")."""
    return f"{STUDY}.chart.{chart}.{size_kib}kb.{configuration}"


def curve_ids(chart: str, configuration: str) -> list[str]:
    """List the ids of one configuration's bars in a chart, in order of message size."""
    return [bar_id(chart, size_kib, configuration) for size_kib in MESSAGE_SIZES_KIB]


def curve_of(key: str) -> str:
    """Remove the message size from a bar's id, which leaves the name of its curve."""
    return re.sub(r"\.\d+kb\.", ".", key)


def is_measurement(key: str) -> bool:
    """Say whether a ledger id names a bar of a chart, or a cell of the table of SRB times."""
    return bool(_BAR.fullmatch(key) or _SRB.fullmatch(key))


def bar_of(key: str) -> Bar:
    srb = _SRB.fullmatch(key)
    bar = _BAR.fullmatch(bar_id("srb", MESSAGE_SIZES_KIB[-1], srb[1]) if srb else key)
    if bar is None:
        raise ValueError(f"{key} is not a bar of the MQ report's charts")
    return Bar(quantity=bar[2], configuration=bar[4], logs=2 if bar[1] else 1, size_kib=int(bar[3]))


def describe_bars(keys: Iterable[str]) -> list[Description]:
    """Say how a fit treats each of these ids that names a bar, in the order of their curves."""
    found = [_describe(key, bar_of(key)) for key in keys if is_measurement(key)]
    return sorted(found, key=lambda each: (each["curve"], each["place"]))


def _describe(key: str, bar: Bar) -> Description:
    measured, title, unit = _MEASURED[bar.quantity]
    is_srb, is_dual = bar.quantity == "srb", bar.logs == 2
    curve, place = title, [*MIRRORS].index(bar.configuration)
    if not is_srb:
        curve += f", {'two logs' if is_dual else 'one log'}, {_CONFIGURATIONS[bar.configuration]}"
        place = MESSAGE_SIZES_KIB.index(bar.size_kib)
    setting = {"striped", MIRRORS[bar.configuration], "dual" * is_dual, "archived" * (not is_srb)}
    # The cache delays these times, and how we model that was chosen with them in view.
    is_guided = is_dual and bar.quantity == "io-time"
    return Description(
        id=key,
        source=STUDY,
        curve=curve,
        measured=measured,
        unit=unit,
        place=place,
        fitted=not is_guided,
        scored=not is_guided,
        setting=frozenset(setting - {"", "none"}),
        size_kib=bar.size_kib,
    )


def bar_setups(
    keys: Iterable[str],
    tasks: int = TASKS,
    stripes: int = STRIPES,
    mechanisms: Mechanisms = ALL_MECHANISMS,
    commits: int = USUAL_COMMITS,
) -> list[Setup]:
    """Return the set-ups that model the bars among these ids, one for each layout of the log."""

    def measure(
        layout: LogLayout, bars: Mapping[str, Bar], machine: Machine, product: Product, _: Values
    ) -> dict[str, float]:
        readings = {}
        for kib in {bar.size_kib for bar in bars.values()}:
            load = laboratory_load(machine, product, kib, tasks)
            run = run_log(machine, product, layout, load, mechanisms=mechanisms, commits=commits)
            readings[kib] = reading_of(run, mechanisms)
        return {key: QUANTITIES[b.quantity](readings[b.size_kib]) for key, b in bars.items()}

    by_layout: dict[LogLayout, dict[str, Bar]] = defaultdict(dict)
    for key in filter(is_measurement, keys):
        bar = bar_of(key)
        layout = report_layout({"stripes": stripes}, MIRRORS[bar.configuration], bar.logs)
        by_layout[layout][key] = bar
    return [
        Setup(source=STUDY, machine=MACHINE, product="mq", measure=partial(measure, *each))
        for each in by_layout.items()
    ]


def chart_model(
    keys: Iterable[str],
    mechanisms: Mechanisms = ALL_MECHANISMS,
    *,
    distance_km: float = 0.0,
    commits: int = USUAL_COMMITS,
) -> Model:
    """Return a function that computes the named bars from the values of the parameters.

    Each run is simulated only once, however many charts it appears in.
    """
    bars = {key: bar_of(key) for key in keys}

    def model(values: Values) -> dict[str, float]:
        @cache
        def rig(configuration: str, logs: int) -> Rig:
            layout = report_layout(values, MIRRORS[configuration], logs)
            return Rig(values, replace(layout, distance_km=distance_km), mechanisms=mechanisms)

        @cache
        def reading(configuration: str, logs: int, size_kib: int) -> Reading:
            return rig(configuration, logs).at_full_speed(size_kib, commits)

        return {
            key: QUANTITIES[bar.quantity](reading(bar.configuration, bar.logs, bar.size_kib))
            for key, bar in bars.items()
        }

    return model


def rms_error(observed: Values, values: Values, mechanisms: Mechanisms = ALL_MECHANISMS) -> float:
    """Return the root mean square of log(model / published) over the observed bars."""
    residuals = log_residuals(chart_model(observed, mechanisms), values, observed)
    return float(np.sqrt(np.mean(residuals**2)))
