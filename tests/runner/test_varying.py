"""A rerun's results come back as numbers, from `--vary` and from `read_results`."""

import json

import nbformat
import pandas as pd
import pytest

from ziolab.inference import Estimate
from ziolab.notebook import check_parameters, quote_own, read_results
from ziolab.resources import studies_dir
from ziolab.runner.varying import parse_points

STRIPING = studies_dir() / "db2-striping.ipynb"


def save(path, outputs):
    cell = {"cell_type": "code", "outputs": [{"output_type": "display_data"} | o for o in outputs]}
    path.write_text(json.dumps({"cells": [cell]}, allow_nan=False))


def test_results_are_unrounded_with_their_units_intervals_and_parameters(displayed, tmp_path):
    for stripes in (2, 8):
        check_parameters("db2-striping", {"stripes": stripes})
        quote_own("+.0f", "Change (in time) (%)", change=Estimate(-39.123456789, -50, float("inf")))
        quote_own("s", "Busier part", part="link")
        save(tmp_path / f"{stripes}.ipynb", displayed)
        displayed.clear()
    save(tmp_path / "notes.ipynb", [])
    table = read_results(tmp_path)
    assert list(table["stripes"]) == [2, 2, 8, 8] and table["notebook"][3] == "8.ipynb"
    change, part = table.iloc[0], table.iloc[1]
    assert list(change[["value", "low", "unit"]]) == [-39.123456789, -50, "%"]
    assert change["meaning"] == "Change (in time)" and pd.isna(change["high"])
    assert part["text"] == "link" and pd.isna(part["value"])


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ([], "holds no results"),
        ([{"output_type": "error", "ename": "KeyError", "evalue": "x"}], "stopped with an error"),
    ],
)
def test_a_notebook_that_has_not_run_to_its_end_is_refused(tmp_path, outputs, message):
    save(tmp_path / "mine.ipynb", outputs)
    with pytest.raises(ValueError, match=message):
        read_results(tmp_path / "mine.ipynb")


def test_ranges_and_lists_give_every_combination():
    points = parse_points(STRIPING, ["stripes = 8, 2, 8", "contention_us=0:0.2:0.1"], {})
    assert [tuple(point.values()) for point in points] == [
        (stripes, us) for stripes in (8, 2) for us in (0, 0.1, 0.2)
    ]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["stripes"], "write NAME=START:STOP:STEP"),
        (["stripe=2,4"], "did you mean stripes"),
        (["stripes=2:20:2"], "cannot be '18'"),
        (["stripes=2:4:0.5"], "cannot be '2.5'"),
        (["stripes=8:2:1"], "leads from the start to the stop"),
        (["stripes=2", "stripes=4"], "given twice"),
        (["contention_us=0:5000:1"], "1,000 points"),
    ],
)
def test_a_faulty_sweep_is_refused_before_it_runs(texts, message):
    with pytest.raises(ValueError, match=message):
        parse_points(STRIPING, texts, {})


def test_a_sweep_fits_once_runs_one_section_and_keeps_a_readers_files(scratch_project):
    code, text = nbformat.v4.new_code_cell, nbformat.v4.new_markdown_cell
    cells = [
        code("from ziolab.notebook import quote_own\nprint(file=open('fits', 'a'))"),
        text("## Your own numbers"),
        code('pages = 2  # pages\ndisk = "a"  # name', metadata={"tags": ["parameters"]}),
        code("quote_own('.0f', 'Time (µs)', time_us=-1000 / pages)\nquote_own(said=disk)"),
        code("print(1 / 0)", metadata={"alt": "A slow figure."}),
        text("That is all.\n\n## Exercises"),
        code("print(1 / 0)"),
    ]
    root = scratch_project.root
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "mine.ipynb")
    line = ("reproduce", "mine.ipynb", "-p", "disk", "=1+1", "--out", "out", "--vary")
    done = scratch_project.ziolab(*line, "pages=1:3:1")
    assert done.returncode == 0, done.stderr
    assert "[3/3] pages = 3" in done.stderr and "time_us: Time (µs)" in done.stdout
    assert (root / "fits").read_text() == "\n"
    table = pd.read_csv(root / "out/sweep.csv")
    assert list(table["time_us"]) == pytest.approx([-1000, -500, -1000 / 3], rel=1e-12)
    assert set(table["said"]) == {"'=1+1"} and (root / "out/sweep.png").exists()

    done = scratch_project.ziolab(*line, "pages=1,0,4")
    assert done.returncode == 2 and "With pages = 0: " in done.stderr
    assert pd.read_csv(root / "out/sweep.csv").equals(table)
    (root / "out/sweep.csv").write_text("my notes")
    assert "has been edited since" in scratch_project.ziolab(*line, "pages=1,2").stderr
