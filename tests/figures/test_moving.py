"""The scenes of the moving pictures are the library's own timelines and traces."""

import importlib
import json
from types import SimpleNamespace

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from ziolab.chapters.intro.live_log import live_log
from ziolab.figures import Slider, explorer
from ziolab.figures.moving import moving_html, play_writes
from ziolab.figures.widgets import sliders_widget
from ziolab.hardware import Volume
from ziolab.notebook.outputs import note_on, outputs_of
from ziolab.notebook.parameters import find_notebook
from ziolab.paths import mean_time_us, striped, volume_write
from ziolab.runner.notebooks import read_notebook
from ziolab.validation import STUDY_IDS

WRITE = volume_write(Volume(fixed_us=145, page_us=20, start_us=5))
PATHS = {"One": WRITE, "Four": striped(WRITE, 4)}
WIDGET = "application/vnd.jupyter.widget-view+json"


def content(output):
    return json.loads(note_on(output)["moving"])


def test_each_scene_of_a_race_ends_when_the_library_says(displayed):
    play_writes(PATHS, pages=6)
    picture = content(displayed[0])
    (control,) = picture["controls"]
    assert control["stops"][control["start"]] == "6"
    for position, pages in enumerate(control["stops"]):
        ends = [
            max(bar[2] for bar in p["bars"]) for p in picture["scenes"][str(position)]["panels"]
        ]
        assert ends == [mean_time_us(path, int(pages)) for path in PATHS.values()]
    assert picture["scenes"]["1"]["notice"] == "Beside “One”, “Four” takes 20% less time."
    with pytest.raises(ValueError, match="two paths"):
        play_writes({"One": WRITE}, pages=1)


def test_a_readers_title_stays_text(displayed):
    play_writes({"</script><img src=x>": WRITE, "b": WRITE}, pages=1)
    page = BeautifulSoup(moving_html(content(displayed[0]), alt='"><img>'), "html.parser")
    assert not page.select("img")
    assert json.loads(page.script.string) == content(displayed[0])


@pytest.mark.parametrize("study", STUDY_IDS)
def test_the_picture_that_a_chapters_model_drew_is_the_librarys(study):
    outputs = outputs_of(read_notebook(find_notebook(study)))
    (stored,) = (content(output) for output in outputs if "moving" in note_on(output))
    books = importlib.import_module(f"ziolab.studies.{study.replace('-', '_')}.opening").picture()
    assert len(books.scenes) > 5
    for name, scene in books.scenes.items():
        ends = [panel["end_us"] for panel in stored["scenes"][name]["panels"]]
        assert ends == pytest.approx([panel["end_us"] for panel in scene["panels"]], rel=1e-3)


def test_the_live_log_has_a_lone_writer_that_takes_every_waiting_commit():
    scenes = live_log().scenes
    for scene in scenes.values():
        starts = [start for start, _, _ in scene["writes"]]
        assert all(
            end <= later for (_, end, _), later in zip(scene["writes"], starts[1:], strict=False)
        )
        for arrival, write in scene["commits"]:
            assert arrival <= starts[write] and (not write or arrival >= starts[write - 1])
        for _, *shares in (leg for legs in scene["legs"].values() for leg in legs):
            assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] <= 1

    def wait_us(name):
        return int(scenes[name]["notice"].split()[3].replace(",", ""))

    by_distance = [wait_us(f"2,{stop},0") for stop in range(6)]
    assert by_distance == sorted(set(by_distance))
    assert wait_us("2,1,3") < wait_us("2,1,2") < wait_us("2,1,0")
    assert wait_us("2,2,3") == wait_us("2,2,2"), "zHyperLink does not reach 10 km"


@pytest.mark.parametrize("has_reader", [True, False])
def test_only_a_reader_at_work_gets_a_widget(displayed, monkeypatch, has_reader):
    kernel = SimpleNamespace(get_parent=lambda: {"content": {"allow_stdin": has_reader}})
    shell = SimpleNamespace(kernel=kernel)
    monkeypatch.setattr("IPython.core.getipython.get_ipython", lambda: shell)
    play_writes(PATHS, pages=4)
    assert (WIDGET in displayed[0]["data"]) == has_reader
    assert "image/png" in displayed[0]["data"]


def test_a_slider_in_jupyter_redraws_the_picture_and_the_sentence(displayed, monkeypatch):
    made = []
    monkeypatch.setattr("ziolab.figures.showing._has_a_reader", lambda: True)
    monkeypatch.setattr(
        "ziolab.figures.sliders.sliders_widget",
        lambda *given: made.append(sliders_widget(*given)) or made[0],
    )
    grid = pd.DataFrame([(x, k, x * k) for x in (1, 2) for k in (3, 27648)], columns=list("xky"))
    explorer(
        grid,
        x="x",
        y="y",
        sliders=[Slider("k", "Factor", 3)],
        readout=lambda rows: f"<{rows['y'].max()}",
        **dict.fromkeys(["title", "x_label", "y_label"], "Words"),
    )
    slider, readout, picture = made[0].children
    before = bytes(picture.value)
    slider.label = "27,648"
    assert "&lt;55296" in readout.value and bytes(picture.value) != before
