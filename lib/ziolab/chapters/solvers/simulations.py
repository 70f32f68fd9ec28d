"""Three small simulations, which check the formulas that `ziolab.solvers.simulate` cannot.

They share no code with the solvers. Each throws away the first tenth of its run as a warm-up.
"""

import heapq
import math
import random
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import stdtrit

from ziolab.inference import Estimate

_RUNS = 8


def repeated(run: Callable[[int], float]) -> Estimate:
    """The mean of runs with different seeds, and its 99% confidence interval."""
    results = np.array([run(seed) for seed in range(_RUNS)])
    mean = float(results.mean())
    margin = float(stdtrit(_RUNS - 1, 0.995) * results.std(ddof=1) / math.sqrt(_RUNS))
    return Estimate(mean, mean - margin, mean + margin)


def simulated_wait_chance(servers: int, load: float, seed: int, arrivals: int = 20_000) -> float:
    """The share of random arrivals that find every server busy. Service takes 1 on average."""
    draw = random.Random(seed).expovariate
    free_at, now, waited = [0.0] * servers, 0.0, 0
    for arrival in range(-arrivals // 10, arrivals):
        now += draw(load)
        waited += arrival >= 0 and free_at[0] > now
        heapq.heapreplace(free_at, max(now, free_at[0]) + draw(1))
    return waited / arrivals


def simulated_requests_per_s(
    demands_us: Sequence[float],
    streams: int,
    think_us: float,
    seed: int,
    *,
    steady: bool = False,
    requests: int = 5000,
) -> float:
    """The throughput of streams that think and then visit each resource, in order of arrival.

    A visit takes an exponential time, or exactly its demand if service is `steady`.
    """
    draw = random.Random(seed).expovariate
    ready_at = sorted(think_us * draw(1) for _ in range(streams))
    free_at = [0.0] * len(demands_us)
    finished_at = []
    # Nobody overtakes between the resources, so each request can be followed to its end.
    for _ in range(requests // 10 + requests + 1):
        now = ready_at[0]
        for resource, demand_us in enumerate(demands_us):
            now = max(now, free_at[resource]) + demand_us * (1 if steady else draw(1))
            free_at[resource] = now
        finished_at.append(now)
        heapq.heapreplace(ready_at, now + think_us * draw(1))
    return 1e6 * requests / (finished_at[-1] - finished_at[-1 - requests])


def simulated_transactions_per_s(
    threads: int,
    think_us: float,
    hold_share: float,
    work_us: float,
    fixed_us: float,
    page_us: float,
    seed: int,
    transactions: int = 2500,
) -> float:
    """The throughput of threads that share one latch and one log writer with group commit.

    After thinking, a thread takes the latch with the chance `hold_share`, works for `work_us`,
    forces a page of log and lets the latch go. Then, like every other thread, it commits a page.
    """
    rng = random.Random(seed)
    events = sorted((think_us * rng.expovariate(1), "thought") for _ in range(threads))
    at_latch = 0  # The holder, and the threads that queue behind it.
    waiting: list[str] = []
    writing: list[str] = []
    finished_at: deque[float] = deque(maxlen=transactions + 1)
    finished = 0
    while finished <= transactions * 1.1:
        now, event = heapq.heappop(events)
        if event == "thought" and rng.random() < hold_share:
            at_latch += 1
            if at_latch == 1:
                heapq.heappush(events, (now + work_us, "worked"))
        elif event != "written":
            waiting.append("force" if event == "worked" else "commit")
        else:
            for page in writing:
                if page == "commit":
                    finished += 1
                    finished_at.append(now)
                    heapq.heappush(events, (now + think_us * rng.expovariate(1), "thought"))
                    continue
                at_latch -= 1
                waiting.append("commit")
                if at_latch:
                    heapq.heappush(events, (now + work_us, "worked"))
            writing = []
        if waiting and not writing:
            writing, waiting = waiting, []
            heapq.heappush(events, (now + fixed_us + page_us * len(writing), "written"))
    return 1e6 * transactions / (finished_at[-1] - finished_at[0])
