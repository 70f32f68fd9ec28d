"""Build a product, which is the software that keeps a log, from parameter values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from ziolab.hardware import LoggerCpu
from ziolab.inference import Values
from ziolab.model.machines import Machine
from ziolab.model.names import check_full_names
from ziolab.model.parameter_files import load_part
from ziolab.solvers import ClosedLoad


@dataclass(frozen=True, kw_only=True)
class MessageCosts:
    """The cost of putting or getting one MQ message, apart from the wait for the log.

    The work takes `work_us`, plus `kib_us` for each KiB, with `variation` as its coefficient of
    variation. A put logs `growth` times the size of the message. Puts and gets each log a further
    `record_bytes`.
    """

    work_us: float
    kib_us: float
    variation: float
    record_bytes: float
    growth: float


@dataclass(frozen=True, kw_only=True)
class Product:
    """The software that keeps a log, Db2 or MQ, with its times as they would be on a z14.

    `writer_us` is the log writer's own work for each write, during which no other write can start.
    `host_us` is the time that a thread spends before and after each wait for the log, which delays
    no other thread. One write holds at most `max_pages`, and the log buffer holds `buffer_pages`.
    """

    name: str
    features: frozenset[str]
    writer_us: float
    host_us: float
    cpu: LoggerCpu
    max_pages: int
    buffer_pages: float
    messages: MessageCosts | None

    @classmethod
    def of(cls, name: str, values: Values) -> Self:
        """Build the product "db2" or "mq" from the values of its parameters.

        If the values give no time for the writer's own work, its processor time for a write is
        used.

        >>> from ziolab.model import Product, load_parameters
        >>> Product.of("mq", load_parameters("mq").best).max_pages
        128
        """
        check_full_names(values)
        part = load_part(name)
        if part.kind != "product":
            raise ValueError(f"{name} is not a product, such as db2 or mq")
        cpu_keys = ("write_us", "io_us", "mb_us", "archive_mb_us")
        cpu = LoggerCpu(*(values[f"{name}.cpu.{key}"] for key in cpu_keys))
        messages = None
        if "messages" in part.features:
            keys = MessageCosts.__dataclass_fields__
            messages = MessageCosts(**{key: values[f"{name}.message.{key}"] for key in keys})
        return cls(
            name=name,
            features=part.features,
            writer_us=values.get(f"{name}.log.writer_us", cpu.per_write_us),
            host_us=values.get(f"{name}.commit.host_us", 0.0),
            cpu=cpu,
            max_pages=round(values[f"{name}.log.max_pages"]),
            buffer_pages=values.get(f"{name}.log.buffer_pages", math.inf),
            messages=messages,
        )


def put_and_get_load(
    machine: Machine, product: Product, threads: int, message_kib: Sequence[float]
) -> ClosedLoad:
    """Build an MQ load in which each thread puts a message, commits, gets it and commits.

    `message_kib` gives each thread's size of message. If there are more threads than sizes, the
    last size repeats. Only the put logs the message itself. The other log records vary by half
    their size either way, because real commits do not always end at the same place in a page.
    """
    costs = product.messages
    if costs is None:
        raise ValueError(f"{product.name} has no messages: give the size of a commit")
    record = costs.record_bytes
    return ClosedLoad(
        threads,
        think_us=[machine.host_factor * (costs.work_us + costs.kib_us * k) for k in message_kib],
        commit_bytes=[(1024 * kib * costs.growth + record, record) for kib in message_kib],
        jitter_bytes=record / 2,
        think_variation=costs.variation,
    )
