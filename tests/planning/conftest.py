import html
import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ziolab.cli import main
from ziolab.resources import data_dir
from ziolab.scenario import load_scenario


def example_path(name):
    return data_dir() / "examples" / f"{name}.yml"


@pytest.fixture(scope="session")
def example():
    """An example scenario with settings, whose dots are written as double underscores."""

    def load(name, **settings):
        dotted = {key.replace("__", "."): value for key, value in settings.items()}
        return load_scenario(example_path(name), dotted)

    return load


@pytest.fixture
def ziolab(monkeypatch, capsys):
    """Runs the real entry point. An example's name stands for its file."""

    def run(command, file, *arguments):
        path = example_path(file) if isinstance(file, str) else file
        monkeypatch.setattr(sys, "argv", ["ziolab", command, str(path), *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=" ".join(err.split()))

    return run


@pytest.fixture
def answer(ziolab):
    """The JSON of a command that must succeed, given its settings."""

    def not_json(word):
        raise AssertionError(f"{word} is not JSON")

    def run(command, file, *settings, extra=()):
        sets = [part for setting in settings for part in ("--set", setting)]
        result = ziolab(command, file, *sets, *extra, "--format", "json")
        assert result.status == 0, result.err
        return json.loads(result.out, parse_constant=not_json)

    return run


@pytest.fixture(scope="session")
def case():
    """The path of a small made-up input that once gave a wrong answer."""
    return lambda name: Path(__file__).parent / "cases" / name


@pytest.fixture(scope="session")
def mq_statistics():
    """Makes MQ's log statistics, with a row for each mapping of figures that is given."""

    def row(name="QM01", start="10:00", day=14, seconds=900, write_us=500, **rates):
        writes, waits = rates.get("writes_per_s", 1000), rates.get("waits_per_s", 0)
        count = round(seconds * writes)
        pages = round(count * rates.get("pages_per_write", 4))
        cells = {
            "LPAR": rates.get("system", "SYS1"),
            "QMgr": name,
            "Interval_Start (DATE)": f"2026/12/{day}",
            "Interval_Start (TIME)": f"{start}:00",
            "Interval_Duration": seconds,
            "Active_Log_CI": round(seconds * rates.get("new_per_s", 0)) or pages - count // 2,
            "Log_Request_Suspends": round(seconds * waits),
            "Log_Writes": 2 * count,
            "Log_CI": 2 * pages,
            "Writer_Idle_Time": round(1e6 * seconds * (1 - rates["busy"]))
            if "busy" in rates
            else -1,
            "Copy1_New_Logs": 1,
            "New_Logs_ZHW_Capable": rates.get("capable", -1),
            "New_Logs_ZHW_Enabled": rates.get("zhyperwrite", 0),
        }
        for copy in (1, 2):
            figures = {"IO_Count": count, "IO_CI": pages, "IO_Total_Time": round(count * write_us)}
            for column, value in figures.items():
                unit = "_US" * (column == "IO_Total_Time")
                cells |= {f"{column}_{copy}_1{unit}": 0, f"{column}_{copy}_2{unit}": value}
        return cells

    def text(*intervals):
        rows = [row(**interval) for interval in intervals]
        return "\n".join(",".join(map(str, each)) for each in (rows[0], *map(dict.values, rows)))

    return text


@pytest.fixture
def page_text():
    """The words that a reader of an HTML file sees."""

    def read(path):
        body = path.read_text(encoding="utf-8").partition("<main>")[2]
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())

    return read
