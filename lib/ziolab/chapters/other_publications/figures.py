"""The figures of the page on other publications."""

from collections.abc import Mapping
from itertools import pairwise, product

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ziolab.experiments import outside_mq as other
from ziolab.figures import dot_plot, model_line, new_figure, plain_log_axis, published_points
from ziolab.figures.cases import Band, band
from ziolab.inference import Fit, Samples, Values, propagate
from ziolab.model import LogRun, Machine, Product
from ziolab.model.change_errors import layout_extents, load_change_errors
from ziolab.paths import LogLayout
from ziolab.validation.rules import VALUE_TOLERANCE

_CHANGES = {
    "db2-zhyperlink-2021.result.log-wait-reduction": "zHyperLink: cut in Db2's log wait",
    "ZHW2-01": "zHyperWrite: cut in Db2's wait",
    "ZVM62-01": "zHPF: cut in service time",
    "MQZ14-09": "Compression: gain at 1 MB, z14",
    "db2-striping.single-page.quiet.striping-increase": "Stripes, 2015: rise in time, 1 page",
    "db2-striping.quiet.small-commit.time-increase": "Stripes, 2015: rise in time, 16.5 pages",
    "db2-striping.quiet.large-commit.time-reduction": "Stripes, 2015: cut in time, 46.4 pages",
    "db2-striping.quiet.no-commit.bandwidth-increase": "Stripes, 2015: gain in bandwidth",
    "SG8404-01": "Stripes, 2017: gain in rate, 1.1 pages",
    "SG8404-02": "Stripes, 2017: gain in rate, 12 pages",
}

SIZES_KIB = (4, 32, 128, 256, 1024, 4096)
_MACHINES = {"MQZ16": "z15, DS8900F", "MQZ15": "z15, DS8870", "MQZ14": "z14, DS8870"}


def levels_figure(rows: pd.DataFrame) -> Figure:
    """The signed error of each left-out time, rate or cost, against the published figure."""
    levels = rows[rows["kind"] == "level"]
    figure, axes = new_figure("Published figure, in its own unit", "Error (%)", height_in=3.6)
    axes.axhspan(-100 * VALUE_TOLERANCE, 100 * VALUE_TOLERANCE, color="grey", alpha=0.15)
    is_mq_report = levels["source"] == "mq-zhyperwrite"
    groups = {"The MQ report": levels[is_mq_report], "The others": levels[~is_mq_report]}
    for series, (name, group) in enumerate(groups.items()):
        errors = 100 * (group["ours"] / group["published"] - 1)
        published_points(axes, group["published"], errors, label=name, series=series)
    for line in axes.lines:
        line.set_markersize(4)
    plain_log_axis(axes, "x")
    return figure


def changes_figure(rows: pd.DataFrame) -> Figure:
    """Published changes, beside the predictions that were made without their publications."""
    shown = rows.loc[list(_CHANGES)]
    ours = shown["ours"], shown["low"], shown["high"]
    labels = list(_CHANGES.values())
    return dot_plot(labels, shown["published"], *ours, x_label="Change (%)", naive=shown["naive"])


def rate_changes(fit: Fit, layouts: Mapping[str, LogLayout]) -> list[Band]:
    """The percentage change in MQ's log rate from each layout to the next, at `SIZES_KIB`.

    Each change is three arrays: the best values, and the two ends of their 90% intervals.
    """

    def run(values: Values, layout: LogLayout, kib: float) -> LogRun:
        machine, mq = Machine.of("z14-ds8870", values), Product.of("mq", values)
        return other.at_full_speed(machine, mq, layout, kib)

    def log_rates(values: Values) -> dict[str, float]:
        cases = product(layouts.items(), SIZES_KIB)
        return {f"{name}:{kib}": run(values, log, kib).log_mb_per_s for (name, log), kib in cases}

    def change_percent(before: str, after: str, kib: float) -> Samples:
        cache_share = run(fit.values, layouts[after], kib).copy_cache_share
        extents = layout_extents(layouts[before], layouts[after], cache_share)
        ratios = rates[f"{after}:{kib}"] / rates[f"{before}:{kib}"]
        return 100 * (load_change_errors().widened(ratios, extents) - 1)

    rates = propagate(log_rates, fit)
    return [band(change_percent(*pair, kib) for kib in SIZES_KIB) for pair in pairwise(layouts)]


def ccw_figure(change: Band) -> Figure:
    """What turning zHPF off does to the log rate."""
    figure, axes = new_figure("Message size (KB)", "Change in log rate (%)", height_in=3.2)
    model_line(axes, SIZES_KIB, *change)
    plain_log_axis(axes, "x", base=4)
    return figure


def compression_figure(change: Band, table: pd.DataFrame, label: str = "Model") -> Figure:
    """The gain from compressing archives, beside IBM's gains in the scored `table`."""
    figure, axes = new_figure("Message size (KB)", "Gain in log rate (%)")
    model_line(axes, SIZES_KIB, *change, label=label)
    for series, machine in enumerate(("z13", "z14", "z15"), start=1):
        gains = table["published"][table["curve"].str.contains(f"compression, {machine}")]
        sizes_kib = other.COMPRESSION_SIZES_KIB[: len(gains)]
        published_points(axes, sizes_kib, gains, [True] * len(gains), label=machine, series=series)
    plain_log_axis(axes, "x", base=4)
    return figure


def cpu_figure(table: pd.DataFrame) -> Figure:
    """The shape of the processor time for each MB, on two later machines."""
    figure, axes = new_figure("Message size (KB)", "CPU (µs per MB)")
    for series, machine in enumerate(("z15", "z16")):
        _draw_cpu(axes, table[table["curve"] == f"Shape of CPU per MB, {machine}"], machine, series)
    plain_log_axis(axes, "x", base=4)
    plain_log_axis(axes, "y")
    return figure


def blind_figure(blind: pd.DataFrame) -> Figure:
    """The blind test's curve for the DS8900F: the measurements, the model and the naive rule."""
    rows = blind[blind["source"] == "MQZ16"]
    sizes_kib = rows["message_kib"]
    figure, axes = new_figure("Message size (KB)", "Log rate, one copy (MB/s)")
    model_line(axes, sizes_kib, rows["ours"], rows["low"], rows["high"], label="Model")
    model_line(axes, sizes_kib, rows["naive"], label="Naive rule", series=1)
    published_points(axes, sizes_kib, rows["published"], label="Published")
    plain_log_axis(axes, "x", base=4)
    plain_log_axis(axes, "y")
    return figure


def _draw_cpu(axes: Axes, rows: pd.DataFrame, machine: str, series: int) -> None:
    ours = rows["ours"], rows["low"], rows["high"]
    model_line(axes, other.Z16_SIZES_KIB, *ours, label=machine, series=series)
    published_points(axes, other.Z16_SIZES_KIB, rows["published"], label=machine, series=series)
