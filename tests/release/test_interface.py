"""A program written against a release keeps working. `ci/record_release.py` made the records."""

import json
import shutil
from pathlib import Path

import pytest
from describe_interface import describe_commands, describe_name, describe_outputs

from ziolab.notebook.parameters import NotebookParameter, declared_parameters, find_notebook
from ziolab.resources import data_dir


def each_record(name):
    """Run a test on this record of each release that has one."""
    paths = sorted(Path(__file__).parent.glob(f"*/{name}.json"))
    assert paths
    records = [json.loads(path.read_bytes()) for path in paths]
    return pytest.mark.parametrize("record", records, ids=[path.parent.name for path in paths])


def accepts_old_calls(old, new):
    """Whether every call that suited the `old` arguments means the same with the `new` ones."""
    old, new = ([text.split(" ", 2) for text in arguments] for arguments in (old, new))
    by_position = [[a[0] for a in each if a[1].startswith("positional")] for each in (old, new)]
    now = {name: rest for name, *rest in new}
    for name, kind, *default in old:
        if name not in now or now[name][0] not in (kind, "positional_or_keyword"):
            return False
        if default and now[name][1:] != default:
            return False
    added = [argument for argument in new if argument[0] not in [name for name, *_ in old]]
    optional = all(len(argument) == 3 or argument[1].startswith("var") for argument in added)
    return optional and by_position[1][: len(by_position[0])] == by_position[0]


A, B = "a positional_or_keyword", "b positional_or_keyword = 1"


@pytest.mark.parametrize(
    ("new", "accepted"),
    [
        ([A, B, "c keyword_only = 2"], True),
        ([A], False),
        ([A, B, "c keyword_only"], False),
        ([A, "c positional_or_keyword = 2", B], False),
        ([A, "b keyword_only = 1"], False),
        ([A, "b positional_or_keyword = 2"], False),
    ],
)
def test_the_comparison_allows_only_an_added_optional_argument(new, accepted):
    assert accepts_old_calls([A, B], new) is accepted


@each_record("names")
def test_every_name_keeps_its_members_and_arguments(record):
    broken = []
    for name, members in record.items():
        today = describe_name(name)
        for member, arguments in members.items():
            if member not in today or not accepts_old_calls(arguments or [], today[member] or []):
                broken.append(f"{name} {member}")
    assert broken == []


@each_record("commands")
def test_every_command_keeps_its_flags(record):
    today = describe_commands()
    for command, options in record.items():
        required = {name for name, option in today[command].items() if option["required"]}
        assert required <= {name for name, old in options.items() if old["required"]}, command
        for name, old in options.items():
            new = today[command][name]
            assert new["takes a value"] == old["takes a value"], (command, name)
            assert new["repeats"] >= old["repeats"], (command, name)
            assert set(new["choices"]) >= set(old["choices"]), (command, name)


@each_record("outputs")
def test_every_command_keeps_its_json_keys_files_and_columns(record, tmp_path):
    shutil.copytree(data_dir() / "examples", tmp_path / "examples")
    for line, promised in record.items():
        today = describe_outputs(line, tmp_path)
        for output, names in promised.items():
            assert set(names) <= set(today[output]), (line, output)


@each_record("parameters")
def test_every_notebook_keeps_its_parameters_and_their_ranges(record):
    for name, promised in record.items():
        today = declared_parameters(find_notebook(name))
        for old in (NotebookParameter(**fields) for fields in promised):
            new = today[old.name]
            assert (new.default, type(new.default)) == (old.default, type(old.default))
            assert all(map(new.accepts, old.bounds or old.choices)), old.name
