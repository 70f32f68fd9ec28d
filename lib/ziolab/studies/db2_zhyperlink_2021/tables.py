"""The tables of the chapter on zHyperLink log writes (2021)."""

from collections.abc import Mapping
from datetime import timedelta

import numpy as np
import pandas as pd

from ziolab.evidence import Claim, load_claims, recompute
from ziolab.experiments import db2_zhyperlink_2021 as db2
from ziolab.figures.cases import with_range
from ziolab.inference import Estimate, Fit, parameter_table
from ziolab.notebook import show_table
from ziolab.solvers import LogResult

_STUDY = "db2-zhyperlink-2021"
_RESULTS = {
    "result.log-wait-reduction": "Wait for the log",
    "result.latency-reduction": "Time of a transaction",
    "result.ziip-rises": "Processor time on zIIPs",
    "result.class2-cpu-unchanged": "Threads' own processor time",
    "background.commit-faster": "Time of a commit",
    "background.log-throughput-rises": "Throughput of the log",
}
_DIRECTIONS = {"lt": "falls", "gt": "rises", "approx": "does not rise"}
_LOG_REPORT = {
    "active-logs": "Files that the log fills in turn",
    "logs-to-offload": "Full files waiting to be archived",
    "copy1-full": "Current file of copy 1, share filled (%)",
    "copy2-full": "Current file of copy 2, share filled (%)",
    "restart-rba": "Position in the log when Db2 started",
    "written-rba": "Position written up to",
    "offloaded-rba": "Position archived up to",
    "restart-time": "Time at which Db2 started",
    "checkpoint-time": "Time of the last checkpoint",
    "checkpoint-interval": "Time between checkpoints (minutes)",
}
_FALLBACK_PREFIX = "figure3.data-set.async-"
_IMPLIED = {
    "latency_us": "Time of a transaction with zHPF (µs)",
    "sync_write_us": "One-page zHyperLink write (µs)",
    "zhpf_batch": "Commits in a zHPF write",
    "zhyperlink_batch": "Commits in a zHyperLink write",
    "spin_engines": "Engines spinning",
    "in_turn_cut_percent": "Cut in log wait, copies in turn (%)",
}


def printed_cut(of: str) -> float:
    """The published cut, in per cent, in the "log-wait" or the "latency"."""
    return _claims()[f"result.{of}-reduction"].value


def show_results() -> None:
    """Show the article's two numbers, and the changes for which it gives only a direction."""
    claims = _claims()
    rows = [(name, _change(claims[key])) for key, name in _RESULTS.items()]
    table = pd.DataFrame(rows, columns=["Quantity", "With zHyperLink, in IBM's text"])
    show_table(table, "What the article says changes when zHyperLink replaces zHPF")


def show_verdicts(scorecard: pd.DataFrame) -> None:
    """Show the table of `show_results` again, with our figure and verdict for each row."""
    claims, scored = _claims(), scorecard.set_index("id").to_dict("index")
    rows = []
    for key, name in _RESULTS.items():
        row = scored[f"{_STUDY}.{key}"]
        verdict = row["verdict"] or {"input": "built in"}.get(row["basis"], row["basis"])
        ours = None
        if row["verdict"]:
            estimate = Estimate(row["ours"], row["low"], row["high"])
            ours = f"{with_range(estimate, '.1f')} times zHPF's"
            if row["unit"] == "%":
                ours = f"falls by {estimate.value:.0f}% ({estimate.low:.0f} to {estimate.high:.0f})"
        rows.append((name, verdict, _change(claims[key]), ours))
    table = pd.DataFrame(rows, columns=["Quantity", "Verdict", "IBM", "Our model (90% interval)"])
    filters = {"Verdict": [f"words={_STUDY}.{key}" for key in _RESULTS]}
    show_table(table, "The article's results, with ours beside them", filters=filters)


def show_log_report() -> None:
    """Show the fields of the article's Figure 2, Db2's display of its log."""
    claims = _claims()
    rows = [(name, _as_printed(claims[f"figure2.{key}"])) for key, name in _LOG_REPORT.items()]
    caption = "The article's Figure 2: Db2's report on its log. Positions are bytes, in hexadecimal"
    show_table(pd.DataFrame(rows, columns=["Field", "Value"]), caption)


