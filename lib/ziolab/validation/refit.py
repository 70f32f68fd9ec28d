"""Redo the slow fits and store them: what `make refit` runs."""

import sys
from concurrent.futures import ProcessPoolExecutor, as_completed

import pandas as pd

from ziolab.calibration import fit_jointly, fitted_observations, laboratories, load_observations
from ziolab.calibration.stored import inputs_hash, store_fit, store_notes
from ziolab.calibration.zhyperlink_fit import ARTICLES, BORROWED_FIT, is_borrowed
from ziolab.experiments import mq_bars
from ziolab.inference import Fit, Samples
from ziolab.model import load_parameters, part_names
from ziolab.model.parameter_sets import JOINT_FIT
from ziolab.validation import mq_side_fits, outside
from ziolab.validation.cross_validation import LeftOut, level_log_error, load_left_out, table_path
from ziolab.validation.leaving_out import predict_sources, scored_rows

Sources = frozenset[str]
SCORES = "cross-validation"
_SCORING_CODE = ("leaving_out.py", "rivals.py", "outside.py", "rules.py", "refit.py")


def folds(by: LeftOut) -> list[Sources]:
    """List the sets of sources that cross-validation leaves out in turn."""
    groups: dict[str, set[str]] = {}
    for source, laboratory in laboratories().items():
        groups.setdefault(source if by == "publication" else laboratory, set()).add(source)
    return [frozenset(group) for group in groups.values()]


def current_hashes() -> dict[str, str]:
    """Return the hash that each file in `data/fits` should hold if it is up to date."""
    scoring_code = [f"validation/{name}" for name in _SCORING_CODE]
    scored = inputs_hash(
        load_observations(), *scoring_code, also=[laboratories(), outside.check_rows()]
    )
    return {
        JOINT_FIT: inputs_hash(fitted_observations()),
        BORROWED_FIT: inputs_hash(fitted_observations(ARTICLES)),
        SCORES: scored,
        mq_bars.STUDY: mq_side_fits.current_hash(),
    }


def main() -> None:
    hashes, fitted = current_hashes(), {each.source for each in fitted_observations()}
    wanted = dict.fromkeys([frozenset(), ARTICLES, *folds("publication"), *folds("laboratory")])
    # Leaving out a source that no fit uses is the joint fit itself.
    distinct = dict.fromkeys(sources & fitted for sources in wanted)
    with ProcessPoolExecutor() as pool:
        fits = {sources: pool.submit(_fit_without, sources) for sources in distinct}
        side = {name: pool.submit(mq_side_fits.run, name) for name in mq_side_fits.NAMES}
        jobs = [*fits.values(), *side.values()]
        for done, _ in enumerate(as_completed(jobs), 1):
            print(f"Fitted {done} of {len(jobs)}", file=sys.stderr)
    without = {sources: fits[sources & fitted].result() for sources in wanted}

    keys = [*load_parameters(*part_names()), "site.layout.draw"]
    store_fit(JOINT_FIT, without[frozenset()], hashes[JOINT_FIT], keys)
    store_fit(BORROWED_FIT, without[ARTICLES], hashes[BORROWED_FIT], filter(is_borrowed, keys))
    mq_side_fits.store({name: job.result() for name, job in side.items()})
    _store_scores(without)
    store_notes(
        SCORES, {"inputs_hash": hashes[SCORES], "level_log_error": level_log_error(load_left_out())}
    )
    print("Stored. Run `make refresh` to record the new predictions.", file=sys.stderr)


def _fit_without(sources: Sources) -> Fit:
    return fit_jointly(sources).as_fit()


def _store_scores(without: dict[Sources, Fit]) -> None:
    observations = load_observations()
    predicted = {sources: predict_sources(fit, sources) for sources, fit in without.items()}
    by: LeftOut
    for by in ("publication", "laboratory"):
        tables = [scored_rows(predicted[sources], sources, observations) for sources in folds(by)]
        pd.concat(tables).to_csv(table_path(by), index=False, lineterminator="\n")
    never_fitted = {
        row["source_id"] for row in outside.check_rows().values()
    } - laboratories().keys()
    samples: dict[str, Samples] = predict_sources(without[frozenset()], never_fitted)
    for sources in folds("publication"):
        samples |= predicted[sources]
    outside.store(outside.score(samples))


if __name__ == "__main__":
    main()
