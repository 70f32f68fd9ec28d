"""The MQ report's test: tasks that put, commit, get and commit, on a z14 with a DS8870.

The report gives its results as the bars of six charts, and this module runs the model for each bar.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, ClassVar

import numpy as np

from ziolab.experiments.setups import Description, Setup, StudyModel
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
from ziolab.model.slowness import LayoutError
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
THROTTLING_STEPS = 5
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
#: The output of the model that each chart shows.
OUTPUTS = {
    "io-time": "io_time_us",
    "commit-time": "commit_time_us",
    "log-rate": "log_mb_per_s",
    "cpu-cost": "cpu_us_per_mb",
    "srb": "srb_us_per_mb",
    "stall": "stall_share",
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


@dataclass(frozen=True, kw_only=True)
class ChartTest:
    """One run of the report's tasks, as the chapter's model is given it.

    `think_us`, if given, replaces every task's own work, in order to throttle the tasks. `commits`
    is the length of the simulation.
    """

    message_kib: float
    mirror: MirrorMode = "none"
    logs: int = 1
    is_archived: bool = True
    distance_km: float = 0.0
    tasks: int = TASKS
    stripes: int = STRIPES
    think_us: float | None = None
    commits: int = USUAL_COMMITS

    outputs: ClassVar = (
        *("io_time_us", "commit_time_us", "log_mb_per_s", "srb_us_per_mb", "cpu_us_per_mb"),
        *("stall_share", "pages_per_write", "commits_per_s", "new_pages_per_s"),
    )
    signed: ClassVar = ("stall_share",)

    def __str__(self) -> str:
        mirror = {"none": "no mirror", "metro_mirror": "Metro Mirror"}.get(
            self.mirror, "zHyperWrite"
        )
        return (
            f"the test of {self.message_kib:g} KB messages with {mirror}"
            + f" at {self.distance_km:g} km" * bool(self.distance_km)
            + f" and {'one log' if self.logs == 1 else 'two logs'}"
            + ", throttled" * (self.think_us is not None)
        )

    @property
    def archives(self) -> int:
        return self.logs * self.is_archived

    @property
    def message_sizes_kib(self) -> list[float]:
        """The size that each task sends. The last size repeats."""
        return [SMALL_TASK_KIB, self.message_kib][-self.tasks :]

    @property
    def layout(self) -> LogLayout:
        mirroring: dict[str, Any] = {"mirror": self.mirror, "distance_km": self.distance_km}
        return LogLayout(self.stripes, self.logs, archives=self.archives, **mirroring)


def library_model(
    values: Values, test: ChartTest, mechanisms: Mechanisms = ALL_MECHANISMS
) -> dict[str, float]:
    """Run a test with `ziolab.model`. As shipped, the chapter's model gives the same."""
    on, mq = machine(values), product(values)
    load = laboratory_load(on, mq, test.message_kib, test.tasks)
    if test.think_us is not None:
        load = replace(load, think_us=test.think_us)
    length = {"commits": test.commits, "seed": int(values.get("seed", 0))}
    return _figures_of(
        run_log(on, mq, test.layout, load, mechanisms=mechanisms, **length), mechanisms
    )


def _figures_of(run: LogRun, mechanisms: Mechanisms) -> dict[str, float]:
    reading, log = reading_of(run, mechanisms), run.log
    return {
        "io_time_us": reading.io_time_us,
        "commit_time_us": log.commit_wait_us,
        "srb_us_per_mb": reading.srb_us_per_mb,
        "cpu_us_per_mb": reading.cpu_us_per_mb,
        "stall_share": log.cache_stall_share,
        "log_mb_per_s": log.log_mb_per_s,
        "pages_per_write": log.pages_per_write,
        "commits_per_s": log.commits_per_s,
        "new_pages_per_s": log.new_pages_per_s,
    }


