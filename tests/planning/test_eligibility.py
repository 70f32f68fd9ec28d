import csv

import pytest

from ziolab.planning.eligibility import eligibility
from ziolab.planning.options import proposals
from ziolab.planning.site.matched import Site
from ziolab.resources import data_dir

NEAR = {"mirror__mode": "metro_mirror", "mirror__distance_km": 0.1, "mirror__hyperswap": True}


@pytest.mark.parametrize(
    "settings, expected",
    [
        ({}, "yes"),
        ({"log__host_to_storage_m": 150}, "yes"),
        ({"log__host_to_storage_m": 151}, "no"),
        ({"log__host_to_storage_m": None}, "unknown"),
        ({"hardware": "z14-ds8870"}, "no"),
        ({"log__stripes": 2}, "unknown"),
        ({"log__stripes": 2, "mirror__mode": "xrc"}, "no"),
        ({"mirror__mode": "global_mirror", "mirror__distance_km": 900}, "yes"),
        (NEAR, "yes"),
        (NEAR | {"mirror__distance_km": 0.14}, "unknown"),
        (NEAR | {"mirror__distance_km": 0.16}, "no"),
        (NEAR | {"mirror__hyperswap": False}, "no"),
        (NEAR | {"mirror__mode": "zhyperwrite", "mirror__hyperswap": None}, "unknown"),
    ],
)
def test_zhyperlink(example, settings, expected):
    today = example("db2-local", **settings)
    assert eligibility(today.changed({"log.protocol": "zhyperlink"})).answer == expected
    assert {p.name: p.eligibility.answer for p in proposals(today)}["zhyperlink"] == expected


@pytest.mark.parametrize(
    "settings, expected",
    [
        ({}, {"stripe": "yes", "zhyperwrite": "no", "zhyperlink": "yes"}),
        (
            {"log__protocol": "ccw", "hardware": "z196-ds8800", **NEAR},
            {"stripe": "yes", "zhpf": "yes", "zhyperwrite": "no", "zhyperlink": "no"},
        ),
        (
            {**NEAR, "log__stripes": 4, "mirror__mode": "zhyperwrite"},
            {"unstripe": "yes", "zhyperlink": "unknown", "unstripe_zhyperlink": "yes"},
        ),
        (
            {**NEAR, "log__protocol": "zhyperlink", "log__zhyperlink_sync_percent": 4},
            {"stripe": "unknown", "fewer_fallbacks": "yes"},
        ),
    ],
)
def test_options_leave_out_what_is_in_use(example, settings, expected):
    found = proposals(example("db2-local", **settings))
    assert {proposal.name: proposal.eligibility.answer for proposal in found} == expected


def test_predict_warns_when_unknown_and_refuses_a_mirror_out_of_reach(ziolab):
    unknown = ziolab("predict", "mq-dual", "--set", "mirror.mode=zhyperwrite")
    assert unknown.status == 0
    assert "Eligibility is unknown" in unknown.err
    far = ziolab("predict", "db2-mirrored", "--change", "mirror.distance_km=301")
    assert far.status == 2
    assert "300 km" in far.err


def test_zhyperwrite_for_db2_cites_the_smaller_published_cut(example):
    with (data_dir() / "independent/measurements.csv").open(encoding="utf-8") as file:
        published = next(row["value"] for row in csv.DictReader(file) if row["id"] == "ZHW2-01")
    db2 = example("db2-mirrored", measured=None, mirror__distance_km=0, workload__commits_per_s=1)
    before, after = (
        Site(db2.changed({"mirror.mode": mode}), ranges=False).today.samples["write_time_us"][0]
        for mode in ("metro_mirror", "zhyperwrite")
    )
    assert 100 * (1 - after / before) > float(published)
    for product in ("db2", "mq"):
        offered = {
            option.name: option for option in proposals(db2.changed({"log.product": product}))
        }
        assert (f"by {published}%" in str(offered["zhyperwrite"].cautions)) == (product == "db2")
