"""A stand-in for Pyodide's own distribution, made from what npm and PyPI have."""

import io
import json
import zipfile
from hashlib import sha256

from packaging.utils import canonicalize_name, parse_wheel_filename

from ziolab.website.fetching import browser_wheels
from ziolab.website.planner import runtime

# Only Pyodide has the first four for a browser. Each keeps its version here, but holds no code.
EMPTY = ("scipy", "pandas", "matplotlib", "pillow", "altair")
OF_THE_KERNEL = ("micropip", "ipython", "jedi", "packaging")


def local_distribution():
    """Each file, by name. Its list of packages is Pyodide's own, but for the planner's versions."""
    files = runtime.pyodide_files()
    lock = json.loads(files["pyodide-lock.json"])
    packages = lock["packages"]
    pins = {f"{name}=={packages[name]['version']}" for name in _with_needs(OF_THE_KERNEL, packages)}
    wheels = [
        *browser_wheels(sorted(pins)),
        *browser_wheels(runtime.WHEELS),
        *browser_wheels(runtime.LINUX_WHEELS, "manylinux2014_x86_64"),
    ]

    def offer(name, version, contents):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as wheel:
            for place, content in contents.items():
                wheel.writestr(place, content)
        files[packages[name]["file_name"]] = packed.getvalue()
        packages[name] |= {"version": version, "sha256": sha256(packed.getvalue()).hexdigest()}

    for path in wheels:
        name, version, *_ = parse_wheel_filename(path.name)
        with zipfile.ZipFile(path) as wheel:
            places = (place for place in wheel.namelist() if not place.endswith("linux-gnu.so"))
            offer(name, str(version), {place: wheel.read(place) for place in places})
    for name in EMPTY:
        version, packages[name]["depends"] = packages[name]["version"], []
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        offer(name, version, {f"{name}-{version}.dist-info/METADATA": metadata})
    return files | {"pyodide-lock.json": json.dumps(lock).encode()}


def _with_needs(names, packages):
    for name in map(canonicalize_name, names):
        yield name
        yield from _with_needs(packages[name]["depends"], packages)
