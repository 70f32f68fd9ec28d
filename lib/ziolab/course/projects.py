"""The project: outside publications' figures, handed over only as a committed split allows."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ziolab.evidence import read_rows
from ziolab.evidence.outside_claims import load_outside_claims
from ziolab.notebook.parameters import suggestion

_LEAST_ON_EACH_SIDE = 2
_RECEIPT_DIGITS = 12
_VALUE_COLUMNS = ["published", "resolution"]


def claim_settings(claim: str) -> pd.DataFrame:
    """List the figures behind one of the project's claims, with their settings but no values.

    >>> from ziolab.course import claim_settings
    >>> claim_settings("container-reads").loc["MQZCX-04"].to_dict()
    {'protocol': 'CCW', 'size_kb': 32, 'unit': 'us'}
    """
    return _figures(claim).drop(columns=_VALUE_COLUMNS)


@dataclass(frozen=True, kw_only=True)
class CommittedSplit:
    """A student's plan for testing a claim, which is fixed before any value is seen.

    `fit_to` holds the ids of the figures that the model may be fitted to. The claim's other figures
    are held out. A prediction agrees if it is within `tolerance_percent` of the published value,
    after allowing for that value's rounding. `plan` describes the model and its rival in words.

    >>> from ziolab.course import CommittedSplit
    >>> split = CommittedSplit(
    ...     claim="container-reads",
    ...     fit_to=["MQZCX-01", "MQZCX-02", "MQZCX-03", "MQZCX-04"],
    ...     tolerance_percent=10,
    ...     plan="A straight line for each protocol, against a time in proportion to size.",
    ... )
    >>> list(split.held_out.index)
    ['MQZCX-05', 'MQZCX-06']
    """

    claim: str
    fit_to: Iterable[str]
    tolerance_percent: float
    plan: str

    def __post_init__(self) -> None:
        known = list(_figures(self.claim).index)
        if isinstance(self.fit_to, str) or not isinstance(self.fit_to, Iterable):
            raise ValueError(f"fit_to must be a list of ids, such as {known[:2]}")
        chosen = {str(key).strip().upper() for key in self.fit_to}
        if unknown := sorted(chosen - set(known)):
            raise ValueError(f"{self.claim} has no {unknown[0]}: choose from {', '.join(known)}")
        if min(len(chosen), len(known) - len(chosen)) < _LEAST_ON_EACH_SIDE:
            raise ValueError(
                f"fit_to has {len(chosen)} of the {len(known)} figures: "
                f"fit to at least {_LEAST_ON_EACH_SIDE}, and hold out at least as many"
            )
        if not (
            isinstance(self.tolerance_percent, int | float) and 0 < self.tolerance_percent < 100
        ):
            raise ValueError("tolerance_percent must be a number above 0 and below 100, such as 10")
        if not (isinstance(self.plan, str) and self.plan.strip()):
            raise ValueError("plan must describe your model and its rival, in quotation marks")
        object.__setattr__(self, "fit_to", tuple(key for key in known if key in chosen))

    @property
    def receipt(self) -> str:
        """A short code to hand in. It changes if the split, the tolerance or the plan does."""
        parts = [self.claim, self.fit_to, float(self.tolerance_percent), self.plan.split()]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:_RECEIPT_DIGITS]

    @property
    def calibration(self) -> pd.DataFrame:
        """The figures that may be fitted, with their published values and their rounding."""
        return _figures(self.claim).loc[list(self.fit_to)]

    @property
    def held_out(self) -> pd.DataFrame:
        """The settings of the figures that are to be predicted."""
        return claim_settings(self.claim).drop(index=list(self.fit_to))

    def compare(self, model: ArrayLike, rival: ArrayLike) -> pd.DataFrame:
        """Reveal the held-out values, beside one prediction for each from the model and its rival.

        Give the predictions in the order of `held_out`.
        """
        held_out = _figures(self.claim).drop(index=list(self.fit_to))
        published, ids = held_out["published"], list(held_out.index)
        ours, theirs = _predictions("model", model, ids), _predictions("rival", rival, ids)
        allowed = published * self.tolerance_percent / 100 + held_out["resolution"]
        return pd.DataFrame(
            {
                "Verdict": np.where(abs(ours - published) <= allowed, "agrees", "disagrees"),
                "Published": published,
                "Model": ours,
                "Model's error (%)": 100 * (ours / published - 1),
                "Rival": theirs,
                "Rival's error (%)": 100 * (theirs / published - 1),
            }
        )


def _predictions(name: str, values: ArrayLike, ids: Sequence[str]) -> "pd.Series[float]":
    if isinstance(values, pd.Series) and set(values.index) == set(ids):
        values = values.loc[list(ids)]
    try:
        numbers = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        numbers = np.array([])
    if numbers.shape != (len(ids),) or not np.isfinite(numbers).all():
        raise ValueError(f"{name} must hold one finite number for each of {', '.join(ids)}")
    return pd.Series(numbers, index=pd.Index(ids, name="id"))


def _figures(claim: str) -> pd.DataFrame:
    if claim not in _CLAIMS:
        raise ValueError(f"there is no claim {claim!r}: {suggestion(str(claim), _CLAIMS)}")
    return pd.DataFrame(_CLAIMS[claim]()).set_index("id")


def _on_z_os(source: str, first: int, last: int) -> Iterator[dict[str, object]]:
    """These rows give their settings within their notes, as in "size_kb=32"."""
    claims = load_outside_claims()
    for claim in (claims[f"{source}-{number:02}"] for number in range(first, last + 1)):
        settings = re.findall(r"(\w+)=(\w+)", claim.note)
        yield {
            "id": claim.id,
            **{name: int(text) if text.isdecimal() else text for name, text in settings},
            "published": claim.value,
            "resolution": claim.resolution,
            "unit": claim.unit,
        }


def _many_requesters() -> Iterator[dict[str, object]]:
    for row in read_rows("distance/measurements.csv"):
        if (row["locator"], row["quantity"]) == ("p. 28 Figure 14", "log_mb_per_s"):
            yield {
                "id": row["id"],
                "requesters": int(row["requesters"]),
                "published": float(row["value"]),
                "resolution": float(row["resolution"]),
                "unit": "MB/s",
            }


_CLAIMS: dict[str, Callable[[], Iterator[dict[str, object]]]] = {
    "log-rate": partial(_on_z_os, "MQZ16", 1, 12),
    "processor-cost": partial(_on_z_os, "MQZ16", 25, 36),
    "many-requesters": _many_requesters,
    "container-reads": partial(_on_z_os, "MQZCX", 1, 6),
}
