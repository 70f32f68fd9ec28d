"""Turn the published tests of mainframe logs into questions that a user could ask the planner."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ziolab.evidence import Claim, load_claims
from ziolab.evidence.outside_claims import load_outside_claims
from ziolab.experiments import db2_zhyperlink_2021 as inserts
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments.outside_mq import COMPRESSION_SIZES_KIB, Z16_SIZES_KIB
from ziolab.inference import central_values

Settings = Mapping[str, Any]

#: The kind of question in which nothing is measured or changed, and a rate itself is asked for.
UNMATCHED = "unmatched"
_WAIT, _RATE, _LOG_RATE = "commit_wait_us", "commits_per_s", "log_mb_per_s"
_STRIPE = {"log.stripes": 4}
_NEWER = {"hardware": "z15-ds8900f"}
_COMPRESS = {"log.archive_compression_percent": 80}
_SOME_SIZES_KIB = (2, 32, 1024, 4096)


@dataclass(frozen=True, kw_only=True)
class Question:
    """A scenario for `today`, a `change` to it, and what was measured of one of the metrics.

    `measured` is the ratio of after to before, or the metric itself if nothing changes. `rounding`
    is the fraction by which it may be misread.
    """

    id: str
    source: str
    kind: str
    title: str
    today: Settings
    change: Settings = field(default_factory=dict)
    metric: str
    measured: float
    rounding: float
    guided: bool = False


def mainframe_questions() -> list[Question]:
    """List the questions. The planner has no z13, so the nearest preset stands in for one."""
    claims = load_outside_claims()
    for study in ("db2-striping", mq.STUDY, inserts.STUDY):
        claims |= load_claims(study)
    groups = (_stripes_2015, _stripes_2017, _protocols, _archives, _machines, _unmatched)
    return [question for group in groups for question in group(claims)]


def _percent(claim: Claim, sign: int = 1) -> dict[str, Any]:
    ratio = 1 + sign * claim.value / 100
    rounding = claim.resolution / 100 / ratio
    return {"id": claim.id, "source": claim.source, "measured": ratio, "rounding": rounding}


def _ratio(before: Claim, after: Claim) -> dict[str, Any]:
    return {
        "id": f"{after.id} / {before.id}",
        "source": after.source,
        "measured": after.value / before.value,
        "rounding": sum(each.resolution / each.value for each in (before, after)),
    }


def _db2(hardware: str, kib: float, threads: int = 1) -> dict[str, Any]:
    work = {"workload.threads": threads, "workload.log_kib_per_commit": kib}
    return {"hardware": hardware, "log.product": "db2", **work}


def _mq(message_kib: float, protocol: str = "ccw", logs: int = 2) -> dict[str, Any]:
    """Describe the usual test of IBM's MQ laboratory."""
    layout = {"copies": logs, "archives": logs, "stripes": mq.STRIPES, "protocol": protocol}
    return {
        "hardware": mq.MACHINE,
        "log": {"product": "mq", **layout},
        "workload": {"threads": mq.TASKS, "message_kib": [mq.SMALL_TASK_KIB, message_kib]},
    }


def _stripes_2015(claims: Mapping[str, Claim]) -> Iterator[Question]:
    def claim(key: str) -> Claim:
        return claims[f"db2-striping.{key}"]

    small, large = (claim(f"quiet.{size}-commit.pages").value for size in ("small", "large"))
    busy = {"measured.commit_wait_ms": claim("table1.unstriped.contended").value}
    online = {"measured.write_time_ms": claim("brokerage.unstriped.log-write").value}
    tests: list[tuple[str, float, Settings, str, dict[str, Any]]] = [
        ("one page", 0.25, {}, _WAIT, _percent(claim("single-page.quiet.striping-increase"))),
        (
            "one page on busy disks",
            0.25,
            busy,
            _WAIT,
            _ratio(claim("table1.unstriped.contended"), claim("table1.striped.contended")),
        ),
        (
            "online work",
            claim("brokerage.pages-per-io").value - 1,  # A write repeats the last one's last page.
            online,
            "write_time_us",
            _percent(claim("brokerage.log-write-increase")),
        ),
        ("small commits", small, {}, _WAIT, _percent(claim("quiet.small-commit.time-increase"))),
        (
            "large commits",
            large,
            {},
            _WAIT,
            _percent(claim("quiet.large-commit.time-reduction"), -1),
        ),
        (
            "bandwidth",
            128,
            {},
            "ceiling_commits_per_s",
            _percent(claim("quiet.no-commit.bandwidth-increase")),
        ),
    ]
    for title, pages, measured, metric, result in tests:
        yield Question(
            kind="stripes",
            title=f"Four stripes, 2015: {title}",
            today=_db2("z196-ds8800", 4 * pages) | {"log.copies": 1, "log.archives": 1, **measured},
            change=_STRIPE,
            metric=metric,
            guided=title not in ("bandwidth", "one page on busy disks"),
            **result,
        )


