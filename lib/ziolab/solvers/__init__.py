"""Closed forms, mean value analysis, the exact group-commit chain and the simulator."""

from ziolab.solvers.chain import solve_chain
from ziolab.solvers.closed_forms import (
    ceiling_commits_per_s,
    erlang_c,
    lone_commit_wait_us,
)
from ziolab.solvers.latch import LatchResult, solve_latch
from ziolab.solvers.log_writer import ClosedLoad, LogResult, LogWriter, OpenLoad
from ziolab.solvers.mva import StreamsResult, solve_network, solve_streams
from ziolab.solvers.simulator import Trace, simulate, trace

__all__ = [
    "ClosedLoad",
    "LatchResult",
    "LogResult",
    "LogWriter",
    "OpenLoad",
    "StreamsResult",
    "Trace",
    "ceiling_commits_per_s",
    "erlang_c",
    "lone_commit_wait_us",
    "simulate",
    "solve_chain",
    "solve_latch",
    "solve_network",
    "solve_streams",
    "trace",
]
