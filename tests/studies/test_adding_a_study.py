"""The guide's made-up study, added to a scratch copy as the guide says, breaks no test."""

import json
import re
import shutil

from printed import prose

from ziolab.refit import current_hashes
from ziolab.resources import project_root

GUIDE = prose(project_root() / "book/reference/adding-a-study.md")
# A block that follows the name of a file and a colon is added to that file.
BLOCKS = re.findall(r"(?:`([\w/.-]+)`:\n\n)?```(\w+)\n(.*?)^```$", GUIDE, re.DOTALL | re.MULTILINE)
# The chapter would record the verdicts, and the scorecard's page would lay them out.
IN_PLACE_OF_THE_NOTEBOOKS = """
import json

from ziolab.refit import current_hashes
from ziolab.chapters import scorecard as page
from ziolab.validation import load_recorded, save_recorded

save_recorded(results.scorecard, results.checks)
scorecard, _ = load_recorded()
print("on record:", (scorecard["source"] == "my-study").sum())
for lay_out in ("predictions_figure", "show_curves", "show_coverage"):
    getattr(page, lay_out)(scorecard)
print(json.dumps(current_hashes()))
"""
TESTS_OF_EVERY_STUDY = ("evidence/test_ledger.py", "studies/test_every_study.py")


def test_the_guides_example_is_scored_and_passes_the_tests_of_every_study(scratch_project):
    root, examples, printed = scratch_project.root, [], []
    scratch_project.replace(
        "lib/ziolab/evidence/claims.py", "STUDY_IDS = (", 'STUDY_IDS = ("my-study",'
    )
    for name, language, text in BLOCKS:
        if name:
            (root / name).parent.mkdir(exist_ok=True)
            with (root / name).open("a", encoding="utf-8") as file:
                file.write(text)
        elif language != "bash":
            (examples if language == "python" else printed).append(text)
    done = scratch_project.python("-c", "\n".join([*examples, IN_PLACE_OF_THE_NOTEBOOKS]))
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("".join(printed) + "on record: 5\n"), done.stdout
    assert json.loads(done.stdout.splitlines()[-1]) == current_hashes(), "no refit should be due"

    ignored = shutil.ignore_patterns("release")
    shutil.copytree(project_root() / "tests", root / "tests", ignore=ignored)
    files = [f"tests/{name}" for name in TESTS_OF_EVERY_STUDY]
    done = scratch_project.python("-m", "pytest", *files, "-k", "my-study or not test_every_study")
    assert done.returncode == 0, done.stdout[-3000:]
