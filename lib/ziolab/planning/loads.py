"""Carry the load of one set of reports over to a site that was matched to another."""

from ziolab.planning.reported import counted_commits_per_s
from ziolab.reports import Summary
from ziolab.scenario import Scenario
from ziolab.scenario.schema import MAX_KIB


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
