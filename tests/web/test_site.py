"""The site as a reader meets it, served from a sub-path. `in_pyodide.py` has the notebooks."""

import json
import re
from importlib.metadata import version
from io import BytesIO
from urllib.parse import urljoin
from zipfile import ZipFile

import pytest
from axe_playwright_python.sync_playwright import Axe
from dendrostep.course import notebooks
from dendrostep.course.site import build_site
from playwright.sync_api import expect
from web.hosting import PHONE, PROJECTOR, hosted, visitor

pytestmark = pytest.mark.browser

LESSONS = ["01-merging", "05-top-down"]  # between them, every kind of widget
PAGES = ["index", *LESSONS, "practice"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    build_site(folder, lessons=[notebooks.folder() / f"{name}.ipynb" for name in LESSONS])
    with hosted(folder) as server:
        yield server


@pytest.fixture
def phone(browser, server):
    with visitor(browser, server, **PHONE) as context:
        yield context.new_page()
        assert context.problems == []


def status(frame):
    return frame.locator(".dendrostep-status").first


@pytest.mark.parametrize("device", [PHONE, PROJECTOR], ids=["phone", "projector"])
def test_the_first_screen_has_a_working_stepper(browser, server, device):
    with visitor(browser, server, **device) as context:
        page = context.new_page()
        page.goto(server.address)
        stepper = page.frame_locator("iframe")
        button = stepper.get_by_role("button", name="Next")
        assert button.bounding_box()["y"] < device["viewport"]["height"] - 300
        button.click()
        expect(status(stepper)).to_contain_text("Step 1 of 5")
        assert context.problems == []


def test_lesson_one_steps_within_its_bytes(phone, server):
    server.sent.clear()
    phone.goto(server.address + "01-merging.html")
    expect(phone.locator("iframe").first).to_be_in_viewport()
    stepper = phone.frame_locator("iframe >> nth=0")
    expect(status(stepper)).to_contain_text("Step 0 of 5")
    stepper.get_by_role("button", name="Next").tap()
    expect(status(stepper)).to_contain_text("Step 1 of 5")
    assert sum(size for _, size in server.sent) < 1_500_000


@pytest.mark.parametrize("name, theme", [*zip(PAGES, ["light", "dark"] * 2, strict=True)])
def test_a_page_fits_a_phone_and_its_links_lead_somewhere(phone, server, name, theme):
    phone.emulate_media(color_scheme=theme)
    phone.goto(f"{server.address}{name}.html")
    for frame in phone.locator("iframe").all():
        frame.scroll_into_view_if_needed()
        expect(status(frame.content_frame)).to_be_visible()
        inside = frame.element_handle().content_frame()
        inside.wait_for_function("document.documentElement.scrollHeight <= innerHeight + 1")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    found = Axe().run(phone).response["violations"]
    grave = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in grave] == []

    unbuilt = {f"{path.stem}.html" for path in notebooks.solution_notebooks()}
    html = (server.folder / f"{name}.html").read_text("utf-8")
    for link in set(re.findall(r'(?:href|src)="(?!data:|#|https:)([^"]+)"', html)) - unbuilt:
        assert phone.request.get(urljoin(phone.url, link)).ok, link


def test_a_lesson_has_its_figures_formulas_and_exercises_but_no_answers(phone, server):
    phone.goto(server.address + "01-merging.html")
    expect(phone.locator("iframe")).to_have_count(4)
    figure = phone.locator(".picture img").first
    figure.scroll_into_view_if_needed()
    expect(figure).not_to_have_js_property("naturalWidth", 0)
    assert phone.locator("math msqrt").first.bounding_box()["width"] > 50
    places = notebooks.outline(1).places
    expect(phone.get_by_role("link", name="Do this exercise")).to_have_count(len(places))
    text = phone.locator("main").text_content()
    answers = [notebooks.solution_code(1, name) for name in places]
    unwanted = ["google.colab", "Not attempted", "lesson.check", "SOLUTION", "Shift+", *answers]
    assert [words for words in unwanted if words in text] == []


def test_a_prediction_is_not_answered_until_the_student_asks(phone, server):
    phone.goto(server.address + "01-merging.html")
    expect(answer := phone.locator(".dataframe", has_text="cluster")).to_be_hidden()
    phone.get_by_text("Show the result").last.tap()
    expect(answer).to_be_visible()


def test_practice_has_five_methods(phone, server):
    phone.goto(server.address + "practice.html")
    methods = "single", "complete", "average", "ward", "divisive"
    for method, frame in zip(methods, phone.locator("iframe").all(), strict=True):
        phone.get_by_role("link", name=method).tap()
        expect(frame.content_frame.locator(".dendrostep-worksheet")).to_contain_text(
            method, ignore_case=True
        )


def test_python_comes_from_pyodides_own_host_and_the_rest_from_the_site(server):
    lite = server.folder / "lite"
    plan = json.loads((lite / "packages/plan.json").read_text())
    assert plan["pyodide"] == "https://cdn.jsdelivr.net/pyodide/v0.27.7/full/"
    names = ZipFile(BytesIO((lite / plan["first"]).read_bytes())).namelist()
    assert {"dendrostep/__init__.py", "bqplot/__init__.py", "comm/__init__.py"} <= set(names)
    assert f"dendrostep-{version('dendrostep')}.dist-info/METADATA" in names
    assert not any(name.endswith((".so", ".pyc")) or ".." in name for name in names)
    published = {path.name for path in (lite / "files").iterdir()}
    assert published == {path.name for path in notebooks.folder().glob("*.ipynb")}
