"""The reader's own two sites, on the page about their own system."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ziolab.chapters.your_own_system import tables
from ziolab.figures.cases import YOURS, show_cases
from ziolab.inference import Estimate
from ziolab.notebook import quote_own, say
from ziolab.notebook.prose import as_plain_text
from ziolab.notebook.quoting import requote
from ziolab.planning import Plan, predict, sweep
from ziolab.planning.site.metrics import Metrics
from ziolab.planning.views.plans import HEADINGS
from ziolab.scenario import Scenario

_MOST_THREADS = 2048


@dataclass(frozen=True)
class SiteCase:
    """The plan for the reader's Db2 site and the scenario of their MQ site, beside the examples.

    `example_numbers` are the `mq_numbers` of the example MQ site.
    """

    example: Plan
    example_numbers: Mapping[str, str]
    own: Plan
    own_mq: Scenario

    def show_table(self) -> None:
        """Show both Db2 sites, today and with each option."""
        cases = {"The example": _column(self.example), YOURS: _column(self.own)}
        show_cases(cases, "The Db2 site, and its commit wait with each option")

    def explain(self) -> None:
        """Give the advice for the Db2 site with its warnings, and the MQ site's log rates."""
        mirrors = list(tables.MIRRORS)
        unmirrored = predict(self.own_mq).metrics["log_mb_per_s"]
        distances: dict[str, list[Any]] = {
            "mirror.mode": mirrors,
            "mirror.distance_km": [0, tables.FAR_KM],
        }
        by_distance = sweep(self.own_mq, distances)
        rates = tables.mq_numbers(
            unmirrored,  # type: ignore[arg-type]
            by_distance,
            sweep(
                self.own_mq,
                {"mirror.mode": ["none", *mirrors], "workload.threads": [_MOST_THREADS]},
            ),
        )
        usual = self.example_numbers
        say(
            "**Your Db2 site.** Read these points before you rely on the table.",
            "\n".join(f"- {as_plain_text(point)}" for point in [*self.own.warnings, *self._bars()]),
            f"The planner's advice is this. {as_plain_text(self.own.recommendation)}",
            f"**Your MQ site** logs {rates['mq_plain']} MB/s with no mirror, where the example "
            f"logs {usual['mq_plain']}. With a mirror next door it logs {rates['mq_metro']} MB/s "
            f"under Metro Mirror and {rates['mq_write']} under zHyperWrite, where the example "
            f"logs {usual['mq_metro']} and {usual['mq_write']}. At {tables.FAR_KM} km, zHyperWrite "
            f"multiplies your mirrored rate by {rates['gain_far']}.",
        )
        requote(**tables.db2_numbers(self.own), **rates)
        self._report(unmirrored, by_distance)

    def _report(self, unmirrored: Estimate | None, by_distance: pd.DataFrame) -> None:
        today = self.own.today.metrics
        waits = {"today": today["commit_wait_us"]} | {
            name: option.metrics and option.metrics["commit_wait_us"]
            for name, option in self.own.options.items()
        }
        for name, wait in waits.items():
            if wait:
                quote_own(",.0f", f"Db2's commit wait, {name} (µs)", **{f"{name}_wait_us": wait})
        if used := today["ceiling_used_percent"]:
            quote_own(".0f", "Db2's ceiling used (%)", ceiling_used_percent=used)
        if unmirrored:
            quote_own(".0f", "MQ's log rate, unmirrored (MB/s)", mq_mb_per_s=unmirrored)
        for mode, rate in by_distance.groupby("mirror.mode")["log_mb_per_s"].first().items():
            quote_own(".0f", f"MQ's log rate, {mode} (MB/s)", **{f"mq_{mode}_mb_per_s": rate})

    def _bars(self) -> list[str]:
        """The rule behind each option that is not known to be allowed."""
        verdicts = {"no": "is not eligible", "unknown": "may not be eligible"}
        return [
            f"{HEADINGS[key]} {verdicts[option.eligible]}. {option.eligibility.deciding[-1].brief}"
            for key, option in self.own.options.items()
            if option.eligible != "yes"
        ]


def _column(advice: Plan) -> dict[str, str]:
    site = advice.today.scenario
    column = {
        "Distance to the mirror (km)": f"{site.mirror.distance_km:g}",
        "HyperSwap": "yes" if site.mirror.hyperswap else "no",
        "Commits a second": f"{site.workload.commits_per_s:,.0f}",
        "Commit wait that was measured (ms)": f"{site.measured.commit_wait_ms:.2f}",
        "Today, in the model (ms)": _wait(advice.today.metrics),
    }
    for key, option in advice.options.items():
        doubt = ", if eligible" if option.eligible == "unknown" else ""
        column[f"{HEADINGS[key]} (ms)"] = _wait(option.metrics) + doubt
    return column


def _wait(metrics: Metrics | None) -> str:
    if not metrics:
        return "not eligible"
    wait = metrics["commit_wait_us"]
    return f"{wait.value / 1000:.2f}" if wait else "saturated"
