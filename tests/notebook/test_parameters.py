import nbformat
import pytest

from ziolab.notebook import check_parameters
from ziolab.notebook.parameters import declared_parameters

CELL = """
stripes = 4  # volumes, where 1 = unstriped [1 to 16]
offset_us = -0.5  # a shift in µs [-1 to 1e3]
protocol = "zhpf"  # protocol [ccw, zhpf]
copies = 1  # copies [1, 2]
mirrored = True  # whether there is a mirror
folder = "a # b"  # your results
"""
COPY = 'open_page("db2-striping")'


@pytest.fixture
def declare(tmp_path):
    def declare(source, opening=""):
        cells = [
            nbformat.v4.new_code_cell(opening),
            nbformat.v4.new_code_cell(source, metadata={"tags": ["parameters"]}),
        ]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "study.ipynb")
        return declared_parameters(tmp_path / "study.ipynb")

    return declare


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("stripes", "16", 16),
        ("offset_us", "1e-3", 0.001),
        ("offset_us", "3", 3.0),
        ("protocol", "ccw", "ccw"),
        ("copies", "2", 2),
        ("mirrored", "False", False),
        ("folder", "12", "12"),
    ],
)
def test_a_value_takes_the_type_of_its_default(declare, name, text, value):
    parsed = declare(CELL)[name].parse(text)
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize(
    ("name", "text", "remedy"),
    [
        ("stripes", "0", "a whole number from 1 to 16"),
        ("stripes", "2.5", "a whole number"),
        ("stripes", "9" * 400, "a whole number"),
        ("offset_us", "nan", "a number from -1 to 1000"),
        ("protocol", "ficon", "one of ccw, zhpf"),
        ("mirrored", "maybe", "true or false"),
    ],
)
def test_an_impossible_value_is_refused_with_what_is_allowed(declare, name, text, remedy):
    with pytest.raises(ValueError, match=remedy):
        declare(CELL)[name].parse(text)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("pages = 2 * 8  # pages [1 to 128]", "name = literal"),
        ("pages = 1,000  # pages [1 to 2000]", "has a comma"),
        ("pages = None", "must be a number"),
        ("pages = 16  # pages [1 to 8]", "pages cannot be 16"),
    ],
)
def test_a_faulty_declaration_is_named(declare, source, cause):
    with pytest.raises(ValueError, match=cause):
        declare(source)


def test_alternatives_are_allowed_and_differ_from_the_default(declare):
    alternatives = {name: p.alternatives for name, p in declare(CELL).items()}
    assert alternatives["stripes"] == [8, 2, 16, 1]
    assert alternatives["protocol"] == ["ccw"]
    assert alternatives["mirrored"] == [False]
    assert alternatives["folder"] == []


def test_a_copy_without_its_comments_keeps_the_books_kinds_and_ranges(declare):
    declared = declare("stripes = 8.0\npages_per_commit = 100\nmine = 3", COPY)
    assert declared["pages_per_commit"].parse("2.5") == 2.5
    assert declared["stripes"].allowed == "a whole number from 2 to 16"
    assert declared["mine"].parse("-7") == -7


@pytest.mark.parametrize("line", ["stripes = 99", "stripes = 2.5", 'stripes = "many"'])
def test_a_copy_is_held_to_the_books_range(declare, line):
    with pytest.raises(ValueError, match=r"stripes cannot be .* from 2 to 16"):
        declare(line, COPY)


def test_the_kernel_uses_the_range_of_the_copy_that_it_runs(declare, tmp_path, monkeypatch):
    declare("stripes = 4  # volumes [2 to 32]", COPY)
    with pytest.raises(ValueError, match="from 2 to 16"):
        check_parameters("db2-striping", {"stripes": 32})
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "study.ipynb"))
    check_parameters("db2-striping", {"stripes": 32})
    with pytest.raises(ValueError, match="from 1 to 16"):
        check_parameters("mq-zhyperwrite", {"stripes": 32})


def test_values_from_papermill_take_the_type_of_their_defaults():
    values = {"hyperswap": "false", "distance_km": "1e1", "commits_per_s": 3000.0}
    check_parameters("your-own-system", values)
    assert repr(values) == "{'hyperswap': False, 'distance_km': 10.0, 'commits_per_s': 3000}"
