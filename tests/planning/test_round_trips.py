import pytest

from ziolab.planning import predict


def write_time(scenario, **changes):
    return predict(scenario, changes or None).metrics["write_time_us"]


def test_the_ranges_cover_one_round_trip_and_two_unless_the_scenario_says(example):
    far = {"mirror__mode": "metro_mirror", "mirror__distance_km": 100}
    unsure = write_time(example("mq-dual", **far))
    one, two = (write_time(example("mq-dual", **far, mirror__round_trips=n)) for n in (1, 2))
    assert two.value - one.value == pytest.approx(1000, rel=0.03)
    assert unsure.value == one.value
    assert one.high < two.low
    assert unsure.low < one.value and two.value < unsure.high


# Two round trips of 50 km take 1 ms. They fit in 1.1 ms, but leave too little for the storage.
@pytest.mark.parametrize("measured_ms, trips", [(0.8, 1), (1.1, 1), (1.4, 2)])
def test_a_measured_write_rules_out_a_second_round_trip_only_if_it_is_too_short(
    example, measured_ms, trips
):
    site = example("db2-mirrored", mirror__distance_km=50, measured=None)
    site = site.changed({"measured.write_time_ms": measured_ms})
    answer = predict(site, {"mirror.distance_km": 150})
    # Each trip over the further 100 km takes 1 ms, or up to half as much again by a longer route.
    assert trips < answer.metrics["write_time_us"].high / 1000 - measured_ms < 1.52 * trips
    assert not any("draws can match" in warning for warning in answer.warnings)


def test_a_write_too_short_for_the_stated_round_trips_is_left_out(example):
    site = example("db2-mirrored", mirror__distance_km=50, mirror__round_trips=2)
    assert any("too short for the distance" in warning for warning in predict(site).warnings)


@pytest.mark.parametrize("count", [0, 1.5, 5])
def test_an_impossible_count_is_refused_by_name(example, count):
    with pytest.raises(ValueError, match=r"mirror\.round_trips"):
        example("db2-mirrored", mirror__round_trips=count)
