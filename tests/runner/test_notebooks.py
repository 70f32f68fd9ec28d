"""What every committed notebook must have."""

import itertools
import re
import symtable

import pytest
from printed import MYST, broken_links, prose

from ziolab.notebook.parameters import book_notebooks, declared_parameters, find_notebook
from ziolab.resources import project_root
from ziolab.runner.filling import CAPTION, missing_from_text, stale_text
from ziolab.runner.notebooks import read_notebook, tags
from ziolab.runner.pages import alt_text, without_bookkeeping
from ziolab.runner.starter import copy_starter, starter_files
from ziolab.validation import STUDY_IDS
from ziolab.website.building import toc_pages

HANDOUTS = sorted(project_root().glob("book/labs/student/*.ipynb"))
every_notebook = pytest.mark.parametrize("path", book_notebooks(), ids=lambda path: path.stem)
every_study = pytest.mark.parametrize("study", STUDY_IDS)


@every_notebook
def test_every_cell_has_been_run_in_order(path):
    # nbval passes a cell that has no execution count without comparing anything.
    cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))


@every_notebook
def test_no_cell_is_excused_from_nbval(path):
    for cell in read_notebook(path).cells:
        assert "NBVAL_" not in cell.source
        assert not [tag for tag in tags(cell) if tag.startswith(("nbval", "raises"))]


@every_notebook
def test_every_figure_has_alt_text_and_a_caption_below_it(path):
    for cell, below in itertools.pairwise(read_notebook(path).cells):
        if any("image/png" in output.get("data", {}) for output in cell.get("outputs", [])):
            assert alt_text(cell) and CAPTION.match(below.source), cell.source


@every_notebook
def test_the_text_has_the_numbers_of_the_stored_outputs(path):
    notebook = read_notebook(path)
    assert stale_text(notebook) + missing_from_text(notebook) == [], "run `make refresh`"


@pytest.mark.parametrize("path", [*book_notebooks(), *HANDOUTS], ids=lambda path: path.stem)
def test_the_text_is_plain_markdown(path):
    assert MYST.findall(prose(path)) == []


@every_notebook
def test_a_changed_model_cannot_raise_an_assertion_error(path):
    for cell in read_notebook(path).cells:
        if cell.cell_type == "code":
            assert not re.search(r"^\s*assert\b", cell.source, re.MULTILINE), "use soft_assert"


@every_notebook
def test_jupyter_folds_the_bookkeeping_and_exactly_the_solutions(path):
    cells = read_notebook(path).cells
    for above, cell in itertools.pairwise(cells):
        if "solution" in tags(cell) and "solution" not in tags(above):
            assert "exercise" in tags(above) and cell.metadata.get("jp-MarkdownHeadingCollapsed")
        if "solution" in tags(above) and not {"solution", "remove-cell"} & set(tags(cell)):
            assert re.match("#{2,3} ", cell.source), "Jupyter would fold this with the solution"
        if cell.cell_type == "code" and re.search(r"\bquote(_all)?\(", cell.source):
            assert cell.metadata.get("jupyter", {}).get("source_hidden"), cell.source


@every_study
def test_a_study_has_short_layout_and_solutions_that_check_their_answers(study):
    code = [c for c in read_notebook(find_notebook(study)).cells if c.cell_type == "code"]
    assert sum("solution" in tags(cell) and "soft_assert(" in cell.source for cell in code) >= 3
    for cell in code:
        if re.search(r"\bshow\w*\(", cell.source):
            assert len(cell.source.splitlines()) <= 20, cell.source


@every_study
def test_a_study_has_the_headings_of_the_guides_outline_in_order(study):
    guide = prose(project_root() / "book/reference/writing-a-chapter.md")
    table = guide.split("| Heading |")[1].split("\n\n")[0]
    outline = re.findall(r"^\| (.+?) \|", table, re.MULTILINE)
    assert re.findall(r"^## (.+)", prose(find_notebook(study)), re.MULTILINE) == outline


