"""Pack Python for the browser, the library and what it needs into files that the site hosts."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

import ziolab
from ziolab.resources import data_dir, project_root
from ziolab.website.fetching import browser_wheels, pyodide_archive

WHEELS = (
    *("numpy==2.6.0", "pydantic==2.14.4", "pydantic-core==2.50.5", "annotated-types==0.8.0"),
    *("typing-extensions==4.16.0", "typing-inspection==0.4.5", "jinja2==3.1.6"),
    "tzdata==2026.6",  # Without it, a report that spans a change of the clocks would be misread.
)
#: These have no wheel for a browser, but Linux's work without their compiled parts.
LINUX_WHEELS = ("pyyaml==6.0.5", "markupsafe==3.0.4")
_OF_PYODIDE = (
    *("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
    *("pyodide-lock.json", "python_stdlib.zip"),
)
_UNUSED = (
    *("*/tests/*", "*/__pycache__/*", "*-linux-gnu.so", "*.pyi", "*.pxd", "*.h", "*.a"),
    *("numpy/f2py/*", "numpy/fft/*", "numpy/testing/*", "pydantic/v1/*", "*.dist-info/RECORD"),
    *("ziolab/_project/*", "ziolab/chapters/*", "ziolab/course/*", "ziolab/studies/*"),
)
_OUR_DATA = ("parameters/**/*.toml", "fits/*.json")


def planner_files() -> dict[str, bytes]:
    """Return all that the worker needs, by name.

    Each file is compressed here, since not every web server would do it.
    """
    files = pyodide_files()
    wheels = [*browser_wheels(WHEELS), *browser_wheels(LINUX_WHEELS, "manylinux2014_x86_64")]
    # One stream compresses better than a zip file's separate ones.
    with zipfile.ZipFile(io.BytesIO(files["python_stdlib.zip"])) as packed:
        files["python_stdlib.zip"] = _zipped((n, packed.read(n)) for n in packed.namelist())
    files["worker.js"] = (project_root() / "book/_static/planner-worker.js").read_bytes()
    files["packages.zip"] = _zipped(_contents_of_wheels(wheels))
    files["ziolab.zip"] = _zipped(_library())
    return {name: gzip.compress(content, 6, mtime=0) for name, content in files.items()}


def pyodide_files() -> dict[str, bytes]:
    with tarfile.open(pyodide_archive()) as archive:
        files = {name: archive.extractfile(f"package/{name}") for name in _OF_PYODIDE}
        return {name: file.read() for name, file in files.items() if file}


def _contents_of_wheels(paths: Iterable[Path]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        with zipfile.ZipFile(path) as wheel:
            yield from ((name, wheel.read(name)) for name in wheel.namelist() if _is_used(name))


def _library() -> Iterator[tuple[str, bytes]]:
    package = Path(ziolab.__file__).parent
    for path in sorted(package.rglob("*.*")):
        name = path.relative_to(package.parent).as_posix()
        if _is_used(name) and path.is_file():
            yield name, path.read_bytes()
    for path in sorted(path for pattern in _OUR_DATA for path in data_dir().glob(pattern)):
        yield f"ziolab/_project/data/{path.relative_to(data_dir()).as_posix()}", path.read_bytes()


def _is_used(name: str) -> bool:
    return not name.endswith("/") and not any(fnmatch(name, pattern) for pattern in _UNUSED)


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content)  # With no date, so builds agree.
    return packed.getvalue()
