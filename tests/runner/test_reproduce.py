import json

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from printed import broken_links

from ziolab.cli import main
from ziolab.resources import studies_dir

STRIPING = (studies_dir() / "db2-striping.ipynb").read_text(encoding="utf-8")
HELD_OUT = "sas-zhpf.table4.tall-sequential-read.zhpf-elapsed"
TOY = (
    '# Toy\n\nA write takes <span data-value="write_us"></span> µs on '
    '<span data-value="disk"></span>, by $a + b$.',
    'pages = 2  # pages [-8 to 128]\nfast = True  # a flag\ndisk = "sda"  # its name',
    "from ziolab.notebook import quote_all\n"
    "write_us = 1200 // pages + (0 if fast else 1000)\n"
    "quote_all(write_us=write_us, disk=disk)",
    "assert write_us < 1000, 'the text says quick'",
)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def refused(monkeypatch, capsys, tmp_path):
    """Run the command, expecting exit 2 with no kernel started, and give its message."""

    def no_kernel(*_):
        pytest.fail("a kernel was started")

    monkeypatch.setattr("ziolab.runner.reproduction.run_notebook", no_kernel)
    monkeypatch.setattr("ziolab.runner.reproduction.run_notebooks", no_kernel)
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr("sys.argv", ["ziolab", "reproduce", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        assert stop.value.code == 2
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("db2-stripping", "did you mean db2-striping?"),
        ("db2-striping -p stripe 8", "did you mean stripes?"),
        ("db2-striping -p stripes eight", "a whole number from"),
        ("db2-striping -p stripes -1", "a whole number from"),
        ("db2-striping -p stripes 2 -p stripes 8", "given twice"),
        ("db2-striping -p stripes", "a name and a value"),
        ("db2-striping -p stripes=8 --out rerun", "a name and a value"),
        ("-p stripes 8", "exactly one study"),
        ("--vary stripes=2,4", "exactly one study"),
        ("db2-striping -p stripes 2 --vary stripes=4,8", "given twice"),
        ("db2-striping --record", "a notebook of your own"),
        ("nowhere/mine.ipynb", "does not exist"),
    ],
)
def test_bad_input_is_refused_before_any_kernel_starts(refused, tmp_path, line, remedy):
    assert remedy in refused(line)
    assert not list(tmp_path.iterdir())


