"""Choose among the options, and say why in a few sentences."""

import math
from collections.abc import Iterator, Sequence
from enum import unique

from ziolab.inference import Estimate
from ziolab.planning.advice.weighing import WORTHWHILE_PERCENT, Option
from ziolab.planning.advice.ziips import ziip_advice
from ziolab.planning.notes.warnings import NEAR_CEILING_PERCENT, of_conflicts
from ziolab.planning.site.metrics import Metrics
from ziolab.planning.site.questions import PlanQuestion
from ziolab.planning.wording import Note, NoteKind, distinct

_NOTICEABLE_ENGINES = 0.05
_SHORT_OF_ROOM_PERCENT = 75
_WAIT_FALLS = "The commit wait should fall by {cut.value:.0f}% ({cut.low:.0f}% to {cut.high:.0f}%)"


@unique
class Advice(NoteKind):
    """The sentences of a recommendation."""

    CHECK_THE_INPUTS = "Check {conflict.subject}. Nothing is recommended until the inputs agree."
    TRY = "{title}, after a trial."
    CHANGE_NOTHING = "Change nothing yet."
    NOTHING_BETTER = "No option is both known to be eligible and clearly better."
    TOO_SMALL = (
        'The best option, "{title}", would cut the commit wait by {gain_percent:.0f}%. That is '
        "only {transaction_percent:.1f}% of a transaction, which is too small to be worth a change."
    )
    JOB_WOULD_SAVE = "It would save the job about {minutes:figure 2} minutes."
    NEAR_THE_CEILING = "The log is near its ceiling, and the limit is the {bottleneck}."
    FIND_OUT = (
        'Find out whether "{title}" is allowed: it would cut the commit wait by about '
        "{gain_percent:.0f}%."
    )
    WAIT_FALLS = _WAIT_FALLS + "."
    WAIT_AND_TIME_FALL = (
        _WAIT_FALLS + ", and {noun} from {before:figure 3} to about {after:figure 3} {unit}."
    )
    WAIT_FALLS_AND_RATE_RISES = _WAIT_FALLS + ", for {rise_percent:.0f}% more commits a second."
    MAKES_ROOM = "The share of the ceiling in use should fall from {before:.0f}% to {after:.0f}%."
    DOUBT = "{doubt}"
    ZIIP_COST = "It costs about {engines:.2f} {of_ziips}."
    GENERAL_COST = "It costs about {engines:.2f} {of_processors}."
    SATURATED = "The log is saturated, and the limit is the {bottleneck}."
    NO_RELIEF = (
        "No option that is known to be eligible can be relied on to carry this load: log less, or "
        "divide the work between more logs and storage systems."
    )
    RELIEF = (
        "{title}, after a trial: the load would be about {used.value:.0f}% of the new ceiling "
        "({used.low:.0f}% to {used.high:.0f}%)."
    )


def recommend(today: PlanQuestion, options: Sequence[Option]) -> tuple[str | None, list[Note]]:
    """Return the name of the option to try, if there is one, and the advice."""
    if first := today.conflicts[:1]:
        return None, [Advice.CHECK_THE_INPUTS.note(conflict=first[0]), *of_conflicts(first)]
    if today.outcome.saturated:
        return _relieve(today, options)
    ranked = sorted((o for o in options if o.gain_percent), key=lambda o: -o.gain_percent)
    best = next((option for option in ranked if option.eligible == "yes"), None)
    chosen = best if best and not _is_too_small(today, best) else None
    if chosen:
        advice = [Advice.TRY.note(title=chosen.title), *_benefit(today, chosen)]
    else:
        advice = [Advice.CHANGE_NOTHING.note(), *_why_not(today, best)]
    to_beat = (chosen.gain_percent if chosen else 0) + WORTHWHILE_PERCENT
    for top in ranked[:1]:
        if top.gain_percent >= to_beat and not _is_too_small(today, top):
            advice.append(Advice.FIND_OUT.note(title=top.title, gain_percent=top.gain_percent))
    return (chosen.name if chosen else None), distinct(advice)


def _transaction_percent(option: Option) -> float | None:
    change = (option.changes or {}).get("transaction_percent")
    return -change.value if change else None


def _used_percent(metrics: Metrics | None) -> float:
    used = (metrics or {}).get("ceiling_used_percent")
    return used.value if used else math.inf


def _raises_ceiling(option: Option) -> bool:
    """Whether the whole range of the option's change to the ceiling is a rise."""
    change = (option.changes or {}).get("ceiling_percent")
    return bool(change and change.low > 0)


