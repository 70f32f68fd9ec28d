"""Choose among the options, and say why in a few sentences."""

import math
from collections.abc import Iterator, Sequence

from ziolab.planning.doubts import NEAR_CEILING_PERCENT
from ziolab.planning.metrics import Metrics
from ziolab.planning.predictions import Prediction
from ziolab.planning.weighing import WORTHWHILE_PERCENT, Option
from ziolab.planning.wording import figure
from ziolab.planning.ziip_pool import ziip_advice

_NOTICEABLE_ENGINES = 0.05
_SHORT_OF_ROOM_PERCENT = 75


def recommend(today: Prediction, options: Sequence[Option]) -> tuple[str | None, str]:
    """Return the name of the option to try, if there is one, and the advice in words."""
    if today.conflicts:
        first = today.conflicts[0]
        return None, (
            f"Check {first.subject}. Nothing is recommended until the inputs agree. {first.detail}"
        )
    if today.saturated:
        return _relieve(today, options)
    ranked = sorted((o for o in options if o.gain_percent), key=lambda o: -o.gain_percent)
    best = next((option for option in ranked if option.eligible == "yes"), None)
    chosen = best if best and not _is_too_small(today, best) else None
    if chosen:
        sentences = [f"{chosen.title}, after a trial.", *_benefit(today, chosen)]
    else:
        sentences = ["Change nothing yet.", _why_not(today, best), _limit(today)]
    to_beat = (chosen.gain_percent if chosen else 0) + WORTHWHILE_PERCENT
    first_choice = ranked[0] if ranked else None
    if (
        first_choice
        and first_choice.gain_percent >= to_beat
        and not _is_too_small(today, first_choice)
    ):
        sentences.append(
            f'Find out whether "{first_choice.title}" is allowed: it would cut the commit wait by '
            f"about {first_choice.gain_percent:.0f}%."
        )
        sentences.append(first_choice.published_gain)
    return (chosen.name if chosen else None), " ".join(filter(None, dict.fromkeys(sentences)))


def _transaction_percent(option: Option) -> float | None:
    change = (option.changes or {}).get("transaction_percent")
    return -change.value if change else None


def _used_percent(metrics: Metrics | None) -> float:
    used = (metrics or {}).get("ceiling_used_percent")
    return used.value if used else math.inf


def _makes_needed_room(today: Prediction, option: Option) -> bool:
    """Whether an open load is near the ceiling, and the option would raise that ceiling."""
    before, after = _used_percent(today.metrics), _used_percent(option.metrics)
    is_short = today.scenario.workload.commits_per_s and before > _SHORT_OF_ROOM_PERCENT
    return bool(is_short and after < before - WORTHWHILE_PERCENT)


def _is_too_small(today: Prediction, option: Option) -> bool:
    percent = _transaction_percent(option)
    is_small = percent is not None and percent < WORTHWHILE_PERCENT
    return is_small and not _makes_needed_room(today, option)


def _why_not(today: Prediction, best: Option | None) -> str:
    if not best:
        return "No option is both known to be eligible and clearly better."
    tenths = math.floor(10 * (_transaction_percent(best) or 0))  # So that 4.96 is not shown as 5.0.
    minutes = [(metrics or {}).get("job_minutes") for metrics in (today.metrics, best.metrics)]
    job = ""
    if today.scenario.workload.threads and minutes[0] and minutes[1]:
        saved = figure(minutes[0].value - minutes[1].value, 2)
        job = f" It would save the job about {saved} minutes."
    return (
        f'The best option, "{best.title}", would cut the commit wait by {best.gain_percent:.0f}%. '
        f"That is only {tenths / 10:.1f}% of a transaction, which is too small to "
        f"be worth a change.{job}"
    )


def _limit(today: Prediction) -> str:
    used = today.metrics["ceiling_used_percent"]
    is_near = used and used.value > NEAR_CEILING_PERCENT
    return f"The log is near its ceiling, and the limit is the {today.bottleneck}." * bool(is_near)


def _benefit(today: Prediction, option: Option) -> Iterator[str]:
    changes, metrics = option.changes or {}, option.metrics or {}
    wait = changes["commit_wait_percent"]
    assert wait
    text = f"The commit wait should fall by {-wait.value:.0f}% "
    text += f"({-wait.high:.0f}% to {-wait.low:.0f}%)"
    for name, noun, unit in (
        ("job_minutes" if today.scenario.workload.threads else "", "the job", "minutes"),
        ("transaction_ms", "a transaction", "ms"),
    ):
        if (before := today.metrics.get(name)) and (after := metrics.get(name)):
            text += f", and {noun} from {figure(before.value, 3)} to about "
            text += f"{figure(after.value, 3)} {unit}"
            break
    else:
        if (rate := changes["commits_percent"]) and rate.value >= 1:
            text += f", for {rate.value:.0f}% more commits a second"
    yield f"{text}."
    yield option.published_gain
    if _makes_needed_room(today, option):
        used = (f"{_used_percent(each):.0f}%" for each in (today.metrics, option.metrics))
        yield f"The share of the ceiling in use should fall from {' to '.join(used)}."
    yield option.doubt
    for name, engine in (("ziip", "zIIP"), ("general", "general processor")):
        if (extra := changes[f"extra_{name}_engines"]) and extra.value >= _NOTICEABLE_ENGINES:
            engines = f"of a {engine}" if extra.value < 1 else f"{engine}s"
            yield f"It costs about {extra.value:.2f} {engines}."
            yield ziip_advice(today.scenario, metrics) * (name == "ziip")


def _relieve(today: Prediction, options: Sequence[Option]) -> tuple[str | None, str]:
    text = f"The log is saturated, and the limit is the {today.bottleneck}."
    coping = [option for option in options if option.eligible == "yes" and not option.saturated]
    if not coping:
        return None, (
            f"{text} No option that is known to be eligible carries this load: log less, "
            "or divide the work between more logs and storage systems."
        )
    best = min(coping, key=lambda option: _used_percent(option.metrics))
    text += (
        f" {best.title}, after a trial: the load would be about "
        f"{_used_percent(best.metrics):.0f}% of the new ceiling."
    )
    return best.name, " ".join(filter(None, (text, best.published_ceiling, best.doubt)))
