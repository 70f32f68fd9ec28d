"""Adjust what Sphinx's autodoc writes on the pages that describe the library."""

import inspect
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from types import ModuleType
from typing import Any, get_origin

import numpy as np
from docutils import nodes
from numpy.typing import ArrayLike, NDArray
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.typing import stringify_annotation

from ziolab.paths import Path

_LONGEST_VALUE = 70
_LABEL = re.compile(r"^(Formula|Assumes|Source):", re.MULTILINE)
_ANNOTATED = re.compile(r"~typing\.Annotated\[([^\[\]]+?), [^\[\]]*\]")
_MODULE_PREFIX = re.compile(r"~(?:[a-z_]+\.)+")
# Autodoc spells an alias out in full, and these would then fill several lines.
_SHORT_NAMES: dict[Any, str] = {
    Path: "~ziolab.paths.Path",
    ArrayLike: "~numpy.typing.ArrayLike",
    NDArray[np.float64]: "~numpy.ndarray",
}


def document_library(app: Sphinx) -> None:
    """Register the hooks that the library's pages need."""
    app.connect("autodoc-skip-member", _skip_member)
    app.connect("autodoc-process-signature", _shorten_signature)
    app.connect("autodoc-process-docstring", _set_labels_apart)
    app.connect("autodoc-process-docstring", _list_constants)
    app.connect("missing-reference", _link_alias)


def _skip_member(
    app: Sphinx, scope: str, name: str, member: object, skip: bool, options: object
) -> bool:
    """Leave out fields and constants, which a signature or `_list_constants` already shows."""
    if scope == "class":
        return skip or not (callable(member) or isinstance(member, property | cached_property))
    return skip or _is_constant(member)


def _shorten_signature(
    app: Sphinx,
    scope: str,
    name: str,
    member: object,
    options: object,
    arguments: str | None,
    result: str | None,
) -> tuple[str | None, str | None]:
    # Sphinx links no type in a signature that holds "<factory>", since that is not Python.
    arguments = arguments and _shortened(arguments).replace("<factory>", "...")
    return arguments, result and _shortened(result)


def _shortened(annotations: str) -> str:
    for alias, name in _SHORT_NAMES.items():
        annotations = annotations.replace(stringify_annotation(alias, "smart"), name)
    return _ANNOTATED.sub(r"\1", annotations)


def _link_alias(
    app: Sphinx, env: BuildEnvironment, node: pending_xref, text: nodes.Element
) -> nodes.Element | None:
    """Link a type alias in a signature, where Sphinx looks only for classes."""
    if not node["reftarget"].startswith("ziolab."):
        return None
    resolve = env.get_domain("py").resolve_xref
    return resolve(env, node["refdoc"], app.builder, "obj", node["reftarget"], node, text)


def _set_labels_apart(
    app: Sphinx, scope: str, name: str, member: object, options: object, lines: list[str]
) -> None:
    """Start a paragraph at each line that begins "Formula:", "Assumes:" or "Source:"."""
    lines[:] = _LABEL.sub(r"\n**\1:**", "\n".join(lines)).split("\n")


def _list_constants(
    app: Sphinx, scope: str, name: str, module: object, options: object, lines: list[str]
) -> None:
    """Add a module's constants and type aliases, which autodoc misses if they are imported."""
    if not isinstance(module, ModuleType):
        return
    for constant in module.__all__:
        if _is_constant(value := getattr(module, constant)):
            lines += ["", f".. py:data:: {constant}", f"   {_type_or_value(value)}", ""]
            lines += [f"   {line}" for line in _description(module, constant)]
    lines.append("")


def _type_or_value(value: Any) -> str:
    if get_origin(value):
        written = stringify_annotation(value, "smart")
        return (
            f":value: {_MODULE_PREFIX.sub('', written if value is Path else _shortened(written))}"
        )
    if len(repr(value)) <= _LONGEST_VALUE:
        return f":value: {value!r}"
    return f":type: {stringify_annotation(type(value), 'smart')}"


def _description(module: ModuleType, constant: str) -> list[str]:
    """Return the "#:" comment above a constant, from whichever file defines it."""
    for name in _files_that_hold(module, constant):
        if lines := ModuleAnalyzer.for_module(name).find_attr_docs().get(("", constant)):
            return lines
    return []


def _files_that_hold(module: ModuleType, constant: str) -> Iterator[str]:
    yield module.__name__
    for name, other in sorted(sys.modules.items()):
        if name.startswith("ziolab.") and vars(other).get(constant) is getattr(module, constant):
            yield name


def _is_constant(value: object) -> bool:
    return not (inspect.isclass(value) or inspect.isroutine(value))
