"""Follow the guide to a study of one's own, and break its two files as people do."""

import json
import re
import shutil
import subprocess
from itertools import zip_longest

import numpy as np
import pandas as pd
import pytest
from pages import collecting
from printed import blocks, commands, prose, run_script, with_our_python

from ziolab.inference import Prior
from ziolab.resources import data_dir, project_root
from ziolab.runner.notebooks import read_notebook
from ziolab.runner.starter import copy_starter, study_files
from ziolab.studies.own import OwnStudy, show_verdicts
from ziolab.text import PlainError

GUIDE = prose(project_root() / "book/reference/adding-a-study.md")
EXAMPLE, TEMPLATE = data_dir() / "examples/mq-qrep", data_dir() / "my-study"
PRIORS = [Prior(name="fixed_us", value=100, factor=5), Prior(name="page_us", value=10, factor=5)]


def test_the_guide_prints_the_example_and_its_verdicts_as_they_are():
    cells = [cell.source + "\n" for cell in read_notebook(EXAMPLE / "mq-qrep.ipynb").cells]
    claims, split, _ = (text for language, text in blocks(GUIDE) if language == "text")
    assert [claims, split] == [(EXAMPLE / name).read_text() for name in ("claims.csv", "split.csv")]
    assert {text for language, text in blocks(GUIDE) if language == "python"} <= set(cells)
    for row in pd.read_csv(EXAMPLE / "recorded/mq-qrep.scorecard.csv").itertuples():
        naive = f" {row.naive:g} " if row.naive > 0 else " "
        assert (
            f"| `{row.id.removeprefix('mq-qrep.')}` | {row.basis} | {row.published:g} | "
            f"{row.ours:g} | {row.low:g} to {row.high:g} |{naive}| {row.verdict} |"
        ) in GUIDE


def test_the_guides_commands_score_and_guard_the_example(tmp_path):
    new, *steps = (
        line for kind, text in blocks(GUIDE) if kind == "bash" for line in commands(text)
    )
    environment = with_our_python() | {"JUPYTER_PREFER_ENV_PATH": "1"}
    run_script([new], tmp_path, environment)
    for name in ("claims.csv", "split.csv", "mq-qrep.ipynb"):  # In place of the reader's typing.
        assert (tmp_path / "mq-qrep" / name).exists()
        shutil.copy(EXAMPLE / name, tmp_path / "mq-qrep")
    said = run_script(steps, tmp_path, environment).stdout
    assert said.startswith([text for kind, text in blocks(GUIDE) if kind == "text"][-1])
    assert "Every verdict and prediction is as recorded" in said

    claims = tmp_path / "mq-qrep/claims.csv"
    claims.write_text(claims.read_text().replace("11239.2", "9900"))
    before = {path: path.read_bytes() for path in tmp_path.glob("mq-qrep/recorded/*")}
    for guard, cause in zip(steps[-2:], ("verdict changed from disagrees", "failed"), strict=True):
        done = subprocess.run(guard.split(), cwd=tmp_path, env=environment, capture_output=True)
        assert done.returncode == 1 and cause in done.stdout.decode()
    (tmp_path / "mq-qrep/mq-qrep.ipynb").rename(tmp_path / "mq-qrep/renamed.ipynb")
    guard = steps[-2].replace("mq-qrep.ipynb", "renamed.ipynb").split()
    done = subprocess.run(guard, cwd=tmp_path, env=environment, capture_output=True)
    assert done.returncode == 1 and b"verdict changed from disagrees" in done.stdout
    assert before and before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize(
    ("folder", "name"),
    [("Disk Test 2", "disk-test-2"), ("distance", "distance-own"), ("日本", "my-study")],
)
def test_a_new_study_is_named_after_its_folder_and_overwrites_nothing(tmp_path, folder, name):
    place = tmp_path / folder
    place.mkdir()
    (place / "claims.csv").write_text("my work")
    copied, kept = copy_starter(place, study_files(place))
    assert sorted(path.name for path in copied) == sorted([f"{name}.ipynb", "split.csv"])
    assert [path.read_text() for path in kept] == ["my work"]
    assert f'OwnStudy(\\"{name}\\")' in json.dumps(
        json.loads((place / f"{name}.ipynb").read_text())
    )


