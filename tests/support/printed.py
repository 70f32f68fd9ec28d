"""Find what a page prints: its links, and the commands that a reader would run."""

import os
import re
import subprocess
import sys
from pathlib import Path

from ziolab.resources import project_root
from ziolab.runner.notebooks import read_notebook

MYST = re.compile(r"\{[\w:-]+\}`|```\{|^:::|^\([\w-]+\)=$", re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_BLOCK = re.compile(r"^```(\S*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def prose(path):
    if path.suffix == ".md":
        return _COMMENT.sub("", path.read_text(encoding="utf-8"))
    cells = read_notebook(path).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def broken_links(page):
    """GitHub and Jupyter name a heading's anchor differently, so only a written one will do."""
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.is_file() or (anchor and f' id="{anchor}"' not in prose(target)):
            yield f"{page.name}: {link}"


def blocks(text):
    """The language and the text of each block of code."""
    return _BLOCK.findall(text)


def library_pages():
    return sorted(project_root().glob("book/reference/library/*.md"))


def listed_modules(page):
    return re.findall(r"automodule:: (\S+)", page.read_text(encoding="utf-8"))


def commands(block):
    """Each command of a block, on one line and without its comment."""
    lines = block.replace("\\\n", " ").splitlines()
    return [" ".join(line.split("  #")[0].split()) for line in lines if line.strip()]


def with_our_python():
    """An environment in which `ziolab` and `python` are this one's."""
    return os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


def run_script(lines, folder, environment):
    script = "\n".join(["set -e", *lines])
    done = subprocess.run(
        ["bash", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, f"{script}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    return done
