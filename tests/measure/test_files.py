import json

import pytest

from ziolab.measure import load_measurements, save_measurements

# Format 1 as first written. It must open for ever, so never edit these two texts.
RUNS = """\
delay_us,mirror,clients,pages,elapsed_us,commits,flushes,flushing_us,flush_sd_us,cpu_us,other_load_percent
0,none,1,1,400000,1600,1600,320000,31,150000,2
5000,beside,8,1,424000,320,80,416000,140,30000,0
"""
SETUP = """{"format_version": 1, "experiment": "commit", "command": "ziolab measure commit",
"date": "2025-01-01", "software": "ziolab 0.1.0", "seed": 7, "runs": 2, "machine": {
"system": "Linux", "processor": "Test", "cores": 2, "memory_gib": 8, "disk": "a virtual disk",
"file_system": "ext4", "flush_call": "fdatasync"}}"""


def load(folder, runs=RUNS, setup=SETUP, encoding="utf-8"):
    (folder / "commit.csv").write_bytes(runs.encode(encoding))
    (folder / "commit.json").write_text(setup)
    return load_measurements(folder)["commit"]


def test_format_1_opens_and_is_written_back_alike(tmp_path):
    measurements = load(tmp_path)
    assert measurements.table()["commits_per_flush"].tolist() == [1, 4]
    assert measurements.table()["flush_us"].tolist() == [200, 5200]
    out = tmp_path / "new" / "folder"
    save_measurements(measurements, out)
    assert sorted(path.name for path in out.iterdir()) == ["commit.csv", "commit.json"]
    assert (out / "commit.csv").read_text() == RUNS
    assert json.loads((out / "commit.json").read_text()) == json.loads(SETUP)


@pytest.mark.parametrize(
    ("runs", "encoding"),
    [
        (RUNS.replace(",", ";").replace("\n", "\r\n"), "utf-8-sig"),
        (RUNS.replace(",", "\t"), "utf-16"),
        ("My runs\n\n" + RUNS.upper() + ",,,\n", "utf-8"),
        (RUNS.replace("\n", ",note\n").replace("400000", '"400000,00"'), "utf-8"),
        ("\n".join(",".join(line.split(",")[::-1]) for line in RUNS.splitlines()), "utf-8"),
    ],
)
def test_a_spreadsheet_may_save_the_runs_again(tmp_path, runs, encoding):
    assert load(tmp_path, runs, encoding=encoding) == load(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("400000", "400.000", "line 2: elapsed_us is '400.000'"),
        ("400000", "400,000", "line 2 has more cells"),
        ("400000", "4E+05", "line 2: elapsed_us"),
        (",320,80,", ",320,0,", "line 3, flushes"),
        (",30000,0", "", "line 3: cpu_us is ''"),
        ("beside", "far", "line 3, mirror"),
        (",8,", ",9999,", "line 3, clients"),
        ("cpu_us", "commits", "exactly one column called commits"),
        (RUNS, RUNS.splitlines()[0], "no runs"),
        (RUNS, "a,b\n1,2", "no header row"),
    ],
)
def test_damaged_runs_are_refused_by_line(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, RUNS.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 3', "format 3.*upgrade ziolab"),
        ('"format_version": 1,', "", "no whole-number format_version"),
        ('"cores": 2', '"cores": 0', "machine.cores"),
        ('"commit",', '"flush",', "describes flush"),
        ("}}", "", "is not JSON"),
        (SETUP, "[]", "format_version"),
    ],
)
def test_a_damaged_or_newer_set_up_is_refused(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, setup=SETUP.replace(old, new))


def test_missing_files_are_named(tmp_path):
    with pytest.raises(ValueError, match=r"holds no flush\.csv"):
        load_measurements(tmp_path)
    (tmp_path / "commit.csv").write_text(RUNS)
    with pytest.raises(ValueError, match=r"commit\.json does not exist"):
        load_measurements(tmp_path)


def test_earlier_results_are_replaced_only_on_request(tmp_path):
    measurements = load(tmp_path)
    (tmp_path / "commit.csv").write_text("mine")
    with pytest.raises(ValueError, match="--overwrite"):
        save_measurements(measurements, tmp_path)
    assert (tmp_path / "commit.csv").read_text() == "mine"
    save_measurements(measurements, tmp_path, overwrite=True)
    assert (tmp_path / "commit.csv").read_text() == RUNS
