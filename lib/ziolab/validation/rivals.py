"""Give the joint fit a naive rule to beat: look up the most similar figure published elsewhere."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean

import numpy as np

from ziolab.calibration import Observation

_RATES = ("log rate", "throughput")
# A different copy, mirror or protocol counts as much as a size that is four times out.
_SIZE_STEP = math.log(4)
# For a word of a setting: the feature that it stands for, and whether it has that or lacks it.
_FEATURES = {
    "ccw": ("zHPF", -1),
    "metro_mirror": ("zHyperWrite", -1),
    "striped": ("stripes", 1),
    "compressed": ("compression", 1),
}
_FULL_WRITE_KIB, _STRIPES = 512, 4
_SPEEDS = {"log rate": 1, "write time": -1, "commit wait": -1}


def naive_figure(wanted: Observation, known: Sequence[Observation]) -> float:
    """Guess a figure from the same data that the model had, or return NaN if none is similar.

    For a change, the guess is the most similar change that the same feature made elsewhere, or else
    no change. For a level, the guess is read from the most similar curve of the same quantity. It
    is then corrected by such a change for each feature in which that curve's set-up differs.
    """
    if wanted.form != "level":
        return _as_printed(wanted, math.exp(_usual_log_speed_up(wanted, known)))
    if wanted.measured == "extra read time":
        write = replace(wanted, measured="write time")
        return naive_figure(write, known) - naive_figure(replace(write, size_kib=4), known)
    if wanted.measured == "write time":
        wanted, known = _on_one_volume(wanted), [*map(_on_one_volume, known)]
    levels = [each for each in known if each.form == "level" and _unit(each) == _unit(wanted)]
    alike = [each for each in levels if each.measured == wanted.measured] or levels
    if not alike:
        return math.nan
    gains = {
        word: sign
        * _usual_log_speed_up(replace(wanted, feature=feature, setting=frozenset()), known)
        for word, (feature, sign) in _FEATURES.items()
    }

    def log_level(each: Observation) -> float:
        gain = sum(by * ((w in wanted.setting) - (w in each.setting)) for w, by in gains.items())
        as_printed = math.log(each.published * _scale(each) / _scale(wanted))
        return as_printed + gain * _SPEEDS.get(wanted.measured, 0)

    return math.exp(_nearest(wanted, alike, log_level))


def _on_one_volume(each: Observation) -> Observation:
    """A write holds 128 pages at most, and a striped one takes as long as a stripe's share does."""
    if (each.measured, each.form) != ("write time", "level") or "striped" not in each.setting:
        return each
    share_kib = min(each.size_kib, _FULL_WRITE_KIB) / _STRIPES
    return replace(each, size_kib=share_kib, setting=each.setting - {"striped"})


def _usual_log_speed_up(wanted: Observation, known: Sequence[Observation]) -> float:
    alike = [each for each in known if each.feature == wanted.feature]
    return _nearest(wanted, alike, _log_speed_up) if alike else 0.0


def _nearest(
    wanted: Observation, alike: Sequence[Observation], figure: Callable[[Observation], float]
) -> float:
    """Interpolate the most similar curves at the wanted size, and return their mean."""

    def curve_of(each: Observation) -> tuple[str, str, list[str]]:
        return each.source, each.curve, sorted(each.setting)

    size, answers = math.log(wanted.size_kib), []
    for _, members in groupby(sorted(alike, key=curve_of), curve_of):
        curve = sorted(members, key=lambda each: each.size_kib)
        sizes = np.log([each.size_kib for each in curve])
        beyond = max(sizes[0] - size, size - sizes[-1], 0) / _SIZE_STEP
        distance = round(len(wanted.setting ^ curve[0].setting) + beyond, 1)
        figures = [figure(each) for each in curve]
        answer = np.interp(size, sizes, figures)
        if (wanted.measured, wanted.form) == ("write time", "level"):  # It is a straight line.
            answer = np.log(np.interp(wanted.size_kib, np.exp(sizes), np.exp(figures)))
        answers.append((distance, float(answer)))
    least = min(distance for distance, _ in answers)
    return fmean(answer for distance, answer in answers if distance == least)


def _log_speed_up(each: Observation) -> float:
    ratio = math.log(each.as_ratio(each.published))
    return ratio if each.form == "times" or each.measured in _RATES else -ratio


def _as_printed(wanted: Observation, speed_up: float) -> float:
    if wanted.form == "times":
        return speed_up
    rise_percent = 100 * ((speed_up if wanted.measured in _RATES else 1 / speed_up) - 1)
    return rise_percent if wanted.form == "rise" else -rise_percent


def _unit(each: Observation) -> str:
    return "us" if each.unit == "ms" else each.unit


def _scale(each: Observation) -> float:
    return 1000 if each.unit == "ms" else 1
