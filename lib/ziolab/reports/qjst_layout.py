"""Find the wanted columns in mq-smf-csv's log statistics.

Names are compared as lower-case letters and digits, which makes `IO_Count {1.1}`, `IO_COUNT_1_1`
and the first element of `ioCount` one name.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

WRITE_TYPES = ("11", "12", "21", "22")  # Log copy, then 1 for single pages or 2 for several.
LABELS = ("lpar", "qmgr", "intervalstartdate", "intervalstarttime", "time", "date")
COUNTERS = (
    *("intervalduration", "unavailablebuffercount", "activelogci", "logwrites", "logci"),
    *("writeridletime", "copy1newlogs", "newlogszhwenabled"),
    *("logrequestsuspends", "newlogszhwcapable"),
    *("zhlsingleciwriterequests", "zhlmulticiwriterequests"),
    *("zhlsingleciwritessuccess", "zhlmulticiwritessuccess", "ioci11", "ioci12"),
    *(f"iocount{kind}" for kind in WRITE_TYPES),
    *(f"iototaltime{kind}{unit}" for kind in WRITE_TYPES for unit in ("s", "us")),
    *(f"iomaxduration{kind}{unit}" for kind in WRITE_TYPES[:2] for unit in ("s", "us")),
)
# Older releases of MQ write shorter rows, which end after one of these columns.
_RELEASE_ENDS = ("logwritebufferpaged", "decompcompressedbytes", "iotimesumsquares2")
SPARE_CELLS = ["0", "-1"]  # These are added to each row, for the columns that it lacks.
DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")


class Row(NamedTuple):
    line_number: int
    labels: Sequence[str]
    counters: Sequence[str | int]
    headings: Sequence[str]  # Of the counters, as the file spells them.
    decimal_mark: str | None


class Block(NamedTuple):
    """Many rows, as a list for each label and an array for each counter. Missing is NaN."""

    line_numbers: Sequence[int]
    labels: Sequence[Sequence[str]]
    counters: dict[str, NDArray[np.float64]]


@lru_cache(maxsize=4096)
def plain_key(heading: str) -> str:
    return re.sub(r"[^a-z0-9]", "", heading.lower())


def is_header(cells: list[str]) -> bool:
    return len({"logwrites", "logci", "activelogci"} & set(map(plain_key, cells))) > 1


def implied_header(cells: list[str]) -> list[str] | None:
    """The headings of a row written without any, as by `-f sql`; None if it is not QJST."""
    if len(cells) < 90 or not DATE.search(cells[0]):
        return None
    names = ["", "Time", "LPAR", "QMgr", *[""] * (1 if DATE.search(cells[5]) else 2)]
    names += ["Interval_Start_Date", "Interval_Start_Time", "Interval_Duration", *[""] * 3]
    names += ["Unavailable_Buffer_Count", *[""] * 5, "Active_Log_CI", *[""] * 8]
    names += ["Log_Request_Suspends", "Log_Writes", "Log_CI", "", "", "Log_Write_Buffer_Paged"]
    names += [*[""] * 7, "Decomp_Compressed_Bytes"]
    units = ["S", "US"] if _is_integer(cells[len(names) + 5]) else ["US"]
    for kind in WRITE_TYPES:
        names += [f"IO_Count_{kind}", f"IO_CI_{kind}"]
        names += [*(f"IO_Total_Time_{kind}_{unit}" for unit in units), *[""] * len(units)]
        names += [f"IO_Max_Duration_{kind}_{unit}" for unit in units]
        # The date, time and log of the longest write come next; other records have numbers here.
        if len(cells) <= len(names) or _is_integer(cells[len(names)]):
            return None
        names += [""] * (6 + len(units))
    names += ["Writer_Idle_Time", "", "IO_Time_Sum_Squares_2", "Copy1_New_Logs", ""]
    names += ["New_Logs_ZHW_Capable", "New_Logs_ZHW_Enabled", "", "ZHL_Single_CI_Write_Requests"]
    names += ["ZHL_Multi_CI_Write_Requests", "", "ZHL_Single_CI_Writes_Success"]
    return [*names, "ZHL_Multi_CI_Writes_Success", *[""] * 16, "New_Logs_ZHL_Enabled"]


def _is_integer(cell: str) -> bool:
    return cell.strip().lstrip("-").isdigit()


class ColumnLayout:
    """Where the wanted columns are. Absent ones point at `SPARE_CELLS`."""

    def __init__(self, headings: Sequence[str], line_number: int) -> None:
        keys = [plain_key(heading) for heading in headings]
        position = {key: index for index, key in enumerate(keys) if key}
        for key in (*LABELS[:-2], *COUNTERS):
            if keys.count(key) > 1:
                raise ValueError(
                    f"line {line_number}: {headings[position[key]]!r} is given twice: keep one"
                )
        for key in ("logwrites", "logci"):
            if key not in position:
                raise ValueError(
                    f"line {line_number}: Log_Writes and Log_CI are both needed: "
                    "give the statistics as mq-smf-csv wrote them"
                )
        self.width = max(position.values()) + 1
        self.ends = {position[key] + 1 for key in _RELEASE_ENDS if key in position}
        self.enough = position.get(_RELEASE_ENDS[-1], self.width - 1) + 1
        for key in COUNTERS:
            micro = position.get(f"{key[:-1]}us")
            # SQL and JSON give whole durations in microseconds; `(US)` is only the remainder.
            if key not in position and micro is not None and "(" not in headings[micro]:
                position[key] = -2
        self.cells = len(headings)
        self.places = {key: position.get(key, -1) for key in (*LABELS, *COUNTERS)}
        self._labels = itemgetter(*(self.places[key] for key in LABELS))
        self._counters = itemgetter(*(self.places[key] for key in COUNTERS))
        self._headings = self._counters([*headings, "", ""])

    def row(self, line_number: int, cells: list[Any], decimal_mark: str | None) -> Row:
        cells += ["-1"] * (self.width - len(cells)) + SPARE_CELLS
        counters = self._counters(cells)
        return Row(line_number, self._labels(cells), counters, self._headings, decimal_mark)
