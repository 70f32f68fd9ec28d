import errno

import nbformat
import pytest

from ziolab.runner.execution import run_notebook
from ziolab.runner.folders import replacing


def test_a_kernel_that_dies_is_reported_with_its_notebook(tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("import os; os._exit(1)")])
    nbformat.write(notebook, path := tmp_path / "mine.ipynb")
    with pytest.raises(OSError, match=r"mine\.ipynb: the kernel died"):
        run_notebook(path)


def test_a_full_disk_is_reported_with_its_file(tmp_path):
    words = r"no room to write page\.html in .*File too large"
    with pytest.raises(OSError, match=words), replacing(tmp_path) as draft:
        (draft / "page.html").touch()
        raise OSError(errno.EFBIG, "File too large")
    assert not list(tmp_path.iterdir())
