"""The stepper and Compare on a phone: one panel at a time, worked by touch."""

import pytest
from driving import serving
from playwright.sync_api import expect
from stepper_view import TouchView, serious_faults, show

pytestmark = pytest.mark.browser

PRODUCTS = "w = ds.Stepper(ds.datasets.products(), 'average', step=2)"
PUPILS = "np.random.default_rng(0).normal(size=(n, 2)), labels=[f'Pupil {i}' for i in range(n)]"


@pytest.fixture(scope="module")
def shared_tab(browser, tmp_path_factory):
    with (
        serving("notebook", tmp_path_factory.mktemp("phone")) as server,
        server.opened(browser, server.write(""), 390, 844, has_touch=True) as tab,
    ):
        tab.run("import dendrostep as ds, numpy as np")
        yield tab


def on_phone(tab, code):
    view = show(tab, code, TouchView)
    expect(view.root.get_by_role("radiogroup")).to_be_visible()
    view.wait_for_layout()
    view.root.evaluate("root => root.scrollIntoView()")
    return view


def panel_on_show(view):
    panel = view.root.locator(".dendrostep-panel:visible")
    expect(panel).to_have_count(1)
    return panel


def expect_all_in_view(view):
    for part in (view.control("next"), panel_on_show(view), view.narration):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert view.root.evaluate("root => root.scrollWidth <= root.clientWidth + 1")


@pytest.mark.parametrize("n", [6, 16, 30, 1000])
def test_next_the_narration_and_the_chosen_panel_stay_in_view(tab, n):
    view = on_phone(tab, f"n = {n}\nw = ds.Stepper({PUPILS}, step=n - 5)")
    place = view.control("next").bounding_box()
    tabs = {"Points": "scatter", "Dendrogram": "dendrogram", "Matrix": "matrix"}
    for step, (label, name) in enumerate(tabs.items(), n - 4):
        view.turn_to(label)
        view.press("next")
        expect(view.status).to_contain_text(f"Step {step} of")
        expect(view.control(name)).to_be_visible()
        expect_all_in_view(view)
        assert view.control("next").bounding_box() == place


def test_cells_cuts_and_points_work_by_touch(tab):
    view = on_phone(tab, PRODUCTS)
    view.turn_to("Points")
    view.press("move")
    expect(view.control("matrix")).to_be_visible()
    view.press("predict")
    view.pick("matrix", 6, 7)
    expect(view.narration).to_contain_text("Right.")

    view.press("cut")
    expect(view.control("dendrogram")).to_be_visible()
    line = view.control("cut-line").bounding_box()
    x, y = line["x"] + 30, line["y"] + line["height"] / 2
    view.drag((x, y), (x, view.spot("dendrogram", 9)[1] - 20))
    expect(view.control("cut-line")).to_have_attribute("aria-valuetext", "2 clusters")
    assert view.control("cut-line").bounding_box()["y"] < line["y"]

    view.press("edit")
    expect(view.control("scatter")).to_be_visible()
    (x, y), goal = view.point(5), (view.point(0)[0], view.point(5)[1])
    view.drag((x + 12, y + 12), goal)  # a finger is seldom right on a point
    assert view.point(5) == pytest.approx(goal, abs=1.5)
    expect_all_in_view(view)
    assert serious_faults(tab) == []


def test_a_tap_straight_after_a_quick_drag_counts(tab):
    view = on_phone(tab, PRODUCTS)
    view.press("cut")
    line = view.control("cut-line").bounding_box()
    x, y = line["x"] + 30, line["y"] + line["height"] / 2
    view.drag((x, y), (x, y + 400), steps=4)
    view.press("edit")
    expect(view.control("edit")).to_have_attribute("aria-pressed", "true")


def test_two_quick_taps_on_neighbours_are_a_pair_and_no_double_click(tab):
    view = on_phone(tab, "w = ds.Stepper([0, 2, 11, 20, 40], 'single', predict=True)")
    view.turn_to("Points")
    spots, place = [view.point(0), view.point(1)], view.control("scatter").bounding_box()
    for spot in spots:
        tab.page.touchscreen.tap(*spot)
    expect(view.narration).to_contain_text("Right.")
    assert view.control("scatter").bounding_box() == place


def test_a_shorter_narration_does_not_scroll_the_foot_of_the_page(tab):
    view = on_phone(tab, "w = ds.Stepper([0, 2, 11, 20, 40], 'ward', step=3)")
    view.root.evaluate("root => root.closest('.jp-WindowedPanel-outer, #site').scrollTop = 9999")
    place = view.control("next").bounding_box()
    view.click((place["x"] + 20, place["y"] + 20))
    expect(view.narration).to_contain_text("One cluster holds everything")
    assert view.control("next").bounding_box() == place


def test_the_tabs_need_no_kernel_and_each_widget_has_its_own(tab):
    tab.run(f"w.close()\n{PRODUCTS}\nother = ds.Stepper([1, 2, 4])\ndisplay(w, other)")
    tabs = tab.page.get_by_role("radio", name="Points")
    expect(tabs).to_have_count(2)
    is_shown = """tab => (tab.click(), [...document.querySelectorAll('.dendrostep-scatter')]
        .map(panel => getComputedStyle(panel).visibility))"""
    assert tabs.first.evaluate(is_shown) == ["visible", "hidden"]
    assert tabs.last.evaluate(is_shown) == ["visible", "visible"]


def test_compare_shows_one_method_at_a_time(tab):
    view = on_phone(tab, "w = ds.Compare(ds.datasets.moons(), k=2)")
    for k, method in enumerate(["Ward", "Single"], 3):
        view.turn_to(method)
        view.press("next")
        expect(view.status).to_have_text(f"{k} clusters")
        expect(panel_on_show(view)).to_contain_text(method)
        expect_all_in_view(view)


def test_on_its_side_a_phone_has_the_narration_beside_the_panel(tab):
    view = on_phone(tab, PRODUCTS)
    tab.resize(844, 390)
    view.wait_for_layout()
    panel, words = panel_on_show(view).bounding_box(), view.narration.bounding_box()
    assert words["x"] > panel["x"] + panel["width"]
    assert words["y"] + words["height"] - view.root.bounding_box()["y"] < 390
    tab.resize(390, 844)
