"""The presets, and a user's own description of hardware."""

import codecs
import shutil

import numpy as np
import pytest

from ziolab.planning import plan, predict, sweep
from ziolab.resources import data_dir
from ziolab.scenario import PRESET_NAMES, load_equipment, load_scenario

OWN = """# Our array
like = "z16-ds8900f"
title = "Site A's Ω 👩\u200d💻 array"
features = ["zhpf", "zhyperwrite"]

[volume]
fixed_us = 300
page_us = { value = 5, factor = 1.5, source = "a trial" }
"""


@pytest.fixture
def site(tmp_path):
    """Gives the path of a scenario whose hardware file, beside it, holds these bytes."""

    def write(content):
        (tmp_path / "our box.toml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        text = (data_dir() / "examples/db2-local.yml").read_text()
        (tmp_path / "site.yml").write_text(text.replace("z14-ds8880", "our box.toml"))
        return tmp_path / "site.yml"

    return write


def width(estimate):
    return estimate.high / estimate.low


@pytest.mark.parametrize("hardware", PRESET_NAMES[3:])
def test_current_hardware_may_use_zhyperlink_and_says_what_it_borrows(example, hardware):
    advice = plan(example("db2-local", hardware=hardware))
    assert advice.options["zhyperlink"].eligible == "yes"
    assert sum("borrowed from" in line for line in advice.assumptions) >= 3


def test_hardware_that_nobody_measured_has_wider_ranges_and_every_answer_says_so(example):
    older, newer = (example("mq-dual", hardware=name) for name in ("z16-ds8900f", "z17-ds8a00"))
    before, after = (predict(each) for each in (older, newer))
    assert after.metrics["write_time_us"].value == pytest.approx(
        before.metrics["write_time_us"].value
    )
    # With 32 draws, one figure's width is too rough to show a modest difference.
    times = ("write_time_us", "commit_wait_us", "ceiling_commits_per_s")
    answers = [
        [
            predict(example(name, hardware=each.hardware)).metrics
            for name in ("mq-dual", "db2-local")
        ]
        for each in (older, newer)
    ]
    was, now = (np.mean([width(m[key]) for m in each for key in times]) for each in answers)
    assert now > was
    assert "write times on a DS8A00" in str(after.assumptions)
    grid = sweep(older, {"hardware": ["z15-ds8900f", "z17-ds8a00", "z14-ds8870"]})
    assert "no measurement of a DS8A00" in str(grid.attrs["assumptions"])


def test_what_a_machine_can_do_comes_from_its_files(example, edit_data):
    path = data_dir() / "parameters/z15.toml"
    path.write_text(path.read_text("utf-8").replace(', "zhyperlink"', ""), "utf-8")
    assert "zhyperlink" not in load_equipment("z15-ds8900f").features
    assert "zhyperlink" in load_equipment("z16-ds8900f").features


def test_a_file_sets_values_and_features_and_borrows_the_rest(site, answer):
    own = answer("plan", site(OWN))
    usual = answer("plan", site(OWN), "hardware=z16-ds8900f")
    assert own["today"]["write_time_us"]["value"] > 300 > usual["today"]["write_time_us"]["value"]
    assert own["options"]["zhyperlink"]["eligible"] == "no"
    assert "does not list that feature" in own["options"]["zhyperlink"]["reasons"][0]
    assert "Site A's Ω 👩\u200d💻 array" in own["understood"][0]
    assert "borrowed from z16-ds8900f" in str(own["assumptions"])


def test_a_file_that_changes_nothing_gives_its_presets_answers(site, example):
    own = predict(load_scenario(site('like = "Z14 DS8880"')))
    assert own.metrics == predict(example("db2-local")).metrics


def test_a_factor_gives_a_range_and_a_bare_number_none(site):
    sets = load_equipment(load_scenario(site(OWN)).hardware).value_sets
    assert {values["ds8900f.volume.fixed_us"] for values in sets} == {300}
    times = sorted(values["ds8900f.volume.page_us"] for values in sets[1:])
    assert (times[1], times[-2]) == pytest.approx((5 / 1.5, 5 * 1.5), rel=0.03)


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + OWN.replace("\n", "\r\n").encode(),
        OWN.encode("utf-16"),
        f"```toml\n{OWN}```\n".replace("300", '"300,0"'),
        OWN.replace(" = ", "\xa0=\t").replace("fixed_us", "Fixed-US").replace("zhpf", "zHPF"),
        OWN.replace("[volume]\n", "")
        .replace("fixed_us", "volume.fixed_us")
        .replace("page_us", '"volume.page_us"'),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_values(site, content):
    def read(text):
        equipment = load_equipment(load_scenario(site(text)).hardware)
        return equipment.name, equipment.features, equipment.value_sets

    assert read(content) == read(OWN)


@pytest.mark.parametrize(
    "old, new, words",
    [
        ('like = "z16-ds8900f"', "", "like must name"),
        ('like = "z16-ds8900f"', "like: z16-ds8900f", "line 2"),
        ("fixed_us = 300", "fixed_us = 95,5", "decimal point"),
        ("fixed_us = 300", "fixed_ms = 300", "did you mean volume.fixed_us"),
        ("fixed_us = 300", "fixed_us = 0.3", "check its unit"),
        ("fixed_us = 300", "fixed_us = -1", "check its unit"),
        ("fixed_us = 300", f"fixed_us = {10**400}", "check its unit"),
        ("fixed_us = 300", "fixed_us = nan", "plain number"),
        ("fixed_us = 300", 'fixed_us = "300 us"', "plain number"),
        ("fixed_us = 300", "fixed_us = true", "plain number"),
        ("fixed_us = 300", "fixed_us = 300\nFixed_us = 200", "repeated"),
        ("fixed_us = 300", "fixed_us = { low = 3 }", "takes a number"),
        ("fixed_us = 300", "read_us = 100", "unknown key"),
        ("[volume]", "link.page_us = 100\n[volume]", "more than link.write_us"),
        ("factor = 1.5", "factor = 0.5", "give 1 to 10"),
        ('"zhyperwrite"', '"zhyperlink"', "needs zhpf and zhyperwrite"),
        ('"zhyperwrite"', '"nvme"', "has times only for"),
        ('["zhpf", "zhyperwrite"]', '"zhpf"', "must be a list"),
        ('"zhpf", ', "", "does not list that feature"),
        ("Ω 👩\u200d💻 array", "\\u001b[2J", "title must be one line"),
        (OWN, " ", "is empty"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_file_gets_one_clear_message(site, ziolab, old, new, words):
    result = ziolab("predict", site(OWN.replace(old, new)))
    assert (result.status, result.out) == (2, "")
    assert words in result.err


def test_a_missing_file_and_an_unknown_name_are_told_apart(ziolab):
    assert "does not exist" in ziolab("predict", "db2-local", "--set", "hardware=gone.toml").err
    unknown = ziolab("predict", "db2-local", "--set", "hardware=z16")
    assert "z16-ds8900f" in unknown.err and ".toml" in unknown.err


def test_a_file_is_found_from_any_folder_and_an_edit_is_noticed(site, tmp_path, monkeypatch):
    path = site(OWN)
    monkeypatch.chdir(tmp_path)
    scenario = load_scenario(path.name)
    monkeypatch.chdir(tmp_path.parent)
    before = predict(scenario).metrics["write_time_us"].value
    site(OWN.replace("300", "100"))
    assert predict(scenario).metrics["write_time_us"].value < before - 150


def test_the_example_file_runs(tmp_path, answer):
    shutil.copy(data_dir() / "examples/own-hardware.toml", tmp_path)
    found = answer("predict", "db2-local", f"hardware={tmp_path / 'own-hardware.toml'}")
    assert "hardware file" in str(found["assumptions"])
