import csv
import io
import json

import pytest

from ziolab.reports import parse_report

# One dual-logging interval: 100 single-page writes at 20 ms and 50 four-page writes at 30 ms.
JSON = {
    "recordType": 115,
    "qmgr": "MQP1",
    "intervalDuration": 10,
    "activeLogCi": 120,
    "logWrites": 300,
    "logCi": 600,
    "ioCount": [100, 50, 100, 50],
    "ioCi": [100, 200, 100, 200],
    "ioTotalTimeUS": [2_000_000, 1_500_000, 2_100_000, 1_600_000],
    "zhlSingleCiWriteRequests": -1,
}


def rewritten(text, change=lambda row: row, **dialect):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n", **dialect).writerows(
        map(change, csv.reader(io.StringIO(text)))
    )
    return out.getvalue()


def test_a_busy_row_is_reported_for_one_copy(texts):
    record = parse_report(texts["qjst"]).records[0]
    assert (record["queue_manager"], record["interval_s"], record["copies"]) == ("MQP1", 900, 2)
    assert (record["writes_per_copy"], record["pages_per_write"]) == (900_000, 4)
    assert record["write_time_us"] == pytest.approx((520.5 + 2 * 700.25) / 3)


def test_idle_and_absent_are_not_zero(texts):
    report = parse_report(texts["qjst"])
    idle = report.records[1]
    assert (idle["writes_per_copy"], idle["write_time_us"], idle["copies"]) == (0, None, None)
    assert idle["new_logs"] is None
    assert report.records[3]["copies"] == 1
    assert report.warnings == ()


@pytest.mark.parametrize(
    "change",
    [
        str.lower,
        lambda text: text.replace(" ", "\t"),
        lambda text: "Log statistics, March\n\n,,,\n" + text,
        lambda text: rewritten(text, delimiter="\t"),
        lambda text: rewritten(text, lambda row: row[::-1]),
        lambda text: rewritten(text, delimiter=";").replace(";900;", ";900,0;"),
        lambda text: rewritten(text, delimiter=";").replace(";300000;", ";300.000;"),
        lambda text: text.replace(",2700000,", ',"2,700,000",'),
    ],
)
def test_saved_another_way(texts, change):
    assert parse_report(change(texts["qjst"])).records == parse_report(texts["qjst"]).records


@pytest.mark.parametrize("wrap", [lambda a, b: f"{a}\n{b}", lambda a, b: f"[{a},{b}]"])
def test_json_among_other_records(wrap):
    report = parse_report(wrap('{"recordType": 115, "structure": "QMST"}', json.dumps(JSON)))
    (record,) = report.records
    assert (report.skipped, record["pages_per_write"], record["copies"]) == (1, 2, 2)
    assert record["write_time_us"] == pytest.approx(3_500_000 / 150)
    assert record["zhyperlink_requests"] is None


@pytest.mark.parametrize("group", [[], ["QSG1"]])
@pytest.mark.parametrize("duration", [lambda us: [us], lambda us: divmod(us, 1_000_000)])
def test_rows_with_no_header(group, duration):
    row = ["2024-03-12", "09:15:00", "SYS1", "MQP1", *group, 930, "2024-03-12", "09:14:50", 10]
    row += [*[0] * 9, 120, *[0] * 9, 300, 600, *[0] * 11]
    for count, pages, us in zip(JSON["ioCount"], JSON["ioCi"], JSON["ioTotalTimeUS"], strict=True):
        longest = [*duration(40_000), "2024-03-12", "09:14:55", "LOG1"]
        row += [count, pages, *duration(us), *duration(us), *longest, *longest]
    (record,) = parse_report(",".join(map(str, [*row, 6_000_000, 0, 0, ""]))).records
    assert record["write_time_us"] == pytest.approx(3_500_000 / 150)
    assert (record["new_pages"], record["longest_write_us"]) == (120, 40_000)
    assert record["logger_busy_percent"] == pytest.approx(40)


@pytest.mark.parametrize(
    "old, new, message",
    [
        (",900,", ",-900,", "line 2: Interval_Duration"),
        (",900,", ",nan,", "line 2: Interval_Duration"),
        (",900,", ",1e999,", "line 2: Interval_Duration"),
        (",2700000,", ",2.5,", "Active_Log_CI.*whole number"),
        (",2700000,", ",2,700,000,", "line 2: the row has more cells"),
        ("Active_Log_CI", "log_ci", "line 1: .* given twice"),
    ],
)
def test_bad_cells_are_named(texts, old, new, message):
    with pytest.raises(ValueError, match=message):
        parse_report(texts["qjst"].replace(old, new, 1))


def test_ambiguous_number_and_repeated_json_key(texts):
    tabs = rewritten(texts["qjst"], delimiter="\t")
    with pytest.raises(ValueError, match="ambiguous"):
        parse_report(tabs.replace("\t900\t", "\t1,800\t"))
    with pytest.raises(ValueError, match="'logCi' is given twice"):
        parse_report(json.dumps(JSON)[:-1] + ', "logCi": 1}')


def test_a_cut_row_is_skipped_and_so_is_a_repeated_one(texts):
    report = parse_report(texts["qjst"] + texts["qjst"][:-30])
    assert (len(report.records), report.skipped) == (4, 4)
    assert "skipped a repeat of an earlier interval" in report.warnings[0]


def test_lost_seconds_give_no_write_time(texts):
    report = parse_report(texts["qjst"].replace("IO_Total_Time{1.1}(S)", "Other"))
    assert report.records[0]["write_time_us"] is None


def test_idle_time_beyond_the_interval_is_not_an_idle_logger():
    report = parse_report(json.dumps(JSON | {"writerIdleTime": 6_000_000_000}))
    assert report.records[0]["logger_busy_percent"] is None
    assert "Writer_Idle_Time" in report.warnings[0]


def test_a_megabyte_is_256_pages():
    assert parse_report(json.dumps(JSON)).records[0]["log_mb_per_s"] == pytest.approx(30 / 256)


def twice(time, **changes):
    first = JSON | {"intervalStartDate": "2024-03-12", "intervalStartTime": time}
    return f"{json.dumps(first)}\n{json.dumps(first | changes)}"


def test_one_interval_with_two_sets_of_figures_is_refused():
    with pytest.raises(ValueError, match=r"line 2: .* MQP1 .* also on line 1"):
        parse_report(twice("09:00:00.010000", activeLogCi=121))
    assert parse_report(twice("09:00:00.010000", activeLogCi=121, qmgr="MQP2")).warnings == ()


def test_a_time_that_a_spreadsheet_has_trimmed_proves_no_conflict():
    report = parse_report(twice("00:00.0", activeLogCi=121))
    assert len(report.records) == 2
    assert "start is cut" in report.warnings[0]


@pytest.mark.parametrize(
    "value", ["true", "[1]", "NaN", "-2", "1e-320", pytest.param("9" * 5000, id="long")]
)
def test_bad_json_values_are_named(value):
    text = json.dumps(JSON).replace('"intervalDuration": 10', f'"intervalDuration": {value}')
    with pytest.raises(ValueError, match="line 1: "):
        parse_report(text)
