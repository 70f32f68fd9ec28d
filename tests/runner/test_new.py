from pathlib import Path

from ziolab.resources import studies_dir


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
