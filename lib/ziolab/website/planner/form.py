"""The form in which a reader describes a log. Each field is named after its key in a scenario."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ziolab.planning.wording import MIRRORS, PROTOCOLS
from ziolab.scenario import PRESET_NAMES


@dataclass(frozen=True)
class Field:
    """A menu if it has `choices`, which map values to labels. Otherwise the reader types."""

    key: str
    label: str
    hint: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Group:
    title: str
    hint: str
    fields: tuple[Field, ...]


_PRESETS = {name: name.upper().replace("Z", "z").replace("-", ", ") for name in PRESET_NAMES}
_MIRRORS = MIRRORS | {"none": "None"}
_PROTOCOLS = {"zhpf": ""} | PROTOCOLS  # A menu starts at its first choice.
_YES_OR_NO = {"": "I do not know", "true": "Yes", "false": "No"}

MAIN_GROUPS = (
    Group(
        "The log",
        "",
        (
            Field("log.product", "Product", choices={"db2": "Db2", "mq": "MQ"}),
            Field("hardware", "Hardware", choices={"z16-ds8900f": ""} | _PRESETS),
            Field("log.stripes", "Stripes", "1 if left empty"),
            Field("mirror.mode", "Mirror", choices=_MIRRORS),
            Field("mirror.distance_km", "Distance to the mirror", "km of fibre, one way"),
            Field("mirror.hyperswap", "Does HyperSwap manage it?", choices=_YES_OR_NO),
        ),
    ),
    Group(
        "Its load and its times today",
        "Give the load, and either time if you know it. "
        "If your reports give any of these, their figure is used in place of yours.",
        (
            Field("workload.commits_per_s", "Commits", "a second"),
            Field("workload.log_kib_per_commit", "Log for each commit", "KiB"),
            Field("measured.commit_wait_ms", "Commit wait", "ms"),
            Field("measured.write_time_ms", "Write time", "ms, with the mirror"),
        ),
    ),
)
FOLDED_GROUP = Group(
    "More about your system",
    "All of these are optional.",
    (
        Field("name", "Title of the answer"),
        Field("log.copies", "Copies of the log", choices={"2": "Two", "1": "One"}),
        Field("log.archives", "Archives", "on the same storage, 0 to 2"),
        Field("log.protocol", "Protocol", choices=_PROTOCOLS),
        Field("log.host_to_storage_m", "Cable to the storage", "metres; zHyperLink needs it"),
        Field("workload.threads", "Threads", "in place of commits a second"),
        Field("workload.think_time_ms", "A thread's pause", "ms between its commits"),
        Field("measured.transaction_ms", "Transaction time", "ms, with the commit wait"),
        Field("cpu.ziips", "zIIPs", "how many there are"),
        Field("cpu.ziip_busy_percent", "Load on the zIIPs", "percent"),
    ),
)
KEYS = tuple(each.key for group in (*MAIN_GROUPS, FOLDED_GROUP) for each in group.fields)


def key_named_in(message: str) -> str | None:
    """Return the first of the form's keys that a message names.

    >>> key_named_in("workload: give log_kib_per_commit or message_kib")
    'workload.log_kib_per_commit'
    """
    short = {key.partition(".")[2]: key for key in KEYS if "_" in key}
    names = {key: key for key in KEYS} | short
    # The two keys with no dot are also ordinary words, so they count only at the start.
    words = re.finditer(r"^\w+\b(?!\.\w)|\w+\.\w+|\w+_\w+", message)
    return next((names[word[0]] for word in words if word[0] in names), None)
