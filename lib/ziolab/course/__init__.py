"""This package gives each lab its figures, checks the answers, and keeps the project's split."""

from ziolab.course.lab import Lab
from ziolab.course.projects import CommittedSplit, claim_settings

__all__ = ["CommittedSplit", "Lab", "claim_settings"]
