"""Every address that a release published still leads somewhere."""

import json
from pathlib import Path

import pytest

RECORDS = sorted(Path(__file__).parents[1].glob("release/*/addresses.json"))


@pytest.mark.parametrize("record", RECORDS, ids=lambda path: path.parent.name)
def test_a_released_address_still_exists(site, record):
    def exists(address):
        name, _, anchor = address.partition("#")
        path = site / name
        return path.is_file() and (not anchor or f'id="{anchor}"' in path.read_text("utf-8"))

    assert [address for address in json.loads(record.read_bytes()) if not exists(address)] == []
