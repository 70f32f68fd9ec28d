"""The moving picture that opens the chapter: a processor that sleeps, and one that spins."""

from collections.abc import Callable

from ziolab.experiments import db2_zhyperlink_2021 as db2
from ziolab.experiments import zhyperlink
from ziolab.figures.moving import MovingPicture, Panels, compared, end_us, pages_control, race
from ziolab.inference import Values
from ziolab.paths import LogLayout, Path, Span, log_write, timeline
from ziolab.studies.borrowed_machine import borrowed_values
from ziolab.studies.db2_zhyperlink_2021.predictions import Scored

_PROCESSOR = ("spin",)


def picture(
    scored: Scored | None = None, write: Callable[[Values, LogLayout], Path] | None = None
) -> MovingPicture:
    """A write to both copies of the log, by a page's values and `write`, or else by the book's."""
    values = scored.fit.values if scored else borrowed_values(db2.PARAMETERS)

    def stages(layout: LogLayout, pages: int) -> list[Span]:
        named = {**values, **db2.plain_values(values, db2.InsertTest(layout=layout))}
        storage = zhyperlink.machine(values).storage
        spans = timeline(write(named, layout) if write else log_write(layout, storage), pages)
        if not any(span.resource == "spin" for span in spans):
            starts = [span.end_us for span in spans if span.resource == "host"]
            free_us = max(starts, default=0.0), end_us(spans)
            spans.append(Span("free for other work", "free", _PROCESSOR, *free_us))
        return spans

    def scene(pages: int) -> tuple[Panels, str]:
        panels = {
            "zHPF": stages(zhyperlink.ZHPF, pages),
            "zHyperLink, copies together": stages(zhyperlink.ZHYPERLINK, pages),
            "zHyperLink, copies in turn": stages(zhyperlink.ZHYPERLINK_IN_TURN, pages),
        }
        usual, together, _ = panels
        return panels, (
            f"With the copies together, zHyperLink {compared(panels, usual, together)} than the "
            "usual protocol, zHPF. Now watch the processor. zHPF leaves it free for other work, "
            f"but zHyperLink keeps it spinning for all {end_us(panels[together]):.0f} µs."
        )

    return race("Sleep, or spin?", scene, [pages_control((1, 2, 4, 8, 16, 24), start=1)])
