"""Load the published numbers for the joint fit. `data/joint` says how each is treated."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import cast

import numpy as np

from ziolab.calibration.observations import Form, Observation
from ziolab.evidence import STUDY_IDS, Claim, evaluate, load_claims, read_rows
from ziolab.evidence.outside_claims import load_outside_claims
from ziolab.experiments.joint import describe_charts


def load_observations() -> list[Observation]:
    """Load every published number that the joint fit uses or is scored on.

    The figures of whole charts come first, and then the rows of `data/joint/figures.csv`.
    """
    claims = {key: claim for study in STUDY_IDS for key, claim in load_claims(study).items()}
    charted = (
        Observation(**each, published=claims[each["id"]].value) for each in describe_charts(claims)
    )
    return [*charted, *_listed(claims | load_outside_claims())]


def laboratories() -> dict[str, str]:
    """Return the laboratory of each source, which we infer from its authors and its hardware."""
    return {row["source"]: row["laboratory"] for row in read_rows("joint/sources.csv")}


def defining_sources() -> set[str]:
    """Return the sources whose measurements define a machine's speed.

    Any other source measured a site that may be faster or slower than that.
    """
    return {row["source"] for row in read_rows("joint/sources.csv") if row["defines"]}


def _listed(claims: Mapping[str, Claim]) -> Iterator[Observation]:
    figures = {key: (claim.value, claim.resolution, claim.unit) for key, claim in claims.items()}
    for row in read_rows("joint/derived.csv"):
        value = evaluate(row["formula"], lambda key: np.array([claims[key].value])).item()
        figures[row["id"]] = (value, 0.0, row["unit"])
    places: Counter[tuple[str, str]] = Counter()
    for row in read_rows("joint/figures.csv"):
        published, resolution, unit = figures[row["id"]]
        places[row["source"], row["curve"]] += 1
        yield Observation(
            id=row["id"],
            source=row["source"],
            curve=row["curve"],
            measured=row["measured"],
            published=published - (figures[row["less"]][0] if row["less"] else 0),
            resolution=resolution,
            form=cast(Form, row["form"]),
            unit=unit,
            place=places[row["source"], row["curve"]],
            less=row["less"],
            error=float(row["error"]) if row["error"] else None,
            fitted=row["fitted"] == "yes",
            scored=row["scored"] == "yes",
            setting=frozenset(row["setting"].split()),
            feature=row["feature"],
            size_kib=float(row["size_kib"]),
            is_bound=row["bound"] == "yes",
            guided=row["guided"] == "yes",
        )
