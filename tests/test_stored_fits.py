"""What `make refit` stored is current, and its hashes notice every kind of change."""

import inspect
import re
import shutil
import sys

import numpy as np
import pytest

from ziolab.calibration import dependencies, fitted_observations, stored
from ziolab.calibration.joint import all_setups, joint_priors
from ziolab.calibration.published_figures import defining_sources
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.model import load_fit
from ziolab.refit import current_hashes, stored_inputs
from ziolab.resources import data_dir, project_root
from ziolab.studies.borrowed_machine import BORROWED_FIT
from ziolab.studies.mq_zhyperwrite import side_fits
from ziolab.studies.mq_zhyperwrite.fitting import search

HASHES = current_hashes()
JOINT = {"joint", BORROWED_FIT, "change-errors"}


def changed():
    return {name for name, now in current_hashes().items() if now != HASHES[name]}


@pytest.mark.parametrize("name", HASHES)
def test_a_stored_result_comes_from_todays_inputs_and_code(name):
    assert stored.read_stored(name)["inputs_hash"] == HASHES[name], "run `make refit`"


@pytest.mark.parametrize(
    "file, key, stale",
    [
        ("ledger/claims.csv", "db2-striping.quiet.no-commit.bandwidth-increase", {BORROWED_FIT}),
        ("ledger/claims.csv", "sas-zhpf.table6.ccw.channel-util", {BORROWED_FIT}),
        ("ledger/claims.csv", "db2-zhyperlink-2021.result.log-wait-reduction", set()),
        ("independent/log-rates.csv", "MQZ14-01", {BORROWED_FIT}),
        ("ledger/mq-charts.csv", "mq-zhyperwrite.chart.log-rate.2kb.zhyperwrite", {BORROWED_FIT}),
        ("ledger/mq-charts.csv", "mq-zhyperwrite.chart.log-rate.2kb.baseline", set(HASHES)),
    ],
)
def test_a_changed_figure_outdates_just_the_results_that_used_it(edit_data, file, key, stale):
    edit_data(file, {key: {"value": 33}})
    assert changed() == {"joint", "change-errors", *stale}


@pytest.mark.parametrize("part, stale", [("z14", set(HASHES)), ("z16", JOINT)])
def test_a_changed_prior_outdates_the_results_that_used_it(edit_data, part, stale):
    path = data_dir() / f"parameters/{part}.toml"
    text = re.sub(r"factor = [\d.]+", r"\g<0>1", path.read_text("utf-8"))
    path.write_text(text, "utf-8")
    assert changed() == stale


@pytest.fixture
def library(tmp_path, monkeypatch):
    ignored = shutil.ignore_patterns("__pycache__")
    monkeypatch.setattr(dependencies, "_SOURCES", tmp_path)
    return shutil.copytree(project_root() / "lib/ziolab", tmp_path / "ziolab", ignore=ignored)


@pytest.mark.parametrize(
    "file, old, new, stale",
    [
        ("hardware/tracks.py", "PAGE_BYTES = 4096", "PAGE_BYTES = 4097", set(HASHES)),
        ("hardware/tracks.py", "PAGE_BYTES = 4096", "PAGE_BYTES = (4096)  # A comment.", set()),
        ("solvers/think_times.py", "import numpy as np", "import cupy as np", set(HASHES)),
        ("model/machines.py", "name a processor and then", "name a processor, then", set()),
        ("model/slowness.py", "DRAWS = 32", "DRAWS = 32\nDRAWS *= 2", set(HASHES)),
        ("model/slowness.py", "DRAWS = 32", "DRAWS = 32\nUNUSED = 2", set()),
        ("experiments/outside_db2.py", "(1, 2, 4, 8, 16)", "(1, 2, 4)", JOINT),
        ("experiments/db2_striping.py", "STRIPES = 4", "STRIPES = 5", JOINT),
        ("experiments/db2_striping.py", "variation=1)", "variation=2)", set()),
        ("studies/mq_zhyperwrite/fitting.py", "_ROUNDS = 5", "_ROUNDS = 6", {"mq-zhyperwrite"}),
        ("studies/borrowed_machine.py", '"db2", "site")', '"site")', {BORROWED_FIT}),
        ("validation/rivals.py", "math.log(4)", "math.log(5)", {"change-errors"}),
        ("validation/rules.py", "TOLERANCE = 0.10", "TOLERANCE = 0.11", {"change-errors"}),
    ],
)
def test_changed_code_outdates_just_the_results_that_reach_it(library, file, old, new, stale):
    text = (library / file).read_text("utf-8")
    assert text.count(old) == 1
    (library / file).write_text(text.replace(old, new), "utf-8")
    assert changed() == stale


def test_a_changed_loop_outdates_every_result(tmp_path, monkeypatch):
    monkeypatch.setattr(stored.kernel, "BUILT", tmp_path / "kernel.wasm")
    stored.kernel.BUILT.write_bytes(b"another loop")
    assert changed() == set(HASHES)


def functions_run_by(work):
    """Each of the library's functions and classes that `work` runs, other than through a loader."""
    loaders, seen = {inspect.unwrap(each).__code__ for each in stored.LOADERS}, set()

    def note(frame, _event, _argument):
        module, code = frame.f_globals.get("__name__", ""), frame.f_code
        place = module, code.co_qualname.partition(".")[0]
        is_written = "<" not in code.co_filename + place[1]  # Not generated, and not a lambda.
        if module.startswith("ziolab.") and is_written and place not in seen:
            while frame and frame.f_code not in loaders:
                frame = frame.f_back
            seen.update([] if frame else [place])

    sys.settrace(note)
    try:
        work()
    finally:
        sys.settrace(None)
    return seen


def test_the_hash_of_the_joint_fit_covers_every_function_that_its_set_ups_run():
    figures = fitted_observations()
    values = joint_priors(figures).medians
    ran = functions_run_by(lambda: [setup.run(values) for setup in all_setups(figures)])
    assert len(ran) > 60 and ran - set(stored_inputs()["joint"].code()) == set()


def test_the_hash_of_the_mq_fit_covers_every_function_that_a_search_runs():
    bars = dict(list(side_fits.observed_bars().items())[:2])
    ran = functions_run_by(lambda: search(bars, commits=500))
    assert len(ran) > 40 and ran - set(side_fits.inputs().code()) == set()


def test_the_stored_joint_fit_still_gives_the_figures_that_define_its_machines():
    figures = [each for each in fitted_observations() if each.source in defining_sources()]
    ours = {}
    for setup in all_setups(figures):
        if setup.source in defining_sources():
            ours |= setup.run(load_fit().values)
    for source in defining_sources():
        errors = [abs(each.log_error(ours)) for each in figures if each.source == source]
        assert np.median(errors) < 0.04, source


def test_five_starts_of_the_mq_fit_agree_on_the_predictions():
    keys = [key for chart in mq.CHARTS for key in mq.curve_ids(chart, "zhyperwrite")]
    searches = side_fits.stored()["searches"]
    ends = np.log([list(mq.chart_model(keys)(values).values()) for values in searches])
    assert len(searches) == 5
    assert np.ptp([values["page_us"] for values in searches]) > 0
    assert np.median(abs(ends - ends.mean(axis=0)), axis=1).max() < 0.01
