"""The reader's own case in the chapter on zHyperLink log writes (2021)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.evidence import recompute
from ziolab.experiments import db2_zhyperlink_2021 as db2
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK
from ziolab.figures import Slider, explorer, published_points
from ziolab.figures.cases import (
    YOURS,
    counted,
    doubt_of_sign,
    mark_yours,
    moves,
    show_cases,
    with_range,
)
from ziolab.inference import Estimate, Samples
from ziolab.model.change_errors import layout_extents, load_change_errors
from ziolab.model.ziips import USUAL_TARGET_PERCENT
from ziolab.notebook import quote_own, say
from ziolab.notebook.quoting import requote
from ziolab.paths import LogLayout
from ziolab.studies.db2_zhyperlink_2021 import figures
from ziolab.studies.db2_zhyperlink_2021.predictions import Scored
from ziolab.studies.db2_zhyperlink_2021.tables import printed_cut

_STUDY = "db2-zhyperlink-2021"


@dataclass(frozen=True)
class SpinCase:
    """Other threads and commits.

    `article` holds `effect_samples` at the article's settings, and `kept` the draws that match both
    of its figures.
    """

    scored: Scored
    article: Mapping[str, Samples]
    kept: pd.DataFrame
    threads: int
    rows_per_commit: int

    def show_table(self) -> None:
        """Show this case beside IBM's test."""
        measured = {"Cut that IBM measured (%)": f"{printed_cut('log-wait'):.0f}"}
        cases = {
            "IBM's test": self._column(db2.THREADS, db2.ROWS_PER_COMMIT) | measured,
            YOURS: self._column(self.threads, self.rows_per_commit),
        }
        show_cases(cases, "The model at its central values, with a 90% interval for the cut")

    def figure(self) -> Figure:
        """The chapter's curves against threads, and those for this case's commits."""
        figure, (above, below) = figures.threads_panels()
        counts, rows = sorted({*figures.THREAD_COUNTS, self.threads}), self.rows_per_commit
        is_new = self.threads not in figures.THREAD_COUNTS or rows != db2.ROWS_PER_COMMIT
        drawn = figures.effect_samples(self.scored, counts, rows) if is_new else self.article
        label = f"Model, {counted(rows, 'row')} a commit"
        if rows == db2.ROWS_PER_COMMIT:
            figures.draw_effects(above, below, drawn, counts, label)
        else:
            usual = f"Model, {db2.ROWS_PER_COMMIT} rows a commit"
            figures.draw_effects(above, below, self.article, figures.THREAD_COUNTS, usual)
            figures.draw_effects(above, below, drawn, counts, label, series=1)
        label = f"Published, {db2.ROWS_PER_COMMIT} rows a commit"
        published_points(above, db2.THREADS, printed_cut("log-wait"), label=label)
        mark_yours(above, self.threads, 100 * (1 - drawn[f"wait:{self.threads}"][0]))
        mark_yours(below, self.threads, drawn[f"spin:{self.threads}"][0])
        figures.finish_panels(above, below)
        return figure

    def explain(self) -> None:
        """Say what zHyperLink would save in this case, and for how long it would spin."""
        threads, rows = self.threads, self.rows_per_commit
        cut, run = self._cuts[threads, rows], self.scored.best(self._test(ZHYPERLINK))
        say(
            f"With {counted(threads, 'thread')} and {counted(rows, 'row')} in a commit, the wait "
            f"for the log {moves(-cut.value)} at our central "
            f"values.{doubt_of_sign(cut)} The log writer spins for {run['spin_engines']:.2f} of an "
            "engine.",
            "To count zIIPs, we use only those sets of parameter values that give both of IBM's "
            f"published cuts. At your load, their median spin is {self.spin:.2f} of an engine.",
        )
        quote_own(".0f", "Cut in the wait for the log (%)", wait_cut_percent=cut)
        quote_own(",.0f", "Wait for the log with zHyperLink (µs)", wait_us=run["log_wait_us"])
        quote_own(".2f", "Spin in the matching draws (engines)", spin_engines=self.spin)
        requote(central_cut=f"{cut.value:.0f}", own_spin=f"{self.spin:.2f}")
        requote(".0f", threads=threads, rows=rows, cut_low=cut.low, cut_high=cut.high)

    def explore(self) -> None:
        """Show both cuts against the time of a write, with sliders for the load."""
        typical: dict[Any, float] = self._kept_values.median().to_dict()
        typical["site.layout.draw"] = 0  # The median of the draws' numbers is no typical error.
        implied_share = recompute(_STUDY)[f"{_STUDY}.implied.log-wait-share"].value
        central_us, rows = round(self.scored.fit.values["sync_write_us"]), []
        for count in sorted({1, 5, 10, 25, 50, 100, self.threads}):
            before = self.scored.model(typical, self._test(ZHPF, threads=count))
            for write_us in sorted({20, 30, central_us, 45, 60, 80, 100}):
                values = typical | {"sync_write_us": write_us}
                after = self.scored.model(values, self._test(ZHYPERLINK, threads=count))
                cut = 100 * (1 - after["log_wait_us"] / before["log_wait_us"])
                for share in (5, 10, 20, 30, round(implied_share), 60, 80):
                    rows.append((count, share, write_us, "Log wait", cut))
                    rows.append((count, share, write_us, "Transaction latency", cut * share / 100))
        columns = ["threads", "share", "write_us", "what", "cut"]
        at = (db2.THREADS, round(implied_share), typical["sync_write_us"])
        points = [
            (*at, "Log wait", printed_cut("log-wait")),
            (*at, "Transaction latency", printed_cut("latency")),
        ]
        explorer(
            pd.DataFrame(rows, columns=columns),
            x="write_us",
            y="cut",
            series="what",
            published=pd.DataFrame(points, columns=columns).assign(calibrated=True)
            if self.rows_per_commit == db2.ROWS_PER_COMMIT
            else None,
            sliders=[
                Slider("threads", "Threads", self.threads),
                Slider("share", "Log's share of a transaction (%)", implied_share),
            ],
            readout=lambda curves: _cuts_in_words(curves, central_us),
            key="Lines are the model. The markers are the article's two cuts. It gives no time for "
            "a write, so we chose where they stand along the bottom, and they test nothing here.",
            title="How much would you gain?",
            x_label="One-page zHyperLink write (µs)",
            y_label="Cut against zHPF (%)",
        )

    @property
    def _kept_values(self) -> pd.DataFrame:
        """The parameters of the matching draws, without the results that they give."""
        return self.kept[list(self.scored.fit.values)]

    @cached_property
    def spin(self) -> float:
        """The median spin at this load, in engines, over the matching draws."""
        draws: list[Any] = self._kept_values.to_dict("records")
        runs = (self.scored.model(draw, self._test(ZHYPERLINK)) for draw in draws)
        return min(float(np.median([run["spin_engines"] for run in runs])), 1.0)

    @cached_property
    def _cuts(self) -> dict[tuple[int, int], Estimate]:
        loads = {(db2.THREADS, db2.ROWS_PER_COMMIT), (self.threads, self.rows_per_commit)}
        return {load: Estimate.of(100 * (1 - self._wait_ratios(*load))) for load in loads}

    def _test(self, layout: LogLayout, **changed: int) -> db2.InsertTest:
        load = {"threads": self.threads, "rows": self.rows_per_commit} | changed
        return db2.InsertTest(layout=layout, **load)

    def _wait_ratios(self, threads: int, rows: int) -> Samples:
        is_drawn = threads in figures.THREAD_COUNTS and rows == db2.ROWS_PER_COMMIT
        drawn = self.article if is_drawn else figures.effect_samples(self.scored, [threads], rows)
        extents = layout_extents(ZHPF, ZHYPERLINK)
        return load_change_errors().widened(drawn[f"wait:{threads}"], extents)

    def _column(self, threads: int, rows: int) -> dict[str, str]:
        tests = (self._test(log, threads=threads, rows=rows) for log in (ZHPF, ZHYPERLINK))
        before, after = map(self.scored.best, tests)
        return {
            "Cut in log wait (%)": with_range(self._cuts[threads, rows], ".0f"),
            "Engines spinning": f"{after['spin_engines']:.2f}",
            "Log wait with zHPF (µs)": f"{before['log_wait_us']:,.0f}",
            "Log wait with zHyperLink (µs)": f"{after['log_wait_us']:,.0f}",
            "Threads": str(threads),
            "Rows in a commit": str(rows),
        }


