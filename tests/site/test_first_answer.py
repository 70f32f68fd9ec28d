"""The menus in "Your own system", used as a reader would."""

from playwright.sync_api import expect

from ziolab.planning import plan
from ziolab.planning.views.plans import summary_rows
from ziolab.scenario import parse_scenario

PAGE = "book/your-own-system.html"


def test_the_copied_scenario_gives_the_plan_that_the_page_shows(visit):
    visit.tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    box = visit.open(PAGE).locator(".first-answer")
    chosen = {"Product": "MQ", "Distance": "0.1 km", "Commits a": "5,000", "write time": "0.4 ms"}
    for label, option in chosen.items():
        box.get_by_label(label).select_option(label=option)
    box.get_by_role("button").click()
    expect(box.get_by_role("button")).to_have_text("Copied")
    scenario = parse_scenario(visit.tab.evaluate("navigator.clipboard.readText()"))
    assert (scenario.log.product, scenario.workload.commits_per_s) == ("mq", 5000)
    advice = plan(scenario)
    expect(box.locator(".first-answer-advice")).to_have_text(advice.recommendation)
    cells = [cell for row in summary_rows(advice)[1:] for cell in row]
    assert box.locator("td").all_text_contents() == cells


def test_an_impossible_site_gets_no_figures_and_no_mirror_has_no_distance(visit):
    box = visit.open(PAGE).locator(".first-answer")
    box.get_by_label("Distance").select_option(label="100 km")
    expect(box.locator(".first-answer-advice")).to_contain_text("too short for the distance")
    expect(box.locator("table")).to_be_hidden()
    box.get_by_label("Today's mirror").select_option(label="None")
    expect(box.get_by_label("Distance")).to_be_disabled()
    expect(box.locator("table")).to_be_visible()
    expect(box.locator("pre")).to_contain_text("mirror: {mode: none}")
