"""The reader's own case in the striping chapter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from ziolab.experiments import db2_striping as db2
from ziolab.figures import Slider, explorer, model_line
from ziolab.figures.cases import (
    YOURS,
    band,
    counted,
    doubt_of_sign,
    mark_yours,
    moves,
    show_cases,
    with_range,
)
from ziolab.inference import Estimate, Fit
from ziolab.model.change_errors import layout_extents, load_change_errors
from ziolab.notebook import quote_own, say
from ziolab.notebook.outputs import format_value
from ziolab.notebook.quoting import requote
from ziolab.paths import LogLayout
from ziolab.studies.db2_striping import figures
from ziolab.studies.db2_striping.fitting import Physics
from ziolab.studies.db2_striping.predictions import (
    break_even_pages,
    commit_change_percent,
    time_ratios,
)
from ziolab.studies.db2_striping.tables import published_tests
from ziolab.validation import calibration, published
from ziolab.validation.rules import CHANGE_POINTS, CHANGE_SHARE

_NEAR_TIMES = 1.5


@dataclass(frozen=True)
class StripingCase:
    """A log with other stripes, commits and contention, on the storage of IBM's note."""

    scored: figures.Scored
    stripes: int
    pages_per_commit: float
    contention_us: float

    def show_table(self) -> None:
        """Show this case beside two of IBM's tests."""
        tests = published_tests()
        cases = {
            f"IBM's {test} commits": self._column(db2.STRIPES, tests["pages"][test])
            | {"Change that IBM measured (%)": format_value(tests["change"][test], "+.1f")}
            for test in ("small", "large")
        }
        cases[YOURS] = self._column(self.stripes, self.pages_per_commit)
        show_cases(cases, "The model's commit times on quiet disks, with 90% intervals")

    def figure(self) -> Figure:
        """The chapter's curve for IBM's four stripes, and the one for this case."""
        figure, axes = figures.published_curve(*self._fitted, "Model, 4 stripes", "IBM, 4 stripes")
        if self.stripes != db2.STRIPES:
            curve = band(figures.change_samples(*self._fitted, self.stripes, self._pages))
            model_line(axes, self._pages, *curve, label=f"Model, {self.stripes} stripes", series=1)
        mark_yours(axes, self.pages_per_commit, self._change.value)
        return figure

    def explain(self) -> None:
        """Say what the model expects of this case."""
        even = self._break_even(self.stripes)
        test = db2.CommitTest(
            pages=self.pages_per_commit, stripes=self.stripes, wait_us=self.contention_us
        )
        common, separate = (
            figures.busy_change(self.scored, replace(test, waits_apart=apart))
            for apart in (False, True)
        )
        pays = f"Striping shortens every commit of {even} pages or more."
        if even > db2.FULL_WRITE_PAGES:
            pays = "With this many stripes, even the largest write takes longer."
        untested = (
            f" IBM measured four stripes only, so the result for {self.stripes} is a projection."
        )
        say(
            f"With {self.stripes} stripes and {counted(self.pages_per_commit, 'page')} in a "
            "commit, the time of a commit to quiet disks "
            f"{moves(self._change.value)}.{doubt_of_sign(self._change)} "
            f"{pays}{untested * (self.stripes != db2.STRIPES)}",
            f"Now let other work delay each write by {self.contention_us:,.0f} µs on average. If "
            "all the stripes wait together, then with striping the time of the write itself "
            f"{moves(common)}. If each waits separately, it "
            f"{moves(separate)}.",
            *self._misses_nearby(),
        )
        quote_own(
            "+.0f", "Change in commit time, quiet disks (%)", quiet_change_percent=self._change
        )
        quote_own("+.0f", "Change in write time, separate waits (%)", busy_change_percent=separate)
        quote_own("d", "Size from which striping pays (pages)", break_even_pages=even)
        commit_us = self._commit_us(self.pages_per_commit, self.stripes)
        quote_own(".0f", "Time of a striped commit (µs)", striped_commit_us=commit_us)
        requote("d", stripes=self.stripes, break_even=even)
        requote("+.0f", own_quiet=self._change.value, own_busy=separate)

    def explore_sizes(self) -> None:
        """Show the change against pages, with sliders for the stripes and the cost of a start."""
        start_us = self.scored.fit.values["start_us"]
        starts_us = {us: float(us) for us in (5, 15, 30, 100)} | {round(start_us): start_us}
        counts = sorted({2, 3, 4, 6, 8, 12, 16, self.stripes})
        rows = []
        for count, (label, us) in product(counts, starts_us.items()):
            changed = self.scored.model, {**self.scored.fit.values, "start_us": us}
            even = break_even_pages(*changed, count)
            rows += [
                (count, label, even, n, commit_change_percent(*changed, n, count))
                for n in self._whole_pages
            ]
        explorer(
            pd.DataFrame(rows, columns=["stripes", "start", "even", "pages", "change"]),
            x="pages",
            y="change",
            published=figures.quiet_commits().assign(stripes=db2.STRIPES, start=round(start_us)),
            log_x=True,
            fixed_y=False,
            sliders=[
                Slider("stripes", "Stripes", self.stripes),
                Slider("start", "Time to start each stripe (µs)", start_us),
            ],
            no_change=0,
            readout=_break_even_in_words,
            title="When does striping pay?",
            x_label="Pages in a commit",
            y_label="Change in commit time (%)",
        )

    def explore_stripes(self) -> None:
        """Show the commit time against stripes, with a slider for the pages."""
        runs = product(range(1, 17), self._whole_pages)
        rows = [(count, n, self._commit_us(n, count)) for count, n in runs]
        paper = published("db2-striping")
        table_1 = [paper[f"db2-striping.table1.{log}.quiet"] for log in ("unstriped", "striped")]
        marks = pd.DataFrame({"stripes": [1, db2.STRIPES], "us": [1000 * ms for ms in table_1]})
        explorer(
            pd.DataFrame(rows, columns=["stripes", "pages", "us"]),
            x="stripes",
            y="us",
            published=marks.assign(pages=1, calibrated=True),
            fixed_y=False,
            sliders=[Slider("pages", "Pages in a commit", self.pages_per_commit)],
            readout=_best_count_in_words,
            title="How many stripes?",
            x_label="Stripes",
            y_label="Commit time (µs)",
        )

    @property
    def _pages(self) -> list[float]:
        return sorted({*figures.PAGES, self.stripes, self.pages_per_commit})

    @property
    def _whole_pages(self) -> list[int]:
        return sorted({*figures.PAGES, round(self.pages_per_commit)})

    @cached_property
    def _change(self) -> Estimate:
        return self._change_with(self.stripes, self.pages_per_commit)

    def _change_with(self, stripes: int, pages: float) -> Estimate:
        """Return the change in percent, with the error that the planner gives to stripes."""
        (percents,) = figures.change_samples(*self._fitted, stripes, [pages])
        extents = layout_extents(LogLayout(), LogLayout(stripes))
        return Estimate.of(100 * (load_change_errors().widened(1 + percents / 100, extents) - 1))

    def _misses_nearby(self) -> Iterator[str]:
        """Tell of each test with about this many pages on which the model disagrees with IBM."""
        ratios = time_ratios(self.scored.fit.values, calibration("db2-striping"), self.scored.model)
        for key, test in published_tests().to_dict("index").items():
            ours, measured = 100 * (ratios[str(key)] - 1), test["change"]
            is_miss = abs(ours - measured) > max(CHANGE_POINTS, CHANGE_SHARE * abs(measured))
            if is_miss and 1 / _NEAR_TIMES <= self.pages_per_commit / test["pages"] <= _NEAR_TIMES:
                disks = "busy" if key in ("contended", "online") else "quiet"
                yield (
                    "Your case lies near a test that the model missed. For "
                    f"{counted(test['pages'], 'page')} on four stripes and {disks} disks, it gives "
                    f"a change of {format_value(ours, '+.0f')}%, where IBM measured "
                    f"{format_value(measured, '+.0f')}%."
                )

    @property
    def _fitted(self) -> tuple[Physics, Fit]:
        return self.scored.model, self.scored.fit

    def _break_even(self, stripes: int) -> int:
        return break_even_pages(self.scored.model, self.scored.fit.values, stripes)

    def _commit_us(self, pages: float, stripes: int) -> float:
        return self.scored.best(db2.CommitTest(pages=pages, stripes=stripes))["commit_us"]

    def _column(self, stripes: int, pages: float) -> dict[str, str]:
        change = self._change_with(stripes, pages)
        even = self._break_even(stripes)
        return {
            "Stripes": str(stripes),
            "Pages in a commit": f"{pages:g}",
            "I/Os in a striped write": f"{min(stripes, pages):.3g}",
            "Pages from which striping pays": str(even)
            if even <= db2.FULL_WRITE_PAGES
            else "never",
            "Commit on one volume (µs)": f"{self._commit_us(pages, 1):,.0f}",
            "Striped commit (µs)": f"{self._commit_us(pages, stripes):,.0f}",
            "Change (%)": with_range(change, "+.0f"),
        }


def _break_even_in_words(curve: pd.DataFrame) -> str:
    even, worst = curve["even"].iloc[0], curve["change"].max()
    pays = f"Striping shortens every commit of {even} pages or more."
    if even > db2.FULL_WRITE_PAGES:
        pays = "Striping never pays, since even the largest write takes longer."
    return f"{pays} At the worst size shown, it makes a commit {worst:.0f}% longer."


def _best_count_in_words(curve: pd.DataFrame) -> str:
    times_us = curve.set_index("stripes")["us"]
    if (best := times_us.idxmin()) == 1:
        return f"One volume is best for this size: a commit takes {times_us[1]:,.0f} µs."
    return (
        f"The best is {best} stripes. A commit then takes {times_us.min():,.0f} µs, against "
        f"{times_us[1]:,.0f} µs on one volume."
    )
