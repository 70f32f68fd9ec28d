"""Word the warnings: what is doubtful, risky or unused in this particular case.

Anything that would be true of nearly every plan is an assumption, and belongs in `limits`.
"""

import math
from collections.abc import Iterator

from ziolab.planning.descriptions import host_time_us, pace_factor, size_factor
from ziolab.planning.matched_site import Outcome, Site
from ziolab.planning.matching import MOST_CACHE_SHARE
from ziolab.planning.reported import Reported
from ziolab.planning.system import cache_mb_per_s
from ziolab.planning.targets import MEASURABLE
from ziolab.planning.wording import MIRRORS, counted, figure, slow_or_fast
from ziolab.scenario import Scenario

NEAR_CEILING_PERCENT = 90
_PLAUSIBLE_FACTOR = 2.0
# A working site is often a few times as slow as a laboratory. Only a typed time can be mistyped.
_SLOWEST_TYPED, _SLOWEST_REPORTED = 4.0, 10.0
SHARED_CACHE_PERCENT = 70


def _is_plausible(factor: float) -> bool:
    return 1 / _PLAUSIBLE_FACTOR <= factor <= _PLAUSIBLE_FACTOR


def doubts(site: Site, reported: Reported) -> Iterator[str]:
    """List the inputs that are possible, but hard to believe."""
    if site.draws and site.draws_matched < site.draws / 2:
        yield (
            f"Only {site.draws_matched} of {site.draws} draws can match the measurements, so the "
            "ranges are too narrow."
        )
    slowest = _SLOWEST_REPORTED if reported.gives_time else _SLOWEST_TYPED
    if not 1 / _PLAUSIBLE_FACTOR <= (slowness := site.best.slowness) <= slowest:
        how = slow_or_fast(slowness)
        yield (
            f"Your measurements make this site {how} as such hardware was in a laboratory. Check "
            "their units, the hardware and the distance to the mirror."
        )
    # Beside a report, the stated workload is only a first guess.
    for factor, subject in ((size_factor(site), "size"), (pace_factor(site), "rate")):
        if not (reported.gives_load or _is_plausible(factor)):
            yield (
                f"The measurements need the stated {subject} of the commits multiplied by "
                f"{figure(factor, 2)}. Check that they describe the same workload."
            )
    for metric, factors in site.corrections.items():
        if not _is_plausible(factors[0]):
            yield (
                f"The reports' {MEASURABLE[metric].noun} is {figure(factors[0], 2)} times what "
                "the model expects from their other figures, so it describes this log poorly."
            )
    if site.best.least_drain_mb_per_s and site.today.bottleneck == "write cache":
        log_mb_per_s = site.today.samples["log_mb_per_s"][0]
        if log_mb_per_s > MOST_CACHE_SHARE * cache_mb_per_s(site.scenario):
            yield (
                "This log is written about as fast as we expect the write cache to allow, or "
                "faster. Its ceiling is therefore unknown, and is taken to be just above its load."
            )
    yield from _doubts_of_times(site)


def _doubts_of_times(site: Site) -> Iterator[str]:
    work, today = site.scenario.workload, site.today.samples
    if site.best.host_us and host_time_us(site) > today["commit_wait_us"][0] / 2:
        yield "Most of the measured commit wait is not I/O, and no option here shortens that part."
    if work.threads and (transaction_ms := site.scenario.measured.transaction_ms):
        cycle_ms = 1000 * work.threads / today["commits_per_s"][0]
        if transaction_ms > 1.2 * cycle_ms:
            yield (
                f"The threads commit every {cycle_ms:.3g} ms, which is less than the measured "
                "transaction time. Put the transaction's own work in the think time "
                "(workload.think_time_ms)."
            )


def risks(scenario: Scenario) -> Iterator[str]:
    if scenario.log.copies == 1:
        yield (
            "One log copy risks data loss: a damaged log cannot be recovered from a second, "
            "and a mirror copies the damage."
        )
    if scenario.mirror.mode in ("global_mirror", "xrc"):
        yield (
            "An asynchronous mirror adds no wait here, but risks data loss: the latest commits "
            "do not survive the loss of the site. Its traffic and any pacing are not modelled."
        )


def headroom(outcome: Outcome, scenario: Scenario) -> Iterator[str]:
    samples = outcome.samples
    used, ceiling = samples["ceiling_used_percent"][0], samples["ceiling_commits_per_s"][0]
    if outcome.saturated:
        yield (
            f"The log is saturated: its ceiling is {counted(ceiling, 'commit', digits=3)} a "
            f"second, set by the {outcome.bottleneck}. Waits grow without limit."
        )
    elif scenario.workload.commits_per_s and (
        used > NEAR_CEILING_PERCENT or math.isinf(samples["commit_wait_us"].max())
    ):
        yield (
            f"The load is {used:.0f}% of a ceiling that is uncertain, so the log may saturate. A "
            "small error in either changes the wait greatly."
        )
    if used > NEAR_CEILING_PERCENT and outcome.bottleneck == "write cache":
        yield (
            "The write cache is nearly or wholly full. Real write times will be longer than "
            "shown, since the model counts that stall in the commit wait only."
        )
    if scenario.log.members > 1 and outcome.cache_used_percent > SHARED_CACHE_PERCENT:
        yield (
            f"If the {scenario.log.members} members share one storage system, their logs need "
            f"{outcome.cache_used_percent:.0f}% of what its write cache can take. The waits and "
            "the ceiling shown give each member a cache of its own."
        )


def unused_keys(*scenarios: Scenario) -> list[str]:
    """Warn of each key that was given, and yet has no effect in any of these scenarios."""
    first, *others = (dict(_unused(scenario)) for scenario in scenarios)
    given = {key: text for each in (*others, first) for key, text in each.items()}
    return [
        text
        for key, text in given.items()
        if all(key in dict(_unused(each)) or not _is_given(each, key) for each in scenarios)
    ]


def _is_given(scenario: Scenario, key: str) -> bool:
    """Whether the scenario gives a key anything but its default value."""
    section, name = key.split(".")
    part = getattr(scenario, section)
    return bool(getattr(part, name) != type(part).model_fields[name].default)


def _unused(scenario: Scenario) -> Iterator[tuple[str, str]]:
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
            yield key, f"{noun} ({key}) has no effect, because {reason}."
    if len(work.message_kib or ()) > (threads := work.threads or math.inf):
        yield (
            "workload.message_kib",
            "There are more message sizes (workload.message_kib) than threads, so only the first "
            f"{threads} count.",
        )
