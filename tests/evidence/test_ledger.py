import re

import pytest
from printed import prose

from ziolab.evidence import (
    MESSAGE_SIZES_KIB,
    STUDY_IDS,
    load_claims,
    load_errata,
    read_rows,
    recompute,
)
from ziolab.resources import project_root

# The face value of every case of every finding, worked out separately from the publications.
ERRATA = {
    "S1": [13.29, 36.36],
    "S2": [0.8077],
    "S3": [36.36],
    "S4": [724.5, 427.2],
    "S5": [3.817, 29.85],
    "D1": [27.03, 17.81],
    "D2": [40, 12, 0.2381],
    "D3": [18.35],
    "M1": [12.88],
    "M2": [25.0],
    "M3": [62.14, 62.92, 50.71],
    "M4": [13.03, 32],
    "M5": [63.4, 63.9, 55.9, 16.6, 96, 256],
    "Z1": [2018],
}


@pytest.fixture(scope="module")
def answers():
    return recompute()


@pytest.fixture(scope="module")
def errata():
    return load_errata()


def test_every_derived_claim_is_recomputed(answers):
    derived = {key for key, claim in load_claims().items() if claim.kind == "derived"}
    assert derived and derived <= set(answers)


def test_every_row_has_an_id_and_a_statement_of_its_own_within_a_known_study():
    rows = read_rows("ledger/claims.csv") + read_rows("ledger/mq-charts.csv")
    assert len(rows) == len(load_claims()), "two rows share an id"
    assert len(rows) == len({(row["source"], row["statement"]) for row in rows})
    assert {row["source"] for row in rows} == set(STUDY_IDS)
    assert [row["id"] for row in rows if not row["id"].startswith(f"{row['source']}.")] == []


def test_the_chart_steps_are_the_ledgers():
    charted = {key.split(".")[3] for key in load_claims("mq-zhyperwrite") if ".chart." in key}
    assert charted == {f"{size}kb" for size in MESSAGE_SIZES_KIB}


@pytest.mark.parametrize("code", ERRATA)
def test_each_erratum_falls_out_of_the_arithmetic(code, errata):
    findings = errata[code].findings
    values = [value for finding in findings for value in finding.cases[:, 0]]
    assert values == pytest.approx(ERRATA[code], rel=1e-3)
    printed = [finding for finding in findings if finding.claim]
    assert not any(finding.agrees_at_face_value for finding in printed)
    assert {finding.agrees for finding in printed} == {code == "D3"}


def test_metro_mirror_meets_the_same_dual_log_ceiling(errata):
    mirror, zhyperwrite, single = (finding.cases[:, 0] for finding in errata["M6"].findings)
    assert abs(mirror - zhyperwrite).max() < 6
    assert single.min() > 1.4 * mirror.max()


def test_any_other_disagreement_is_under_one_percent(answers, errata):
    listed = {finding.arithmetic.id for erratum in errata.values() for finding in erratum.findings}
    others = [a for key, a in answers.items() if a.claim and not a.agrees and key not in listed]
    large = [a.arithmetic.id for a in others if a.value != pytest.approx(a.claim.value, rel=0.01)]
    assert large == [], "list these in data/errata.csv"


def test_the_errata_page_explains_each_erratum(errata):
    page = prose(project_root() / "book/errata.ipynb")
    assert sorted(re.findall(r"^\*\*(\w+)\.\*\* ", page, re.MULTILINE)) == sorted(errata)


def test_rounding_widens_the_answer(answers):
    slope = answers["db2-striping.arithmetic.per-page-time"]
    assert slope.cases[0] == pytest.approx([2330 / 127, 2275 / 127, 2385 / 127])


def test_an_unknown_study_is_refused():
    with pytest.raises(ValueError, match=r"choose from .*sas-zhpf"):
        load_claims("sas")
