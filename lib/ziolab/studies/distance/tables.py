"""The tables of the chapter on distance.

`figures` is a table from `describe_figures`, and `scored` one from `compare_delayed`.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ziolab.hardware import FIBRE_ROUND_TRIP_US_PER_KM
from ziolab.inference import Estimate, Fit, Prior
from ziolab.notebook import show_table
from ziolab.validation.at_a_distance import delay_priors

RULE = "Rule of thumb"
_DISTANCE = "Distance (km)"
_QUANTITIES = {
    "exchanges_per_s": "Exchanges a second",
    "exchange_us": "Time of an exchange (µs)",
    "log_mb_per_s": "Log rate (MB/s)",
    "write_us": "Time of a write (µs)",
    "write_kb": "Size of a write (kB)",
}
#: The rows of each test in which the delay was varied widely, as queries.
TESTS = {
    "Appliance, one requester": "rig == 'appliance' and mirrored and requesters == 1",
    "Appliance, busy": "rig == 'appliance' and mirrored and requesters > 1",
    "Linux, one requester": "locator.str.contains('Figure 22') and quantity == 'exchanges_per_s'",
    "Linux, busy": "locator.str.contains('Figure 23') and quantity == 'exchanges_per_s'",
    "Linux, paced": "paced_per_s > 0 and quantity == 'exchange_us'",
}


def _km(rows: pd.DataFrame) -> "pd.Series[float]":
    return rows["delay_us"] / FIBRE_ROUND_TRIP_US_PER_KM


def _size(size_bytes: float) -> str:
    amount, unit = (size_bytes, "bytes") if size_bytes < 1024 else (size_bytes / 1024, "KiB")
    return f"{amount:.0f}\N{NO-BREAK SPACE}{unit}"


def exchange_ms(rows: pd.DataFrame, column: str = "published") -> "pd.Series[float]":
    """The time of an exchange. A rate is turned into a time by Little's law."""
    is_rate = rows["quantity"] == "exchanges_per_s"
    return (1000 * rows["requesters"] / rows[column]).where(is_rate, rows[column] / 1000)


def show_appliance(table: pd.DataFrame, test: str, caption: str) -> None:
    """One of the appliance's tests by distance and size. Ours follow in brackets, if known."""
    rows = table.query(TESTS[test])
    scale, digits = (1000, ".1f") if (rows["requesters"] == 1).all() else (1, ",.0f")
    text = (rows["published"] / scale).map(f"{{:{digits}}}".format)
    if "ours" in rows:
        text += (rows["ours"] / scale).map(f"\N{NO-BREAK SPACE}({{:{digits}}})".format)
    cells = rows.assign(text=text, km=_km(rows)).pivot(
        index="km", columns="size_bytes", values="text"
    )
    cells = cells.rename(columns=_size, index="{:,.0f} km".format)
    show_table(cells.rename_axis(index="Distance", columns=None), caption)


def round_trips_paid(figures: pd.DataFrame) -> pd.DataFrame:
    """For each test and size: an exchange's extra time at the longest delay, in round trips."""
    found = []
    for test, query in list(TESTS.items())[:4]:
        for size_bytes, rows in figures.query(query).groupby("size_bytes"):
            times_ms = exchange_ms(rows.sort_values("delay_us"))
            before, after, delay_ms = *times_ms.iloc[[0, -1]], rows["delay_us"].max() / 1000
            name = f"{test}, {_size(float(str(size_bytes)))}"
            found.append((name, (after - before) / delay_ms, before, after, delay_ms))
    headings = ["Test", "Round trips paid", "Undelayed (ms)", "Delayed (ms)", "Round trip (ms)"]
    return pd.DataFrame(found, columns=headings).set_index("Test")


def littles_law_gap(figures: pd.DataFrame) -> float:
    """How far the busy Linux test's printed times are from requesters over rate, at most."""
    rates = figures.query(TESTS["Linux, busy"]).sort_values("delay_us")
    times = figures.query("locator.str.contains('Figure 23') and quantity == 'exchange_us'")
    printed_ms = exchange_ms(times.sort_values("delay_us")).to_numpy()
    return float(np.abs(printed_ms / exchange_ms(rates).to_numpy() - 1).max())


def summary(rows: pd.DataFrame) -> dict[str, float]:
    """The median errors of the model and the rule, and how many figures agree or lie inside."""
    return {
        "Our error (%)": rows["ours_error"].abs().median(),
        "The rule's error (%)": rows["rule_error"].abs().median(),
        "Figures": len(rows),
        "Agree": int(rows["agrees"].sum()),
        "Inside our range": int(rows["inside"].sum()),
    }


def show_scores(groups: Mapping[str, pd.DataFrame], caption: str) -> None:
    """Show the `summary` of each group of rows."""
    table = pd.DataFrame([summary(rows) for rows in groups.values()], index=list(groups))
    formats = dict.fromkeys(table.columns[:2], ".1f")
    show_table(table.rename_axis("Held-out figures"), caption, formats=formats)


def by_quantity(scored: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """All the rows, the exchanges' rates and times together, and then each quantity."""
    parts = {words: scored[scored["quantity"] == key] for key, words in _QUANTITIES.items()}
    exchanges = scored[scored["quantity"].str.startswith("exchange")]
    totals = {"All": scored, "Rates and times of exchanges": exchanges}
    return totals | {words.split(" (")[0]: rows for words, rows in parts.items()}


def by_test(scored: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """All the rates together, and then each curve."""
    rates = scored[scored["quantity"] == "exchanges_per_s"]
    return {"All the rates": rates, **{str(name): rows for name, rows in scored.groupby("curve")}}


def fitted_priors() -> list[Prior]:
    """The parameters that the fit sets. Those of MQ on z/OS only lend their priors."""
    priors = delay_priors().values()
    return [each for each in priors if each.origin == "fitted" and not each.name.startswith("mq.")]


def show_values(fit: Fit) -> None:
    """Show each fitted parameter with its 90% range."""
    rows = {}
    for prior in fitted_priors():
        found = Estimate.of(np.array([each[prior.name] for each in (fit.values, *fit.draws)]))
        rows[f"{prior.meaning} ({prior.unit})"] = found.value, found.low, found.high
    table = pd.DataFrame(rows, index=["Value", "5%", "95%"]).T.rename_axis("Parameter")
    show_table(table, "The fitted values")


def show_rows(scored: pd.DataFrame) -> None:
    """Show every held-out figure, with where it is printed."""
    runs = [
        f"{row['curve']}, {_size(row['size_bytes'])}, {row['requesters']} sending"
        for row in scored.to_dict("records")
    ]
    columns = {
        "Test": runs,
        "Verdict": np.where(scored["agrees"], "agrees", "disagrees"),
        _DISTANCE: _km(scored),
        "Published": scored["published"],
        "Ours": scored["ours"],
        "The rule": scored["rule"],
        "Quantity": scored["quantity"].map(_QUANTITIES),
        "Printed at": scored["locator"],
    }
    show_table(pd.DataFrame(columns).reset_index(drop=True), "Every held-out figure")
