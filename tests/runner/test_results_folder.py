"""A run replaces only what an earlier run wrote."""

import stat

import pandas as pd
import pytest

from ziolab.resources import data_dir
from ziolab.runner.results_folder import check_results_folder, writing_results

RECORDED = data_dir() / "recorded/sas-zhpf.scorecard.csv"
NAMES = ("scorecard.csv", "checks.csv", "sas-zhpf.html")


def run(folder, study, verdict="agrees"):
    with writing_results(folder) as draft:
        (draft / "scorecard.csv").write_text(f"id,source,verdict\n{study}.a,{study},{verdict}\n")
        (draft / f"{study}.html").write_text(verdict)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("content", [b"mine", RECORDED.read_bytes()], ids=["own", "copied"])
def test_a_users_own_file_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=f"{name} is not from an earlier run"):
        check_results_folder(tmp_path, NAMES)


def test_two_runs_keep_each_others_rows_and_replace_their_own(tmp_path):
    run(tmp_path, "sas-zhpf")
    run(tmp_path, "db2-striping")
    (tmp_path / "sas-zhpf.html").chmod(0o600)
    run(tmp_path, "sas-zhpf", "disagrees")
    rows = pd.read_csv(tmp_path / "scorecard.csv", index_col="source")["verdict"]
    assert (len(rows), rows["sas-zhpf"], rows["db2-striping"]) == (2, "disagrees", "agrees")
    assert stat.S_IMODE((tmp_path / "sas-zhpf.html").stat().st_mode) == 0o600


@pytest.mark.parametrize("name", ["scorecard.csv", "sas-zhpf.html"])
def test_a_result_that_was_edited_or_made_read_only_is_kept(tmp_path, name):
    run(tmp_path, "sas-zhpf")
    (tmp_path / name).chmod(0o444)
    with pytest.raises(ValueError, match="read-only"):
        run(tmp_path, "sas-zhpf", "disagrees")
    (tmp_path / name).chmod(0o644)
    with (tmp_path / name).open("a") as file:
        file.write("my note")
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ValueError, match="edited since"):
        run(tmp_path, "sas-zhpf", "disagrees")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_second_run_waits_for_the_first_to_finish_writing(tmp_path, monkeypatch):
    monkeypatch.setattr("ziolab.runner.results_folder._LOCK_TIMEOUT_S", 0.1)
    with writing_results(tmp_path), pytest.raises(ValueError, match="another run is writing"):
        run(tmp_path, "sas-zhpf")
