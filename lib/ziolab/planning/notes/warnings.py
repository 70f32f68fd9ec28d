"""Decide on the warnings: what is doubtful, risky or unused in this particular case.

Anything that would be true of nearly every plan is an assumption, and not a warning.
"""

import math
from collections.abc import Iterable, Iterator
from enum import unique

from ziolab.planning.eligibility import eligibility
from ziolab.planning.notes.understood import host_time_us, pace_factor, size_factor
from ziolab.planning.site.matched import Outcome, Site
from ziolab.planning.site.matching import MOST_CACHE_SHARE
from ziolab.planning.site.metrics import WRITE_CACHE
from ziolab.planning.site.reported import Reported
from ziolab.planning.site.runs import cache_mb_per_s
from ziolab.planning.targets import MEASURABLE, Conflict
from ziolab.planning.wording import MIRRORS, Note, NoteKind, counted
from ziolab.scenario import Scenario

NEAR_CEILING_PERCENT = 90
_PLAUSIBLE_FACTOR = 2.0
# A working site is often a few times as slow as a laboratory. Only a typed time can be mistyped.
_SLOWEST_TYPED, _SLOWEST_REPORTED = 4.0, 10.0


@unique
class Caveat(NoteKind):
    """The warnings about a site and its scenario."""

    CONFLICT = "{conflict.detail}"
    TWO_READINGS = "{warning}"
    ELIGIBILITY_UNKNOWN = "Eligibility is unknown. {finding.brief}"
    FEW_DRAWS = (
        "Only {matched} of {draws} draws can match the measurements, so the ranges are too narrow."
    )
    UNLIKELY_SPEED = (
        "Your measurements make this site {slowness:slowness} as such hardware was in a "
        "laboratory. Check their units, the hardware and the distance to the mirror."
    )
    UNLIKELY_WORKLOAD = (
        "The measurements need the stated {subject} of the commits multiplied by "
        "{factor:figure 2}. Check that they describe the same workload."
    )
    POOR_MATCH = (
        "The reports' {noun} is {factor:figure 2} times what the model expects from their other "
        "figures, so it describes this log poorly."
    )
    CEILING_UNKNOWN = (
        "This log, with any that share its write cache, is written about as fast as we expect the "
        "cache to allow, or faster. Its ceiling is therefore unknown, and is taken to be just "
        "above its load."
    )
    MOSTLY_IN_THE_HOST = (
        "Most of the measured commit wait is not I/O, and no option here shortens that part."
    )
    CYCLE_TOO_SHORT = (
        "The threads commit every {cycle_ms:.3g} ms, which is less than the measured transaction "
        "time. Put the transaction's own work in the think time (workload.think_time_ms)."
    )
    ONE_COPY = (
        "One log copy risks data loss: a damaged log cannot be recovered from a second, and a "
        "mirror copies the damage."
    )
    ASYNCHRONOUS_MIRROR = (
        "An asynchronous mirror adds no wait here, but risks data loss: the latest commits do not "
        "survive the loss of the site. Its traffic and any pacing are not modelled."
    )
    SATURATED = (
        "The log is saturated: its ceiling is {commits} a second, set by the {bottleneck}. Waits "
        "grow without limit."
    )
    MAY_SATURATE = (
        "The load is {used_percent:.0f}% of a ceiling that is uncertain, so the log may saturate. "
        "A small error in either changes the wait greatly."
    )
    CACHE_FULL = "The write cache is nearly or wholly full, so it holds up the writes."
    UNUSED_KEY = "{noun} ({key}) has no effect, because {reason}."
    UNUSED_SIZES = (
        "There are more message sizes (workload.message_kib) than threads, so only the first "
        "{threads} count."
    )


def of_conflicts(conflicts: Iterable[Conflict]) -> list[Note]:
    return [Caveat.CONFLICT.note(conflict=conflict) for conflict in conflicts]


def of_readings(warnings: Iterable[str]) -> list[Note]:
    """Pass on what a scenario says of the numbers in it that can be read in two ways."""
    return [Caveat.TWO_READINGS.note(warning=warning) for warning in warnings]


def of_eligibility(scenario: Scenario) -> list[Note]:
    found = eligibility(scenario)
    unknown = found.deciding if found.answer == "unknown" else ()
    return [Caveat.ELIGIBILITY_UNKNOWN.note(finding=finding) for finding in unknown]


def doubts(site: Site, reported: Reported) -> Iterator[Note]:
    """List the inputs that are possible, but hard to believe."""
    if site.draws and site.draws_matched < site.draws / 2:
        yield Caveat.FEW_DRAWS.note(matched=site.draws_matched, draws=site.draws)
    slowest = _SLOWEST_REPORTED if reported.gives_time else _SLOWEST_TYPED
    if not 1 / _PLAUSIBLE_FACTOR <= site.best.slowness <= slowest:
        yield Caveat.UNLIKELY_SPEED.note(slowness=site.best.slowness)
    # Beside a report, the stated workload is only a first guess.
    for factor, subject in ((size_factor(site), "size"), (pace_factor(site), "rate")):
        if not (reported.gives_load or _is_plausible(factor)):
            yield Caveat.UNLIKELY_WORKLOAD.note(subject=subject, factor=factor)
    for metric, factors in site.corrections.items():
        if not _is_plausible(factors[0]):
            yield Caveat.POOR_MATCH.note(noun=MEASURABLE[metric].noun, factor=factors[0])
    if site.best.least_drain_mb_per_s and site.today.bottleneck == WRITE_CACHE:
        alike, others = site.best.cache_sharers(site.scenario)
        log_mb_per_s = alike * site.today.samples["log_mb_per_s"][0]
        log_mb_per_s += site.counts.neighbours_mb_per_s if others else 0
        if log_mb_per_s > MOST_CACHE_SHARE * cache_mb_per_s(site.scenario):
            yield Caveat.CEILING_UNKNOWN.note()
    yield from _doubts_of_times(site)


