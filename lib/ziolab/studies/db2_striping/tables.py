"""The striping note's measurements as tables: as printed, recomputed, and beside the model."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from ziolab.evidence import recompute
from ziolab.notebook import show_table
from ziolab.notebook.outputs import format_value
from ziolab.studies import db2_striping as study
from ziolab.validation import Results, calibration, published
from ziolab.validation.display import claim_filters

_PREFIX = "db2-striping."
_TEST_NAMES = {
    "quiet": "One page, quiet disks",
    "contended": "One page, busy disks",
    "online": "Online workload",
    "small": "Small commits",
    "large": "Large commits",
    "full": "No commits",
}
HELD_OUT = ("contended", "online", "large", "full")


class _Row(NamedTuple):
    """A claim of the ledger. `sign` is −1 where it holds a fall, which we show as a change."""

    label: str
    claim: str
    format_spec: str
    unit: str
    sign: int = 1

    def text(self, *values: float) -> str:
        ends = sorted(self.sign * value for value in values)
        return " to ".join(format_value(end, self.format_spec) for end in ends) + self.unit


_MS, _CHANGE = (".3f", "\N{NO-BREAK SPACE}ms"), ("+.1f", "%")
_CAPTIONS = {
    "sizes": "The first set of tests: the change that four stripes made on quiet disks",
    "table 1": "The note's Table 1: the mean time of a one-page commit",
    "online": "The online workload: the mean time of a log write",
}
_SETS = {
    "sizes": (
        _Row(
            "Time of small commits ({small:g} pages)", "quiet.small-commit.time-increase", *_CHANGE
        ),
        _Row(
            "Time of large commits ({large:g} pages)",
            "quiet.large-commit.time-reduction",
            "+.0f",
            "%",
            -1,
        ),
        _Row(
            "Bandwidth with no commits ({full:g} pages)",
            "quiet.no-commit.bandwidth-increase",
            *_CHANGE,
        ),
    ),
    "table 1": (
        _Row("Quiet disks, one volume", "table1.unstriped.quiet", *_MS),
        _Row("Quiet disks, four stripes", "table1.striped.quiet", *_MS),
        _Row("Quiet disks, change", "single-page.quiet.striping-increase", *_CHANGE),
        _Row("Busy disks, one volume", "table1.unstriped.contended", *_MS),
        _Row("Busy disks, four stripes", "table1.striped.contended", *_MS),
        _Row("Busy disks, change", "single-page.contended.striping-increase", *_CHANGE),
    ),
    "online": (
        _Row("One volume", "brokerage.unstriped.log-write", *_MS),
        _Row("Four stripes", "brokerage.striped.log-write", *_MS),
        _Row("Change", "brokerage.log-write-increase", "+.0f", "%"),
    ),
}
_SUMS = {
    "Time for each page (µs)": "arithmetic.per-page-time",
    "Fixed time of a write (µs)": "arithmetic.overhead",
    "Write of four pages (µs)": "arithmetic.four-page-time",
    "Rise from striping, quiet disks (%)": "single-page.quiet.striping-increase",
    "Rise from striping, busy disks (%)": "single-page.contended.striping-increase",
    "Rise from striping, online workload (%)": "brokerage.log-write-increase",
    "Rise from contention (%)": "single-page.contention-increase",
}
_OTHER_CLAIMS = {
    "Two stripes beat one volume at 128 pages": "example.large.two-stripes-help",
    "Four stripes may beat two at 128 pages": "example.large.four-may-help",
    "Four stripes may beat one volume at four pages": "arithmetic.striped-can-win",
    "On busy disks they may lose at four pages": "arithmetic.striped-can-lose",
    "Striping helps batch jobs": "workloads.helps-batch",
    "Striping hurts online work": "workloads.hurts-oltp",
    "Striping helps large writes to quiet disks": "conclusion.helps-large-writes",
    "On busy disks, striping gains nothing for one page": "conclusion.no-gain-when-constrained",
    "Contention adds as much as the note says": "single-page.contention-increase",
    "Variable times, as on busy disks, make striping hurt more": "workloads.variation-hurts",
}
# A change is guided if the time that it comes from is.
_COMES_FROM = {"brokerage.log-write-increase": "brokerage.striped.log-write"}


def published_tests() -> pd.DataFrame:
    """The note's six tests: their pages, their change in time, and whether the fit used them."""
    sizes = study.pages_written(calibration("db2-striping"))
    changes = study.time_changes(published("db2-striping"))
    rows = {
        test: (name, float(sizes[test]), changes[test], test not in HELD_OUT)
        for test, name in _TEST_NAMES.items()
    }
    columns = ["name", "pages", "change", "calibrated"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns)


def _printed_set(name: str) -> pd.DataFrame:
    paper, sizes = published("db2-striping"), study.pages_written(calibration("db2-striping"))
    rows = [
        (row.label.format(**sizes), row.text(paper[_PREFIX + row.claim])) for row in _SETS[name]
    ]
    return pd.DataFrame(rows, columns=["Quantity", "IBM"])


def show_published(name: str) -> None:
    """Show the set of tests called "sizes" or "online", as the note reports it."""
    show_table(_printed_set(name), _CAPTIONS[name])


def show_table_1() -> None:
    """Show the note's Table 1 in its own shape, above the changes that its text gives."""
    quiet, busy = _printed_set("table 1")["IBM"].to_numpy().reshape(2, -1)
    columns = {"Log": ["One volume", "Four stripes", "Change"], "Quiet disks": quiet}
    show_table(pd.DataFrame(columns | {"Busy disks": busy}), _CAPTIONS["table 1"])


def show_arithmetic() -> None:
    """Show each figure that the note derives, beside what its other figures give."""
    sums, rows = recompute("db2-striping"), []
    for label, key in _SUMS.items():
        answer = sums[_PREFIX + key]
        if claim := answer.claim:
            printed = " to ".join(f"{end:g}" for end in dict.fromkeys([claim.value, claim.top]))
            ours = " and ".join(f"{case:.1f}" for case in answer.cases[:, 0])
            rows.append((label, printed, ours, answer.agrees))
    table = pd.DataFrame(rows, columns=["Quantity", "Printed", "Recomputed", "Within rounding"])
    show_table(table, "What the note prints, and what its other figures give")


def _model_rows(results: Results) -> pd.DataFrame:
    """What the model gives for each claim, whether the note measured it or derived it."""
    own, checks = (t.assign(query=claim_filters(t)) for t in (results.scorecard, results.checks))
    rows = pd.concat([own, checks.assign(id=checks["target"])])
    rows = rows[rows["basis"].isin(["calibrated", "predicted"])].drop_duplicates("id")
    return rows.set_index(rows["id"].str.removeprefix(_PREFIX))


def show_beside_model(name: str, results: Results) -> None:
    """Show the set of tests called "sizes", "table 1" or "online", with the model's values."""
    scored, added = _model_rows(results), []
    for row in _SETS[name]:
        ours = scored.loc[row.claim].to_dict()
        is_exact = ours["low"] == ours["high"]
        verdict = "fitted" if ours["basis"] == "calibrated" else ours["verdict"]
        if is_exact and ours["reason"]:
            verdict = "taken as given"
        if scored["guided"][_COMES_FROM.get(row.claim, row.claim)] == "yes":
            verdict += " (guided)"
        finer = row._replace(format_spec=row.format_spec.replace(".0f", ".1f"))
        interval = None if is_exact else finer.text(ours["low"], ours["high"])
        added.append((finer.text(ours["ours"]), verdict, interval))
    model = pd.DataFrame(added, columns=["Model", "Verdict", "90% interval"])
    show_table(
        _printed_set(name).join(model),
        f"{_CAPTIONS[name]}, with the model's values",
        filters={"Verdict": [scored["query"][row.claim] for row in _SETS[name]]},
    )


def show_other_claims(results: Results) -> None:
    """Show the model's verdict on each thing that the note says without a test of its own."""
    rows = _model_rows(results).loc[list(_OTHER_CLAIMS.values())]
    show_table(
        pd.DataFrame({"The note's claim": list(_OTHER_CLAIMS), "Verdict": list(rows["verdict"])}),
        "Whether the model bears out the note's other claims",
        filters={"Verdict": list(rows["query"])},
    )


def show_fitted(by_hand: Mapping[str, float], fitted: Mapping[str, float]) -> None:
    """Show the five parameters as the chapter derives them, beside the fit's."""
    described = {
        "overhead_us": ("o, the fixed time of a write", "The two write times"),
        "page_us": ("p, the time for each page", "The two write times"),
        "host_us": ("h, the host's time", "Table 1, quiet disks, one volume"),
        "striped_us": ("e, the cost of being striped", "Table 1, quiet disks, four stripes"),
        "start_us": ("s, the time to start a stripe", "The small commits"),
    }
    rows = [
        (label, by_hand[key], fitted[key], origin) for key, (label, origin) in described.items()
    ]
    columns = ["Parameter", "By hand (µs)", "Fitted (µs)", "Fitted to"]
    formats = dict.fromkeys(columns[1:3], ".1f")
    show_table(pd.DataFrame(rows, columns=columns), "The five fitted parameters", formats=formats)


def show_side_experiments(ratios: Mapping[str, Mapping[str, float]]) -> None:
    """Show the published changes on the held-out tests, above each version's from its ratios."""
    changes = {"IBM's measurement": published_tests()["change"] / 100}
    changes |= {name: pd.Series(version) - 1 for name, version in ratios.items()}
    table = pd.DataFrame(changes).T[["full", "large", "contended", "online"]]
    table = table.rename(columns=_TEST_NAMES).rename_axis("Version")
    caption = "The change in time with four stripes, in other versions of the model"
    show_table(table, caption, formats=dict.fromkeys(table.columns, "+.1%"))
