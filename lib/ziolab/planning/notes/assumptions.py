"""List what an answer assumes, what it borrows, and where it goes beyond the evidence."""

from collections.abc import Iterator
from enum import unique

from ziolab.model import load_part
from ziolab.model.change_errors import load_change_errors
from ziolab.planning.site.matched import Site
from ziolab.planning.targets import TIMES
from ziolab.planning.wording import PROTOCOLS, Note, NoteKind, distinct
from ziolab.scenario import Scenario, load_equipment

_MQ_TEST_THREADS = 3


@unique
class Assumption(NoteKind):
    """What an answer takes for granted."""

    NOT_MATCHED = (
        "No time of yours was matched, so every time is that of a quiet laboratory. Ranges allow "
        "for as much difference as published tests show, and a busy site may be slower."
    )
    PLACE_OF_SLOWNESS = (
        "Your extra time may lie in the storage, the mirror or the host; ranges cover each."
    )
    NEW_MACHINE = (
        "The new machine is taken to be as much slower or faster than its preset as yours is, "
        "unless a hardware file gives its times. Ranges cover its being just as the preset says, "
        "and a further error of about {error:.0%}, which is what the model made on publications "
        "that it had not seen."
    )
    IDLE_THINK_TIME = (
        "A change of think time is taken to be idle time, which is no part of a transaction."
    )
    BORROWED = "{what}"
    NO_OTHER_WORK = (
        "The ceiling assumes that the log has the channels and the write cache to itself."
    )
    SHARED_CACHE = (
        "The {logs} logs are taken to share one storage system, and so one write cache, which has "
        "no other work. If each has a storage system of its own, say so (log.own_cache)."
    )
    ONE_MEMBER = (
        "In a data sharing group, this is one member's log and workload. The loads on the "
        "channels and the zIIPs add up over the members on an LPAR (log.members)."
    )
    STATED_ROUND_TRIPS = (
        "Each write makes {trips:count round trip} to the mirror, at 10 µs a km each."
    )
    ONE_ROUND_TRIP = (
        "Each write makes one round trip to the mirror, at 10 µs a km. Ranges also cover two, "
        "unless your measurements rule that out. If you know which, say so (mirror.round_trips)."
    )
    DETOURS = (
        "Ranges allow the fibre's detours, switches and amplifiers to add up to half as much again "
        "to the distance. That allowance is our judgement."
    )
    CCW_FROM_READS = "CCW's extra time for a write was measured only for reads."
    ZHYPERLINK_TIME = (
        "zHyperLink's write time is inferred from one published gain. Its CPU saving is assumed."
    )
    ZHYPERLINK_TIME_AND_SHARE = (
        "zHyperLink's write time is inferred from one published gain. Its CPU saving is "
        "assumed, and so is a success rate of 80% or more."
    )
    RANDOM_SPIN = "zIIP queueing treats the spin as random work, which errs on the high side."
    EQUAL_FORCES = "A commit's forces share its log equally, and wait independently."
    WAITS_OF_ALL_THREADS = (
        "The job's log wait is the total for all its threads, which wait side by side."
    )
    UNTESTED = "Outside what the model was tested on: {cases}."


def assumptions(site: Site, *scenarios: Scenario) -> list[Note]:
    """Say which figures rest on values that nobody measured, for today and the other scenarios."""
    every = (site.scenario, *scenarios)
    assumed = distinct(note for each in every for note in _assumed(site, each))
    if untested := dict.fromkeys(case for each in every for case in _unmeasured(each)):
        assumed.append(Assumption.UNTESTED.note(cases="; ".join(untested)))
    return assumed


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
    }
    return (case for case, applies in cases.items() if applies)


def _assumed(site: Site, scenario: Scenario) -> Iterator[Note]:
    log = scenario.log
    if not site.targets.keys() & set(TIMES):
        yield Assumption.NOT_MATCHED.note()
    elif site.best.slowness > 1:
        yield Assumption.PLACE_OF_SLOWNESS.note()
    if scenario.hardware != site.scenario.hardware:
        yield Assumption.NEW_MACHINE.note(error=load_change_errors().sizes["machine"])
    thinks = (each.workload.think_time_ms or 0 for each in (site.scenario, scenario))
    if scenario.measured.transaction_ms and scenario.workload.threads and len(set(thinks)) > 1:
        yield Assumption.IDLE_THINK_TIME.note()
    borrowings = (*load_equipment(scenario.hardware).borrowings, load_part(log.product).note)
    yield from (Assumption.BORROWED.note(what=each) for each in borrowings if each)
    if (logs := max(log.members, site.counts.neighbours + 1)) > 1 and not log.own_cache:
        yield Assumption.SHARED_CACHE.note(logs=logs)
    else:
        yield Assumption.NO_OTHER_WORK.note()
    if log.product == "db2" and log.members == 1:
        yield Assumption.ONE_MEMBER.note()
    if scenario.mirror.waited_km:
        if trips := scenario.mirror.round_trips:
            yield Assumption.STATED_ROUND_TRIPS.note(trips=trips)
        else:
            yield Assumption.ONE_ROUND_TRIP.note()
        yield Assumption.DETOURS.note()
    if log.protocol == "ccw":
        yield Assumption.CCW_FROM_READS.note()
    if log.protocol == "zhyperlink":
        if log.zhyperlink_sync_percent is None:
            yield Assumption.ZHYPERLINK_TIME_AND_SHARE.note()
        else:
            yield Assumption.ZHYPERLINK_TIME.note()
        if scenario.cpu.ziips:
            yield Assumption.RANDOM_SPIN.note()
    if scenario.workload.forces_per_commit > 1:
        yield Assumption.EQUAL_FORCES.note()
    if scenario.workload.commits and scenario.workload.threads != 1:
        yield Assumption.WAITS_OF_ALL_THREADS.note()
