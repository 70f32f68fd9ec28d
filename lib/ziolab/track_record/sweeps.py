"""Turn sweeps of load and of distance into questions. None of them was run on a mainframe."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import median

from ziolab.evidence import read_rows
from ziolab.experiments.distance import COMMITS_PER_EXCHANGE, DelayTest
from ziolab.experiments.mq_zhyperwrite import MACHINE
from ziolab.track_record.questions import Question, Settings
from ziolab.validation.at_a_distance import DelayFigure, load_delay_figures

OWN_DISK = "Our own disk"
_MOST_GROWTH = 10
_METRO_MIRROR_REACH_KM = 300
_FULL_WRITE_KIB = 512
_RECORD_KIB = 1


@dataclass(frozen=True, kw_only=True)
class _Point:
    """One run of a sweep. `rate` is in any unit that all the runs of its sweep share."""

    id: str
    threads: int
    rate: float
    rounding: float = 0.0
    today: Settings = field(default_factory=dict)


def sweep_questions() -> list[Question]:
    """List the questions about more load, and then those about a mirror that moves away."""
    figures = [each for each in load_delay_figures() if each.basis != "restated"]
    rates = [each for each in figures if _suits_a_mainframe(each.test)]
    return [*_linux_loads(rates), *_group_loads(rates), *_own_loads(), *_distances(rates)]


def _commit_kib(test: DelayTest) -> float:
    """An exchange logs two messages and four records."""
    return (2 * test.size_bytes / 1024 + 4 * _RECORD_KIB) / COMMITS_PER_EXCHANGE


def _suits_a_mainframe(test: DelayTest) -> bool:
    """Say whether unpaced requesters stay within z/OS's largest write and Metro Mirror's reach."""
    write_kib = test.requesters / test.logs * _commit_kib(test) / 2  # Half of them share a write.
    is_near = test.distance_km <= _METRO_MIRROR_REACH_KM
    return 0 < write_kib <= _FULL_WRITE_KIB and is_near and not test.paced_per_s


def _site(test: DelayTest) -> dict[str, object]:
    site: dict[str, object] = {
        "hardware": MACHINE,
        "log": {"product": "mq", "copies": 1},
        "workload.threads": test.requesters // test.logs,
        "workload.log_kib_per_commit": _commit_kib(test),
    }
    mirror = {"mirror.mode": "metro_mirror", "mirror.distance_km": test.distance_km}
    return site | mirror if test.mirrored else site


def _exchange_ms(figure: DelayFigure) -> float:
    if figure.quantity == "exchange_us":
        return figure.published / 1000
    return 1000 * figure.test.requesters / figure.published


def _timed_site(figure: DelayFigure) -> dict[str, object]:
    """These runs give only a rate, so all of a requester's time is taken to be spent on the log."""
    wait_ms = _exchange_ms(figure) / COMMITS_PER_EXCHANGE
    return _site(figure.test) | {"measured.commit_wait_ms": wait_ms}


def _point(figure: DelayFigure, today: Settings) -> _Point:
    threads, rounding = figure.test.requesters // figure.test.logs, figure.resolution
    return _Point(
        id=figure.id,
        threads=threads,
        rate=figure.published,
        rounding=rounding / figure.published,
        today=today,
    )


def _more_load(source: str, title: str, metric: str, sweep: Iterable[_Point]) -> Iterator[Question]:
    """Ask from the lightest load for each one up to ten times as heavy, and then begin again."""
    start, *others = sorted(sweep, key=lambda point: point.threads)
    for point in others:
        if point.threads > _MOST_GROWTH * start.threads:
            start = point
        elif start.today:
            yield Question(
                id=f"{point.id} / {start.id}",
                source=source,
                kind="load",
                title=f"{title}: from {start.threads} to {point.threads} threads",
                today=start.today,
                change={"workload.threads": point.threads},
                metric=metric,
                measured=point.rate / start.rate,
                rounding=start.rounding + point.rounding,
            )


