"""The changes that a site could make, with a specialist's cautions, a trial and a way back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ziolab.planning.eligibility import (
    RULES,
    Eligibility,
    Finding,
    eligibility,
    feature_finding,
    zhyperwrite_findings,
)
from ziolab.planning.site.ziips import logs_on_ziips
from ziolab.scenario import Scenario

_STRIPES = 4  # As in both of IBM's striping tests.
_MOSTLY_SYNC_PERCENT = 90


@dataclass(frozen=True)
class Proposal:
    """One change. `title` is an instruction, and `trial` says what to watch while trying it.

    `prerequisites` names what the site must have, beyond the facts that its scenario gives.
    `doubt` is a caution so grave that it goes with any recommendation of this change.
    """

    name: str
    title: str
    settings: Mapping[str, Any]
    eligibility: Eligibility
    cautions: tuple[str, ...]
    trial: str
    back_out: str
    prerequisites: str = field(default="", kw_only=True)
    doubt: str = field(default="", kw_only=True)


def proposals(today: Scenario) -> Iterator[Proposal]:
    """Everything not yet in use. None of them gives up a log copy or a synchronous mirror."""
    log = today.log
    yield _unstripe(today) if log.stripes > 1 else _stripe(today)
    if log.protocol == "ccw":
        yield _zhpf(today)
    # With zHyperLink, z/OS already writes to the secondary itself.
    implied = log.protocol == "zhyperlink" and today.mirror.is_synchronous
    if today.mirror.mode != "zhyperwrite" and not implied:
        yield _zhyperwrite(today)
    if log.protocol != "zhyperlink":
        yield (link := _zhyperlink(today))
        if log.stripes > 1 and link.eligibility.answer != "no":
            yield _unstripe_for_zhyperlink(today)
    elif log.zhyperlink_sync_percent is not None and (
        log.zhyperlink_sync_percent < _MOSTLY_SYNC_PERCENT
    ):
        yield _fewer_fallbacks(today)


def _judged(today: Scenario, settings: Mapping[str, Any], *own: Finding) -> Eligibility:
    """The option's own rules, and any doubt or bar that it brings upon what is already in use."""
    before = eligibility(today).findings
    after = [f for f in eligibility(today.changed(settings)).findings if f not in before]
    return Eligibility(tuple(dict.fromkeys((*own, *after))))


def _restripe(today: Scenario, name: str, title: str, stripes: int, *cautions: str) -> Proposal:
    settings = {"log.stripes": stripes}
    return Proposal(
        name,
        title,
        settings,
        _judged(today, settings, Finding("yes", RULES["stripes"], f"this would have {stripes}")),
        cautions,
        "Add a few active logs with the new layout, and compare write time and pages per write "
        "while they are current, at the online peak and in batch. Watch disconnect time in RMF.",
        "Keep the old log data sets until the trial ends, then take the new ones out of the ring "
        "once they are archived. Removing a log may need a restart.",
    )


def _stripe(today: Scenario) -> Proposal:
    caution = (
        "On a DS8800, stripes slowed small writes, and raised the highest log rate by only about a "
        "quarter (IBM, 2015)."
    )
    title = f"Stripe the log over {_STRIPES} volumes"
    doubt = "Db2's manual warns against striped active logs for disaster recovery."
    proposal = _restripe(today, "stripe", title, _STRIPES, caution)
    return replace(proposal, doubt=doubt) if today.log.product == "db2" else proposal


def _unstripe(today: Scenario) -> Proposal:
    cautions = [
        "Where logs share disks with data, a later IBM study (SG24-8404, 2017) found that "
        "stripes halved the wait, so unstriping may backfire."
    ]
    if today.log.product == "db2":
        cautions.append("In its favour, Db2's manual warns against stripes for disaster recovery.")
    return _restripe(today, "unstripe", "Unstripe the log", 1, *cautions)


def _zhpf(today: Scenario) -> Proposal:
    settings = {"log.protocol": "zhpf"}
    return Proposal(
        "zhpf",
        "Turn on zHPF",
        settings,
        _judged(today, settings, feature_finding(today, "zhpf", RULES["zhpf"])),
        (
            "The setting affects all eligible I/O, and not only the log's.",
            "The saving comes from SAS's reads. Channels that are busy with other work gain more.",
        ),
        "Compare connect time on the log volumes, and channel busy and zHPF rates, in RMF.",
        "Turn zHPF off again in z/OS. No data set changes.",
        prerequisites="It needs the storage system's zHPF feature, and ZHPF=YES in z/OS.",
    )


