"""Build a machine, which is a processor with its storage system, from parameter values."""

from dataclasses import dataclass, field, replace
from typing import Self

from ziolab.hardware import Channel, MirrorLink, Storage, SyncLink, Volume, WriteCache
from ziolab.inference import Values
from ziolab.model.names import check_full_names
from ziolab.model.parameter_files import Part, load_part
from ziolab.model.slowness import LayoutError, Slowness
from ziolab.paths import LogLayout


@dataclass(frozen=True, kw_only=True)
class Machine:
    """A processor and its storage system, with one set of parameter values.

    Three factors give the time that work takes on this processor, relative to a z14.
    `write_cpu_factor` and `byte_cpu_factor` apply to the logger's work for each write and for each
    byte. `host_factor` applies to a thread's work around a commit. `saved_cpu_us` is the processor
    time that is avoided by spinning for one I/O.
    """

    name: str
    features: frozenset[str]
    storage: Storage
    write_cpu_factor: float = 1.0
    byte_cpu_factor: float = 1.0
    host_factor: float = 1.0
    saved_cpu_us: float = 0.0
    error: LayoutError = field(default_factory=LayoutError)

    @classmethod
    def of(cls, name: str, values: Values) -> Self:
        """Build a machine from a name such as "z14-ds8870" and the values of its parameters.

        The machine has a feature, such as zHyperLink, only if the processor and the storage both
        do. A name that looks like a mistyped one of the model's raises ValueError.

        >>> from ziolab.model import Machine, load_parameters
        >>> sorted(Machine.of("z14-ds8870", load_parameters("z14", "ds8870").best).features)
        ['zhpf', 'zhyperwrite']
        """
        check_full_names(values)
        processor, system = machine_parts(name)
        cpu, error = processor.name, values.get("site.layout.error", 0.0)
        machine = cls(
            name=name,
            features=processor.features & system.features,
            storage=_storage(cpu, system, values),
            write_cpu_factor=values[f"{cpu}.cpu.write_factor"],
            byte_cpu_factor=values[f"{cpu}.cpu.byte_factor"],
            host_factor=values[f"{cpu}.cpu.write_factor"],
            saved_cpu_us=values[f"{cpu}.cpu.saved_us"],
            error=LayoutError(size=error, draw=int(values.get("site.layout.draw", 0))),
        )
        return machine.slowed(Slowness.of_site(values))

    def with_error(self, product: str, layout: LogLayout) -> Self:
        """Return a copy with its draw's model error, for one product's log in this layout."""
        return self.slowed(self.error.slowness(f"{self.name} {product}", layout))

    def slowed(self, slowness: Slowness) -> Self:
        """Return a copy of this machine, with its times multiplied by the factors in `slowness`."""
        return replace(
            self,
            storage=slowness.applied_to(self.storage),
            write_cpu_factor=slowness.write_cpu * self.write_cpu_factor,
            byte_cpu_factor=slowness.byte_cpu * self.byte_cpu_factor,
            host_factor=slowness.host * self.host_factor,
        )


def machine_parts(name: str) -> tuple[Part, Part]:
    """Return the processor and the storage system that a name such as "z14-ds8870" refers to."""
    parts = [load_part(each) for each in name.split("-")]
    if [part.kind for part in parts] != ["processor", "storage"]:
        raise ValueError(f"name a processor and then its storage, as in z14-ds8870, not {name!r}")
    return parts[0], parts[1]


def _storage(processor: str, system: Part, values: Values) -> Storage:
    def value(key: str) -> float:
        return values[f"{system.name}.{key}"]

    volume = Volume(
        fixed_us=value("volume.fixed_us"),
        page_us=value("volume.page_us"),
        start_us=values[f"{processor}.io.start_us"],
        shared_page_us=value("volume.shared_page_us"),
        striped_us=value("volume.striped_us"),
        variation=value("volume.variation"),
        further_stripe_us=value("volume.further_stripe_us"),
    )
    link = None
    if "zhyperlink" in system.features:
        page_us = min(value("link.page_us"), value("link.write_us"))
        link = SyncLink(value("link.write_us") - page_us, page_us, volume.variation)
    return Storage(
        volume,
        MirrorLink(value("mirror.fixed_us"), value("mirror.page_us")),
        link,
        WriteCache(value("cache.drain_mb_per_s"), value("cache.queueing")),
        Channel(values[f"{processor}.ccw.io_us"], values[f"{processor}.ccw.command_us"]),
    )
