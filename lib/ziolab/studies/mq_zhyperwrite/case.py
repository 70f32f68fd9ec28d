"""The reader's own case in the MQ chapter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments.mq_zhyperwrite import STUDY, bar_id, chart_model, curve_ids
from ziolab.figures import Slider, explorer, new_figure
from ziolab.figures.cases import YOURS, counted, show_cases, with_range
from ziolab.inference import Estimate, Samples, Values, propagate
from ziolab.model.change_errors import (
    Extents,
    distance_extent,
    layout_extents,
    load_change_errors,
    load_extent,
)
from ziolab.notebook import quote_own, say
from ziolab.notebook.quoting import requote
from ziolab.paths import LogLayout
from ziolab.planning.site.draws import draw_number, value_sets
from ziolab.studies.mq_zhyperwrite.figures import (
    GAIN_LABEL,
    MIRRORED,
    NAMES,
    draw_chart,
)
from ziolab.validation import published
from ziolab.validation.models import ScoredModel

_KEY = (
    "The line is the model. The markers are IBM's measurements, which appear at no distance and "
    "three tasks. No measurement of zHyperWrite was used in the fit."
)
_SIZES = {"2 KB": 2, "4 MB": 4096}


@dataclass(frozen=True)
class MirrorCase:
    """One MQ log with other tasks and stripes, and a mirror at any distance."""

    scored: ScoredModel[mq.ChartTest]
    distance_km: float
    tasks: int
    stripes: int

    def show_table(self) -> None:
        """Show this case beside IBM's test, as measured and as modelled."""
        paper, report = published(STUDY), self.scored.samples
        settings = _setting_rows(0, mq.TASKS, mq.STRIPES)
        cases = {
            "IBM's test, measured": dict.fromkeys(settings, "not stated")
            | {"Distance (km)": "0"}
            | _rates(lambda key, kib: paper[bar_id("log-rate", kib, key)]),
            "IBM's test, model": settings
            | _rates(lambda key, kib: report[bar_id("log-rate", kib, key)][0]),
            YOURS: _setting_rows(**self._settings) | _rates(self._rate),
        }
        show_cases(cases, "The rate of one log, for the smallest and the largest messages")

    def figure(self) -> Figure:
        """The chapter's log rates, above those of this case."""
        figure, (above, below) = new_figure(
            "Message size (KB)", rows=2, height_in=5.6, sharex=True, sharey=True
        )
        draw_chart(above, self.scored.samples, "log-rate", with_published=True)
        own = self._samples(*(key for name in NAMES for key in curve_ids("log-rate", name)))
        draw_chart(below, own, "log-rate", with_published=False)
        above.set_title("IBM's test, at no distance")
        below.set_title(f"{YOURS}: {self._in_words}")
        return figure

    def explain(self) -> None:
        """Say what zHyperWrite would do in this case."""
        small, large = map(self._gain, _SIZES.values())
        plain, mirrored, by_host = (self._rate(key, 2) for key in NAMES)
        allowances = ""
        if not self._is_as_published:
            allowances = (
                "Nothing in the report tests your settings. The intervals therefore allow for what "
                "the planner's do: a longer fibre, a second round trip, and the errors that the "
                "model has shown when the distance, the load or the stripes change."
            )
        say(
            f"Your case is {self._in_words}. With 2 KB messages, Metro Mirror leaves "
            f"{mirrored / plain:.0%} of the unmirrored log rate. Turning on zHyperWrite multiplies "
            f"the mirrored rate by {with_range(small, '.2f')}, and with 4 MB messages by "
            f"{with_range(large, '.2f')}. The brackets hold 90% intervals.",
            allowances,
        )
        quote_own(".1f", "Gain with 2 KB messages (times)", gain_at_2_kib=small)
        quote_own(".1f", "Gain with 4 MB messages (times)", gain_at_4_mib=large)
        quote_own(".1f", "Metro Mirror's rate with 2 KB (MB/s)", mirror_mb_per_s=mirrored)
        quote_own(".1f", "zHyperWrite's rate with 2 KB (MB/s)", zhyperwrite_mb_per_s=by_host)
        requote(".1f", our_gain=max(small.value, large.value), last_gain=large.value)

    def explore(self) -> None:
        """Show zHyperWrite's gain against message size, with sliders for distance and tasks."""
        paper = published(STUDY)
        distances_km = sorted({0, 2, 5, 10, 20, 30, 50, 100, self.distance_km})
        counts = sorted({2, 3, 4, 8, 16, self.tasks})
        rows = []
        for km, count, kib in product(distances_km, counts, mq.MESSAGE_SIZES_KIB):
            # Short runs make the grid quick, but the text's own setting must give the text's gain.
            is_quoted = (km, count) in ((0, mq.TASKS), (self.distance_km, self.tasks))
            setting = {"distance_km": km, "tasks": count} | ({} if is_quoted else {"commits": 5000})
            before, after = (self._rate(key, kib, **setting) for key in MIRRORED)
            rows.append((km, count, kib, after / before, before, after))
        points = [
            (0, mq.TASKS, kib, after / before)
            for kib in mq.MESSAGE_SIZES_KIB
            for before, after in [[paper[bar_id("log-rate", kib, key)] for key in MIRRORED]]
        ]
        columns = ["km", "tasks", "kib", "gain"]
        is_comparable = self.stripes == mq.STRIPES
        explorer(
            pd.DataFrame(rows, columns=[*columns, "before", "after"]),
            x="kib",
            y="gain",
            published=pd.DataFrame(points, columns=columns) if is_comparable else None,
            log_x=True,
            no_change=1,
            readout=_gains_in_words,
            sliders=[
                Slider("km", "Distance (km)", self.distance_km),
                Slider("tasks", "Tasks", self.tasks),
            ],
            key=_KEY,
            title="How much does zHyperWrite raise the log rate?",
            x_label="Message size (KB)",
            y_label=GAIN_LABEL,
        )

    @property
    def _in_words(self) -> str:
        return f"{self.tasks} tasks, {counted(self.stripes, 'stripe')} and {self.distance_km:g} km"

    @property
    def _settings(self) -> dict[str, Any]:
        return {"distance_km": self.distance_km, "tasks": self.tasks, "stripes": self.stripes}

    def _rate(self, configuration: str, kib: int, **changed: Any) -> float:
        mirror, settings = mq.MIRRORS[configuration], self._settings | changed
        test = mq.ChartTest(message_kib=kib, mirror=mirror, **settings)
        return self.scored.best(test)["log_mb_per_s"]

    @cached_property
    def _drawn(self) -> dict[str, Samples]:
        return {}

    def _samples(self, *keys: str) -> Mapping[str, Samples]:
        """Return these bars for this case. Each is simulated once, when it is first needed."""
        if self._is_as_published:
            return self.scored.samples
        new, guesses = [key for key in keys if key not in self._drawn], value_sets(mq.MACHINE)

        def bars(values: Values) -> Values:
            guess = guesses[draw_number(values)]
            fibre = {"distance_km": self.distance_km * guess["route"] * guess["round_trips"]}
            return chart_model(new, self.scored.model, **self._settings | fibre)(values)

        for key, rates in propagate(bars, self.scored.fit).items():
            self._drawn[key] = load_change_errors().widened(rates, self._extents(mq.bar_of(key)))
        return self._drawn

    @property
    def _is_as_published(self) -> bool:
        return (self.distance_km, self.tasks, self.stripes) == (0, mq.TASKS, mq.STRIPES)

    def _extents(self, bar: mq.Bar) -> Extents:
        """Say how far one bar of this case lies from the runs to which the model was fitted."""
        mirror = mq.MIRRORS[bar.configuration]
        test = mq.ChartTest(message_kib=bar.size_kib, mirror=mirror, **self._settings)
        further_km, write_us = (
            self.distance_km * (mirror != "none"),
            self.scored.best(test)["io_time_us"],
        )
        return {
            **layout_extents(LogLayout(mq.STRIPES), test.layout),
            "load": load_extent(mq.TASKS - 1, self.tasks - 1),
            "distance": distance_extent(further_km, write_us),
        }

    def _gain(self, message_kib: int) -> Estimate:
        before, after = keys = [bar_id("log-rate", message_kib, key) for key in MIRRORED]
        rates = self._samples(*keys)
        return Estimate.of(rates[after] / rates[before])


def _gains_in_words(curve: pd.DataFrame) -> str:
    small, large = curve.iloc[0], curve.iloc[-1]
    return (
        f"With 2 KB messages, zHyperWrite takes the log rate from {small['before']:.1f} to "
        f"{small['after']:.1f} MB/s, which is {small['gain']:.2f} times as fast. With 4 MB "
        f"messages it is {large['gain']:.2f} times as fast."
    )


def _setting_rows(distance_km: float, tasks: float, stripes: float) -> dict[str, str]:
    return {"Distance (km)": f"{distance_km:g}", "Tasks": f"{tasks:g}", "Stripes": f"{stripes:g}"}


def _rates(rate_of: Callable[[str, int], float]) -> dict[str, str]:
    rows: dict[str, str] = {}
    for size, kib in _SIZES.items():
        rates = {key: rate_of(key, kib) for key in NAMES}
        rows |= {f"{size}: {NAMES[key]} (MB/s)": f"{rate:,.1f}" for key, rate in rates.items()}
        rows[f"{size}: zHyperWrite's gain (times)"] = f"{rates['zhyperwrite'] / rates['pprc']:.2f}"
    return rows
