"""Show a reader's model beside the book's and the naive rule."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ziolab.figures import show
from ziolab.figures.cases import counted, with_range
from ziolab.figures.comparisons import BOOKS, NAIVE, PUBLISHED, YOUR_MODEL, Contenders
from ziolab.inference import Estimate
from ziolab.notebook import say, show_table
from ziolab.validation import Results
from ziolab.validation.accuracy import mean_errors
from ziolab.validation.models import ScoredModel
from ziolab.validation.recorded import changed_verdicts, differences, recorded_results

# Two errors count as the same if they differ by less than half of the last digit that is shown,
# or by less than this share of the book's.
_SAME_WITHIN, _SAME_SHARE = 0.05, 0.02
_MOST_UNFOLDED = 12
_COUNTING = (
    "The table takes each figure in the form in which it was printed. It includes those that "
    "guided the book's model, and any that were taken as given, so its totals differ from the "
    "chapter's."
)


def compare_with_book(scored: ScoredModel[Any], draw: Callable[[Contenders], Figure]) -> None:
    """Show what an edit to the model has done, or else say that nothing has changed.

    The book's side comes from its recorded results. `draw` makes the chapter's main figure.
    """
    yours, books = scored.results, recorded_results(scored.results.study)
    if not (scored.priors or differences(books, yours)):
        say(
            "*The model on this page gives the book's own results, so there is nothing to compare.*"
        )
        return
    show_errors_beside_book(scored)
    show(draw(_contenders(yours, books)))
    if len(changed := changed_verdicts(books, yours)):
        columns = {"statement": "Claim", "now": YOUR_MODEL, "was": BOOKS, "published": PUBLISHED}
        columns |= {"ours": "Your figure", "ours_was": "The book's figure", "unit": "Unit"}
        caption = f"{counted(len(changed), 'verdict')} changed"
        table = changed[list(columns)].rename(columns=columns).reset_index(drop=True)
        show_table(table, caption, folded=len(table) > _MOST_UNFOLDED)
    else:
        say("No verdict changed.")


def show_errors_beside_book(scored: ScoredModel[Any]) -> pd.DataFrame:
    """Show and return the mean errors of this model, of the book's and of the naive rule."""
    yours = mean_errors(scored.results.scorecard)
    books = mean_errors(recorded_results(scored.results.study).scorecard)
    table = pd.DataFrame(
        {
            YOUR_MODEL: yours["error"],
            BOOKS: books["error"],
            NAIVE: yours["naive_error"],
            "Figures": yours["figures"],
        }
    ).rename_axis("Mean error")
    formats = dict.fromkeys((YOUR_MODEL, BOOKS, NAIVE), ".1f")
    show_table(table, "Your model beside the book's. A smaller error is better", formats=formats)
    say(" ".join(_in_words(table)), _COUNTING)
    if scored.priors:
        _show_own_parameters(scored)
    return table


def _in_words(table: pd.DataFrame) -> Iterator[str]:
    gaps = (table[YOUR_MODEL] - table[BOOKS]) / (_SAME_SHARE * table[BOOKS]).clip(_SAME_WITHIN)
    sides = {}
    for side in ("Fitted", "Held-out"):
        of_side = gaps[gaps.index.str.startswith(side)]
        if len(of_side):
            is_better, is_worse = (of_side < -1).any(), (of_side > 1).any()
            sides[side] = _STANDINGS[bool(is_better), bool(is_worse)]
            yield f"On the {side.lower()} figures, your model is {sides[side]} the book's."
    if sides == {"Fitted": _STANDINGS[True, False], "Held-out": _STANDINGS[False, True]}:
        yield "**It fits better and predicts worse.** Only the held-out figures test a model."
    elif sides["Held-out"] == _STANDINGS[True, False]:
        yield "If you chose the change with those figures in view, they no longer test it fairly."


_STANDINGS = {
    (True, False): "closer than",
    (False, True): "further off than",
    (True, True): "partly closer and partly further off than",
    (False, False): "about as close as",
}


def _show_own_parameters(scored: ScoredModel[Any]) -> None:
    rows = []
    for prior in scored.priors:
        above = prior.value - prior.least
        ends = (prior.least + above * prior.factor**n for n in (-1, 1))
        drawn = np.array([each[prior.name] for each in (scored.fit.values, *scored.fit.draws)])
        before, after = Estimate(prior.value, *ends), Estimate.of(drawn)
        rows.append((prior.name, with_range(before, ",.3g"), with_range(after, ",.3g")))
    table = pd.DataFrame(rows, columns=["Parameter", "Prior", "After the fit"])
    show_table(table, "Your own parameters. One that no fitted figure settles keeps its prior")


def _contenders(yours: Results, books: Results) -> Contenders:
    def column(results: Results, name: str) -> "pd.Series[float]":
        return results.scorecard.set_index("id")[name]

    paper = column(yours, "published")
    # The naive rule is given the fitted figures, and so has those exactly right.
    given = paper.where(column(yours, "basis") != "predicted")
    columns: Mapping[str, pd.Series[float]] = {
        PUBLISHED: paper,
        YOUR_MODEL: column(yours, "ours"),
        BOOKS: column(books, "ours"),
        NAIVE: column(yours, "naive").fillna(given),
    }
    return {name: {str(k): v for k, v in figures.items()} for name, figures in columns.items()}
