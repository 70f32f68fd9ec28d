"""Lab 3: group commit and distance, on the MQ report's write times."""

import math
from itertools import count
from types import SimpleNamespace

from ziolab.course.givens import Given, Picker
from ziolab.course.questions import Question
from ziolab.evidence import load_claims
from ziolab.paths import Parallel, Series, Stage
from ziolab.solvers import ClosedLoad, LogWriter, solve_chain


def figures(pick: Picker) -> dict[str, Given]:
    claims = load_claims("mq-zhyperwrite")
    plain_us, mirror_us, hyper_us = (
        claims[f"mq-zhyperwrite.chart.io-time.2kb.{name}"].value
        for name in ("baseline", "pprc", "zhyperwrite")
    )
    return {
        "plain_us": Given(pick(plain_us, 110, 140), "A write with no mirror (µs)"),
        "mirror_us": Given(pick(mirror_us, 280, 620), "A write with Metro Mirror (µs)"),
        "hyper_us": Given(pick(hyper_us, 145, 190), "A write with zHyperWrite (µs)"),
        "distance_km": Given(pick(50, 20, 95), "The distance to which the mirror moves (km)"),
        "threads_today": Given(pick(16, 8, 28), "The threads that the site runs today"),
        "middle_km": Given(pick(5, 4, 16), "The distance to the middle site (km)"),
        "far_km": Given(pick(40, 25, 90), "The distance to the farthest site (km)"),
        "drain_mb_per_s": Given(
            pick(1200, 600, 2400, 20), "The rate at which the cache drains (MB/s)"
        ),
        "archive_share": Given(
            pick(0.25, 0.15, 0.45, 0.05), "An archive's size, as a share of the log's"
        ),
    }


def questions(given: SimpleNamespace) -> list[Question]:
    return [*_from_the_chart(given), _batch(), _threads(given), _three_sites(given), _cache(given)]


def _from_the_chart(given: SimpleNamespace) -> list[Question]:
    mirror_us, fibre_us = given.mirror_us, 10 * given.distance_km
    saved_us = mirror_us - given.hyper_us
    return [
        Question(
            1e6 / mirror_us,
            "The writer is the bottleneck, and each commit demands one whole write of it.",
            [(1e6 / given.hyper_us, "That is with zHyperWrite. Use Metro Mirror's time.")],
        ),
        Question(
            100 * saved_us / (mirror_us + fibre_us),
            "Add the fibre's delay to both times, then compare them.",
            [
                (100 * saved_us / mirror_us, "That is the saving at no distance."),
                (100 * saved_us / (mirror_us + fibre_us / 2), "The answer has to come back, too."),
                (
                    100 * (saved_us + fibre_us) / (mirror_us + fibre_us),
                    "zHyperWrite must cross the distance as well.",
                ),
            ],
        ),
    ]


def _mean_batch(rate_per_s: float, fixed_us: float, page_us: float) -> float:
    return fixed_us / (1e6 / rate_per_s - page_us)


def _batch() -> Question:
    return Question(
        _mean_batch,
        "A write of b pages lasts fixed + b page. Set the commits that arrive in that time equal "
        "to b, and solve for b. The rate is per second and the times are in microseconds.",
        [
            (
                lambda rate_per_s, fixed_us, page_us: rate_per_s * (fixed_us + page_us) / 1e6,
                "That counts arrivals during a one-page write. A larger batch takes longer.",
            )
        ],
        cases=[(10_000, 400, 0), (20_000, 400, 10), (50_000, 900, 8), (6_000, 370, 9)],
    )


def _threads(given: SimpleNamespace) -> Question:
    def rate_per_s(threads: int, fibre_us: float) -> float:
        writer = LogWriter(Stage("write", "storage", 130 + 240 + fibre_us, 8 + 1))
        return solve_chain(writer, ClosedLoad(threads, 1000, 4096)).commits_per_s

    today_per_s, fibre_us = rate_per_s(given.threads_today, 0), 10 * given.distance_km
    return Question(
        next(n for n in count(given.threads_today) if rate_per_s(n, fibre_us) >= today_per_s),
        "Find today's rate with solve_chain, then add threads at the new distance until you "
        "reach it.",
        [
            (
                math.ceil(given.threads_today * (379 + fibre_us) / 379),
                "Threads also spend time thinking, and distance does not lengthen that.",
            )
        ],
        too_few="So few threads commit more slowly than the site does today.",
        too_many="That many would restore the rate, but so would fewer.",
    )


def _three_sites(given: SimpleNamespace) -> Question:
    def site(km: float) -> Series:
        return Series((Stage("store", "storage", 130, 8), Stage("fibre", "fibre", 10 * km)))

    def together(*kms: float) -> Parallel:
        return Parallel(tuple(map(site, kms)), tuple(map(str, kms)))

    middle, far = given.middle_km, given.far_km
    return Question(
        together(0, middle, far),
        "Use a Parallel with three branches. A distant one is a Series: the write and the fibre.",
        [
            (
                Series(together(0, middle, far).branches),
                "These go one after another. Overlap them.",
            ),
            (together(0, middle / 2, far / 2), "The answer has to come back, too."),
            (together(0, middle, middle + far), "Each distance is measured from the host."),
            (site(far), "The time is right, but this writes to only one of the three sites."),
        ],
        tolerance=0.001,
    )


def _cache(given: SimpleNamespace) -> Question:
    drain, archives = given.drain_mb_per_s, 2 * given.archive_share
    return Question(
        drain / (4 + archives),
        "Count the bytes that reach the cache for one byte logged: copies, mirrors and archives.",
        [
            (drain / 6, "The archives are compressed."),
            (drain / (2 + archives), "Each active copy is mirrored, into the same cache."),
            (drain / (4 + 2 * archives), "The archives are not mirrored."),
            (drain / (6 - archives), "The archives shrink to that share, and not by it."),
        ],
    )
