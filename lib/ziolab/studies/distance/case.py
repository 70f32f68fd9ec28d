"""The reader's own case in the chapter on distance."""

from dataclasses import dataclass, replace
from itertools import product

import pandas as pd

from ziolab.experiments.distance import DelayTest
from ziolab.figures import Slider, explorer
from ziolab.figures.cases import YOURS, counted, moves, show_cases, with_range
from ziolab.hardware import FIBRE_ROUND_TRIP_US_PER_KM
from ziolab.inference import Estimate, Values
from ziolab.model.change_errors import distance_extent, load_change_errors
from ziolab.notebook import quote_own, say
from ziolab.notebook.quoting import requote
from ziolab.validation.at_a_distance import load_delay_figures
from ziolab.validation.models import ScoredModel

_LOGS = 10
_NO_LOSS_PERCENT = 99
_TRIPS = {1: "The model", 2: "Every trip made twice"}
_DISTANCES_KM = (0, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300)


@dataclass(frozen=True, kw_only=True)
class DistanceCase:
    """The mirrored appliance, with this many requesters on each of its ten logs."""

    scored: ScoredModel[DelayTest]
    distance_km: float
    requesters_per_log: int
    message_kib: float

    def show_table(self) -> None:
        """Show this case beside the same one with no distance."""
        cases = {
            YOURS: self._column(1) | {"Change in rate (%)": with_range(self._change(), "+.0f")},
            "With every trip made twice": self._column(2),
            "With no distance": replace(self, distance_km=0)._column(1),
        }
        show_cases(cases, "The model's answer for the mirrored appliance")

    def explain(self) -> None:
        """Say what the distance costs."""
        one, two = (self._kept_percent(trips) - 100 for trips in _TRIPS)
        say(
            f"With {counted(self.requesters_per_log, 'requester')} on each log, and the mirror "
            f"{self.distance_km:g} km away, the rate of exchanges {moves(one)}. If every round "
            f"trip had to be made twice, it {moves(two)}.",
            _missed_loss() * bool(self.distance_km and one > _NO_LOSS_PERCENT - 100),
        )
        quote_own(".0f", "Change in rate, one round trip (%)", rate_change_percent=one)
        quote_own(".0f", "Change in rate, two round trips (%)", two_trips_change_percent=two)
        requote(".0f", rate_change=one, rate_change_two_trips=two)
        quote_own(",.0f", "Time of an exchange (µs)", exchange_us=self._figures(1)["exchange_us"])

    def explore(self) -> None:
        """Show the rate that is left at each distance, with sliders for the load."""
        rows = []
        for each, kib, km in product((1, 5, 15, 40), (2, 20, 200), _DISTANCES_KM):
            case = replace(self, distance_km=km, requesters_per_log=each, message_kib=kib)
            rows += [(each, kib, km, name, case._kept_percent(n)) for n, name in _TRIPS.items()]
        explorer(
            pd.DataFrame(rows, columns=["each", "kib", "km", "trips", "kept"]),
            x="km",
            y="kept",
            series="trips",
            sliders=[
                Slider("each", "Requesters on each log", self.requesters_per_log),
                Slider("kib", "Message size (KiB)", self.message_kib),
            ],
            title="How much of the rate is left at a distance?",
            x_label="Distance (km)",
            y_label="Rate, as % of that at no distance",
            readout=_readout,
            key="Both lines are the model's.",
        )

    def _change(self) -> Estimate:
        """Return the change in the rate, with the error that the planner gives to distance."""
        near, far = (
            self.scored.drawn(case._test(1)) for case in (replace(self, distance_km=0), self)
        )
        extents = {"distance": distance_extent(self.distance_km, far["write_us"][0])}
        ratios = far["exchanges_per_s"] / near["exchanges_per_s"]
        return Estimate.of(100 * (load_change_errors().widened(ratios, extents) - 1))

    def _figures(self, round_trips: int) -> Values:
        return self.scored.best(self._test(round_trips))

    def _test(self, round_trips: int) -> DelayTest:
        return DelayTest(
            rig="appliance",
            mirrored=True,
            size_bytes=1024 * self.message_kib,
            requesters=_LOGS * self.requesters_per_log,
            delay_us=FIBRE_ROUND_TRIP_US_PER_KM * self.distance_km,
            round_trips=round_trips,
        )

    def _kept_percent(self, round_trips: int) -> float:
        near = replace(self, distance_km=0)._figures(1)
        return 100 * self._figures(round_trips)["exchanges_per_s"] / near["exchanges_per_s"]

    def _column(self, round_trips: int) -> dict[str, str]:
        figures = self._figures(round_trips)
        return {
            "Exchanges a second": f"{figures['exchanges_per_s']:,.0f}",
            "Time of an exchange (ms)": f"{figures['exchange_us'] / 1000:,.1f}",
            "Size of a write (kB)": f"{figures['write_kb']:,.0f}",
        }


def _readout(rows: pd.DataFrame) -> str:
    one, two = rows.loc[rows["km"] == 100, "kept"]
    left = f"At 100 km, {one:.0f}% of the rate is left, or {two:.0f}% if each trip is made twice."
    return f"{left} {_missed_loss()}" if one > _NO_LOSS_PERCENT else left


def _missed_loss() -> str:
    """Quote the published test in which the model's full disks hide a real cost of distance."""
    rates = {
        each.test.distance_km: each.published
        for each in load_delay_figures()
        if (each.test.rig, each.test.mirrored, each.quantity)
        == ("appliance", True, "exchanges_per_s")
        and each.test.size_bytes == 200 * 1024
    }
    return (
        "In the model the disks are full here, so distance costs nothing. That is a known miss: "
        f"with 200 KiB messages, IBM's best rate fell by {1 - rates[200] / rates[0]:.0%} at 200 km."
    )
