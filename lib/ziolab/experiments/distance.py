"""The tests of four IBM reports that add a delay between MQ and its log, away from z/OS.

A *requester* sends a message and waits for the reply, which is one *exchange*. That takes three
commits: the request is put, then it is taken and answered, and then the reply is taken.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

from ziolab.hardware import (
    FIBRE_ROUND_TRIP_US_PER_KM,
    PAGE_BYTES,
    MirrorLink,
    Storage,
    Volume,
    WriteCache,
)
from ziolab.inference import Values
from ziolab.model import LogRun, Machine, Product, build_logger, run_log
from ziolab.model.slowness import LayoutError
from ziolab.paths import LogLayout
from ziolab.solvers import ClosedLoad, OpenLoad

PRODUCT = "mqlinux"
COMMITS_PER_EXCHANGE = 3
_TEN_LOG_RIGS, _MOST_LOGS = ("appliance", "m2003", "rdqm"), 10
_EXCHANGE_FIGURES = (
    *("exchanges_per_s", "exchange_us", "log_mb_per_s"),
    *("write_us", "write_kb", "writes_per_exchange"),
)
_COMMITS, _EXCHANGES_EACH = 3000, 8


@dataclass(frozen=True, kw_only=True)
class DelayTest:
    """One run of a report. `delay_us` is added to each round trip of the link.

    With no `requesters`, a test program writes `size_bytes` at a time straight to the disk.
    `paced_per_s`, if above 0, is the most exchanges a second that one requester may start.
    `round_trips` and `logger_features` are for asking what another mechanism would have given.
    """

    rig: str
    size_bytes: float
    requesters: int
    delay_us: float = 0.0
    mirrored: bool = False
    paced_per_s: float = 0.0
    round_trips: float = 1.0
    logger_features: frozenset[str] | None = None

    signed: ClassVar = ()

    def __str__(self) -> str:
        load = f"{self.requesters} sending {self.size_bytes:,.0f}-byte messages"
        if not self.requesters:
            load = f"plain writes of {self.size_bytes:,.0f} bytes"
        mirrored = "mirrored " * self.mirrored
        return f"the test on the {mirrored}rig {self.rig}, with {load}, at {self.distance_km:g} km"

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of the figures that a model must give for this run."""
        return _EXCHANGE_FIGURES if self.requesters else ("raw_mb_per_s",)

    @property
    def distance_km(self) -> float:
        """The length of fibre that the delay stands for."""
        return self.delay_us / FIBRE_ROUND_TRIP_US_PER_KM

    @property
    def commits(self) -> int:
        """The length of a simulation, in which every requester makes several exchanges."""
        threads = self.requesters // self.logs
        return max(_COMMITS, _EXCHANGES_EACH * COMMITS_PER_EXCHANGE * threads)

    @cached_property
    def logs(self) -> int:
        """How many logs are in use. Some rigs share their requesters evenly among up to ten."""
        most = _MOST_LOGS if self.rig in _TEN_LOG_RIGS else 1
        return max(count for count in range(1, most + 1) if self.requesters % count == 0)

    @cached_property
    def layout(self) -> LogLayout:
        """A disk at a distance is described as a mirror that adds nothing but the journey."""
        distance_km = self.round_trips * self.delay_us / FIBRE_ROUND_TRIP_US_PER_KM
        crosses = self.mirrored or self.delay_us > 0
        return LogLayout(mirror="metro_mirror" if crosses else "none", distance_km=distance_km)

    def machine(self, values: Values) -> Machine:
        """The rig, as one log meets it."""

        def value(key: str) -> float:
            return values[f"rigs.{self.rig}.{key}"]

        mirror, cache, host_factor = MirrorLink(0, 0), None, 1.0
        if self.mirrored:
            mirror = MirrorLink(value("mirror_fixed_us"), value("mirror_page_us"))
        mirror = replace(mirror, one_trip_pages=round(values["rigs.link.one_trip_pages"]))
        if self.rig in _TEN_LOG_RIGS:
            # The second server has disks of its own, so a mirror does not halve the limit.
            cache = WriteCache(value("disks_mb_per_s") * self.layout.amplification / self.logs)
            host_factor = value("host_factor")
        draw = int(values.get("site.layout.draw", 0))
        return Machine(
            name=self.rig,
            features=frozenset({"zhpf"}),  # The name that a layout has for an ordinary write.
            storage=Storage(Volume(value("fixed_us"), value("page_us")), mirror, cache=cache),
            host_factor=host_factor,
            error=LayoutError(size=values.get("site.layout.error", 0.0), draw=draw),
        )

    def measure(self, values: Values) -> Mapping[str, float]:
        """What the reports print of a run, by name. Their kB and MB are powers of ten."""
        machine, product = self.machine(values), Product.of(PRODUCT, values)
        if self.logger_features is not None:
            product = replace(product, features=self.logger_features)
        if not self.requesters:
            logger = build_logger(machine, product, self.layout)
            return {"raw_mb_per_s": self.size_bytes / logger.write_us(self.size_bytes / PAGE_BYTES)}
        load = self.load(machine, product)
        run = run_log(machine, product, self.layout, load, commits=self.commits)
        paced_per_s = COMMITS_PER_EXCHANGE * load.threads * self.paced_per_s
        if 0 < paced_per_s < run.offered_per_s:
            arrivals = OpenLoad(paced_per_s, load.sizes_bytes[0].tolist(), load.jitter_bytes)
            run = run_log(machine, product, self.layout, arrivals, commits=self.commits)
        return self._figures(run, float(load.thinks_us[0]))

    def load(self, machine: Machine, product: Product) -> ClosedLoad:
        """One log's requesters, with no pause. Each put and each get logs its own records."""
        costs = product.messages
        if costs is None:
            raise ValueError(f"{product.name} has no messages to exchange")
        record, message = costs.record_bytes, self.size_bytes * costs.growth
        return ClosedLoad(
            self.requesters // self.logs,
            think_us=machine.host_factor * (costs.work_us + costs.kib_us * self.size_bytes / 1024),
            commit_bytes=[(message + record, message + 2 * record, record)],
            jitter_bytes=record / 2,
            think_variation=costs.variation,
        )

    def _figures(self, run: LogRun, think_us: float) -> dict[str, float]:
        write_kb = run.log.pages_per_write * PAGE_BYTES / 1000
        return {
            "exchanges_per_s": self.logs * run.log.commits_per_s / COMMITS_PER_EXCHANGE,
            "exchange_us": COMMITS_PER_EXCHANGE * (think_us + run.commit_wait_us),
            "log_mb_per_s": run.log.writes_per_s * write_kb / 1000,
            "write_us": run.write_time_us,
            "write_kb": write_kb,
            "writes_per_exchange": COMMITS_PER_EXCHANGE / run.log.commits_per_write,
        }


