"""Mend the links of a notebook that leaves the book as a download, a handout or a result.

The glossary and the bibliography are lists of entries: paragraphs that begin ``<b id="...">``.
"""

import copy
import re
from collections.abc import Callable

from ziolab.resources import project_root
from ziolab.runner.notebooks import Notebook, markdown_cell

LOCAL_LINK = re.compile(r"(?<!!)\[(?P<words>[^\[\]]*)\]\((?![a-z]+:|#)(?P<target>[^)\s]+)\)")
_ENTRY_NAME = re.compile(r'<b id="([^"]+)">(.*?)</b>')
_LINK_TO_HANDOUT = re.compile(r"(?m)^.*\]\(student/.*\n*")
_ENDING = "## Terms and sources"


def entries() -> dict[str, str]:
    """Each entry of the glossary and the bibliography, under each of its anchors."""
    pages = (project_root() / f"book/{name}.md" for name in ("glossary", "bibliography"))
    paragraphs = (part for page in pages for part in page.read_text("utf-8").split("\n\n"))
    return {anchor: part.strip() for part in paragraphs for anchor, _ in _ENTRY_NAME.findall(part)}


def entry_names() -> dict[str, str]:
    """The name that stands at each anchor of the glossary and the bibliography."""
    return dict(name for entry in entries().values() for name in _ENTRY_NAME.findall(entry))


def without_link_to_handout(text: str) -> str:
    """Drop the line with which a lab that has solutions points to the student's copy."""
    return _LINK_TO_HANDOUT.sub("", text).strip()


def detached(notebook: Notebook, address_of: Callable[[str], str] | None = None) -> Notebook:
    """Return a copy of a notebook whose links work with no other file beside it.

    The terms and sources that it links to are copied to its end. A link to another page leads to
    `address_of(its target)`, or becomes plain words if the book has no address.
    """
    known, alone = entries(), copy.deepcopy(notebook)
    prose = [cell for cell in alone.cells if cell.cell_type == "markdown"]
    targets = (link["target"] for cell in prose for link in LOCAL_LINK.finditer(cell.source))
    anchors = {target.partition("#")[2] for target in targets}
    used = dict.fromkeys(entry for anchor, entry in known.items() if anchor in anchors)

    def relinked(link: re.Match[str]) -> str:
        anchor = link["target"].partition("#")[2]
        if known.get(anchor) in used:
            return f"[{link['words']}](#{anchor})"
        if address_of and anchor not in known:
            return f"[{link['words']}]({address_of(link['target'])})"
        return link["words"]

    if used:
        # An entry's links to other entries are local to the glossary, so name it in them.
        text = "\n\n".join([_ENDING, *used]).replace("](#", "](glossary.md#")
        prose.append(markdown_cell(text, f"terms-{len(alone.cells)}"))
        alone.cells.append(prose[-1])
    for cell in prose:
        cell.source = LOCAL_LINK.sub(relinked, cell.source)
    return alone
