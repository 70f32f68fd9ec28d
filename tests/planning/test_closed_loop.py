"""Reports are made by the simulator for seeded sites, so the planner's answers have a known truth.

The sites have the planner's own mechanisms, so this tests how reports are read and matched. It does
not test the model against a real system. Run this file with `-s` to see the coverage and widths.
"""

import math
from dataclasses import replace
from statistics import median

import numpy as np
import pytest

from ziolab.model.solving import ceiling_bytes_per_s
from ziolab.paths import Parallel, Series, Stage, mean_time_us
from ziolab.planning import capacity, plan, trial
from ziolab.planning.site.draws import value_sets
from ziolab.planning.site.runs import Adjustment, run_scenario
from ziolab.reports import parse_report
from ziolab.scenario import Scenario
from ziolab.solvers import ClosedLoad, simulate

SITES, SECONDS = 24, 900
ZHYPERWRITE = {"mirror.mode": "zhyperwrite"}


class KnownSite:
    """Sites alternate between the products and between open and closed loads."""

    def __init__(self, seed):
        chance = np.random.default_rng(seed)
        self.seed, self.product = seed, ("mq", "db2")[seed % 2]
        mirror = {"mode": "metro_mirror", "distance_km": chance.uniform(1, 20), "hyperswap": True}
        self.stated = Scenario.of(
            {"hardware": "z14-ds8880", "log": {"product": self.product}, "mirror": mirror}
        )
        self.load = {"log_kib_per_commit": math.exp(chance.uniform(0, 2.5))}
        if seed // 2 % 2:
            threads = int(math.exp(chance.uniform(0, 3.3)))
            self.load |= {"threads": threads, "think_time_ms": math.exp(chance.uniform(-2.5, 1.5))}
        else:
            self.load["commits_per_s"] = math.exp(chance.uniform(5, 8.5))
        self.slowness = chance.uniform(0.9, 1.8)
        self.copy2_extra_us = chance.uniform(200, 900) * (seed % 3 == 0)
        self.logs = 1 + 2 * (seed % 5 == 0)
        # The truth is one of the planner's own draws, with random numbers that it has not seen.
        self.values = value_sets("z14-ds8880")[1 + seed % 32]

    def truth(self, changes=None):
        """Return the wait, the share of the ceiling, and a row of the plain table for each log."""
        site = self.stated.changed(
            {"workload": self.load, "log.members": self.logs, **(changes or {})}
        )
        trips = round(self.values["round_trips"])
        run = run_scenario(site, self.values, Adjustment(slowness=self.slowness, round_trips=trips))
        logger, load = run.forces.logger, run.load
        first = logger.first_copy
        second = Series((first, Stage("slow copy", "storage", self.copy2_extra_us)))
        writer = logger.writer
        if self.copy2_extra_us:
            writer = replace(writer, path=Parallel((first, second), ("copy 1", "copy 2")))
        if isinstance(load, ClosedLoad):
            load = replace(load, think_us=float(np.mean(load.think_us)) + logger.host_us)
            sizes = (tuple(load.commit_bytes[0]),)
        else:
            sizes = tuple(load.commit_bytes)
        load = replace(load, commit_bytes=sizes)
        log = simulate(writer, load, commits=100_000, seed=1000 + self.seed)
        wait_us = log.commit_wait_us + log.buffer_wait_us + logger.host_us
        writes, commits = round(2 * SECONDS * log.writes_per_s), round(SECONDS * log.commits_per_s)
        row = {
            "product": self.product,
            "start": "2026-10-05 10:00:00",
            "interval_s": SECONDS,
            "copies": 2,
            "writes_all_copies": writes,
            "pages_all_copies": round(writes * log.pages_per_write),
            "new_pages": round(SECONDS * log.new_pages_per_s),
            "log_waits": commits,
        }
        if self.product == "db2":
            row |= {"commits": commits, "wait_time_s": commits * wait_us / 1e6}
        else:
            row["write_time_us"] = log.write_time_us(first)
            row["copy2_write_time_us"] = mean_time_us(second, log.pages_per_write)
            row["logger_busy_percent"] = min(100 * log.busy_share, 100)
        used_percent = 100 * 4096 * log.new_pages_per_s / ceiling_bytes_per_s(writer)
        return wait_us, used_percent, row

    def report(self, row):
        lines = [["log", *row], *([f"LOG{n}", *row.values()] for n in range(self.logs))]
        return parse_report("\n".join(",".join(map(str, line)) for line in lines))


def test_ranges_hold_the_truth_about_nine_times_in_ten():
    results = {}

    def score(question, estimate, truth):
        is_inside = estimate.low / 1.005 <= truth <= estimate.high * 1.005  # A run's own noise.
        half_width = (estimate.high - estimate.low) / 2 / estimate.value
        results.setdefault(question, []).append((is_inside, half_width))

    for site in map(KnownSite, range(SITES)):
        (wait_us, used_percent, row), (later_us, _, later) = site.truth(), site.truth(ZHYPERWRITE)
        before, after = [site.report(row)], [site.report(later)]
        planned = plan(site.stated, reports=before)
        if site.product == "mq":  # Db2's report gives this wait.
            score("plan: today's wait", planned.today.metrics["commit_wait_us"], wait_us)
        predicted = planned.options["zhyperwrite"].metrics["commit_wait_us"]
        score("plan: the wait with zHyperWrite", predicted, later_us)
        peak = capacity(site.stated, before, select="LOG0").logs[0]
        score("capacity: the ceiling used", peak.ceiling_used_percent, used_percent)
        for each in trial(site.stated, "zhyperwrite", before, after, select="LOG0").comparisons:
            score("trial: every figure", each.predicted, each.observed)
    coverage = {name: np.mean([row[0] for row in rows]) for name, rows in results.items()}
    for name, rows in results.items():
        width = median(row[1] for row in rows)
        print(f"{name}: {coverage[name]:.0%} of {len(rows)}, median half-width {width:.0%}")
        assert width < 0.5, name
    assert min(coverage.values()) >= 0.8, coverage


@pytest.mark.parametrize("seed", [0, 2, 4, 6, 7])
def test_a_small_change_to_a_report_makes_a_small_change_to_the_answer(seed):
    site = KnownSite(seed)
    row = site.truth()[2]
    waits_us = []
    for scale in np.linspace(0.8, 1, 11):  # This passes from one write for each wait to two.
        fewer = row | {"writes_all_copies": round(scale * row["writes_all_copies"])}
        found = plan(site.stated, reports=[site.report(fewer)]).options["zhyperwrite"]
        waits_us.append(found.metrics["commit_wait_us"].value)
    steps = np.abs(np.diff(np.log(waits_us)))
    assert steps.max() < 0.2
