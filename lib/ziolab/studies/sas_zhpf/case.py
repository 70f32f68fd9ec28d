"""The reader's own case in the SAS chapter: a load on some channels, and one job."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from ziolab.experiments import sas_zhpf as sas
from ziolab.experiments.timed_job import TimedJob
from ziolab.figures import Slider, explorer, new_figure
from ziolab.figures.cases import YOURS, counted, mark_yours, moves, show_cases, with_range
from ziolab.hardware import bytes_per_track
from ziolab.inference import Estimate, Values, propagate
from ziolab.notebook import quote_own, say, show_table
from ziolab.notebook.quoting import requote
from ziolab.studies import sas_zhpf as study
from ziolab.studies.sas_zhpf.figures import SHARES, TABLE_7, busy_curves, draw_busy
from ziolab.studies.sas_zhpf.fitting import mb_per_s
from ziolab.studies.sas_zhpf.predictions import elapsed_id
from ziolab.validation import calibration, published

_MEASURED = ("read-rate", "channel-util")
_NEARLY_FULL = 0.7
_WASTEFUL_TRACK = 0.8
_OTHER_CARD = (
    "The processor's costs are still those of the paper's channel card. A card with another link "
    "has another processor too, and we have no measurement of it."
)

_COLUMNS = ["member", "other", "size", "pattern", "cut"]


@dataclass(frozen=True)
class LoadCase:
    """Streams of reads on the reader's channels, beside the test of the paper's Table 7."""

    scored: study.Scored
    load: sas.LoadTest

    def show_table(self) -> None:
        """Show this load beside Table 7, as measured and as modelled."""
        paper = published("sas-zhpf")
        measured = self._settings(TABLE_7)
        for protocol, name in sas.PROTOCOLS.items():
            rate, busy = (paper[f"sas-zhpf.table7.{protocol}.{row}"] for row in _MEASURED)
            measured |= _readings(name, rate, busy, 100 * rate / TABLE_7.link.rate_mb_per_s)
        cases = {
            "Table 7, measured": measured,
            "Table 7, model": self._column(TABLE_7),
            YOURS: self._column(self.load),
        }
        show_cases(cases, "What each channel carries, and how busy its two parts are")

    def figure(self) -> Figure:
        """The chapter's figure of the bottleneck, above the same figure for this load."""
        figure, (above, below) = new_figure(
            "Streams", "Busy (%)", rows=2, columns=2, sharex=True, sharey=True, height_in=5.2
        )
        curves = {load: busy_curves(self.scored, load) for load in {TABLE_7, self.load}}
        draw_busy(above, TABLE_7, curves[TABLE_7], "Table 7, {}", with_published=True)
        draw_busy(below, self.load, curves[self.load], YOURS + ", {}", with_published=False)
        for axes, run in zip(below, self._runs(self.load).values(), strict=True):
            mark_yours(axes, self.load.streams, 100 * max(_shares(run)))
        return figure

    def explain(self) -> None:
        """Say what limits this load."""
        load, runs = self.load, self._runs(self.load)
        sentences = [
            f"With {name} each channel carries {mb_per_s(load, run['reads_per_s']):,.0f} MB/s, and "
            f"its busier part is the {bottleneck(run)}, at {max(_shares(run)):.0%}."
            for name, run in zip(("CCWs", "zHPF"), runs.values(), strict=True)
        ]
        busiest = min(max(_shares(run)) for run in runs.values())
        if busiest < _NEARLY_FULL:
            sentences.append(
                "Where no part is nearly full, the rate depends on the delays outside the channel, "
                "which the paper's load tests do not pin down. Do not rely on it there."
            )
        say(
            f"Your load is {counted(load.streams, 'stream')} of {load.block_bytes:,}-byte reads on "
            f"{counted(load.channels, 'channel')}. {' '.join(sentences)}",
            _OTHER_CARD if load.link != sas.LINK else "",
        )
        requote(",d", streams=load.streams, block_size_bytes=load.block_bytes)
        for protocol, run in runs.items():
            name, rate = sas.PROTOCOLS[protocol], mb_per_s(load, run["reads_per_s"])
            quote_own(
                ",.0f", f"Data rate of a channel, {name} (MB/s)", **{f"{protocol}_mb_per_s": rate}
            )
            requote(",.0f", **{f"{protocol}_mb": rate})
            quote_own("s", f"Busier part, {name}", **{f"{protocol}_limit": bottleneck(run)})
        cut = study.six_jobs_cut_percent(
            self.scored.model, self.scored.fit.values, load.block_bytes
        )
        quote_own(".0f", "Cut in the time of the paper's six jobs (%)", six_jobs_cut_percent=cut)
        requote(".0f", cut_chosen=cut)

    def _runs(self, load: sas.LoadTest) -> dict[str, Values]:
        return {
            key: self.scored.best(sas.LoadRun(protocol=key, load=load)) for key in sas.PROTOCOLS
        }

    @staticmethod
    def _settings(load: sas.LoadTest) -> dict[str, str]:
        return {
            "Block size (bytes)": f"{load.block_bytes:,}",
            "Streams": str(load.streams),
            "Channels": str(load.channels),
            "Speed of a link (MB/s)": f"{load.link.rate_mb_per_s:,.0f}",
        }

    def _column(self, load: sas.LoadTest) -> dict[str, str]:
        column = self._settings(load)
        for protocol, run in self._runs(load).items():
            rate, percents = mb_per_s(load, run["reads_per_s"]), (100 * s for s in _shares(run))
            column |= _readings(sas.PROTOCOLS[protocol], rate, *percents)
        return column


