"""Say how the planner understood a site, and how it used each measurement."""

import math
from collections.abc import Iterator

from ziolab.model import load_part
from ziolab.planning.site import runs
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.matched import Site
from ziolab.planning.targets import TIMES, as_typed
from ziolab.planning.wording import MIRRORS, PROTOCOLS, capitalised, counted, figure, slow_or_fast
from ziolab.scenario import Scenario, load_equipment
from ziolab.scenario.schema import Workload

_WORTH_SAYING = 0.02


def described(scenario: Scenario) -> list[str]:
    """Describe the system and its workload in two sentences, defaults included."""
    return [described_system(scenario), described_load(scenario)]


def described_system(scenario: Scenario) -> str:
    log, mirror = scenario.log, scenario.mirror
    protocol, share = PROTOCOLS[log.protocol], log.zhyperlink_sync_percent
    if log.protocol == "zhyperlink" and share is not None:
        protocol += f" for {share:.3g}% of writes"
    if (log.host_to_storage_m or 0) >= 1000:
        protocol += f" over {(log.host_to_storage_m or 0) / 1000:g} km"
    distance = f" at {mirror.distance_km:g} km" * mirror.is_synchronous
    if mirror.is_synchronous and mirror.round_trips:
        distance += f", with {counted(mirror.round_trips, 'round trip')} a write"
    archives = counted(log.archives, "archive")
    if log.archives and log.archive_compression_percent:
        archives += f" compressed by {log.archive_compression_percent:g}%"
    return (
        f"{load_part(log.product).title} on {load_equipment(scenario.hardware).title}: "
        f"{counted(log.copies, 'log copy', 'log copies')}, {counted(log.stripes, 'stripe')}, "
        f"{archives}, {protocol}, {MIRRORS[mirror.mode]}{distance}."
    )


def described_load(scenario: Scenario) -> str:
    work, members = scenario.workload, scenario.log.members
    forces = f", in {work.forces_per_commit:.3g} forces" * (work.forces_per_commit > 1)
    text = f"{_pace(work)}; {_size(work)}{forces}."
    if work.commits:
        text += f" The job makes {counted(work.commits, 'commit')}."
    if members > 1:
        text += (
            f" That is one member's workload. The loads on the channels and the processors are "
            f"the total for {members} such members."
        )
    return text


def _pace(work: Workload) -> str:
    if work.commits_per_s:
        return f"{counted(work.commits_per_s, 'commit', digits=4)} a second, arriving at random"
    pause = f"pausing {work.think_time_ms:.4g} ms" if work.think_time_ms else "with no pause"
    return f"{counted(work.threads or 0, 'thread')}, {pause} between commits"


def _size(work: Workload) -> str:
    if sizes := (work.message_kib or ())[: work.threads or 1]:
        listed = ", ".join(figure(size) for size in sizes[:6]) + "..." * (len(sizes) > 6)
        return f"messages of {listed} KiB, with a commit for each put and each get"
    return f"{figure(work.log_kib_per_commit or 0, 3)} KiB of log a commit"


def matched(site: Site) -> Iterator[str]:
    """Say how each measurement was used."""
    for metric, target in site.targets.items():
        left = site.corrections[metric][0] - 1
        rest = f" The model's own figure is then scaled by {left:+.0%}." * bool(
            abs(left) >= _WORTH_SAYING
        )
        yield capitalised(f"{as_typed(metric, target)} {_use(site, metric)}.{rest}")
    if site.best.writer_us >= 1:
        yield (
            f"The logger's busy time shows {site.best.writer_us:,.0f} µs more between writes than "
            "the preset has. No option shortens that part."
        )
    yield from _readings(site)
    if not site.counts.commits_per_s and pace_factor(site) != 1:
        yield (
            "Nothing given counts the commits, so their rate is inferred from the writes. That is "
            "only a rough figure when the logger is nearly always busy."
        )
    floor = site.today.samples.get("transaction_floor_ms")
    if floor is not None and math.isfinite(floor[0]):
        yield (
            f"The measured transaction time of {site.scenario.measured.transaction_ms:.4g} ms "
            f"(measured.transaction_ms) has {floor[0]:.3g} ms outside the log."
        )


def _readings(site: Site) -> Iterator[str]:
    weights = site.readings.weights
    if (share := sum(w for reading, w in weights.items() if reading.threads)) >= _WORTH_SAYING:
        yield (
            "A report does not show whether commits arrive at random or from a few threads that "
            f"each wait for their last one. Judging by its writes, the ranges give {share:.0%} of "
            "their weight to a few threads. If you know their number, say so (workload.threads)."
        )
    if (share := sum(w for each, w in weights.items() if each.one_write_a_round)) >= _WORTH_SAYING:
        yield (
            "The reports may count too few writes for a partly filled page to have been written "
            f"again on its own before each wait ended. The ranges give {share:.0%} of their weight "
            "to the reading that each wait needs one write."
        )


def _use(site: Site, metric: str) -> str:
    if metric not in TIMES:
        is_counted = site.counts.commits_per_s or (
            site.counts.new_log_bytes_per_s and metric != "writes_per_s"
        )
        return "serves as a check" if is_counted else "helps to set the workload"
    if metric == "commit_wait_us" and "write_time_us" in site.targets:
        return f"leaves {host_time_us(site):,.0f} µs of each commit in the host, outside the I/O"
    subject = "storage" if metric == "write_time_us" else "a site"
    return f"is matched by {subject} {slow_or_fast(site.best.slowness)} as the preset"


def host_time_us(site: Site) -> float:
    logger = runs.logger(site.scenario, value_sets(site.scenario.hardware)[0], site.best)
    return site.scenario.workload.forces_per_commit * logger.host_us


def pace_factor(site: Site) -> float:
    """Return how many times more often the matched workload commits than the stated one."""
    stated, found = site.stated.workload, site.scenario.workload
    if stated.commits_per_s and found.commits_per_s:
        return found.commits_per_s / stated.commits_per_s
    if stated.think_time_ms == found.think_time_ms:
        return 1.0
    wait_ms = site.today.samples["commit_wait_us"][0] / 1000
    return float(((stated.think_time_ms or 0) + wait_ms) / ((found.think_time_ms or 0) + wait_ms))


def size_factor(site: Site) -> float:
    stated, found = (
        work.log_kib_per_commit or max(work.message_kib or ())
        for work in (site.stated.workload, site.scenario.workload)
    )
    return found / stated
