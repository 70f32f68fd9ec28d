"""What the studies' publications say, as typed rows."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ziolab.resources import data_dir

#: The name of each study, which is also the name of its notebook.
STUDY_IDS = (
    "sas-zhpf",
    "db2-striping",
    "mq-zhyperwrite",
    "db2-zhyperlink-2021",
    "db2-zhyperlink-2019",
)
MESSAGE_SIZES_KIB = (2, 4, 16, 32, 64, 96, 128, 256, 512, 1024, 2048, 4096)
"""The steps along every chart of the MQ report."""
_IS_SHUT = ContextVar("figures_shut", default=False)


@dataclass(frozen=True)
class Claim:
    """One published number or statement. `data/ledger/README.md` explains the fields.

    `resolution` is how far the true value may lie from the printed one. It is 0 if the number is
    exact, or if the text says only "about the same".
    """

    id: str
    source: str
    locator: str
    statement: str
    relation: str
    value: float
    value_high: float | None
    unit: str
    resolution: float
    kind: str
    note: str
    headline: bool

    @property
    def top(self) -> float:
        """The upper end if the claim is a range, and otherwise its value."""
        return self.value if self.value_high is None else self.value_high

    @property
    def allowed(self) -> tuple[float, float]:
        """The lowest and highest true values that could have been printed this way."""
        return self.value - self.resolution, self.top + self.resolution


@contextmanager
def figures_shut() -> Iterator[None]:
    """Refuse to give out any published figure for a while. A page's model runs inside this."""
    token = _IS_SHUT.set(True)
    try:
        yield
    finally:
        _IS_SHUT.reset(token)


def require_open() -> None:
    if _IS_SHUT.get():
        raise PermissionError("a model may not read the published figures, since some are held out")


class PublishedFigures(dict[str, float]):
    """Published figures by id, which a page may draw but its model may not read."""

    def __getitem__(self, key: str) -> float:
        require_open()
        return super().__getitem__(key)

    def __getattribute__(self, name: str) -> Any:
        require_open()
        return super().__getattribute__(name)

    def by_short_id(self) -> "PublishedFigures":
        """Return the same figures, without the study's name at the start of each id."""
        return PublishedFigures({key.partition(".")[2]: value for key, value in self.items()})


def read_rows(relative_path: str) -> list[dict[str, str]]:
    """Read a CSV file in the data folder, and return a dictionary for each row."""
    require_open()
    with (data_dir() / relative_path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, restval=""))


def load_claims(study: str | None = None) -> dict[str, Claim]:
    """Load the claims of one study, or of all the studies, by id.

    >>> from ziolab.evidence import load_claims
    >>> load_claims("sas-zhpf")["sas-zhpf.table7.zhpf.read-rate"].allowed
    (796.5, 797.5)
    """
    if study is not None and study not in STUDY_IDS:
        raise ValueError(f"unknown study {study!r}; choose from {', '.join(STUDY_IDS)}")
    rows = read_rows("ledger/claims.csv") + read_rows("ledger/mq-charts.csv")
    return {row["id"]: _claim(row) for row in rows if study in (None, row["source"])}


def _claim(row: dict[str, str]) -> Claim:
    return Claim(
        id=row["id"],
        source=row["source"],
        locator=row["locator"],
        statement=row["statement"],
        relation=row["relation"],
        value=float(row["value"]),
        value_high=float(row["value_high"]) if row["value_high"] else None,
        unit=row["unit"],
        resolution=float(row["resolution"] or 0),
        kind=row["kind"],
        note=row["note"],
        headline=row["headline"] == "yes",
    )
