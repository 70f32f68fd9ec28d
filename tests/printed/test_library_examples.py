"""The labs and the examples use only what the library's pages list."""

import ast
import doctest
import inspect
import itertools
import re
import sys

import pytest
from printed import blocks, library_pages, listed_modules

from ziolab.resources import project_root
from ziolab.runner.notebooks import read_notebook

PAGE = (project_root() / "book/reference/api.md").read_text(encoding="utf-8")
MODULES = [module for page in library_pages() for module in listed_modules(page)]
LABS = sorted(project_root().glob("book/labs/*.ipynb"))
NAMES = [
    f"{module}.{name}"
    for module in MODULES
    for name in __import__(module, fromlist=["__all__"]).__all__
]


def examples():
    for name in NAMES:
        module, _, attribute = name.rpartition(".")
        value = getattr(sys.modules[module], attribute)
        if inspect.isclass(value) or inspect.isfunction(value):
            found = doctest.DocTestFinder().find(value, name, globs={})
            yield from (test for test in found if test.examples and "ziolab" in value.__module__)


def undocumented(code):
    imports = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.ImportFrom))
    used = {f"{node.module}.{alias.name}" for node in imports for alias in node.names}
    return sorted(name for name in used - {*NAMES, *MODULES} if name.startswith("ziolab"))


@pytest.mark.parametrize("path", LABS, ids=lambda path: path.stem)
def test_a_lab_imports_only_documented_names(path):
    """Students keep their copies, which must run on a later version."""
    cells = read_notebook(path).cells
    assert undocumented("\n".join(cell.source for cell in cells if cell.cell_type == "code")) == []


def test_the_guide_leads_with_the_names_that_the_readme_and_the_recipes_import():
    leading = set(re.findall(r"~(ziolab[\w.]+)", PAGE.partition("## Recipe 1")[0]))
    readme = (project_root() / "README.md").read_text(encoding="utf-8")
    imports = re.findall(r"^from (ziolab\S+) import (.*)", readme + PAGE, re.MULTILINE)
    used = {f"{module}.{name}" for module, names in imports for name in names.split(", ")}
    assert used <= leading <= set(NAMES) and len(leading) < 60


RECIPES = [
    (code, output)
    for (language, code), (_, output) in itertools.pairwise(blocks(PAGE))
    if language == "python"
]


@pytest.mark.parametrize("number", range(3))
def test_a_recipe_prints_what_the_page_shows(number, capsys):
    code, output = RECIPES[number]
    assert undocumented(code) == []
    exec(code, {})
    assert capsys.readouterr().out == output


@pytest.mark.parametrize("example", list(examples()), ids=lambda test: test.name)
def test_an_example_runs_with_nothing_imported_beforehand(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert undocumented("".join(line.source for line in example.examples)) == []
    assert doctest.DocTestRunner().run(example).failed == 0
