import pandas as pd
import pytest
from labs import code, handed_out, run

from ziolab.course import CommittedSplit, claim_settings

PLAN = {
    "claim": "container-reads",
    "fit_to": ["MQZCX-01", "MQZCX-02", "MQZCX-03", "MQZCX-04"],
    "tolerance_percent": 10,
    "plan": "A straight line.",
}


def split(**changes):
    return CommittedSplit(**PLAN | changes)


@pytest.mark.parametrize(
    ("claim", "setting", "count", "first"),
    [
        ("log-rate", "message_bytes", 12, 22),
        ("processor-cost", "message_bytes", 12, 7380),
        ("many-requesters", "requesters", 8, 258),
        ("container-reads", "size_kb", 6, 173),
    ],
)
def test_each_claim_gives_values_only_for_the_figures_to_be_fitted(claim, setting, count, first):
    settings = claim_settings(claim)
    assert len(settings) == count and settings[setting].is_monotonic_increasing
    committed = split(claim=claim, fit_to=settings.index[:3])
    assert committed.calibration["published"].iloc[0] == first
    assert [*committed.calibration.index, *committed.held_out.index] == list(settings.index)
    assert "published" not in {*settings.columns, *committed.held_out.columns}
    assert f'`"{claim}"`' in "".join(cell.source for cell in handed_out("project").cells)


@pytest.mark.parametrize(
    "change",
    [{"fit_to": PLAN["fit_to"][:3]}, {"tolerance_percent": 25}, {"plan": "A bent line."}],
)
def test_the_receipt_changes_with_any_part_of_the_plan(change):
    assert split(**change).receipt != split().receipt


def test_the_receipt_is_the_same_however_the_plan_is_typed():
    ids = (" mqzcx-04", "MQZCX-03", "MQZCX-02", "MQZCX-01", "MQZCX-01")
    retyped = split(fit_to=ids, tolerance_percent=10.0, plan="A straight\n   line. ")
    assert retyped.receipt == split().receipt


def test_a_verdict_allows_the_tolerance_and_the_rounding_and_no_more():
    results = split().compare([875 * 1.1 + 0.4, 1100 * 0.9 - 0.6], [875, 2200])
    assert list(results["Verdict"]) == ["agrees", "disagrees"]
    assert list(results["Rival's error (%)"]) == [0, 100]


def test_labelled_predictions_are_matched_by_their_ids():
    backwards = pd.Series({"MQZCX-06": 1100, "MQZCX-05": 875})
    assert list(split().compare(backwards, backwards)["Model's error (%)"]) == [0, 0]


@pytest.mark.parametrize("model", [[1], [1, 2, 3], [1, float("nan")], ..., "12", [[1, 2]]])
def test_nothing_is_revealed_without_a_prediction_for_every_figure(model):
    with pytest.raises(ValueError, match="model must hold one finite number for each of MQZCX-05"):
        split().compare(model, [1, 2])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"claim": "log rate"}, "did you mean log-rate"),
        ({"fit_to": "MQZCX-01"}, "a list of ids"),
        ({"fit_to": ...}, "a list of ids"),
        ({"fit_to": ["MQZ16-01", "MQZCX-01"]}, "has no MQZ16-01"),
        ({"fit_to": ["MQZCX-01"]}, "fit to at least 2"),
        ({"fit_to": [*PLAN["fit_to"], "MQZCX-05"]}, "hold out at least as many"),
        ({"tolerance_percent": "10%"}, "such as 10"),
        ({"tolerance_percent": 0}, "above 0"),
        ({"plan": " "}, "describe your model"),
    ],
)
def test_a_plan_that_is_no_test_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        split(**change)


def test_the_blank_project_runs_and_shows_no_published_value(displayed):
    run(code(handed_out("project")))
    (table,) = displayed
    assert "MQZCX-05" in table["data"]["text/html"] and "875" not in table["data"]["text/html"]
