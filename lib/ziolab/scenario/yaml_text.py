"""From YAML text to a scenario.

Every value stays text until the schema knows its type, so YAML's own guesses (012 is ten, 1e3 is
a word, 1:30 is ninety) never apply, and no tag builds an object.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from ziolab.scenario.ambiguity import TypedList
from ziolab.scenario.equipment import is_file_name
from ziolab.scenario.schema import Scenario, check_key
from ziolab.scenario.spelling import as_pasted, plain_word, shown
from ziolab.text import UNDECODED, read_text, source_name, undecoded_message

MAX_BYTES = 250_000
MAX_DEPTH = 10
MAX_ALIASES = 100
_MAX_VALUES = 50_000  # With aliases written out.
_NULLS = ("", "~", "null")
_STRAY_BYTE = re.compile(rf"^(?![ ]*#).*?{UNDECODED}", re.MULTILINE)
_INDENT = re.compile(r"^ {1,8}(?=\w)", re.MULTILINE)
# Lines above the first key that hold no key themselves, such as a title.
_PREAMBLE = re.compile(r"\A(?:[^:\n{]*\n|[ ]*#.*\n)+(?=.*:)")


def load_scenario(path: str | Path, settings: Mapping[str, Any] | None = None) -> Scenario:
    """Read a scenario file, or standard input for `-`. `settings` override its dotted keys.

    Raises ValueError, naming the key or the line, for anything that cannot be read rightly.
    """
    text = read_text(path, MAX_BYTES)
    try:
        return parse_scenario(text, settings, folder=Path(path).parent)
    except ValueError as error:
        edited = " with its settings" if settings else ""
        raise ValueError(f"{source_name(path)}{edited}: {error}") from None


def parse_scenario(
    text: str, settings: Mapping[str, Any] | None = None, *, folder: Path | None = None
) -> Scenario:
    """As `load_scenario`, for text that is already in hand. It may name a file in `folder`."""
    text = as_pasted(text)
    indent = _INDENT.search(text)  # A tab stands for the file's own step of indentation.
    text = text.expandtabs(len(indent[0]) if indent else 2)
    text = _PREAMBLE.sub(lambda title: "\n" * title[0].count("\n"), text)
    stray = _STRAY_BYTE.search(text)
    undecoded = undecoded_message(text, stray.end() - 1) if stray else ""
    try:
        scenario = _scenario(_parse(text), settings, folder)
    except ValueError as error:
        raise ValueError(f"{error}. Also, {undecoded}" if stray else str(error)) from None
    if UNDECODED not in (scenario.name or ""):
        return scenario
    return scenario.doubting({"name": f"The scenario's name is garbled. See {undecoded}."})


def _scenario(sections: Any, settings: Mapping[str, Any] | None, folder: Path | None) -> Scenario:
    if not isinstance(sections, dict):
        raise ValueError("this is not a scenario: it needs the keys hardware, log and workload")
    hardware = sections.get("hardware")
    if folder and isinstance(hardware, str) and is_file_name(hardware):
        sections["hardware"] = str(folder / hardware)
    return Scenario.of(sections, settings)


def parse_settings(assignments: Iterable[str]) -> dict[str, Any]:
    """Dotted keys and their values, from `KEY=VALUE` with the value in YAML.

    >>> from ziolab.scenario import parse_settings
    >>> parse_settings(["workload.message_kib=[1, 32]", "measured=null"])
    {'workload.message_kib': ['1', '32'], 'measured': None}
    """
    settings: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not (equals and text.strip()):
            raise ValueError(f"{shown(assignment)} is not KEY=VALUE, such as mirror.distance_km=30")
        key = check_key(name)
        if key in settings:
            raise ValueError(f"{key} is set twice: keep one")
        try:
            settings[key] = _parse(text)
        except ValueError as error:
            raise ValueError(f"the value of {key}, {error}") from None
    return settings


def _parse(text: str) -> Any:
    try:
        _check_limits(text)
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        cause = ", ".join(filter(None, (error.context, error.problem)))
        raise ValueError(
            f"line {mark.line + 1 if mark else 1}: {cause}: "
            "write `key: value`, and indent a section's keys alike"
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ValueError(f"line {line}: there is a control character: remove it") from None
    return None if root is None else _Unpacker().value(root)


def _events(text: str) -> Iterator[yaml.Event]:
    try:
        yield from yaml.parse(text, yaml.BaseLoader)
    except (OverflowError, ValueError):  # The scanner takes \U and eight digits for a character.
        raise ValueError("a backslash in double quotes is misread: use single quotes") from None


def _check_limits(text: str) -> None:
    """Count before any tree is built, since deep nesting would exhaust the stack."""
    depth = aliases = 0
    for event in _events(text):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        where = f"line {event.start_mark.line + 1 if event.start_mark else 1}"
        if depth > MAX_DEPTH:
            raise ValueError(f"{where}: nesting is limited to {MAX_DEPTH} levels: flatten it")
        if aliases > MAX_ALIASES:
            raise ValueError(f"{where}: the limit is {MAX_ALIASES} aliases: write the values out")
        if getattr(event, "tag", None):
            raise ValueError(f"{where}: YAML tags are not read: remove the word that starts with !")


def _is_tight(first: yaml.Node, second: yaml.Node) -> bool:
    """Whether only a comma stands between two values."""
    return bool(second.start_mark.index - first.end_mark.index == 1)


class _Unpacker:
    """Turns nodes into dictionaries, lists and text, counting what aliases expand to."""

    def __init__(self) -> None:
        self.values = 0

    def value(self, node: yaml.Node, depth: int = 0) -> Any:
        self.values += 1
        if depth > MAX_DEPTH or self.values > _MAX_VALUES:
            raise ValueError(
                f"line {node.start_mark.line + 1}: the limits are {_MAX_VALUES:,} values and "
                f"{MAX_DEPTH} levels, with aliases written out: remove the aliases"
            )
        if isinstance(node, yaml.ScalarNode):
            return None if not node.style and node.value.lower() in _NULLS else node.value
        if isinstance(node, yaml.SequenceNode):
            items = TypedList(self.value(item, depth + 1) for item in node.value)
            items.tight = [_is_tight(*pair) for pair in pairwise(node.value)]
            return items
        mapping: dict[str, Any] = {}
        last: tuple[str, yaml.Node] | None = None
        for name, item in node.value:
            where = f"line {name.start_mark.line + 1}"
            if not isinstance(name, yaml.ScalarNode):
                raise ValueError(f"{where}: a key must be a word: write `key: value`")
            if last and name.value.isdecimal() and not item.value and _is_tight(last[1], name):
                # Inside braces, YAML ends a value at its decimal comma.
                mapping[last[0]], last = f"{mapping[last[0]]},{name.value}", (last[0], name)
                continue
            key = plain_word(name.value)
            last = key, item
            if key in mapping:
                raise ValueError(f"{where}: the key {shown(key)} is repeated: keep one")
            mapping[key] = self.value(item, depth + 1)
        return mapping
