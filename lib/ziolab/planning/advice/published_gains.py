"""Quote IBM's best published gain among an option's remarks, if the model predicts a larger one.

These figures are only ever shown. No prediction depends on them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ziolab.planning.site.matched import Outcome
from ziolab.scenario import Scenario


@dataclass(frozen=True, kw_only=True)
class PublishedGain:
    """`value` is that of row `id` in the book's data: a cut or a rise in percent, or a ratio."""

    id: str
    value: float
    form: str
    words: str

    @property
    def ratio(self) -> float:
        """How many times better the published result was."""
        forms = {"cut": 100 / (100 - self.value), "rise": 1 + self.value / 100, "times": self.value}
        return forms[self.form]

    def __str__(self) -> str:
        return self.words.format(f"{self.value:g}")


_STRIPES = PublishedGain(
    id="db2-striping.quiet.large-commit.time-reduction",
    value=23,
    form="cut",
    words="IBM measured a cut of {}% in the time of a large commit from four stripes (2015)",
)
STRIPED_CEILING = PublishedGain(
    id="db2-striping.quiet.no-commit.bandwidth-increase",
    value=28.5,
    form="rise",
    words="IBM measured a rise of {}% in the highest log rate from four stripes (2015)",
)
_ZHPF = PublishedGain(
    id="ZVM62-01",
    value=18,
    form="cut",
    words="IBM measured a cut of {}% in the time of an I/O from zHPF (z/VM 6.2)",
)
PUBLISHED_GAINS = {
    ("mq", "zhyperlink"): PublishedGain(
        id="MQZHL-01",
        value=3.5,
        form="times",
        words="IBM reports up to {} times the log rate from zHyperLink (MQ 9.4 manual)",
    ),
    ("db2", "zhyperlink"): PublishedGain(
        id="db2-zhyperlink-2021.result.log-wait-reduction",
        value=54,
        form="cut",
        words="IBM measured a cut of {}% in Db2's log wait from zHyperLink (2021)",
    ),
    ("mq", "zhyperwrite"): PublishedGain(
        id="mq-zhyperwrite.intro.log-rate-gain",
        value=2.4,
        form="times",
        words="IBM measured up to {} times MQ's log rate from zHyperWrite (2019)",
    ),
    ("db2", "zhyperwrite"): PublishedGain(
        id="ZHW2-02",
        value=43,
        form="cut",
        words="IBM measured a cut of up to {}% in Db2's log write time from zHyperWrite "
        "(IBM Systems Magazine)",
    ),
    **{(product, "stripes"): _STRIPES for product in ("db2", "mq")},
    **{(product, "zhpf"): _ZHPF for product in ("db2", "mq")},
}


def passed_gain(
    before: Scenario, was: Outcome, after: Scenario, now: Outcome, *, in_ceiling: bool = False
) -> str:
    """Quote the published gain of a feature that is turned on, if our best value is larger.

    The gain is that in the wait or the rate of commits, or with `in_ceiling`, that in the ceiling.
    """
    feature = next(_turned_on(before, after), None)
    if not feature:
        return ""
    published = PUBLISHED_GAINS[after.log.product, feature]

    def rise(metric: str) -> float:
        return float(now.samples[metric][0] / was.samples[metric][0])

    if in_ceiling:
        published = STRIPED_CEILING if feature == "stripes" else published
        gain = rise("ceiling_commits_per_s")
    elif was.saturated or now.saturated:
        return ""
    else:
        more_commits = rise("commits_per_s") if after.workload.threads else 1
        gain = max(1 / rise("commit_wait_us"), more_commits)
    return f"For comparison, {published}." if gain > published.ratio else ""


def _turned_on(before: Scenario, after: Scenario) -> Iterator[str]:
    """List the features that are new, with the one that has most effect first."""
    if after.log.protocol == "zhyperlink" != before.log.protocol:
        yield "zhyperlink"
    if (before.mirror.mode, after.mirror.mode) == ("metro_mirror", "zhyperwrite"):
        yield "zhyperwrite"
    if (before.log.protocol, after.log.protocol) == ("ccw", "zhpf"):
        yield "zhpf"
    if before.log.stripes == 1 < after.log.stripes:
        yield "stripes"
