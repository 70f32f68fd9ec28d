"""Every printed command and example works as printed, from the folder that its page names.

`tests/site/test_run_this_book.py` follows that page, and checks the command in each chapter's box.
"""

import re
import shlex
from pathlib import Path

import pytest
from printed import blocks, commands, prose, run_script, with_our_python

from ziolab.runner.notebooks import notebook_text, read_notebook, tags
from ziolab.website.building import toc_pages

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *(page for page in toc_pages() if page.stem != "run-this-book")]
# `tests/studies/test_adding_a_study.py` follows that guide, with the files that it prints.
# `tests/course/test_marking.py` follows the lecturer's page, with a class's work between its steps.
FOLLOWED = ("adding-a-study", "teaching")
WITH_COMMANDS = [page for page in PAGES if blocks(prose(page)) and page.stem not in FOLLOWED]
# These take minutes. An option after the printed ones shortens the first, and CI runs the others.
STAND_INS = {
    r"ziolab measure flush.*": r"\g<0> --seconds 0.01 --repeats 1",
    r"ziolab measure commit.*": r"\g<0> --seconds 0.01 --repeats 1 --max-clients 2",
    r"ziolab measure postgres.*": r"\g<0> --repeats 1 --max-clients 2 --delay-ms 0",
    r"ziolab reproduce db2-striping --out \S+": r"\g<0> --help",
    r"ziolab reproduce .* --vary .*": r"\g<0> --help",
    r"ziolab book .*": r"\g<0> --help",
    r"make .*": rf"\g<0> --dry-run --directory {shlex.quote(str(ROOT))}",
    r"(sudo apt-get|conda) install .*": "true",  # They install other people's programs.
}


def runnable(line):
    for pattern, stand_in in STAND_INS.items():
        if found := re.fullmatch(pattern, line):
            return found.expand(stand_in)
    return line


def script(page):
    for number, (language, text) in enumerate(blocks(prose(page))):
        assert language in ("bash", "python", "yaml", "toml", "text", "{eval-rst}"), (
            "name its language"
        )
        if language == "bash":
            yield from map(runnable, commands(text))
        elif language == "python":
            yield f"cat > example_{number}.py <<'END'\n{text}END\npython example_{number}.py"


def cut_to_its_parameters(path):
    """`tests/site/test_run_this_book.py` reruns a whole study with these same commands."""
    notebook = read_notebook(path)
    notebook.cells = [cell for cell in notebook.cells if "parameters" in tags(cell)]
    path.write_text(notebook_text(notebook), encoding="utf-8")


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda p: p.stem)
def test_a_pages_commands_run_in_order(page, tmp_path, scratch_project):
    folder, root, lines = tmp_path / "any folder", scratch_project.root, list(script(page))
    for study in root.glob("studies/*.ipynb"):
        cut_to_its_parameters(study)
    if page.stem == "README" or any(line.startswith(".venv/") for line in lines):
        folder = root
        (folder / ".venv").symlink_to(ROOT / ".venv")
    folder.mkdir(exist_ok=True)
    run_script(lines, folder, with_our_python() | {"PYTHONPATH": str(root / "lib")})


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_no_command_for_a_particular_file_hides_in_a_sentence(page):
    """Only those in a block are run."""
    assert re.findall(r"`(?:ziolab|papermill) [^`\n]*[a-z]\.[a-z]{2,}[^`\n]*`", prose(page)) == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *toc_pages()], ids=lambda path: path.stem)
def test_nothing_installs_the_project_by_its_name(page):
    assert not re.search(r"""install +["']?ziolab(?![-.\w])""", page.read_text(encoding="utf-8"))
