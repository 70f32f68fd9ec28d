"""Find out which of the site's two parts that run in a browser can be built on this machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ziolab.website import lite
from ziolab.website.fetching import NotFetchedError, browser_wheels
from ziolab.website.planner.runtime import planner_files


@dataclass(frozen=True, kw_only=True)
class BrowserParts:
    """A part that cannot be built has no files, and `left_out` then says so in one line."""

    planner_files: Mapping[str, bytes]
    lite_wheels: Sequence[Path]
    left_out: str


@cache
def browser_parts() -> BrowserParts:
    files, wheels, missing = {}, [], []
    try:
        files = planner_files()
    except NotFetchedError as error:
        missing.append(f"the planner in the browser ({error})")
    try:
        wheels = browser_wheels(lite.WHEELS)
    except NotFetchedError as error:
        missing.append(f"the chapters in the browser ({error})")
    left_out = f"The site leaves out {' and '.join(missing)}." if missing else ""
    return BrowserParts(planner_files=files, lite_wheels=wheels, left_out=left_out)
