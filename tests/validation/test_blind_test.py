import hashlib

import pytest

from ziolab.resources import data_dir
from ziolab.validation.blind_test import score_blind_test


def test_the_predictions_are_still_those_of_the_first_release():
    text = (data_dir() / "independent/blind-test.csv").read_text(encoding="utf-8")
    assert hashlib.sha256(text.encode()).hexdigest().startswith("e36fccb6682a9693"), (
        "never renew this file"
    )


def test_a_published_rate_changes_its_verdict_and_no_prediction(edit_data):
    before = score_blind_test()
    edit_data("independent/log-rates.csv", {"MQZ14-01": {"value": 340}})
    after = score_blind_test()
    assert [table["verdict"]["MQZ14-01"] for table in (before, after)] == ["disagrees", "agrees"]
    assert after[["ours", "naive"]].equals(before[["ours", "naive"]])


def test_the_rival_is_the_charted_rate_less_the_headline_gain():
    assert score_blind_test()["naive"]["MQZ16-06"] == pytest.approx(78.6 * (1 - 0.22))
