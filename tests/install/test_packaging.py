import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64"}
INTEL_MAC = {"sys_platform": "darwin", "platform_machine": "x86_64"}


def test_the_conda_environment_has_the_ranges_of_pyproject():
    listed = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    named = [*listed[1:-1], *listed[-1]["pip"][:-1]]
    conda = {item.replace("matplotlib-base", "matplotlib") for item in named}
    conda = {item.replace("_", "-") for item in conda}
    wanted = map(Requirement, (*PROJECT["dependencies"], *EXTRAS["book"], *EXTRAS["lab"]))
    here = {(r.name, r.specifier) for r in wanted if not r.marker or r.marker.evaluate(LINUX)}
    assert {(r.name, r.specifier) for r in map(Requirement, conda)} == here
    assert listed[0].startswith(f"python{PROJECT['requires-python']}")


@pytest.mark.parametrize("platform", [LINUX, INTEL_MAC])
def test_every_dependency_is_pinned_within_its_range_and_with_no_address(platform):
    text = (ROOT / "constraints.txt").read_text()
    assert "://" not in text
    pinned = (Requirement(line) for line in text.splitlines())
    pins = {
        r.name: str(r.specifier)[2:] for r in pinned if not r.marker or r.marker.evaluate(platform)
    }
    extras = [line for extra in EXTRAS.values() for line in extra]
    for requirement in map(Requirement, PROJECT["dependencies"] + extras):
        if not requirement.marker or requirement.marker.evaluate(platform):
            assert pins[canonicalize_name(requirement.name)] in requirement.specifier


def test_the_citation_and_the_list_of_changes_name_this_version():
    changes = (ROOT / "book/reference/changes.md").read_text(encoding="utf-8")
    assert re.search("^## (.*)", changes, re.MULTILINE)[1] == PROJECT["version"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == PROJECT["version"]


def test_every_public_package_has_a_page_that_the_guide_links_to():
    guide = (ROOT / "book/reference/api.md").read_text(encoding="utf-8")
    linked = re.findall(r"\]\((library/\w+\.md)\)", guide)
    page = "".join((ROOT / "book/reference" / name).read_text("utf-8") for name in linked)
    packages = ROOT.glob("lib/ziolab/*/__init__.py")
    public = {path.parent.name for path in packages if "__all__" in path.read_text("utf-8")}
    assert public <= set(re.findall(r"automodule:: ziolab\.(\w+)", page))


def test_help_imports_nothing_heavy():
    code = "import sys, ziolab.cli; ziolab.cli.build_app(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "pydantic", "nbformat", "matplotlib"} & set(modules)


def test_binder_gets_a_python_that_the_project_supports():
    version = (ROOT / ".binder/runtime.txt").read_text().strip().removeprefix("python-")
    assert version in SpecifierSet(PROJECT["requires-python"])


def test_installing_on_colab_upgrades_none_of_its_packages():
    lines = (ROOT / "ci/colab-pins.txt").read_text().splitlines()
    shipped = dict(line.split("==") for line in lines if not line.startswith("#"))
    ours = {r.name: r.specifier for r in map(Requirement, PROJECT["dependencies"])}
    assert ours.keys() - shipped.keys() == {"latex2mathml", "papermill", "wasmtime"}
    assert [name for name in ours.keys() & shipped if shipped[name] not in ours[name]] == []
