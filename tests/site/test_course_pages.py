"""Nobody gets a lab's solutions by accident."""

import pytest
from bs4 import BeautifulSoup

from ziolab.course.handouts import solved_labs
from ziolab.runner.notebooks import read_notebook, tags
from ziolab.website.pages import launch_links
from ziolab.website.repository import Repository

each_lab = pytest.mark.parametrize("name", [path.stem for path in solved_labs()])


@each_lab
def test_a_download_has_solutions_only_if_its_name_and_its_label_say_so(site, name):
    page = site / f"book/labs/{name}.html"
    links = BeautifulSoup(page.read_bytes(), "html.parser").select("a.download, a[download]")
    offered = {}
    for link in links:
        file = page.parent / link["href"]
        has_solutions = any("solution" in tags(cell) for cell in read_notebook(file).cells)
        assert ("solutions" if has_solutions else "student") in link.text
        offered[file.name] = has_solutions
    assert offered == {f"{name}.ipynb": False, f"{name}-solutions.ipynb": True}


@each_lab
def test_binder_and_colab_open_the_student_notebook(site, name):
    links = launch_links(f"book/labs/{name}.ipynb", Repository(name="a/b", revision="c"))
    assert links["Binder"].endswith(f"book/labs/student/{name}.ipynb")
    published = site.joinpath("_downloads", *links["Colab"].split("/")[-2:])
    assert not any("solution" in tags(cell) for cell in read_notebook(published).cells)


def test_on_a_phone_the_course_shows_the_student_notebooks_and_no_link_to_a_solution(visit):
    visit.tab.set_viewport_size({"width": 360, "height": 740})
    tab = visit.open("book/course.html")
    in_view = """links => links
      .filter(a => a.checkVisibility() && a.getBoundingClientRect().right <= innerWidth)
      .map(a => a.href)"""
    in_table = tab.eval_on_selector_all("article table:first-of-type a", in_view)
    assert sum(address.endswith(".ipynb") for address in in_table) == len(solved_labs())
    everywhere = tab.eval_on_selector_all("article a", in_view)
    assert [address for address in everywhere if "/labs/" in address] == []
