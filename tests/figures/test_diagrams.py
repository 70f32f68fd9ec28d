from dataclasses import replace

import pytest

from ziolab.figures.diagrams import io_path, trace_timeline, write_timelines
from ziolab.figures.showing import figure_digest
from ziolab.hardware import MirrorLink, SyncLink, Volume
from ziolab.paths import (
    Series,
    Stage,
    metro_mirror,
    spinning,
    striped,
    sync_write,
    volume_write,
    zhyperwrite,
)
from ziolab.solvers import LogWriter, OpenLoad, trace

VOLUME = Volume(fixed_us=100, page_us=10, start_us=20, shared_page_us=5)
WRITE = volume_write(VOLUME)


def bars(axes):
    """Each bar as (row, start, end)."""
    return [
        (round(bar.get_center()[1]), bar.get_x(), bar.get_x() + bar.get_width())
        for bar in axes.patches
    ]


def rows(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


def texts(axes):
    return [text.get_text() for text in axes.texts if text.get_text()]


def test_stripes_start_in_turn_and_then_overlap():
    (axes,) = write_timelines({"Striped": striped(WRITE, 2)}, pages=4).axes
    assert rows(axes) == ["stripe 1", "stripe 2"]
    first = [(0, 0, 20), (0, 20, 30), (0, 30, 150)]
    second = [(1, 30, 50), (1, 50, 60), (1, 60, 180)]
    assert bars(axes) == first + second
    assert axes.get_title(loc="left") == "Striped: 180 µs"


def test_panels_share_a_time_axis_and_a_legend():
    paths = {
        "Metro Mirror": metro_mirror(WRITE, MirrorLink(200, 1), distance_km=10),
        "zHyperWrite": zhyperwrite(WRITE, distance_km=10),
        "zHyperLink": spinning(sync_write(SyncLink(30, 2))),
    }
    figure = write_timelines(paths, pages=1)
    assert [axes.get_title(loc="left") for axes in figure.axes] == [
        "Metro Mirror: 436 µs",
        "zHyperWrite: 260 µs",
        "zHyperLink: 32 µs",
    ]
    assert [rows(axes) for axes in figure.axes] == [
        ["write"],
        ["primary", "secondary"],
        ["write", "processor"],
    ]
    assert all(axes.get_xlim() == (0, pytest.approx(436, rel=0.05)) for axes in figure.axes)
    legend = [text.get_text() for text in figure.legends[0].texts]
    assert legend.count("Cross the fibre") == 1
    assert {"Store", "Store (zHyperLink)", "Spin"} <= set(legend)


def test_the_path_shows_each_resource_in_order_with_its_demand():
    chain, demands = io_path(striped(WRITE, 2), pages=4).axes
    assert texts(chain) == [
        *("Host", "start (×2)", "Link", "transfer (×2)", "Storage system", "store (×2)"),
        *("A request for 4 pages", "Done after 180 µs"),
    ]
    assert bars(demands) == [(0, 0, 40), (1, 0, 20), (2, 0, 240)]


@pytest.mark.parametrize("draw", [io_path, lambda path, pages: write_timelines({"": path}, pages)])
def test_a_changed_tree_changes_the_drawing(draw):
    slower = volume_write(replace(VOLUME, fixed_us=101))
    longer = Series((WRITE, Stage("encrypt", "a resource of the reader's own", 5)))
    digests = [figure_digest(draw(path, 4)) for path in (WRITE, WRITE, slower, longer)]
    assert digests[0] == digests[1]
    assert len(set(digests)) == 3


def test_an_empty_drawing_is_refused():
    with pytest.raises(ValueError, match="at least one title"):
        write_timelines({}, pages=1)
    with pytest.raises(ValueError, match="one page or more"):
        io_path(WRITE, pages=0)


def test_a_trace_is_drawn_from_each_arrival_to_the_end_of_its_write():
    run = trace(LogWriter(WRITE), OpenLoad(9000, 4096), commits=50)
    shown = run.commits[5:15]
    waiting, written = trace_timeline(run, first=5, count=10).axes[1].containers
    starts_us, ends_us = [bar.get_x() for bar in waiting], [bar.get_bbox().x1 for bar in written]
    assert starts_us == pytest.approx(shown.arrival_us - shown.arrival_us[0])
    assert ends_us == pytest.approx(shown.end_us - shown.arrival_us[0])
    with pytest.raises(ValueError, match="first must be from 0"):
        trace_timeline(run, first=500)
