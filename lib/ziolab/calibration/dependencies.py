"""Find the library's code that a function can reach, so that a stored result can hash just that.

The unit is a definition at the top of a module: a function, a class or a constant. A definition
depends on every other whose name it mentions. Which file holds it makes no difference.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

#: The module that holds a definition, and its name there. A whole module has an empty name.
Place = tuple[str, str]
Function = Callable[..., object]

_SOURCES = Path(__file__).parents[2]


def code_behind(roots: Sequence[Function], stops: Collection[Function]) -> dict[Place, list[str]]:
    """Return the tokens of each definition that the `roots` reach without passing the `stops`."""
    library, ends = _Library(), set(map(_place_of, stops))
    reached = list(map(_place_of, roots))
    found: dict[Place, list[str]] = {}
    for place in reached:  # The list grows as the search goes on.
        statements = library.statements(place)
        found[place] = list(_words(statements))
        for other in library.mentioned(place[0], statements):
            if not library.holds(other[0]) or other in ends:
                found[place].append(".".join(other))
                continue
            if other not in reached:
                reached.append(other)
            # Two modules may use one name for two things, so say which of them is meant.
            found[place].append(str(reached.index(other)))
    return found


def _place_of(function: Function) -> Place:
    return function.__module__, function.__name__


class _Module:
    """One file's definitions and imports. `others` holds what it does besides, when imported."""

    def __init__(self, source: bytes) -> None:
        tree = ast.parse(source)
        self.definitions: dict[str, list[ast.stmt]] = defaultdict(list)
        self.others: list[ast.stmt] = []
        for statement in tree.body:
            names = _defined_by(statement)
            for name in names:
                self.definitions[name].append(statement)
            if not (names or isinstance(statement, ast.Import | ast.ImportFrom)):
                self.others.append(statement)
        self.imports: dict[str, Place] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom):
                self.imports |= {a.asname or a.name: (str(node.module), a.name) for a in node.names}
            elif isinstance(node, ast.Import):
                self.imports |= {a.asname or a.name: (a.name, "") for a in node.names}


_parsed = cache(_Module)


def _defined_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.AnnAssign(ast.Name(name)):
            return [name]
        case ast.Assign([ast.Name() | ast.Tuple() as target]):
            return [node.id for node in ast.walk(target) if isinstance(node, ast.Name)]
    return []


class _Library:
    """The library's source files, each of which is read when it is first needed."""

    def __init__(self) -> None:
        self._paths = {
            ".".join(path.relative_to(_SOURCES).with_suffix("").parts).removesuffix(
                ".__init__"
            ): path
            for path in _SOURCES.glob("ziolab/**/*.py")
        }
        self._modules: dict[str, _Module] = {}

    def holds(self, module: str) -> bool:
        return module in self._paths

    def statements(self, place: Place) -> list[ast.stmt]:
        module = self._module(place[0])
        return [*module.definitions[place[1]], *module.others]

    def mentioned(self, module: str, node: object) -> Iterator[Place]:
        """Yield what the names in some code of this module refer to."""
        match node:
            case list():
                for member in node:
                    yield from self.mentioned(module, member)
            case ast.Attribute(ast.Name(name), attribute) if inner := self._alias(module, name):
                yield from self._meanings(inner, attribute)
            case ast.Name(name):
                yield from self._meanings(module, name)
            case ast.AST():
                yield from self.mentioned(module, list(ast.iter_child_nodes(node)))

    def _alias(self, module: str, name: str) -> str | None:
        """Return the library's module for which a name stands, if it stands for one."""
        imported = ".".join(filter(None, self._module(module).imports.get(name, ())))
        return imported if self.holds(imported) else None

    def _meanings(self, module: str, name: str) -> Iterator[Place]:
        source = self._module(module)
        if name in source.definitions:
            yield module, name
        elif inner := self._alias(module, name):  # A module that is passed on may be used in full.
            yield from ((inner, each) for each in self._module(inner).definitions)
        elif origin := source.imports.get(name):
            yield from self._meanings(*origin) if self.holds(origin[0]) else [origin]

    def _module(self, name: str) -> _Module:
        if name not in self._modules:
            self._modules[name] = _parsed(self._paths[name].read_bytes())
        return self._modules[name]


def _words(node: object) -> Iterator[str]:
    """Reduce code to its tokens, without its layout, comments, docstrings or error messages."""
    # `ast.dump` would do, but that it differs between versions of Python.
    if isinstance(node, list):
        for member in node:
            yield from _words(member)
    elif isinstance(node, ast.Raise):
        yield "raise"
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    elif isinstance(node, ast.Constant):
        yield from [repr(node.value)] * (node.value != "")
    elif isinstance(node, ast.AST):
        yield type(node).__name__
        for _, member in ast.iter_fields(node):
            yield from _words(member)
    elif node is not None:
        yield str(node)
