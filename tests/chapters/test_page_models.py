"""The model that a chapter shows is the one that it scores, and is the library's model too."""

import ast
import functools
import importlib
import math
import zlib
from dataclasses import replace
from itertools import product
from unittest import mock

import pytest
from bs4 import BeautifulSoup
from pages import collecting, quick_fit

from ziolab.chapters import compare_with_book
from ziolab.experiments import (
    db2_striping,
    db2_zhyperlink_2019,
    db2_zhyperlink_2021,
    mq_zhyperwrite,
    sas_zhpf,
)
from ziolab.experiments.timed_job import TimedJob
from ziolab.experiments.zhyperlink import ZHPF, ZHYPERLINK, ZHYPERLINK_IN_TURN
from ziolab.hardware import Link
from ziolab.inference import Prior
from ziolab.notebook.outputs import DIGEST_TEXT
from ziolab.notebook.parameters import find_notebook
from ziolab.paths import Path, Series, Stage
from ziolab.runner.findings import RECORDED_PAGES
from ziolab.runner.notebooks import read_notebook, tags
from ziolab.solvers import ClosedLoad, LogResult, LogWriter
from ziolab.studies.db2_striping.figures import contenders_figure
from ziolab.text import PlainError
from ziolab.validation import calibration, load_study, published
from ziolab.validation.at_a_distance import delay_priors, load_delay_figures
from ziolab.validation.models import PageModel
from ziolab.validation.splits import MODELLED

every_page = pytest.mark.parametrize("name", RECORDED_PAGES)
DRAWN_FROM_A_WRITE = ("picture(scored, write_to_one_log))", "picture(scored, log_write))")
LAYOUTS = (ZHPF, ZHYPERLINK, ZHYPERLINK_IN_TURN)
OWN_JOB = sas_zhpf.JobRun(
    job=sas_zhpf.Job("counted", "own", 2 * 8192, 50_000),
    protocol="ccw",
    block_bytes=27648,
    measured_s=40,
    measured_protocol="zhpf",
    measured_block_bytes=8192,
    link=Link(1600),
)
# Each kind of test that a page is given, with settings beyond the publication's too.
TESTS = {
    "sas-zhpf": [
        *(
            sas_zhpf.LoadRun(protocol=protocol, load=replace(load, block_bytes=size))
            for protocol, load, size in product(
                sas_zhpf.PROTOCOLS, sas_zhpf.LOAD_TESTS.values(), (4096, 27648)
            )
        ),
        *(
            sas_zhpf.JobRun(job=job, protocol=protocol, block_bytes=size, measured_s=99)
            for job, protocol, size in product(
                sas_zhpf.JOBS.values(), sas_zhpf.PROTOCOLS, (6144, 32760)
            )
        ),
        OWN_JOB,
    ],
    "db2-striping": [
        db2_striping.CommitTest(pages=n, stripes=m, copies=k, wait_us=300, waits_apart=apart)
        for n, m, k, apart in product((1, 16.5, 128), (1, 4, 16), (1, 2), (False, True))
    ],
    "mq-zhyperwrite": [
        *(
            mq_zhyperwrite.ChartTest(message_kib=kib, mirror=mirror, logs=logs, commits=2000)
            for kib, mirror, logs in product(
                (2, 128, 4096), mq_zhyperwrite.MIRRORS.values(), (1, 2)
            )
        ),
        *(
            mq_zhyperwrite.ChartTest(
                message_kib=2, mirror=mirror, distance_km=30, tasks=2, stripes=1
            )
            for mirror in mq_zhyperwrite.MIRRORS.values()
        ),
        mq_zhyperwrite.ChartTest(message_kib=128, is_archived=False, think_us=900),
    ],
    "db2-zhyperlink-2021": [
        db2_zhyperlink_2021.InsertTest(layout=layout, threads=threads, rows=rows)
        for layout, (threads, rows) in product(LAYOUTS, [(1, 1), (50, 10), (400, 100)])
    ],
    "db2-zhyperlink-2019": [
        db2_zhyperlink_2019.ReadTest(pool_gb=10, engine_speed=0.2, reads_per_s=5000),
        db2_zhyperlink_2019.ReadTest(pool_gb=70),
        *(db2_zhyperlink_2019.InsertTest(layout=layout) for layout in LAYOUTS),
        db2_zhyperlink_2019.InsertTest(layout=replace(ZHYPERLINK, sync_share=0.5), threads=2),
    ],
    "distance": list(
        {figure.test: None for figure in load_delay_figures() if figure.basis in MODELLED}
    )[::3],
}


def experiment(name):
    return importlib.import_module(f"ziolab.experiments.{name.replace('-', '_')}")


def cells_of(name):
    """The page's code cells as far as the one tagged `model`, and those after it."""
    cells = [cell for cell in read_notebook(find_notebook(name)).cells if cell.cell_type == "code"]
    (place,) = (n for n, cell in enumerate(cells) if "model" in tags(cell))
    return cells[: place + 1], cells[place + 1 :]


