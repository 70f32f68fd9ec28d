"""The planner's Python, run natively. `tests/site/test_planner.py` runs it in a browser."""

import json

import pytest

from ziolab.resources import data_dir, project_root
from ziolab.website.planner import form, page
from ziolab.website.planner.answering import answer

SITE = page._values_of("db2-mirrored")
DAY = str(data_dir() / "examples/reports/mq-day.csv")


@pytest.mark.parametrize("name", ["db2-mirrored", "mq-mirrored"])
def test_the_form_has_a_field_for_each_key_of_its_examples(name):
    assert set(page._values_of(name)) <= set(form.KEYS)


@pytest.mark.parametrize(
    "question, typed, reports, field",
    [
        ("plan", {"mirror.distance_km": "25 km"}, [], "mirror.distance_km"),
        ("plan", {"workload.commits_per_s": "3,000"}, [], "workload.commits_per_s"),
        ("plan", {"workload.log_kib_per_commit": ""}, [], "workload.log_kib_per_commit"),
        ("plan", {"mirror.distance_km": ""}, [], "mirror.distance_km"),
        ("capacity", {"mirror.distance_km": "900"}, [DAY], None),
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
    sections = {}
    for key, value in (SITE | typed).items():
        section, _, name = key.rpartition(".")
        if value and key in form.KEYS:
            (sections.setdefault(section, {}) if section else sections)[name] = value
    request = {"question": question, "form_scenario": json.dumps(sections), "reports": reports}
    request |= {key: value for key, value in typed.items() if key not in form.KEYS}
    reply = json.loads(answer(json.dumps(request), lambda *_: None))
    assert reply["error"] and reply["field"] == field


def test_the_reference_gives_the_pages_limit_on_files():
    text = (project_root() / "book/reference/reports.md").read_text(encoding="utf-8")
    assert f"takes {page.MOST_FILE_BYTES // 10**6} MB of files in all" in text
