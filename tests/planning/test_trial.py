import pytest

from ziolab.planning import predict, trial
from ziolab.reports import parse_report
from ziolab.resources import data_dir

REPORTS = data_dir() / "examples/reports"
SIDES = ("--before", REPORTS / "mq-before.csv", "--after", REPORTS / "mq-after.csv")
BEFORE = {"writes_per_s": 1200, "pages_per_write": 4, "write_us": 600, "new_per_s": 4000}
AFTER = BEFORE | {"day": 21, "writes_per_s": 1500, "write_us": 320, "zhyperwrite": 1}


@pytest.fixture
def tried(example, mq_statistics):
    def run(before, after):
        sides = ([parse_report(mq_statistics(*rows))] for rows in (before, after))
        return trial(example("mq-mirrored"), "zHyperWrite", *sides)

    return run


def test_a_trial_says_what_was_predicted_and_what_happened(answer):
    found = answer("trial", "mq-mirrored", extra=("--option", "zhyperwrite", *SIDES))
    rows = {row["metric"]: row for row in found["comparisons"]}
    write = rows["write_time_us"]
    assert (write["before"], write["observed"], write["inside"]) == (600, 320, True)
    for row in rows.values():
        low, high = row["predicted"]["low"], row["predicted"]["high"]
        assert row["inside"] == (low <= row["observed"] <= high)
    assert not rows["writes_per_s"]["inside"]
    assert "log_mb_per_s" not in rows and found["warnings"] == []


def test_the_prediction_sees_the_later_load_and_nothing_else(tried, example, mq_statistics):
    doubled = AFTER | {"new_per_s": 8000, "pages_per_write": 6}
    found = tried([BEFORE], [doubled])
    slower = tried([BEFORE], [doubled | {"write_us": 900, "writes_per_s": 1000}])
    assert found.prediction.metrics == slower.prediction.metrics
    assert (found.comparisons[0].inside, slower.comparisons[0].inside) == (True, False)
    assert "above its range" in slower.verdict
    earlier = predict(example("mq-mirrored"), reports=[parse_report(mq_statistics(BEFORE))])
    rates = [each.metrics["commits_per_s"].value for each in (earlier, found.prediction)]
    assert rates[1] == pytest.approx(2 * rates[0])


def test_counted_waits_give_the_later_load(tried):
    found = tried([BEFORE | {"waits_per_s": 900}], [AFTER | {"waits_per_s": 500}])
    assert found.prediction.metrics["commits_per_s"].value == pytest.approx(500)


def test_the_same_log_is_compared_even_if_another_becomes_the_busiest(tried):
    other = {"name": "QM02", "write_us": 200, "zhyperwrite": 1}
    found = tried([BEFORE, other | {"writes_per_s": 10}], [AFTER, other | {"writes_per_s": 4000}])
    assert found.comparisons[0].observed == pytest.approx(320)
    with pytest.raises(ValueError, match="about SYS1/QM01"):
        tried([BEFORE], [other])


def test_swapped_reports_are_noticed(tried):
    found = tried([AFTER], [BEFORE])
    assert found.verdict.startswith("Check the kind of mirror")
    assert "swapped" in str(found.warnings)


def test_a_trial_of_the_wrong_option_is_noticed(ziolab):
    text = ziolab("trial", "mq-mirrored", "--option", "stripe", *SIDES).out
    assert text.startswith("Check which change was made")


def test_db2s_reports_are_compared_named_and_put_in_order(example):
    before = (REPORTS / "db2-omegamon.txt").read_text()
    after = before.replace("0.001700", "0.001100").replace("03/12/24", "03/05/24")
    found = trial(
        example("db2-mirrored"), "zhyperwrite", *([parse_report(t)] for t in (before, after))
    )
    wait = found.comparisons[0]
    assert (wait.metric, round(wait.observed), wait.inside) == ("commit_wait_us", 600, True)
    assert "those of DBP1" in found.load and "swapped" in str(found.warnings)


@pytest.mark.parametrize(
    "arguments, words",
    [
        (("--option", "faster", *SIDES), "choose from stripe, zhyperwrite"),
        (("--option", "zhyperlink", *SIDES), "150 m"),
        (("--option", "zhyperwrite", *SIDES[:3], SIDES[1]), "are the same"),
        (("--option", "zhyperwrite", *SIDES, "--set", "mirror.mode=zhyperwrite"), "before the"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(ziolab, tmp_path, arguments, words):
    result = ziolab("trial", "mq-mirrored", *arguments, "--html", tmp_path / "page.html")
    assert (result.status, result.out, list(tmp_path.iterdir())) == (2, "", [])
    assert words in result.err


def test_the_text_and_the_page_lead_with_the_result(ziolab, tmp_path, page_text):
    page = tmp_path / "page.html"
    result = ziolab("trial", "mq-mirrored", "--option", "zhyperwrite", *SIDES, "--html", page)
    opening = "The write time went from 600 µs to 320 µs."
    assert result.out.startswith(opening) and f"Result. {opening}" in page_text(page)
