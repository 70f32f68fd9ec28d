"""The simulator against SimPy on one closed group-commit model, in commits a CPU-second."""

import platform
import resource
import statistics
import time
from collections.abc import Callable

from simpy_log_writer import Case, run

from ziolab.hardware import PAGE_BYTES, Volume
from ziolab.paths import striped, volume_write
from ziolab.solvers import ClosedLoad, LogWriter, simulate, solve_chain

PAIRS = 5
OUR_COMMITS = 20_000_000
SIMPY_COMMITS = 300_000


def cpu_s(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def peak_mib() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 2**20 if platform.system() == "Darwin" else peak / 2**10


def main() -> None:
    case = Case()
    volume = Volume(
        case.fixed_us, case.page_us, case.start_us, case.shared_page_us, variation=case.variation
    )
    writer = LogWriter(striped(volume_write(volume), case.stripes))
    load = ClosedLoad(case.threads, case.think_us, case.commit_pages * PAGE_BYTES)

    print(f"Python {platform.python_version()} on {platform.machine()}; {case}")
    first_s = cpu_s(lambda: simulate(writer, load, commits=10))
    print(f"loading the loop and making the table: {first_s:.2f} s")
    chain_s = statistics.median(cpu_s(lambda: solve_chain(writer, load)) for _ in range(21))
    exact = solve_chain(writer, load).commits_per_s
    print(f"exact chain: {1000 * chain_s:.1f} ms; {exact:,.0f} commits a simulated second")
    for commits in (10**6, 10**8):
        rate = simulate(writer, load, commits=commits).commits_per_s
        print(f"simulator, {commits:,} commits: {rate:,.0f}; peak memory {peak_mib():.0f} MiB")
    print(f"SimPy, {SIMPY_COMMITS:,} commits: {run(case, SIMPY_COMMITS)[0]:,.0f}")

    # Single runs in turn, so that a change in the machine's load falls on both alike.
    ratios = []
    for _ in range(PAIRS):
        ours = OUR_COMMITS / cpu_s(lambda: simulate(writer, load, commits=OUR_COMMITS))
        theirs = SIMPY_COMMITS / cpu_s(lambda: run(case, SIMPY_COMMITS))
        print(f"commits a CPU-second: ziolab {ours:,.0f}, SimPy {theirs:,.0f}")
        ratios.append(ours / theirs)
    print(f"{statistics.median(ratios):.0f} x SimPy")


if __name__ == "__main__":
    main()