def _linux_loads(figures: Sequence[DelayFigure]) -> Iterator[Question]:
    runs: dict[DelayTest, dict[str, DelayFigure]] = defaultdict(dict)
    for each in figures:
        if each.source == "MQIO" and each.basis == "calibrated":
            runs[each.test].setdefault(each.quantity, each)
    sweeps = defaultdict(list)
    for test, run in runs.items():
        if rate := run.get("log_mb_per_s"):
            today: Settings = {}
            if write := run.get("write_us"):
                mib_per_s = rate.published * 1e6 / 2**20
                measured = {"write_time_ms": write.published / 1000, "log_mb_per_s": mib_per_s}
                measured["pages_per_write"] = run["write_kb"].published * 1000 / 4096
                today = _site(test) | {"measured": measured}
            sweeps[test.rig, test.size_bytes].append(_point(rate, today))
    for (rig, _), sweep in sweeps.items():
        yield from _more_load("MQIO", f"MQ on Linux, {rig}", "log_mb_per_s", sweep)


def _group_loads(figures: Sequence[DelayFigure]) -> Iterator[Question]:
    sweeps = defaultdict(list)
    for each in figures:
        # The runs that filled the processors stay in, since a real site may fill its own.
        is_stray = each.basis == "untestable" and each.test.delay_us
        if each.source == "MQRDQM" and "Figure" in each.locator and not is_stray:
            sweeps[each.test.distance_km].append(_point(each, _timed_site(each)))
    for km, sweep in sweeps.items():
        yield from _more_load("MQRDQM", f"Linux group at {km:g} km", "commits_per_s", sweep)


def _own_loads() -> Iterator[Question]:
    for program in ("commit", "postgres"):
        repeats: dict[int, dict[int, list[dict[str, str]]]] = defaultdict(lambda: defaultdict(list))
        for row in read_rows(f"measurements/{program}.csv"):
            if (row["mirror"], row["pages"]) == ("none", "1"):
                repeats[int(row["delay_us"])][int(row["clients"])].append(row)
        for delay_us, by_clients in sorted(repeats.items()):
            name = f"{program}, {delay_us} µs added"
            sweep = (_own_point(name, clients, rows) for clients, rows in by_clients.items())
            yield from _more_load(OWN_DISK, f"ziolab measure {name}", "commits_per_s", sweep)


def _own_point(name: str, clients: int, rows: Sequence[dict[str, str]]) -> _Point:
    def typical(top: str, bottom: str) -> float:
        return median(float(row[top]) / float(row[bottom]) for row in rows)

    rate_per_s = 1e6 * typical("commits", "elapsed_us")
    today = {
        "hardware": MACHINE,
        "log": {"product": "db2", "copies": 1},
        "workload": {"threads": clients, "log_kib_per_commit": 1},
        "measured.write_time_ms": typical("flushing_us", "flushes") / 1000,
        "measured.commit_wait_ms": 1000 * clients / rate_per_s,  # The clients never pause.
    }
    key = f"{name}, {clients} clients"
    return _Point(id=key, threads=clients, rate=rate_per_s, today=today)


def _distances(figures: Sequence[DelayFigure]) -> Iterator[Question]:
    exchanges = [each for each in figures if each.quantity.startswith("exchange")]
    near = {(e.test, e.quantity): e for e in exchanges if not e.test.delay_us}
    asked = set()
    for far in exchanges:
        before = near.get((replace(far.test, delay_us=0), far.quantity))
        if before and far.basis == "predicted" and far.test not in asked:
            asked.add(far.test)
            threads, km = far.test.requesters // far.test.logs, far.test.distance_km
            yield Question(
                id=f"{far.id} / {before.id}",
                source=far.source,
                kind="distance",
                title=f"To {km:g} km: {far.test.size_bytes:,.0f} bytes, {threads} sending",
                today=_timed_site(before) | {"mirror.mode": "metro_mirror"},
                change={"mirror.distance_km": km},
                metric="commits_per_s",
                measured=_exchange_ms(before) / _exchange_ms(far),
                rounding=sum(each.resolution / each.published for each in (before, far)),
                guided=far.guided,
            )
