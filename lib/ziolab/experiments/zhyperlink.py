"""Both zHyperLink studies use this machine, a z14 with a DS8880, and these layouts of the log."""

from dataclasses import replace

from ziolab.experiments.symbols import as_parameter, check_agrees, model_values, without_own
from ziolab.inference import Parameter, Values
from ziolab.model import Machine, Product, load_parameters
from ziolab.model.names import check_short_names
from ziolab.paths import LogLayout

__all__ = [
    "SAVED_CPU",
    "WRITE_PARAMETERS",
    "ZHPF",
    "ZHYPERLINK",
    "ZHYPERLINK_IN_TURN",
    "machine",
    "product",
]


MACHINE = "z14-ds8880"
#: Two copies of the log, written together with zHPF.
ZHPF = LogLayout(copies=2)
#: Two copies of the log, written together over zHyperLink.
ZHYPERLINK = LogLayout(copies=2, protocol="zhyperlink")
#: Two copies of the log, written one after the other over zHyperLink, as they were before 2021.
ZHYPERLINK_IN_TURN = LogLayout(copies=2, protocol="zhyperlink", parallel_copies=False)

_SYMBOLS = {
    "start_us": "z14.io.start_us",
    "sync_write_us": "ds8880.link.write_us",
    "sync_page_us": "ds8880.link.page_us",
    "variation": "ds8880.volume.variation",
    "writer_us": "db2.log.writer_us",
    "host_us": "db2.commit.host_us",
}
# The read tests assume ranges of their own for these, and do not borrow them.
_READ_SYMBOLS = {
    "saved_cpu_us": "z14.cpu.saved_us",
    "sync_read_us": "ds8880.link.read_us",
    "zhpf_read_us": "ds8880.volume.read_us",
}
_PRIORS = load_parameters("z14", "ds8880", "db2")
_BORROWED = {symbol: as_parameter(symbol, _PRIORS[key]) for symbol, key in _SYMBOLS.items()}

#: The parameters of a log write, with their ranges before any fit. A study takes their values from
#: a fit to the other publications.
WRITE_PARAMETERS = (
    Parameter("zhpf_write_us", "µs", "assumed", 135, 85, 215, "Time of a one-page zHPF write"),
    Parameter(
        "zhpf_page_us", "µs/page", "assumed", 9.6, 4, 23, "Time per extra page of a zHPF write"
    ),
    *(replace(parameter, origin="assumed") for parameter in _BORROWED.values()),
)
#: The processor time that is avoided by spinning for one I/O.
SAVED_CPU = as_parameter("saved_cpu_us", _PRIORS["z14.cpu.saved_us"])
SYNC_READ = replace(as_parameter("sync_read_us", _PRIORS["ds8880.link.read_us"]), origin="assumed")
ZHPF_READ = replace(
    as_parameter("zhpf_read_us", _PRIORS["ds8880.volume.read_us"]), origin="assumed"
)

#: Both studies' names for their parameters, since either study passes all its values to `machine`.
SHORT_NAMES = (
    *(each.name for each in (*WRITE_PARAMETERS, SAVED_CPU, SYNC_READ, ZHPF_READ)),
    *("reads_per_ms", "miss_exponent", "hit_ratio", "miss_us", "read_cpu_us"),
    *("work_us", "splits", "split_us", "row_us", "row_bytes"),
)


def in_symbols(values: Values) -> dict[str, float]:
    """Return the values that the studies borrow, under their short names where they have any."""
    short = {key: value for key, value in values.items() if key not in _READ_SYMBOLS.values()}
    for symbol, key in _SYMBOLS.items():
        short[symbol] = short.pop(key)
    page_us = short.pop("ds8880.volume.page_us") + short["ds8880.volume.shared_page_us"]
    write_us = short["start_us"] + short.pop("ds8880.volume.fixed_us") + page_us
    return short | {"zhpf_write_us": write_us, "zhpf_page_us": page_us}


def check_read_values(values: Values) -> None:
    """Refuse a value that the read tests would lose, since they use only the short names."""
    check_short_names(values, SHORT_NAMES)
    model_values(values, _READ_SYMBOLS)


def machine(values: Values) -> Machine:
    """Build a z14 with a DS8880, from parameters under the chapters' short names.

    The chapters give the total time of a zHPF write, so this function divides it into its stages.

    >>> from ziolab.experiments.zhyperlink import machine
    >>> machine({"sync_write_us": 35, "sync_page_us": 3, "variation": 0}).storage.sync_link
    SyncLink(fixed_us=32.0, page_us=3.0, variation=0, max_pages=24)
    """
    check_short_names(values, SHORT_NAMES)
    known = model_values(values, _SYMBOLS | _READ_SYMBOLS, "z14", "ds8880")
    if ("zhpf_write_us" in values) != ("zhpf_page_us" in values):
        raise ValueError("zhpf_write_us and zhpf_page_us describe one write: give both or neither")
    if "zhpf_write_us" in values:
        page_us = values["zhpf_page_us"]
        shared_us = min(values.get("ds8880.volume.shared_page_us", 0), page_us)
        fixed_us = max(values["zhpf_write_us"] - known["z14.io.start_us"] - page_us, 0)
        fixed = {"ds8880.volume.fixed_us": fixed_us}
        per_page = {"ds8880.volume.page_us": page_us - shared_us}
        check_agrees(values, fixed, "zhpf_write_us")
        check_agrees(values, per_page, "zhpf_page_us")
        known |= {**fixed, **per_page, "ds8880.volume.shared_page_us": shared_us}
    return Machine.of(MACHINE, known)


def product(values: Values) -> Product:
    """Build Db2, with the chapters' times for its log writer and for a commit."""
    check_short_names(values, SHORT_NAMES)
    return Product.of("db2", model_values(values, _SYMBOLS, "db2"))


def plain_write_values(values: Values, layout: LogLayout) -> dict[str, float]:
    """Return the times of a log write by the chapters' names, with this draw's errors in them."""
    values = without_own(values, SHORT_NAMES)
    on, db2 = machine(values).with_error("db2", layout), product(values)
    volume, link, cache = on.storage.volume, on.storage.sync_link, on.storage.cache
    assert link is not None and cache is not None
    return {
        "start_us": volume.start_us,
        "shared_page_us": volume.shared_page_us,
        "fixed_us": volume.fixed_us,
        "page_us": volume.page_us,
        "link_fixed_us": link.fixed_us,
        "link_page_us": link.page_us,
        "variation": volume.variation,
        "drain_mb_per_s": cache.drain_mb_per_s,
        "cache_queueing": cache.queueing,
        "writer_us": on.write_cpu_factor * db2.writer_us,
        "host_us": on.host_factor * db2.host_us,
    }


def in_words(layout: LogLayout) -> str:
    if layout.protocol != "zhyperlink":
        return "zHPF"
    return f"zHyperLink, with the copies {'together' if layout.parallel_copies else 'in turn'}"
