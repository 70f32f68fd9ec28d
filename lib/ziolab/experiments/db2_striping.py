"""IBM's tests of a Db2 log on one volume and on four, with a DS8800 (note swg27045811)."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from ziolab.experiments.setups import Setup, rise_percent
from ziolab.experiments.symbols import as_parameter, check_agrees, model_values, without_own
from ziolab.hardware import PAGE_BYTES, Link, Volume
from ziolab.inference import Parameter, Values
from ziolab.model import Logger, Machine, Product, build_logger, load_parameters
from ziolab.model.names import check_short_names
from ziolab.paths import (
    LogLayout,
    Path,
    Series,
    Stage,
    mean_time_us,
    requests,
    striped,
    volume_write,
)
from ziolab.solvers import ceiling_commits_per_s

__all__ = [
    "FULL_WRITE_PAGES",
    "PARAMETERS",
    "STRIPES",
    "break_even_pages",
    "commit_ratios",
    "commit_us",
    "contended_write",
    "machine",
    "penalty_us",
    "product",
    "write",
    "write_us",
]


MACHINE = "z196-ds8800"
#: The number of stripes in IBM's striped tests.
STRIPES = 4
#: The most pages that Db2 puts in one write.
FULL_WRITE_PAGES = 128
SMALL_COMMIT_PAGES, LARGE_COMMIT_PAGES = 16.5, 46.4

_PRIORS = load_parameters("ds8800")
_LINK = as_parameter("link_us", _PRIORS["ds8800.volume.shared_page_us"])
_LINK_MB_PER_S = PAGE_BYTES / _LINK.value, PAGE_BYTES / _LINK.high, PAGE_BYTES / _LINK.low
#: The study's parameters. The note's values fix the first five exactly, so their bounds only limit
#: the search.
PARAMETERS = (
    Parameter("overhead_us", "µs", "fitted", 150, 50, 400, "Fixed time of one write"),
    Parameter("page_us", "µs/page", "fitted", 19, 5, 40, "Time per page written"),
    Parameter("host_us", "µs", "fitted", 200, 0, 1000, "Time in the host around a commit"),
    Parameter("start_us", "µs", "fitted", 30, 0, 150, "Time that each extra stripe adds"),
    Parameter(
        "striped_us", "µs", "fitted", 20, 0, 200, "Fixed time that striping adds to every write"
    ),
    Parameter(
        "shared_mb_per_s",
        "MB/s",
        "assumed",
        *_LINK_MB_PER_S,
        "Speed of the link that the stripes share",
    ),
    replace(as_parameter("variation", _PRIORS["ds8870.volume.variation"]), origin="assumed"),
)
_SHORT_NAMES = [each.name for each in PARAMETERS]


def machine(values: Values) -> Machine:
    """Build the z196 and DS8800 of IBM's note, from parameters in the note's own terms.

    The note's `overhead_us` and `page_us` are those of a whole write, so they include the time to
    start the I/O and the time on the link. The host needs only a few microseconds of `start_us`,
    and the rest is counted as the DS8800's own cost for a further stripe.

    >>> from ziolab.experiments.db2_striping import machine
    >>> terms = {"overhead_us": 150, "page_us": 20, "start_us": 50, "shared_mb_per_s": 1024}
    >>> volume = machine(terms).storage.volume
    >>> volume.page_us, volume.shared_page_us, volume.start_us + volume.further_stripe_us
    (16.0, 4.0, 50.0)
    """
    check_short_names(values, _SHORT_NAMES)
    symbols = {"striped_us": "ds8800.volume.striped_us", "variation": "ds8800.volume.variation"}
    known = model_values(values, symbols, "z196", "ds8800")
    in_turn_us = min(values["start_us"], values["overhead_us"])
    start_us = min(known["z196.io.start_us"], in_turn_us)
    link_us = min(Link(values["shared_mb_per_s"]).transfer_us(PAGE_BYTES), values["page_us"])
    settled = {
        "start_us": {
            "z196.io.start_us": start_us,
            "ds8800.volume.further_stripe_us": in_turn_us - start_us,
        },
        "overhead_us": {
            "ds8800.volume.fixed_us": values["overhead_us"] - start_us,
            "z196.cpu.write_factor": 1,  # The note's times are already those of its own processor.
        },
        "shared_mb_per_s": {"ds8800.volume.shared_page_us": link_us},
        "page_us": {"ds8800.volume.page_us": values["page_us"] - link_us},
    }
    for cause, parts in settled.items():
        check_agrees(values, parts, cause)
        known |= parts
    return Machine.of(MACHINE, known)


def product(values: Values) -> Product:
    """Build Db2 for this study.

    Tests of lone commits cannot separate the log writer's own time from other time in the host, so
    `host_us` covers both.
    """
    check_short_names(values, _SHORT_NAMES)
    known = model_values(values, {"host_us": "db2.commit.host_us"}, "db2")
    check_agrees(values, no_writer := {"db2.log.writer_us": 0.0}, "host_us")
    return Product.of("db2", known | no_writer)


def _logger(values: Values, stripes: int, copies: int = 1) -> Logger:
    return build_logger(machine(values), product(values), LogLayout(stripes, copies))


def write(values: Values, stripes: int, copies: int = 1) -> Path:
    """Build the path of one log write. The note does not say how many copies its log had."""
    return _logger(values, stripes, copies).writer.path


def write_us(values: Values, pages: float, stripes: int, copies: int = 1) -> float:
    """Return the mean time of a write when the disks have no other work."""
    return mean_time_us(write(values, stripes, copies), pages)


def commit_us(values: Values, pages: float, stripes: int, copies: int = 1) -> float:
    """Return the mean time of a commit when the disks have no other work.

    Assumes: the commit needs one write, and shares it with no other commit.
    """
    return _logger(values, stripes, copies).lone_commit_us(pages)


def penalty_us(values: Values, pages: float, stripes: int, copies: int = 1) -> float:
    """Return the time that striping adds to a write. A negative result is a saving.

    A delay that is common to all the stripes would not change this difference.
    """
    return write_us(values, pages, stripes, copies) - write_us(values, pages, 1, copies)


def contended_write(values: Values, stripes: int, delay_us: float, *, independent: bool) -> Path:
    """Build the path of a write that other work delays by `delay_us` on average.

    If `independent` is true, each stripe meets its own delay. Otherwise all share one delay.

    Assumes: the delay's standard deviation equals its mean, as for a wait in a simple queue.
    """
    if independent:
        return _waiting_apart(machine(values).storage.volume, stripes, delay_us)
    return Series((write(values, stripes), _delay(delay_us)))


def _delay(mean_us: float) -> Stage:
    return Stage("wait for other work", "contention", mean_us, variation=1)


def _waiting_apart(volume: Volume, stripes: int, delay_us: float) -> Path:
    delayed = Series((volume_write(volume), _delay(delay_us)))
    return striped(delayed, stripes, volume.striped_us, volume.further_stripe_us)


def commit_ratios(values: Values, stripes: int) -> NDArray[np.float64]:
    """Return the striped commit time divided by the unstriped one, for each size of commit.

    Element n of the array is for a commit of n pages, up to a full write.
    """
    plain_us, striped_us = (
        logger.host_us + logger.writer.busy_times.means_us
        for logger in (_logger(values, 1), _logger(values, stripes))
    )
    return np.concatenate([[1.0], striped_us[1:] / plain_us[1:]])


def break_even_pages(values: Values, stripes: int) -> int:
    """Return the smallest size from which striping makes every commit faster.

    If there is no such size, the result is one page more than a full write.
    """
    return int(np.flatnonzero(commit_ratios(values, stripes) >= 1)[-1]) + 1


@dataclass(frozen=True, kw_only=True)
class CommitTest:
    """A lone commit, as the chapter's model is given it.

    Other work holds up its write for `wait_us` on average. The stripes wait together, unless
    `waits_apart` is true.
    """

    pages: float
    stripes: int
    copies: int = 1
    wait_us: float = 0.0
    waits_apart: bool = False

    outputs: ClassVar = ("write_us", "commit_us")
    signed: ClassVar = ()

    def __str__(self) -> str:
        volumes = "one volume" if self.stripes == 1 else f"{self.stripes} stripes"
        return (
            f"the test of {self.pages:g}-page commits on {volumes}"
            + " with two copies" * (self.copies == 2)
            + f", on {'busy' if self.wait_us else 'quiet'} disks"
        )


def library_model(values: Values, test: CommitTest) -> dict[str, float]:
    """Run a test with `ziolab.model`. As shipped, the chapter's model gives the same."""
    logger = _logger(values, test.stripes, test.copies)
    time_us = mean_time_us(logger.writer.path, test.pages) + test.wait_us
    if test.waits_apart:
        volume = machine(values).with_error("db2", logger.layout).storage.volume
        delayed = _waiting_apart(volume, test.stripes, test.wait_us)
        time_us = mean_time_us(requests.copies(delayed, test.copies), test.pages)
    return {"write_us": time_us, "commit_us": logger.host_us + time_us}


