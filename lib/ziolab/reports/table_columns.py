"""Name the columns of the plain table, and find them in its header."""

from collections.abc import Sequence

from ziolab.reports.qjst_layout import plain_key

#: Each column under our name for it, with its other names. Those in capitals are IBM's.
LABELS = {
    "kind": (),
    "product": (),
    "counts": (),
    "system": ("lpar",),
    "log": (),
    "queue_manager": ("qmgr",),
    "subsystem": ("ssid", "subsystem_id"),
    "member": ("member_name",),
    "start": ("begin", "interval_start", "start_time", "begin_time"),
    "end": ("interval_end", "end_time"),
}
COUNTS = {
    "copies": (),
    "commits": (),
    "writes_all_copies": ("QJSTLOGW",),
    "pages_all_copies": ("QJSTCIWR",),
    "new_pages": ("QJSTBFFL",),
    "log_waits": ("QJSTLSUS",),
    "buffer_waits": ("QJSTWTB",),
}
MEASURES = dict.fromkeys(
    ("interval_s", "wait_time_s", "write_time_us", "copy2_write_time_us", "logger_busy_percent"), ()
)
_NAMES = {
    plain_key(heading): name
    for name, others in (LABELS | COUNTS | MEASURES).items()
    for heading in (name, *others)
}
_LEAST_KNOWN = 2


def is_header(cells: Sequence[str]) -> bool:
    known = {_NAMES.get(plain_key(cell)) for cell in cells} - {None}
    # A printed report with tabs for spaces may have a line with the words "start" and "commits".
    is_a_row_of_names = not any(any(map(str.isdigit, cell[:1])) or ":" in cell for cell in cells)
    return is_a_row_of_names and len(known) >= _LEAST_KNOWN and bool(known & COUNTS.keys())


def places_of(headings: Sequence[str]) -> dict[str, int]:
    """Return the place of each known column. Raises ValueError, naming all that are missing."""
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        name = _NAMES.get(plain_key(heading))
        if name and places.setdefault(name, place) != place:
            raise ValueError(
                f"{headings[places[name]]!r} and {heading!r} are both {name}: keep one"
            )
    needs = {
        "subsystem (for Db2) or queue_manager (for MQ), or else both log and product": (
            places.keys() & {"subsystem", "member", "queue_manager"}
            or places.keys() >= {"log", "product"}
        ),
        "start": "start" in places,
        "end or interval_s": places.keys() & {"end", "interval_s"},
        "writes_all_copies or QJSTLOGW": "writes_all_copies" in places,
        "pages_all_copies or QJSTCIWR": "pages_all_copies" in places,
        "commits or log_waits, to go with wait_time_s": (
            "wait_time_s" not in places or places.keys() & {"commits", "log_waits"}
        ),
        "write_time_us, to go with copy2_write_time_us": (
            "copy2_write_time_us" not in places or "write_time_us" in places
        ),
    }
    if missing := [words for words, is_met in needs.items() if not is_met]:
        raise ValueError(f"this table of log statistics lacks these columns: {'; '.join(missing)}")
    return places
