import re
from html.parser import HTMLParser

import pytest

from ziolab.planning.eligibility import RULES
from ziolab.planning.site.metrics import LABELS
from ziolab.resources import project_root
from ziolab.scenario.schema import KEYS

MOST_OPTIONS = ("--set", "log.stripes=4", "--set", "log.protocol=ccw")


@pytest.mark.parametrize("command, opening", [("predict", "A commit waits"), ("plan", "Turn on")])
def test_text_leads_with_the_answer_and_fits_80_columns(ziolab, command, opening):
    text = ziolab(command, "db2-local", *MOST_OPTIONS, *["--details"] * (command == "plan")).out
    assert text.startswith(opening)
    assert max(len(line) for line in text.splitlines() if "://" not in line) <= 80
    assert "normal under group commit" in " ".join(text.split())


@pytest.mark.parametrize("name", ["db2-mirrored", "db2-local", "mq-dual"])
def test_a_usual_plan_fits_one_screen_and_has_no_warning(ziolab, name):
    result = ziolab("plan", name)
    assert (len(result.out.splitlines()) <= 24, result.err) == (True, "")


@pytest.mark.parametrize(
    "settings",
    [
        ("hardware=z16-ds8900f", "mirror.hyperswap=null", "log.host_to_storage_m=null"),
        (
            "measured.write_time_ms=0.85",
            "mirror.round_trips=1",
            "log.archive_compression_percent=5",
        ),
        ("mirror.mode=none", "cpu.ziips=null", "workload.threads=9", "workload.commits_per_s=null"),
    ],
)
def test_the_page_can_be_sent_as_it_is(ziolab, tmp_path, page_text, settings):
    page = tmp_path / "plan.html"
    sets = [word for setting in settings for word in ("--set", setting)]
    warnings = ziolab("plan", "db2-mirrored", *sets, "--html", page).err.count("warning:")
    text = page_text(page)
    assert re.findall(r"\b(?:log|mirror|workload|measured|cpu)\.\w+|\w+_\w+|\w+-ds8\w+", text) == []
    assert re.search(r"on a z1\d with a DS8", text.partition("Recommendation")[0])
    assert "ottleneck" not in text
    above = page.read_text(encoding="utf-8").partition("Recommendation")[0]
    assert above.count("<li>") == warnings
    assert page.read_text(encoding="utf-8").partition("Appendix")[0].count("<tr>") <= 7


def test_a_table_of_large_numbers_folds_to_fit(ziolab):
    text = ziolab(
        "plan", "db2-local", "--set", "log.stripes=4", "--set", "workload.threads=2000"
    ).out
    assert max(map(len, text.splitlines())) <= 80
    assert re.search(r"^ +\([\d,]+ to [\d,]+\) +\(", text, re.MULTILINE)


def test_details_give_each_rules_link(ziolab):
    text = ziolab("plan", "mq-dual", "--details").out
    assert RULES["link_hardware"].url in text
    assert text.count("Write cache load") == 2


def test_the_page_is_self_contained_and_keeps_text_as_text(ziolab, tmp_path):
    name, page = "<script>x</script> & {{ 7 * 7 }}", tmp_path / "plan.html"
    assert ziolab("plan", "db2-local", "--set", f"name={name}", "--html", page).status == 0
    tags, words = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = words.append
    parser.feed(page.read_text(encoding="utf-8"))
    loaded = [a.get("src") or a["href"] for tag, a in tags if tag in ("img", "link", "script")]
    assert len(loaded) == 1
    assert [tag for tag, _ in tags].count("rect") == 3  # Today, stripes and zHyperLink.
    assert all(address.startswith("data:") for address in loaded)
    for expected in (name, "Recommendation", "Assumptions", "in a trial", "How to back out"):
        assert expected in "".join(words)


def test_the_page_never_replaces_an_input(ziolab, tmp_path):
    scenario = tmp_path / "site.yml"
    scenario.write_text("mine")
    result = ziolab("plan", scenario, "--html", scenario)
    assert (result.status, scenario.read_text()) == (2, "mine")
    assert "already an input" in result.err


def test_the_reference_has_every_key_metric_and_rule():
    page = (project_root() / "book/reference/scenarios.md").read_text(encoding="utf-8")
    quoted = set(re.findall(r"`([\w.]+)`", page))
    assert {*KEYS, *LABELS} <= quoted
    assert [rule for rule in RULES.values() if rule.text not in page or rule.url not in page] == []
