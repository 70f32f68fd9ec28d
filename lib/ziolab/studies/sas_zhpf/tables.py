"""The SAS chapter's tables: the paper's own, the model's steps, and the two side by side."""

import math
from collections.abc import Iterator, Mapping
from itertools import product

import pandas as pd

from ziolab.evidence import Claim, load_claims, recompute
from ziolab.experiments import sas_zhpf as sas
from ziolab.notebook import show_table
from ziolab.studies import sas_zhpf as study
from ziolab.studies.sas_zhpf.fitting import load_figures
from ziolab.studies.sas_zhpf.predictions import elapsed_id
from ziolab.validation import Results, calibration, published
from ziolab.validation.display import claim_filters

_TESTS = {
    "random-read": "Random read",
    "random-write": "Random write",
    "sequential-read": "Sequential read",
    "merge": "Merge",
    "append": "Append",
    "copy-modify": "Copy and modify",
}
JOB_NAMES = {
    f"{member}-{test}": f"{name}, {member}"
    for (test, name), member in product(_TESTS.items(), ("tall", "wide"))
}
_BLOCK_BYTES = {4: sas.BLOCK_BYTES, 5: sas.SMALL_BLOCK_BYTES}
_LOADS = {6: "8 streams, 3 blocks in each read", 7: "64 streams, 1 block in each read"}
_RMF_ROWS = {
    "channel-util": "Channel processor busy (%)",
    "bus-busy": "Bus busy (%)",
    "read-rate": "Data read per channel (MB/s)",
    "ops-rate": "I/Os a second per channel",
    "ops-active": "I/Os in flight per channel",
    "device-rate": "I/Os a second per volume",
    "response": "Response time (ms)",
    "cmr": "Command response delay (ms)",
    "pending": "Pending time (ms)",
    "disconnect": "Disconnect time (ms)",
    "connect": "Connect time (ms)",
    "device-connected": "Volume connected (%)",
    "device-in-use": "Volume in use (%)",
    "allocations": "Jobs using each volume",
}
_SUMS = {
    "table3.tall.size": "Size of the tall data set (MiB)",
    "table4.combined.ccw-elapsed": "Table 4: total with CCWs (s)",
    "table4.combined.zhpf-elapsed": "Table 4: total with zHPF (s)",
    "table4.overall-reduction": "Table 4: cut in the total (%)",
    "table5.combined.ratio": "Table 5: ratio of the totals",
}

Key = tuple[str, ...]
_WORDS = {"table6": "Table 6", "table7": "Table 7", **sas.PROTOCOLS, **JOB_NAMES}


def show_data_sets() -> None:
    """Show the paper's Table 3."""
    claims = load_claims("sas-zhpf")
    headings = {"page-size": "Page (bytes)", "pages": "Pages", "size": "Size (MiB)"}
    rows = [
        {"Data set": member.capitalize()}
        | {text: _printed(claims[f"sas-zhpf.table3.{member}.{k}"]) for k, text in headings.items()}
        for member in ("tall", "wide")
    ]
    show_table(pd.DataFrame(rows), "The paper's Table 3: the two data sets")


def show_job_times(table: int) -> None:
    """Show the paper's Table 4 or 5."""
    paper = published("sas-zhpf")
    headings = {"ccw-elapsed": "CCW (s)", "zhpf-elapsed": "zHPF (s)", "ratio": "Ratio"}
    rows = [
        {"Job": name}
        | {text: paper[f"sas-zhpf.table{table}.{job}.{key}"] for key, text in headings.items()}
        for job, name in (JOB_NAMES | {"combined": "Total"}).items()
        if f"sas-zhpf.table{table}.{job}.ratio" in paper
    ]
    seconds = {4: ",.1f", 5: ",.2f"}[table]
    show_table(
        pd.DataFrame(rows),
        f"The paper's Table {table}: elapsed times with {_BLOCK_BYTES[table] // 1024}K blocks",
        formats={"CCW (s)": seconds, "zHPF (s)": seconds, "Ratio": ".2f"},
    )


def show_load_test(table: int) -> None:
    """Show the paper's Table 6 or 7. A cell that our copy lacks is a dash."""
    rows: dict[str, dict[str, str]] = {}
    for label, protocol, claim in _rmf_cells(table):
        rows.setdefault(label, {})[protocol] = _printed(claim)
    _show_rmf(rows, f"The paper's Table {table}: {_LOADS[table]}")


def show_load_test_with_model(table: int, scored: study.Scored) -> None:
    """Show the rows of Table 6 or 7 that the model computes, with its values in brackets."""
    ours = load_figures(scored.model, scored.fit.values)
    rows: dict[str, dict[str, str]] = {}
    for label, protocol, claim in _rmf_cells(table):
        if claim.id in ours:
            # Rounded as RMF rounds it, a count of 3.5 would hide how far it is from 5.
            digits = _decimals(claim) + claim.id.endswith("ops-active")
            cell = f"{_printed(claim)} (model {ours[claim.id]:,.{digits}f})"
            rows.setdefault(label, {})[protocol] = cell
    _show_rmf(rows, f"Table {table} again, with the model's fitted values in brackets")


