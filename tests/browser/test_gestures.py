"""Clicking and dragging on the panels, in JupyterLab."""

import pytest
from playwright.sync_api import expect
from samples import BOOK
from stepper_view import show

pytestmark = pytest.mark.browser

BOOK_DATA = f"ds.distances({BOOK!r})"
AB, DE = 5, 6  # the nodes of the first two merges


def is_lit_everywhere(view):
    return all(view.shapes(panel, "selected") for panel in ("matrix", "scatter", "dendrogram"))


def test_a_cell_shows_its_arithmetic_and_lights_its_clusters(tab):
    view = show(tab, f"w = ds.Stepper({BOOK_DATA}, 'average', step=1)")
    view.click(view.spot("matrix", AB, 2))
    expect(view.narration).to_contain_text("d(AB, C) = (6 + 5) / 2 = 5.5")
    assert is_lit_everywhere(view)
    assert len(view.shapes("scatter", "spoke")) == 2
    view.click(view.spot("matrix", AB, 2))
    assert not view.shapes("scatter", "selected")


def test_a_point_or_a_link_selects_its_cluster(tab):
    view = show(tab, f"w = ds.Stepper({BOOK_DATA}, 'single', step=3)")
    view.click(view.point(2))
    assert tab.evaluate("w.selected") == [["C", "D", "E"]] and is_lit_everywhere(view)
    view.click(view.spot("dendrogram", DE))
    assert tab.evaluate("w.selected") == [["D", "E"]] and is_lit_everywhere(view)


def test_a_tied_cell_can_be_taken(tab):
    view = show(tab, "w = ds.Stepper([1, 2, 3], 'complete')")
    expect(view.control("take")).to_be_hidden()
    assert len(view.shapes("matrix", "tie")) == 3  # two cells, and the key
    view.click(view.spot("matrix", 1, 2))
    view.press("take")
    assert view.texts("matrix", "row") == ["A", "BC"]


def test_an_equally_wide_cluster_can_be_split_first(tab):
    view = show(tab, "w = ds.Stepper([0, 1, 5, 6], 'divisive', step=1)")
    view.click(view.point(3))
    view.press("take")
    assert tab.evaluate("w.clusters.tolist()") == [0, 0, 1, 2]


def test_the_splinter_group_forms_move_by_move(tab):
    view = show(tab, f"w = ds.Stepper({BOOK_DATA}, 'divisive')")
    widths = []
    for words in ["A starts", "2 to the splinter group and 7.333 to the rest", "but stays"]:
        view.press("move")
        expect(view.narration).to_contain_text(words)
        (outline,) = view.shapes("scatter", "next")
        widths.append(max(outline)[0] - min(outline)[0])
    assert widths[0] < widths[1] == widths[2]
    view.press("move")
    expect(view.status).to_contain_text("Step 1 of 4")


def test_predicting(tab):
    view = show(tab, "w = ds.Stepper([0, 2, 5, 9], 'complete', step=1)")
    view.press("predict")
    assert not view.shapes("matrix", "next") and not view.shapes("dendrogram", "next")
    view.click(view.spot("matrix", 4, 2))
    expect(view.narration).to_contain_text("That is the pair single")
    view.click(view.point(2))
    view.click(view.point(3))
    expect(view.narration).to_contain_text("Right.")
    expect(view.status).to_contain_text("Step 2 of 3")


def test_points_can_be_dragged_added_and_deleted(tab):
    code = "table = pd.DataFrame({'x': [0, 1, 9, 10], 'y': [0, 1, 0, 9]})\n"
    view = show(tab, code + "w = ds.Stepper(table, 'single', step=2)")
    assert tab.evaluate("w.clusters.tolist()") == [0, 0, 0, 1]
    view.press("edit")
    (left, bottom), (right, top) = view.point(0), view.point(3)
    view.drag(view.point(2), (right, (top + bottom) / 2))
    assert tab.evaluate("w.points.iloc[2].tolist()") == pytest.approx([10, 4.5], abs=0.1)
    assert view.texts("matrix", "row") == ["AB", "CD"]

    view.click(((left + right) / 2, bottom))
    assert tab.evaluate("w.points.iloc[4].tolist()") == pytest.approx([5, 0], abs=0.1)
    view.click(view.point(0))
    view.press("delete")
    assert sorted(view.texts("dendrogram", "leaf")) == ["B", "C", "D", "E"]

    view.drag(view.point(0), (left - 200, top - 60))
    x, y = view.point(0)
    assert left - 60 < x < left and top - 40 < y < top  # held inside the axes
    view.press("undo", times=4)
    assert tab.evaluate("w.points.values.tolist()") == tab.evaluate("table.values.tolist()")
    assert tab.evaluate("table.x.tolist()") == [0, 1, 9, 10]


def test_the_cut_line_can_be_dragged(tab):
    view = show(tab, f"w = ds.Stepper({BOOK_DATA}, 'complete')")
    view.press("cut")
    assert view.texts("dendrogram", "note") == ["longest gap: k = 2"]
    assert tab.evaluate("w.clusters.tolist()") == [0, 0, 1, 1, 1]
    box = view.control("dendrogram").bounding_box()
    line = box["y"] + view.shapes("dendrogram", "cut")[0][0][1]
    between = (view.spot("dendrogram", DE)[1] + view.spot("dendrogram", 7)[1]) / 2
    view.drag((box["x"] + 80, line), (box["x"] + 90, between))
    assert tab.evaluate("w.clusters.tolist()") == [0, 0, 1, 2, 2]
    assert view.texts("matrix", "row") == ["AB", "C", "DE"]
    assert box["y"] + view.shapes("dendrogram", "cut")[0][0][1] == pytest.approx(between, abs=2)
    view.press("suggest")
    expect(view.status).to_contain_text("2 clusters")


def test_compare_moves_all_methods_and_finds_their_disagreement(tab):
    view = show(tab, "w = ds.Compare(ds.datasets.products(), k=5)")
    expect(view.narration).to_contain_text("All give the same clusters")
    view.control("slider").locator(".noUi-handle").press("ArrowLeft")
    tab.settle()
    assert len(view.shapes("column", "hull")) == 5 * 2
    view.press("disagree")
    expect(view.narration).to_contain_text("single differs")
    assert view.texts("column", "subtitle") == ["Sizes 5 and 1"] + ["Sizes 4 and 2"] * 4


def test_a_click_during_play_pauses_it_and_keeps_its_answer(tab):
    view = show(tab, "w = ds.Stepper(ds.datasets.blobs(), 'average')")
    spot = view.point(3)
    view.control("play").locator("button").first.click()
    expect(view.status).not_to_contain_text("Step 0 ")
    view.click(spot)
    expect(view.control("play").locator(".fa-play")).to_be_visible()
    assert tab.evaluate("w.selected") and view.shapes("scatter", "selected")
