"""List what an answer assumes, what it borrows, and where it goes beyond the evidence."""

from collections.abc import Iterator

from ziolab.model import load_part
from ziolab.planning.draws import new_machine_log_error
from ziolab.planning.matched_site import Site
from ziolab.planning.targets import TIMES
from ziolab.planning.wording import PROTOCOLS, counted
from ziolab.scenario import Scenario, load_equipment

_MQ_TEST_THREADS = 3
NOT_MATCHED = (
    "No time of yours was matched, so every time is that of a quiet laboratory. Ranges allow for "
    "as much difference as published tests show, and a busy site may be slower."
)


def assumptions(site: Site, *scenarios: Scenario) -> list[str]:
    """Say which figures rest on values that nobody measured, for today and the other scenarios."""
    every = (site.scenario, *scenarios)
    assumed = dict.fromkeys(line for each in every for line in _assumed(site, each))
    untested = dict.fromkeys(case for each in every for case in _unmeasured(each))
    outside = f"Outside what the model was tested on: {'; '.join(untested)}."
    return [*assumed, *[outside] * bool(untested)]


def _unmeasured(scenario: Scenario) -> Iterator[str]:
    log, work = scenario.log, scenario.workload
    equipment, is_mq = load_equipment(scenario.hardware), log.product == "mq"
    title, measured = equipment.storage.title, equipment.storage.measured
    is_timed = "write times" in measured and not equipment.own
    stripes = "an unstriped log" if log.stripes == 1 else f"{log.stripes} stripes"
    cases = {
        "any distance to the mirror on z/OS": scenario.mirror.waited_km > 0,
        "a host far from its storage": (log.host_to_storage_m or 0) >= 1000,
        f"write times on {equipment.name if equipment.own else f'a {title}'}": not is_timed,
        f"{load_part(log.product).title} on a {title}": is_timed and log.product not in measured,
        f"a mirrored {title}": is_timed
        and scenario.mirror.is_synchronous
        and "mirror" not in measured,
        f"log writes with {PROTOCOLS[log.protocol]} on a {title}": is_timed
        and log.protocol not in (*measured, "zhyperlink"),
        "an asynchronous mirror": scenario.mirror.mode in ("global_mirror", "xrc"),
        f"{stripes} on this storage": is_timed and f"{log.stripes} stripes" not in measured,
        "the time of a zHyperLink write": log.protocol == "zhyperlink",
        "MQ under any load but a few put-and-get tasks": is_mq
        and not (work.message_kib and work.threads == _MQ_TEST_THREADS and not work.think_time_ms),
        "several forces for one commit": work.forces_per_commit > 1,
        "compressed archives, but for a few gains that the model understates": bool(
            log.archives and log.archive_compression_percent
        ),
    }
    return (case for case, applies in cases.items() if applies)


def _assumed(site: Site, scenario: Scenario) -> Iterator[str]:
    log = scenario.log
    if not site.targets.keys() & set(TIMES):
        yield NOT_MATCHED
    elif site.best.slowness > 1:
        yield "Your extra time may lie in the storage, the mirror or the host; ranges cover each."
    if scenario.hardware != site.scenario.hardware:
        yield (
            "The new machine is taken to be as much slower or faster than its preset as yours is, "
            "unless a hardware file gives its times. Ranges cover its being just as the preset "
            f"says, and a further error of about {new_machine_log_error():.0%}, which is what the "
            "model made on publications that it had not seen."
        )
    thinks = (each.workload.think_time_ms or 0 for each in (site.scenario, scenario))
    if scenario.measured.transaction_ms and scenario.workload.threads and len(set(thinks)) > 1:
        yield "A change of think time is taken to be idle time, which is no part of a transaction."
    notes = (*load_equipment(scenario.hardware).borrowings, load_part(log.product).note)
    yield from filter(None, notes)
    yield "The ceiling assumes that the log has the channels and the write cache to itself."
    if log.product == "db2" and log.members == 1:
        yield (
            "In a data sharing group, this is one member's log and workload. The loads on the "
            "channels and the zIIPs add up over the members on an LPAR (log.members)."
        )
    yield from _of_distance(scenario)
    if log.protocol == "ccw":
        yield "CCW's extra time for a write was measured only for reads."
    if log.protocol == "zhyperlink":
        share = ", and so is a success rate of 80% or more" * (log.zhyperlink_sync_percent is None)
        yield (
            "zHyperLink's write time is inferred from three published gains. "
            f"Its CPU saving is assumed{share}."
        )
        if scenario.cpu.ziips:
            yield "zIIP queueing treats the spin as random work, which errs on the high side."
    if scenario.workload.forces_per_commit > 1:
        yield "A commit's forces share its log equally, and wait independently."
    if scenario.workload.commits and scenario.workload.threads != 1:
        yield "The job's log wait is the total for all its threads, which wait side by side."


def _of_distance(scenario: Scenario) -> Iterator[str]:
    if not scenario.mirror.waited_km:
        return
    if trips := scenario.mirror.round_trips:
        yield (
            f"Each write makes {counted(trips, 'round trip')} to the mirror, at 10 µs a km each. "
            "In tests on other platforms, busy logs lost more to distance than their round trips "
            "explain."
        )
    else:
        yield (
            "Each write makes one round trip to the mirror, at 10 µs a km. Ranges also cover two, "
            "unless your measurements rule that out. If you know which, say so "
            "(mirror.round_trips)."
        )
    yield (
        "Ranges allow the fibre's detours, switches and amplifiers to add up to half as much again "
        "to the distance. That allowance is our judgement."
    )
