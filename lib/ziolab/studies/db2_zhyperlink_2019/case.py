"""The reader's own case in the chapter on zHyperLink's reads and inserts (2019)."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from ziolab.experiments import db2_zhyperlink_2019 as db2
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK_IN_TURN
from ziolab.figures import Slider, explorer, model_line, new_figure, plain_log_axis
from ziolab.figures.cases import (
    YOURS,
    band,
    counted,
    doubt_of_sign,
    mark_yours,
    moves,
    show_cases,
    with_range,
    zero_line,
)
from ziolab.inference import Estimate, Values
from ziolab.notebook import quote_own, say
from ziolab.notebook.outputs import format_value
from ziolab.notebook.quoting import requote
from ziolab.studies.db2_zhyperlink_2019 import figures
from ziolab.studies.db2_zhyperlink_2019.predictions import Scored
from ziolab.validation import published

_REPORTED = {
    "extra_engines": (".2f", "Net change in busy processors (engines)"),
    "wait_saved_s_per_s": (".2f", "Waiting saved each second (s)"),
    "zhyperlink_wait_us": (",.0f", "Mean wait for a read, zHyperLink (µs)"),
    "zhpf_wait_us": (",.0f", "Mean wait for a read, zHPF (µs)"),
}


@dataclass(frozen=True)
class ReadsCase:
    """zHyperLink reads at the reader's own rate, hit ratio, pool size and engine speed.

    `scored` is the model of a quiet system, and `busy` that of one with other work.
    """

    scored: Scored
    busy: Scored
    system: str
    reads_per_s: float
    cache_hit_percent: float
    pool_gb: float
    engine_speed: float

    def show_table(self) -> None:
        """Show this case beside IBM's test with small pools."""
        bill, measured = self._bill, figures.printed_pools()["rise"][0]
        assumed = self.scored.fit.values["hit_ratio"]
        (ibm_rise,) = figures.rise_samples(self.scored, [(db2.SMALL_POOL_GB, 1.0)])
        rise = "Change in CPU time, for a workload like IBM's (%)"
        hits = "Reads that hit the storage cache"
        cases = {
            YOURS: {
                "Net change in busy general processors": with_range(bill["extra_engines"], "+.2f"),
                "General processors spinning": with_range(bill["spin_engines"], ".2f"),
                "Seconds of waiting saved each second": with_range(
                    bill["wait_saved_s_per_s"], ",.2f"
                ),
                "Mean wait for a read, zHPF (µs)": with_range(bill["zhpf_wait_us"], ",.0f"),
                "Mean wait for a read, zHyperLink (µs)": with_range(
                    bill["zhyperlink_wait_us"], ",.0f"
                ),
                "Synchronous reads a second": f"{self.reads_per_s:,.0f}",
                hits: f"{self.cache_hit_percent:g}%",
                "Engine speed": f"{self.engine_speed:.0%}",
                "Buffer pools (GB)": f"{self.pool_gb:g}",
                "The system is": self.system,
                rise: with_range(self._rise, "+.1f"),
            },
            "IBM's test": {
                "Synchronous reads a second": "not stated",
                hits: f"{assumed:.0%}, we assume",
                "Engine speed": "100%",
                "Buffer pools (GB)": f"{db2.SMALL_POOL_GB}",
                "The system is": "quiet",
                rise: with_range(Estimate.of(ibm_rise), "+.1f"),
                "Change in CPU time that IBM measured (%)": f"{measured:+g}",
            },
        }
        show_cases(cases, "What zHyperLink reads save and cost, with 90% intervals")

    def figure(self) -> Figure:
        """The chapter's curve against pool size, and the one for this speed and hit ratio."""
        figure, axes = new_figure("Buffer pools (GB)", "Change in CPU time (%)")
        figures.draw_published_pools(axes, self.scored, "Model, IBM's test", "Published")
        as_published = 1, self.scored.fit.values["hit_ratio"], "quiet"
        if (self.engine_speed, self._hit_ratio, self.system) != as_published:
            cases = [(size, self.engine_speed) for size in self._pools_gb]
            rises = band(figures.rise_samples(self._yours, cases, hit_ratio=self._hit_ratio))
            model_line(axes, self._pools_gb, *rises, label="Model, your system", series=1)
        mark_yours(axes, self.pool_gb, self._rise.value)
        zero_line(axes)
        plain_log_axis(axes, "x")
        return figure

    def explain(self) -> None:
        """Say what wait this case saves, and how many general processors it costs."""
        bill = self._bill
        extra, saved = bill["extra_engines"], bill["wait_saved_s_per_s"].value
        before_us, after_us = bill["zhpf_wait_us"].value, bill["zhyperlink_wait_us"].value
        hits_per_s = self.reads_per_s * self._hit_ratio
        opening = (
            f"Of your {self.reads_per_s:,.0f} synchronous reads a second, {hits_per_s:,.0f} hit "
            "the storage cache and can use zHyperLink."
        )
        if hits_per_s:
            other = "busy" if self.system == "quiet" else "quiet"
            say(
                f"{opening} The mean wait for a read falls from {before_us:,.0f} to "
                f"{after_us:,.0f} µs. Added up over all your threads, that saves {saved:,.2f} "
                "seconds of waiting in every second.",
                f"The spinning keeps {bill['spin_engines'].value:,.2f} general processors busy. "
                "After the interrupts and dispatches that it avoids, zHyperLink "
                f"{'costs' if extra.value >= 0 else 'saves'} {abs(extra.value):,.2f} general "
                f"processors.{doubt_of_sign(extra)} The read times are our assumptions.",
                f"That is for a {self.system} system. On a {other} one, the net change would be "
                f"{with_range(self._bill_on(other)['extra_engines'], '+.2f')} processors.",
            )
        else:
            say(f"{opening} So nothing is saved, and nothing is spent.")
        for name, (format_spec, label) in _REPORTED.items():
            quote_own(format_spec, label, **{name: bill[name]})
        quote_own("+.1f", "Change in CPU time (%)", cpu_rise_percent=self._rise)
        requote("+.1f", rise=self._rise.value)
        quote_own("+.0f", "Extra CPU time for one read (µs)", extra_us=bill["extra_cpu_us"])
        requote(pool_gb=f"{self.pool_gb:g}", speed=f"{self.engine_speed:.0%}")

    def explore(self) -> None:
        """Show both effects against pool size, with sliders for the speed and the hit ratio."""
        values, rows = self.scored.fit.values, []
        speeds = sorted({0.1, 0.2, 0.3, 0.5, 0.75, 1.0, 1.25, self.engine_speed})
        hit_ratios = sorted({0.2, 0.4, 0.6, values["hit_ratio"], 0.9, 1.0, self._hit_ratio})
        for speed, hit_ratio, size in product(speeds, hit_ratios, self._pools_gb):
            test = db2.ReadTest(pool_gb=size, engine_speed=speed)
            effect = self._yours.best(test, hit_ratio=hit_ratio)
            rows.append((speed, hit_ratio, size, "CPU time", effect["cpu_rise_percent"]))
            rows.append((speed, hit_ratio, size, "Elapsed time", -effect["elapsed_cut_percent"]))
        explorer(
            pd.DataFrame(rows, columns=["speed", "hit_ratio", "pool", "what", "rise"]),
            x="pool",
            y="rise",
            series="what",
            log_x=True,
            published=figures.printed_pools().assign(
                speed=1.0, hit_ratio=values["hit_ratio"], what="CPU time"
            )
            if self.system == "quiet"
            else None,
            sliders=[
                Slider("speed", "Engine speed", self.engine_speed),
                Slider("hit_ratio", "Storage cache hit ratio", self._hit_ratio),
            ],
            no_change=0,
            readout=self._effects_in_words,
            title="What do zHyperLink reads cost?",
            x_label="Buffer pools (GB)",
            y_label="Change against zHPF (%)",
        )

    def _effects_in_words(self, curves: pd.DataFrame) -> str:
        rises = curves[curves["pool"] == self.pool_gb].set_index("what")["rise"]
        return (
            f"With {self.pool_gb:g} GB of buffer pools, CPU time {moves(rises['CPU time'])} "
            f"and a transaction's elapsed time {moves(rises['Elapsed time'])}."
        )

    @property
    def _yours(self) -> Scored:
        return self._model_of(self.system)

    def _model_of(self, system: str) -> Scored:
        return self.busy if system == "busy" else self.scored

    @property
    def _hit_ratio(self) -> float:
        return self.cache_hit_percent / 100

    @property
    def _pools_gb(self) -> list[float]:
        return sorted({*figures.POOLS_GB, self.pool_gb})

    @cached_property
    def _rise(self) -> Estimate:
        case = self.pool_gb, self.engine_speed
        return Estimate.of(*figures.rise_samples(self._yours, [case], hit_ratio=self._hit_ratio))

    @cached_property
    def _bill(self) -> dict[str, Estimate]:
        return self._bill_on(self.system)

    def _bill_on(self, system: str) -> dict[str, Estimate]:
        test = db2.ReadTest(
            pool_gb=self.pool_gb, engine_speed=self.engine_speed, reads_per_s=self.reads_per_s
        )
        drawn = self._model_of(system).drawn(test, hit_ratio=self._hit_ratio)
        return {name: Estimate.of(samples) for name, samples in drawn.items()}


