import json
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/names.json"))


def pytest_generate_tests(metafunc):
    """Run a test for each release, or for each entry of the record that its argument names."""
    records = {"printed": "outputs.json", "rerun": "reruns.json"}
    if "released_notebook" in metafunc.fixturenames:
        paths = [path for release in RELEASES for path in sorted(release.glob("notebooks/*"))]
        ids = [f"{path.parents[1].name}-{path.stem}" for path in paths]
        metafunc.parametrize("released_notebook", paths, ids=ids)
    elif arguments := set(records) & set(metafunc.fixturenames):
        (argument,) = arguments
        cases = [
            (release, entry)
            for release in RELEASES
            for entry in json.loads((release / records[argument]).read_bytes()).items()
        ]
        ids = [f"{release.name}-{name}" for release, (name, _) in cases]
        metafunc.parametrize(("release", argument), cases, ids=ids)
    elif "release" in metafunc.fixturenames:
        metafunc.parametrize("release", RELEASES, ids=lambda path: path.name)
