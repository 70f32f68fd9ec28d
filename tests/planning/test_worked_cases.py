"""The three example sites, tried through the command line as a user would."""

from itertools import pairwise

import pytest


def best(metrics, name):
    return metrics[name]["value"]


def test_mirrored_db2_site(answer):
    plan = answer("plan", "db2-mirrored")
    today, options = plan["today"], plan["options"]
    assert list(today["commit_wait_us"].values()) == [900, 900, 900]
    assert list(today["transaction_ms"].values()) == [4, 4, 4]
    assert set(options) == {"unstripe", "zhyperwrite", "zhyperlink"}

    link = options["zhyperlink"]
    assert (link["eligible"], link["metrics"], link["changes"]) == ("no", None, None)
    assert all(part in link["reasons"][0] for part in ("150 m", "2021", "https://"))

    write = options["zhyperwrite"]["metrics"]
    assert plan["recommended"] == "zhyperwrite"
    assert 3.3 < write["transaction_ms"]["low"] < write["transaction_ms"]["high"] < 3.9
    assert best(write, "transaction_floor_ms") == 3.1
    assert best(write, "mirror_mb_per_s") == 0 < best(today, "mirror_mb_per_s")
    assert best(write, "host_ios_per_s") > 2 * best(today, "host_ios_per_s")

    unstripe = options["unstripe"]
    assert unstripe["metrics"]["transaction_ms"]["value"] >= 0.95 * 4
    assert any("halved the wait" in reason for reason in unstripe["reasons"])
    change = unstripe["changes"]["commit_wait_percent"]
    assert change["low"] < 0 < change["high"], "the MQ test cannot tell the stripe count"
    assert any("any distance" in line for line in plan["assumptions"])


@pytest.mark.parametrize("value, eligible", [("false", "no"), ("null", "unknown")])
def test_zhyperwrite_needs_hyperswap(answer, value, eligible):
    plan = answer("plan", "db2-mirrored", f"mirror.hyperswap={value}", "measured=null")
    option = plan["options"]["zhyperwrite"]
    assert option["eligible"] == eligible
    assert (option["metrics"] is None) == (eligible == "no")
    assert plan["recommended"] is None
    assert ("Find out" in plan["recommendation"]) == (eligible == "unknown")


def test_a_wait_faster_than_light_draws_a_warning(ziolab):
    result = ziolab("plan", "db2-mirrored", "--set", "measured.commit_wait_ms=0.1")
    assert result.status == 0
    assert "too short for the distance" in result.err


def test_mq_rates_and_distance(answer):
    def run(mode, km=0):
        return answer("predict", "mq-dual", f"mirror.mode={mode}", f"mirror.distance_km={km}")

    near = {mode: run(mode)["metrics"] for mode in ("none", "metro_mirror", "zhyperwrite")}
    rates = [best(metrics, "log_mb_per_s") for metrics in near.values()]
    assert rates == pytest.approx([79, 33, 66], rel=0.12)
    far = {mode: run(mode, 30)["metrics"] for mode in ("metro_mirror", "zhyperwrite")}
    for mode, metrics in far.items():
        assert 250 < best(metrics, "write_time_us") - best(near[mode], "write_time_us") < 400
    far_gain = best(far["zhyperwrite"], "log_mb_per_s") / best(far["metro_mirror"], "log_mb_per_s")
    assert 1 < far_gain < rates[2] / rates[1]


def test_more_mq_threads_meet_a_named_bottleneck(answer):
    runs = [answer("predict", "mq-dual", f"workload.threads={n}") for n in (3, 12, 500, 2000)]
    rates = [best(run["metrics"], "log_mb_per_s") for run in runs]
    assert all(after > 1.1 * before for before, after in pairwise(rates[:3]))
    assert rates[3] == pytest.approx(rates[2], rel=0.03)
    assert runs[3]["bottleneck"] == "write cache"
    assert best(runs[3]["metrics"], "ceiling_used_percent") > 98


def test_local_db2_site(answer):
    plan = answer("plan", "db2-local")
    link = plan["options"]["zhyperlink"]
    assert (link["eligible"], plan["recommended"]) == ("yes", "zhyperlink")
    assert link["changes"]["commit_wait_percent"]["high"] < 0
    assert 0 < link["metrics"]["spin_engines"]["low"] < link["metrics"]["spin_engines"]["high"] <= 1
    assert best(link["metrics"], "ziips_needed") > best(plan["today"], "ziips_needed") == 2
    assert best(link["changes"], "extra_general_engines") == 0


def test_xrc_rules_out_zhyperlink(answer, ziolab):
    plan = answer("plan", "db2-local", "mirror.mode=xrc")
    assert plan["options"]["zhyperlink"]["eligible"] == "no"
    assert any("data loss" in warning for warning in plan["warnings"])
    settings = ("--set", "mirror.mode=xrc", "--set", "log.protocol=zhyperlink")
    refused = ziolab("predict", "db2-local", *settings)
    assert (refused.status, refused.out) == (2, "")
    assert "XRC" in refused.err