def _stripes_2017(claims: Mapping[str, Claim]) -> Iterator[Question]:
    for key, title, threads, pages, metric, sign in (
        ("SG8404-01", "1.1 pages a write", 10, 1.1, _RATE, 1),
        ("SG8404-02", "12 pages a write", 10, 12, _RATE, 1),
        ("SG8404-03", "online work on shared disks", 400, 2.6, _WAIT, -1),
    ):
        today = _db2(mq.MACHINE, 1, threads) | {"measured.pages_per_write": pages}
        if metric == _WAIT:  # Its rate is not known, so we assume that of the 2015 online test.
            rate_per_s = claims["db2-striping.brokerage.rate"].value
            today["workload.think_time_ms"] = 1000 * threads / rate_per_s
        yield Question(
            kind="stripes",
            title=f"Four stripes, 2017: {title}",
            today=today,
            change=_STRIPE,
            metric=metric,
            **_percent(claims[key], sign),
        )


def _protocols(claims: Mapping[str, Claim]) -> Iterator[Question]:
    mirrored = {"mirror.mode": "metro_mirror", "mirror.hyperswap": True}
    by_host = {"mirror.mode": "zhyperwrite"}
    for logs, chart in enumerate(("log-rate", "dual-log-rate"), 1):
        for kib in _SOME_SIZES_KIB:
            yield Question(
                kind="zhyperwrite",
                title=f"zHyperWrite for MQ: {kib} KB, {'one log' if logs == 1 else 'two logs'}",
                today=_mq(kib, "zhpf", logs) | mirrored,
                change=by_host,
                metric=_LOG_RATE,
                guided=True,
                **_ratio(*(claims[mq.bar_id(chart, kib, key)] for key in ("pprc", "zhyperwrite"))),
            )
    yield Question(
        kind="zhyperwrite",
        title="zHyperWrite for Db2",
        today=_db2(mq.MACHINE, 1) | mirrored,
        change=by_host,
        metric=_WAIT,
        guided=True,
        **_percent(claims["ZHW2-01"], -1),
    )
    load = inserts.inserting_threads(central_values(inserts.WORKLOAD_PARAMETERS))
    today = _db2("z14-ds8880", float(load.sizes_bytes.mean()) / 1024, load.threads)
    yield Question(
        kind="zhyperlink",
        title="zHyperLink for Db2",
        today=today | {"workload.think_time_ms": float(load.thinks_us.mean()) / 1000},
        change={"log.protocol": "zhyperlink", "log.host_to_storage_m": 30},
        metric=_WAIT,
        guided=True,
        **_percent(claims[f"{inserts.STUDY}.result.log-wait-reduction"], -1),
    )
    yield Question(
        kind="zhpf",
        title="zHPF for the I/O of z/VM",
        today=_db2("z196-ds8800", 20) | {"log.copies": 1, "log.protocol": "ccw"},
        change={"log.protocol": "zhpf"},
        metric="write_time_us",
        **_percent(claims["ZVM62-01"], -1),
    )


def _archives(claims: Mapping[str, Claim]) -> Iterator[Question]:
    for machine, source, numbers in (
        ("z13", "MQZ14", (3, 4, 5, 6)),
        ("z14", "MQZ14", (7, 8, 9, 10)),
        ("z15", "MQZ15", (3, 4, 5, 6)),
    ):
        for number, kib in zip(numbers, COMPRESSION_SIZES_KIB, strict=True):
            yield Question(
                kind="archives",
                title=f"Compressed archives, {machine}: {kib} KB",
                today=_mq(kib),
                change=_COMPRESS,
                metric=_LOG_RATE,
                guided=kib >= 1024,
                **_percent(claims[f"{source}-{number:02}"]),
            )


def _on_the_ds8900f(claims: Mapping[str, Claim], kib: float) -> Claim:
    return claims[f"MQZ16-{Z16_SIZES_KIB.index(kib) + 1:02}"]


def _machines(claims: Mapping[str, Claim]) -> Iterator[Question]:
    """One laboratory ran the same test on two machines, and mostly had zHPF on the first alone."""
    earlier = [(4096, "ccw", claims["MQZ14-01"])] + [
        (kib, "zhpf", claims[mq.bar_id("dual-log-rate", kib, "baseline")])
        for kib in _SOME_SIZES_KIB
    ]
    for kib, protocol, before in earlier:
        yield Question(
            kind="machine",
            title=f"From a DS8870 to a DS8900F: {kib} KB" + ", and zHPF off" * (protocol == "zhpf"),
            today=_mq(kib, protocol),
            change=_NEWER | {"log.protocol": "ccw"},
            metric=_LOG_RATE,
            **_ratio(before, _on_the_ds8900f(claims, kib)),
        )


def _unmatched(claims: Mapping[str, Claim]) -> Iterator[Question]:
    tests: list[tuple[float, Settings, Claim]]
    tests = [(kib, _NEWER, _on_the_ds8900f(claims, kib)) for kib in _SOME_SIZES_KIB]
    for source in ("MQZ14", "MQZ15"):
        tests += [(4096, {}, claims[f"{source}-01"]), (4096, _COMPRESS, claims[f"{source}-02"])]
    for kib, settings, claim in tests:
        yield Question(
            id=claim.id,
            source=claim.source,
            kind=UNMATCHED,
            title=f"MQ's log rate: {kib} KB" + ", archives compressed" * (settings == _COMPRESS),
            today={**_mq(kib), **settings},
            metric=_LOG_RATE,
            measured=claim.value,
            rounding=claim.resolution / claim.value,
        )
