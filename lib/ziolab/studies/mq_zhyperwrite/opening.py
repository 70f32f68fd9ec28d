"""The moving picture that opens the chapter: the mirror in turn, and at once."""

from collections.abc import Callable

from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.figures.moving import Control, MovingPicture, Panels, compared, pages_control, race
from ziolab.inference import Values
from ziolab.paths import Path, Span, log_write, timeline
from ziolab.studies.mq_zhyperwrite.side_fits import stored_fit
from ziolab.validation.models import ScoredModel


def picture(
    scored: ScoredModel[mq.ChartTest] | None = None,
    write: Callable[[Values, mq.ChartTest], Path] | None = None,
) -> MovingPicture:
    """A mirrored write, by a page's fit and its `write`, or else by the book's."""
    values = (scored.fit if scored else stored_fit()).values

    def stages(test: mq.ChartTest, pages: int) -> list[Span]:
        named = {**values, **mq.plain_values(values, test)}
        path = write(named, test) if write else log_write(test.layout, mq.machine(values).storage)
        return [_on_its_side(span) for span in timeline(path, pages)]

    def scene(pages: int, km: float) -> tuple[Panels, str]:
        in_turn, at_once = "In turn (Metro Mirror)", "At once (zHyperWrite)"
        tests = {
            in_turn: mq.ChartTest(message_kib=2, mirror="metro_mirror", distance_km=km),
            at_once: mq.ChartTest(message_kib=2, mirror="zhyperwrite", distance_km=km),
        }
        panels = {title: stages(test, pages) for title, test in tests.items()}
        return panels, (
            f"zHyperWrite {compared(panels, in_turn, at_once)}. It saves the copy from one storage "
            "system to the other. But it must send every page twice, and still cross the distance, "
            "so its lead shrinks as you move either slider to the right."
        )

    controls = [
        pages_control((1, 2, 8, 32, 64, 128), start=2),
        Control(label="Distance", stops=(0, 5, 10, 25, 50, 100), start=0, shown="{} km"),
    ]
    return race("How long does a mirrored write take?", scene, controls)


def _on_its_side(span: Span) -> Span:
    """Give each storage system one row, on which its stripes lie over each other."""
    is_far = "secondary" in span.lane or span.resource in ("mirror link", "fibre", "secondary")
    lane = ("secondary" if is_far else "primary",)
    return Span(span.name, span.resource, lane, span.start_us, span.end_us)