def line(values, test):
    return {"write_us": values["fixed_us"] + values["page_us"] * test.pages}


def in_proportion(fitted, test):
    return fitted[-1][1] * test.pages / fitted[-1][0].pages


@pytest.fixture
def study(tmp_path):
    """Open the template, after some replacements in its two files."""

    def opened(*replacements, each=lambda text: text):
        for name in ("claims.csv", "split.csv"):
            text = (TEMPLATE / name).read_text()
            for old, new in replacements:
                text = text.replace(old, new)
            (tmp_path / name).write_text(each(text), encoding="utf-8")
        return OwnStudy("mine", tmp_path)

    return opened


def scorecard(study):
    return study.score(line, PRIORS, in_proportion).results.scorecard.set_index("id")


def test_the_template_is_fitted_judged_and_recomputed(study):
    results = study().score(line, PRIORS, in_proportion).results
    rows = results.scorecard.set_index("id")
    assert rows.loc["mine.write.128", "ours"] == pytest.approx(150 + 128 * 10, rel=0.02)
    assert rows.loc["mine.write.128", "naive"] == 2 * 790
    assert list(rows["verdict"][-3:]) == ["agrees", "disagrees", "agrees"]
    assert list(results.checks["id"]) == ["mine.growth", "mine.model.growth"]
    assert scorecard(study(("9.4,", "9.9,")))["verdict"]["mine.growth"] == "disagrees"


def test_held_out_figures_reach_neither_the_model_nor_the_rival(study):
    figures = ["ours", "low", "high", "naive"]
    usual, scrambled = (scorecard(study(*edit))[figures][:5] for edit in ([], [("1500", "77")]))
    assert scrambled.equals(usual)
    assert not scorecard(study(("790", "850")))[figures][:5].equals(usual)
    opened = study()
    with pytest.raises(PlainError, match="with pages = 1: PermissionError"):
        opened.score(lambda values, test: opened.files, PRIORS, in_proportion)
    with pytest.raises(PlainError, match="naive rule failed on the test with pages = 128"):
        opened.score(line, PRIORS, lambda fitted, test: opened.files)


def test_a_study_with_nothing_to_fit_predicts_from_its_priors(study):
    scored = study(("calibrated", "predicted")).score(line, PRIORS, lambda fitted, test: 1)
    assert scored.samples["mine.write.1"][0] == pytest.approx(110)


def with_column(heading, *cells):
    """Add a column to claims.csv, with these cells in its first rows."""

    def added(text):
        lines = zip_longest(text.splitlines(), (heading, *cells), fillvalue="")
        return "".join(f"{line},{cell}\n" for line, cell in lines) if "pages" in text else text

    return added


def test_conditions_are_numbers_truths_or_words_and_are_never_misspelt(study):
    tests = study(each=with_column("link", "TRUE", "FALSE", "Yes", "no")).files.tests
    assert [test.link for test in tests.values()] == [True, False, True, False, None]
    assert study(each=with_column("link", "tcp", "no")).test().link == "tcp"
    assert study(each=with_column("shift", "\N{EN DASH}30")).test().shift == -30
    with pytest.raises(PlainError, match=r"no condition called page\. .* are: pages"):
        study().test(page=4)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (("link", "tcp", "TCP"), "line 3: link is 'TCP' here, and 'tcp' on line 2"),
        (("remark", "see p3", "12"), "line 2: .* but line 3 has one.* column called note"),
        (("rel", "", "lt"), "line 3: the column rel holds relations"),
    ],
)
def test_a_column_that_cannot_be_meant_as_a_condition_is_refused(study, column, message):
    with pytest.raises(PlainError, match=message):
        study(each=with_column(*column))


