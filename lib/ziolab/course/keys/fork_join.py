"""Lab 2: fixed cost and fork-join, on IBM's striping note."""

import math
from types import SimpleNamespace

from ziolab.course.givens import Given, Picker
from ziolab.course.questions import Question
from ziolab.evidence import load_claims
from ziolab.hardware import Volume
from ziolab.paths import Either, Series, Stage, mean_time_us, striped, volume_write


def figures(pick: Picker) -> dict[str, Given]:
    claims = load_claims("db2-striping")
    one_us = claims["db2-striping.arithmetic.one-page-time"].value
    full_us = 1000 * claims["db2-striping.arithmetic.128-page-time"].value
    return {
        "one_page_us": Given(pick(one_us, 120, 320), "A write of one page (µs)"),
        "full_write_us": Given(pick(full_us, 1500, 4000, 10), "A write of 128 pages (µs)"),
        "io_fixed_us": Given(pick(150, 100, 260, 5), "An I/O's fixed time, after its start (µs)"),
        "io_page_us": Given(pick(20, 10, 28), "Its time for each page (µs)"),
        "slow_start_us": Given(pick(70, 55, 160), "The time of a start, in question 5 (µs)"),
        "hold_up_share": Given(pick(0.1, 0.08, 0.3, 0.005), "The share of I/Os that are held up"),
        "hold_up_us": Given(pick(2000, 1800, 4000, 50), "The length of a hold-up (µs)"),
    }


def questions(given: SimpleNamespace) -> list[Question]:
    return [*_from_the_note(given), *_with_starts(given), *_with_hold_ups(given)]


def _from_the_note(given: SimpleNamespace) -> list[Question]:
    one_us, full_us = given.one_page_us, given.full_write_us
    page_us = (full_us - one_us) / 127
    fixed_us = one_us - page_us
    ratio = (fixed_us + 4 * page_us) / (fixed_us + 16 * page_us)
    return [
        Question(
            page_us,
            "Both writes pay the fixed cost once, so subtract one from the other.",
            [
                (full_us / 128, "That shares the fixed cost among the pages. Take it out first."),
                ((full_us - one_us) / 128, "Close. How many more pages has the longer write?"),
            ],
            tolerance=0.004,
        ),
        Question(
            fixed_us / page_us,
            "Find the fixed cost. How many pages take that long to move?",
            [(one_us / page_us, "A one-page write includes one page's time, so is not all fixed.")],
            tolerance=0.04,
        ),
        Question(
            100 * (ratio - 1),
            "Each stripe writes a quarter of the pages, and all four finish together.",
            [
                (-75.0, "Every stripe still pays the whole fixed cost."),
                (100 * ratio, "That is what remains. Give the change."),
            ],
            tolerance=0.015,
        ),
    ]


def _with_starts(given: SimpleNamespace) -> list[Question]:
    def striped_us(pages: int, stripes: int, start_us: float) -> float:
        volume = Volume(given.io_fixed_us, given.io_page_us, start_us)
        return mean_time_us(striped(volume_write(volume), stripes), pages)

    def started_together_us(pages: int, stripes: int, start_us: float) -> float:
        return float(start_us + given.io_fixed_us + given.io_page_us * math.ceil(pages / stripes))

    def stripes_gain(pages: int) -> bool:
        return striped_us(pages, 4, given.slow_start_us) < striped_us(pages, 1, given.slow_start_us)

    return [
        Question(
            striped_us,
            "List each stripe's pages and the time at which it ends. The last to start may have "
            "fewer pages than the others, and a stripe with none is never started.",
            [
                (
                    started_together_us,
                    "The starts take turns: the second stripe waits for the first to be started.",
                )
            ],
            cases=[
                (4, 1, 5),
                (16, 4, 0),
                (16, 4, 50),
                (2, 4, 50),
                (5, 4, 2),
                (5, 4, 50),
                (7, 4, 6),
                (20, 3, 4),
                (12, 8, 30),
            ],
            tolerance=0.001,
        ),
        Question(
            next(pages for pages in range(128, 0, -1) if not stripes_gain(pages)) + 1,
            "Compare four stripes with one at every size, and find the last size that is no gain.",
            too_few="Four stripes are no quicker than one at that size, or at some larger one.",
            too_many="Four stripes do gain from that size on, but they begin to gain sooner.",
        ),
    ]


def _with_hold_ups(given: SimpleNamespace) -> list[Question]:
    write, share = volume_write(Volume(given.io_fixed_us, given.io_page_us, 5)), given.hold_up_share
    hold_up = Either(share, Stage("wait", "disk", given.hold_up_us), Stage("no wait", "disk"))
    return [
        Question(
            1 - (1 - share) ** 4,
            "Start from the chance that all four stripes escape.",
            [
                (4 * share, "Adding the chances counts twice the writes in which two are held up."),
                ((1 - share) ** 4, "That is the chance that none is held up."),
                (share**4, "That is the chance that all are. One is enough to delay the write."),
            ],
        ),
        Question(
            striped(Series((write, hold_up)), 4),
            "First build what one volume does, a write and then a hold-up. Then stripe that.",
            [
                (
                    Series((striped(write, 4), hold_up)),
                    "Here all the stripes share one hold-up. Each should run its own risk.",
                ),
            ],
        ),
    ]