def show_job_times_with_model(table: int, results: Results) -> None:
    """Show the held-out times of Table 4 or 5 beside the model's and the naive rule's."""
    scored = {row["id"]: row for row in results.scorecard.to_dict("records")}
    rows, filters = [], []
    for (job, name), (key, protocol) in product(JOB_NAMES.items(), sas.PROTOCOLS.items()):
        row = scored.get(elapsed_id(job, key, _BLOCK_BYTES[table]))
        if row and row["basis"] == "predicted":
            filters.append(f"words={row['id']}")
            rows.append(
                {
                    "Job": f"{name}, {protocol}" + " (guided)" * (row["guided"] == "yes"),
                    "Verdict": row["verdict"],
                    "Paper (s)": row["published"],
                    "Model (s)": row["ours"],
                    "90% interval (s)": f"{row['low']:.0f} to {row['high']:.0f}",
                    "Naive rule (s)": row["naive"],
                }
            )
    show_table(
        pd.DataFrame(rows),
        f"Table {table} again: the held-out times with {_BLOCK_BYTES[table] // 1024}K blocks, "
        "and our predictions",
        formats=dict.fromkeys(["Paper (s)", "Model (s)", "Naive rule (s)"], ".1f"),
        filters={"Verdict": filters},
    )


def show_misses(results: Results) -> None:
    """Show every figure or ratio with which the model disagrees."""
    rows = results.model_rows().query("verdict == 'disagrees'")
    show_table(
        results.miss_table()[["Claim", "Published", "Ours", "Basis"]],
        "Every figure or ratio on which the model disagrees with the paper",
        filters={"Basis": claim_filters(rows)},
    )


def show_sums() -> None:
    """Show some figures of the paper beside what its other figures give."""
    claims, sums = load_claims("sas-zhpf"), recompute("sas-zhpf")
    rows = []
    for key, label in _SUMS.items():
        claim, value = claims[f"sas-zhpf.{key}"], sums[f"sas-zhpf.{key}"].value
        recomputed = f"{value:,.{_decimals(claim) + 1}f}"
        rows.append({"Quantity": label, "Printed": _printed(claim), "Recomputed": recomputed})
    show_table(pd.DataFrame(rows), "Some of the paper's figures, worked out again from its others")


def _rmf_cells(table: int) -> Iterator[tuple[str, str, Claim]]:
    claims = load_claims("sas-zhpf")
    for (row, label), (key, protocol) in product(_RMF_ROWS.items(), sas.PROTOCOLS.items()):
        if claim := claims.get(f"sas-zhpf.table{table}.{key}.{row}"):
            yield label, protocol, claim


def _show_rmf(rows: dict[str, dict[str, str]], caption: str) -> None:
    table = pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="Quantity"))
    show_table(table, caption)


def _decimals(claim: Claim) -> int:
    """How many decimals were printed. The resolution is half a step of the last one."""
    return max(0, round(-math.log10(2 * claim.resolution))) if claim.resolution else 0


def _printed(claim: Claim) -> str:
    return f"{claim.value:,.{_decimals(claim)}f}"


def show_steps(caption: str, columns: Mapping[str, Mapping[Key, float]]) -> None:
    """Show what a step of the derivation gives. `columns` maps each heading to its cases."""
    table = pd.DataFrame(
        {name: {_in_words(k): v for k, v in cases.items()} for name, cases in columns.items()}
    )
    show_table(table.rename_axis("Case"), caption, formats=dict.fromkeys(columns, ",.1f"))


def show_ceilings(demands_us: Mapping[Key, tuple[float, float]]) -> None:
    """Show the rate that the processor's and the link's demands allow in each load test."""
    paper = published("sas-zhpf")
    rows = [
        {
            "Test": _in_words(run),
            "Processor allows": 1e6 / processor_us,
            "Link allows": 1e6 / link_us,
            "Paper": paper[f"sas-zhpf.{'.'.join(run)}.ops-rate"],
        }
        for run, (processor_us, link_us) in demands_us.items()
    ]
    show_table(pd.DataFrame(rows), "The two ceilings, and the measured I/Os a second per channel")


def show_errors(scored: study.Scored, versions: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    """Show, and return, the mean error of each version of the model and of the naive rule.

    A version gives other values to some of the parameters.
    """
    paper, known = published("sas-zhpf"), calibration("sas-zhpf")
    naive = study.naive(known)
    misses = []
    sizes = (sas.BLOCK_BYTES, sas.SMALL_BLOCK_BYTES)
    for size, job, protocol in product(sizes, sas.JOBS, sas.PROTOCOLS):
        if (key := study.elapsed_id(job, protocol, size)) in naive:
            run = study.job_run(job, protocol, size, known)
            guesses = {name: scored.best(run, **v)["elapsed_s"] for name, v in versions.items()}
            guesses["Naive rule"] = naive[key]
            kind = {"Jobs": f"{sas.JOBS[job].pattern.capitalize()}s, {size // 1024}K"}
            misses.append(kind | {name: abs(s / paper[key] - 1) for name, s in guesses.items()})
    errors = pd.DataFrame(misses).groupby("Jobs", sort=False).mean()
    caption = "Mean error on the held-out times"
    show_table(errors, caption, formats=dict.fromkeys(errors.columns, ".0%"))
    return errors


def _in_words(key: Key) -> str:
    return ", ".join(_WORDS.get(part, part) for part in key)


def show_other_table(learnt: pd.DataFrame) -> None:
    """Show the result of `learn_on_each_table`, beside the values that we assumed."""
    columns = {"As assumed": {each.meaning: f"{each.value:.2f}" for each in sas.ASSUMPTIONS}}
    for member, row in learnt.iterrows():
        columns[f"Learnt on the {member} data set"] = {
            **{each.meaning: f"{row[each.name]:.2f}" for each in sas.ASSUMPTIONS},
            "Error on the other data set, as assumed": f"{row['assumed_error']:.1%}",
            "Error on the other data set, as learnt": f"{row['learnt_error']:.1%}",
        }
    table = pd.DataFrame(columns).fillna("").rename_axis("Quantity")
    show_table(table, "A side experiment: the four guesses, learnt on one data set at a time")
