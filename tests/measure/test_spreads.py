"""The spread of commit times: how it is stored, and what is predicted from it."""

from dataclasses import replace

import numpy as np
import pytest

from ziolab.measure import compare_spreads, load_measurements, save_measurements
from ziolab.measure.fitted_disk import calibrate_machine
from ziolab.measure.records import packed_times_us, unpacked_times_us
from ziolab.resources import data_dir

RECORDED = load_measurements(data_dir() / "measurements/spreads")["postgres"]


def with_times(measurements, packed):
    runs = (run.model_copy(update={"commit_times_us": packed(run)}) for run in measurements.runs)
    return replace(measurements, runs=tuple(runs))


def test_packing_keeps_every_time_to_about_1_percent():
    times_us = np.sort(np.random.default_rng(0).lognormal(7, 0.7, 5000))
    assert unpacked_times_us(packed_times_us(times_us)) == pytest.approx(times_us, rel=0.015)


def test_the_spread_is_stored_and_a_damaged_one_names_its_line(tmp_path):
    save_measurements(RECORDED, tmp_path)
    assert load_measurements(tmp_path)["postgres"] == RECORDED
    runs = tmp_path / "postgres.csv"
    runs.write_text(runs.read_text().replace("x", ":", 1))
    with pytest.raises(ValueError, match="line 2, commit_times_us must list times"):
        load_measurements(tmp_path)


def test_a_recording_with_no_spread_has_no_percentiles():
    for measurements in load_measurements(data_dir() / "measurements").values():
        assert compare_spreads(measurements).empty


def test_only_the_lone_clients_times_reach_a_prediction():
    usual, ours = compare_spreads(RECORDED), ["predicted_us", "naive_us"]
    scrambled = with_times(RECORDED, lambda run: "7x9" if run.clients > 1 else run.commit_times_us)
    assert compare_spreads(scrambled)[ours].equals(usual[ours])
    assert set(compare_spreads(scrambled)["measured_us"]) == {7}


def test_a_crowd_on_a_steady_slow_disk_waits_for_two_flushes():
    found = compare_spreads(with_times(RECORDED, lambda run: "6000x100"))
    crowd = found.query("delay_us > 0 and clients == 32 and percent == 50")
    flush_us = 6000 - calibrate_machine(RECORDED, 5000).think_us
    assert crowd["predicted_us"].item() == pytest.approx(2 * flush_us, rel=0.01)
    assert crowd["naive_us"].item() == pytest.approx(2 * flush_us, rel=0.01)


def test_a_percentile_that_few_flushes_support_is_left_out():
    runs = tuple(run.model_copy(update={"flushes": 99}) for run in RECORDED.runs)
    assert set(compare_spreads(replace(RECORDED, runs=runs))["percent"]) == {50}
