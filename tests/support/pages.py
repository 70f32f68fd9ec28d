"""Run a page's cells in this process, which is far quicker than in a kernel."""

from contextlib import contextmanager, nullcontext
from dataclasses import replace
from unittest import mock

from ziolab.studies.mq_zhyperwrite import side_fits
from ziolab.validation import STUDY_IDS, load_study


@contextmanager
def collecting():
    outputs = []

    def display(data, metadata=None, raw=False, **options):
        outputs.append({"data": data, "metadata": metadata, **options})

    with (
        mock.patch("IPython.display.display", display),
        mock.patch("ziolab.figures.showing.small_png", lambda _: b""),
    ):
        yield outputs


def quick_fit(page):
    """For tests of what follows a fit, a few draws will do, and MQ's stored fit."""
    if page not in STUDY_IDS:
        return nullcontext()
    fit = load_study(page).fit

    def quickly(*arguments, **options):
        found = side_fits.stored_fit() if page == "mq-zhyperwrite" else fit(*arguments, **options)
        return replace(found, draws=found.draws[:4])

    return mock.patch.object(load_study(page), "fit", quickly)
