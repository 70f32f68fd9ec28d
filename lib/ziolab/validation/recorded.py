"""Store the studies' verdicts, and report any that have changed since they were stored."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ziolab.evidence import STUDY_IDS
from ziolab.resources import data_dir
from ziolab.text import read_text
from ziolab.validation.results import (
    CHECK_COLUMNS,
    SCORECARD_COLUMNS,
    Results,
    read_tables,
    write_table,
)

# A model's figures are kept to four digits, and the last may differ between machines.
_LAST_DIGIT = 1.01e-3
_COLUMNS = SCORECARD_COLUMNS, CHECK_COLUMNS
_MOST_BYTES = 50_000_000
_LABELS = ("basis", "rule", "verdict", "relation", "guided")
_PUBLISHED = ("published", "published_high", "resolution")
_COMPUTED = ("ours", "ours_high", "low", "high", "naive")


def record_paths(study: str, folder: Path | None = None) -> list[Path]:
    folder = folder or data_dir() / "recorded"
    return [folder / f"{study}.{table}.csv" for table in ("scorecard", "checks")]


def is_recorded(study: str, folder: Path | None = None) -> bool:
    return any(path.exists() for path in record_paths(study, folder))


def recorded_results(study: str, folder: Path | None = None) -> Results:
    """Load one study's record, from the book's data or from a `folder` of the reader's own."""
    tables = []
    for path, columns in zip(record_paths(study, folder), _COLUMNS, strict=True):
        text = read_text(path, _MOST_BYTES)
        try:
            if not text.startswith(",".join(columns[:5])):
                raise ValueError("its columns are not a record's")
            tables.append(read_tables([text], columns))
        except ValueError as error:
            raise ValueError(f"{path} is not a record of verdicts ({error}): move it") from None
    return Results(study, *tables)


def load_recorded() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Load the stored scorecard and checks of every study, as two tables.

    The scorecard has a row for each claim. The checks have a row for each piece of published
    arithmetic, and for the model's verdict on each published change or ratio.
    """
    pairs = [record_paths(study) for study in STUDY_IDS]
    scorecard, checks = (
        read_tables(
            (pair[n].read_text(encoding="utf-8") for pair in pairs if pair[n].exists()), columns
        )
        for n, columns in enumerate(_COLUMNS)
    )
    return scorecard, checks


def save_recorded(scorecard: pd.DataFrame, checks: pd.DataFrame) -> None:
    """Store these tables as the records of their studies. Other studies' records are kept."""
    for results in _by_study(scorecard, checks):
        save_results(results, results.study)


def save_results(results: Results, name: str, folder: Path | None = None) -> None:
    for path, table in zip(
        record_paths(name, folder), (results.scorecard, results.checks), strict=True
    ):
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(".partial")
        write_table(table, draft)
        draft.replace(path)


def changes(scorecard: pd.DataFrame, checks: pd.DataFrame) -> list[str]:
    """Describe each row that differs from the stored record, whether it is better or worse."""
    found = []
    for now in _by_study(scorecard, checks):
        if all(path.exists() for path in record_paths(now.study)):
            found += differences(recorded_results(now.study), now)
        else:
            found.append(f"{now.study}: no verdicts are on record")
    return found


def differences(then: Results, now: Results) -> list[str]:
    pairs = (then.scorecard, now.scorecard), (then.checks, now.checks)
    # A claim's own arithmetic is a row of both tables.
    return list(dict.fromkeys(line for pair in pairs for line in _compare(*map(_by_id, pair))))


def changed_verdicts(then: Results, now: Results) -> pd.DataFrame:
    """Select the model's rows whose verdicts differ, and add `was`, `now` and `ours_was`."""
    old, new = (results.model_rows().set_index("id") for results in (then, now))
    both = new.assign(now=new["verdict"], was=old["verdict"], ours_was=old["ours"])
    return both[both["was"].notna() & (both["was"] != both["now"])]


def _by_study(scorecard: pd.DataFrame, checks: pd.DataFrame) -> Iterator[Results]:
    for study in scorecard["source"].unique():
        yield Results(study, *(table[table["source"] == study] for table in (scorecard, checks)))


def _by_id(table: pd.DataFrame) -> dict[str, Mapping[Any, Any]]:
    return {row["id"]: row for row in table.to_dict("records")}


def _compare(
    old: Mapping[str, Mapping[str, Any]], new: Mapping[str, Mapping[str, Any]]
) -> Iterator[str]:
    for key in {**old, **new}:
        if key not in old or key not in new:
            yield f"{key}: {'is not on record' if key in new else 'has gone'}"
        elif differences := list(_differences(old[key], new[key])):
            yield f"{key}: {'; '.join(differences)}"


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    for name in _LABELS:
        if (before := old.get(name, "")) != (after := new.get(name, "")):
            yield f"{name} changed from {before or 'none'} to {after or 'none'}"
    for names, tolerance, verb in ((_PUBLISHED, 0, "changed"), (_COMPUTED, _LAST_DIGIT, "drifted")):
        for name in names:
            was, now = old[name], new[name]
            both_blank = math.isnan(was) and math.isnan(now)
            if not (both_blank or math.isclose(was, now, rel_tol=tolerance, abs_tol=1e-9)):
                yield f"{name} {verb} from {was:.10g} to {now:.10g}"
