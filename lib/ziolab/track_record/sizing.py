"""Find the error that each kind of change needs, from the planner's answers with no such error."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ziolab.model.change_errors import KINDS, ChangeErrors
from ziolab.track_record.answers import Answer
from ziolab.validation.cross_validation import level_log_error

_WANTED_SHARE = 0.9
_SIZES_TRIED = np.arange(101) / 100


def sized_errors(
    plain: Sequence[Answer], left_out: pd.DataFrame, without: Collection[str] = ()
) -> ChangeErrors:
    """Size every kind of change, from the evidence of all the sources but those in `without`.

    Only one laboratory has published a change of machine. A new machine is a set-up that the model
    has not seen, so it gets the error of the `left_out` levels of the cross-validation instead.
    """
    known = [each for each in plain if each.question.source not in without]
    sizes = {
        kind: least_size([each for each in known if each.question.kind == kind], kind)
        for kind in KINDS
    }
    sizes["machine"] = round(level_log_error(left_out[~left_out["source"].isin(without)]), 2)
    return ChangeErrors(sizes=sizes)


def least_size(answers: Sequence[Answer], kind: str) -> float:
    """Return the least error with which the ranges hold nine tenths of these results.

    Each publication counts once, however many results it has. If no size is enough, the largest
    that was tried is returned.
    """
    counts = Counter(each.question.source for each in answers)
    for size in _SIZES_TRIED.tolist():
        errors = ChangeErrors(sizes={kind: size})
        held = sum(each.is_held(errors) / counts[each.question.source] for each in answers)
        if held >= _WANTED_SHARE * len(counts) - 1e-9:
            break
    return float(size)
