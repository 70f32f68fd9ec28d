"""Rare choices, measured times and far tails, against what can be worked out by hand."""

import math

import numpy as np
import pytest
from scipy.stats import norm

from ziolab.paths import (
    Chunks,
    Either,
    Parallel,
    Series,
    Stage,
    demands,
    mean_time_us,
    time_quantiles_us,
    timeline,
)
from ziolab.paths.reduce import fine_time_table, time_table

WRITE, STALL = Stage("write", "volume", 200), Stage("stall", "repair", 50_000)
RARE = [0.3, 0.003, 0.002, 1e-3, 1e-6]


def together(path, count):
    return Parallel((path,) * count, tuple(map(str, range(count))))


def percentile_us(path, share):
    table = fine_time_table(path, 1)
    return table.times_us[1, np.searchsorted(table.chances_up_to[1], share)]


@pytest.mark.parametrize("rare", RARE)
def test_any_share_is_honoured_in_means_tables_and_demands(rare):
    for path in Either(1 - rare, WRITE, STALL), Either(rare, STALL, WRITE):
        means_us = [mean_time_us(path, 1), time_quantiles_us(path, 2)[2].mean()]
        assert np.subtract(means_us, 200) == pytest.approx([rare * 49_800] * 2, rel=1e-6)
        stalls = demands(path, 3)["repair"]
        assert (stalls.visits, stalls.pages, stalls.time_us) == pytest.approx(
            (rare, 3 * rare, 50_000 * rare), rel=1e-6
        )


@pytest.mark.parametrize("rare", RARE)
@pytest.mark.parametrize("count", [2, 4, 16, 64])
def test_choices_in_parallel_and_in_series_are_independent(rare, count):
    one = Either(1 - rare, WRITE, STALL)
    any_stalls = -math.expm1(count * math.log1p(-rare))
    extra_us = mean_time_us(together(one, count), 1) - 200
    assert extra_us == pytest.approx(any_stalls * 49_800, rel=0.005)
    extra_us = mean_time_us(Chunks(one, 1), count) - 200 * count
    assert extra_us == pytest.approx(count * rare * 49_800, rel=1e-5)


def test_nested_choices_multiply_even_among_many_common_ones():
    nested = Either(0.999, WRITE, Either(0.999, WRITE, STALL))
    coin = Either(0.5, Stage("heads", "coin", 1), Stage("tails", "coin", 3))
    path = Series((*[coin] * 20, together(nested, 8)))
    assert demands(path, 1)["repair"].visits == pytest.approx(8e-6, rel=0.02)
    deep = STALL
    for _ in range(20):
        deep = Either(0.5, WRITE, deep)
    assert demands(deep, 1)["repair"].visits == pytest.approx(2.0**-20)


@pytest.mark.parametrize("share", [0, 1])
def test_a_certain_choice_takes_one_side(share):
    path = Either(share, Stage("write", "volume", 200, variation=0.5), STALL)
    assert mean_time_us(path, 1) == pytest.approx(200 if share else 50_000)


def test_a_rare_stage_keeps_its_own_spread_and_no_time_is_invented():
    path = Either(1 - 1e-6, WRITE, Stage("stall", "repair", 50_000, variation=0.5))
    table = time_table(path, 1)
    assert table.chances[1] @ table.times_us[1] ** 2 == pytest.approx(
        200**2 + 1e-6 * 1.25 * 50_000**2, rel=1e-3
    )
    times_us = fine_time_table(Either(0.999, WRITE, STALL), 3).times_us[1:]
    assert set(times_us.round(3).ravel()) == {200, 50_000}


@pytest.mark.parametrize("count", [1, 4, 16])
@pytest.mark.parametrize("share", [0.5, 0.99, 0.999])
def test_the_fine_table_has_the_tail_of_the_slowest_lognormal(count, share):
    spread = math.sqrt(math.log1p(0.5**2))
    exact_us = 200 * math.exp(spread * norm.ppf(share ** (1 / count)) - spread**2 / 2)
    path = together(Stage("write", "volume", 200, variation=0.5), count)
    assert percentile_us(path, share) == pytest.approx(exact_us, rel=0.01)


@pytest.mark.parametrize("count", [3, 150, 1000, 100_000])
def test_a_stage_takes_measured_times_and_misses_no_outlier(count):
    measured_us = np.append(np.random.default_rng(1).uniform(100, 300, count - 1), 1e6)
    stage = Stage("flush", "disk", page_us=5, samples_us=measured_us)
    assert mean_time_us(stage, 2) == pytest.approx(measured_us.mean() + 10)
    assert mean_time_us(stage, 0) == 0
    assert timeline(stage, 2)[0].end_us == pytest.approx(measured_us.mean() + 10)
    assert percentile_us(stage, 1 - 0.5 / count) == pytest.approx(1e6 + 5)
    assert percentile_us(stage, 1 - 1.5 / count) < 306
    slower_of_two = np.diff(np.linspace(0, 1, count + 1) ** 2) @ np.sort(measured_us)
    assert mean_time_us(together(stage, 2), 1) == pytest.approx(slower_of_two + 5, rel=0.02)


@pytest.mark.parametrize("samples_us", [[], [1, -1], [math.nan], [math.inf], [[1, 2]], 5])
def test_samples_that_are_not_times_are_refused(samples_us):
    with pytest.raises(ValueError, match="one or more finite samples"):
        Stage("flush", "disk", samples_us=samples_us)
