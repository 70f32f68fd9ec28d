"""Turn a scenario into the model's parts, adjust them as matching found, and run them."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self, cast

import numpy as np

from ziolab.hardware import PAGES_PER_MB, WriteCache
from ziolab.inference import Values
from ziolab.model import (
    Logger,
    LogRun,
    Machine,
    Mechanisms,
    Product,
    Slowness,
    build_logger,
    put_and_get_load,
    run_log,
)
from ziolab.model.solving import USUAL_COMMITS, ceiling_bytes_per_s
from ziolab.paths import LogLayout
from ziolab.paths.layout import MirrorMode
from ziolab.planning.site.draws import PARTS, draw_number, value_sets
from ziolab.scenario import Equipment, Scenario, load_equipment
from ziolab.scenario.own_hardware import FASTEST_FICON_US, FASTEST_ZHYPERLINK_US
from ziolab.scenario.schema import Workload
from ziolab.solvers import ClosedLoad, OpenLoad

_SMALLEST_FORCE_BYTES = 48.0
# The best value is the one that readers compare between cases, so its runs are longer.
_BEST_COMMITS = 100_000
_BEST_COMMITS_NEAR_CEILING, _BEST_COMMITS_IN_LARGE_BATCHES = 500_000, 5_000_000
_LEAST_CACHE_LEFT = 1e-6
_NEAR_CEILING, _LARGE_BATCH = 0.9, 50
_AT_THE_CEILING = (0.985, 0.995)


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    """What matching found out about a site's storage and host, in one draw.

    `slowness` is the factor k on every time but the fibre's. It applies to the host's time too if
    `slows_host`, and `host_us` replaces that time if it was measured. `writer_us` is any time
    between writes that the preset lacks, and the cache drains at `least_drain_mb_per_s` or more.
    `one_write_a_round` turns off the separate rewriting of a partly filled page. The reports show
    `neighbours`, which are other logs, and these put `neighbours_stored_mb_per_s` in the cache.

    A write crosses the fibre `round_trips` times, unless the scenario says otherwise. The first
    `known_km` of the way are `known_route` times as long as stated, which a measurement limits.

    After a change, the model may be wrong in ways that no parameter covers. `error` then multiplies
    every time of the log but the fibre's, and `pause_error` multiplies the threads' pauses.
    `forces_error` multiplies the number of times that a commit waits for the log.
    """

    slowness: float = 1.0
    slows_host: bool = False
    host_us: float | None = None
    writer_us: float = 0.0
    least_drain_mb_per_s: float = 0.0
    one_write_a_round: bool = False
    neighbours: int = 0
    neighbours_stored_mb_per_s: float = 0.0
    round_trips: int = 1
    known_km: float = 0.0
    known_route: float = 1.0
    error: float = 1.0
    pause_error: float = 1.0
    forces_error: float = 1.0

    def factors(self, values: Values) -> dict[str, float]:
        """Return the factor on each part's time: k at a fast site, and 1 + w (k - 1) at a slow one.

        The weight w is 1 for the best values. It differs by part and by draw, because one
        measurement says how slow a site is, and not where.
        """
        excess = self.slowness - 1
        return {
            part: 1 + excess * (values[f"weight.{part}"] if excess > 0 else 1) for part in PARTS
        }

    def machine(self, preset: Machine, values: Values, round_trips: int | None) -> Machine:
        factor = {part: each * self.error for part, each in self.factors(values).items()}
        storage = preset.storage
        floors = {"fixed": FASTEST_FICON_US / storage.volume.fixed_us}
        if storage.mirror:
            floors["mirror"] = FASTEST_FICON_US / storage.mirror.fixed_us
        if storage.sync_link and storage.sync_link.fixed_us:
            floors["link"] = FASTEST_ZHYPERLINK_US / storage.sync_link.fixed_us
        for part, floor in floors.items():
            factor[part] = max(factor[part], min(floor, 1))
        del factor["host"]
        drain = self.error
        if storage.cache and self.least_drain_mb_per_s:
            drain = min(drain, storage.cache.drain_mb_per_s / self.least_drain_mb_per_s)
        storage = Slowness(**factor, drain=drain).applied_to(storage)
        trips = round_trips or self.round_trips
        mirror = storage.mirror and replace(storage.mirror, round_trips=trips)
        return replace(preset, storage=replace(storage, mirror=mirror))

    def cache_sharers(self, scenario: Scenario) -> tuple[int, float]:
        """Return how many logs like this one use its write cache, and what the rest put in it."""
        if scenario.log.own_cache:
            return 1, 0.0
        return max(scenario.log.members - self.neighbours, 1), self.neighbours_stored_mb_per_s

    def product(self, preset: Product, values: Values) -> Product:
        host_us = (
            self.error * preset.host_us * (self.factors(values)["host"] if self.slows_host else 1)
        )
        return replace(
            preset,
            host_us=host_us if self.host_us is None else self.host_us,
            writer_us=self.error * preset.writer_us + self.writer_us,
        )

    def fibre_km(self, stated_km: float, values: Values) -> float:
        """Return the length of fibre that would take as long as the real way to the mirror."""
        known_km = min(stated_km, self.known_km)
        return self.known_route * known_km + values["route"] * (stated_km - known_km)

    def carried(self, today: Scenario, changed: Scenario, values: Values) -> Self:
        """Keep what still applies after a change of product or of hardware.

        Nobody can say whether a site's slowness lies in its present machine, so the draws carry
        anything from none to all of it. A hardware file's own times are taken as they stand.
        """
        found = self
        if changed.log.product != today.log.product:
            found = replace(found, host_us=None, writer_us=0.0, one_write_a_round=False)
        if changed.hardware == today.hardware:
            return found
        own = load_equipment(changed.hardware).own
        share = 0.0 if own and own.values else values["carried"]
        return replace(found, slowness=1 + share * (self.slowness - 1))


@dataclass(frozen=True, kw_only=True)
class SiteRun:
    """One run of a scenario. The model's commits are `forces` of the log, which may be more.

    `shared_cache_share` is the share of the write cache that this log and any others use together.
    `own_cache_share` is this log's part of that. Both are 0 if it has the cache to itself.
    """

    forces: LogRun
    forces_per_commit: float
    load: OpenLoad | ClosedLoad
    shared_cache_share: float = 0.0
    own_cache_share: float = 0.0

    @property
    def ceiling_share(self) -> float:
        return self.forces.offered_per_s / self.forces.ceiling_commits_per_s

    @cached_property
    def commit_wait_us(self) -> float:
        """The mean wait of a commit. It is infinite if an open load saturates the log.

        When threads hold a log at its ceiling, the simulated wait is the small difference between
        two noisy times. Little's law then gives the same wait with far less noise.
        """
        wait_us, load = self.forces.commit_wait_us, self.load
        weight = float(np.interp(self.ceiling_share, _AT_THE_CEILING, (0, 1)))
        if weight and isinstance(load, ClosedLoad) and not np.ptp(load.sizes_bytes, axis=0).any():
            most_per_s = ceiling_bytes_per_s(self.forces.logger.writer) / load.sizes_bytes.mean()
            cycle_us = 1e6 * load.threads / (min(self.ceiling_share, 1) * most_per_s)
            by_littles_law_us = max(float(cycle_us - load.thinks_us.mean()), wait_us / 2)
            wait_us += weight * (by_littles_law_us - wait_us)
        return self.forces_per_commit * wait_us


def run_scenario(
    scenario: Scenario, values: Values, adjustment: Adjustment, commits: int | None = None
) -> SiteRun:
    """Run a scenario with one of its hardware's `value_sets`, for about `commits` if given."""
    return run_on(*presets(scenario, values), scenario, values, adjustment, commits)