def explain_ziips(ziips: int, busy_percent: float, today: float, after: float, needed: int) -> None:
    """Say what share of the zIIPs' work queues, today and after, and how many are `needed`."""
    queueing = f"and with the spin {after:.1%} would"
    if after >= 1:
        queueing = "and with the spin there would be more work than they could do"
    say(
        f"You have {counted(ziips, 'zIIP')}, {busy_percent:g}% busy. Today {today:.1%} of that "
        f"work queues, {queueing}. To keep them within {USUAL_TARGET_PERCENT}% busy, which is the "
        f"planner's usual target, you would need {counted(needed, 'zIIP')}."
    )
    quote_own("d", "zIIPs needed (engines)", ziips_needed=needed)
    quote_own(".1%", "Work that queues today (share)", queue_share_today=today)
    quote_own(".1%", "Work that queues with the spin (share)", queue_share_after=after)
    requote(".1%", queue_today=today, queue_after=after)
    requote(ziips=ziips, needed=needed, ziip_busy=f"{busy_percent:.0f}%")


def _cuts_in_words(curves: pd.DataFrame, write_us: float) -> str:
    cuts = curves[curves["write_us"] == write_us].set_index("what")["cut"]
    return (
        f"If a zHyperLink write takes {write_us} µs, as in this chapter, the wait for the log "
        f"{moves(-cuts['Log wait'])}, and the time of a whole transaction "
        f"{moves(-cuts['Transaction latency'])}."
    )
