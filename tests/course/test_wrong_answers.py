"""Answers that a student might well give, to each question that takes a tree or a function."""

import functools
import math

import pytest
from labs import code, run, solved

from ziolab import paths

LAB_1, LAB_2 = "lab-1-operational-laws", "lab-2-fork-join"
LAB_3, LAB_4 = "lab-3-group-commit", "lab-4-spinning"
BOUND, STRIPED = "lambda n, d, z: 1e6 * ", "lambda n, k, s: "
BATCH, GAIN = "lambda x, o, p: ", "lambda f, c: "
# What the expressions below may use, beside the names that the lab itself defines.
SHORTHAND = """
a, b = (getattr(given, name, 0) for name in ("decrypt_us", "decrypt_block_us"))
o, p = (getattr(given, name, 0) for name in ("io_fixed_us", "io_page_us"))
near_km, far_km = (getattr(given, name, 0) for name in ("middle_km", "far_km"))
def at_once(*branches):
    return Parallel(branches, tuple(map(str, range(len(branches)))))
def dealt(n, k):
    return [len(range(first, n, k)) for first in range(k)]
"""
# Each wrong answer has some words of the advice that it should get.
WRONG = {
    (LAB_1, 5): {
        BOUND + "min(n / (max(d) + z), 1 / max(d))": "yours gives",
        BOUND + "min(n / sum(d), 1 / max(d))": "yours gives",
        BOUND + "min(n / z, 1 / max(d))": "yours gives",
        BOUND + "min(n / (sum(d) + z), 1 / sum(d))": "yours gives",
        BOUND + "min(n / (sum(d) + z), 1 / min(d))": "yours gives",
        BOUND + "min(n / (sum(d) + z), 1 / d[0])": "yours gives",
        BOUND + "min(n / (sum(d) + z), 1 / max(*d, z))": "yours gives",
        BOUND + "min(n / (sum(d) + z), 1 / max(d[0], d[1]))": "yours gives",
        BOUND + "min(n / (d[0] + d[1] + z), 1 / max(d))": "yours gives",
        BOUND + "max(n / (sum(d) + z), 1 / max(d))": "yours gives",
        BOUND + "min(n / (sum(d) + z), 1 / max(d)) / 1e6": "units",
    },
    (LAB_1, 6): {
        'Series((read, Stage("decrypt", "link", a, b)))': 'uses the resource "decryptor"',
        'Series((read, Stage("decryptor", "decrypt", a, b)))': 'uses the resource "decryptor"',
        'Series((read, Stage("decrypt", "Decryptor", a, b)))': 'uses the resource "decryptor"',
        'Series((read, Stage("", "decryptor", a), Stage("", "link", 0, b)))': "too little work",
        'Series((read, Stage("decrypt", "decryptor", b, a)))': "too quick",
        'Series((read, Stage("decrypt", "decryptor", a + b)))': "for every block",
        'Series((read, Stage("decrypt", "decryptor", 0, b)))': "too quick",
        "Series((decrypt, read))": "until it has been read",
        "Series((read, decrypt, decrypt))": "too slow",
        "at_once(read, decrypt)": "too quick",
        "decrypt": 'uses the resource "channel processor"',
        "read": 'uses the resource "decryptor"',
    },
    (LAB_2, 4): {
        STRIPED + "s + o + p * ceil(n / k)": "take turns",
        STRIPED + "k * s + o + p * ceil(n / k)": "yours gives",
        STRIPED + "min(n, k) * s + o + p * ceil(n / k)": "yours gives",
        STRIPED + "min(n, k) * s + o + p * max(n // k, 1)": "yours gives",
        STRIPED + "k * s + o + p * n / k": "yours gives",
        STRIPED + "max(i * s + o + p * m for i, m in enumerate(dealt(n, k)) if m)": "yours gives",
        STRIPED + "max(i * s + o + p * m for i, m in enumerate(dealt(n, k), 1))": "yours gives",
        STRIPED + "max(s + o + p * ceil(n / k), min(n, k) * s + o + p * max(n // k, 1))": "yours",
        STRIPED + "striped_us(n, 1 if k == 1 else 4, s)": "yours gives",
        STRIPED + "striped_us(n, k, 50)": "yours gives",
    },
    (LAB_2, 7): {
        "shared_luck": "share one hold-up",
        "one_volume": "At a size of 2, your tree is too quick",
        "striped(write, 4)": "too quick",
        "striped(hold_up, 4)": "too quick",
        "striped(one_volume, 3)": "your tree is too",
        "striped(one_volume, 5)": "your tree is too",
        "at_once(*[one_volume] * 4)": "too slow",
        "Series((striped(write, 4), *[hold_up] * 4))": "too slow",
        "Series((striped(write, 4), at_once(*[hold_up] * 4)))": "too slow",
        "Series((striped(write, 4), Either(chance, wait, hold_up.otherwise)))": "too slow",
        "striped(at_once(write, hold_up), 4)": "too quick",
        "striped(Series((write, wait)), 4)": "too slow",
    },
    (LAB_3, 3): {
        BATCH + "x * o / 1e6": "yours gives",
        BATCH + "x * (o + p) / 1e6": "one-page write",
        BATCH + "x * o / (1e6 + x * p)": "yours gives",
        BATCH + "x * (o + p) / (1e6 - x * p)": "yours gives",
        BATCH + "x * o / (1 - x * p)": "yours gives",
        BATCH + "1 + mean_batch(x, o, p)": "yours gives",
        BATCH + "round(mean_batch(x, o, p))": "yours gives",
        BATCH + "o + p * mean_batch(x, o, p)": "yours gives",
    },
    (LAB_3, 5): {
        "far": "only one of the three",
        "at_once(far)": "only one of the three",
        "at_once(local, far)": "too little",
        "at_once(middle, far)": "too little",
        "at_once(local, local, far)": "too little",
        "at_once(local, site(near_km / 2), far)": "too little",
        "at_once(local, far, far)": "too much",
        "at_once(local, local, middle, far)": "too much",
        'at_once(local, Stage("", "fibre", 10 * near_km), far)': "too little",
        "at_once(local, middle.steps[1], far.steps[1])": "too quick",
        "at_once(local, site(near_km / 2), site(far_km / 2))": "come back",
        "Series((local, middle, far))": "one after another",
        "Series((local, at_once(middle, far)))": "too slow",
        "zhyperwrite(zhyperwrite(local, near_km), far_km)": "too slow",
    },
    (LAB_4, 2): {
        GAIN + "f * c": "fall in latency",
        GAIN + "1 / (1 - f * c)": "the ratio",
        GAIN + "1 / (1 - f * (1 - c)) - 1": "yours gives",
        GAIN + "1 / (1 - f) - 1": "yours gives",
        GAIN + "1 / (1 - f + f / (1 + c)) - 1": "yours gives",
        GAIN + "f * c / (1 + f * c)": "yours gives",
        GAIN + "f * c / (1 - c)": "raised ZeroDivisionError",
        GAIN + "100 * throughput_gain(f, c)": "percentage",
    },
    (LAB_4, 6): {
        "together": "still overlap",
        "spinning(one_copy)": "too quick",
        "Series((one_copy, one_copy))": "nothing spins",
        "Series((together, together))": "four writes",
        "spinning(Series((copies(one_copy, 2),) * 2))": "four writes",
        "Series((spinning(one_copy), one_copy))": "too little work",
        "spinning(Series((spinning(one_copy),) * 2))": "too much work",
        "at_once(spinning(one_copy), spinning(one_copy))": "too quick",
    },
}
# Other right ways to build the same thing.
RIGHT = {
    (LAB_1, 6): [
        "Series((*read.steps, decrypt))",
        'Series((read, Stage("set up", "decryptor", a), Stage("work", "decryptor", 0, b)))',
    ],
    (LAB_2, 7): [
        "striped(one_volume, 4)",
        "at_once(*(Portion(one_volume, index, 4) for index in range(4)))",
    ],
    (LAB_3, 5): [
        "at_once(far, site(0), middle)",
        "at_once(zhyperwrite(local, far_km), middle)",
        'at_once(*(Stage("", "site", 130 + 10 * km, 8) for km in (0, near_km, far_km)))',
        'at_once(local, middle, Series((Stage("", "out", 5 * far_km), site(far_km / 2))))',
    ],
    (LAB_4, 6): [
        "Series((spinning(one_copy), spinning(one_copy)))",
        "spinning(copies(one_copy, 2, parallel=False))",
    ],
}
each_seed = pytest.mark.parametrize("seed", ["", "s1234567", "20260042"])


