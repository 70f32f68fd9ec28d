"""The planner's Python, run natively. `tests/site/test_planner.py` runs it in a browser."""

import json

import pytest

from ziolab.resources import data_dir
from ziolab.scenario import load_scenario, parse_scenario
from ziolab.website.planner import form, page
from ziolab.website.planner.answering import answer

SITE = page._values_of("db2-mirrored")
DAY = str(data_dir() / "examples/reports/mq-day.csv")


@pytest.mark.parametrize("name", ["db2-mirrored", "db2-local", "mq-mirrored"])
def test_the_form_can_hold_an_example(name):
    typed = parse_scenario(form.scenario_text(page._values_of(name)))
    assert typed == load_scenario(data_dir() / f"examples/{name}.yml")


@pytest.mark.parametrize("text", ["a: b # c", "'it'", '"x" \\U', "{a, b}", "- 1", "*x", "!x", "é"])
def test_typed_text_stays_one_value(text):
    assert parse_scenario(form.scenario_text(SITE | {"name": text})).name == text


@pytest.mark.parametrize(
    "question, typed, reports, field",
    [
        ("plan", {"mirror.distance_km": "25 km"}, [], "mirror.distance_km"),
        ("plan", {"workload.commits_per_s": "3,000"}, [], "workload.commits_per_s"),
        ("plan", {"workload.log_kib_per_commit": ""}, [], "workload.log_kib_per_commit"),
        ("plan", {"hardware": "z99"}, [], "hardware"),
        ("plan", {"change": "mirror.distance_km"}, [], "change"),
        ("plan", {"change": "mirror.distance_km=far"}, [], "change"),
        ("plan", {"mirror.distance_km": "900"}, [], None),
        ("plan", {}, [DAY], "log.product"),
        ("capacity", {"growth": "fast"}, [], "growth"),
        ("capacity", {"change": "log.stripes=2"}, [DAY], "change"),
        ("capacity", {}, [], "reports"),
        ("capacity", {"log.product": "mq", "select": "NONE"}, [DAY], "select"),
    ],
)
def test_a_refusal_is_put_beside_its_cause(question, typed, reports, field):
    request = {"question": question, "values": SITE | typed, "scenario": None, "reports": reports}
    reply = json.loads(answer(json.dumps(request), lambda *_: None))
    assert reply["error"] and reply["field"] == field
