"""Define each metric that is reported for a run of a log."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ziolab.hardware import (
    PAGE_BYTES,
    PAGES_PER_MB,
    Channel,
    MirrorLink,
    Storage,
    SyncLink,
    Volume,
    spin_cost_us,
)
from ziolab.model.loggers import Logger
from ziolab.model.solving import ceiling_bytes_per_s
from ziolab.paths import Demand, LogLayout, Path, log_write
from ziolab.solvers import LogResult

_UNUSED = Demand(0, 0, 0)


@dataclass(frozen=True, kw_only=True)
class LogRun:
    """The result of running a logger under a load.

    A *commit* here is one wait for the log, and a MB is 2^20 bytes. `log` is the solver's own
    result. `offered_per_s` is the rate of commits that the load asks for.
    """

    logger: Logger
    log: LogResult
    offered_per_s: float

    @property
    def commit_wait_us(self) -> float:
        """The mean wait of a commit, for buffer space, for its writes and in the host.

        It is infinite if commits arrive faster than the log can serve them.
        """
        return self.log.buffer_wait_us + self.commit_call_us

    @property
    def commit_call_us(self) -> float:
        """The mean time of the commit call alone, without any wait for buffer space.

        MQ waits for buffer space earlier, in the call that puts the message.
        """
        return self.log.commit_wait_us + self.logger.host_us

    @property
    def is_saturated(self) -> bool:
        """Whether commits arrive faster than the log can serve them."""
        return math.isinf(self.commit_wait_us)

    @property
    def write_time_us(self) -> float:
        """The mean time of all the writes to the first copy."""
        return self.log.write_time_us(self.logger.first_copy)

    @property
    def stall_us(self) -> float:
        """The mean time for which the write cache holds a write up, beyond `write_time_us`."""
        return 1e6 * self.log.cache_stall_share / self.log.writes_per_s

    @property
    def copy_cache_share(self) -> float:
        """The share of the write cache's drain that the new data of one copy take."""
        drain_pages_per_s = (
            self.logger.writer.ceiling_pages_per_s * self.logger.layout.amplification
        )
        return self.log.new_pages_per_s / drain_pages_per_s

    @property
    def multi_page_write_us(self) -> float:
        """The mean time of the writes of two pages or more to the first copy.

        If there are no such writes, it is the mean time of all the writes.
        """
        least = 2 if self.log.writes_by_pages[2:].any() else 1
        return self.log.write_time_us(self.logger.first_copy, min_pages=least)

    @property
    def log_mb_per_s(self) -> float:
        """The rate at which one copy is written. A page that is written again counts again."""
        return self.log.log_mb_per_s

    @property
    def ceiling_commits_per_s(self) -> float:
        """The highest rate of commits of this size that the writer and the cache can sustain."""
        commit_bytes = PAGE_BYTES * self.log.new_pages_per_s / self.log.commits_per_s
        return ceiling_bytes_per_s(self.logger.writer) / commit_bytes

    @property
    def host_ios_per_s(self) -> float:
        """The rate of I/Os on the host's FICON channels, for all copies and stripes."""
        return self.log.writes_per_s * self._traffic("host").visits

    @property
    def host_mb_per_s(self) -> float:
        """The rate of data on the host's FICON channels."""
        return self.log.writes_per_s * self._traffic("link").pages / PAGES_PER_MB

    @property
    def mirror_mb_per_s(self) -> float:
        """The rate of data on Metro Mirror's links between the storage systems."""
        return self.log.writes_per_s * self._traffic("mirror link").pages / PAGES_PER_MB

    @property
    def cache_mb_per_s(self) -> float:
        """The rate of new data into the write cache, from copies, mirrors and archives."""
        return self.log.new_pages_per_s * self.logger.layout.amplification / PAGES_PER_MB

    @cached_property
    def spin_engines(self) -> float:
        """The mean number of processors that are spinning for zHyperLink writes.

        It cannot exceed the fraction of the time for which the one log writer is busy.
        """
        if self.logger.layout.protocol != "zhyperlink":
            return 0.0
        return min(self.log.spin_engines(self.logger.writer.path), self.log.busy_share)

    @property
    def logger_cpu_engines(self) -> float:
        """The mean number of processors that the logger keeps busy.

        This counts the logger's own work and its spinning, less the work that spinning avoids.
        """
        writes_per_s = self.log.writes_per_s
        ios_per_s = self.host_ios_per_s + writes_per_s * self._traffic("zhyperlink").visits
        own_us = self.logger.cpu.srb_us(writes_per_s, ios_per_s, self.log_mb_per_s)
        saved_us = writes_per_s * self._traffic("spin").visits * self.logger.saved_cpu_us
        return (own_us + spin_cost_us(1e6 * self.spin_engines, saved_us)) / 1e6

    @property
    def srb_us_per_mb(self) -> float:
        """The logger's processor time for each MB that is written to one copy."""
        return 1e6 * self.logger_cpu_engines / self.log_mb_per_s

    @property
    def cpu_us_per_mb(self) -> float:
        """The processor time of logging and archiving, for each MB written to one copy."""
        archived_mb_per_s = self.logger.layout.archives * self.log.new_pages_per_s / PAGES_PER_MB
        archiving_us = self.logger.cpu.archive_per_mb_us * archived_mb_per_s
        return self.srb_us_per_mb + archiving_us / self.log_mb_per_s

    def _traffic(self, resource: str) -> Demand:
        return self._visits_and_pages.get(resource, _UNUSED)

    @cached_property
    def _visits_and_pages(self) -> dict[str, Demand]:
        anywhere = replace(self.logger.layout, distance_km=0.0, host_distance_km=0.0)
        # Each draw has its own share of synchronous writes, but all have the same two extremes.
        totals: dict[str, tuple[float, float]] = {}
        for extreme, weight in ((1.0, anywhere.sync_share), (0.0, 1 - anywhere.sync_share)):
            if weight:
                write = _timeless_write(replace(anywhere, sync_share=extreme))
                for name, each in self.log.demands_per_write(write).items():
                    visits, pages = totals.get(name, (0, 0))
                    totals[name] = visits + weight * each.visits, pages + weight * each.pages
        return {name: Demand(visits, pages, 0.0) for name, (visits, pages) in totals.items()}


@lru_cache(maxsize=128)
def _timeless_write(layout: LogLayout) -> Path:
    """Build a path that takes no time, for counting the I/Os and pages at each resource.

    The counts do not depend on the hardware's times, so every draw of a fit can share this path.
    """
    return log_write(
        layout, Storage(Volume(0, 0), MirrorLink(0, 0), SyncLink(0, 0), None, Channel(0, 0))
    )
