"""Every gesture, by mouse and by key, on a tablet and on a projector, in JupyterLab."""

import pytest
from playwright.sync_api import expect
from samples import BOOK
from stepper_view import KeyboardView, StepperView, show

pytestmark = pytest.mark.browser

BOOK_DATA = f"ds.distances({BOOK!r})"
AB, DE = 5, 6  # the nodes of the first two merges


@pytest.fixture(scope="module", params=[(1024, 1100), (1920, 1080)], ids=["tablet", "projector"])
def screen(request, shared_tab):
    shared_tab.resize(*request.param)


@pytest.fixture(params=[StepperView, KeyboardView], ids=["mouse", "keys"])
def stepper(request, screen, tab):
    """Shows `ds.Stepper` with the given arguments, to be worked by one device."""
    return lambda arguments: show(tab, f"w = ds.Stepper({arguments})", request.param)


def has_mouse(view):
    return not isinstance(view, KeyboardView)


def is_lit_everywhere(view):
    is_in_table = view.control("matrix").locator("th[aria-selected]").count()
    return (
        is_in_table and view.shapes("scatter", "selected") and view.shapes("dendrogram", "selected")
    )


def test_the_toolbar_steps_and_changes_the_method(stepper, tab):
    view = stepper(f"{BOOK_DATA}, 'average'")
    for button, step in [("last", 4), ("back", 3), ("first", 0), ("next", 1)]:
        view.press(button)
        expect(view.status).to_contain_text(f"Step {step} of 4")
    slider = view.control("slider")
    if has_mouse(view):
        slider.click(position={"x": 0.75 * slider.bounding_box()["width"], "y": 10})
    else:
        slider.focus()
        view.keys("End", "Home", "ArrowRight", "ArrowRight", "ArrowRight")
    view.choose_method("Complete")
    expect(view.control("matrix")).to_contain_text("Complete")
    assert tab.evaluate("[w.step, w.method]") == [3, "complete"]


def test_cells_points_and_links_select(stepper, tab):
    view = stepper(f"{BOOK_DATA}, 'average', step=2")
    view.pick("matrix", AB, 2)
    expect(view.narration).to_contain_text("d(AB, C) = (6 + 5) / 2 = 5.5")
    assert is_lit_everywhere(view) and len(view.shapes("scatter", "spoke")) == 2
    view.pick("matrix", AB, 2)
    assert not view.shapes("scatter", "selected")
    view.pick("dendrogram", DE)
    assert tab.evaluate("w.selected") == [["D", "E"]] and is_lit_everywhere(view)


def test_two_items_lead_to_where_they_meet(stepper):
    view = stepper(f"{BOOK_DATA}, 'average'")
    view.pick("scatter", 2)
    view.pick("dendrogram", 4)
    expect(view.narration).to_contain_text("C and E meet at step 3, at a height of 4.5")
    view.press("meet")
    expect(view.status).to_contain_text("Step 3 of 4")


def test_a_merge_opens_up(stepper):
    view = stepper(f"{BOOK_DATA}, 'single', step=1")
    view.press("move", times=2)
    assert view.rows() == ["AB", "C", "D", "E", "DE"]
    expect(view.narration).to_contain_text("d(DE, AB) = min(9, 8) = 8")
    view.pick("matrix", DE, 2)
    assert view.cells("source").all_text_contents() == ["4", "5"]
    assert view.cells("worked").all_text_contents() == ["4"]
    view.press("move")
    assert view.rows() == ["AB", "C", "DE"]


def test_a_tied_cell_can_be_taken(stepper):
    view = stepper("[1, 2, 3], 'complete'")
    assert view.cells("tie").count() == 2 and view.control("take").count() == 0
    view.pick("matrix", 1, 2)
    view.press("take")
    assert view.rows() == ["A", "BC"]


def test_ties_between_splits_and_inside_one_can_be_chosen(stepper, tab):
    view = stepper("[1, 2, 3, 11, 12, 13], 'divisive', step=1")
    view.pick("scatter", 4)
    view.press("take")
    view.press("move")
    expect(view.control("matrix").locator("tbody th.ds-tie")).to_have_text("C")
    view.press("instead")
    expect(view.narration).to_contain_text("C starts")
    view.press("next")
    assert tab.evaluate("w.clusters.tolist()") == [0, 0, 1, 2, 3, 3]