def plain_values(values: Values, test: CommitTest) -> dict[str, float]:
    """Return the chapter's parameters, with this draw's model error for the test's layout."""
    on = machine(without_own(values, _SHORT_NAMES))
    volume = on.with_error("db2", LogLayout(test.stripes, test.copies)).storage.volume
    return {
        "overhead_us": volume.start_us + volume.fixed_us,
        "page_us": volume.shared_page_us + volume.page_us,
        "host_us": values["host_us"],
        "start_us": volume.start_us + volume.further_stripe_us,
        "striped_us": volume.striped_us,
        "link_us": volume.shared_page_us,
        "host_start_us": volume.start_us,
        "variation": volume.variation,
    }


def _joint_figures(machine: Machine, db2: Product, _: Values) -> dict[str, float]:
    """Assumes: the log has one copy in every test, as in the chapter, and so one archive."""
    plain, spread = (build_logger(machine, db2, LogLayout(n, archives=1)) for n in (1, STRIPES))

    def change_percent(pages: float) -> float:
        return rise_percent(plain.lone_commit_us(pages), spread.lone_commit_us(pages))

    bandwidths = (ceiling_commits_per_s(logger.writer, 1) for logger in (plain, spread))
    figures = {
        "arithmetic.one-page-time": plain.write_us(1),
        "arithmetic.128-page-time": plain.write_us(db2.max_pages) / 1000,
        "table1.unstriped.quiet": plain.lone_commit_us(1) / 1000,
        "single-page.quiet.striping-increase": change_percent(1),
        "quiet.small-commit.time-increase": change_percent(SMALL_COMMIT_PAGES),
        "quiet.large-commit.time-reduction": -change_percent(LARGE_COMMIT_PAGES),
        "quiet.no-commit.bandwidth-increase": rise_percent(*bandwidths),
    }
    return {f"db2-striping.{key}": figure for key, figure in figures.items()}


#: The test as the joint fit runs it, on the shared model of its machine.
JOINT_SETUP = Setup(source="db2-striping", machine=MACHINE, product="db2", measure=_joint_figures)
