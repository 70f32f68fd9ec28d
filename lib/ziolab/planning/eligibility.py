"""Whether a site may use a technique at all: yes, no or unknown, by dated and sourced rules."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ziolab.paths.layout import ZHYPERLINK_REACH_KM
from ziolab.planning.wording import MIRRORS
from ziolab.scenario import Scenario, load_equipment

Answer = Literal["yes", "no", "unknown"]


@dataclass(frozen=True)
class Rule:
    """`date` is that of the rule where its source gives one, and otherwise that of the source.

    If the text opens with the name of one of a plan's options, `about` is that option.
    """

    text: str
    date: str
    source: str
    url: str
    about: str = ""


_WRITE_SUPPORT = "IBM Z Hot Topics", "https://zos-hot-topics.com/2021/zhyperlink-write-support/"
_FASTER_LOGS = "IBM Z Hot Topics", "https://zos-hot-topics.com/2021/faster-db2-active-log-writes"
_LIGHTNING = (
    "Planet Mainframe",
    "https://planetmainframe.com/2019/08/"
    "lightning-fast-i-o-via-zhyperlink-and-db2-for-z-os-exploitation-part-2/",
)
RULES = {
    "link_hardware": Rule(
        "zHyperLink needs a z14 and a DS8880, or later models",
        "2021",
        *_FASTER_LOGS,
        about="zhyperlink",
    ),
    "link_reach": Rule(
        "The primary and any Metro Mirror secondary must be within 150 m of the host",
        "2021",
        *_WRITE_SUPPORT,
    ),
    "link_mirror": Rule(
        "Under Metro Mirror, zHyperLink writes through zHyperWrite, and so needs HyperSwap",
        "2019",
        *_LIGHTNING,
    ),
    "link_asynchronous": Rule(
        "zHyperLink writes are allowed with Global Mirror, but not with XRC",
        "2020",
        *_FASTER_LOGS,
        about="zhyperlink",
    ),
    "link_stripes": Rule(
        "zHyperLink can write data sets that span volumes, but stripes are not mentioned",
        "2022",
        "IBM APAR OA59611, in What's New in z/OS V2.5",
        "https://github.com/IBM/IBM-Z-zOS",
        about="zhyperlink",
    ),
    "write_hardware": Rule(
        "zHyperWrite needs a DS8870 with firmware 7.4, or later",
        "2014",
        "IBM Systems Magazine",
        "http://ibmsystemsmag.com/mainframe/administrator/db2/zhyperwrite-zip/",
        about="zhyperwrite",
    ),
    "write_mirror": Rule(
        "zHyperWrite needs Metro Mirror, managed by HyperSwap",
        "2019",
        "IBM's MQ zHyperWrite report",
        "https://github.com/ibm-messaging/mqperf",
        about="zhyperwrite",
    ),
    "mirror_reach": Rule(
        "Metro Mirror reaches 300 km",
        "release 10.0",
        "IBM's DS8000 manual",
        "https://www.ibm.com/docs/en/ds8000-10th-generation/10.0?topic=copy-metro-mirror",
    ),
    "zhpf": Rule(
        "zHPF handles writes of many tracks from the z196 onwards",
        "2016",
        "IBM z13s Technical Guide",
        "https://manualshive.com/ru/manual/ibm/z13s/2037968?page=292",
        about="zhpf",
    ),
    "stripes": Rule(
        "A log is a VSAM data set, which may have 1 to 16 stripes",
        "2014",
        "z/OS DFSMS Using Data Sets",
        "https://www.ibm.com/support/knowledgecenter/SSLTBW_2.1.0/com.ibm.zos.v2r1.idad400/d4251.htm",
    ),
}
_METRO_MIRROR_REACH_KM = 300


@dataclass(frozen=True)
class Finding:
    """One rule, applied to one fact of a scenario."""

    answer: Answer
    rule: Rule
    fact: str

    @property
    def brief(self) -> str:
        return f"{self.rule.text} ({self.rule.source}, {self.rule.date}); {self.fact}."

    def __str__(self) -> str:
        return f"{self.brief} {self.rule.url}"


@dataclass(frozen=True)
class Eligibility:
    """Every rule that applies. One no decides, and failing that one unknown."""

    findings: tuple[Finding, ...]

    @property
    def answer(self) -> Answer:
        answers = {finding.answer for finding in self.findings}
        return "no" if "no" in answers else "unknown" if "unknown" in answers else "yes"

    @property
    def deciding(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.answer == self.answer)


def eligibility(scenario: Scenario) -> Eligibility:
    """Whether everything that the scenario uses is allowed."""
    findings = [*_zhyperlink(scenario)] if scenario.log.protocol == "zhyperlink" else []
    zhpf = feature_finding(scenario, "zhpf", RULES["zhpf"])
    if scenario.log.protocol == "zhpf" and zhpf.answer == "no":
        findings.append(zhpf)
    if scenario.mirror.mode == "zhyperwrite":
        findings += zhyperwrite_findings(scenario)
    if (km := scenario.mirror.waited_km) > _METRO_MIRROR_REACH_KM:
        findings.append(Finding("no", RULES["mirror_reach"], f"the mirror is {km:g} km away"))
    return Eligibility(tuple(dict.fromkeys(findings)))


def require_eligible(scenario: Scenario) -> None:
    """Refuse a scenario whose answer is no."""
    found = eligibility(scenario)
    if found.answer == "no":
        reasons = " ".join(map(str, found.deciding))
        raise ValueError(f"this set-up is not possible, so change the scenario. {reasons}")


def feature_finding(scenario: Scenario, feature: str, rule: Rule) -> Finding:
    """Whether the hardware has a feature, as its files say."""
    equipment = load_equipment(scenario.hardware)
    has_it = feature in equipment.features
    lacking = ", and its file does not list that feature" * bool(equipment.own and not has_it)
    return Finding(_answer(has_it), rule, f"this is {equipment.title}{lacking}")


def zhyperwrite_findings(scenario: Scenario) -> Iterator[Finding]:
    yield feature_finding(scenario, "zhyperwrite", RULES["write_hardware"])
    yield _hyperswap(scenario, RULES["write_mirror"])


def _hyperswap(scenario: Scenario, rule: Rule) -> Finding:
    mirror = scenario.mirror
    if not mirror.is_synchronous:
        return Finding("no", rule, _mirror_fact(scenario))
    fact = {
        True: "the site has HyperSwap",
        False: "the site has no HyperSwap",
        None: "we were not told whether the site has HyperSwap",
    }[mirror.hyperswap]
    return Finding(_answer(mirror.hyperswap), rule, f"{fact} (mirror.hyperswap)")


def _mirror_fact(scenario: Scenario) -> str:
    return f"the site has {MIRRORS[scenario.mirror.mode]} (mirror.mode)"


def _zhyperlink(scenario: Scenario) -> Iterator[Finding]:
    log, mirror = scenario.log, scenario.mirror
    yield feature_finding(scenario, "zhyperlink", RULES["link_hardware"])
    reach, reach_m, host_m = RULES["link_reach"], 1000 * ZHYPERLINK_REACH_KM, log.host_to_storage_m
    if host_m is None:
        yield Finding(
            "unknown", reach, "the length of the cable (log.host_to_storage_m) is not given"
        )
    else:
        yield Finding(_answer(host_m <= reach_m), reach, f"the primary is {host_m:g} m away")

    if mirror.is_synchronous:
        fact = f"the mirror is {mirror.distance_km:g} km from the primary"
        if mirror.distance_km > ZHYPERLINK_REACH_KM:
            yield Finding("no", reach, fact)
        elif 1000 * mirror.distance_km + (host_m or 0) > reach_m:
            yield Finding("unknown", reach, f"{fact}, so its own cable may be too long")
        else:
            yield Finding("yes", reach, fact)
        yield _hyperswap(scenario, RULES["link_mirror"])
    elif mirror.mode != "none":
        allowed = mirror.mode != "xrc"
        yield Finding(_answer(allowed), RULES["link_asynchronous"], _mirror_fact(scenario))
    if log.stripes > 1:
        yield Finding("unknown", RULES["link_stripes"], f"this log has {log.stripes} stripes")


def _answer(holds: bool | None) -> Answer:
    return "unknown" if holds is None else "yes" if holds else "no"