def _is_plausible(factor: float) -> bool:
    return 1 / _PLAUSIBLE_FACTOR <= factor <= _PLAUSIBLE_FACTOR


def _doubts_of_times(site: Site) -> Iterator[Note]:
    work, today = site.scenario.workload, site.today.samples
    if site.best.host_us and host_time_us(site) > today["commit_wait_us"][0] / 2:
        yield Caveat.MOSTLY_IN_THE_HOST.note()
    if work.threads and (transaction_ms := site.scenario.measured.transaction_ms):
        cycle_ms = 1000 * work.threads / today["commits_per_s"][0]
        if transaction_ms > 1.2 * cycle_ms:
            yield Caveat.CYCLE_TOO_SHORT.note(cycle_ms=cycle_ms)


def risks(scenario: Scenario) -> Iterator[Note]:
    if scenario.log.copies == 1:
        yield Caveat.ONE_COPY.note()
    if scenario.mirror.mode in ("global_mirror", "xrc"):
        yield Caveat.ASYNCHRONOUS_MIRROR.note()


def headroom(outcome: Outcome, scenario: Scenario) -> Iterator[Note]:
    samples = outcome.samples
    used, ceiling = samples["ceiling_used_percent"][0], samples["ceiling_commits_per_s"][0]
    if outcome.saturated:
        commits = counted(ceiling, "commit", digits=3)
        yield Caveat.SATURATED.note(commits=commits, bottleneck=outcome.bottleneck)
    elif scenario.workload.commits_per_s and (
        used > NEAR_CEILING_PERCENT or math.isinf(samples["commit_wait_us"].max())
    ):
        yield Caveat.MAY_SATURATE.note(used_percent=used)
    if used > NEAR_CEILING_PERCENT and outcome.bottleneck == WRITE_CACHE:
        yield Caveat.CACHE_FULL.note()


def unused_keys(*scenarios: Scenario, neighbours: int = 0) -> list[Note]:
    """Warn of each key that was given, and yet has no effect in any of these scenarios."""
    first, *others = (dict(_unused(scenario, neighbours)) for scenario in scenarios)
    given = {key: note for each in (*others, first) for key, note in each.items()}
    return [
        note
        for key, note in given.items()
        if all(
            key in dict(_unused(each, neighbours)) or not _is_given(each, key) for each in scenarios
        )
    ]


def _is_given(scenario: Scenario, key: str) -> bool:
    """Whether the scenario gives a key anything but its default value."""
    section, name = key.split(".")
    part = getattr(scenario, section)
    return bool(getattr(part, name) != type(part).model_fields[name].default)


def _unused(scenario: Scenario, neighbours: int) -> Iterator[tuple[str, Note]]:
    log, mirror, work, cpu = scenario.log, scenario.mirror, scenario.workload, scenario.cpu
    no_wait = (
        not mirror.is_synchronous
        and f"no write waits for {MIRRORS[mirror.mode].replace('no', 'a')}"
    )
    on_general = log.product == "mq" and "MQ's log writer does not run on zIIPs"
    no_pool = (not cpu.ziips or cpu.ziip_busy_percent is None) and (
        "zIIP figures need the number of zIIPs and how busy they are "
        "(cpu.ziips and cpu.ziip_busy_percent)"
    )
    reasons = {
        ("mirror.distance_km", "The distance to the mirror"): no_wait,
        ("mirror.hyperswap", "What you said of HyperSwap"): no_wait,
        ("mirror.round_trips", "The number of round trips"): no_wait
        or (not mirror.distance_km and "the distance to the mirror is zero"),
        ("log.archive_compression_percent", "The archives' compression"): not log.archives
        and "there are no archives",
        ("log.own_cache", "A write cache for each log"): not (log.members > 1 or neighbours)
        and "there is only one log",
        ("log.zhyperlink_sync_percent", "zHyperLink's rate of success"): log.protocol
        != "zhyperlink"
        and "the log does not use zHyperLink",
        ("cpu.ziips", "The number of zIIPs"): cpu.ziips != 0 and no_pool,
        ("cpu.ziip_busy_percent", "The zIIPs' load"): no_pool,
        ("cpu.ziip_target_percent", "The target for the zIIPs"): no_pool,
        ("cpu.iip_honor_priority", "IIPHONORPRIORITY"): on_general,
    }
    for (key, noun), reason in reasons.items():
        if reason and _is_given(scenario, key):
            yield key, Caveat.UNUSED_KEY.note(noun=noun, key=key, reason=reason)
    if len(work.message_kib or ()) > (threads := work.threads or math.inf):
        yield "workload.message_kib", Caveat.UNUSED_SIZES.note(threads=threads)