@dataclass(frozen=True)
class InsertsCase:
    """The article's insert test with other threads, and with some writes falling back to zHPF."""

    scored: Scored
    threads: int
    sync_percent: float

    def explain(self) -> None:
        """Show this case beside IBM's test, and say what it gains."""
        printed = published(figures.STUDY)[f"{figures.STUDY}.insert.throughput-gain"]
        before, after = self._runs(self.threads, self.sync_percent)
        cases = {
            "IBM's test": _column(db2.THREADS, 100, *self._runs(db2.THREADS, 100))
            | {"Change that IBM measured (%)": f"up to {printed:+g}"},
            YOURS: _column(self.threads, self.sync_percent, before, after),
        }
        show_cases(cases, "The insert test at our central values")
        gain = _gain_percent(before, after)
        say(
            f"With {counted(self.threads, 'thread')}, and {self.sync_percent:g}% of the log "
            f"writes on zHyperLink, the rate of inserts {moves(gain)}. On zHPF "
            f"each latch is {before['latch_share']:.0%} busy. The result depends heavily on how "
            "often index pages split, which we had to guess.",
        )
        quote_own("+.0f", "Change in the rate of inserts (%)", insert_gain_percent=gain)
        quote_own(".0f", "Latch held, zHPF (µs)", zhpf_hold_us=before["hold_us"])
        quote_own(".0f", "Latch held, zHyperLink (µs)", zhyperlink_hold_us=after["hold_us"])
        requote(".0f", hold_before=before["hold_us"], hold_after=after["hold_us"])
        requote(".0%", latch_busy=before["latch_share"])
        requote("+.0f", gain_here=gain, gain_bound=100 * (before["hold_us"] / after["hold_us"] - 1))
        requote("g", threads=self.threads, sync_percent=self.sync_percent)

    def _runs(self, threads: int, sync_percent: float) -> list[Values]:
        layout = replace(ZHYPERLINK_IN_TURN, sync_share=sync_percent / 100)
        return [
            self.scored.best(db2.InsertTest(layout=log, threads=threads)) for log in (ZHPF, layout)
        ]


def _gain_percent(before: Values, after: Values) -> float:
    return 100 * (after["transactions_per_s"] / before["transactions_per_s"] - 1)


def _column(threads: int, sync_percent: float, before: Values, after: Values) -> dict[str, str]:
    return {
        "Change in throughput, in our model (%)": format_value(
            _gain_percent(before, after), "+.0f"
        ),
        "Threads": str(threads),
        "Log writes that stay on zHyperLink": f"{sync_percent:g}%",
        "Latch held, zHPF (µs)": f"{before['hold_us']:,.0f}",
        "Latch held, zHyperLink (µs)": f"{after['hold_us']:,.0f}",
    }
