"""The moving picture that opens the chapter: a commit waits for its slowest stripe."""

from collections.abc import Callable

from ziolab.experiments import db2_striping as db2
from ziolab.figures.moving import Control, MovingPicture, Panels, compared, end_us, race
from ziolab.inference import Values
from ziolab.paths import Path, Span, timeline
from ziolab.studies import db2_striping as study
from ziolab.validation import calibration
from ziolab.validation.models import ScoredModel


def picture(
    scored: ScoredModel[db2.CommitTest] | None = None,
    write: Callable[[Values, int], Path] | None = None,
) -> MovingPicture:
    """A commit on one volume and on stripes, by a page's model and `write` or else the book's."""
    model = scored.model if scored else db2.library_model
    values = scored.fit.values if scored else study.refit(calibration("db2-striping"))

    def commit(pages: int, stripes: int) -> list[Span]:
        test = db2.CommitTest(pages=pages, stripes=stripes)
        named = {**values, **db2.plain_values(values, test)}
        spans = timeline(write(named, stripes) if write else db2.write(values, stripes), pages)
        written_us, commit_us = end_us(spans), model(values, test)["commit_us"]
        rest = Span("the rest of the commit", "rest", (), written_us, max(commit_us, written_us))
        return [*spans, rest]

    def scene(pages: int, stripes: int) -> tuple[Panels, str]:
        plain, spread = "One volume", f"{stripes} stripes"
        panels = {plain: commit(pages, 1), spread: commit(pages, stripes)}
        advice = (
            "Add pages until the storing, which overlaps, outweighs that."
            if end_us(panels[spread]) > end_us(panels[plain])
            else "Here the storing, which overlaps, outweighs that."
        )
        return panels, (
            f"The striped commit {compared(panels, plain, spread)}. Each stripe must wait for its "
            f"turn to start, and the write ends only when the last one does. {advice}"
        )

    controls = [
        Control(label="Pages in the commit", stops=(1, 4, 8, 16, 32, 48), start=8),
        Control(label="Stripes", stops=(2, 3, 4), start=db2.STRIPES),
    ]
    return race("Which commit ends first?", scene, controls, "Time (µs)")
