"""What both zHyperLink studies assume of a z14 with a DS8880, since neither article gives a time.

The ranges were committed before either model was run. Their anchors:

- A zHPF cache hit takes 100 to 200 us (Hoshikawa, "Lightning Fast I/O via zHyperLink", part 1),
  or 145 to 170 us before its interrupt and dispatch (IBM, "RMF: The Latest and Greatest", 2017).
- Those slides give 20 to 30 us for zHyperLink. They predate writes, so that is a floor.
- A page takes 2.6 us on a 16 Gb link, and 18 us in all on the older DS8800 (IBM's striping note).
- In that note a start takes "a few" microseconds, and a commit about 210 us more than its write.
- A whole VSAM I/O costs about 9,000 instructions (IBM's CICS manual), which is a few microseconds.
"""

from functools import lru_cache
from itertools import count

from ziolab.hardware import Storage, SyncLink, Volume
from ziolab.inference import Parameter, Values
from ziolab.paths import LogLayout, log_write
from ziolab.solvers import LogWriter, erlang_c

__all__ = [
    "SAVED_CPU",
    "WRITE_PARAMETERS",
    "ZHPF",
    "ZHYPERLINK",
    "ZHYPERLINK_IN_TURN",
    "log_writer",
    "storage",
    "sync_link",
    "ziips_needed",
]

ZHPF = LogLayout(copies=2)
ZHYPERLINK = LogLayout(copies=2, protocol="zhyperlink")
ZHYPERLINK_IN_TURN = LogLayout(copies=2, protocol="zhyperlink", parallel_copies=False)

WRITE_PARAMETERS = (
    Parameter("zhpf_write_us", "µs", "assumed", 155, 100, 200, "One-page zHPF write"),
    Parameter("zhpf_page_us", "µs/page", "assumed", 8, 2.6, 18, "Each further zHPF page"),
    Parameter("start_us", "µs", "assumed", 5, 2, 9, "Starting one zHPF I/O"),
    Parameter("interrupt_us", "µs", "assumed", 20, 5, 50, "Interrupt and dispatch of the writer"),
    Parameter("sync_write_us", "µs", "assumed", 35, 20, 60, "One-page zHyperLink write"),
    Parameter("sync_page_us", "µs/page", "assumed", 3, 0.5, 8, "Each further zHyperLink page"),
    Parameter("writer_us", "µs", "assumed", 20, 5, 50, "The writer's own work"),
    Parameter("host_us", "µs", "assumed", 60, 10, 210, "Suspending and resuming a thread"),
    Parameter("variation", "ratio", "assumed", 0.1, 0, 0.3, "Spread of write times"),
)
SAVED_CPU = Parameter("saved_cpu_us", "µs", "assumed", 6, 2, 12, "CPU that a spin saves an I/O")

# A writer works out its service times once, so runs that differ only in load share one.
_shared_writer = lru_cache(maxsize=8)(LogWriter)


def sync_link(values: Values) -> SyncLink:
    """The zHyperLink write.

    >>> from ziolab.experiments.zhyperlink import sync_link
    >>> sync_link({"sync_write_us": 35, "sync_page_us": 3, "variation": 0})
    SyncLink(fixed_us=32, page_us=3, variation=0, max_pages=24)
    """
    page_us = values["sync_page_us"]
    return SyncLink(values["sync_write_us"] - page_us, page_us, values["variation"])


def storage(values: Values) -> Storage:
    """A DS8880 that takes both kinds of write. Assumes: each log copy has a link of its own."""
    start_us, page_us = values["start_us"], values["zhpf_page_us"]
    fixed_us = values["zhpf_write_us"] - start_us - page_us
    volume = Volume(fixed_us, page_us, start_us, variation=values["variation"])
    return Storage(volume, sync_link=sync_link(values))


def log_writer(values: Values, layout: LogLayout) -> LogWriter:
    """Db2's log writer. A write that does not spin ends in an interrupt and a dispatch."""
    spun_share = layout.sync_share if layout.protocol == "zhyperlink" else 0
    overhead_us = values["writer_us"] + (1 - spun_share) * values["interrupt_us"]
    return _shared_writer(log_write(layout, storage(values)), overhead_us)


def ziips_needed(ziips: int, busy_engines: float, spin_engines: float) -> int:
    """The fewest zIIPs on which work is no likelier to queue, with the spin added, than today.

    Formula: the least c for which C(c, busy + spin) <= C(ziips, busy), with Erlang's C.
    Assumes: the spin arrives at random like other work. It is really one task, so this errs high.

    >>> from ziolab.experiments.zhyperlink import ziips_needed
    >>> ziips_needed(2, busy_engines=1.0, spin_engines=0.5)
    3
    """
    if not (0 < busy_engines < ziips and 0 <= spin_engines <= 1):
        raise ValueError("need 0 < busy_engines < ziips, and spin_engines from 0 to 1")
    today = erlang_c(ziips, busy_engines)
    return next(c for c in count(ziips) if erlang_c(c, busy_engines + spin_engines) <= today)