def bottleneck(run: Values) -> str:
    """Name the busier part of the channel, in the model's answer for a load."""
    return max(SHARES, key=lambda part: run[SHARES[part]])


def _shares(run: Values) -> list[float]:
    return [run[name] for name in SHARES.values()]


def _readings(name: str, rate: float, processor: float, link: float) -> dict[str, str]:
    return {
        f"{name}: data rate (MB/s)": f"{rate:,.0f}",
        f"{name}: processor busy (%)": f"{processor:.0f}",
        f"{name}: link busy (%)": f"{link:.0f}",
    }


@dataclass(frozen=True)
class JobCase:
    """What the other protocol or another block size would do for the reader's own job."""

    scored: study.Scored
    job: TimedJob
    jobs_at_once: int
    channel_busy_percent: float

    def explain(self) -> None:
        """Show the job under each option, and say what they would save."""
        job, channel_s = self.job, sum(self._demands_s(self._today).values())
        if channel_s > job.elapsed_s:
            say(
                f"**The model cannot describe this job.** Its {counted(job.ios, 'I/O')} alone "
                f"would spend {channel_s:,.1f} s in the channel, yet it ran in "
                f"{job.elapsed_s:,.10g} s. Check that `job_ios` counts I/Os and not blocks, and "
                "check `block_size_bytes` and `link_mb_per_s`. If they are right, then the job "
                "overlaps its I/Os, or its channel's processor is faster than the paper's."
            )
            return
        self._show_options()
        say(
            f"Your job makes {counted(job.ios, 'I/O')} in {job.elapsed_s:,.10g} s, of which the "
            f"model puts {channel_s:,.1f} s in the channel. {self._savings()}",
            self._channels_in_words(),
            "These are projections from reads. The model understated what zHPF saved on the "
            "paper's random writes, and a job that reads at random gains nothing from blocks "
            "that are larger than it needs.",
        )
        quote_own(
            ",.1f", "Your job's time with zHPF (s)", job_zhpf_s=self._elapsed[self._with_zhpf]
        )
        quote_own(",.1f", "Your job's time in the channel today (s)", job_channel_s=channel_s)
        quote_own(
            "d", "Channels needed today (channels)", channels_today=self._channels(self._today)
        )
        quote_own(
            "d",
            "Channels needed with zHPF (channels)",
            channels_zhpf=self._channels(self._with_zhpf),
        )

    @property
    def _today(self) -> tuple[str, int]:
        return self.job.protocol, self.job.block_bytes

    @property
    def _with_zhpf(self) -> tuple[str, int]:
        return "zhpf", self.job.block_bytes

    def _savings(self) -> str:
        sentences = []
        if self._today != self._with_zhpf:
            sentences.append(f"With zHPF alone, its time {self._outcome(self._with_zhpf)}.")
        protocol, size = best = min(self._elapsed, key=lambda option: self._elapsed[option].value)
        if size == self.job.block_bytes:
            sentences.append("No other block size in the table does better.")
        else:
            sentences.append(
                f"The quickest row has {sas.PROTOCOLS[protocol]} and blocks of {size:,} bytes, "
                f"where the time {self._outcome(best)}."
            )
        on_track = bytes_per_track(self.job.block_bytes) / bytes_per_track(sas.BLOCK_BYTES)
        if on_track < _WASTEFUL_TRACK:
            sentences.append(
                f"Your blocks put only {on_track:.0%} as much data on a track as 27K blocks do, "
                "which costs disk space that the table does not show."
            )
        return " ".join(sentences)

    def _channels_in_words(self) -> str:
        today, with_zhpf = self._channels(self._today), self._channels(self._with_zhpf)
        demands_s = self._demands_s(self._today)
        busier = max(demands_s, key=demands_s.__getitem__)
        sentences = [
            f"Today the channel's busier part is the {busier}, which works for "
            f"{demands_s[busier]:,.1f} of those seconds.",
            f"To run {counted(self.jobs_at_once, 'such job')} at once, with no part of a channel "
            f"more than {self.channel_busy_percent:g}% busy, you need {counted(today, 'channel')} "
            "as the job runs today.",
        ]
        if self._today != self._with_zhpf:
            sentences.append(f"With zHPF you need {with_zhpf:,}.")
        if with_zhpf > today:
            sentences.append("That is more, because the quicker jobs move their data in less time.")
        return " ".join(sentences)

    @cached_property
    def _elapsed(self) -> dict[tuple[str, int], Estimate]:
        job = self.job
        sizes = dict.fromkeys([job.block_bytes, sas.BLOCK_BYTES, 13824, sas.SMALL_BLOCK_BYTES])
        options = [(protocol, size) for size in sizes for protocol in sas.PROTOCOLS]

        def elapsed_s(values: Values) -> dict[str, float]:
            runs = {
                str(option): self.scored.model(values, self._test(option)) for option in options
            }
            # In a draw with slow channels, the measured time may be less than the channel's alone.
            return {
                name: max(run["elapsed_s"], run["processor_s"] + run["link_s"])
                for name, run in runs.items()
            }

        drawn = propagate(elapsed_s, self.scored.fit)
        estimates = {option: Estimate.of(drawn[str(option)]) for option in options}
        return estimates | {self._today: Estimate(*[job.elapsed_s] * 3)}

    def _channels(self, option: tuple[str, int]) -> int:
        busy_percent = 100 * max(self._demands_s(option).values()) / self._elapsed[option].value
        return math.ceil(self.jobs_at_once * busy_percent / self.channel_busy_percent)

    def _demands_s(self, option: tuple[str, int]) -> dict[str, float]:
        run = self.scored.best(self._test(option))
        return {"channel processor": run["processor_s"], "link": run["link_s"]}

    def _test(self, option: tuple[str, int]) -> sas.JobRun:
        job = self.job
        return sas.JobRun(
            job=sas.Job("counted", "reader's", job.blocks_per_io * job.block_bytes, round(job.ios)),
            protocol=option[0],
            block_bytes=option[1],
            measured_s=job.elapsed_s,
            measured_protocol=job.protocol,
            measured_block_bytes=job.block_bytes,
            link=job.link,
        )

    def _outcome(self, option: tuple[str, int]) -> str:
        elapsed_s = self._elapsed[option].value
        change = moves(100 * (elapsed_s / self.job.elapsed_s - 1))
        return f"{change}, to {elapsed_s:,.1f} s"

    def _show_options(self) -> None:
        rows = [
            {
                "Protocol": sas.PROTOCOLS[option[0]] + ", as today" * (option == self._today),
                "Block size (bytes)": f"{option[1]:,}",
                "Elapsed (s)": with_range(elapsed, ",.1f"),
                "Change": elapsed.value / self.job.elapsed_s - 1,
                "Channels needed": self._channels(option),
            }
            for option, elapsed in self._elapsed.items()
        ]
        caption = "Your job under each option, with 90% intervals"
        show_table(pd.DataFrame(rows), caption, formats={"Change": "+.1%"})


