"""Combine reports into the figures of one log, to which the planner can match its model."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from ziolab.reports.kinds import KINDS, SUBJECTS, Subject
from ziolab.reports.repeats import records_of, without_copies
from ziolab.reports.report import Concern, Record, Report
from ziolab.reports.rmf import pair_of


@dataclass(frozen=True)
class Summary:
    """The figures that some reports give for one log. A figure that they do not give is None.

    Rates are for one copy of the log. `explanations` says in a sentence how each figure was found.
    `choices` lists the names that `select` accepts, with the busiest first for each kind of report.
    `setup_changes` says how the log's set-up differs between intervals, which makes a mean useless.
    `in_db2_ms` is the part of `transaction_ms` that was spent in Db2, and so was not idle.
    `copy_lag_us` is the part of `write_time_us` by which the slower copy lags the faster.
    `concerns` gives the kind of each warning that is about the figures, and not the choice of log.
    """

    product: str | None = None
    copies: int | None = None
    write_time_us: float | None = None
    pages_per_write: float | None = None
    writes_per_s: float | None = None
    log_mb_per_s: float | None = None
    new_log_bytes_per_s: float | None = None
    logger_busy_percent: float | None = None
    commit_wait_us: float | None = None
    commits_per_s: float | None = None
    transaction_ms: float | None = None
    zhyperwrite_enabled: bool | None = None
    zhyperlink_enabled: bool | None = None
    zhyperlink_sync_percent: float | None = None
    explanations: Mapping[str, str] = field(default_factory=dict)
    choices: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    waits_per_s: float | None = None
    waits_per_commit: float | None = None
    setup_changes: tuple[str, ...] = ()
    concerns: Mapping[str, Concern] = field(default_factory=dict, kw_only=True)
    in_db2_ms: float | None = field(default=None, kw_only=True)
    copy_lag_us: float | None = field(default=None, kw_only=True)


_DISPLAY = "db2_log_status"


def summarise(
    *reports: Report, select: str | Iterable[str] = (), copies: int | None = None
) -> Summary:
    """Combine any number of reports into the figures of one log.

    Times are weighted by the number of writes or commits, and rates by the length of each interval.
    If the reports cover several queue managers, subsystems or data sets, the busiest is used, with
    a warning. If they cover several devices, none is used, because RMF does not say which of them
    hold the log.

    Use `select` to choose a queue manager (`QM01` or `SYSA/QM01`), subsystem, plan, data set,
    device number, volume or storage group. `copies` is the number of copies of the log, and is used
    if the reports do not give it.

    >>> from ziolab.reports import summarise
    >>> from ziolab.reports import parse_report
    >>> summary = summarise(parse_report("Log write rate 120MB/s per copy"))
    >>> summary.product, summary.log_mb_per_s, summary.write_time_us
    ('mq', 120.0, None)
    """
    if copies not in (None, 1, 2):
        raise ValueError(f"a log has 1 or 2 copies, not {copies}")
    wanted = _wanted(select)
    everything = records_of(reports)
    kinds = set(map(itemgetter("kind"), everything))
    groups = {name: _grouped(everything, name) if name in kinds else {} for name in SUBJECTS}
    choices = tuple(dict.fromkeys(name for group in groups.values() for name in group if name))
    named = {kind: _named(group, SUBJECTS[kind], wanted) for kind, group in groups.items()}
    if unknown := wanted - {name for _, matched in named.values() for name in matched}:
        offer = f"choose from {_listed(choices)}" if choices else "they name nothing to choose"
        raise ValueError(f"the reports have nothing called {min(unknown)!r}: {offer}")
    values: dict[str, Any] = {}
    explanations: dict[str, str] = {}
    warnings: list[str] = []
    concerns: dict[str, Concern] = {}
    setup_changes: list[str] = []
    used: dict[str, str] = {}  # By noun, so that statistics and accounting describe one log.
    chosen = {
        kind: _choose(SUBJECTS[kind].noun, group, named[kind][0], used, warnings)
        for kind, group in groups.items()
        if kind != _DISPLAY
    }
    chosen[_DISPLAY] = _choose_display(groups, named[_DISPLAY][0], used, warnings)
    for kind in SUBJECTS:
        (subject, records), figures = chosen[kind], KINDS[kind].figures
        if not (records and figures):
            continue
        records = without_copies(kind, records)
        source = f"{subject + ', ' if subject else ''}{len(records):,} record"
        for name, value, how in figures(records, values.get("copies", copies)):
            if isinstance(name, Concern):
                warnings.append(f"{subject}: {how}" if subject else how)
                concerns[warnings[-1]] = name
                setup_changes += [how] * (name is Concern.SETUP_CHANGE)
            elif value is not None and name not in values:
                values[name] = value
                explanations[name] = f"{how} ({source}{'s' * (len(records) > 1)})."
            elif value is not None and _differ(name, values[name], value):
                warnings.append(f"the reports disagree on {name}: {values[name]:g}, not {value:g}")
    return Summary(
        **values,
        explanations=explanations,
        choices=choices,
        warnings=tuple(warnings),
        setup_changes=tuple(setup_changes),
        concerns=concerns,
    )


def log_name(record: Record) -> str:
    """The name of the log that a record describes, which `select` accepts. It may be empty."""
    identity = SUBJECTS[record["kind"]].identity
    return record.get("member") or "/".join(filter(None, map(record.__getitem__, identity)))


def selected_groups(
    records: list[Record], kind: str, select: Iterable[str]
) -> dict[str, list[Record]]:
    """The records of one kind, for each log that `select` names, or for all if it names none."""
    groups = _grouped(records, kind)
    return _named(groups, SUBJECTS[kind], _wanted(select))[0] or groups


def _wanted(select: str | Iterable[str]) -> set[str]:
    return {name.strip().upper() for name in ([select] if isinstance(select, str) else select)}


def _differ(name: str, first: Any, second: Any) -> bool:
    if name == "product" and first != second:
        raise ValueError("the reports are about both MQ and Db2: give those for one log only")
    return name != "product" and not math.isclose(first, second, rel_tol=0.1)


def _grouped(records: list[Record], kind: str) -> dict[str, list[Record]]:
    """The records of one kind, by the name of their log, busiest first."""
    identity, load, aliases = SUBJECTS[kind].identity, SUBJECTS[kind].load, SUBJECTS[kind].aliases
    rows = [record for record in records if record["kind"] == kind]
    # A month has many records and few logs, so each name is put together only once.
    by_fields: dict[Any, list[Record]] = defaultdict(list)
    for fields, record in zip(map(itemgetter(*identity), rows), rows, strict=True):
        by_fields[fields, record.get("member") if aliases else None].append(record)
    groups: dict[str, list[Record]] = defaultdict(list)
    for group in by_fields.values():
        groups[log_name(group[0])] += group
    loads = {
        name: sum(filter(None, map(itemgetter(load), group))) for name, group in groups.items()
    }
    return {name: groups[name] for name in sorted(loads, key=lambda name: -loads[name])}


def _named(
    groups: dict[str, list[Record]], kind: Subject, wanted: set[str]
) -> tuple[dict[str, list[Record]], set[str]]:
    """The records that `wanted` names, and the names that matched."""
    chosen: dict[str, list[Record]] = {}
    matched: set[str] = set()
    for name, records in groups.items() if wanted else ():
        for record in records:
            known = {name, *(record.get(f) for f in (*kind.identity, *kind.aliases))}
            if names := {each for each in wanted if each in known}:
                chosen.setdefault(name, []).append(record)
                matched |= names
    return chosen, matched


def _choose(
    noun: str,
    groups: dict[str, list[Record]],
    named: dict[str, list[Record]],
    used: dict[str, str],
    warnings: list[str],
) -> tuple[str, list[Record]]:
    candidates = named or groups
    if not candidates:
        return "", []
    if noun == "device":
        pairs = set(map(pair_of, candidates))
        if named or len(pairs) == 1:  # A striped log is on several volumes.
            devices = {name: group for name, group in groups.items() if pair_of(name) in pairs}
            return _listed(devices), [r for records in devices.values() for r in records]
        warnings.append(
            f"RMF does not say which devices hold the log: select from {_listed(groups)}"
        )
        return "", []
    name = next(iter(candidates))
    # A member of a data sharing group may go by its subsystem's name in another report.
    same = (n for n, records in candidates.items() if used.get(noun) in (n, records[0].get(noun)))
    if used.get(noun) and (match := next(same, None)):
        name = match
    elif name and used.get(noun):
        warnings.append(f"the report on {_listed(candidates)} is left out: it is not {used[noun]}")
        return "", []
    elif len(candidates) > 1:
        others = _listed(list(candidates)[1:])
        warnings.append(f"using {name}, the busiest {noun}; you can select {others}")
    used[noun] = name or used.get(noun, "")
    return name, candidates[name]


def _choose_display(
    groups: dict[str, dict[str, list[Record]]],
    named: dict[str, list[Record]],
    used: dict[str, str],
    warnings: list[str],
) -> tuple[str, list[Record]]:
    """Db2's display shows only a command prefix, which need not be the subsystem's name."""
    displays, subsystem = named or groups[_DISPLAY], used.get("subsystem")
    subsystems = {*groups["db2_log"], *groups["db2_accounting"]}
    prefix = next(iter(displays), "")
    if len(displays) == len(subsystems) == 1 and subsystem and prefix not in ("", subsystem):
        warnings.append(f"the display's command prefix, {prefix}, is taken to be {subsystem}'s")
        return prefix, displays[prefix]
    return _choose("subsystem", groups[_DISPLAY], named, used, warnings)


def _listed(names: Iterable[str], most: int = 8) -> str:
    every = list(names)
    rest = f" and {len(every) - most:,} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest
