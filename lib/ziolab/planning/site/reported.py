"""Carry the figures of real reports into a scenario."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import unique
from typing import Any

from ziolab.hardware import PAGE_BYTES
from ziolab.planning.eligibility import eligibility
from ziolab.planning.site.intervals import logs_in, neighbours_mb_per_s
from ziolab.planning.targets import Conflict, Counts
from ziolab.planning.wording import (
    MIRRORS,
    Note,
    NoteKind,
    counted,
    figure,
)
from ziolab.reports import Report, Summary, summarise
from ziolab.reports.report import Concern
from ziolab.scenario import Scenario
from ziolab.scenario.schema import MAX_KIB

# For each key that a report can give: its name in a sentence, and its unit.
_WORDS = {
    "log.copies": ("number of log copies", ""),
    "log.zhyperlink_sync_percent": ("share of writes that use zHyperLink", "%"),
    "measured.write_time_ms": ("write time", " ms"),
    "measured.commit_wait_ms": ("commit wait", " ms"),
    "measured.pages_per_write": ("size of a write", " pages"),
    "measured.writes_per_s": ("rate of writes", " a second"),
    "measured.log_mb_per_s": ("log rate", " MB/s"),
    "measured.transaction_ms": ("transaction time", " ms"),
    "workload.forces_per_commit": ("number of waits for each commit", ""),
}
_DIFFERENT_TIMES = 1.5
_POINT_TO_TRIAL = "Give only the reports of today's set-up, or compare the two with `ziolab trial`."


@unique
class ReportCaveat(NoteKind):
    """The warnings that arise as reports are carried into a scenario."""

    FROM_A_READER = "In the reports, {warning}."
    OVERRULED = "The reports give {figure}, in place of your {stated:g}."
    NOTHING_TO_MATCH = "The reports hold no figure that the model can be matched to."
    TIMES_DIFFER = (
        "The {noun} is {least_us:figure 3} µs in one report and {most_us:figure 3} µs in another, "
        "so they may differ in set-up. " + _POINT_TO_TRIAL
    )
    ZHYPERLINK_SEEN = (
        "The reports show zHyperLink writes, so that is taken as the protocol (log.protocol)."
    )
    ZHYPERWRITE_SETTING = (
        "The reports show zHyperWrite on, but the scenario has {mirror} (mirror.mode). The "
        "scenario is followed, so check it."
    )
    ZHYPERLINK_SETTING = (
        "The reports show zHyperLink {setting}, and the scenario does not (log.protocol). The "
        "scenario is followed, so check it."
    )


@dataclass
class Reported:
    """A scenario as the reports amend it, with a sentence for each figure that was taken."""

    scenario: Scenario
    counts: Counts = field(default_factory=Counts)
    understood: list[str] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    gives_load: bool = False
    gives_time: bool = False
    #: The share of the transaction time that is known not to be a thread's idle time.
    working_share: float = 1.0

    def take(self, key: str, value: Any, how: str) -> None:
        """The report wins over the scenario, unless its figure is beyond the key's limits."""
        section, name = key.split(".")
        stated = getattr(self.scenario, section)
        noun, unit = _WORDS[key]
        said = f"the {noun} as {figure(value)}{unit} ({key})"
        try:
            self.scenario = self.scenario.changed({key: value})
        except ValueError:
            detail = f"The reports give {said}, which is impossible, so it is left out."
            self.conflicts.append(Conflict(subject=f"the reports' {noun}", detail=detail))
            return
        self.understood.append(f"The reports give {said}. {how}")
        before = getattr(stated, name) if name in stated.model_fields_set else None
        if before is not None and not math.isclose(before, value, rel_tol=0.1):
            self.warnings.append(ReportCaveat.OVERRULED.note(figure=said, stated=before))


def with_reports(
    scenario: Scenario,
    reports: Sequence[Report],
    select: str | Iterable[str] = (),
    *,
    unsaid: Collection[Concern] = (),
) -> Reported:
    """Amend a scenario with the reports' figures. Raises ValueError if no workload results.

    Warnings of the kinds in `unsaid` are not passed on.
    """
    found, select = Reported(scenario), [select] if isinstance(select, str) else list(select)
    if reports:
        _take_all(found, reports, select, unsaid)
    elif any(select):
        raise ValueError("there is no report to select from: give one, or select nothing")
    if not found.scenario.workload.is_described:
        lacking = "the reports do not count the log's writes" if reports else "no report is given"
        if found.scenario.workload.threads:
            raise ValueError(f"workload: give log_kib_per_commit or message_kib, as {lacking}")
        raise ValueError(
            f"workload is missing, and {lacking}: give workload.commits_per_s and "
            "workload.log_kib_per_commit, or give MQ's or Db2's log statistics as a report"
        )
    return found


def summary_for(scenario: Scenario, reports: Sequence[Report], select: Iterable[str]) -> Summary:
    summary = summarise(*reports, select=select, copies=scenario.log.copies)
    if summary.product not in (None, scenario.log.product):
        raise ValueError(
            f"the reports are about {summary.product}, but log.product is {scenario.log.product}: "
            "give the reports of this log"
        )
    return summary


def mixed_setups(changes: Sequence[str]) -> Conflict:
    detail = f"The reports differ in set-up: {'; '.join(changes)}. {_POINT_TO_TRIAL}"
    return Conflict(subject="that the reports show one set-up", detail=detail)


def writing_share(summary: Summary) -> float:
    """Return the share of commits that wait for the log. The rest only read."""
    return min(summary.waits_per_commit or 1, 1)


def counted_commits_per_s(summary: Summary, forces_per_commit: float) -> float | None:
    """Return the rate of the commits that wait for the log, if the reports count their waits."""
    if summary.waits_per_s:
        return summary.waits_per_s / forces_per_commit
    if summary.commits_per_s and summary.waits_per_commit:
        return summary.commits_per_s * writing_share(summary)
    return None


def passed_on(read: Report | Summary, unsaid: Collection[Concern]) -> list[Note]:
    """Return the warnings from reading a report, but for those of the kinds in `unsaid`."""
    kept = (warning for warning in read.warnings if read.concerns.get(warning) not in unsaid)
    return [ReportCaveat.FROM_A_READER.note(warning=warning) for warning in kept]


def _take_all(
    found: Reported, reports: Sequence[Report], select: Sequence[str], unsaid: Collection[Concern]
) -> None:
    summary = summary_for(found.scenario, reports, select)
    for report in reports:
        found.warnings += passed_on(report, unsaid)
    # A change of set-up is graver than a warning, and becomes a conflict.
    found.warnings += passed_on(summary, {Concern.SETUP_CHANGE, *unsaid})
    if summary.setup_changes:
        found.conflicts.append(mixed_setups(summary.setup_changes))
    elif len(reports) > 1:
        found.warnings += _differing_times(reports, summary, select)
    _take_measurements(found, summary)
    _take_workload(found, summary)
    _take_neighbours(found, reports, select)
    _take_zhyperlink(found, summary)
    if not summary.setup_changes:
        _check_settings(found, summary)
    if not found.understood:
        found.warnings.append(ReportCaveat.NOTHING_TO_MATCH.note())


def _differing_times(
    reports: Sequence[Report], summary: Summary, select: Sequence[str]
) -> list[Note]:
    """Few reports say which features were on, but a change shows in their times."""
    names = [*select] or list(summary.choices[:1])
    parts = [summarise(r, select=names) for r in reports if _names_all(r, names)]
    for name, noun in (("write_time_us", "write time"), ("commit_wait_us", "commit wait")):
        times = [time_us for part in parts if (time_us := getattr(part, name))]
        if times and max(times) > _DIFFERENT_TIMES * min(times):
            return [
                ReportCaveat.TIMES_DIFFER.note(noun=noun, least_us=min(times), most_us=max(times))
            ]
    return []


def _names_all(report: Report, names: Sequence[str]) -> bool:
    try:
        summarise(report, select=names)
    except ValueError:
        return False
    return True


def _take_measurements(found: Reported, summary: Summary) -> None:
    share, how = writing_share(summary), summary.explanations
    found.gives_time = bool(summary.write_time_us or summary.commit_wait_us)
    only_writers = f" Only {share:.0%} of commits wait, so this is the time for each of those."
    for name, key, scale in (
        ("copies", "log.copies", 1),
        ("write_time_us", "measured.write_time_ms", 1e-3),
        ("commit_wait_us", "measured.commit_wait_ms", 1e-3 / share),
        ("pages_per_write", "measured.pages_per_write", 1),
        ("writes_per_s", "measured.writes_per_s", 1),
        ("transaction_ms", "measured.transaction_ms", 1 / share),
    ):
        if value := getattr(summary, name):
            is_scaled = share < 1 and name in ("commit_wait_us", "transaction_ms")
            found.take(key, scale * value, how[name] + only_writers * is_scaled)
    if summary.transaction_ms:
        found.working_share = min((summary.in_db2_ms or 0) / summary.transaction_ms, 1)
    if summary.log_mb_per_s and not summary.writes_per_s:
        found.take("measured.log_mb_per_s", summary.log_mb_per_s, how["log_mb_per_s"])
    if waits := summary.waits_per_commit:
        found.take("workload.forces_per_commit", max(waits, 1), how["waits_per_commit"])


def _take_workload(found: Reported, summary: Summary) -> None:
    """Count the load where the reports allow it, and otherwise give matching a first guess."""
    work, how = found.scenario.workload, summary.explanations
    rate_per_s = counted_commits_per_s(summary, work.forces_per_commit)
    new_bytes_per_s = summary.new_log_bytes_per_s or None
    if summary.waits_per_s:
        waits = counted(summary.waits_per_s, "wait", digits=3)
        found.understood.append(f"The reports count {waits} a second. {how['waits_per_s']}")
    elif rate_per_s and summary.commits_per_s:
        commits = counted(summary.commits_per_s, "commit", digits=4)
        found.understood.append(f"The reports count {commits} a second. {how['commits_per_s']}")
    if new_bytes_per_s:
        found.understood.append(
            f"The reports give {figure(new_bytes_per_s / 2**20, 3)} MB/s of new log. "
            f"{how['new_log_bytes_per_s']}"
        )
    busy_share = summary.logger_busy_percent and summary.logger_busy_percent / 100
    found.counts = Counts(
        commits_per_s=rate_per_s,
        new_log_bytes_per_s=new_bytes_per_s,
        busy_share=busy_share,
        copy_lag_us=summary.copy_lag_us or 0.0,
    )
    found.gives_load = bool(rate_per_s or new_bytes_per_s or summary.writes_per_s)
    if found.gives_load and work.is_described:
        found.understood.append("The reports' load takes the place of the scenario's own.")
    rate_per_s = rate_per_s or summary.commits_per_s or work.commits_per_s or summary.writes_per_s
    if (work.threads and work.is_described) or not rate_per_s:
        return
    guess = {} if work.threads else {"workload.commits_per_s": min(max(rate_per_s, 0.001), 1e7)}
    if not work.message_kib and (new_bytes_per_s or not work.log_kib_per_commit):
        page_bytes = PAGE_BYTES * (summary.pages_per_write or 1)
        commit_bytes = new_bytes_per_s / rate_per_s if new_bytes_per_s else page_bytes
        guess["workload.log_kib_per_commit"] = min(max(commit_bytes / 1024, 0.05), 100_000)
    found.scenario = found.scenario.changed(guess)


def _take_neighbours(found: Reported, reports: Sequence[Report], select: Sequence[str]) -> None:
    """The logs that are not selected still use the write cache."""
    log = found.scenario.log
    every = logs_in(reports, log.product, ())
    if len(every) > 1:
        chosen = (logs_in(reports, log.product, select) if select else every)[0]
        mb_per_s = neighbours_mb_per_s(chosen, every, log.copies)
        found.counts = replace(
            found.counts, neighbours=len(every) - 1, neighbours_mb_per_s=mb_per_s
        )


def _take_zhyperlink(found: Reported, summary: Summary) -> None:
    """A setting that is on may still go unused, so only counted writes overrule the scenario."""
    percent = summary.zhyperlink_sync_percent
    if percent and found.scenario.log.protocol != "zhyperlink":
        linked = found.scenario.changed({"log.protocol": "zhyperlink"})
        if eligibility(linked).answer == "no":
            detail = "The reports show zHyperLink writes, which this scenario rules out."
            subject = "the hardware and the mirror"
            found.conflicts.append(Conflict(subject=subject, detail=detail))
            return
        found.scenario = linked
        found.warnings.append(ReportCaveat.ZHYPERLINK_SEEN.note())
    if percent is not None and found.scenario.log.protocol == "zhyperlink":
        how = summary.explanations["zhyperlink_sync_percent"]
        found.take("log.zhyperlink_sync_percent", percent, how)


def _check_settings(found: Reported, summary: Summary) -> None:
    mode, is_linked = found.scenario.mirror.mode, found.scenario.log.protocol == "zhyperlink"
    is_on = summary.zhyperwrite_enabled
    # zHyperLink brings zHyperWrite with it, and without a mirror the setting does nothing.
    if is_on is not None and not is_linked and mode == ("metro_mirror" if is_on else "zhyperwrite"):
        detail = (
            f"The reports show zHyperWrite {'on' if is_on else 'off'}, but the scenario says "
            f"{MIRRORS[mode]} (mirror.mode). Describe the site as it was when they were made."
        )
        found.conflicts.append(Conflict(subject="the kind of mirror (mirror.mode)", detail=detail))
    elif is_on and not found.scenario.mirror.is_synchronous and not is_linked:
        found.warnings.append(ReportCaveat.ZHYPERWRITE_SETTING.note(mirror=MIRRORS[mode]))
    if summary.zhyperlink_enabled not in (None, is_linked) and not found.conflicts:
        found.warnings.append(
            ReportCaveat.ZHYPERLINK_SETTING.note(setting="off" if is_linked else "on")
        )


def load_in(today: Scenario, earlier: Summary, now: Summary) -> tuple[dict[str, float], str]:
    """Return the keys that give the load `now`, and a sentence on how they were found.

    `today` has the workload that was matched to `earlier`. No time and no count of writes is used.
    """
    work = today.workload
    if not work.commits_per_s:
        return {}, "The load is the same threads as before, which go as fast as the log lets them."
    forces = max(now.waits_per_commit, 1) if now.waits_per_commit else work.forces_per_commit
    rate_per_s = counted_commits_per_s(now, forces)
    how = "The load is the one that the later reports count."
    for name in () if rate_per_s else ("commits_per_s", "new_log_bytes_per_s", "log_mb_per_s"):
        if getattr(earlier, name) and getattr(now, name):
            ratio = getattr(now, name) / getattr(earlier, name)
            rate_per_s = ratio * work.commits_per_s
            noun = "commits" if name == "commits_per_s" else "log"
            how = f"The load is the earlier one times {ratio:.3g}, as the rate of {noun} shows."
            break
    if not rate_per_s:
        return {}, "The reports do not show how the load changed, so it is taken to be the same."
    keys = {"workload.commits_per_s": max(rate_per_s, 0.001), "workload.forces_per_commit": forces}
    if now.new_log_bytes_per_s and work.log_kib_per_commit:
        kib = now.new_log_bytes_per_s / rate_per_s / 1024
        keys["workload.log_kib_per_commit"] = min(max(kib, 0.05), MAX_KIB)
    return keys, how
