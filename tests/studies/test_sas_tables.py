"""The SAS chapter prints the load tests whole."""

import re

import pytest
from bs4 import BeautifulSoup

from ziolab.studies.sas_zhpf import tables
from ziolab.validation import published


@pytest.mark.parametrize("table", [6, 7])
def test_a_load_test_shows_every_cell_of_the_ledger_under_its_protocol(table, monkeypatch):
    shown = []
    monkeypatch.setattr("ziolab.notebook.tables.publish", shown.append)
    tables.show_load_test(table)
    rows = BeautifulSoup(shown[0]["text/html"], "html.parser").select("tbody tr")
    for column, protocol in enumerate(("ccw", "zhpf"), start=1):
        cells = [row.select("td")[column].text.replace(",", "") for row in rows]
        in_ledger = [
            value
            for key, value in published("sas-zhpf").items()
            if re.match(rf"sas-zhpf\.table{table}\.{protocol}\.", key)
        ]
        assert sorted(float(cell) for cell in cells if cell != "–") == sorted(in_ledger)
