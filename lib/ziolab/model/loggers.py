"""Build a log writer from a machine, a product and a layout."""

from dataclasses import dataclass, replace
from functools import lru_cache

from ziolab.hardware import PAGES_PER_MB, LoggerCpu, Storage
from ziolab.model.machines import Machine
from ziolab.model.products import Product
from ziolab.paths import LogLayout, Path, Series, Stage, copies, log_write, mean_time_us
from ziolab.solvers import LogWriter, lone_commit_wait_us

_NAMES = {"zhpf": "zHPF", "zhyperwrite": "zHyperWrite", "zhyperlink": "zHyperLink"}


@dataclass(frozen=True)
class Mechanisms:
    """Switches that turn off parts of the model, to show how much each part matters.

    They are all on in normal use. `group_commit` lets waiting commits share a write.
    `rewrite_apart` gives a partly filled page a write of its own when it is written again.
    `cache_ceiling` limits the log to the rate at which the write cache drains.
    `overlapped_zhyperwrite` runs zHyperWrite's two writes at the same time.

    With `overlapped_page_cpu`, the logger does its work on each page while a write is under way, so
    that work delays nothing. With `multi_page_mean`, the I/O time in MQ's charts is read as the
    mean of the writes of two pages or more, which MQ's statistics count separately.
    """

    group_commit: bool = True
    rewrite_apart: bool = True
    cache_ceiling: bool = True
    overlapped_zhyperwrite: bool = True
    overlapped_page_cpu: bool = True
    multi_page_mean: bool = True


#: The whole model, with every mechanism switched on.
ALL_MECHANISMS = Mechanisms()


@dataclass(frozen=True, kw_only=True)
class Logger:
    """One product's log on one machine, with all its times scaled to that machine.

    `first_copy` is the path of the write to the first copy alone, which is the write that the
    product's statistics time. That write starts first, so the model takes it to be delayed neither
    by the second copy nor by the cache's queue.
    """

    layout: LogLayout
    writer: LogWriter
    first_copy: Path
    host_us: float
    cpu: LoggerCpu
    saved_cpu_us: float

    def write_us(self, pages: float) -> float:
        """Return the mean time to write this many pages to the first copy."""
        return mean_time_us(self.first_copy, pages)

    def lone_commit_us(self, pages: float) -> float:
        """Return the wait of a commit that has the log to itself, including time in the host."""
        return self.host_us + lone_commit_wait_us(self.writer, pages)


@lru_cache(maxsize=16)  # A writer works out its service times once, so runs share it.
def build_logger(
    machine: Machine, product: Product, layout: LogLayout, mechanisms: Mechanisms = ALL_MECHANISMS
) -> Logger:
    """Build the logger for a product with this layout on this machine.

    If the machine was built from a draw of a fit, the logger's times include that draw's model
    error for this layout. Raises ValueError if the layout uses a feature that the machine lacks.

    >>> from ziolab.model import Machine, Product, build_logger, load_parameters
    >>> from ziolab.paths import LogLayout
    >>> values = load_parameters("z14", "ds8870", "db2").best
    >>> machine, db2 = Machine.of("z14-ds8870", values), Product.of("db2", values)
    >>> logger = build_logger(machine, db2, LogLayout(copies=2))
    >>> logger.write_us(pages=1) < logger.lone_commit_us(pages=1)
    True
    """
    if lacking := sorted({layout.protocol, layout.mirror} & _NAMES.keys() - machine.features):
        raise ValueError(f"{machine.name} has no {_NAMES[lacking[0]]}: choose another layout")
    machine = machine.with_error(product.name, layout)
    each, by_size, costs = machine.write_cpu_factor, machine.byte_cpu_factor, product.cpu
    cpu = LoggerCpu(
        each * costs.per_write_us,
        each * costs.per_io_us,
        by_size * costs.per_mb_us,
        by_size * costs.archive_per_mb_us,
    )
    path = _write(layout, machine.storage, mechanisms)
    if not mechanisms.overlapped_page_cpu:
        path = Series((Stage("prepare", "logger", page_us=cpu.per_mb_us / PAGES_PER_MB), path))
    writer = LogWriter(
        path,
        overhead_us=each * product.writer_us,
        max_pages=product.max_pages,
        in_rounds="rounds" in product.features,
        rewrite_apart="rewrite_apart" in product.features and mechanisms.rewrite_apart,
        buffer_pages=product.buffer_pages,
        group_commit=mechanisms.group_commit,
    )
    if (cache := machine.storage.cache) and mechanisms.cache_ceiling:
        ceiling = cache.ceiling_pages_per_s(layout.amplification)
        writer = replace(writer, ceiling_pages_per_s=ceiling, cache_queueing=cache.queueing)
    return Logger(
        layout=layout,
        writer=writer,
        first_copy=_write(replace(layout, copies=1), machine.storage, mechanisms),
        host_us=machine.host_factor * product.host_us,
        cpu=cpu,
        saved_cpu_us=machine.saved_cpu_us,
    )


def _write(layout: LogLayout, storage: Storage, mechanisms: Mechanisms) -> Path:
    if layout.mirror == "zhyperwrite" and not mechanisms.overlapped_zhyperwrite:
        return copies(log_write(replace(layout, mirror="none"), storage), 2, parallel=False)
    return log_write(layout, storage)
