"""Score the planner and the joint fit on each publication, with errors sized without it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import pandas as pd

from ziolab.calibration import load_observations
from ziolab.calibration.joint import joint_fit
from ziolab.calibration.stored import Inputs
from ziolab.inference import Estimate, Fit, Samples
from ziolab.model import part_names
from ziolab.model.change_errors import ChangeErrors
from ziolab.resources import data_dir
from ziolab.track_record.answers import Answer, answers, store_change_errors
from ziolab.track_record.questions import Question, mainframe_questions
from ziolab.track_record.sizing import sized_errors
from ziolab.track_record.sweeps import sweep_questions
from ziolab.validation import leaving_out
from ziolab.validation.leaving_out import Predictions, Sources

_DIGITS = 4


def all_questions() -> list[Question]:
    return [*mainframe_questions(), *sweep_questions()]


def scores_inputs() -> Inputs:
    """Describe what the scores rest on. That includes the planner, as far as a question runs it."""
    return Inputs(
        functions=[joint_fit, leaving_out.predict_sources, store_scores],
        observations=load_observations(),
        parts=part_names(),
        other_data=[leaving_out.other_data(), [asdict(each) for each in all_questions()]],
    )


def store_scores(
    fits: Mapping[Sources, Fit], predicted: Predictions, inputs_hash: str, pool: Executor
) -> None:
    """Store the scores of the `fits`, each of which left out some sources and `predicted` them."""
    by_source = defaultdict(list)
    for question in all_questions():
        by_source[frozenset({question.source})].append(question)
    # No joint fit uses the sweeps, so the whole fit has left them out too.
    blind = [fits.get(source, fits[frozenset()]) for source in by_source]

    def ask(errors: Sequence[ChangeErrors]) -> list[Answer]:
        return [a for each in pool.map(answers, by_source.values(), blind, errors) for a in each]

    plain = ask([ChangeErrors(sizes={})] * len(by_source))
    sized = partial(sized_errors, plain, leaving_out.table(predicted, "publication"))
    leaving_out.store_tables(
        {sources: _widened(each, plain, sized(sources)) for sources, each in predicted.items()}
    )
    scored = ask([sized(source) for source in by_source])
    _table(scored).to_csv(table_path(), float_format=f"%.{_DIGITS}g", lineterminator="\n")
    held = sum(bool(each.is_held()) for each in scored)
    store_change_errors(replace(sized(), held=held, asked=len(scored)), inputs_hash)


def _widened(
    samples: Mapping[str, Samples], plain: Sequence[Answer], errors: ChangeErrors
) -> dict[str, Samples]:
    """Give a figure of the cross-validation the error that the planner gives the same question."""
    extents, widened = {each.question.id: each.extents for each in plain}, dict(samples)
    for figure in load_observations():
        if figure.id in samples and figure.id in extents:
            sign = {"rise": 100, "fall": -100}.get(figure.form)
            ratios = 1 + samples[figure.id] / sign if sign else samples[figure.id]
            ratios = errors.widened(ratios, extents[figure.id])
            widened[figure.id] = sign * (ratios - 1) if sign else ratios
    return widened


def _table(scored: Sequence[Answer]) -> pd.DataFrame:
    rows = []
    for answer in scored:
        asked, ours = answer.question, Estimate.of(answer.samples)
        words = {key: getattr(asked, key) for key in ("id", "source", "kind", "title", "metric")}
        figures = {
            "measured": asked.measured,
            "ours": ours.value,
            "low": ours.low,
            "high": ours.high,
        }
        rows.append({**words, **figures, "inside": answer.is_held(), "guided": asked.guided})
    return pd.DataFrame(rows).set_index("id")


def table_path() -> Path:
    return data_dir() / "recorded" / "track-record.csv"


def load_track_record() -> pd.DataFrame:
    """Load the planner's answers, with each one's `error` and `half_width` as a fraction."""
    rows = pd.read_csv(table_path(), index_col="id")
    return rows.assign(
        error=(rows["ours"] / rows["measured"] - 1).abs(),
        half_width=(rows["high"] - rows["low"]) / 2 / rows["ours"],
    )
