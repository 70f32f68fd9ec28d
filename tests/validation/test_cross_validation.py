import math

import numpy as np
import pandas as pd
import pytest

from ziolab.calibration import Observation, laboratories, load_observations
from ziolab.model import load_fit
from ziolab.validation import cross_validation as scores
from ziolab.validation.leaving_out import folds, predict_sources, scored_rows
from ziolab.validation.rivals import naive_figure


def figure(published, **about):
    usual = {"id": "x", "source": "a", "curve": "c", "measured": "log rate", "unit": "MB/s"}
    return Observation(published=published, **usual | about)


@pytest.mark.parametrize("by", ["publication", "laboratory"])
def test_every_scored_figure_is_left_out_once(by):
    header = scores.table_path(by).read_text("utf-8").splitlines()[0]
    assert header == "id,source,curve,kind,published,ours,low,high,naive,resolution,guided"
    rows = scores.load_left_out(by)
    assert sorted(rows.index) == sorted(each.id for each in load_observations() if each.scored)
    assert sorted(source for fold in folds(by) for source in fold) == sorted(laboratories())
    assert rows["ours"].between(rows["low"], rows["high"]).all()


def test_a_source_that_no_fit_uses_gets_the_presets_own_answers_and_ranges():
    again = scored_rows(predict_sources(load_fit(), {"MQSMF"}), {"MQSMF"}, load_observations())
    columns = ["ours", "low", "high", "naive"]
    recorded = scores.load_left_out().loc[again["id"], columns]
    np.testing.assert_allclose(again[columns], recorded, rtol=0.005)


def test_a_left_out_source_is_missed_by_more_than_the_presets_miss_it():
    seen = scored_rows(predict_sources(load_fit(), {"MQZ16"}), {"MQZ16"}, load_observations())
    unseen = scores.load_left_out().loc[seen["id"]]
    assert unseen["error"].mean() > 1.5 * (100 * abs(seen["ours"] / seen["published"] - 1)).mean()


def test_a_long_curve_or_a_long_report_counts_no_more_than_one_figure():
    def curve(source, name, kind, count, error, inside):
        row = {"source": source, "curve": name, "kind": kind, "error": error, "inside": inside}
        return [row | {"naive_error": 2 * error, "half_width": 20}] * count

    rows = [row for name in "abcde" for row in curve("long", name, "level", 50, 1, True)]
    rows += [*curve("two", "f", "level", 9, 5, False), *curve("two", "g", "level", 1, 15, False)]
    rows += [*curve("far", "h", "level", 1, 30, False), *curve("last", "i", "change", 1, 4, True)]
    rows += curve("bounded", "j", "bound", 1, 0, True)
    score = scores.left_out_score(pd.DataFrame(rows))
    assert (score.level_error_percent, score.change_error_points) == (10, 4)
    assert (score.naive_level_error_percent, score.coverage_percent) == (20, 50)


def test_an_interval_allows_for_rounding_and_for_a_bound(tmp_path, monkeypatch):
    (tmp_path / "table.csv").write_text(
        "id,source,curve,kind,published,ours,low,high,naive,resolution,guided\n"
        "rounded,s,c,change,0,0.2,0.1,0.3,1,0.5,\n"
        "missed,s,c,change,1,0.2,0.1,0.3,1,0.5,\n"
        "within,s,c,bound,50,20,10,30,1,0.5,\n"
        "beyond,s,c,bound,5,20,10,30,1,0.5,\n"
    )
    monkeypatch.setattr(scores, "table_path", lambda _: tmp_path / "table.csv")
    rows = scores.load_left_out()
    assert list(rows.index[rows["inside"]]) == ["rounded", "within"]
    assert list(rows.index[rows["error"].isna()]) == ["within", "beyond"]


@pytest.mark.parametrize("form", ["rise", "fall", "times"])
def test_a_fit_is_pulled_only_by_a_bound_that_the_model_passes(form):
    bound = figure(40, form=form, is_bound=True)
    assert bound.log_error({"x": 10}) == 0
    assert bound.log_error({"x": 60}) == figure(40, form=form).log_error({"x": 60}) != 0


def test_the_rival_times_a_striped_write_by_one_stripes_share():
    timed = {"measured": "write time", "unit": "us"}
    known = [figure(100, size_kib=4, **timed), figure(1370, size_kib=512, **timed)]
    wanted = figure(0, size_kib=4096, setting=frozenset({"striped"}), **timed)
    assert naive_figure(wanted, known) == pytest.approx(100 + 31 * 10)


def test_a_common_error_of_level_cancels_when_one_measurement_is_given():
    rows = scores.load_left_out()
    too_high = rows["published"] * np.where(
        rows.index.str.contains("chart|srb|MQZ1.-0[12]"), 1.5, 1
    )
    pairs = scores.one_measurement_given(rows.assign(ours=too_high))
    assert pairs["error"].max() < 0.1 < pairs["naive_error"].median()
    assert pairs["source"].nunique() > 5


def test_the_rival_reads_a_level_off_the_nearest_curve():
    dual = frozenset({"dual"})
    known = [
        figure(10, size_kib=1, setting=dual),
        figure(1000, size_kib=100, setting=dual),
        figure(7, size_kib=10, curve="single"),
    ]
    assert naive_figure(figure(0, size_kib=10, setting=dual), known) == pytest.approx(100)
    assert math.isnan(naive_figure(figure(0, measured="CPU", unit="us/MB"), known))


def test_the_rival_carries_a_change_from_a_time_to_a_rate_and_otherwise_expects_none():
    known = [figure(50, form="fall", measured="commit wait", feature="zHyperLink")]
    assert naive_figure(figure(0, form="rise", feature="zHyperLink"), known) == pytest.approx(100)
    assert naive_figure(figure(0, form="rise", feature="stripes"), known) == 0
