"""The first view and its controls, in JupyterLab."""

import numpy as np
import pytest
from playwright.sync_api import expect
from samples import AWKWARD_LABELS, BOOK
from stepper_view import show

pytestmark = pytest.mark.browser

BOOK_STEPPER = f"w = ds.Stepper(ds.distances({BOOK!r}), 'average')"


def links(view):
    return [shape for shape in view.shapes("dendrogram", "link") if len(shape) == 4]


@pytest.mark.parametrize(
    ("method", "heights"),
    [
        ("Single", ["2", "3", "4", "5"]),
        ("Complete", ["2", "3", "5", "10"]),
        ("Average", ["2", "3", "4.5", "7.83"]),
        ("Ward", ["2", "3", "4.93", "11.8"]),
    ],
)
def test_the_panels_merge_in_step(tab, method, heights):
    view = show(tab, BOOK_STEPPER)
    view.choose_method(method)
    for step, rows in enumerate(["A B C D E", "AB C D E", "AB C DE", "AB CDE", "ABCDE"]):
        expect(view.status).to_contain_text(f"Step {step} of 4")
        assert view.texts("matrix", "row") == rows.split()
        assert view.texts("matrix", "cell-next") == heights[step : step + 1] * 2
        assert view.texts("dendrogram", "value") == heights[step : step + 1]
        assert len(links(view)) == step
        assert len(view.shapes("scatter", "hull")) == [0, 1, 2, 2, 1][step]
        assert len(view.shapes("scatter", "next")) == (2 if step < 4 else 0)
        view.press("next")


def test_divisive_splits_in_the_same_panels(tab):
    view = show(tab, BOOK_STEPPER)
    view.choose_method("Divisive")
    for step, diameter in enumerate(["10", "5", "3", "2"]):
        assert view.texts("matrix", "cell-next") == [diameter] * 2
        assert len(view.shapes("dendrogram", "trunk")) == step
        assert len(view.shapes("scatter", "hull")) == [1, 2, 2, 1][step]
        view.press("next")
    expect(view.narration).to_contain_text("Every item stands alone")


def test_buttons_keys_and_method(tab):
    view = show(tab, BOOK_STEPPER)
    for button, step in [("last", 4), ("back", 3), ("first", 0), ("back", 0)]:
        view.press(button)
        expect(view.status).to_contain_text(f"Step {step} of 4")
    view.control("slider").locator(".noUi-handle").click()
    for key, step in [("ArrowRight", 1), ("End", 4), ("ArrowLeft", 3)]:
        tab.page.keyboard.press(key)
        expect(view.status).to_contain_text(f"Step {step} of 4")
    view.choose_method("Complete")
    assert tab.evaluate("[w.step, w.method]") == [3, "complete"]


def test_play_runs_to_the_end_and_stops(tab):
    view = show(tab, "w = ds.Stepper([1, 2, 4], step=2)")
    view.control("play").locator("button").first.click()
    expect(view.status).to_contain_text("Step 1 of 2")
    expect(view.status).to_contain_text("Step 2 of 2")
    expect(view.control("play").locator(".fa-play")).to_be_visible()


def test_mashing_and_changing_method_during_play_ends_on_one_step(tab):
    view = show(tab, "w = ds.Stepper(np.random.default_rng(1).normal(size=(200, 2)))")
    play = view.control("play").locator("button").first
    play.click()
    mash = """() => {
        for (const name of 'next next back next last back first next next next'.split(' '))
            document.querySelector('.dendrostep-' + name).click();
    }"""
    for method in ["Single", "Divisive", "Average"]:
        tab.page.evaluate(mash)
        view.control("method").locator("select").select_option(label=method)
        tab.page.evaluate(mash)
    tab.settle()
    play.click()
    tab.settle()
    tab.settle()

    def drawn():
        slider = view.control("slider").locator(".noUi-handle").get_attribute("aria-valuenow")
        panels = [
            [view.texts(name, "*"), view.shapes(name, "")]
            for name in ("matrix", "scatter", "dendrogram")
        ]
        return panels, view.narration.inner_text(), slider

    step, mashed = tab.evaluate("w.step"), drawn()
    view = show(tab, f"w = ds.Stepper(w.tree.data, 'average', step={step})")
    assert mashed == drawn()


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_it_fits_a_small_screen_in_both_themes(tab, theme):
    tab.page.emulate_media(color_scheme=theme)
    expect(tab.page.locator("body")).to_have_attribute(
        "data-jp-theme-light", str(theme == "light").lower()
    )
    tab.page.locator("#jupyterlab-splash").wait_for(state="detached")
    view = show(tab, "w = ds.Stepper(ds.datasets.products(), step=2)")
    box = view.root.bounding_box()
    assert box["height"] < 470 and box["x"] + box["width"] < 1366
    assert view.root.evaluate("root => root.scrollWidth <= root.clientWidth + 1")
    title = view.control("matrix").get_by_text("Proximity matrix")
    ink = title.evaluate("text => getComputedStyle(text).fill")
    assert ("255, 255, 255" in ink) == (theme == "dark")


def test_distances_on_screen_are_true(tab):
    view = show(tab, "w = ds.Stepper(ds.points([[0, 0], [30, 0], [0, 40]]))")
    a, b, c = np.array(
        sorted((dot[0] for dot in view.shapes("scatter", "dot")), key=lambda p: (-p[1], p[0]))
    )
    assert np.hypot(*(b - a)) / np.hypot(*(c - a)) == pytest.approx(3 / 4, rel=0.01)


def test_labels_stay_text_and_inside_the_widget(tab):
    view = show(tab, f"w = ds.Stepper(ds.points([1, 2, 4, 8, 16, 32], labels={AWKWARD_LABELS}))")
    expect(view.narration).to_contain_text("$5 and $6")
    assert "$5 and $6" in view.texts("matrix", "row*")
    view.click(view.spot("scatter", 0))
    expect(view.narration).to_contain_text(AWKWARD_LABELS[0])
    for _ in range(4):
        view.press("next")
        assert view.root.locator("img, b, mjx-container").count() == 0
        assert view.root.evaluate("root => root.scrollWidth <= root.clientWidth + 1")
    assert tab.page.evaluate("window.hit") is None