def _makes_needed_room(today: PlanQuestion, option: Option) -> bool:
    """Whether an open load is near the ceiling, and the option would raise that ceiling."""
    before, after = _used_percent(today.metrics), _used_percent(option.metrics)
    is_short = today.scenario.workload.commits_per_s and before > _SHORT_OF_ROOM_PERCENT
    return bool(is_short and after < before - WORTHWHILE_PERCENT and _raises_ceiling(option))


def _is_too_small(today: PlanQuestion, option: Option) -> bool:
    percent = _transaction_percent(option)
    # Time in which a thread may have been idle is no reason to turn an option down.
    least_percent = WORTHWHILE_PERCENT * today.reported.working_share
    is_small = percent is not None and percent < least_percent
    return is_small and not _makes_needed_room(today, option)


def _why_not(today: PlanQuestion, best: Option | None) -> Iterator[Note]:
    if best:
        # Rounded down, so that 4.96 is not shown as 5.0.
        percent = math.floor(10 * (_transaction_percent(best) or 0)) / 10
        yield Advice.TOO_SMALL.note(
            title=best.title, gain_percent=best.gain_percent, transaction_percent=percent
        )
        before, after = ((each or {}).get("job_minutes") for each in (today.metrics, best.metrics))
        if today.scenario.workload.threads and before and after:
            yield Advice.JOB_WOULD_SAVE.note(minutes=before.value - after.value)
    else:
        yield Advice.NOTHING_BETTER.note()
    used = today.metrics["ceiling_used_percent"]
    if used and used.value > NEAR_CEILING_PERCENT:
        yield Advice.NEAR_THE_CEILING.note(bottleneck=today.outcome.bottleneck)


def _benefit(today: PlanQuestion, option: Option) -> Iterator[Note]:
    changes, metrics = option.changes or {}, option.metrics or {}
    yield _fall_in_wait(today, metrics, changes)
    if _makes_needed_room(today, option):
        before, after = _used_percent(today.metrics), _used_percent(metrics)
        yield Advice.MAKES_ROOM.note(before=before, after=after)
    yield from _doubt(option)
    if (extra := changes["extra_ziip_engines"]) and extra.value >= _NOTICEABLE_ENGINES:
        yield Advice.ZIIP_COST.note(engines=extra.value, of_ziips=_of("zIIP", extra.value))
        yield from ziip_advice(today.scenario, metrics)
    if (extra := changes["extra_general_engines"]) and extra.value >= _NOTICEABLE_ENGINES:
        processors = _of("general processor", extra.value)
        yield Advice.GENERAL_COST.note(engines=extra.value, of_processors=processors)


def _of(engine: str, count: float) -> str:
    return f"of a {engine}" if count < 1 else f"{engine}s"


def _doubt(option: Option) -> list[Note]:
    return [Advice.DOUBT.note(doubt=option.doubt)] if option.doubt else []


def _fall_in_wait(today: PlanQuestion, metrics: Metrics, changes: Metrics) -> Note:
    wait = changes["commit_wait_percent"]
    assert wait
    cut = Estimate(-wait.value, -wait.high, -wait.low)
    for name, noun, unit in (
        ("job_minutes" if today.scenario.workload.threads else "", "the job", "minutes"),
        ("transaction_ms", "a transaction", "ms"),
    ):
        if (before := today.metrics.get(name)) and (after := metrics.get(name)):
            return Advice.WAIT_AND_TIME_FALL.note(
                cut=cut, noun=noun, before=before.value, after=after.value, unit=unit
            )
    if (rate := changes["commits_percent"]) and rate.value >= 1:
        return Advice.WAIT_FALLS_AND_RATE_RISES.note(cut=cut, rise_percent=rate.value)
    return Advice.WAIT_FALLS.note(cut=cut)


def _relieve(today: PlanQuestion, options: Sequence[Option]) -> tuple[str | None, list[Note]]:
    saturated = Advice.SATURATED.note(bottleneck=today.outcome.bottleneck)
    coping = [o for o in options if o.eligible == "yes" and not o.saturated and _raises_ceiling(o)]
    if not coping:
        return None, [saturated, Advice.NO_RELIEF.note()]
    best = min(coping, key=lambda option: _used_percent(option.metrics))
    relief = Advice.RELIEF.note(title=best.title, used=(best.metrics or {})["ceiling_used_percent"])
    return best.name, [saturated, relief, *_doubt(best)]
