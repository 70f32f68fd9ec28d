"""Lab 1: the operational laws, on SAS's channel measurements."""

from collections.abc import Sequence
from itertools import count
from types import SimpleNamespace

from ziolab.course.givens import Given, Picker
from ziolab.course.questions import Question
from ziolab.evidence import load_claims
from ziolab.hardware import Channel, Link
from ziolab.paths import Series, Stage, channel_read
from ziolab.solvers import solve_streams


def figures(pick: Picker) -> dict[str, Given]:
    # One factor for every rate keeps SAS's table true to the laws that the lab applies to it.
    speed, effort = pick(1.0, 0.6, 1.6, 0.01), pick(1.0, 0.7, 1.08, 0.01)
    link_mb_per_s = int(round(800 * speed * pick(1.0, 1.04, 1.7, 0.01), -1))
    return {
        "speed": Given(speed, "The factor by which the table's rates differ from SAS's"),
        "effort": Given(effort, "The factor by which its utilisations differ from SAS's"),
        "link_mb_per_s": Given(link_mb_per_s, "What one link can carry in each direction (MB/s)"),
        "decrypt_us": Given(pick(10, 5, 40), "The decryptor's time for each read (µs)"),
        "decrypt_block_us": Given(pick(90, 40, 220), "Its further time for each block (µs)"),
    }


def questions(given: SimpleNamespace) -> list[Question]:
    return [*_from_the_tables(given), _bound(), *_with_decryption(given)]


def _from_the_tables(given: SimpleNamespace) -> list[Question]:
    claims = load_claims("sas-zhpf")

    def shown(run: str, column: str) -> float:
        factor = given.effort if column == "channel-util" else given.speed
        return float(round(claims[f"sas-zhpf.{run}.{column}"].value * factor))

    def demand_us(run: str) -> float:
        return 1e4 * shown(run, "channel-util") / shown(run, "ops-rate")

    one_us, three_us = demand_us("table7.ccw"), demand_us("table6.ccw")
    cycle_us = 1e6 * 64 / (2 * shown("table7.zhpf", "ops-rate"))
    link_room = given.link_mb_per_s / shown("table7.zhpf", "read-rate")
    processor_room = 100 / shown("table7.zhpf", "channel-util")
    return [
        Question(
            one_us,
            "In one second, how long is the processor busy, and how many reads share that time?",
            [
                (
                    1e6 / shown("table7.ccw", "ops-rate"),
                    "That is the gap between reads, idle time too.",
                ),
                (demand_us("table7.zhpf"), "That is the zHPF run. Use the CCW one."),
                (three_us, "That is the three-block run. Use the one-block run."),
            ],
        ),
        Question(
            (three_us - one_us) / 2,
            "Find the demand of a three-block read too. What does it do that a short one does not?",
            [
                (three_us / 3, "That charges the blocks with the cost of the I/O as well."),
                (three_us - one_us, "The longer read has more than one extra block."),
                ((three_us - one_us) / 3, "How many more blocks has the longer read?"),
            ],
        ),
        Question(
            cycle_us,
            "Little's law says N = X R. Draw the box round all the streams and both channels.",
            [(2 * cycle_us, "The rate in the table is for one channel, and there are two.")],
        ),
        Question(
            min(link_room, processor_room),
            "Work out how busy the link is, too. Which resource reaches 100% first?",
            [
                (
                    processor_room,
                    "That is the processor's headroom. Does anything else fill first?",
                ),
                (2 * link_room, "Reads can use only one direction of the link."),
            ],
        ),
    ]


def _bound_per_s(streams: int, needs_us: Sequence[float], delay_us: float) -> float:
    return 1e6 * min(streams / (sum(needs_us) + delay_us), 1 / max(needs_us))


def _bound() -> Question:
    return Question(
        _bound_per_s,
        "One limit holds if nobody ever queues, the other if the busiest resource never rests.",
        [
            (lambda _, needs, __: 1e6 / max(needs), "A few streams cannot fill the bottleneck."),
            (
                lambda streams, needs, delay: 1e6 * streams / (sum(needs) + delay),
                "That grows for ever. What stops it when there are many streams?",
            ),
        ],
        cases=[
            (1, [60, 35], 200),
            (3, [15, 35], 300),
            (64, [60, 35], 200),
            (40, [5, 35, 9], 90),
            (2, [20, 10, 30], 100),
            (30, [10, 20, 45], 50),
        ],
    )


def _with_decryption(given: SimpleNamespace) -> list[Question]:
    read = channel_read(Channel(10, 5), Link(800), 27648, delay_us=200)
    decrypt = Stage("decrypt", "decryptor", given.decrypt_us, given.decrypt_block_us)
    decrypted, one_block_us = Series((read, decrypt)), decrypt.fixed_us + decrypt.page_us
    queues = {"channel processor": 2, "link": 2}
    target_per_s = 0.95 * solve_streams(read, 1, 64, queues).requests_per_s

    def rate_per_s(decryptors: int) -> float:
        return solve_streams(decrypted, 1, 64, queues | {"decryptor": decryptors}).requests_per_s

    return [
        Question(
            decrypted,
            "Make a Series of two steps: the old read, then a new Stage. A Stage takes a name, "
            "then its resource, and then both of its costs.",
            [
                (
                    Series((read, Stage("", "decryptor", one_block_us))),
                    "Part of the cost is paid for every block.",
                ),
                (Series((decrypt, read)), "Data cannot be decrypted until it has been read."),
            ],
            tolerance=0.001,
            resources=["decryptor", *queues],
        ),
        Question(
            next(number for number in count(1) if rate_per_s(number) >= target_per_s),
            'Add "decryptor" to the queues, and try one, two, three... with solve_streams.',
            [
                (
                    next(n for n in count(1) if n * 1e6 / one_block_us >= target_per_s),
                    "That many would do if they were always busy. Reads arrive unevenly.",
                )
            ],
            too_few="With so few, the rate falls by more than 5%.",
            too_many="That many would keep the rate, but so would fewer.",
        ),
    ]
