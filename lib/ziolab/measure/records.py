"""What an experiment records: its cases, each run's raw counts, and the machine that ran them."""

import datetime
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 2
MAX_CLIENTS = 32
MAX_PAGES = 128

Experiment = Literal["flush", "commit", "postgres"]
SecondWrite = Literal["none", "after", "beside"]
CASE_COLUMNS = ["delay_us", "mirror", "clients", "pages"]

_Count = Annotated[int, Field(ge=0, le=10**15)]
_Positive = Annotated[int, Field(ge=1, le=10**15)]
_TIME_STEP, _MOST_SAMPLES = 1.02, 200_000


def packed_times_us(times_us: ArrayLike) -> str:
    """Count times to the nearest 2%, as words such as `250x3` for three times of about 250 µs."""
    steps = np.rint(np.log(np.maximum(times_us, 1)) / np.log(_TIME_STEP))
    rounded_us, counts = np.unique(np.rint(_TIME_STEP**steps).astype(int), return_counts=True)
    return " ".join(f"{each}x{count}" for each, count in zip(rounded_us, counts, strict=True))


def unpacked_times_us(packed: str) -> NDArray[np.float64]:
    """List the counted times in rising order. Of very many, an evenly spaced sample is enough."""
    pairs = sorted(tuple(map(int, word.split("x"))) for word in packed.split())
    times_us, counts = np.array(pairs, dtype=float).T
    kept = int(min(counts.sum(), _MOST_SAMPLES))
    ranks = (np.arange(kept) + 0.5) * counts.sum() / kept
    return np.asarray(times_us[np.searchsorted(np.cumsum(counts), ranks)])


class Case(BaseModel):
    """The settings of one case of an experiment.

    Each of the `clients` logs `pages` pages in a commit, and `delay_us` is added to each flush.
    `mirror` says whether a second copy is written after the first, beside it, or not at all.
    """

    model_config = ConfigDict(frozen=True)

    delay_us: _Count = 0
    mirror: SecondWrite = "none"
    clients: int = Field(default=1, ge=1, le=MAX_CLIENTS)
    pages: int = Field(default=1, ge=1, le=MAX_PAGES)


class TimedRun(Case):
    """The counts and times from one run of a case.

    Every figure is a whole number, so that a spreadsheet's decimal comma cannot alter it. The time
    of a flush includes the write, the added delay and both copies. `flush_sd_us` is its standard
    deviation, or 0 if only the total is known. `other_load_percent` is the share of all the
    processors that other programs used. `commit_times_us` counts the commits that took each time,
    in words such as `250x3`, and is empty if those times were not kept.
    """

    elapsed_us: _Positive
    commits: _Positive
    flushes: _Positive
    flushing_us: _Positive
    flush_sd_us: _Count
    cpu_us: _Count
    other_load_percent: int = Field(ge=0, le=100)
    commit_times_us: str = Field(default="", pattern=r"^([1-9][0-9]{0,11}x[1-9][0-9]{0,11}( |$))*$")


class Computer(BaseModel):
    """The hardware and system, with nothing that names the computer, its user or a folder."""

    model_config = ConfigDict(frozen=True)

    system: str
    processor: str
    cores: int = Field(ge=1)
    memory_gib: int
    disk: str
    file_system: str
    flush_call: str

    def in_words(self) -> str:
        return (
            f"{self.processor}, {self.cores}-core, {self.memory_gib} GiB, {self.system}; "
            f"{self.file_system} on {self.disk}, flushed by {self.flush_call}"
        )


class Conditions(BaseModel):
    """The command, software and computer that produced a set of runs.

    `seed` decided the order of the runs, and `runs` is their number.
    """

    model_config = ConfigDict(frozen=True)

    format_version: int = 1
    experiment: Experiment
    command: str
    date: datetime.date
    software: str
    machine: Computer
    seed: int
    runs: int


@dataclass(frozen=True)
class Measurements:
    """One experiment's runs, in the order in which they ran."""

    setup: Conditions
    runs: tuple[TimedRun, ...]

    def table(self) -> pd.DataFrame:
        """Return a row for each run, with its raw counts and the rates and mean times from them."""
        runs = pd.DataFrame([run.model_dump() for run in self.runs])
        return runs.assign(
            commits_per_s=1e6 * runs["commits"] / runs["elapsed_us"],
            commits_per_flush=runs["commits"] / runs["flushes"],
            flush_us=runs["flushing_us"] / runs["flushes"],
            busy_cores=runs["cpu_us"] / runs["elapsed_us"],
        )
