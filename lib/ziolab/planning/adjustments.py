"""Describe how a site differs from its preset, and apply that to the model's parts."""

from dataclasses import dataclass, replace
from typing import Self

from ziolab.inference import Values
from ziolab.model import Machine, Product, Slowness
from ziolab.planning.draws import PARTS
from ziolab.scenario import Scenario, load_equipment

#: No FICON write, and no copy to a mirror, is taken to need less. It is half of the fastest
#: zHPF I/O that we found published.
FASTEST_FICON_US = 50.0
#: The fastest published zHyperLink read. No time is published for a write.
FASTEST_ZHYPERLINK_US = 17.0


@dataclass(frozen=True, kw_only=True)
class Adjustment:
    """What matching found out about a site's storage and host, in one draw.

    `slowness` is the factor k on every time but the fibre's. It applies to the host's time too if
    `slows_host`, and `host_us` replaces that time if it was measured. `writer_us` is any time
    between writes that the preset lacks, and the cache drains at `least_drain_mb_per_s` or more.
    `one_write_a_round` turns off the separate rewriting of a partly filled page.

    A write crosses the fibre `round_trips` times, unless the scenario says otherwise. The first
    `known_km` of the way are `known_route` times as long as stated, which a measurement limits.
    """

    slowness: float = 1.0
    slows_host: bool = False
    host_us: float | None = None
    writer_us: float = 0.0
    least_drain_mb_per_s: float = 0.0
    one_write_a_round: bool = False
    round_trips: int = 1
    known_km: float = 0.0
    known_route: float = 1.0
    machine_error: float = 1.0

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
        factor = {part: each * self.machine_error for part, each in self.factors(values).items()}
        storage = preset.storage
        floors = {"fixed": FASTEST_FICON_US / storage.volume.fixed_us}
        if storage.mirror:
            floors["mirror"] = FASTEST_FICON_US / storage.mirror.fixed_us
        if storage.sync_link and storage.sync_link.fixed_us:
            floors["link"] = FASTEST_ZHYPERLINK_US / storage.sync_link.fixed_us
        for part, floor in floors.items():
            factor[part] = max(factor[part], min(floor, 1))
        del factor["host"]
        drain = self.machine_error
        if storage.cache and self.least_drain_mb_per_s:
            drain = min(drain, storage.cache.drain_mb_per_s / self.least_drain_mb_per_s)
        storage = Slowness(**factor, drain=drain).applied_to(storage)
        trips = round_trips or self.round_trips
        mirror = storage.mirror and replace(storage.mirror, round_trips=trips)
        return replace(preset, storage=replace(storage, mirror=mirror))

    def product(self, preset: Product, values: Values) -> Product:
        host_us = preset.host_us * (self.factors(values)["host"] if self.slows_host else 1)
        return replace(
            preset,
            host_us=host_us if self.host_us is None else self.host_us,
            writer_us=preset.writer_us + self.writer_us,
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
        slowness = 1 + share * (self.slowness - 1)
        return replace(found, slowness=slowness, machine_error=values["new_machine_error"])