def show_write_report() -> None:
    """Show the fields of the article's Figure 3, which counts the writes that used zHyperLink."""
    claims = _claims()
    fields = {"writes": "Writes", "sync": "Went by zHyperLink (%)"}
    for key in claims:
        if key.startswith(_FALLBACK_PREFIX):
            reason = key.removeprefix(_FALLBACK_PREFIX)
            fields[f"async-{reason}"] = f"Fell back: {reason.upper()} (%)"
    rows = []
    for field, name in fields.items():
        pair = (claims.get(f"figure3.{level}.{field}") for level in ("data-set", "device"))
        rows.append((name, *(claim and _as_printed(claim) for claim in pair)))
    table = pd.DataFrame(rows, columns=["Field", "Log file", "Its volume"])
    show_table(table, "The article's Figure 3: how the writes to one log file travelled")


def show_arithmetic() -> None:
    """Show what follows from the article's figures, and the one that can be checked."""
    sums = {key.partition(".")[2]: found.value for key, found in recompute(_STUDY).items()}
    year = _claims()["history.write-year"].value
    rows = [
        ("Log wait's share of a transaction", f"{sums['implied.log-wait-share']:.0f}%", None),
        ("Log written since Db2 started", _mib(sums["implied.log-bytes-since-restart"]), None),
        ("Extra writes counted by the volume", f"{sums['implied.extra-device-writes']:.0f}", None),
        ("First year of zHyperLink writes", f"{sums['check.write-year']:.0f}", f"{year:.0f}"),
    ]
    table = pd.DataFrame(rows, columns=["Quantity", "We find", "The article prints"])
    show_table(table, "What follows from the printed figures. A dash means that none is printed")


def _claims() -> dict[str, Claim]:
    return {key.partition(".")[2]: claim for key, claim in load_claims(_STUDY).items()}


def _change(claim: Claim) -> str:
    return f"falls by {claim.value:.0f}%" if claim.unit == "%" else _DIRECTIONS[claim.relation]


def _mib(size_bytes: float) -> str:
    return f"{size_bytes / 2**20:.0f} MiB"


def _as_printed(claim: Claim) -> str:
    if claim.unit == "bytes":
        return f"{int(claim.value):X}"
    if claim.unit == "s":
        return str(timedelta(seconds=claim.value)).zfill(8)
    decimals = 2 if claim.unit == "%" and claim.resolution < 0.5 else 0
    return f"{'under ' if claim.relation == 'lt' else ''}{claim.value:,.{decimals}f}"


def show_check(
    caption: str, columns: Mapping[str, Mapping[str, float]], format_spec: str = ",.0f"
) -> None:
    """Show a row for each way to write the log. `columns` maps each heading to its values."""
    table = pd.DataFrame(columns).rename_axis("Way to write")
    show_table(table, caption, formats=dict.fromkeys(columns, format_spec))


def show_simulated(
    waits_us: Mapping[str, float], runs: Mapping[str, LogResult], host_us: float
) -> None:
    """Show the equations' wait beside the simulated one, with the simulated batch and rate."""
    columns = {
        "Wait by the equations (µs)": waits_us,
        "Simulated wait (µs)": {way: host_us + run.commit_wait_us for way, run in runs.items()},
        "Commits in a write": {way: run.commits_per_write for way, run in runs.items()},
        "Commits a second": {way: round(run.commits_per_s, -2) for way, run in runs.items()},
    }
    show_table(
        pd.DataFrame(columns).rename_axis("Way to write"),
        f"A commit's wait with {db2.THREADS} threads. The last two columns are simulated",
        formats=dict.fromkeys(columns, ",.0f") | {"Commits in a write": ".1f"},
    )


def show_ranges(fit: Fit) -> None:
    """Show every parameter, where it comes from, and its range over the draws."""
    workload = [p.name for p in db2.WORKLOAD_PARAMETERS]
    shown = [p for p in db2.PARAMETERS if p.low < p.high]
    table = parameter_table(shown, fit)
    columns = {
        "Parameter": table["meaning"] + " (" + table["unit"] + ")",
        "Central value": table["value"],
        "Low end": table["low"],
        "High end": table["high"],
        "From": np.where(table["name"].isin(workload), "our guess", "other publications"),
    }
    caption = "The parameters and their 90% intervals, before any allowance for a different site"
    show_table(pd.DataFrame(columns), caption)


def show_implied(kept: pd.DataFrame) -> None:
    """Show what the draws that match both published figures imply."""
    summary = kept[list(_IMPLIED)].agg(["min", "median", "max"]).T.rename(index=_IMPLIED)
    table = summary.set_axis(["Least", "Median", "Most"], axis=1).rename_axis("Quantity")
    show_table(table, "Projected values, over the draws that match both of IBM's cuts", digits=2)
