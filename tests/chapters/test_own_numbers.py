"""The section "Your own numbers" follows the parameters, and nothing else in a chapter does.

A kernel for each case would take minutes. So each page runs once in this process as far as that
section, which is then run again for each case.
"""

import functools
import re
import symtable

import pytest
from bs4 import BeautifulSoup
from pages import collecting, quick_fit

from ziolab.notebook.outputs import DIGEST_TEXT, rerun_values
from ziolab.notebook.parameters import book_notebooks, declared_parameters, find_notebook
from ziolab.runner.notebooks import read_notebook, tags
from ziolab.validation import STUDY_IDS

HEADING = "## Your own numbers"
PAGES = [path.stem for path in book_notebooks() if HEADING in path.read_text(encoding="utf-8")]
every_page = pytest.mark.parametrize("name", PAGES)


def parts(name):
    """The page's code before its parameters cell, from there to the section's end, and after."""
    cells = read_notebook(find_notebook(name)).cells
    heading = next(n for n, cell in enumerate(cells) if cell.source.startswith(HEADING))
    start = next(n for n, cell in enumerate(cells) if "parameters" in tags(cell))
    end = next(n for n in range(heading + 1, len(cells)) if cells[n].source.startswith("## "))
    assert heading < start < end
    spans = cells[:start], cells[start + 1 : end], cells[end:]
    return [[cell.source for cell in span if cell.cell_type == "code"] for span in spans]


@functools.cache
def reproduction(name):
    namespace = {"__name__": "__main__"}
    with collecting() as outputs, quick_fit(name):
        for source in parts(name)[0]:
            exec(source, namespace)
    return namespace, outputs


class Section:
    """What the reader sees under the heading. Without `pictures`, the figures are not drawn."""

    def __init__(self, name, pictures=False, **values):
        namespace, earlier = reproduction(name)
        defaults = {n: p.default for n, p in declared_parameters(find_notebook(name)).items()}
        namespace = namespace | defaults | values
        with collecting() as outputs:
            for source in parts(name)[1]:
                if pictures or not re.match(r"show\(|\w+\.explore", source):
                    exec(source, namespace)
        data = [output["data"] for output in outputs]
        self.quoted = rerun_values({"cells": [{"outputs": earlier + outputs}]})
        self.words = " ".join(each.get("text/markdown", "") for each in data)
        self.figures = [each[DIGEST_TEXT] for each in data if "image/png" in each]
        page = BeautifulSoup("".join(each.get("text/html", "") for each in data), "html.parser")
        self.rows = [[cell.text for cell in row] for row in page.select("tr")]

    def row(self, label):
        return next(row[1:] for row in self.rows if row[0] == label)


def test_a_case_near_a_test_that_the_striping_model_missed_is_told_so():
    assert "where IBM measured −22%" in Section("db2-striping", pages_per_commit=128).words
    assert "missed" not in Section("db2-striping", pages_per_commit=46).words


def test_a_readers_stripes_get_the_planners_error():
    yours, *_ = Section("db2-striping", pages_per_commit=46.4).row("Change (%)")
    low, high = map(float, re.findall(r"-?\d+", yours.replace("−", "-"))[1:])
    assert low < -48 and high > 10


def test_a_busy_system_pays_far_less_for_its_spinning():
    quiet, busy = (
        float(Section("db2-zhyperlink-2019", system=kind).quoted["extra_engines"])
        for kind in ("quiet", "busy")
    )
    assert 0 < busy < quiet / 2


def test_full_disks_at_a_distance_come_with_the_loss_that_ibm_measured():
    full = Section("distance", distance_km=300, requesters_per_log=40, message_kib=200)
    assert "known miss" in full.words and "known miss" not in Section("distance").words


def test_every_study_has_the_section():
    assert set(STUDY_IDS) <= set(PAGES)


@every_page
def test_no_cell_outside_the_section_reads_a_parameter_or_what_the_section_sets(name):
    def global_names(source, kind):
        def walk(table):
            for symbol in table.get_symbols():
                if symbol.is_global() and getattr(symbol, kind)():
                    yield symbol.get_name()
            for child in table.get_children():
                yield from walk(child)

        return set(walk(symtable.symtable(source, name, "exec")))

    before, section, after = ("\n".join(sources) for sources in parts(name))
    own = {*declared_parameters(find_notebook(name)), *global_names(section, "is_assigned")}
    assert own & global_names(before, "is_referenced") == set()
    assert (
        own & (global_names(after, "is_referenced") - global_names(after, "is_assigned")) == set()
    )


