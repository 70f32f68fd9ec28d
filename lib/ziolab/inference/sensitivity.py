"""Find which assumptions affect an answer most, and which parameters the data fix poorly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ziolab.inference.assumptions import Parameter, Values
from ziolab.inference.fitting import Fit

if TYPE_CHECKING:
    import pandas as pd

LOOSE_HALF_WIDTH = 0.25


def assumption_swings(answer: Callable[[Values], float], fit: Fit) -> pd.DataFrame:
    """Tabulate how far each assumption moves an answer, with the largest effect first.

    Each row gives the answer with one assumption at each end of its range, and the model refitted.
    """
    import pandas as pd  # It is slow to import, and a plan does not need it.

    rows = [(name, answer(low), answer(high)) for name, (low, high) in fit.extremes.items()]
    table = pd.DataFrame(rows, columns=["assumption", "at_low", "at_high"])
    table["swing"] = (table["at_high"] - table["at_low"]).abs()
    return table.sort_values("swing", ascending=False, kind="stable", ignore_index=True)


def parameter_table(parameters: Sequence[Parameter], fit: Fit) -> pd.DataFrame:
    """Tabulate each parameter's value, origin and 90% range.

    The column `loose` marks a fitted parameter whose range is wider than ±25%.
    """
    import pandas as pd

    rows = []
    for p in parameters:
        value = fit.values[p.name]
        low, high = np.quantile([draw[p.name] for draw in fit.draws], [0.05, 0.95])
        loose = p.origin == "fitted" and bool(high - low > 2 * LOOSE_HALF_WIDTH * abs(value))
        rows.append((p.name, p.meaning, p.origin, value, low, high, p.unit, loose))
    columns = ["name", "meaning", "origin", "value", "low", "high", "unit", "loose"]
    return pd.DataFrame(rows, columns=columns)
