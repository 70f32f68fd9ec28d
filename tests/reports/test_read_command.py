import csv
import json

import pytest
import typer
from typer.testing import CliRunner

from ziolab.cli.commands import read
from ziolab.resources import data_dir


def run(data, *options):
    app = typer.Typer()
    read.register(app)
    return CliRunner().invoke(app, ["-", *options], input=data, catch_exceptions=False).stdout


def test_json_from_utf16_on_standard_input(texts):
    result = json.loads(
        run(texts["igw"].replace("\n", "\r\n").encode("utf-16"), "--format", "json")
    )
    assert list(result) == ["format", "records", "skipped", "warnings"]
    assert result["records"][0]["sync_percent"] == 96.4


def test_names_stay_text(texts):
    rows = csv.DictReader(run(texts["qjst"].replace("MQP1", "=A1"), "--format", "csv").splitlines())
    assert next(rows)["queue_manager"] == "'=A1"
    assert "[/B]" in run(texts["qjst"].replace("MQP1", "[/B]"))


def test_every_layout_has_a_table(texts):
    for text in texts.values():
        assert "─" in run(text.encode())


def test_the_table_stays_short(texts):
    header, row, *_ = texts["qjst"].splitlines()
    table = run("\n".join([header, *(row.replace("MQP1", f"Q{n}") for n in range(200))]))
    assert "200 read, 0 skipped" in table
    assert "and 190 more" in table
    assert len(table.splitlines()) < 50


def test_binary_smf_points_to_the_converter():
    with pytest.raises(ValueError, match="mq-smf-csv"):
        run(b"\x01\x2c\x00\x00\x5e\x73")


def test_each_queue_managers_peak_is_named_by_its_log_rate():
    day = (data_dir() / "examples/reports/mq-day.csv").read_bytes()
    lines = [" ".join(line.split()) for line in run(day).splitlines()]
    assert "SYS1/MQP1 2026-12-14 22:30:00 100.3 11.1" in lines
    assert "SYS1/MQP2 2026-12-14 10:30:00 10.55 1.7" in lines
