import pytest

from ziolab.reports import parse_report, read_report, summarise
from ziolab.resources import data_dir

EXAMPLE = data_dir() / "examples/reports/db2-table.csv"
HEADER = "subsystem,start,end,QJSTLOGW,QJSTCIWR\n"


def lengths_s(*intervals):
    rows = "".join(f"DB1,{start},{end},100,200\n" for start, end in intervals)
    return [record["interval_s"] for record in parse_report(HEADER + rows).records]


def test_the_example_gives_db2s_waits():
    found = summarise(read_report(EXAMPLE), select="DBP1")
    assert (found.product, found.copies, found.waits_per_commit) == ("db2", 2, 1)
    assert found.commit_wait_us == pytest.approx(1e6 * 3722 / 4_320_000)
    assert found.writes_per_s == pytest.approx(5_400_000 / 2 / 2700)


def test_mq_is_read_under_ibms_names():
    found = summarise(
        parse_report(
            "QMgr;Start;interval_s;Copies;qjstlogw;qjstciwr;QJSTLSUS;write_time_us\n"
            "QM01;09.02.2026 10:00;60;2;120.000;240.000;30.000;410,5\n"
        )
    )
    figures = found.product, found.writes_per_s, found.waits_per_s, found.write_time_us
    assert figures == ("mq", 1000, 500, 410.5)


@pytest.mark.parametrize(
    "start, end",
    [
        ("2026-02-09-10.00.00.000000", "2026-02-09-10.15.00.000000"),
        ("2026-02-09T10:00:00Z", "2026-02-09T11:15:00+01:00"),
        ("2/9/2026 11:45 PM", "2/10/2026"),
        ("9/2/2026 23:45", "10/2/2026 0:00"),
        ("14 Dec 2026 09:00:00", "14 Dec 2026 09:15:00"),
    ],
)
def test_times_are_read_as_tools_write_them(start, end):
    assert lengths_s((start, end)) == [900]


@pytest.mark.parametrize("day, end", [("2026-11-01", "01:00"), ("2026-03-08", "03:00")])
def test_a_change_of_the_clocks_changes_no_length(day, end):
    times = ("01:15", "01:30"), ("01:30", "01:45"), ("01:45", end)
    assert lengths_s(*((f"{day} {a}", f"{day} {b}") for a, b in times)) == [900] * 3


@pytest.mark.parametrize(
    "text, words",
    [
        ("subsystem,commits\nDB1,5\n", "lacks these columns: start; end or interval_s; writes_all"),
        (HEADER + "DB1,soon,2026-02-09,1,1\n", "line 2: the start 'SOON' is not a date"),
        (HEADER + "DB1,2026-02-10,2026-02-09,1,1\n", "line 2: the interval ends before it starts"),
        (HEADER + "DB1,2026-02-09,2026-02-10,1.5,2\n", "line 2: QJSTLOGW: '1.5' is not a whole"),
        (HEADER + "DB1,2026-02-09,2026-02-10,1,500,2\n", "line 2: the row has 6 cells"),
        (HEADER + "DB1,2026-02-09,2026-02-10,,2\n", "line 2: QJSTLOGW is empty"),
        (HEADER.replace("subsystem", "qmgr") + "Q,2026-02-09,2026-02-10,1,2\n", "called copies"),
    ],
)
def test_a_faulty_table_is_told_what_to_mend(text, words):
    with pytest.raises(ValueError, match=words):
        parse_report(text)


def test_joined_tables_and_their_totals_count_each_interval_once():
    text = EXAMPLE.read_text()
    assert parse_report(f"{text}Total,,,,1,1,1\n{text}").records == read_report(EXAMPLE).records


def test_running_totals_are_refused_in_any_order_unless_a_column_settles_it():
    rows = [f"DB1,2026-02-09 {h:02}:00,2026-02-09 {h:02}:15,{h}00,{2 * h}00" for h in range(1, 15)]
    for ordered in rows, rows[::-1]:
        with pytest.raises(ValueError, match=r"DB1 rise in each of its 14 intervals.*subtract"):
            parse_report(HEADER + "\n".join(ordered))
    own = "counts," + HEADER + "\n".join(f"Own,{row}" for row in rows)
    assert len(parse_report(own).records) == 14
    with pytest.raises(ValueError, match="line 2: counts can only be own"):
        parse_report(own.replace("Own", "total"))


def test_rows_that_are_only_sorted_by_their_writes_are_no_running_totals():
    hours = [*range(2, 15), 1]
    rows = [
        f"DB1,2026-02-09 {h:02}:00,2026-02-09 {h:02}:15,{n}00,{n}00" for n, h in enumerate(hours, 1)
    ]
    assert len(parse_report(HEADER + "\n".join(rows)).records) == 14
