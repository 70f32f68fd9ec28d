"""What users stored with a release opens whole."""

import csv
import json

import pandas as pd
import yaml

from ziolab.measure import compare, load_measurements
from ziolab.scenario import load_scenario
from ziolab.validation import load_recorded


def test_every_value_of_a_scenario_is_read(release):
    paths = sorted(release.glob("examples/*.yml"))
    assert paths
    for path in paths:
        scenario = load_scenario(path).model_dump(mode="json")
        for section, stored in yaml.safe_load(path.read_bytes()).items():
            read = scenario[section]
            if isinstance(stored, dict):
                read = {key: read[key] for key in stored}
            assert read == stored, path.name


def test_every_run_of_a_measurement_is_read(release):
    measurements = load_measurements(release / "measurements")
    assert set(measurements) == {path.stem for path in release.glob("measurements/*.csv")}
    for name, runs in measurements.items():
        stored = pd.read_csv(release / f"measurements/{name}.csv")
        assert runs.table()[stored.columns].to_dict("list") == stored.to_dict("list")
        setup = json.loads((release / f"measurements/{name}.json").read_bytes())
        assert (runs.setup.command, runs.setup.runs) == (setup["command"], setup["runs"])
        assert len(compare(runs).cases)


def test_every_row_of_a_scorecard_is_read(release, monkeypatch):
    monkeypatch.setenv("ZIOLAB_DATA", str(release))
    for kind, table in zip(("scorecard", "checks"), load_recorded(), strict=True):
        texts = (path.read_text("utf-8") for path in release.glob(f"recorded/*.{kind}.csv"))
        stored = {row["id"]: row for text in texts for row in csv.DictReader(text.splitlines())}
        assert stored and set(table["id"]) == set(stored)
        for row in table.to_dict("records"):
            for column, text in stored[row["id"]].items():
                value = row[column]
                if isinstance(value, float):
                    assert value == float(text) if text else pd.isna(value)
                else:
                    assert value == text
