"""Every address that a release published still leads somewhere."""

import json
from pathlib import Path

import pytest

RECORDS = sorted(Path(__file__).parents[1].glob("release/*/addresses.json"))


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.parent.name)
def test_a_released_address_still_exists(site, record):
    for name, anchors in json.loads(record.read_bytes()).items():
        text = (site / name).read_text("utf-8")
        assert [anchor for anchor in anchors if f'id="{anchor}"' not in text] == [], name
