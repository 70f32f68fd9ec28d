"""Turn a study's samples into its rows of the scorecard and of the table of checks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ziolab.evidence import Claim, Recomputed, recompute
from ziolab.inference import Samples, Values
from ziolab.validation.derivation import Derivation, MissingFigureError
from ziolab.validation.results import CHECK_COLUMNS, SCORECARD_COLUMNS, Results, Row, to_frame
from ziolab.validation.rules import judge
from ziolab.validation.splits import MODELLED, Entry, calibration, load_split

# Arithmetic is the same everywhere; a fit's last digits vary between machines.
_ARITHMETIC_DIGITS = 8
_MODEL_DIGITS = 4


def score(study: str, samples: Mapping[str, Samples], naive: Values) -> Results:
    """Give a verdict on each of a study's claims, as its split directs.

    `samples` comes from the study's `predict` function, and `naive` from its `naive` function.
    """
    rival = {**calibration(study), **naive}
    return score_split(study, load_split(study), recompute(study), samples, rival)


def score_split(
    study: str,
    split: Mapping[str, Entry],
    answers: Mapping[str, Recomputed],
    samples: Mapping[str, Samples],
    naive: Values,
) -> Results:
    """Judge any claims. `answers` holds their arithmetic, and `naive` all that the rival knows."""
    tops = {f"{key}.high" for key in split}
    if strangers := sorted({*samples, *naive} - {*split, *tops}):
        raise ValueError(f"not in the ledger of {study}, so remove: {', '.join(strangers)}")
    if broken := [key for key, drawn in samples.items() if not np.isfinite(drawn).all()]:
        raise ValueError(f"the model's samples must be finite; mend {', '.join(broken)}")
    rival = {key: np.array([figure]) for key, figure in naive.items()}
    formulas = {key: answer.arithmetic for key, answer in answers.items()}
    scorer = _Scorer(Derivation(split, formulas), samples, rival)

    scorecard = [scorer.row(entry, answers) for entry in split.values()]
    checks = [
        _claim_row(answer.claim) | _arithmetic_row(answer) | {"id": key, "target": answer.claim.id}
        for key, answer in answers.items()
        if answer.claim is not None
    ]
    checks += scorer.model_checks()
    return Results(study, to_frame(scorecard, SCORECARD_COLUMNS), to_frame(checks, CHECK_COLUMNS))


class _Scorer:
    def __init__(
        self, derivation: Derivation, samples: Mapping[str, Samples], rival: Mapping[str, Samples]
    ) -> None:
        self.derivation = derivation
        self.samples = samples
        self.rival = rival

    def row(self, entry: Entry, answers: Mapping[str, Recomputed]) -> Row:
        if entry.basis == "recomputed":
            return _entry_row(entry) | _arithmetic_row(answers[entry.claim.id])
        return self._judged(entry) if entry.basis in MODELLED else _entry_row(entry)

    def model_checks(self) -> Iterator[Row]:
        """Yield the model's verdict on each published change or ratio, printed or derived."""
        for key, entry in self.derivation.split.items():
            is_comparison = entry.rule in ("change", "bound") or entry.claim.unit == "ratio"
            if entry.model_rule:
                row = self._derived(entry)
            elif entry.basis in MODELLED and is_comparison:
                row = self._judged(entry)
            else:
                continue
            yield row | {"id": key.replace(".", ".model.", 1), "target": key}

    def _derived(self, entry: Entry) -> Row:
        """Judge a recomputed claim. It counts as predicted unless all its sources were fitted."""
        sources = self.derivation.sources(entry.claim.id)
        untestable = [source for source in sources if source.basis == "untestable"]
        if untestable and not self._has_figure(entry.claim.id):
            reason = untestable[0].reason
            return _entry_row(replace(entry, basis="untestable", rule="", reason=reason))
        held_out = any(source.basis != "calibrated" for source in sources)
        return self._judged(
            replace(
                entry,
                basis="predicted" if held_out else "calibrated",
                rule=entry.model_rule,
                assumed=entry.assumed or any(source.assumed for source in sources),
            )
        )

    def _has_figure(self, key: str) -> bool:
        try:
            self.derivation.figure(key, self.samples)
        except MissingFigureError:
            return False
        return True

    def _judged(self, entry: Entry) -> Row:
        claim = entry.claim
        try:
            cases = self.derivation.figure(claim.id, self.samples)
        except MissingFigureError as missing:
            raise ValueError(
                f"{claim.id} is {entry.basis}, so predict() must give samples for {missing}"
            ) from None
        judgement = judge(claim, entry.rule, cases, assumed=entry.assumed)
        first, last = judgement.deciding[0], judgement.deciding[-1]
        figures = {"ours": first.value, "low": first.low, "high": last.high}
        if len(judgement.deciding) > 1:
            figures["ours_high"] = last.value
        if entry.basis == "predicted":
            figures |= self._naive(entry)
        return _entry_row(entry) | _rounded(figures, _MODEL_DIGITS) | {"verdict": judgement.verdict}

    def _naive(self, entry: Entry) -> dict[str, float]:
        try:
            cases = self.derivation.figure(entry.claim.id, self.rival)
        except MissingFigureError:
            if entry.curve:
                raise ValueError(f"naive() must give a figure for {entry.claim.id}") from None
            return {}
        return {"naive": judge(entry.claim, entry.rule, cases).deciding[0].value}


def _claim_row(claim: Claim) -> Row:
    return {
        "id": claim.id,
        "source": claim.source,
        "relation": claim.relation,
        "published": claim.value,
        "published_high": claim.value_high,
        "resolution": claim.resolution,
        "unit": claim.unit,
        "statement": claim.statement,
    }


def _entry_row(entry: Entry) -> Row:
    return _claim_row(entry.claim) | {
        "basis": entry.basis,
        "rule": entry.rule,
        "reason": entry.reason,
        "curve": entry.curve,
        "restates": ";".join(entry.restates),
        "guided": "yes" if entry.guided else "",
    }


def _arithmetic_row(answer: Recomputed) -> Row:
    values, lows, highs = answer.cases.T
    figures = {"ours": values.min(), "low": lows.min(), "high": highs.max()}
    if len(values) > 1:
        figures["ours_high"] = values.max()
    verdict = "agrees" if answer.agrees else "disagrees"
    judged: Row = {"basis": "recomputed", "rule": "rounding", "verdict": verdict}
    return judged | _rounded(figures, _ARITHMETIC_DIGITS)


def _rounded(figures: Mapping[str, float], digits: int) -> Row:
    return {name: float(f"{figure:.{digits}g}") for name, figure in figures.items()}
