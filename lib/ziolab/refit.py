"""Redo the slow fits and store them. `make refit` runs this."""

import sys
from concurrent.futures import ProcessPoolExecutor, as_completed

from ziolab.calibration import fitted_observations
from ziolab.calibration.joint import joint_fit, joint_inputs, store_joint_fit
from ziolab.calibration.stored import Inputs
from ziolab.experiments.mq_zhyperwrite import STUDY as MQ_STUDY
from ziolab.model.change_errors import CHANGE_ERRORS
from ziolab.model.parameter_sets import JOINT_FIT
from ziolab.studies.borrowed_machine import ARTICLES, BORROWED_FIT, store_borrowed_fit
from ziolab.studies.mq_zhyperwrite import side_fits
from ziolab.track_record.scoring import scores_inputs, store_scores
from ziolab.validation.leaving_out import folds, never_fitted, predict_sources


def stored_inputs() -> dict[str, Inputs]:
    """Say what each file in `data/fits` rests on."""
    return {
        JOINT_FIT: joint_inputs(store_joint_fit),
        BORROWED_FIT: joint_inputs(store_borrowed_fit, leave_out=ARTICLES),
        CHANGE_ERRORS: scores_inputs(),
        MQ_STUDY: side_fits.inputs(),
    }


def current_hashes() -> dict[str, str]:
    """Return the hash that each file in `data/fits` should hold if it is up to date."""
    return {name: inputs.hash() for name, inputs in stored_inputs().items()}


def main() -> None:
    hashes, fitted = current_hashes(), {each.source for each in fitted_observations()}
    wanted = dict.fromkeys([frozenset(), ARTICLES, *folds("publication"), *folds("laboratory")])
    # Leaving out a source that no fit uses is the joint fit itself.
    distinct = dict.fromkeys(sources & fitted for sources in wanted)
    bars = side_fits.observed_bars()
    with ProcessPoolExecutor() as pool:
        fits = {sources: pool.submit(joint_fit, sources) for sources in distinct}
        side = {name: pool.submit(side_fits.run, name, bars) for name in side_fits.NAMES}
        jobs = [*fits.values(), *side.values()]
        for done, _ in enumerate(as_completed(jobs), 1):
            print(f"Fitted {done} of {len(jobs)}", file=sys.stderr)
        without = {sources: fits[sources & fitted].result() for sources in wanted}
        print("Scoring the fits and the planner", file=sys.stderr)
        unseen = [sources or never_fitted() for sources in wanted]
        predicted = dict(
            zip(wanted, pool.map(predict_sources, without.values(), unseen), strict=True)
        )
        store_scores(without, predicted, hashes[CHANGE_ERRORS], pool)

    store_joint_fit(without[frozenset()], hashes[JOINT_FIT])
    store_borrowed_fit(without[ARTICLES], hashes[BORROWED_FIT])
    side_fits.store({name: job.result() for name, job in side.items()}, hashes[MQ_STUDY])
    print("Stored. Run `make refresh` to record the new predictions.", file=sys.stderr)


if __name__ == "__main__":
    main()
