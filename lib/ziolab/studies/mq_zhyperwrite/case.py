"""The reader's own case in the MQ chapter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments.mq_zhyperwrite import STUDY, bar_id, chart_model, curve_ids
from ziolab.figures import Slider, explorer, new_figure
from ziolab.figures.cases import YOURS, counted, show_cases, with_range
from ziolab.inference import Estimate, Fit, Samples, Values, propagate
from ziolab.notebook import quote_own, say
from ziolab.studies.mq_zhyperwrite.figures import (
    GAIN_LABEL,
    MIRRORED,
    NAMES,
    draw_chart,
    mirrored_rates_mb_per_s,
)
from ziolab.validation import published

_KEY = (
    "The line is the model. The markers are IBM's measurements, which appear at no distance and "
    "three tasks. No measurement of zHyperWrite was used in the fit."
)
_SIZES = {"2 KB": 2, "4 MB": 4096}


@dataclass(frozen=True)
class MirrorCase:
    """One MQ log with other tasks and stripes, and a mirror at any distance.

    `report` holds the model's samples at the report's own settings.
    """

    fit: Fit
    report: Mapping[str, Samples]
    distance_km: float
    tasks: int
    stripes: int

    def show_table(self) -> None:
        """Show this case beside IBM's test, as measured and as modelled."""
        paper, assumed = published(STUDY), self.fit.values
        settings = _settings(0, assumed["tasks"], assumed["stripes"])
        cases = {
            "IBM's test, measured": dict.fromkeys(settings, "not stated")
            | {"Distance (km)": "0"}
            | _rates(lambda key: paper[key]),
            "IBM's test, model": settings | _rates(lambda key: self.report[key][0]),
            YOURS: _settings(self.distance_km, self.tasks, self.stripes)
            | _rates(lambda key: self._samples[key][0]),
        }
        show_cases(cases, "The rate of one log, for the smallest and the largest messages")

    def figure(self) -> Figure:
        """The chapter's log rates, above those of this case."""
        figure, (above, below) = new_figure(
            "Message size (KB)", rows=2, height_in=5.6, sharex=True, sharey=True
        )
        draw_chart(above, self.report, "log-rate", with_published=True)
        draw_chart(below, self._samples, "log-rate", with_published=False)
        above.set_title("IBM's test, at no distance")
        below.set_title(f"{YOURS}: {self._in_words}")
        return figure

    def explain(self) -> None:
        """Say what zHyperWrite would do in this case."""
        gains = {kib: self._gain(kib) for kib in mq.MESSAGE_SIZES_KIB}
        small, large = (gains[kib] for kib in _SIZES.values())
        plain, mirrored = (self._samples[bar_id("log-rate", 2, key)][0] for key in list(NAMES)[:2])
        untested = []
        if self.distance_km:
            untested.append(
                "IBM's mirror was at no distance. The model adds one round trip of light to each "
                "write, and a real link may need more."
            )
        if (self.tasks, self.stripes) != (self.fit.values["tasks"], self.fit.values["stripes"]):
            untested.append(
                "The model was fitted with other tasks or stripes than yours, and nothing in the "
                "report tests that change."
            )
        say(
            f"Your case is {self._in_words}. With 2 KB messages, Metro Mirror leaves "
            f"{mirrored / plain:.0%} of the unmirrored log rate. Turning on zHyperWrite multiplies "
            f"the mirrored rate by {with_range(small, '.2f')}, and with 4 MB messages by "
            f"{with_range(large, '.2f')}. The brackets hold 90% intervals.",
            " ".join(untested),
        )
        quote_own(".1f", our_gain=max(gain.value for gain in gains.values()), last_gain=large.value)

    def explore(self) -> None:
        """Show zHyperWrite's gain against message size, with sliders for distance and tasks."""
        values, paper = self._own(self.fit.values), published(STUDY)
        distances_km = sorted({0, 2, 5, 10, 20, 30, 50, 100, self.distance_km})
        counts = sorted({2, 3, 4, 8, 16, self.tasks})
        cases = list(product(counts, mq.MESSAGE_SIZES_KIB))
        loads = [mq.report_load({**values, "tasks": count}, kib) for count, kib in cases]
        rows = [
            (km, *case, after / before, before, after)
            for km in distances_km
            for case, (before, after) in zip(
                cases, mirrored_rates_mb_per_s(values, km, loads, commits=5000), strict=True
            )
        ]
        points = [
            (0, self.fit.values["tasks"], kib, after / before)
            for kib in mq.MESSAGE_SIZES_KIB
            for before, after in [[paper[bar_id("log-rate", kib, key)] for key in MIRRORED]]
        ]
        columns = ["km", "tasks", "kib", "gain"]
        is_comparable = self.stripes == self.fit.values["stripes"]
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

    def _own(self, values: Values) -> dict[str, float]:
        return {**values, "tasks": self.tasks, "stripes": self.stripes}

    @cached_property
    def _samples(self) -> Mapping[str, Samples]:
        if self._own(self.fit.values) == self.fit.values and not self.distance_km:
            return self.report
        bars = [key for name in NAMES for key in curve_ids("log-rate", name)]
        model = chart_model(bars, distance_km=self.distance_km)
        return propagate(lambda values: model(self._own(values)), self.fit)

    def _gain(self, message_kib: int) -> Estimate:
        by_host, mirrored = (bar_id("log-rate", message_kib, k) for k in ("zhyperwrite", "pprc"))
        return Estimate.of(self._samples[by_host] / self._samples[mirrored])


def _gains_in_words(curve: pd.DataFrame) -> str:
    small, large = curve.iloc[0], curve.iloc[-1]
    return (
        f"With 2 KB messages, zHyperWrite takes the log rate from {small['before']:.1f} to "
        f"{small['after']:.1f} MB/s, which is {small['gain']:.2f} times as fast. With 4 MB "
        f"messages it is {large['gain']:.2f} times as fast."
    )


def _settings(distance_km: float, tasks: float, stripes: float) -> dict[str, str]:
    return {"Distance (km)": f"{distance_km:g}", "Tasks": f"{tasks:g}", "Stripes": f"{stripes:g}"}


def _rates(rate_of: Callable[[str], float]) -> dict[str, str]:
    rows: dict[str, str] = {}
    for size, kib in _SIZES.items():
        rates = {key: rate_of(bar_id("log-rate", kib, key)) for key in NAMES}
        rows |= {f"{size}: {NAMES[key]} (MB/s)": f"{rate:,.1f}" for key, rate in rates.items()}
        rows[f"{size}: zHyperWrite's gain (times)"] = f"{rates['zhyperwrite'] / rates['pprc']:.2f}"
    return rows
