"""A notebook's parameters, read from its `parameters` cell without starting a kernel.

Each line gives a literal default, a meaning and what is allowed, where the reader sees them::

    stripes = 4  # volumes that the log is spread over [1 to 16]
    protocol = "zhpf"  # how the channel talks to the disk [ccw, zhpf]

A flag needs no brackets, and neither does free text such as a path. In a reader's own copy the
comment may be left out: the range is then the book's, or there is none.
"""

import ast
import difflib
import json
import math
import os
import re
from collections.abc import Iterable, MutableMapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ziolab.notebook.outputs import publish_hidden
from ziolab.resources import project_root
from ziolab.text import PlainError

Value = bool | int | float | str
_COMMENT = re.compile(r"\s*#\s*(?P<meaning>.*?)\s*(?:\[(?P<allowed>[^\[\]]+)\])?\s*")
_PAGE = re.compile(r"""\bopen_page\(\s*["']([\w-]+)["']""")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class NotebookParameter:
    name: str
    default: Value
    meaning: str
    bounds: tuple[float, float] | None = None
    choices: tuple[Value, ...] = ()

    @property
    def allowed(self) -> str:
        """What may be given, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        if isinstance(self.default, str):
            return "any text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        if self.bounds:
            return f"{kind} from {self.bounds[0]:.12g} to {self.bounds[1]:.12g}"
        return kind

    @property
    def alternatives(self) -> list[Value]:
        """Allowed values other than the default, the most ordinary first."""
        default = self.default
        candidates: tuple[Value, ...] = self.choices
        if isinstance(default, bool):
            candidates = (not default,)
        elif self.bounds and not isinstance(default, str):
            low, high = self.bounds
            numbers = (2 * default, default / 2, low + (high - low) / 10, high, low)
            candidates = tuple(type(default)(number) for number in numbers)
        return [v for v in dict.fromkeys(candidates) if v != default and self.accepts(v)]

    def parse(self, text: str) -> Value:
        """Convert `text` to the default's type. papermill would pass "false" on as a string."""
        try:
            value = _convert(text, type(self.default))
        except (KeyError, ValueError):
            value = None
        if value is None or not self.accepts(value):
            raise ValueError(f"{self.name} cannot be {text!r}: give {self.allowed}")
        return value

    def accepts(self, value: Value) -> bool:
        if isinstance(value, float) and not math.isfinite(value):
            return False
        if self.bounds:
            return not isinstance(value, str) and self.bounds[0] <= value <= self.bounds[1]
        return not self.choices or value in self.choices


def declared_parameters(path: Path) -> dict[str, NotebookParameter]:
    """The parameters of the notebook at `path`, by name. Each default lies within its range."""
    declared = _declarations(path)
    for name, parameter in declared.items():
        if not parameter.accepts(parameter.default):
            raise ValueError(
                f"{path.name}, parameters cell: {name} cannot be {parameter.default!r}: "
                f"give {parameter.allowed}"
            )
    return declared


def check_parameters(notebook: str, namespace: MutableMapping[str, Any]) -> None:
    """Refuse a parameter that is out of its range, and give each one the type of its default.

    Call it below the parameters cell, as ``check_parameters("db2-striping", globals())``.
    Jupyter and papermill check nothing, and papermill passes "false" on as text.
    """
    try:
        declared = _declarations(running_notebook(notebook))
    except ValueError:  # The saved copy may be half edited. Its ranges then give way to the book's.
        if notebook not in (path.stem for path in book_notebooks()):
            raise
        declared = _declarations(find_notebook(notebook))
    for name in (name for name in declared if name in namespace):
        value = namespace[name]
        is_whole = isinstance(value, float) and value.is_integer()
        namespace[name] = declared[name].parse(f"{value:.0f}" if is_whole else str(value))
    values = {name: namespace[name] for name in declared if name in namespace}
    publish_hidden("record.parameters", f"{len(values)} checked", ziolab={"parameters": values})


def running_notebook(name: str) -> Path:
    """Return the path of the notebook that this kernel runs, or else of the book's own copy.

    A study of the reader's own has no such copy, and is looked for in the current folder.
    """
    paths = [Path(os.environ.get("JPY_SESSION_NAME", ""))]  # Jupyter sets it, and so do we.
    in_book = [path for path in book_notebooks() if path.stem == name]
    for path in (*paths, *in_book, Path(f"{name}.ipynb"), *sorted(Path().glob("*.ipynb"))):
        with suppress(OSError, ValueError, KeyError):
            if path in in_book or _page_name(json.loads(path.read_bytes())["cells"]) == name:
                return path
    raise PlainError(
        f"Neither the book nor {Path.cwd()} has a notebook that opens the page {name!r}. Run the "
        "notebook in its own folder, which papermill's option --cwd does."
    )


