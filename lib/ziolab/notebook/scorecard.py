"""The whole scorecard as a table that the site can filter."""

import json
from collections.abc import Mapping
from html import escape
from typing import Any, Literal

import pandas as pd

from ziolab.notebook.outputs import DIGEST_TEXT, digest, publish
from ziolab.notebook.tables import table_html


def show_scorecard(
    table: pd.DataFrame,
    caption: str,
    download: Literal["scorecard.csv", "checks.csv"] = "scorecard.csv",
) -> None:
    """Show a table from `ziolab.validation.load_recorded`, with filters and a download link.

    The site adds the filters. Elsewhere the table is folded, since it is long.
    """
    from ziolab.evidence import load_claims
    from ziolab.validation.display import comparison_table

    places = {key: claim.locator for key, claim in load_claims().items()}
    shown = comparison_table(table, with_basis=True)
    shown["Claim"] = table["statement"].to_numpy()
    shown["Basis"] = list(map(_basis, table.to_dict("records")))
    rows = [
        {
            "id": row["id"],
            "study": row["source"],
            "basis": text["Basis"],
            "place": places.get(row.get("target", row["id"]), ""),
            "verdict": row["verdict"] or "none",
            "rule": row["rule"] or "none",
            "is_modelled": row["basis"] in ("calibrated", "predicted"),
            "reason": row["reason"],
            "claim": text["Claim"],
            "published": "" if pd.isna(row["published"]) else text["Published"],
            "ours": text["Ours"],
            "interval": text["90% interval"],
            "naive": text.get("Naive rule", ""),
        }
        for row, text in zip(table.to_dict("records"), shown.to_dict("records"), strict=True)
    ]
    content = json.dumps({"caption": caption, "download": download, "rows": rows})
    summary = f"{caption} ({len(rows)} rows)"
    shown.insert(0, "Study", table["source"].to_numpy())
    folded = f"<details><summary>{escape(summary)}</summary>{table_html(shown, caption)}</details>"
    data = {"text/html": folded, "text/plain": summary, DIGEST_TEXT: digest(table["ours"])}
    publish(data, {"ziolab": {"scorecard": content}})


def _basis(row: Mapping[Any, Any]) -> str:
    """A row that the counts leave out has a basis of its own, so that a filter gives them."""
    if row.get("restates"):
        return f"{row['basis']}, restated"
    return f"{row['basis']}, guided" if row.get("guided") else str(row["basis"])
