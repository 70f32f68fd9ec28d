"""Say whether a site has zIIPs enough, and if not, how many more it needs."""

from collections.abc import Iterator
from enum import unique

from ziolab.planning.site.matched import Outcome
from ziolab.planning.site.metrics import Metrics, estimates
from ziolab.planning.site.ziips import logs_on_ziips, target_percent
from ziolab.planning.wording import Note, NoteKind, counted
from ziolab.scenario import Scenario


@unique
class ZiipAdvice(NoteKind):
    """Whether the zIIPs have room."""

    ENOUGH = "Your {ziips:count zIIP} {verb} enough, at {busy_percent:.0f}% busy."
    ADD_TODAY = (
        "The zIIPs are {busy_percent:.0f}% busy. Add {more} to stay within {target:g}%{perhaps}."
    )
    ADD_FIRST = (
        "That would leave the zIIPs {busy_percent:.0f}% busy, so add {more} first to stay within "
        "{target:g}%{perhaps}."
    )
    SPIN_FILLS_THEM = (
        "The log writer would spin on zIIPs. {remedy} The waits shown leave out any queue for a "
        "processor."
    )


def is_over_target(scenario: Scenario, metrics: Metrics) -> bool:
    busy = metrics.get("ziip_busy_percent")
    return bool(busy and busy.value > target_percent(scenario))


def ziip_advice(scenario: Scenario, metrics: Metrics, *, of_a_change: bool = True) -> list[Note]:
    """Say in one note whether the site has zIIPs enough, or say nothing if they are not given."""
    busy, fewest = metrics.get("ziip_busy_percent"), metrics.get("ziips_for_target")
    ziips = scenario.cpu.ziips
    if not (busy and fewest and ziips):
        return []
    target = target_percent(scenario)
    if not is_over_target(scenario, metrics):
        verb = "is" if ziips == 1 else "are"
        return [ZiipAdvice.ENOUGH.note(ziips=ziips, verb=verb, busy_percent=busy.value)]
    more = "a zIIP" if fewest.value - ziips == 1 else counted(fewest.value - ziips, "zIIP")
    # A pool that is full today hides how much work is waiting for it.
    perhaps = ", and perhaps more" * (scenario.cpu.ziip_busy_percent == 100)
    kind = ZiipAdvice.ADD_FIRST if of_a_change else ZiipAdvice.ADD_TODAY
    return [kind.note(busy_percent=busy.value, more=more, target=target, perhaps=perhaps)]


def full_ziips(before: Outcome, scenario: Scenario, outcome: Outcome) -> Iterator[Note]:
    """Warn of a change whose spinning leaves the zIIPs too little room."""
    spins_more = outcome.samples["spin_engines"][0] > before.samples["spin_engines"][0]
    metrics = estimates(outcome.samples)
    if spins_more and logs_on_ziips(scenario) and is_over_target(scenario, metrics):
        for remedy in ziip_advice(scenario, metrics):
            yield ZiipAdvice.SPIN_FILLS_THEM.note(remedy=remedy)
