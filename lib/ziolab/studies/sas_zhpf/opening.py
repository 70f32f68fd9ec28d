"""The moving picture that opens the chapter: one read, under each protocol."""

from ziolab.experiments import sas_zhpf as sas
from ziolab.figures.moving import Control, MovingPicture, Panels, race
from ziolab.paths import Span
from ziolab.studies import sas_zhpf as study
from ziolab.validation import calibration

_PROCESSOR, _LINK = ("processor",), ("link",)


def picture(scored: study.Scored | None = None) -> MovingPicture:
    """The channel's work on one read, by a page's model or else by the book's."""
    model = scored.model if scored else sas.library_model
    values = (scored.fit if scored else study.fit(calibration("sas-zhpf"), draws=0)).values

    def demands_us(protocol: str, blocks: int, block_bytes: int) -> tuple[float, float]:
        load = sas.LoadTest(streams=1, blocks_per_io=blocks, block_bytes=block_bytes, channels=1)
        run = model(values, sas.LoadRun(protocol=protocol, load=load))
        gap_us = 1e6 / run["reads_per_s"]
        return run["processor_share"] * gap_us, run["link_share"] * gap_us  # The utilisation law

    def exchanges(protocol: str, blocks: int, block_bytes: int) -> list[Span]:
        busy_us, link_us = demands_us(protocol, blocks, block_bytes)
        further_us = demands_us(protocol, blocks + 1, block_bytes)[0] - busy_us
        command_us = min(max(further_us, 0), busy_us / blocks)
        command = [("handle a block's command", "channel processor", _PROCESSOR, command_us)]
        block = [("move a block", "link", _LINK, link_us / blocks)]
        steps = [("set up the read", "host", _PROCESSOR, busy_us - blocks * command_us)]
        steps += (
            (command + block) * blocks if protocol == "ccw" else command * blocks + block * blocks
        )
        spans: list[Span] = []
        for name, resource, lane, lasts_us in steps:
            start_us = spans[-1].end_us if spans else 0.0
            spans.append(Span(name, resource, lane, start_us, start_us + lasts_us))
        return spans

    def scene(blocks: int, block_bytes: int) -> tuple[Panels, str]:
        old_us, new_us = (demands_us(key, blocks, block_bytes)[0] for key in ("ccw", "zhpf"))
        panels = {
            "The old protocol, CCW": exchanges("ccw", blocks, block_bytes),
            "zHPF": exchanges("zhpf", blocks, block_bytes),
        }
        return panels, (
            f"The same data crosses the link. But the processor works for {old_us:.0f} µs with "
            f"the old protocol, which sends a command for each block, and for {new_us:.0f} µs with "
            "zHPF, which sends them all at once."
        )

    controls = [
        Control(label="Blocks in the read", stops=(1, 2, 3, 6, 10), start=3),
        Control(
            label="Size of a block",
            stops=(6144, sas.BLOCK_BYTES),
            start=sas.BLOCK_BYTES,
            shown=lambda size: f"{size // 1024} KiB",
        ),
    ]
    return race("Where does a read's time go?", scene, controls, "Time in the channel (µs)")