def run_on(
    machine: Machine,
    product: Product,
    scenario: Scenario,
    values: Values,
    adjustment: Adjustment,
    commits: int | None = None,
) -> SiteRun:
    """Run a scenario's log and workload on any machine. `values` holds the site's assumptions."""
    whole = machine.storage.cache
    machine, product, layout, mechanisms = _adjusted(machine, product, scenario, values, adjustment)
    forces = adjustment.forces_error * scenario.workload.forces_per_commit
    load = _load(scenario.workload, machine, product, forces, adjustment.pause_error)

    alike, others_mb_per_s = adjustment.cache_sharers(scenario)

    def run_for(length: int) -> SiteRun:
        found = run_log(machine, product, layout, load, mechanisms=mechanisms, commits=length)
        part = machine.storage.cache
        run = SiteRun(forces=found, forces_per_commit=forces, load=load)
        if whole and part and (alike > 1 or others_mb_per_s):
            own_mb_per_s = found.cache_mb_per_s * found.offered_per_s / found.log.commits_per_s
            # The logger's part of the cache has this draw's error, which the whole must have too.
            part_mb_per_s = found.logger.writer.ceiling_pages_per_s * layout.amplification
            error = part_mb_per_s / PAGES_PER_MB / part.drain_mb_per_s / adjustment.error
            own, others = (
                each / (error * whole.drain_mb_per_s) for each in (own_mb_per_s, others_mb_per_s)
            )
            return replace(run, shared_cache_share=alike * own + others, own_cache_share=own)
        return run

    if commits or draw_number(values):
        return run_for(commits or USUAL_COMMITS)
    first = run_for(_BEST_COMMITS)
    if isinstance(load, OpenLoad) or first.ceiling_share >= 0.9995:
        return first
    if first.forces.log.commits_per_write > _LARGE_BATCH:  # Threads then keep in step for long.
        return run_for(_BEST_COMMITS_IN_LARGE_BATCHES)
    return run_for(_BEST_COMMITS_NEAR_CEILING) if first.ceiling_share > _NEAR_CEILING else first


