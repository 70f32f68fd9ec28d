"""What autodoc leaves out of the library's page, and what it should."""

import inspect
from types import ModuleType

from sphinx.application import Sphinx

_LONGEST_VALUE = 60


def skip_member(
    app: Sphinx, scope: str, name: str, member: object, skip: bool, options: object
) -> bool:
    """A class's signature already lists its fields, and `list_constants` does a module's."""
    if scope == "class":
        return skip or not (callable(member) or isinstance(member, property))
    return skip or _is_constant(member)


def list_constants(
    app: Sphinx, scope: str, name: str, module: object, options: object, lines: list[str]
) -> None:
    """Autodoc finds a constant only in the file that defines it, and only below a comment."""
    if not isinstance(module, ModuleType):
        return
    for constant in module.__all__:
        if _is_constant(value := getattr(module, constant)):
            lines += ["", f".. py:data:: {constant}"]
            if len(repr(value)) <= _LONGEST_VALUE:
                lines.append(f"   :value: {value!r}")
    lines.append("")


def _is_constant(value: object) -> bool:
    return not (inspect.isclass(value) or inspect.isroutine(value))
