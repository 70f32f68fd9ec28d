"""Each log study's set-up, written as a scenario, gives the chapter's answer.

With the chapter's own values the two must agree but for a simulation's noise. With the presets,
which have seen every publication, they must agree within the book's tolerance for a value.
"""

import pytest

from ziolab.experiments import db2_striping, db2_zhyperlink_2019, db2_zhyperlink_2021, zhyperlink
from ziolab.experiments import mq_zhyperwrite as mq
from ziolab.inference import central_values
from ziolab.planning.site import runs
from ziolab.planning.site.draws import SITE_ASSUMPTIONS
from ziolab.planning.site.matched import Site
from ziolab.planning.site.runs import Adjustment
from ziolab.scenario import Scenario
from ziolab.studies.mq_zhyperwrite import side_fits
from ziolab.validation import calibration, load_study
from ziolab.validation.rules import VALUE_TOLERANCE

ASSUMED = central_values(SITE_ASSUMPTIONS)


def fitted(study):
    return load_study(study).fit(calibration(study)).values


def on_chapters_machine(setup, values, scenario):
    machine, product = setup.machine(values), setup.product(values)
    return runs.run_on(machine, product, scenario, ASSUMED, Adjustment())


def planned(scenario, metric):
    return Site(scenario, ranges=False).today.samples[metric][0]


def test_the_striping_note():
    def scenario(stripes):
        log = {"product": "db2", "copies": 1, "stripes": stripes}
        one_row = {"threads": 1, "log_kib_per_commit": 0.05}
        return Scenario.of({"hardware": "z196-ds8800", "log": log, "workload": one_row})

    values = fitted("db2-striping")
    chapter = [db2_striping.commit_us(values, 1, stripes) for stripes in (1, 4)]
    same_values = [on_chapters_machine(db2_striping, values, scenario(n)) for n in (1, 4)]
    assert [run.commit_wait_us for run in same_values] == pytest.approx(chapter, rel=0.005)
    plain, striped = (planned(scenario(stripes), "commit_wait_us") for stripes in (1, 4))
    assert [plain, striped] == pytest.approx(chapter, rel=0.02)
    assert 100 * striped / plain == pytest.approx(100 * chapter[1] / chapter[0], abs=1)


@pytest.mark.parametrize("mirror", mq.MIRRORS.values())
@pytest.mark.parametrize("logs, kib", [(1, 2), (1, 512), (2, 32), (2, 4096)])
def test_the_mq_report(mirror, logs, kib):
    scenario = Scenario.of(
        {
            "hardware": "z14-ds8870",
            "log": {"product": "mq", "copies": logs, "archives": logs, "stripes": 4},
            "mirror": {"mode": mirror},
            "workload": {"threads": 3, "message_kib": [1, kib]},
        }
    )
    values = side_fits.stored()["fit"]["values"]
    chapter = mq.Rig(values, mq.report_layout(values, mirror, logs)).at_full_speed(kib)
    same_values = on_chapters_machine(mq, values, scenario).forces
    assert mq.reading_of(same_values).io_time_us == pytest.approx(chapter.io_time_us, rel=0.005)
    assert same_values.log_mb_per_s == pytest.approx(chapter.log.log_mb_per_s, rel=0.005)
    preset_rate = planned(scenario, "log_mb_per_s")
    assert preset_rate == pytest.approx(chapter.log.log_mb_per_s, rel=VALUE_TOLERANCE)


def link_scenario(protocol, threads, think_us, commit_bytes):
    work = {"threads": threads, "think_time_ms": think_us / 1000}
    return Scenario.of(
        {
            "hardware": "z14-ds8880",
            "log": {"product": "db2", "protocol": protocol},
            "workload": work | {"log_kib_per_commit": commit_bytes / 1024},
        }
    )


@pytest.mark.parametrize("layout", [zhyperlink.ZHPF, zhyperlink.ZHYPERLINK])
@pytest.mark.parametrize("threads", [1, 50, 200])
def test_the_2021_article(layout, threads):
    values = fitted("db2-zhyperlink-2021")
    rows = db2_zhyperlink_2021.ROWS_PER_COMMIT
    scenario = link_scenario(
        layout.protocol, threads, rows * values["row_us"], rows * values["row_bytes"]
    )
    chapter_us = db2_zhyperlink_2021.run(values, layout, threads).log_wait_us
    same_values = on_chapters_machine(zhyperlink, values, scenario)
    assert same_values.commit_wait_us == pytest.approx(chapter_us, rel=0.02)
    assert planned(scenario, "commit_wait_us") == pytest.approx(chapter_us, rel=VALUE_TOLERANCE)


def test_the_2019_article_without_its_latch_which_no_scenario_has():
    values = fitted("db2-zhyperlink-2019") | {"splits": 0}
    threads = db2_zhyperlink_2019.THREADS // db2_zhyperlink_2019.MEMBERS
    scenario = link_scenario("zhpf", threads, values["work_us"], 4096)
    chapter = db2_zhyperlink_2019.inserts(values, zhyperlink.ZHPF).transactions_per_s
    same_values = on_chapters_machine(zhyperlink, values, scenario).forces
    assert same_values.log.commits_per_s == pytest.approx(chapter, rel=0.03)
    assert planned(scenario, "commits_per_s") == pytest.approx(chapter, rel=VALUE_TOLERANCE)
