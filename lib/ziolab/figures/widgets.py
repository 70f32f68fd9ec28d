"""The sliders and moving pictures as Jupyter widgets, for a reader who is running a notebook."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from ziolab.resources import project_root

_RENDER = """
export default {
  render({ model, el }) {
    el.innerHTML = model.get("html");
    return startMovingPicture(el.firstElementChild);
  },
};
"""


def moving_widget(markup: str) -> Any:
    """Play a moving picture's markup with the site's own script."""
    import anywidget
    import traitlets

    static = project_root() / "book/_static"

    class MovingPicture(anywidget.AnyWidget):
        _esm = (static / "moving.js").read_text(encoding="utf-8") + _RENDER
        _css = (static / "moving.css").read_text(encoding="utf-8")
        html = traitlets.Unicode().tag(sync=True)

    return MovingPicture(html=markup)


def sliders_widget(
    controls: Sequence[Mapping[str, Any]], draw: Callable[[Sequence[int]], tuple[bytes, str]]
) -> Any:
    """Show the PNG and the sentence that `draw` gives for the sliders' positions."""
    import ipywidgets

    sliders = [
        ipywidgets.SelectionSlider(
            options=[(text, position) for position, text in enumerate(control["stops"])],
            value=control["start"],
            description=control["label"],
            continuous_update=False,
            style={"description_width": "initial"},
            layout={"width": "100%", "max_width": "630px"},
        )
        for control in controls
    ]
    picture = ipywidgets.Image(format="png", layout={"width": "100%", "max_width": "630px"})
    readout = ipywidgets.HTML(layout={"max_width": "630px"})

    def redraw(_: object = None) -> None:
        picture.value, sentence = draw([slider.value for slider in sliders])
        readout.value = f'<p style="line-height: 1.4">{escape(sentence)}</p>'

    for slider in sliders:
        slider.observe(redraw, "value")
    redraw()
    return ipywidgets.VBox([*sliders, readout, picture])
