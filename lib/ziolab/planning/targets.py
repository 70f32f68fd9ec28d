"""Turn what a site measured into targets for the model, leaving out what cannot be true."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ziolab.hardware import FIBRE_ROUND_TRIP_US_PER_KM, PAGES_PER_MB
from ziolab.model import load_part
from ziolab.planning.wording import capitalised, figure
from ziolab.scenario import Scenario


class Measurable(NamedTuple):
    key: str
    scale: float  # From the key's unit to the metric's.
    noun: str
    unit: str


#: The metrics that can be matched, with the most trusted first.
MEASURABLE = {
    "write_time_us": Measurable("write_time_ms", 1000, "write time", " ms"),
    "commit_wait_us": Measurable("commit_wait_ms", 1000, "commit wait", " ms"),
    "pages_per_write": Measurable("pages_per_write", 1, "size of a write", " pages"),
    "writes_per_s": Measurable("writes_per_s", 1, "rate of writes", " a second"),
    "log_mb_per_s": Measurable("log_mb_per_s", 1, "log rate", " MB/s"),
}
TIMES = ("write_time_us", "commit_wait_us")


@dataclass(frozen=True, kw_only=True)
class Counts:
    """What a report counts that a scenario has no key for. `busy_share` is the logger's.

    `neighbours` counts the other logs in the reports, and `neighbours_mb_per_s` their new log.
    """

    commits_per_s: float | None = None
    new_log_bytes_per_s: float | None = None
    busy_share: float | None = None
    copy_lag_us: float = 0.0
    neighbours: int = 0
    neighbours_mb_per_s: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """Inputs that cannot all be true. `subject` completes the sentence "Check ..."."""

    subject: str
    detail: str


def as_typed(metric: str, value: float) -> str:
    """Describe a measurement in the unit of its key.

    >>> as_typed("commit_wait_us", 900)
    'the measured commit wait of 0.9 ms (measured.commit_wait_ms)'
    """
    key, scale, noun, unit = MEASURABLE[metric]
    return f"the measured {noun} of {figure(value / scale)}{unit} (measured.{key})"


def left_out(metric: str, value: float, reason: str, also: str = "") -> Conflict:
    """`also` names something else that may be at fault."""
    key, _, noun, _ = MEASURABLE[metric]
    detail = capitalised(f"{as_typed(metric, value)} is left out: {reason}.")
    return Conflict(subject=f"the measured {noun} (measured.{key}){also}", detail=detail)


def contradiction(metric: str, measured: float, closest: float) -> Conflict:
    """Explain a measurement that the model cannot reach. `closest` is infinite if it saturates."""
    _, scale, _, unit = MEASURABLE[metric]
    if math.isinf(closest):
        return left_out(
            metric,
            measured,
            "it contradicts the other inputs, since a log of this speed could not carry the "
            "workload. Check its unit, and the rate and the size of the commits",
        )
    limit = f"{figure(closest / scale, 3)}{unit}"
    if metric in TIMES and closest > measured:
        return left_out(
            metric,
            measured,
            f"it contradicts the other inputs, which allow no less than {limit}, even on very fast "
            "storage. Check its unit, the distance, and how often each commit waits for the log",
        )
    return left_out(
        metric,
        measured,
        f"it contradicts the other inputs, which give {limit} at the closest. Check its unit, and "
        "that all the figures cover the same interval",
    )


def most_pages(scenario: Scenario) -> int:
    """Return the most pages that the product puts in one write."""
    return round(load_part(scenario.log.product).own()["log.max_pages"].value)


def light_us(scenario: Scenario) -> float:
    """Return the least time that one write spends in the fibre, to the storage and the mirror."""
    mirror_km = (scenario.mirror.round_trips or 1) * scenario.mirror.waited_km
    return FIBRE_ROUND_TRIP_US_PER_KM * (mirror_km + (scenario.log.host_to_storage_m or 0) / 1000)


def targets(scenario: Scenario) -> tuple[dict[str, float], list[Conflict]]:
    """Return the measured metrics that are possible, and a conflict for each of the others."""
    wanted = {
        metric: measurable.scale * value
        for metric, measurable in MEASURABLE.items()
        if (value := getattr(scenario.measured, measurable.key)) is not None
    }
    conflicts = []

    def refuse(metric: str, reason: str, also: str = "") -> None:
        conflicts.append(left_out(metric, wanted.pop(metric), reason, also))

    forces = scenario.workload.forces_per_commit
    for metric, writes in zip(TIMES, (1, forces), strict=True):
        if wanted.get(metric, math.inf) <= (fibre_us := writes * light_us(scenario)):
            refuse(
                metric,
                f"it is too short for the distance, since light alone needs {fibre_us / 1000:.3g} "
                "ms in the fibre. Check the unit and the distance",
                also=" and the distance",
            )
    write_us = wanted.get("write_time_us", 0)
    if wanted.get("commit_wait_us", math.inf) < forces * write_us:
        refuse(
            "commit_wait_us",
            "a commit cannot take less time than the writes that it waits for. "
            "Read-only commits in the mean would explain it",
        )
    if not 1 <= wanted.get("pages_per_write", 1) <= most_pages(scenario):
        refuse("pages_per_write", f"a write holds from 1 to {most_pages(scenario)} pages")
    if wanted.get("writes_per_s", 0) * write_us > 1.05e6:
        refuse("writes_per_s", "one writer cannot fit that many writes in. Count one copy only")
    if wanted.keys() >= {"pages_per_write", "writes_per_s", "log_mb_per_s"}:
        implied = wanted["pages_per_write"] * wanted["writes_per_s"] / PAGES_PER_MB
        if not math.isclose(implied, wanted["log_mb_per_s"], rel_tol=0.1):
            reason = f"the writes and their size give {figure(implied, 3)} MB/s"
            refuse("log_mb_per_s", f"{reason}. Count one copy only, and every rewritten page")
    return wanted, conflicts