@every_page
def test_every_parameter_changes_more_than_its_own_echo(name):
    def results(section, *echoes):
        numbers = re.findall(
            r"\d[\d,.]*\d|\d|eligible|saturated", f"{section.rows} {section.words}"
        )
        return [text for text in numbers if text.replace(",", "") not in echoes]

    usual = Section(name)
    for parameter in declared_parameters(find_notebook(name)).values():

        def matters(value, parameter=parameter):
            pair = (value, parameter.default)
            echoes = [f"{k * v:.10g}" for v in pair for k in (1, 100) if not isinstance(v, str)]
            return results(Section(name, **{parameter.name: value}), *echoes) != results(
                usual, *echoes
            )

        assert any(map(matters, parameter.alternatives)), parameter.name


@every_page
@pytest.mark.parametrize("end", [0, -1], ids=["lowest", "highest"])
def test_the_ends_of_the_ranges_give_a_table_a_figure_and_sentences(name, end):
    declared = declared_parameters(find_notebook(name)).values()
    ends = {p.name: type(p.default)(p.bounds[end]) for p in declared if p.bounds}
    section = Section(name, pictures=True, **ends)
    assert section.rows and section.figures and section.words
    assert not re.search(r"\b(nan|inf|None)\b", f"{section.rows} {section.words}")


@pytest.mark.parametrize("value", [1, 17, 2.5, "many", (40, 0)])
def test_a_value_outside_its_range_is_refused_in_jupyter_too(value):
    with pytest.raises(ValueError, match=r"stripes cannot be .*whole number from 2 to 16"):
        Section("db2-striping", stripes=value)


def test_eight_stripes_are_kept_apart_from_the_measurements_of_four():
    usual, eight = Section("db2-striping"), Section("db2-striping", stripes=8)
    assert eight.row("Stripes") == ["8", "4", "4"]
    assert [row[2:] for row in eight.rows] == [row[2:] for row in usual.rows]
    assert "projection" in eight.words and "projection" not in usual.words


def test_the_words_follow_the_sign_of_the_change():
    assert "quiet disks rises by" in Section("db2-striping", pages_per_commit=4).words
    assert "quiet disks falls by" in Section("db2-striping", pages_per_commit=100).words


def test_one_thread_is_given_its_own_small_spin_everywhere():
    section = Section("db2-zhyperlink-2021", threads=1)
    spin = section.row("Engines spinning")[0]
    assert float(spin) < 0.1 and f"spins for {spin} of an engine" in section.words
    assert float(section.quoted["own_spin"]) < 0.1


def test_the_cost_of_reads_is_the_hits_times_the_cost_of_each():
    guess = reproduction("db2-zhyperlink-2019")[0]["guess"]
    section = Section("db2-zhyperlink-2019", reads_per_s=40_000, cache_hit_percent=85)
    engines = 34_000 * (guess["sync_read_us"] - guess["saved_cpu_us"]) / 1e6
    saved_s = 34_000 * (guess["zhpf_read_us"] - guess["sync_read_us"]) / 1e6
    assert f"costs {engines:.2f} general processors" in section.words
    assert f"saves {saved_s:.2f} seconds" in section.words
    assert "zHyperLink saves" in Section("db2-zhyperlink-2019", engine_speed=0.1).words


def test_the_default_job_gets_the_chapters_own_prediction():
    quoted = Section("sas-zhpf").quoted
    assert quoted["job_zhpf_s"] == quoted["random_ours_s"]


def test_a_barred_option_gets_its_rule_and_a_doubt_comes_before_the_advice():
    words = Section("your-own-system", hyperswap=False, distance_km=100, commit_wait_ms=0.5).words
    assert "zHyperWrite is not eligible. zHyperWrite needs" in words
    assert words.index("left out") < words.index("The planner's advice")


def test_a_job_that_outruns_its_channel_gets_no_saving():
    section = Section("sas-zhpf", job_ios=10_000_000)
    assert "cannot describe this job" in section.words
    assert "job_zhpf_s" not in section.quoted
