"""A side experiment: learn the four assumed values on one SAS table, and predict the other."""

from dataclasses import replace
from statistics import fmean

import pandas as pd

from ziolab.experiments import sas_zhpf as sas
from ziolab.inference import Values, refine
from ziolab.studies.sas_zhpf.predictions import elapsed_id, held_out_runs, job_run
from ziolab.validation.models import ScoredModel

_OTHER = {"tall": "wide", "wide": "tall"}
# The random writes need more I/Os than we assumed, so a count may go to twice its assumed limit.
_LEARNT = [
    replace(each, origin="fitted", high=each.high * (1 if each.name == "byte_share" else 2))
    for each in sas.ASSUMPTIONS
]


def learn_on_each_table(
    scored: ScoredModel[sas.LoadRun | sas.JobRun], paper: Values
) -> pd.DataFrame:
    """Return a row for each table, with the values learnt on it and the errors on the other.

    `assumed_error` and `learnt_error` are mean errors, as fractions of the published times.
    """

    def times_s(member: str, values: Values) -> dict[str, float]:
        runs = (run for run in held_out_runs() if sas.JOBS[run[0]].member == member)
        return {
            elapsed_id(*run): scored.model(values, job_run(*run, paper))["elapsed_s"]
            for run in runs
        }

    def error(member: str, values: Values) -> float:
        return fmean(abs(ours / paper[key] - 1) for key, ours in times_s(member, values).items())

    def row(member: str) -> dict[str, float]:
        assumed, other = scored.fit.values, _OTHER[member]
        observed = {key: paper[key] for key in times_s(member, assumed)}
        learnt = refine(lambda values: times_s(member, values), observed, _LEARNT, assumed)
        errors = {"assumed_error": error(other, assumed), "learnt_error": error(other, learnt)}
        return errors | {each.name: learnt[each.name] for each in _LEARNT}

    return pd.DataFrame.from_dict({member: row(member) for member in _OTHER}, orient="index")