def logger(scenario: Scenario, values: Values, adjustment: Adjustment) -> Logger:
    """Build the scenario's logger, whose times can be read without running any load."""
    return build_logger(*_adjusted(*presets(scenario, values), scenario, values, adjustment))


def alone(scenario: Scenario) -> Scenario:
    return scenario.changed({"log.own_cache": True})


def cache_mb_per_s(scenario: Scenario) -> float:
    """Return the highest rate of new log that the preset's write cache takes in this layout."""
    preset = logger(alone(scenario), value_sets(scenario.hardware)[0], Adjustment())
    return preset.writer.ceiling_pages_per_s / PAGES_PER_MB


def presets(scenario: Scenario, values: Values) -> tuple[Machine, Product]:
    """Build the machine and the product as they are before any matching."""
    return _presets_of(load_equipment(scenario.hardware), scenario.log.product, draw_number(values))


@lru_cache(maxsize=256)
def _presets_of(equipment: Equipment, product: str, draw: int) -> tuple[Machine, Product]:
    values = equipment.value_sets[draw]
    return equipment.machine(values), Product.of(product, values)


def _adjusted(
    machine: Machine, product: Product, scenario: Scenario, values: Values, adjustment: Adjustment
) -> tuple[Machine, Product, LogLayout, Mechanisms]:
    machine = adjustment.machine(machine, values, scenario.mirror.round_trips)
    return (
        _with_part_of_cache(machine, *adjustment.cache_sharers(scenario)),
        adjustment.product(product, values),
        _layout(scenario, values, adjustment),
        Mechanisms(rewrite_apart=not adjustment.one_write_a_round),
    )


def _with_part_of_cache(machine: Machine, alike: int, others_mb_per_s: float) -> Machine:
    """Leave a log what the others leave of the drain. Its writes still queue in the whole cache."""
    if not ((cache := machine.storage.cache) and (alike > 1 or others_mb_per_s)):
        return machine
    part = max(1 - others_mb_per_s / cache.drain_mb_per_s, _LEAST_CACHE_LEFT) / alike
    cache = WriteCache(part * cache.drain_mb_per_s, part * cache.queueing)
    return replace(machine, storage=replace(machine.storage, cache=cache))


def _layout(scenario: Scenario, values: Values, adjustment: Adjustment) -> LogLayout:
    log, mirror = scenario.log, scenario.mirror
    is_linked, percent = log.protocol == "zhyperlink", log.zhyperlink_sync_percent
    share = values["sync_share"] if percent is None else percent / 100
    return LogLayout(
        log.stripes,
        log.copies,
        log.protocol,
        cast(MirrorMode, mirror.mode if mirror.is_synchronous else "none"),
        # A zHyperLink is a cable of known length, with no switch in it.
        mirror.waited_km if is_linked else adjustment.fibre_km(mirror.waited_km, values),
        sync_share=share if is_linked else 1.0,
        archives=log.archives,
        archive_compression_percent=log.archive_compression_percent,
        host_distance_km=(log.host_to_storage_m or 0) / 1000,
    )


def _load(
    workload: Workload, machine: Machine, product: Product, forces: float, pause_error: float
) -> OpenLoad | ClosedLoad:
    """Assumes: a commit's forces share its log and its think time equally."""
    threads = workload.threads or 1
    if workload.message_kib:
        tasks = put_and_get_load(machine, product, threads, workload.message_kib[:threads])
    else:
        # Real commits differ, and equal ones of 4 KiB would never leave a page part-filled.
        size_bytes = 1024 * (workload.log_kib_per_commit or 0)
        tasks = ClosedLoad(threads, [0], [(size_bytes, size_bytes)], size_bytes / 2)
    sizes = np.maximum(np.array(tasks.commit_bytes) / forces, _SMALLEST_FORCE_BYTES)
    jitter_bytes = min(tasks.jitter_bytes / forces, sizes.min() / 2)
    if workload.commits_per_s:
        return OpenLoad(workload.commits_per_s * forces, sizes[0].tolist(), jitter_bytes)

    own_us = np.array(tasks.think_us, dtype=float)
    think_us = own_us + 1000 * pause_error * (workload.think_time_ms or 0)
    # A task's own work is fairly regular, and any pause beyond it is taken to be random.
    away_us = think_us.mean() + forces * machine.host_factor * product.host_us
    own_share = round(min(own_us.mean() / max(away_us, 1e-9), 1), 2)
    variation = 1 - own_share + own_share * tasks.think_variation
    return ClosedLoad(
        threads, (think_us / forces).tolist(), sizes.tolist(), jitter_bytes, variation
    )
