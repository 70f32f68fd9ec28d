"""Reports that are recognised but not read, each with what to give instead."""

import re
from collections.abc import Iterator

from ziolab.reports.lines import Line

REST_OF_MQSMF = "MQSMF output other than the logger lines"
_USE_RMF = "give the Postprocessor's device activity report, as text"
_USE_QJST = "give SMF-QJST.csv from mq-smf-csv"
_USE_OMEGAMON = "give OMEGAMON's long statistics or accounting report"

# Patterns are matched with the spaces taken out, since RMF spaces the letters of its titles.
_DECLINED = (
    ("<DDSML", "RMF Postprocessor XML", _USE_RMF),
    ("CHANNELPATHACTIVITY", "RMF Channel Path Activity", _USE_RMF),
    ("CACHESUBSYSTEM(ACTIVITY|STATUS|SUMMARY)", "RMF Cache Subsystem Activity", _USE_RMF),
    ("^[01+-]?CPUACTIVITY", "RMF CPU Activity", _USE_RMF),
    ("^[01+-]?WORKLOADACTIVITY", "RMF Workload Activity", _USE_RMF),
    ("RMF.{0,6}CACHEDETAIL", "RMF Monitor III Cache Detail", _USE_RMF),
    ("RMF.{0,6}DEVICERESOURCEDELAYS", "RMF Monitor III Device Resource Delays", _USE_RMF),
    (
        "RMF.{0,6}(DEVICE|PROCESSOR|STORAGE|ENQ|XCF|JOB|DATASET|GROUP)DELAYS",
        "RMF Monitor III Device Delays, or another of its delay reports",
        _USE_RMF,
    ),
    ("PRODUCEDBYCMF", "BMC CMF Analyzer output", _USE_RMF),
    ("SMF42-?6|S42DS[A-Z]", "SMF 42 subtype 6 (data set statistics)", _USE_RMF),
    ("CSQJ370I", "MQ DISPLAY LOG (CSQJ370I)", f"it has no timings; {_USE_QJST}"),
    (r"VRM:\d", REST_OF_MQSMF, _USE_QJST),
    ("QMGR.{0,8}MQ_VERSION", "mq-smf-csv output other than log statistics", _USE_QJST),
    ("LOG/WRTI/O", "BMC's Db2 accounting report", _USE_OMEGAMON),
    ("LOGMANAGER(STATISTICS|INFORMATION)", "OMEGAMON's online log manager panel", _USE_OMEGAMON),
    ("(ACCOUNTING|STATISTICS)(REPORT|TRACE)-SHORT", "OMEGAMON's short layout", _USE_OMEGAMON),
    (r"STATS\(ZHLREAD\)", "zHyperLink read statistics", "display STATS(ZHLWRITE)"),
    ("^[01+-]?USERCPUTIME", "SAS FULLSTIMER output", "give the statistics of DLDEBUG=1X"),
)
_ANY = re.compile("|".join(pattern for pattern, _, _ in _DECLINED))


def recognise(lines: list[Line]) -> Iterator[tuple[Line, str, str]]:
    """Yield the first line and the name of each unsupported report, and what to give instead."""
    seen = set()
    for line in lines:
        if _ANY.search(text := line.text.replace(" ", "")):
            for pattern, name, remedy in _DECLINED:
                if name not in seen and re.search(pattern, text):
                    seen.add(name)
                    yield line, name, remedy