def test_a_readers_own_notebook_or_file_is_not_overwritten(refused, tmp_path):
    (tmp_path / "sas-zhpf.ipynb").write_text("my work")
    assert "not from an earlier run" in refused("sas-zhpf --out .")
    assert "is a file" in refused("sas-zhpf --out sas-zhpf.ipynb/results")
    assert contents(tmp_path) == {"sas-zhpf.ipynb": b"my work"}


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (STRIPING.replace("stripes = 4 ", "stripes = 99 "), "stripes cannot be 99"),
        (STRIPING.replace("stripes = 4 ", "stripes = 2 * 4 "), "name = literal"),
        (STRIPING[:5000], "not a whole notebook"),
        ("<!DOCTYPE html><html></html>", "not a whole notebook"),
        ('{"cells": 3}', "not a Jupyter notebook"),
        ("[]", "not a Jupyter notebook"),
        ("", "is empty"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_notebook_is_refused_before_any_kernel_starts(refused, tmp_path, content, remedy):
    (tmp_path / "mine.ipynb").write_text(content, encoding="utf-8")
    assert remedy in refused("mine.ipynb")


def test_a_copy_is_checked_runs_alone_and_is_never_its_own_result(refused, tmp_path):
    (tmp_path / "mine.ipynb").write_text(STRIPING, encoding="utf-8-sig")
    assert "did you mean stripes?" in refused("mine.ipynb -p stripe 8")
    assert "one at a time" in refused("mine.ipynb sas-zhpf")
    assert "would replace mine.ipynb itself" in refused("mine.ipynb --out .")


def test_a_file_that_is_no_record_is_never_replaced_by_one(refused, tmp_path):
    (tmp_path / "mine.ipynb").write_text(STRIPING, encoding="utf-8")
    (tmp_path / "recorded").mkdir()
    (tmp_path / "recorded/mine.scorecard.csv").write_text("my,own,table")
    assert "is not a record of verdicts" in refused("mine.ipynb --record")


def test_naming_a_study_beside_an_edited_copy_says_which_one_runs(refused, tmp_path):
    copy = tmp_path / "my/studies/db2-striping.ipynb"
    copy.parent.mkdir(parents=True)
    copy.write_text(STRIPING, encoding="utf-8")
    assert "note:" not in refused("db2-striping -p stripes 99")
    copy.write_text(STRIPING.replace("start_us=5", "start_us=50"), encoding="utf-8")
    said = refused("db2-striping -p stripes 99")
    assert "the book's own db2-striping" in said
    assert "ziolab reproduce my/studies/db2-striping.ipynb" in said


def test_an_edited_copy_runs_with_new_numbers_and_a_warning(scratch_project):
    edited = STRIPING.replace("start_us=5)", "start_us=50)")
    edited = edited.replace("if test.waits_apart:", "if test.wait_us > 0:")
    (scratch_project.root / "mine.ipynb").write_text(edited, encoding="utf-8")
    done = scratch_project.ziolab("reproduce", "mine.ipynb", "--out", "out", "--format", "json")
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    assert any("a gain for four pages" in warning for warning in result["warnings"])
    page = BeautifulSoup((scratch_project.root / result["html"]).read_bytes(), "html.parser")
    striped_us = result["quoted"]["four_striped_us"]
    assert page.select_one("[data-value=four_striped_us]").text == striped_us
    assert f'four_striped_us\\">{striped_us}<' not in STRIPING
    assert "The text may no longer hold" in page.select_one("aside").text
    online = "db2-striping.brokerage.striped.log-write"
    assert any(line.startswith(f"{online}: disagrees") for line in result["differs_from_book"])
    scorecard = pd.read_csv(scratch_project.root / result["scorecard"], index_col="id")
    assert scorecard.loc[online, "verdict"] == "disagrees"
    assert "Your model beside the book's. A smaller" in page.text
    assert list(broken_links(scratch_project.root / result["notebook"])) == []
    assert (scratch_project.root / "mine.ipynb").read_text(encoding="utf-8") == edited


def test_a_readers_notebook_runs_in_its_folder_and_an_edited_result_is_kept(scratch_project):
    (scratch_project.root / "my").mkdir()
    (scratch_project.root / "my/beside.py").write_text("SIZE = 7")
    code = "import beside, os\nprint(beside.SIZE * 6, os.listdir(data_folder))"
    scratch_project.add_notebook("my/own.ipynb", "# Own", 'data_folder = ""', code)
    line = ("reproduce", "my/own.ipynb", "-p", "data_folder", "lib", "--out", "out")
    assert scratch_project.ziolab(*line).returncode == 0
    assert "42 ['ziolab']" in (scratch_project.root / "out/own.ipynb").read_text("utf-8")
    scratch_project.replace("out/own.ipynb", "# Own", "# My notes")
    assert "has been edited since" in scratch_project.ziolab(*line).stderr
    said = scratch_project.ziolab("reproduce", "out/own.ipynb").stderr
    assert "sets data_folder = " in said and "overrides the parameters cell" in said


def test_an_altered_published_figure_fails_and_is_named(scratch_project):
    scratch_project.replace(
        "data/ledger/claims.csv", "zHPF (27K blocks),eq,48.0,", "zHPF (27K blocks),eq,68.0,"
    )
    done = scratch_project.ziolab("reproduce", "sas-zhpf", "--out", "out")
    assert done.returncode == 1, done.stderr
    assert f"{HELD_OUT}: verdict changed from agrees to disagrees" in done.stdout
    scorecard = pd.read_csv(scratch_project.root / "out/scorecard.csv", index_col="id")
    assert scorecard.loc[HELD_OUT, "verdict"] == "disagrees"


def test_an_altered_model_or_chapter_fails_and_names_what_no_longer_holds(scratch_project):
    transfer = "blocks * block_bytes / link_mb_per_s"
    scratch_project.replace("studies/sas-zhpf.ipynb", transfer, f"0.9 * {transfer}")
    scratch_project.replace("studies/sas-zhpf.ipynb", "miss_table()) == 8", "miss_table()) == 0")
    done = scratch_project.ziolab("reproduce", "studies/sas-zhpf.ipynb", "--format", "json")
    assert done.returncode == 1, done.stderr
    changes, problems = (json.loads(done.stdout)[key] for key in ("changes", "problems"))
    assert [line for line in changes if line.startswith("sas-zhpf.") and "ours drifted" in line]
    assert "the text has" in str(problems) and "the model has eight misses" in str(problems)


def test_a_rerun_fills_the_prose_and_a_failed_one_leaves_it_whole(scratch_project):
    scratch_project.add_notebook("book/toy.ipynb", *TOY)
    options = ("-p", "pages", "4", "-p", "fast", "false", "-p", "disk", '<b>"C:\\new"</b>')
    done = scratch_project.ziolab("reproduce", "toy", *options, "--out", "out")
    assert done.returncode == 0, done.stderr
    assert "the text says quick" in done.stderr
    earlier = contents(scratch_project.root / "out")
    page = earlier["toy.html"].decode()
    text = BeautifulSoup(page, "html.parser").text
    assert 'A write takes 1300 µs on <b>"C:\\new"</b>, by ' in text
    assert "<math" in page

    done = scratch_project.ziolab("reproduce", "toy", "-p", "pages", "0", "--out", "out")
    assert done.returncode == 2
    assert "ZeroDivisionError" in done.stderr
    assert "Traceback" not in done.stderr
    assert contents(scratch_project.root / "out") == earlier


def test_two_refreshes_give_the_same_bytes(scratch_project):
    scratch_project.add_notebook("book/toy.ipynb", *TOY)
    versions = []
    for _ in range(2):
        done = scratch_project.python("-m", "ziolab.runner.refresh", "toy")
        assert done.returncode == 0, done.stderr
        versions.append((scratch_project.root / "book/toy.ipynb").read_text(encoding="utf-8"))
    assert versions[0] == versions[1]
    assert r"data-value=\"write_us\">600<" in versions[0]
    assert "raises-exception" not in versions[0]