def book_notebooks() -> list[Path]:
    """Every notebook that the book runs: the studies first, and no student copies."""
    root = project_root()
    folders = ("studies", "book", "book/reference", "book/labs")
    return [path for folder in folders for path in sorted((root / folder).glob("*.ipynb"))]


def find_notebook(name: str) -> Path:
    """The book's notebook called `name`, such as "db2-striping"."""
    paths = {path.stem: path for path in book_notebooks()}
    if name not in paths:
        raise ValueError(f"there is no notebook {name!r}: {suggestion(name, paths)}")
    return paths[name]


def suggestion(name: str, known: Iterable[str]) -> str:
    """Suggest the nearest known name to a mistyped one, and list the choices.

    >>> suggestion("stripe", ["pages", "stripes"])
    'did you mean stripes? Choose from pages, stripes'
    """
    names = list(known)
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    opening = f"did you mean {nearest[0]}? Choose" if nearest else "choose"
    return f"{opening} from {', '.join(names)}"


def _page_name(cells: list[Any]) -> str:
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    opening = _PAGE.search(code)
    return opening[1] if opening else ""


def _declarations(path: Path) -> dict[str, NotebookParameter]:
    cells = json.loads(path.read_bytes())["cells"]
    source = "\n".join(
        "".join(cell["source"])
        for cell in cells
        if "parameters" in cell["metadata"].get("tags", ())
    )
    # papermill's own `inspect_notebook` drops any line that has a second "=".
    lines = source.encode().splitlines()
    try:
        declared = [_declaration(statement, lines) for statement in ast.parse(source).body]
    except (SyntaxError, ValueError) as error:
        raise ValueError(f"{path.name}, parameters cell: {error}") from None
    page = _page_name(cells)
    original = next((each for each in book_notebooks() if each.stem == page), path)
    in_book = {} if original.samefile(path) else _declarations(original)
    return {p.name: _like_the_books(p, in_book.get(p.name, p)) for p in declared}


def _like_the_books(own: NotebookParameter, original: NotebookParameter) -> NotebookParameter:
    """Give a reader's parameter the type, and if it has none the range, of the book's version.

    A reader who replaces 10.0 with 100, or deletes the comment, still means the same kind of value.
    """
    if type(own.default) is not type(original.default):
        with suppress(KeyError, ValueError):
            text = str(own.default).removesuffix(".0")
            own = replace(own, default=_convert(text, type(original.default)))
    if type(own.default) is not type(original.default):
        raise ValueError(f"{own.name} cannot be {own.default!r}: give {original.allowed}")
    return own if own.bounds or own.choices else replace(original, default=own.default)


def _declaration(statement: ast.stmt, lines: list[bytes]) -> NotebookParameter:
    match statement:
        # A derived value would keep its default when papermill overrides what it came from.
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant() | ast.UnaryOp() as node):
            default = ast.literal_eval(node)
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Tuple()):
            raise ValueError(f"{name} has a comma: write a number as 40000 or 2.5")
        case _:
            raise ValueError(f"line {statement.lineno} must be `name = literal`, as in `pages = 8`")
    if not isinstance(default, Value):
        raise ValueError(f"{name} must be a number, True or False, or text in quotation marks")
    comment = _COMMENT.fullmatch(lines[statement.lineno - 1][statement.end_col_offset :].decode())
    meaning, allowed = (comment["meaning"], comment["allowed"] or "") if comment else ("", "")
    kind = type(default)
    if kind is not str and " to " in allowed:
        low, high = allowed.split(" to ")
        return NotebookParameter(name, default, meaning, bounds=(float(low), float(high)))
    if "," in allowed and kind is not bool:
        choices = tuple(_convert(choice.strip(), kind) for choice in allowed.split(","))
        return NotebookParameter(name, default, meaning, choices=choices)
    return NotebookParameter(name, default, meaning)


def _convert(text: str, kind: type[Value]) -> Value:
    return _FLAGS[text.lower()] if kind is bool else kind(text)
