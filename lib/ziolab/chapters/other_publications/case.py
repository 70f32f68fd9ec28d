"""The reader's own case on the page about other publications."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from matplotlib.figure import Figure

from ziolab.chapters.other_publications import figures
from ziolab.experiments.outside_mq import WITHOUT_ZHPF
from ziolab.figures import model_line
from ziolab.figures.cases import YOURS, Band, counted, moves, show_cases, with_range
from ziolab.inference import Estimate, Fit
from ziolab.notebook import quote_own, say
from ziolab.notebook.quoting import requote

_BOOKS_PERCENT = 80
_AT_4_KB, _AT_1_MB = (figures.SIZES_KIB.index(kib) for kib in (4, 1024))


@dataclass(frozen=True)
class ArchiveCase:
    """Two MQ logs without zHPF, with other stripes and archives that compress otherwise.

    `table` holds the scored rows, and `usual` the page's own two `rate_changes`.
    """

    fit: Fit
    table: pd.DataFrame
    usual: Sequence[Band]
    stripes: int
    compression_percent: float

    def show_table(self) -> None:
        """Show this case beside the page's."""
        cases = {
            "As above": _column(WITHOUT_ZHPF.stripes, _BOOKS_PERCENT, self.usual),
            YOURS: _column(self.stripes, self.compression_percent, self._changes),
        }
        show_cases(cases, "The model's change in log rate, with 90% intervals")

    def figure(self) -> Figure:
        """The page's figure of the gain from compression, with a line for this case."""
        figure = figures.compression_figure(self.usual[1], self.table, "Model, as above")
        model_line(figure.axes[0], figures.SIZES_KIB, self._changes[1][0], label=YOURS, series=4)
        return figure

    def explain(self) -> None:
        """Say what zHPF and compression would do in this case."""
        ccw, compression = self._changes[0][0][_AT_4_KB], self._changes[1][0][_AT_1_MB]
        say(
            f"With {counted(self.stripes, 'stripe')} and zHPF turned off, the log rate for 4 KB "
            f"messages {moves(ccw)}. If the archives then shrink by "
            f"{self.compression_percent:g}%, the rate for 1 MB messages "
            f"{moves(compression)}."
        )
        _, high, low = (-ends[_AT_4_KB] for ends in self._changes[0])
        quote_own(
            ".0f", "Log rate lost without zHPF (%)", ccw_loss_percent=Estimate(-ccw, low, high)
        )
        gain = Estimate(*(ends[_AT_1_MB] for ends in self._changes[1]))
        quote_own(".0f", "Log rate gained by compression (%)", compression_gain_percent=gain)
        requote(".0f", ccw_loss=-ccw, our_gain=compression)

    @cached_property
    def _changes(self) -> Sequence[Band]:
        if (self.stripes, self.compression_percent) == (WITHOUT_ZHPF.stripes, _BOOKS_PERCENT):
            return self.usual
        ccw = replace(WITHOUT_ZHPF, stripes=self.stripes)
        layouts = {
            "zHPF": replace(ccw, protocol="zhpf"),
            "CCW": ccw,
            "CCW, compressed": replace(ccw, archive_compression_percent=self.compression_percent),
        }
        return figures.rate_changes(self.fit, layouts)


def _column(stripes: int, compression_percent: float, changes: Sequence[Band]) -> dict[str, str]:
    ccw = Estimate(*(ends[_AT_4_KB] for ends in changes[0]))
    compression = Estimate(*(ends[_AT_1_MB] for ends in changes[1]))
    return {
        "Stripes": str(stripes),
        "Archives shrink by (%)": f"{compression_percent:g}",
        "Turning zHPF off, 4 KB messages (%)": with_range(ccw, "+.0f"),
        "Compressing archives, 1 MB messages (%)": with_range(compression, "+.0f"),
    }