def explore_jobs(scored: study.Scored, block_bytes: int) -> None:
    """Show the cut in elapsed time against block size, for each of the paper's kinds of job."""
    paper, known = published("sas-zhpf"), calibration("sas-zhpf")
    sizes = sorted({4096, sas.SMALL_BLOCK_BYTES, 9216, 13824, 18432, sas.BLOCK_BYTES, block_bytes})
    rows, points = [], []
    for name, job in sas.JOBS.items():
        pattern = job.pattern.capitalize()
        test = study.job_run(name, "ccw", sas.BLOCK_BYTES, known)
        channel_s = sum(scored.best(test)[part] for part in ("processor_s", "link_s"))
        for times, size in product((0.25, 0.5, 1, 2, 4, 8), sizes):
            measured_s = channel_s + times * (test.measured_s - channel_s)
            longer = replace(test, block_bytes=size, measured_s=measured_s)
            ccw_s, zhpf_s = (
                scored.best(replace(longer, protocol=key))["elapsed_s"] for key in sas.PROTOCOLS
            )
            rows.append((job.member, times, size, pattern, 100 * (1 - zhpf_s / ccw_s)))
        for size in (sas.SMALL_BLOCK_BYTES, sas.BLOCK_BYTES):
            ccw_s, zhpf_s = (paper[elapsed_id(name, protocol, size)] for protocol in sas.PROTOCOLS)
            points.append((job.member, 1, size, pattern, 100 * (1 - zhpf_s / ccw_s)))

    def in_words(curves: pd.DataFrame) -> str:
        cuts = curves[curves["size"] == block_bytes].set_index("pattern")["cut"]
        first, second, third = (
            f"{cut:.0f}% for {str(name).lower()}s" for name, cut in cuts.items()
        )
        return (
            f"With blocks of {block_bytes:,} bytes, zHPF cuts the run time by {first}, {second} "
            f"and {third}."
        )

    explorer(
        pd.DataFrame(rows, columns=_COLUMNS),
        x="size",
        y="cut",
        series="pattern",
        published=pd.DataFrame(points, columns=_COLUMNS),
        readout=in_words,
        sliders=[
            Slider("other", "Time outside the channel, relative to the paper's jobs", 1),
            Slider("member", "Data set", "tall"),
        ],
        title="How much run time does zHPF save?",
        x_label="Block size (bytes)",
        y_label="Cut in run time (%)",
        key="Lines are the model. Markers are the cuts that SAS measured, shown when the time "
        "outside the channel is the same as in its tests.",
    )
