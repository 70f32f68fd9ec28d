"""What a plan recommends, and what it says beside that."""

import csv

import pytest

from ziolab.evidence import load_claims
from ziolab.planning import plan, predict
from ziolab.planning.advice.published_gains import PUBLISHED_GAINS, STRIPED_CEILING
from ziolab.resources import data_dir
from ziolab.scenario import load_scenario

NEXT_DOOR = {
    "hardware": "z14-ds8880",
    "mirror": {"mode": "metro_mirror", "distance_km": 0.05, "hyperswap": True},
    "log__host_to_storage_m": 40,
    "log__stripes": 1,
}


def test_each_quoted_gain_is_the_published_figure():
    with (data_dir() / "independent/measurements.csv").open(encoding="utf-8") as file:
        published = {row["id"]: row["value"] for row in csv.DictReader(file)}
    published |= {key: claim.value for key, claim in load_claims().items()}
    for gain in (*PUBLISHED_GAINS.values(), STRIPED_CEILING):
        assert gain.value == float(published[gain.id]), gain.id


def test_a_gain_that_passes_ibms_has_ibms_beside_it(example):
    advice = plan(example("mq-dual", **NEXT_DOOR))
    assert "up to 3.5 times" in str(advice.options["zhyperlink"].to_json()["reasons"])
    assert advice.options["zhyperwrite"].published_gain == ""
    assert "doubt" not in str(advice.to_json())


@pytest.mark.parametrize("product, release", [("db2", "Db2 12"), ("mq", "MQ 9.4")])
def test_zhyperlink_comes_with_its_prerequisites(ziolab, case, product, release):
    text = ziolab("plan", case("scenario-ccw-site.yml"), "--set", f"log.product={product}").out
    assert all(words in " ".join(text.split()) for words in ("ZHPF=YES", release, "DS8882F"))


def test_a_gain_that_hardly_shortens_a_transaction_is_called_too_small(case):
    site = load_scenario(case("db2-unmirrored.yml"))
    advice = plan(site)
    assert (advice.recommended, "too small" in advice.recommendation) == (None, True)
    assert plan(site.changed({"measured.transaction_ms": 1})).recommended == "zhyperlink"


def test_a_pool_with_room_is_not_told_to_add_an_engine(ziolab, answer, case):
    site, pool = case("db2-unmirrored.yml"), ("cpu.ziips=12", "cpu.ziip_busy_percent=20")
    text = ziolab("plan", site, "--set", pool[0], "--set", pool[1], "--details").out
    assert "12 zIIPs are enough" in " ".join(text.split())
    assert "queue no more than today" not in text
    link = answer("plan", site, *pool, "cpu.ziip_target_percent=20")["options"]["zhyperlink"]
    assert link["metrics"]["ziips_needed"]["value"] == 13
    assert link["metrics"]["ziips_for_target"]["value"] == 13
    assert "add a zIIP first to stay within 20%" in str(link["reasons"])


def test_near_the_ceiling_room_counts_for_more_than_the_transactions_time(example):
    site = example("db2-mirrored", measured=None, log__stripes=1, log__protocol="zhyperlink")
    site = site.changed({"mirror": None, "log.zhyperlink_sync_percent": 5})
    ceiling_per_s = predict(site).metrics["ceiling_commits_per_s"].value
    site = site.changed({"measured.transaction_ms": 200})
    advice = plan(site, {"workload.commits_per_s": 0.8 * ceiling_per_s})
    assert advice.recommended == "fewer_fallbacks"
    assert "share of the ceiling in use should fall" in advice.recommendation


def test_a_target_for_the_ziips_always_gets_an_answer(ziolab):
    text = ziolab("plan", "db2-mirrored", "--set", "cpu.ziip_target_percent=40").out
    assert "The zIIPs are 55% busy. Add 2 zIIPs to stay within 40%." in text
