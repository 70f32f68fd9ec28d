"""What users stored with a release opens whole."""

import csv
import json
import shutil
import tomllib
from pathlib import Path

import pandas as pd
import pytest
import yaml

from ziolab.course import CommittedSplit
from ziolab.measure import compare, load_measurements
from ziolab.runner.results_folder import check_results_folder, writing_results
from ziolab.scenario import load_equipment, load_scenario
from ziolab.validation import load_recorded


def releases_with(pattern):
    """Run a test on each release that stored such a file."""
    folders = [path for path in sorted(Path(__file__).parent.iterdir()) if any(path.glob(pattern))]
    assert folders
    return pytest.mark.parametrize("release", folders, ids=lambda path: path.name)


@releases_with("examples/*.yml")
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


@releases_with("measurements/*.csv")
def test_every_run_of_a_measurement_is_read(release):
    measurements = load_measurements(release / "measurements")
    assert set(measurements) == {path.stem for path in release.glob("measurements/*.csv")}
    for name, runs in measurements.items():
        stored = pd.read_csv(release / f"measurements/{name}.csv")
        assert runs.table()[stored.columns].to_dict("list") == stored.to_dict("list")
        setup = json.loads((release / f"measurements/{name}.json").read_bytes())
        assert (runs.setup.command, runs.setup.runs) == (setup["command"], setup["runs"])
        assert len(compare(runs).cases)


@releases_with("recorded/*.csv")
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


@releases_with("examples/*.toml")
def test_every_value_of_a_hardware_file_is_read(release):
    path = release / "examples/own-hardware.toml"
    stored, equipment = tomllib.loads(path.read_text("utf-8")), load_equipment(str(path))
    assert (equipment.title, equipment.preset) == (stored["title"], stored["like"])
    assert equipment.features == set(stored["features"])
    storage = equipment.machine(equipment.value_sets[0]).storage
    assert storage.volume.fixed_us == stored["volume"]["fixed_us"]
    assert storage.mirror.fixed_us == stored["mirror"]["fixed_us"]["value"]
    mirror = equipment.own.values["ds8900f.mirror.fixed_us"]
    assert mirror.factor == stored["mirror"]["fixed_us"]["factor"]


@releases_with("results/*.csv")
def test_a_results_folder_is_known_as_ours_and_keeps_its_rows(release, tmp_path):
    folder = shutil.copytree(release / "results", tmp_path / "results")
    check_results_folder(folder, [path.name for path in folder.glob("[!.]*")])
    stored = (folder / "scorecard.csv").read_text("utf-8")
    with writing_results(folder) as draft:
        (draft / "scorecard.csv").write_text(stored.replace("sas-zhpf", "another"), "utf-8")
    assert (folder / "scorecard.csv").read_text("utf-8").startswith(stored)


@releases_with("receipts.json")
def test_a_split_still_gives_the_receipt_that_was_handed_in(release):
    for receipt, split in json.loads((release / "receipts.json").read_bytes()).items():
        assert CommittedSplit(**split).receipt == receipt