def plain_values(values: Values, test: ChartTest) -> dict[str, float]:
    """Return the chapter's parameters, with this draw's model error for the test's layout."""
    draw = int(values.get("site.layout.draw", 0))
    error = LayoutError(size=values.get("site.layout.error", 0.0), draw=draw)
    slow = error.slowness(f"{MACHINE} mq", test.layout)
    factors = {
        **dict.fromkeys(("page_us", "start_us", "shared_page_us", "mirror_page_us"), slow.page),
        **dict.fromkeys(("write_cpu_us", "io_cpu_us"), slow.write_cpu),
        **dict.fromkeys(("log_cpu_us", "archive_cpu_us"), slow.byte_cpu),
        **{"fixed_us": slow.fixed, "mirror_fixed_us": slow.mirror},
    }
    plain = {name: factors.get(name, 1) * values[name] for name in SYMBOLS}
    plain["drain_mb_per_s"] /= slow.drain
    return plain | {"max_pages": round(plain["max_pages"]), "seed": int(values.get("seed", 0))}


def throttled_think_us(
    tasks: int, commits_per_s: float, wait_us: float, times_too_fast: float
) -> float:
    """By Little's law, a task's cycle must stretch as much as the rate must fall."""
    return max(1e6 * tasks / commits_per_s * times_too_fast - wait_us, 0)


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
        for _ in range(THROTTLING_STEPS):
            log = reading.log
            excess = log.log_mb_per_s / log_mb_per_s
            think_us = throttled_think_us(
                load.threads, log.commits_per_s, log.commit_wait_us, excess
            )
            reading = self.run(replace(load, think_us=think_us))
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
    is_delayed = is_dual and bar.quantity == "io-time"
    return Description(
        id=key,
        source=STUDY,
        curve=curve,
        measured=measured,
        unit=unit,
        place=place,
        fitted=not is_delayed,
        guided=True,  # We borrowed the tasks and the stripes after seeing these curves.
        setting=frozenset(setting - {"", "none"}),
        size_kib=bar.size_kib,
    )


def by_layout(keys: Iterable[str]) -> list[dict[str, Bar]]:
    """Group the bars among these ids by the layout of their log."""
    groups: dict[tuple[str, int], dict[str, Bar]] = defaultdict(dict)
    for key in filter(is_measurement, keys):
        bar = bar_of(key)
        groups[bar.configuration, bar.logs][key] = bar
    return list(groups.values())


def bar_setups(keys: Iterable[str]) -> list[Setup]:
    """Return the joint fit's set-ups for the bars among these ids, one for each layout."""

    def measure(bars: Iterable[str], on: Machine, mq: Product, _: Values) -> Mapping[str, float]:
        def on_this_machine(_: Values, test: ChartTest) -> dict[str, float]:
            load = laboratory_load(on, mq, test.message_kib)
            return _figures_of(run_log(on, mq, test.layout, load), ALL_MECHANISMS)

        return chart_model(bars, on_this_machine)({})

    return [
        Setup(source=STUDY, machine=MACHINE, product="mq", measure=partial(measure, bars))
        for bars in by_layout(keys)
    ]


def chart_model(
    keys: Iterable[str], model: StudyModel[ChartTest] = library_model, **settings: Any
) -> Model:
    """Return a function that computes the named bars from the values of the parameters.

    `settings` changes fields of every test. Each run is made only once, however many charts it
    appears in.
    """
    bars = {key: bar_of(key) for key in keys}

    def heights(values: Values) -> dict[str, float]:
        assumed: dict[str, Any] = {
            name: int(values[name]) for name in ("tasks", "stripes") if name in values
        }

        @cache
        def run(configuration: str, logs: int, size_kib: int) -> Mapping[str, float]:
            test = ChartTest(message_kib=size_kib, mirror=MIRRORS[configuration], logs=logs)
            return model(values, replace(test, **assumed | settings))

        return {
            key: run(bar.configuration, bar.logs, bar.size_kib)[OUTPUTS[bar.quantity]]
            for key, bar in bars.items()
        }

    return heights


def with_mechanisms(mechanisms: Mechanisms) -> StudyModel[ChartTest]:
    return partial(library_model, mechanisms=mechanisms)


def rms_error(observed: Values, values: Values, mechanisms: Mechanisms = ALL_MECHANISMS) -> float:
    """Return the root mean square of log(model / published) over the observed bars."""
    residuals = log_residuals(chart_model(observed, with_mechanisms(mechanisms)), values, observed)
    return float(np.sqrt(np.mean(residuals**2)))
