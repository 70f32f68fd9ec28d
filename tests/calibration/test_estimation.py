"""The estimator, on made-up publications whose truth is known."""

from dataclasses import replace

import pytest

from ziolab.calibration import Observation, estimate, fitted_observations, load_observations
from ziolab.calibration.joint import all_setups, joint_priors, no_slower_than_lenders
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.experiments.mq_zhyperwrite import PARAMETERS, Rig, report_layout
from ziolab.experiments.setups import Setup
from ziolab.inference import central_values
from ziolab.model import build_logger, load_fit
from ziolab.paths import LogLayout
from ziolab.studies.mq_zhyperwrite.fitting import fit_inputs, search
from ziolab.validation import calibration, outside

PAGES = (1, 8, 64, 128)


def publication(source, fixed_us, page_us):
    def measure(machine, product, _):
        logger = build_logger(machine, product, LogLayout())
        return {f"{source} {n}": logger.write_us(n) for n in PAGES}

    about = {"source": source, "curve": "time", "measured": "write time", "error": 0.005}
    figures = [
        Observation(id=f"{source} {n}", published=fixed_us + page_us * n, place=place, **about)
        for place, n in enumerate(PAGES)
    ]
    return Setup(source=source, machine="z14-ds8870", product="db2", measure=measure), figures


def fit(*publications):
    figures = [figure for _, each in publications for figure in each]
    return estimate(joint_priors(figures), [setup for setup, _ in publications], figures)


def write_us(setup, values, pages):
    return setup.run(values)[f"{setup.source} {pages}"]


def test_a_defining_source_sets_the_machine_and_another_only_its_own_site():
    home, away = publication("mq-zhyperwrite", 150, 14), publication("elsewhere", 180, 14)
    found = fit(home, away)
    assert max(map(abs, found.errors.values())) < 0.005
    assert write_us(home[0], found.best, 1) == pytest.approx(164, rel=0.005)
    assert found.best["elsewhere.slowness.fixed"] == pytest.approx(1.21, abs=0.02)
    assert found.best["ds8880.volume.fixed_us"] == found.best["ds8870.volume.fixed_us"]
    assert found.best["ds8870.mirror.fixed_us"] == pytest.approx(300)


def test_draws_of_a_new_site_are_wider_than_the_fit_at_home():
    home = publication("mq-zhyperwrite", 150, 14)
    draws = fit(home).as_fit().draws
    at_home = [{k: v for k, v in each.items() if not k.startswith("site.")} for each in draws]
    assert max(abs(write_us(home[0], each, 1) / 164 - 1) for each in at_home) < 0.03
    assert max(abs(write_us(home[0], each, 1) / 164 - 1) for each in draws) > 0.25


def test_a_figure_that_no_set_up_gives_is_an_error():
    setup, figures = publication("elsewhere", 150, 14)
    with pytest.raises(ValueError, match="no set-up gives stray"):
        fit((setup, [*figures, replace(figures[0], id="stray")]))


def test_the_mq_search_recovers_the_parameters_behind_synthetic_charts():
    moved = {"fixed_us": 150, "mirror_fixed_us": 380, "write_cpu_us": 18, "archive_cpu_us": 420}
    observed = fit_inputs(calibration("mq-zhyperwrite"))
    synthetic = mq.chart_model(observed)(central_values(PARAMETERS) | moved | {"seed": 99})
    found = search(synthetic, commits=10_000)
    assert {name: found[name] for name in moved} == pytest.approx(moved, rel=0.06)


def test_no_zhyperwrite_figure_reaches_the_mq_studys_fit():
    observed = fit_inputs(calibration("mq-zhyperwrite"))
    assert not [key for key in observed if "zhyperwrite" in key.removeprefix("mq-zhyperwrite")]


def test_a_throttled_run_logs_at_the_rate_asked():
    values = central_values(PARAMETERS)
    reading = Rig(values, report_layout(values, "zhyperwrite")).throttled(128, 40)
    assert reading.log.log_mb_per_s == pytest.approx(40, rel=0.02)
    assert reading.log.busy_share < 0.9


def test_leaving_a_source_out_leaves_out_its_figures_and_its_site(edit_data):
    before = fitted_observations({"ZHW2"})
    edit_data("independent/measurements.csv", {"ZHW2-01": {"value": 9}})
    assert fitted_observations({"ZHW2"}) == before != fitted_observations()
    assert not [name for name in joint_priors(before) if "ZHW2" in name]


def test_no_set_up_reads_a_published_figure(edit_data):
    def figures():
        setups = [
            s for s in all_setups(load_observations()) if s.source in ("ZHW2", "db2-striping")
        ]
        return [setup.run(joint_priors([]).medians) for setup in setups]

    before = figures()
    edit_data("independent/measurements.csv", {"ZHW2-01": {"value": 9}})
    edit_data("ledger/claims.csv", {"db2-striping.table1.unstriped.quiet": {"value": 9}})
    assert figures() == before


def test_the_joint_table_scores_exactly_the_outside_figures_that_guided_nothing():
    def is_one_figure(row):
        return row["rule"] in ("value", "change") and row["compare"] != "shape"

    rows = outside.check_rows()
    due = {key for key, row in rows.items() if row["basis"] == "predicted" and is_one_figure(row)}
    scored = {each.id for each in load_observations() if each.scored and each.id in rows}
    marked = {each.id for each in load_observations() if each.guided or each.is_bound}
    assert due - scored == {"MQMFT-02", "MQMFT-03"}  # The track formula has no parameter to fit.
    assert due == {key for key in scored | due if key not in marked}


def test_a_figure_that_guided_the_model_or_is_only_a_bound_is_marked_alike_in_both_tables():
    rows = outside.check_rows()
    for each in load_observations():
        if each.id in rows:
            assert each.guided == (rows[each.id]["basis"] == "guided"), each.id
            assert each.is_bound == (rows[each.id]["rule"] == "bound"), each.id


def test_a_newer_part_keeps_a_slower_value_only_if_every_draw_agrees():
    fit = load_fit()

    def with_ratios(name, lender, best, *ratios):
        draws = [{**fit.values, name: ratio * fit.values[lender]} for ratio in ratios]
        moved = replace(fit, values={**fit.values, name: best * fit.values[lender]}, draws=draws)
        return no_slower_than_lenders(moved).values[name] / fit.values[lender]

    time = "ds8880.volume.page_us", "ds8870.volume.page_us"
    rate = "ds8880.cache.drain_mb_per_s", "ds8870.cache.drain_mb_per_s"
    older = "ds8800.volume.page_us", "ds8870.volume.page_us"
    assert with_ratios(*time, 1.1, 0.9, 1.3) == with_ratios(*rate, 0.9, 0.7, 1.1) == 1
    assert with_ratios(*time, 1.1, 1.05, 1.3) == pytest.approx(1.1)
    assert with_ratios(*rate, 1.1, 0.9, 1.3) == pytest.approx(1.1)
    assert with_ratios(*older, 1.1, 0.9, 1.3) == pytest.approx(1.1)