@functools.cache
def built(name):
    """The page's names, once it has defined its model."""
    namespace = {"__name__": "__main__"}
    with collecting(), quick_fit(name):
        for cell in cells_of(name)[0]:
            exec(cell.source, namespace)
    return namespace


@functools.cache
def value_sets(name):
    """The best values of a fit, and two of its draws, which bring the model's own error."""
    if name == "distance":
        medians = delay_priors().medians | {"site.layout.error": 0.2}
        return [medians | {"site.layout.draw": draw} for draw in range(3)]
    with quick_fit(name):
        fit = load_study(name).fit(calibration(name))
    return [fit.values, *fit.draws[:2]]


def page_figures(name, values):
    model = PageModel(built(name)["model"], experiment(name).plain_values)
    return [model(values, test) for test in TESTS[name]]


def visible_functions(name):
    cells = [cell for part in cells_of(name) for cell in part]
    unseen = {"remove-input", "remove-cell", "solution"}
    statements = (s for c in cells if not unseen & set(tags(c)) for s in ast.parse(c.source).body)
    return [each.name for each in statements if isinstance(each, ast.FunctionDef)]


@every_page
def test_building_the_model_ends_in_a_short_cell_that_defines_it(name):
    cells = read_notebook(find_notebook(name)).cells
    place = next(n for n, cell in enumerate(cells) if "model" in tags(cell))
    headings = [cell.source for cell in cells[:place] if "## Building the model" in cell.source]
    assert headings and cells[place + 1].source.startswith("## Model against measurement")
    assert tags(cells[place]) == ["model"] and len(cells[place].source.splitlines()) <= 20
    assert cells[place].source.startswith("def model(values, test):")


@every_page
def test_as_shipped_the_pages_model_gives_the_librarys_numbers(name):
    for values in value_sets(name):
        for test, ours in zip(TESTS[name], page_figures(name, values), strict=True):
            theirs = experiment(name).library_model(values, test)
            assert ours == pytest.approx(theirs, rel=1e-5, abs=1e-12), str(test)


def test_a_readers_job_gets_the_time_that_the_library_gives_it():
    values = value_sets("sas-zhpf")[0]
    job = TimedJob(
        ios=50_000,
        elapsed_s=40,
        blocks_per_io=2,
        block_bytes=8192,
        protocol="zhpf",
        link=Link(1600),
    )
    ours = page_figures("sas-zhpf", values)[-1]["elapsed_s"]
    assert ours == pytest.approx(job.changed_elapsed_s(values, "ccw", 27648))


def altered(thing):
    """What a function might return after an edit."""
    match thing:
        case dict():
            return {key: altered(each) for key, each in thing.items()}
        case list() | tuple():
            return [altered(each) for each in thing]
        case LogWriter():
            return replace(thing, overhead_us=thing.overhead_us + 50)
        case ClosedLoad():
            return replace(thing, threads=thing.threads + 1)
        case LogResult():
            return replace(thing, commit_wait_us=1.2 * thing.commit_wait_us)
    return Series((thing, Stage("edit", "edit", 200))) if isinstance(thing, Path) else 1.2 * thing


@every_page
def test_an_edit_to_any_visible_function_moves_the_results_unless_it_is_a_pencil_check(name):
    namespace, values = built(name), value_sets(name)[0]
    usual, functions = page_figures(name, values), visible_functions(name)
    assert len(set(functions)) == len(functions) > 3
    for function in functions:
        if function.startswith("pencil_"):
            edit = mock.Mock(side_effect=AssertionError("the model uses a pencil check"))
        else:

            def edit(*arguments, original=namespace[function], **keywords):
                return altered(original(*arguments, **keywords))

        with mock.patch.dict(namespace, {function: edit}):
            has_moved = page_figures(name, values) != usual
        assert has_moved != function.startswith("pencil_"), function


def later_outputs(name, model):
    """Run the page below its model, and return what each cell draws, tabulates or records."""
    namespace, shown = built(name) | {"model": model}, {}
    with quick_fit(name):
        for cell in cells_of(name)[1]:
            # The solutions fit other models, and the stored searches are the book's own.
            if (
                "solution" in tags(cell)
                or "five_starts" in cell.source
                or "best_search" in cell.source
            ):
                continue
            with collecting() as outputs:
                exec(cell.source, namespace)
            for number, output in enumerate(outputs):
                if "image/png" in output["data"]:
                    shown[cell.source, number] = output["data"][DIGEST_TEXT]
    return shown, namespace["scored"].results.scorecard["ours"].dropna().tolist()


@every_page
def test_every_later_figure_and_the_scorecard_follow_an_edited_model(name):
    model = built(name)["model"]

    def edited(values, test):
        """Each figure of each test moves by its own factor, so no fit or ratio can undo it."""
        factor = {key: 1 + zlib.crc32(f"{test} {key}".encode()) % 100 / 400 for key in test.outputs}
        return {
            key: model_figure * factor[key] for key, model_figure in model(values, test).items()
        }

    (usual, usual_rows), (shown, rows) = later_outputs(name, model), later_outputs(name, edited)
    assert len(usual) >= 3 and rows != usual_rows
    unmoved = [source for source, number in usual if shown[source, number] == usual[source, number]]
    # A picture of a write's stages comes from the function that builds the write, not from `model`.
    assert [source for source in unmoved if not source.endswith(DRAWN_FROM_A_WRITE)] == []
    assert any("compare_with_book" in source for source, _ in shown)


