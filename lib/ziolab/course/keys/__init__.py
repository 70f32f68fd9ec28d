"""The figures and the answer key of each lab, kept out of the notebooks that students get.

A key works each answer out for itself, so it also checks the lab's printed solution. A seed's
figures follow from the order of the picks, so a new figure goes after the others.
"""

from ziolab.course.keys import fork_join, group_commit, operational_laws, spinning

KEYS = {
    "lab-1-operational-laws": (operational_laws.figures, operational_laws.questions),
    "lab-2-fork-join": (fork_join.figures, fork_join.questions),
    "lab-3-group-commit": (group_commit.figures, group_commit.questions),
    "lab-4-spinning": (spinning.figures, spinning.questions),
}

__all__ = ["KEYS"]
