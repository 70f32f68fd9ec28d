"""The planner decides by a note's kind, and never by its words."""

import ast
import string

import pytest

from ziolab.cli.plan_text import plan_text
from ziolab.planning import plan
from ziolab.planning.advice.recommendation import Advice
from ziolab.planning.advice.ziips import ZiipAdvice
from ziolab.planning.notes.assumptions import Assumption
from ziolab.planning.views.plans import summary_notes
from ziolab.planning.wording import Note, NoteKind
from ziolab.resources import project_root

FAMILIES = {family.__name__: family for family in NoteKind.__subclasses__()}


def notes_made():
    """Each call such as `Caveat.ONE_COPY.note(...)` in the planner, with its facts."""
    for path in project_root().glob("lib/ziolab/planning/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Attribute(ast.Attribute(ast.Name(family), kind), "note")):
                    yield FAMILIES[family][kind], {each.arg for each in node.keywords}


def test_every_note_is_given_just_the_facts_that_its_sentence_uses():
    made = list(notes_made())
    assert len(made) > 60
    for kind, facts in made:
        fields = (field for _, field, _, _ in string.Formatter().parse(kind.value) if field)
        assert {field.partition(".")[0] for field in fields} == facts, kind


@pytest.fixture
def reworded(monkeypatch):
    """Replace every sentence by one that shares no word with it."""

    def code(kind):
        return f"<{list(FAMILIES).index(type(kind).__name__)}.{list(type(kind)).index(kind)}>"

    monkeypatch.setattr(Note, "__str__", lambda note: code(note.kind))
    return code


def test_advice_on_ziips_is_given_once_whatever_its_words(example, reworded):
    site = example("db2-local", cpu__ziip_target_percent=20)
    for cable_m, spins in ((40, True), (400, False)):
        found = plan(site.changed({"log.host_to_storage_m": cable_m}))
        assert (reworded(Advice.ZIIP_COST) in found.recommendation) is spins
        assert (reworded(ZiipAdvice.ADD_TODAY) in summary_notes(found)) is not spins


def test_a_laboratorys_times_are_told_whatever_their_words(example, reworded):
    site = example("mq-dual", log__stripes=1, log__host_to_storage_m=40, hardware="z16-ds8900f")
    found = plan(site.changed({"mirror.mode": "none", "workload.message_kib": [1]}))
    text = plan_text(found, details=False)
    assert reworded(Assumption.NOT_MATCHED) in found.assumptions and "a laboratory's times" in text


def test_public_attributes_are_plain_strings(example):
    found = plan(example("db2-mirrored", log__copies=1))
    said = (found.recommendation, *found.warnings, *found.assumptions)
    assert found.warnings and {type(each) for each in said} == {str}
