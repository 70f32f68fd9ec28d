"""A capacity study and a trial as plain text, with the answer first."""

from ziolab.cli.printing import bullets, joined, listed, table, wrapped
from ziolab.planning import Capacity, LogCapacity, Trial
from ziolab.planning.views.capacities import (
    described_site,
    headline,
    option_rows,
    peak_rows,
)
from ziolab.planning.views.plans import comparison_rows, summary_notes

_LOGS_IN_FULL = 3


def capacity_text(found: Capacity, *, details: bool) -> str:
    written = [log for log in found.logs if log.plan]
    shown = written if details else written[:_LOGS_IN_FULL]
    more = " the other logs' options and" * (len(shown) < len(written))
    closing = [wrapped(described_site(found))]
    if details:
        closing += listed("Assumed", found.assumptions)
    else:
        closing.append(wrapped(f"Ranges are 90% intervals. --details adds{more} the assumptions."))
    return joined(
        [
            [wrapped(headline(found))],
            table(peak_rows(found)),
            *(_log(found, log, details=details) for log in shown),
            closing,
        ]
    )


def _log(found: Capacity, log: LogCapacity, *, details: bool) -> list[str]:
    assert log.plan
    lines = [wrapped(f"{log.name}. {log.plan.recommendation}")]
    if details or not log.plan.today.conflicts:
        lines += [*table(option_rows(found, log)), *bullets(summary_notes(log.plan))]
    return lines + bullets(log.plan.today.understood[1:] if details else ())


def trial_text(found: Trial, *, details: bool) -> str:
    closing = [
        listed("Understood", found.prediction.understood),
        listed("Assumed", found.prediction.assumptions),
    ]
    brief = [["Ranges are 90% intervals. --details adds the inputs and the assumptions."]]
    return joined(
        [
            [wrapped(found.verdict)],
            table(comparison_rows(found)),
            [wrapped(found.load)],
            *(closing if details else brief),
        ]
    )
