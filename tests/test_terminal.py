"""The command in the places where people run it: a pipe, an old terminal, a container."""

import os
import subprocess
import sys

import pytest

from ziolab.resources import data_dir

EXAMPLES = data_dir() / "examples"
REPORT = EXAMPLES / "reports/mq-day.csv"


def ziolab(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "ziolab", *map(str, arguments)]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment
    )


@pytest.mark.parametrize("arguments", [("read", REPORT), ("read", REPORT, "--format", "csv")])
def test_a_closed_pipe_is_not_a_failed_validation(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = ziolab(*arguments, stdout=writing)
    os.close(writing)
    assert (done.returncode, b"rror" in done.stderr) == (141, False)


@pytest.mark.parametrize("encoding, unit", [("latin-1", "µs"), ("cp932", "us"), ("ascii", "us")])
def test_a_table_is_printed_in_any_encoding(encoding, unit):
    done = ziolab("read", EXAMPLES / "reports/mq-qjst.csv", PYTHONIOENCODING=encoding)
    text = done.stdout.decode(encoding).replace("μ", "u")
    assert (done.returncode, f"Write time ({unit})" in text) == (0, True)


@pytest.mark.parametrize("command", ["read", "new"])
def test_a_control_character_in_a_files_name_is_spelt_out(tmp_path, command):
    done = ziolab(command, tmp_path / "a\x1b[2Jb")
    said = done.stdout + done.stderr
    assert b"a\\x1b[2Jb" in said and b"\x1b" not in said


def test_help_shows_no_value_for_a_flag():
    assert b"bool" not in ziolab("plan", "--help").stdout