PAPER = published("db2-striping")
LARGE = "db2-striping.quiet.large-commit.time-reduction"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda found, values: 1 / 0, "failed on {}: ZeroDivisionError"),
        (lambda found, values: values["extra_us"], "failed on {}: KeyError.*needs a prior"),
        (lambda found, values: found | {"write_us": math.nan}, "gave nan as write_us for {}"),
        (lambda found, values: found | {"write_us": "12"}, "gave 12 as write_us for {}"),
        (lambda found, values: found | {"commit_us": -1}, "gave -1 as commit_us for {}"),
        (lambda found, values: {"write_us": 1}, "left out commit_us for {}"),
        (lambda found, values: None, "returned a NoneType for {}"),
        (lambda found, values: PAPER[LARGE], "failed on {}: .*may not read the published"),
        (lambda found, values: PAPER.get(LARGE), "failed on {}: .*may not read the published"),
        (lambda found, values: published("sas-zhpf"), "failed on {}: .*may not read the published"),
    ],
)
def test_a_faulty_model_gets_one_message_that_names_the_test(answer, message):
    def faulty(values, test):
        found = built("db2-striping")["model"](values, test)
        return answer(found, values) if test.pages == 128 else found

    named = message.format("the test of 128-page commits on one volume, on quiet disks")
    with pytest.raises(PlainError, match=named) as raised:
        load_study("db2-striping").score(faulty)
    assert raised.value._render_traceback_() == [str(raised.value)]


def test_an_added_parameter_is_fitted_if_the_data_settle_it_and_else_keeps_its_prior():
    def slower_answers(values, test):
        found = built("sas-zhpf")["model"](values, test)
        if test.kind == "load":
            found["response_us"] *= 0.5 * values["undo"]
        return found

    priors = [Prior(name="undo", value=1, factor=5), Prior(name="idle_us", value=20, factor=2)]
    fit = load_study("sas-zhpf").score(slower_answers, priors).fit
    assert fit.values["undo"] == pytest.approx(2, rel=0.1)
    assert fit.values["idle_us"] == pytest.approx(20, rel=0.001)
    drawn = [draw["idle_us"] for draw in fit.draws]
    assert 7 < min(drawn) < 15 and 27 < max(drawn) < 60


def test_an_added_parameter_that_stands_in_for_a_cost_is_fitted_with_it():
    def with_extra(values, test):
        costs = {name: values[name] + values["extra_us"] for name in ("ccw_io_us", "zhpf_io_us")}
        return built("sas-zhpf")["model"](values | costs, test)

    study = load_study("sas-zhpf")
    books = study.score(built("sas-zhpf")["model"])
    whole_us = books.fit.values["zhpf_io_us"]
    scored = study.score(with_extra, [Prior(name="extra_us", value=20, factor=5)])
    assert scored.results.counts() == books.results.counts()
    assert scored.fit.values["extra_us"] == pytest.approx(whole_us, rel=0.05)
    draws = study.score(with_extra, [Prior(name="extra_us", value=10, factor=5)]).fit.draws
    assert min(draw["extra_us"] for draw in draws) < whole_us / 2


def test_a_prior_with_no_range_and_a_misspelt_value_are_refused():
    study = load_study("db2-striping")
    with pytest.raises(PlainError, match="extra_us has no range"):
        study.guesses([Prior(name="extra_us", value=20)])
    with pytest.raises(PlainError, match="no value called stirpe_us"):
        study.score(built("db2-striping")["model"]).best(None, stirpe_us=1)


@every_page
def test_a_parameter_of_the_books_cannot_be_added_again(name):
    study = importlib.import_module(f"ziolab.studies.{name.replace('-', '_')}")
    taken = next(iter(study.guesses()))
    with pytest.raises(PlainError, match=f"cannot be called '{taken}'"):
        study.guesses([Prior(name=taken, value=1, factor=2)])


def test_an_edited_model_is_shown_beside_the_books_and_the_shipped_one_is_not():
    model = built("db2-striping")["model"]

    def compared(model):
        with collecting() as outputs:
            compare_with_book(load_study("db2-striping").score(model), contenders_figure)
        data = [output["data"] for output in outputs]
        text = " ".join(each.get("text/html", each.get("text/markdown", "")) for each in data)
        return BeautifulSoup(text, "html.parser").get_text(" "), sum("image/png" in d for d in data)

    text, figures = compared(model)
    assert "nothing to compare" in text and not figures
    text, figures = compared(lambda v, test: model(v, replace(test, waits_apart=test.wait_us > 0)))
    assert "On the held-out figures, your model is further off" in text and figures == 1
    assert "verdicts changed" in text and "disagrees agrees" in text