def library_model(values: Values, test: DelayTest) -> Mapping[str, float]:
    """Run a test with `ziolab.model`. As shipped, the chapter's model gives the same."""
    return test.measure(values)


def plain_values(values: Values, test: DelayTest) -> dict[str, float]:
    """Return the parameters of the test's own rig, with this draw's model error in them."""
    on, mq = test.machine(values).with_error(PRODUCT, test.layout), Product.of(PRODUCT, values)
    volume, mirror, cache, costs = (
        on.storage.volume,
        on.storage.mirror,
        on.storage.cache,
        mq.messages,
    )
    assert mirror is not None and costs is not None
    to_all_logs = test.logs / test.layout.amplification
    return {
        "fixed_us": volume.fixed_us,
        "page_us": volume.page_us,
        "mirror_fixed_us": mirror.fixed_us,
        "mirror_page_us": mirror.page_us,
        "one_trip_pages": round(values["rigs.link.one_trip_pages"]),
        "disks_mb_per_s": cache.drain_mb_per_s * to_all_logs if cache else math.inf,
        "writer_us": on.write_cpu_factor * mq.writer_us,
        "max_pages": mq.max_pages,
        "buffer_pages": mq.buffer_pages,
        "work_us": on.host_factor * costs.work_us,
        "kib_us": on.host_factor * costs.kib_us,
        "variation": costs.variation,
        "record_bytes": costs.record_bytes,
        "growth": costs.growth,
    }