def test_predicting(stepper):
    view = stepper("[0, 2, 5, 9], 'complete', step=1")
    view.press("predict")
    assert not view.cells("next").count() and not view.shapes("dendrogram", "next")
    view.pick("matrix", 4, 2)
    expect(view.narration).to_contain_text("That is the pair single")
    view.pick("scatter", 2)
    view.pick("scatter", 3)
    expect(view.narration).to_contain_text("Right.")
    expect(view.status).to_contain_text("Step 2 of 3")


def test_any_cell_of_a_large_matrix_can_be_read_without_a_guess(stepper, tab):
    view = stepper("np.arange(22.0) ** 2 + 0.5, 'single', predict=True")
    heat_map = view.control("heat-map")
    if has_mouse(view):
        heat_map.click(position={"x": heat_map.bounding_box()["width"] - 2, "y": 2})
    else:
        heat_map.focus()
        view.keys(*["Shift+ArrowUp", "Shift+ArrowRight"] * 2)
    expect(view.cell(0, 21)).to_have_text("441")
    assert "Not" not in view.narration.inner_text()


def test_points_can_be_moved_added_and_deleted(stepper, tab):
    view = stepper("pd.DataFrame({'x': [0, 1, 9, 10], 'y': [0, 1, 0, 9]}), 'single', step=2")
    before = tab.evaluate("w.points.values.tolist()")
    view.press("edit")
    if has_mouse(view):
        (left, bottom), (right, top) = view.point(0), view.point(3)
        view.drag(view.point(2), (right, (top + bottom) / 2))
        assert tab.evaluate("w.points.iloc[2].tolist()") == pytest.approx([10, 4.5], abs=0.1)
        view.click(((left + right) / 2, bottom))
        assert tab.evaluate("w.points.iloc[4].tolist()") == pytest.approx([5, 0], abs=0.1)
        view.pick("scatter", 0)
        view.press("delete")
    else:
        view.pick("scatter", 2)
        view.keys("Shift+ArrowUp")
        x, y = tab.evaluate("w.points.iloc[2].tolist()")
        assert x == pytest.approx(9, abs=0.05) and 0.1 < y < 0.6
        view.press("add")
        view.pick("scatter", 0)
        view.keys("Delete")
    assert sorted(view.texts("dendrogram", "leaf*")) == ["B", "C", "D", "E"]
    view.press("undo", times=3)
    assert tab.evaluate("w.points.values.tolist()") == before


def test_the_whole_cut_line_moves(stepper, tab):
    view = stepper(f"{BOOK_DATA}, 'complete'")
    view.press("cut")
    view.press("gap")
    line = view.control("cut-line")
    for along, link, key, rows in [(0.995, DE, "ArrowDown", 3), (0.02, 7, "ArrowUp", 2)]:
        if has_mouse(view):
            level = (view.spot("dendrogram", link)[1] + view.spot("dendrogram", link + 1)[1]) / 2
            box = line.bounding_box()
            x = box["x"] + along * box["width"]
            view.drag((x, box["y"] + box["height"] / 2), (x, level), steps=4)
            drawn = view.shapes("dendrogram", "cut")[0][0][1]
            assert view.control("dendrogram").bounding_box()["y"] + drawn == pytest.approx(
                level, abs=2
            )
        else:
            line.press(key)
        expect(line).to_have_attribute("aria-valuetext", f"{rows} clusters")
        assert len(view.rows()) == tab.evaluate("w.clusters.nunique()") == rows


def test_a_gesture_during_play_pauses_it_and_keeps_its_answer(stepper, tab):
    view = stepper("ds.datasets.blobs(), 'average'")
    if not view.control("scatter").is_visible():
        view.root.get_by_role("radio", name="Points").check()
    spot = view.point(3)
    view.press("play")
    expect(view.status).not_to_contain_text("Step 0 ")
    if has_mouse(view):
        view.click(spot)
    else:
        view.focus("scatter")
        view.keys("End", "Enter")
    expect(view.control("play")).to_have_accessible_name("Play")
    assert tab.evaluate("w.selected") and view.shapes("scatter", "selected")
