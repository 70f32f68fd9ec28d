"""One run of pgbench, with the log's flushes counted by the server itself."""

import re

from ziolab.measure.cluster import Cluster
from ziolab.measure.computer import LoadMeter, usable_cores
from ziolab.measure.records import Case, TimedRun, packed_times_us

# pgbench's own script makes every client update one row, so its commits could never share a flush.
SCRIPT = "INSERT INTO commits VALUES (:client_id);\n"
CREATE_TABLE = "CREATE TABLE commits (client integer)"

_FLUSHES_BEFORE_18 = "SELECT wal_sync, wal_write_time + wal_sync_time FROM pg_stat_wal"
_FLUSHES = (
    "SELECT sum(fsyncs), sum(write_time + fsync_time) FROM pg_stat_io "
    "WHERE object = 'wal' AND context = 'normal'"
)
_OTHER_CLIENTS = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgbench'"


class Bench:
    """A runner of pgbench. It restarts the server for each run, so cases can come in any order."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        with cluster.serving():
            cluster.sql(CREATE_TABLE)
            is_old = int(cluster.sql("SHOW server_version_num")) < 180_000
        self._flushes_query = _FLUSHES_BEFORE_18 if is_old else _FLUSHES
        # A server's processor time is known only once it ends, and then includes its start and
        # stop. A run without pgbench shows how much that is.
        meter = LoadMeter()
        with cluster.serving():
            self._flush_totals(), self._flush_totals()
        self._idle_cpu_us = meter.stop()[0]

    def _flush_totals(self) -> tuple[int, float]:
        """Return the number of flushes so far, and their total time in milliseconds.

        A backend reports its flushes only when it ends, so this waits for pgbench's to close.
        """
        for _ in self._cluster.launcher.patiently("pgbench's connections to close"):
            still_open, totals = self._cluster.sql(_OTHER_CLIENTS, self._flushes_query).split()
            if still_open == "0":
                break
        count, time_ms = totals.split("|")
        return int(count), float(time_ms)

    def run(self, case: Case, seconds: int) -> TimedRun:
        threads = min(case.clients, usable_cores())
        load = [f"--client={case.clients}", f"--jobs={threads}", f"--time={seconds}"]
        options = ["--no-vacuum", "--protocol=prepared", "--file=script.sql", "--log", *load]
        meter = LoadMeter()
        with self._cluster.serving(case.delay_us):
            flushes_before, before_ms = self._flush_totals()
            report = self._cluster.client("pgbench", *options, seconds=seconds)
            flushes_after, after_ms = self._flush_totals()
        cpu_us, other_load_percent = meter.stop()
        commits = re.search(r"actually processed: ([1-9]\d*)", report)
        rate = re.search(r"^tps = ([\d.]+)", report, re.MULTILINE)
        if not (commits and rate and flushes_after > flushes_before):
            raise ValueError("pgbench finished no commit in the time allowed: raise --seconds")
        return TimedRun(
            **case.model_dump(),
            elapsed_us=round(1e6 * int(commits[1]) / float(rate[1])),
            commits=int(commits[1]),
            flushes=flushes_after - flushes_before,
            flushing_us=max(round(1000 * (after_ms - before_ms)), 1),
            flush_sd_us=0,
            cpu_us=max(cpu_us - self._idle_cpu_us, 0),
            other_load_percent=other_load_percent,
            commit_times_us=packed_times_us(self._logged_times_us()),
        )

    def _logged_times_us(self) -> list[int]:
        """Read and remove pgbench's logs, whose third column is the time of a transaction."""
        times_us = []
        for path in self._cluster.launcher.home.glob("pgbench_log.*"):
            with path.open(encoding="ascii") as lines:
                times_us += [int(line.split()[2]) for line in lines]
            path.unlink()
        return times_us
