import sys
from types import ModuleType

import pytest

import ziolab.hardware
from ziolab.deprecation import Deprecated, deprecated_names


@pytest.fixture(autouse=True)
def older(monkeypatch):
    module = ModuleType("older")
    module.__getattr__ = deprecated_names(
        "older",
        Fibre=Deprecated(since="0.3.0", target="ziolab.hardware.Link"),
        parts=Deprecated(since="0.3.0", target="ziolab.hardware", use="ziolab.paths"),
    )
    monkeypatch.setitem(sys.modules, "older", module)


def test_a_retired_name_works_and_warns_at_the_callers_line():
    with pytest.warns(DeprecationWarning, match=r"older\.Fibre.*0\.3\.0.*hardware\.Link") as seen:
        from older import Fibre
    assert Fibre is ziolab.hardware.Link
    assert seen[0].filename == __file__


def test_a_module_can_be_retired_in_favour_of_something_else():
    with pytest.warns(DeprecationWarning, match=r"should use ziolab\.paths"):
        from older import parts
    assert parts is ziolab.hardware


def test_an_unknown_name_is_still_an_error():
    with pytest.raises(ImportError):
        from older import Cable  # noqa: F401