def test_a_derived_verdict_is_counted_apart_and_any_unit_or_array_will_do(study):
    def as_array(values, test):
        return {"write_us": np.where(True, line(values, test)["write_us"], 0)}

    opened = study(("9.4,", "19.4,"), (",us,", ",KB,"))
    scored = opened.score(as_array, PRIORS, in_proportion)
    with collecting() as outputs:
        show_verdicts(scored)
    assert "derived from them, they are: 1 “disagrees”" in str(outputs)


def with_semicolons(text):
    table = re.sub(r",(?! )", ";", text)
    return re.sub(r"(?<=;)(\d+)\.(\d+)", r"\1,\2", table)


@pytest.mark.parametrize(
    "saved",
    [
        with_semicolons,
        lambda text: re.sub(r",(?! )", "\t", text),
        lambda text: "\ufeffMy figures\n\n" + text.replace("\n", ",,\r\n") + ",,,\n",
        lambda text: text.replace("id,", " ID ,").replace("predicted", "Predicted "),
    ],
)
def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_scorecard(study, saved):
    assert scorecard(study(each=saved)).equals(scorecard(study()))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",320,", ",about 320,", "claims.csv, line 3: value: 'about 320' is not a number"),
        (",1500,", ',"1,500",', "claims.csv, line 5: value: '1,500' is ambiguous"),
        (",1500,", ",1,500,", "claims.csv, line 5: a cell lies under no heading"),
        (",320,0.5", ",320,", "claims.csv, line 3: give the resolution"),
        (",,16\n", ",,sixteen\n", "claims.csv, line 3: pages: 'sixteen' is not a number"),
        (",,128\n", ",,64\n", "claims.csv, line 5: a fitted row has the same quantity"),
        (",160,", ",-160,", "claims.csv, line 2: only a single figure above zero can be fitted"),
        ("write.16,T", "write.1,T", "claims.csv, line 3: the id write.1 is also on line 2"),
        ("{write.1}", "{write.2}", "claims.csv, line 7: the formula names write.2"),
        ("{write.1}", "{growth}", "claims.csv, line 7: the formula depends on its own result"),
        ("}/{write.1}", "}/", "claims.csv, line 7: cannot read the .*formula"),
        ("locator", "locater", "claims.csv, line 1: .*did you mean locator"),
        (",unit,", ",,", "claims.csv, line 1: these columns are missing: unit"),
        ("write.256,predicted,\n", "", "claims.csv, line 6: split.csv has no row with the id"),
        ("write.256,p", "write.265,p", "split.csv, line 6: claims.csv has no row with the id"),
        ("write.64,calibrated", "write.64,fitted", "split.csv, line 4: the basis must be one of"),
        ("growth,recomputed", "growth,predicted", "split.csv, line 7: growth must be recomputed"),
        ("3300,0.5,us", "3300,0.5,%", "split.csv, line 6: a percentage needs a rule"),
        ("1500,0.5,us", "1.5,0.05,ms", "claims.csv, line 5: write_us is in 'ms' here, and in 'us'"),
        (",1500,", ",1400-1600,", "claims.csv, line 5: .* is a range: put its top in value_high"),
        ("}/{write.1}", "}^2", r"claims.csv, line 7: .*a power as \*\*"),
        ("basis,model_rule", "basis,rule", "split.csv, line 7: move value .* column model_rule"),
        ("model_rule", "assumption", "split.csv, line 1: the column assumption would be ignored"),
        ("write.1,calibrated", "write.1,quoted", "split.csv, line 7: .*write.1 is only quoted"),
        ("predicted", "calibrated", "split.csv holds nothing out"),
    ],
)
def test_a_fault_names_its_file_and_its_line(study, old, new, message):
    with pytest.raises(PlainError, match=message):
        study((old, new))
