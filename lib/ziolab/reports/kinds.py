"""Declare each kind of record: how it is read, whose it is, what it gives, and how it is shown.

The page on reading reports says how to add one.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ziolab.reports import dsnj370i, igw289i, mqsmf, omegamon, quantities, rmf, sas
from ziolab.reports.lines import Line
from ziolab.reports.report import Notes, Record


@dataclass(frozen=True)
class TextReader:
    """A reader of printed reports, which is given the whole file if any line matches `heading`."""

    format: str
    heading: re.Pattern[str]
    read: Callable[[list[Line], Notes], list[Record]]


@dataclass(frozen=True, kw_only=True)
class Subject:
    """How to tell which log a record is about.

    `identity` holds the fields that tell one `noun` from another, and `aliases` any other fields
    that a user may select by. The field `load` says which is the busiest.
    """

    noun: str
    identity: tuple[str, ...]
    load: str
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RecordKind:
    """One kind of record. A kind that says nothing about a log has no `subject` and no `figures`.

    `ziolab read` shows several records as the `columns` of a table, under the `title`. `figures`
    works out a log's figures from its records and the number of its copies, if that is known.
    Where two kinds give the same figure, the one with the lower `rank` is the more direct
    measurement. `intervals_of` names the product, if each record is one interval of its log.
    """

    title: str
    columns: str
    rank: int
    reader: TextReader | None
    subject: Subject | None = None
    figures: Callable[[list[Record], int | None], Iterable[quantities.Figure]] | None = None
    intervals_of: str = ""


_QUEUE_MANAGER = ("system", "queue_manager")
_VOLUME = ("volume", "storage_group")
_RMF = TextReader("rmf", rmf.HEADING, rmf.read)

#: Each kind, under the name that its records have as their `kind`. A file is read in this order.
KINDS = {
    "mq_log": RecordKind(
        title="MQ log statistics",
        columns="copies writes_per_s pages_per_write write_time_us",
        rank=1,
        reader=None,  # These are CSV or JSON, and far too long to be read as printed lines.
        subject=Subject(noun="queue manager", identity=_QUEUE_MANAGER, load="pages_all_copies"),
        figures=quantities.mq_log,
        intervals_of="mq",
    ),
    "zhyperlink_writes": RecordKind(
        title="zHyperLink writes",
        columns="data_set write_requests sync_percent",
        rank=6,
        reader=TextReader("igw289i", igw289i.HEADING, igw289i.read),
        subject=Subject(noun="data set", identity=("data_set",), load="write_requests"),
        figures=quantities.zhyperlink_writes,
    ),
    "db2_log_status": RecordKind(
        title="Db2 log status",
        columns="subsystem logged_at copies zhyperwrite_enabled zhyperlink_enabled",
        rank=3,
        reader=TextReader("dsnj370i", dsnj370i.HEADING, dsnj370i.read),
        subject=Subject(noun="subsystem", identity=("subsystem",), load="copies"),
        figures=quantities.db2_log_status,
    ),
    "mq_logger": RecordKind(
        title="MQSMF logger lines",
        columns="queue_manager time log_mb_per_s logger_busy_percent",
        rank=2,
        reader=TextReader("mqsmf", mqsmf.HEADING, mqsmf.read),
        subject=Subject(noun="queue manager", identity=_QUEUE_MANAGER, load="log_mb_per_s"),
        figures=quantities.mq_logger,
    ),
    "sas_library": RecordKind(
        title="SAS channel programs",
        columns="library method channel_programs blocks_per_read",
        rank=7,
        reader=TextReader("sas-channel-programs", sas.HEADING, sas.read),
    ),
    "sync_io": RecordKind(
        title="RMF synchronous I/O",
        columns="device volume sync_reads_per_s sync_read_ms sync_writes_per_s sync_write_ms "
        "async_per_s",
        rank=8,
        reader=_RMF,
        subject=Subject(
            noun="device", identity=("device",), load="sync_writes_per_s", aliases=_VOLUME
        ),
        figures=quantities.sync_io,
    ),
    "device": RecordKind(
        title="RMF device activity",
        columns="device volume io_per_s response_ms pending_ms disconnect_ms connect_ms",
        rank=9,
        reader=_RMF,
        subject=Subject(noun="device", identity=("device",), load="io_per_s", aliases=_VOLUME),
        figures=quantities.device,
    ),
    "db2_log": RecordKind(
        title="Db2 log activity",
        columns="subsystem member start interval_s commits new_pages pages_per_write",
        rank=4,
        reader=TextReader(
            "omegamon-statistics", omegamon.STATISTICS_HEADING, omegamon.read_statistics
        ),
        subject=Subject(
            noun="subsystem", identity=("subsystem",), load="pages_all_copies", aliases=("member",)
        ),
        figures=quantities.db2_log,
        intervals_of="db2",
    ),
    "db2_accounting": RecordKind(
        title="Db2 accounting",
        columns="subsystem member plan commits commit_wait_us transaction_ms",
        rank=5,
        reader=TextReader(
            "omegamon-accounting", omegamon.ACCOUNTING_HEADING, omegamon.read_accounting
        ),
        subject=Subject(
            noun="subsystem", identity=("subsystem",), load="commits", aliases=("member", "plan")
        ),
        figures=quantities.db2_accounting,
    ),
}
RANKED = dict(sorted(KINDS.items(), key=lambda each: each[1].rank))
SUBJECTS = {name: kind.subject for name, kind in RANKED.items() if kind.subject}
TEXT_READERS = tuple(dict.fromkeys(kind.reader for kind in KINDS.values() if kind.reader))