def _zhyperwrite(today: Scenario) -> Proposal:
    release = "MQ 9.1.2" if today.log.product == "mq" else "Db2 10"
    db2_test = (
        "This model is fitted to the one published Db2 test, which cut the log wait by 40% at "
        "a short distance (IBM Systems Magazine)."
    )
    return Proposal(
        "zhyperwrite",
        "Turn on zHyperWrite",
        {"mirror.mode": "zhyperwrite"},
        Eligibility(tuple(zhyperwrite_findings(today))),
        (
            "The host writes to the secondary itself, so its log I/Os at least double.",
            "The time that light takes to reach the mirror stays as it is.",
            *([db2_test] if today.log.product == "db2" else []),
        ),
        "Check that each log copy really uses it, since capable and enabled do not mean used. "
        "Compare write time, host channel load and the master address space's SRB time.",
        "Turn the setting off in Db2 or MQ. Writes return to Metro Mirror, and the mirror stays "
        "synchronous throughout.",
        prerequisites=f"It needs {release} or later, and channels from the host to the mirror.",
    )


def _zhyperlink(today: Scenario) -> Proposal:
    settings = {"log.protocol": "zhyperlink"}
    if today.log.product == "mq":
        release, software = "MQ 9.4", "IBM gives only a best case for MQ."
    else:
        release = "Db2 12"
        software = "Data sharing sites that replicate from the log need fix PH53641 first."
    return Proposal(
        "zhyperlink",
        "Turn on zHyperLink writes",
        settings,
        _judged(today, settings),
        (
            _spin_caution(today),
            "A write that cannot use the link falls back to zHPF. In one IBM example only 4% "
            "succeeded, which would leave almost no gain.",
            "z/OS may not be a z/VM guest, and Safeguarded Copy ruled zHyperLink out as of 2019. "
            f"{software}",
        ),
        "Read the share of synchronous writes in message IGW289I, and compare zIIP and general "
        "processor use at the peak.",
        "Turn zHyperLink off in Db2 or MQ. Writes go over FICON again, which stays connected.",
        prerequisites=(
            f"It needs {release} or later, ZHPF=YES in z/OS, zHyperLink adapters and cables, and "
            "an eligible storage class. Two switches are off by default, and must be on: "
            'ZHYPERLINK OPER=WRITE or OPER=ALL in z/OS, and "chzhyperlink -write enable" on the '
            "DS8000. A DS8882F has no zHyperLink."
        ),
    )


def _spin_caution(today: Scenario) -> str:
    if logs_on_ziips(today):
        where = "on a zIIP. With IIPHONORPRIORITY=NO it would be a general processor"
    elif today.log.product == "mq":
        where = (
            "on general processors, since MQ does not use zIIPs. That may raise software charges"
        )
    else:
        where = "on general processors here, not zIIPs. That may raise software charges"
    return f"The log writer spins during each write, for up to one engine, {where}."


def _unstripe_for_zhyperlink(today: Scenario) -> Proposal:
    first, second = _unstripe(today), _zhyperlink(today)
    settings = {**first.settings, **second.settings}
    return Proposal(
        "unstripe_zhyperlink",
        "Unstripe, then turn on zHyperLink writes",
        settings,
        _judged(today, settings),
        (first.cautions[0], *second.cautions),
        f"{first.trial} {second.trial}",
        f"{second.back_out} {first.back_out}",
        prerequisites=second.prerequisites,
    )


def _fewer_fallbacks(today: Scenario) -> Proposal:
    link = _zhyperlink(today)
    return Proposal(
        "fewer_fallbacks",
        "Find and remove the cause of zHyperLink's fall-backs",
        {"log.zhyperlink_sync_percent": None},
        eligibility(today),
        (
            "This is the gain if nearly every write succeeds, which may not be within reach.",
            _spin_caution(today),
        ),
        "IGW289I gives the reason for each kind of fall-back. Clear its counts after each fix.",
        link.back_out,
    )
