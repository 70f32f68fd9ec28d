"""What is particular to the three Db2 studies. `test_studies.py` has the guards that all share."""

import pytest

from ziolab.experiments import db2_striping, db2_zhyperlink_2019, db2_zhyperlink_2021
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK
from ziolab.inference import central_values
from ziolab.validation import calibration, load_study, published
from ziolab.validation.models import fit_and_score

STRIPING = load_study("db2-striping")


def test_the_striping_fit_recovers_the_parameters_behind_made_up_figures():
    true = central_values(db2_striping.PARAMETERS) | {
        "overhead_us": 120,
        "page_us": 15,
        "host_us": 300,
        "start_us": 20,
        "striped_us": 70,
    }
    small = db2_striping.commit_us(true, 16.5, 4) / db2_striping.commit_us(true, 16.5, 1)
    made_up = calibration("db2-striping") | {
        "db2-striping.arithmetic.one-page-time": 135,
        "db2-striping.arithmetic.128-page-time": 2.04,
        "db2-striping.table1.unstriped.quiet": 0.435,
        "db2-striping.table1.striped.quiet": 0.505,
        "db2-striping.quiet.small-commit.time-increase": 100 * (small - 1),
    }
    assert STRIPING.refit(made_up) == pytest.approx(true, rel=1e-3)


def test_without_a_shared_link_the_large_commits_are_missed():
    known, measured = calibration("db2-striping"), STRIPING.time_changes(published("db2-striping"))

    def miss(**assumptions):
        ratio = STRIPING.time_ratios(STRIPING.refit(known, **assumptions), known)["large"]
        return abs(100 * (ratio - 1) - measured["large"])

    assert miss() < 3 < miss(shared_mb_per_s=1e6)


def test_the_naive_line_passes_through_the_two_fitted_tests():
    line = STRIPING.straight_line(calibration("db2-striping"))
    assert (line["quiet"], line["small"]) == pytest.approx((0.421 / 0.381, 1.063))


def test_more_bandwidth_is_read_as_less_time():
    assert STRIPING.time_changes(published("db2-striping"))["full"] == pytest.approx(
        -22.2, abs=0.05
    )


def test_the_read_fit_recovers_the_rate_behind_a_made_up_figure():
    true = central_values(db2_zhyperlink_2019.PARAMETERS) | {"reads_per_ms": 3}
    rise = db2_zhyperlink_2019.reads(true, 70).cpu_rise_percent
    fit = load_study("db2-zhyperlink-2019").fit(
        {"db2-zhyperlink-2019.read.large-pool.cpu-increase": rise}
    )
    assert fit.values["reads_per_ms"] == pytest.approx(3, rel=1e-4)


@pytest.fixture(scope="module")
def inserts():
    return fit_and_score("db2-zhyperlink-2021", db2_zhyperlink_2021.library_model)


def test_matching_draws_give_both_cuts_and_stay_in_their_ranges(inserts):
    kept = load_study("db2-zhyperlink-2021").matching_draws(inserts, 60, 30, tries=40)
    assert 0 < len(kept) < 40
    for draw in kept[list(inserts.fit.values)].to_dict("records"):
        before, after = (db2_zhyperlink_2021.run(draw, log) for log in (ZHPF, ZHYPERLINK))
        assert 1 - after.log_wait_us / before.log_wait_us == pytest.approx(0.6, abs=0.03)
        assert 1 - after.latency_us / before.latency_us == pytest.approx(0.3, abs=0.03)
        assert all(p.low <= draw[p.name] <= p.high for p in db2_zhyperlink_2021.WORKLOAD_PARAMETERS)


def test_cuts_that_no_draw_can_give_get_the_nearest_draws_and_their_misses(inserts):
    matching_draws = load_study("db2-zhyperlink-2021").matching_draws
    misses = matching_draws(inserts, 99, 1, tries=5)["miss_points"]
    assert len(misses) == 3 and misses.min() > 3
    with pytest.raises(ValueError, match="latency"):
        matching_draws(inserts, 20, 0, tries=5)
