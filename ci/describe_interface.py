"""Describe what `ziolab` promises its users, in a form that two versions can be compared in.

`record_release.py` stores these descriptions, and `tests/release` makes them again.
"""

import csv
import dataclasses
import inspect
import io
import json
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from enum import EnumType
from pathlib import Path
from typing import Any

import typer.main
from pydantic import BaseModel

from ziolab.cli import build_app

# Each is run with `--format json`, in a folder that holds the release's stored files.
JSON_COMMANDS = (
    "predict examples/db2-mirrored.yml --change mirror.distance_km=30",
    "plan examples/db2-local.yml",
    "plan examples/mq-dual.yml --report examples/reports/mq-qjst.csv --select MQP1",
    "sweep examples/db2-mirrored.yml --vary mirror.distance_km=12,20 --ranges --out grid.csv",
    "capacity examples/mq-mirrored.yml --report examples/reports/mq-day.csv --growth 15"
    " --select MQP1",
    "trial examples/mq-mirrored.yml --option zhyperwrite --before examples/reports/mq-before.csv"
    " --after examples/reports/mq-after.csv",
    "read examples/reports/mq-qjst.csv",
    "read examples/reports/db2-omegamon.txt",
    "read examples/reports/igw289i.txt",
    "measure flush --seconds 0.01 --repeats 1 --dir . --out measured",
    "measure commit --seconds 0.01 --repeats 1 --max-clients 2 --dir . --out measured",
    "reproduce db2-striping --out checked",
    "reproduce other-publications -p compression_percent 50 --out rerun",
)


def describe_name(dotted: str) -> Any:
    """A function's arguments, a class's members, or nothing for a constant."""
    module, _, name = dotted.rpartition(".")
    value = getattr(__import__(module, fromlist=[name]), name)  # As `from ... import` does.
    if inspect.isclass(value) and value.__module__.startswith("ziolab"):
        return dict(_members(value))
    return {"()": _arguments(value)} if inspect.isfunction(value) else {}


def describe_commands() -> dict[str, Any]:
    """The arguments and flags of every command."""
    return dict(_commands("ziolab", typer.main.get_command(build_app())))


def describe_outputs(line: str, folder: Path) -> dict[str, Any]:
    """Run a command. Gives the keys that it prints, and the keys or columns of each new file."""
    before = set(folder.rglob("*"))
    printed = json.loads(_printed(f"{line} --format json", folder))
    if "quoted" in printed:
        printed["quoted"] = {}  # The names inside it follow a chapter's text.
    found: dict[str, Any] = {"json": _key_paths(printed)}
    for path in sorted(set(folder.rglob("*.*")) - before):
        layout: list[str] = []
        if path.suffix == ".csv":
            layout = next(csv.reader(path.read_text(encoding="utf-8").splitlines()))
        elif path.suffix == ".json" and not path.name.startswith("."):
            layout = _key_paths(json.loads(path.read_bytes()))
        found[path.relative_to(folder).as_posix()] = layout
    if line.startswith("read"):
        found["csv"] = next(csv.reader(_printed(f"{line} --format csv", folder).splitlines()))
    return found


def _printed(line: str, folder: Path) -> str:
    with chdir(folder), redirect_stdout(io.StringIO()) as printed:
        status = build_app()(line.split(), standalone_mode=False)
    assert not status, printed.getvalue()
    return printed.getvalue()


def _members(kind: type) -> Iterator[tuple[str, Any]]:
    inherited = dir(BaseModel) if issubclass(kind, BaseModel) else dir(Exception)
    fields = list(getattr(kind, "model_fields", ()))
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind)]
    if not issubclass(kind, Exception):
        yield "()", _arguments(kind)
    for name in dict.fromkeys([*fields, *dir(kind)]):
        if not name.startswith("_") and name not in inherited:
            member = getattr(kind, name, None)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            yield name, _arguments(member) if is_method else None


def _arguments(function: Any) -> list[str]:
    """Each argument as "name kind", followed by " = default" if it has one."""

    def default(value: object) -> str:
        if value is inspect.Parameter.empty:
            return ""
        return f" = {value!r}" if isinstance(value, int | float | str | None) else " = ..."

    parameters = inspect.signature(function).parameters.values()
    return [f"{p.name} {p.kind.name.lower()}{default(p.default)}" for p in parameters]


def _commands(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    options = {}
    for number, parameter in enumerate(command.params):
        kind = parameter.type_descriptor.annotation
        is_flag = parameter.param_type_name == "option"
        for spelling in parameter.opts if is_flag else [f"argument {number + 1}"]:
            options[spelling] = {
                "required": parameter.required,
                "repeats": parameter.multiple or parameter.nargs == -1,
                "takes a value": not getattr(parameter, "is_flag", False),
                "choices": [str(each.value) for each in kind] if isinstance(kind, EnumType) else [],
            }
    yield name, options
    for word, child in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", child)


def _key_paths(value: Any) -> list[str]:
    def paths(node: Any, path: str) -> Iterator[str]:
        if isinstance(node, dict):
            for key, child in node.items():
                yield f"{path}/{key}"
                yield from paths(child, f"{path}/{key}")
        elif isinstance(node, list):
            for child in node:
                yield from paths(child, path)

    return sorted(set(paths(value, "")))