@every_notebook
def test_a_folded_box_has_a_title_and_jupyter_folds_nothing_more_with_it(path):
    is_collapsed = False
    for above, cell in itertools.pairwise(read_notebook(path).cells):
        has_heading = cell.cell_type == "markdown" and re.search("(?m)^#{2,4} ", cell.source)
        if "folded" in tags(cell):
            assert {"fold", "folded"} & set(tags(above)) and not has_heading, cell.source
        elif "remove-cell" not in tags(cell):
            assert "fold" not in tags(above), "the box is empty"
            starts_section = re.match(r"(<a id.*</a>\s*)?#{2,3} ", cell.source)
            assert starts_section or not is_collapsed, cell.source
            is_collapsed = "fold" in tags(cell) and cell.metadata.get("jp-MarkdownHeadingCollapsed")


@every_study
def test_a_studys_main_path_has_a_quarter_of_an_hour_of_prose(study):
    cells = read_notebook(find_notebook(study)).cells
    above = itertools.takewhile(lambda cell: not cell.source.startswith("## Your own"), cells)
    shown = (c.source for c in above if c.cell_type == "markdown" and "folded" not in tags(c))
    words = re.sub(r"<[^>]+>|\$\$.*?\$\$", "", " ".join(shown), flags=re.DOTALL).split()
    assert len(words) <= 15 * 200


@every_study
def test_a_study_numbers_its_equations_from_one(study):
    text = prose(find_notebook(study))
    equations = re.findall(r"\$\$(.*?)\$\$", text, re.DOTALL)
    numbers = [re.findall(r"\\tag\{(.*?)\}", equation) for equation in equations]
    assert numbers and numbers == [[str(n)] for n in range(1, len(equations) + 1)]
    assert all([n] in numbers for n in re.findall(r"[Ee]quations?\s\((\d+)\)", text))


def code_cells(study):
    """The source of each code cell, and whether a reader of the site can see it."""
    return [
        (cell.source, not {"remove-input", "remove-cell"} & set(tags(cell)))
        for cell in read_notebook(find_notebook(study)).cells
        if cell.cell_type == "code"
    ]


@every_study
def test_no_visible_cell_but_the_imports_passes_twenty_lines(study):
    _imports, *cells = code_cells(study)
    assert [code for code, is_visible in cells if is_visible and code.count("\n") >= 20] == []


def global_names(table):
    """The global names that some code sets, and those that it reads."""
    symbols = [symbol for symbol in table.get_symbols() if symbol.is_global()]
    sets = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    reads = {each.get_name() for each in symbols if each.is_referenced()}
    return sets, reads.union(*(global_names(child)[1] for child in table.get_children()))


@every_notebook
def test_no_visible_cell_uses_a_name_that_only_a_hidden_one_defines(path):
    seen, hidden = set(), set()
    for source, is_visible in code_cells(path.stem):
        code = without_bookkeeping(source) if is_visible else source
        sets, reads = global_names(symtable.symtable(code, path.stem, "exec"))
        (seen if is_visible else hidden).update(sets)
        if is_visible:
            assert reads & (hidden - seen) == set(), code


@every_notebook
def test_every_parameter_has_a_meaning_and_every_number_a_range(path):
    for parameter in declared_parameters(path).values():
        is_number = type(parameter.default) in (int, float)
        assert parameter.meaning and (parameter.bounds or parameter.choices or not is_number)


@pytest.mark.parametrize("where", ["the project", "a reader's copy"])
def test_every_link_leads_to_a_file_and_an_anchor_that_jupyter_knows(where, tmp_path):
    root = project_root()
    if where != "the project":
        copy_starter(root := tmp_path, starter_files())
    pages = [*root.glob("studies/*.ipynb"), *root.glob("book/**/*.ipynb")]
    assert len(pages) > len(STUDY_IDS)
    assert [link for page in pages for link in broken_links(page)] == []


def test_every_page_is_in_the_table_of_contents():
    root = project_root()
    files = [*root.glob("studies/*"), *root.glob("book/*"), *root.glob("book/reference/*")]
    assert {path for path in files if path.suffix in (".ipynb", ".md")} <= set(toc_pages())


def test_no_two_notebooks_share_a_name():
    names = [path.stem for path in book_notebooks()]
    assert len(names) == len(set(names))
