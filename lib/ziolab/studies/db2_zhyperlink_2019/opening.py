"""The moving picture that opens the chapter: what a processor does during one read."""

from itertools import accumulate

from ziolab.experiments import db2_zhyperlink_2019 as db2
from ziolab.figures.moving import Control, MovingPicture, Panels, race
from ziolab.paths import Span
from ziolab.studies.borrowed_machine import borrowed_values
from ziolab.studies.db2_zhyperlink_2019.predictions import Scored


def picture(scored: Scored | None = None) -> MovingPicture:
    """One read from the storage cache with each link, by a page's model or else by the book's."""
    model = scored.model if scored else db2.library_model
    values = scored.fit.values if scored else borrowed_values(db2.PARAMETERS)

    def scene(speed: float) -> tuple[Panels, str]:
        test = db2.ReadTest(pool_gb=db2.LARGE_POOL_GB, engine_speed=speed)
        extra_us, waking_us = model(values, test)["extra_cpu_us"], values["saved_cpu_us"] / speed
        start = ("starts the read", "host", values["read_cpu_us"] / speed)
        asleep = ("is free for other work", "free", values["zhpf_read_us"])
        panels = {
            "zHPF": _in_order(start, asleep, ("wakes the program", "link", waking_us)),
            "zHyperLink": _in_order(start, ("spins", "spin", max(waking_us + extra_us, 0))),
        }
        if extra_us > 0:
            return panels, (
                f"Spinning takes {extra_us:.0f} µs more CPU time than waking the program would. "
                "Slow the processor down: waking takes longer, but the spin does not."
            )
        return panels, (
            f"On this slow processor, waking the program takes so long that spinning saves "
            f"{abs(extra_us):.0f} µs of CPU time as well."
        )

    speed = Control(
        label="The processor's speed", stops=(0.1, 0.2, 0.35, 0.5, 0.75, 1), start=1, shown="{:.0%}"
    )
    return race("Sleep, or spin?", scene, [speed], "Time since the program asked for the data (µs)")


def _in_order(*steps: tuple[str, str, float]) -> list[Span]:
    ends_us = accumulate(lasts_us for *_, lasts_us in steps)
    return [
        Span(name, resource, ("processor",), end_us - lasts_us, end_us)
        for (name, resource, lasts_us), end_us in zip(steps, ends_us, strict=True)
    ]
