"""What a run means for a planner: times, rates, loads, processors and the bottleneck."""

import math
from collections.abc import Mapping

import numpy as np

from ziolab.inference import Estimate, Samples
from ziolab.paths import timeline
from ziolab.planning.site.runs import SiteRun
from ziolab.solvers import lone_commit_wait_us

Metrics = Mapping[str, Estimate | None]

#: Each metric's name for a reader, in the order shown.
LABELS = {
    "commit_wait_us": "Commit wait (µs)",
    "transaction_ms": "Transaction (ms)",
    "transaction_floor_ms": "Floor, with no log wait (ms)",
    "log_wait_minutes": "The job's log wait (minutes)",
    "job_minutes": "The job's run time (minutes)",
    "write_time_us": "Write time (µs)",
    "commits_per_s": "Commits a second",
    "ceiling_commits_per_s": "Ceiling (commits a second)",
    "ceiling_used_percent": "Ceiling used (%)",
    "writes_per_s": "Writes a second, one copy",
    "pages_per_write": "Pages per write",
    "log_mb_per_s": "Log rate, one copy (MB/s)",
    "logger_busy_percent": "Logger busy (%)",
    "host_ios_per_s": "Host channel I/Os a second",
    "host_mb_per_s": "Host channel load (MB/s)",
    "mirror_mb_per_s": "Mirror link load (MB/s)",
    "cache_mb_per_s": "Write cache load (MB/s)",
    "spin_engines": "Spin (engines)",
    "logger_cpu_engines": "Logger CPU with spin (engines)",
    "ziip_busy_percent": "zIIP busy (%)",
    "ziip_queue_percent": "zIIP work that queues (%)",
    "ziips_needed": "zIIPs to queue no more than today",
    "ziips_for_target": "zIIPs to stay within the target",
}

WRITE_CACHE = "write cache"
_STAGES = {
    "storage": "the storage system",
    "link": "the host channels",
    "host": "starting I/Os",
    "channel processor": "the channel processor",
    "mirror link": "the mirror links",
    "secondary": "the mirror",
    "fibre": "the distance to the mirror",
    "host fibre": "the distance to the host",
    "zhyperlink": "zHyperLink",
}
#: The loads that add up over the data sharing members on an LPAR. The rest are one member's.
FOR_ALL_MEMBERS = (
    *("host_ios_per_s", "host_mb_per_s", "mirror_mb_per_s", "cache_mb_per_s"),
    *("spin_engines", "logger_cpu_engines"),
)
_ENDLESS = 1e200  # Quantiles cannot be interpolated towards infinity.


def observables(run: SiteRun) -> dict[str, float]:
    """The metrics that a site can measure, and so that the model can be matched to."""
    return {
        "write_time_us": run.forces.write_time_us,
        "commit_wait_us": run.commit_wait_us,
        "pages_per_write": run.forces.log.pages_per_write,
        "writes_per_s": run.forces.log.writes_per_s,
        "log_mb_per_s": run.forces.log_mb_per_s,
    }


def run_metrics(run: SiteRun) -> dict[str, float]:
    forces, share = run.forces, max(run.ceiling_share, run.shared_cache_share)
    return observables(run) | {
        "commits_per_s": forces.log.commits_per_s / run.forces_per_commit,
        "ceiling_commits_per_s": forces.ceiling_commits_per_s / run.forces_per_commit,
        "ceiling_used_percent": 100 * (share if forces.is_saturated else min(share, 1)),
        "logger_busy_percent": 100 * forces.log.busy_share,
        **{name: getattr(forces, name) for name in FOR_ALL_MEMBERS},
    }


def own_used_percent(run: SiteRun) -> float:
    """Return the share of its ceiling that the log would use if it had the cache to itself."""
    forces, share = run.forces, run.ceiling_share
    if run.shared_cache_share:
        pages_per_s = forces.log.new_pages_per_s * forces.offered_per_s / forces.log.commits_per_s
        share = max(pages_per_s / _writer_pages_per_s(run), run.own_cache_share)
    return 100 * (share if forces.is_saturated else min(share, 1))


def _writer_pages_per_s(run: SiteRun) -> float:
    writer = run.forces.logger.writer
    return 1e6 * writer.max_pages / lone_commit_wait_us(writer, writer.max_pages)


def bottleneck(run: SiteRun) -> str:
    """What sets the ceiling: the write cache, or the longest part of the writer's full write."""
    writer = run.forces.logger.writer
    is_tighter = writer.ceiling_pages_per_s < _writer_pages_per_s(run)
    if is_tighter or run.shared_cache_share > run.ceiling_share:
        return WRITE_CACHE
    busy_us, busy_until_us = dict.fromkeys(_STAGES, 0.0), dict.fromkeys(_STAGES, 0.0)
    for span in sorted(timeline(writer.path, writer.max_pages), key=lambda span: span.start_us):
        if span.resource in _STAGES:  # Stages that overlap are counted once.
            start_us = max(span.start_us, busy_until_us[span.resource])
            busy_until_us[span.resource] = max(span.end_us, start_us)
            busy_us[span.resource] += busy_until_us[span.resource] - start_us
    return f"log writer, waiting on {_STAGES[max(busy_us, key=busy_us.__getitem__)]}"


def estimates(samples: Mapping[str, Samples]) -> dict[str, Estimate | None]:
    """Best values with 90% intervals. None if the best has no bound; a high end may be infinite."""

    def estimate(drawn: Samples) -> Estimate | None:
        if not np.isfinite(drawn[0]):
            return None
        found = Estimate.of(np.minimum(drawn[~np.isnan(drawn)], _ENDLESS))
        high = math.inf if found.high > math.sqrt(_ENDLESS) else found.high
        return Estimate(found.value, found.low, high)

    return {name: estimate(drawn) for name, drawn in samples.items()}


def metrics_json(metrics: Metrics) -> dict[str, dict[str, float | None] | None]:
    return {name: estimate_json(estimate) for name, estimate in metrics.items()}


def estimate_json(estimate: Estimate | None) -> dict[str, float | None] | None:
    """Six significant figures, and null for whatever has no bound."""
    if estimate is None:
        return None
    ends = vars(estimate).items()
    return {end: float(f"{value:.6g}") if math.isfinite(value) else None for end, value in ends}