@functools.cache
def names_in(lab, seed):
    library = {name: getattr(paths, name) for name in paths.__all__} | {"ceil": math.ceil}
    names = run([*code(solved(lab)), SHORTHAND], seed)
    names.update(library | names)
    return names


def mark(lab, number, answer, seed):
    names = names_in(lab, seed)
    names["lab"].check(number, eval(answer, names))
    return names["lab"].marks[number]


@each_seed
@pytest.mark.parametrize(("lab", "number"), WRONG)
def test_a_plausible_wrong_answer_fails_with_advice_that_suits_it(lab, number, seed, displayed):
    marks = {answer: mark(lab, number, answer, seed) for answer in WRONG[lab, number]}
    assert [answer for answer, got in marks.items() if got.status != "wrong"] == []
    if not seed:  # With other figures, a tree may be out in the other direction.
        advice = {answer: got.advice for answer, got in marks.items()}
        assert {a: said for a, said in advice.items() if WRONG[lab, number][a] not in said} == {}


@each_seed
@pytest.mark.parametrize(("lab", "number"), RIGHT)
def test_a_right_tree_passes_however_it_is_built(lab, number, seed, displayed):
    answers = RIGHT[lab, number]
    assert [each for each in answers if mark(lab, number, each, seed).status != "right"] == []
