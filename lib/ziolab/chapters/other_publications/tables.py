"""The tables of the page on other publications."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ziolab.chapters.other_publications.figures import (
    _MACHINES,
)
from ziolab.evidence import read_rows
from ziolab.figures.cases import with_range
from ziolab.inference import Estimate
from ziolab.model.change_errors import load_change_errors
from ziolab.notebook import show_table
from ziolab.validation.cross_validation import left_out_curves, left_out_score

_QUESTIONS = {
    "stripes": "Stripes",
    "load": "More load",
    "distance": "A mirror further away",
    "archives": "Compressed archives",
    "zhpf": "zHPF",
    "zhyperwrite": "zHyperWrite",
    "zhyperlink": "zHyperLink",
    "machine": "A new machine",
    "unmatched": "A rate, with nothing measured",
}


def show_scores(scopes: Mapping[str, pd.DataFrame]) -> None:
    """Show the headline figures, with a column for each set of left-out rows."""
    columns = {}
    levels, changes = "Times, rates and costs", "Percentage changes"
    for name, rows in scopes.items():
        score = left_out_score(rows)
        columns[name] = {
            "Publications predicted": str(score.publications),
            f"{levels}: median error": f"{score.level_error_percent:.1f}%",
            f"{levels}: the rival's error": f"{score.naive_level_error_percent:.0f}%",
            f"{levels}: median width of an interval": f"±{score.half_width_percent:.0f}%",
            f"{changes}: median error": f"{score.change_error_points:.1f} points",
            f"{changes}: the rival's error": f"{score.naive_change_error_points:.1f} points",
            "Share inside the 90% intervals": f"{score.coverage_percent:.0f}%",
        }
    caption = "How well the model predicts figures that its fit did not see"
    show_table(pd.DataFrame(columns).rename_axis("Score"), caption)


def show_left_out(rows: pd.DataFrame, caption: str) -> None:
    """Show each curve's mean error beside the rival's, and how much of it the intervals hold."""
    curves = left_out_curves(rows[rows["kind"] != "bound"])
    units = np.where(curves["kind"] == "change", " points", "%")
    held = (curves["inside"] * curves["figures"]).round().astype(int).astype(str)
    columns = {
        "Curve": curves["curve"],
        "Model's error": curves["error"].map("{:.0f}".format) + units,
        "Rival's error": curves["naive_error"].map("{:.0f}".format) + units,
        "Inside the interval": held + " of " + curves["figures"].astype(str),
        "Publication": curves["source"],
    }
    show_table(pd.DataFrame(columns), caption)


def show_track_record(record: pd.DataFrame) -> None:
    """Show how often the planner's ranges held, and how wide they were, by kind of question."""
    sizes, rows = load_change_errors().sizes, {}
    for kind, title in _QUESTIONS.items():
        asked = record[record["kind"] == kind]
        rows[title] = {
            "Inside the range": f"{asked['inside'].sum()} of {len(asked)}",
            "Median width": f"±{asked['half_width'].median():.0%}",
            "Median error": f"{asked['error'].median():.0%}",
            "Sources": asked["source"].nunique(),
            "Guided": asked["guided"].sum(),
            "Size of the added error": f"{sizes[kind]:.2f}" if kind in sizes else "",
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("Question")
    show_table(table, "The planner's answers, each given without its own publication")


def show_answers(record: pd.DataFrame) -> None:
    """Show every question that the planner answered."""
    ranges = (Estimate(*row) for row in record[["ours", "low", "high"]].itertuples(index=False))
    columns = {
        "Question": record["title"],
        "Measured": record["measured"].map("{:.3g}".format),
        "The planner": [with_range(each, ".3g") for each in ranges],
        "Inside": np.where(record["inside"], "yes", "no"),
        "Source": record["source"],
    }
    caption = "Every answer. A change is the ratio of after to before, and a log rate is in MB/s"
    show_table(pd.DataFrame(columns).reset_index(drop=True), caption)


def show_blind_misses(blind: pd.DataFrame) -> None:
    """Show each rate of the blind test that disagrees, or lies outside its interval."""
    rows = blind[(blind["verdict"] != "agrees") | ~blind["inside"]]
    archives = np.where(rows["compression_percent"] > 0, ", archives compressed", "")
    sizes = (rows["message_kib"] / 1024).map(", {:g} MB".format)
    columns = {
        "Test": rows["source"].map(_MACHINES) + sizes + archives,
        "Error": rows["error"],
        "Verdict": rows["verdict"],
        "Published": rows["published"],
        "Ours": rows["ours"],
        "90% interval": rows["low"].map("{:.0f} to ".format) + rows["high"].map("{:.0f}".format),
        "Naive rule": rows["naive"],
    }
    caption = "The blind test's rates, in MB/s, that disagree or lie outside their intervals"
    show_table(pd.DataFrame(columns).reset_index(drop=True), caption, formats={"Error": "+.0%"})


def show_curves(curves: pd.DataFrame, caption: str) -> None:
    """Show a row for each curve, with its error and its verdict."""
    errors = [
        "" if np.isnan(error) else f"{error:.0f}{'%' if unit == '%' else ' points'}"
        for error, unit in zip(curves["error"], curves["error_unit"], strict=True)
    ]
    columns = {
        "Source": curves["source"],
        "Agree": curves["agree"].astype(str) + " of " + curves["figures"].astype(str),
        "Mean error": errors,
        "Verdict": curves["verdict"],
    }
    show_table(pd.DataFrame(columns).rename_axis("Curve or result"), caption)


def show_rows(table: pd.DataFrame) -> None:
    """Show every row of the scored table."""
    rows = [
        {
            "Row": key,
            "Figure": row["curve"] or row["statement"].capitalize(),
            "Published": _printed(row),
            "Ours": round(row["ours"], 1),
            "Basis": row["basis"],
            "Verdict": row["verdict"],
            "Assumed, or missing": row["reason"],
        }
        for key, row in table.iterrows()
    ]
    caption = "Every row. Where a curve is a difference, so is the published figure"
    show_table(pd.DataFrame(rows), caption, formats={"Ours": ",.1f"})


def show_sources(table: pd.DataFrame) -> None:
    """Show the source of each row, and how much of it was read."""
    listed = pd.DataFrame(read_rows("independent/sources.csv")).set_index("source_id")
    sources = listed.loc[table["source"].unique()]
    years = (", " + sources["year"]).where(sources["year"] != "", "")
    seen = sources["seen"].str.replace(r"whole PDF held.*", "the relevant pages", regex=True)
    columns = {
        "Publication": sources["title"] + ". " + sources["author"] + years,
        "Read": seen.str.split(r"[:;]").str[0],
    }
    caption = "The sources, and how much of each was read"
    show_table(pd.DataFrame(columns).rename_axis("Source"), caption)


def _printed(row: Any) -> str:
    prefix = {"max": "up to ", "lt": "under "}.get(row["relation"], "")
    top = f" to {row['published_high']:g}" if row["relation"] == "range" else ""
    return f"{prefix}{row['published']:g}{top} {row['unit'].replace('us', 'µs')}"
