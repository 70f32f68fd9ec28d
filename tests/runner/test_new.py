import re
from pathlib import Path

import pytest
from printed import broken_links, prose

from ziolab.course.copies import student_copy, whole_copy
from ziolab.resources import studies_dir
from ziolab.runner.starter import copy_starter
from ziolab.website.building import toc_pages


def test_new_copies_what_is_missing_and_overwrites_nothing(scratch_project, tmp_path):
    for name in ("data/examples/mine.yml", "book/labs/student/lab.ipynb"):
        (scratch_project.root / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch_project.root / name).write_text("shipped")
    copy = tmp_path / "my copy"
    edited = copy / "studies/sas-zhpf.ipynb"
    edited.parent.mkdir(parents=True)
    edited.write_text("my work")

    done = scratch_project.ziolab("new", copy)

    assert done.returncode == 0, done.stderr
    assert edited.read_text() == "my work"
    assert f"kept {edited}" in done.stderr
    name = Path("db2-striping.ipynb")
    assert (copy / "studies" / name).read_bytes() == (studies_dir() / name).read_bytes()
    assert (copy / "examples/mine.yml").read_text() == "shipped"
    assert (copy / "book/labs/student/lab.ipynb").read_text() == "shipped"


@pytest.mark.parametrize("is_for_students", [False, True])
def test_the_first_page_lists_the_chapters_in_order_with_links_that_work(tmp_path, is_for_students):
    copy_starter(tmp_path, student_copy(tmp_path) if is_for_students else whole_copy())
    text = prose(tmp_path / "start-here.ipynb")
    assert re.findall(r"\(studies/(.+?)\.ipynb", text) == [
        path.stem for path in toc_pages() if path.parent.name == "studies"
    ]
    assert "book/labs/student/lab-1" in text and ("with solutions" in text) != is_for_students
    assert list(broken_links(tmp_path / "start-here.ipynb")) == []
