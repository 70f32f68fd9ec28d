"""Lab 4: Amdahl's law, spinning and the sizing of zIIPs, on the zHyperLink articles."""

import math
from itertools import count
from types import SimpleNamespace

from ziolab.course.givens import Given, Picker
from ziolab.course.questions import Question
from ziolab.evidence import load_claims
from ziolab.hardware import SyncLink
from ziolab.paths import Series, copies, spinning, sync_write
from ziolab.solvers import ClosedLoad, LogWriter, erlang_c, solve_chain


def figures(pick: Picker) -> dict[str, Given]:
    claims = load_claims("db2-zhyperlink-2021")
    wait_cut, latency_cut = (
        claims[f"db2-zhyperlink-2021.result.{name}-reduction"].value / 100
        for name in ("log-wait", "latency")
    )
    return {
        "wait_cut": Given(pick(wait_cut, 0.45, 0.75, 0.01), "The fall in the wait for the log"),
        "latency_cut": Given(pick(latency_cut, 0.1, 0.35, 0.01), "The fall in the whole"),
        "read_spin_us": Given(pick(25, 19, 45), "The spin of a read (µs)"),
        "avoided_us": Given(pick(10, 6, 16), "The work that it avoids, at full speed (µs)"),
        "commits_per_s": Given(pick(30_000, 28_000, 50_000, 500), "Commits a second"),
        "writes_per_s": Given(pick(12_000, 5_000, 13_000, 100), "Log writes a second"),
        "write_spin_us": Given(pick(45, 35, 70), "The spin of a write (µs)"),
        "link_fixed_us": Given(pick(30, 18, 48), "The fixed time of one copy's write (µs)"),
        "link_page_us": Given(pick(3.0, 1.5, 4.5, 0.5), "Its time for each page (µs)"),
        "writer_us": Given(pick(20, 8, 26), "The writer's own work between writes (µs)"),
        "ziips_today": Given(pick(2, 2, 9), "The zIIPs that the site has today"),
        "ziip_busy": Given(pick(0.6, 0.35, 0.7, 0.01), "The share of the time that each is busy"),
        "added_engines": Given(pick(0.9, 0.5, 0.95, 0.05), "The processors that spinning adds"),
    }


def questions(given: SimpleNamespace) -> list[Question]:
    return [*_amdahl(given), *_one_spin(given), *_log_writer(given), _ziips(given)]


def _throughput_gain(share: float, cut: float) -> float:
    return share * cut / (1 - share * cut)


def _amdahl(given: SimpleNamespace) -> list[Question]:
    wait_cut, latency_cut = given.wait_cut, given.latency_cut
    return [
        Question(
            latency_cut / wait_cut,
            "Call the share f. Cutting the wait then saves what share of the whole?",
            [
                (latency_cut * wait_cut, "The share times one cut gives the other. Solve for it."),
                (wait_cut / latency_cut, "A share cannot be more than 1."),
                (latency_cut / (1 - wait_cut), "The wait fell by that much, not to that much."),
            ],
            tolerance=0.015,
        ),
        Question(
            _throughput_gain,
            "Find the new latency as a share of the old. By Little's law, X = N / R.",
            [
                (lambda share, cut: share * cut, "That is the fall in latency. Invert the time."),
                (lambda share, cut: 1 / (1 - share * cut), "That is the ratio. Give the gain."),
            ],
            cases=[(0.5, 0.5), (0.1, 0.9), (0.8, 1.0)],
        ),
    ]


def _one_spin(given: SimpleNamespace) -> list[Question]:
    speed, spin_s = given.avoided_us / given.read_spin_us, given.write_spin_us / 1e6
    return [
        Question(
            speed,
            "The spin lasts as long on any engine. The work that it avoids takes longer on a slow "
            "one. Set the two equal.",
            [(1 / speed, "On a faster engine the avoided work shrinks, and spinning looks worse.")],
        ),
        Question(
            given.writes_per_s * spin_s,
            "This is the utilisation law, with the processor as the resource.",
            [
                (
                    given.commits_per_s * spin_s,
                    "The writer spins once for each write, not for each commit.",
                ),
                (2 * given.writes_per_s * spin_s, "One spin covers both copies."),
            ],
        ),
    ]


def _log_writer(given: SimpleNamespace) -> list[Question]:
    one_copy = sync_write(SyncLink(fixed_us=given.link_fixed_us, page_us=given.link_page_us))
    together, in_turn = spinning(copies(one_copy, 2)), copies(one_copy, 2, parallel=False)
    log = solve_chain(LogWriter(together, overhead_us=given.writer_us), ClosedLoad(50, 1000, 4096))
    return [
        Question(
            log.spin_engines(together),
            "Solve the chain, then multiply the writes a second by the mean time of a write.",
            [(log.busy_share, "That includes the writer's own work between spins.")],
        ),
        Question(
            spinning(in_turn),
            "Put two writes in series, and have the processor spin through both.",
            [
                (together, "These copies still overlap."),
                (in_turn, "The times are right, but nothing spins."),
                (Series((together, together)), "That is four writes, since `together` is two."),
            ],
            tolerance=0.001,
            resources=["spin"],
        ),
    ]


def _ziips(given: SimpleNamespace) -> Question:
    busy = given.ziips_today * given.ziip_busy
    work, today = busy + given.added_engines, erlang_c(given.ziips_today, busy)
    least_that_fits = math.floor(work) + 1
    return Question(
        next(ziips for ziips in count(least_that_fits) if erlang_c(ziips, work) <= today),
        "Find today's chance of queueing with erlang_c. Add the spin to the work, then add zIIPs.",
        [
            (least_that_fits - 1, "Add up the work. Does it fit?"),
            (least_that_fits, "The work fits, but compare its chance of queueing with today's."),
        ],
        too_few="On so few zIIPs, work is likelier to queue than it is today.",
        too_many="That many would do, but so would fewer.",
    )
