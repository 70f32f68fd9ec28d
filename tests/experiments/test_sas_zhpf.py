from dataclasses import replace

import pytest

from ziolab.experiments import sas_zhpf as sas
from ziolab.inference import central_values
from ziolab.studies import sas_zhpf as study
from ziolab.validation import calibration, published, score

ROUND_COSTS = {"ccw_io_us": 30, "ccw_block_us": 40, "zhpf_io_us": 10, "zhpf_block_us": 2}
VALUES = central_values(sas.PARAMETERS) | ROUND_COSTS
MILLION_PAGES = sas.Job("random read", "test", page_bytes=27648, pages=10**6)


@pytest.fixture(scope="module")
def known():
    return calibration("sas-zhpf")


@pytest.fixture(scope="module")
def fit(known):
    return study.fit(known)


def test_the_set_up_is_the_papers():
    paper = {key.removeprefix("sas-zhpf."): value for key, value in published("sas-zhpf").items()}
    for job in sas.JOBS.values():
        assert job.page_bytes == paper[f"table3.{job.member}.page-size"]
        assert job.pages == paper[f"table3.{job.member}.pages"]
    for (table, test), streams in zip(sas.LOAD_TESTS.items(), ("jobs", "streams"), strict=True):
        assert test == sas.LoadTest(
            paper[f"{table}.{streams}"],
            paper[f"{table}.blocks-per-io"],
            1024 * paper[f"{table}.block-size"],
            paper["channel.online"],
            paper[f"{table}.volumes"],
        )


@pytest.mark.parametrize(
    "pattern, saved_s",
    [("random read", 20 + 38), ("random write", 2 * 58), ("sequential read", 20 / 3 + 38)],
)
def test_zhpf_saves_the_difference_in_channel_time(pattern, saved_s):
    job = replace(MILLION_PAGES, pattern=pattern)
    assert sas.elapsed_s(VALUES, "zhpf", job, 27648, 500) == pytest.approx(500 - saved_s)


@pytest.mark.parametrize("byte_share, extra_s", [(0, 3.5 * 40), (0.5, 3.5 * 20), (1, 0)])
def test_small_blocks_cost_only_what_is_paid_per_command(byte_share, extra_s):
    values = VALUES | {"byte_share": byte_share}
    assert sas.elapsed_s(values, "ccw", MILLION_PAGES, 6144, 500) == pytest.approx(500 + extra_s)


def test_the_costs_are_the_line_through_the_two_load_tests(known, fit):
    three_us, one_us = 0.67e6 / 5150, 0.90e6 / 14517
    ccw = study.channel_costs(known)["ccw"]
    assert ccw.per_command_us == pytest.approx((three_us - one_us) / 2, rel=1e-4)
    assert ccw.per_io_us + ccw.per_command_us == pytest.approx(one_us, rel=1e-4)
    assert vars(sas.channel(fit.values, "ccw")) == pytest.approx(vars(ccw))


def test_the_bottleneck_moves_to_the_link(fit):
    test = sas.LOAD_TESTS["table7"]
    found = [sas.under_load(fit.values, protocol, test).bottleneck for protocol in sas.PROTOCOLS]
    assert found == ["channel processor", "link"]


def test_without_a_cost_per_block_sequential_reads_go_wrong(known, fit):
    def error_percent(fit):
        results = score("sas-zhpf", study.predict(fit, known), study.naive(known))
        return results.errors_by_curve().loc["Sequential reads, 27K blocks, zHPF", "error"]

    per_io_only = [
        replace(c, origin="assumed", value=0, high=0) if "block" in c.name else c for c in sas.COSTS
    ]
    assert error_percent(fit) < 5
    assert error_percent(study.fit(known, costs=per_io_only)) > 10


def test_an_unknown_protocol_is_refused():
    with pytest.raises(ValueError, match="ccw, zhpf"):
        sas.channel(VALUES, "escon")
