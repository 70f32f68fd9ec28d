"""The folder that `ziolab new` gives a lecturer: a course that nbgrader can release and mark."""

import re
from pathlib import Path

from ziolab.course.handouts import nbgrader_source, solved_labs
from ziolab.runner.notebooks import notebook_text, read_notebook

_SETTINGS = """\
c = get_config()
c.CourseDirectory.course_id = "waiting-for-the-write"
# Each answer already has a blank, so a notebook with no answers still runs to its end.
c.ClearSolutions.code_stub = {"python": ""}
# Pasted, deleted and unlabelled cells are put right first, and a slow computer is given time.
c.Autograde.sanitize_preprocessors.prepend(["ziolab.course.submissions.RestoreLabels"])
c.Execute.timeout = 120
"""


def marking_files() -> dict[Path, bytes]:
    """The content of each file, by its place in the copy. Each lab is an assignment."""
    files = {Path("marking/nbgrader_config.py"): _SETTINGS}
    for lab in solved_labs():
        assignment = re.sub(r"(?<=\d)-.*", "", lab.stem)
        place = Path("marking/source", assignment, lab.name)
        files[place] = notebook_text(nbgrader_source(read_notebook(lab)))
    return {place: text.encode() for place, text in files.items()}
