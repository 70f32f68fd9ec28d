import pytest

from ziolab.reports import parse_report, summarise


def test_the_busiest_queue_manager_is_weighted_by_its_writes(texts):
    summary = summarise(parse_report(texts["qjst"]))
    total_us = 300_000 * 520.5 + 600_000 * 700.25 + 250_000 * 530.25 + 700_000 * 740.5
    copy2_extra_us = 9
    assert summary.write_time_us == pytest.approx(total_us / 1_850_000 + copy2_extra_us, rel=1e-9)
    assert summary.writes_per_s == pytest.approx(1_850_000 / 1800)
    assert summary.new_log_bytes_per_s == pytest.approx(6_550_000 * 4096 / 1800)
    assert (summary.zhyperwrite_enabled, summary.commit_wait_us) == (False, None)
    assert "SYS1/MQP1, the busiest" in summary.warnings[0]
    assert all(getattr(summary, name) is not None for name in summary.explanations)


def test_another_can_be_selected(texts):
    report = parse_report(texts["qjst"])
    summary = summarise(report, select="mqt1")
    assert (summary.write_time_us, summary.copies, summary.zhyperwrite_enabled) == (250, 1, None)
    with pytest.raises(ValueError, match="choose from SYS1/MQP1, SYS1/MQT1"):
        summarise(report, select="MQXX")


def test_db2_reports_combine(texts):
    summary = summarise(*(parse_report(texts[name]) for name in ("omegamon", "display", "igw")))
    assert (summary.copies, summary.writes_per_s, summary.commits_per_s) == (2, 1300, 2000)
    assert (summary.commit_wait_us, summary.transaction_ms) == pytest.approx((900, 4))
    assert summary.zhyperlink_sync_percent == pytest.approx(96.4)


def test_statistics_alone_do_not_count_the_copies(texts):
    report = parse_report(texts["omegamon"])
    assert summarise(report).copies is None
    assert "assuming two copies" in summarise(report).explanations["writes_per_s"]
    assert summarise(report, copies=1).writes_per_s == 2600


def test_devices_must_be_chosen(texts):
    report = parse_report(texts["devices"])
    assert summarise(report).write_time_us is None
    assert summarise(report, select="LOGS").write_time_us == pytest.approx(700)
    pair = [summarise(report, select=device).write_time_us for device in ("01E10", "11E10")]
    assert pair == [600, 600]


def test_synchronous_writes_are_mixed_with_the_rest(texts):
    summary = summarise(parse_report(texts["sync"]))
    assert (summary.write_time_us, summary.zhyperlink_sync_percent) == pytest.approx((90, 90))


def test_contradictions(texts):
    mq = parse_report(texts["qjst"])
    assert "disagree on log_mb_per_s" in str(summarise(mq, parse_report(texts["logger"])).warnings)
    with pytest.raises(ValueError, match="both MQ and Db2"):
        summarise(mq, parse_report(texts["display"]))
