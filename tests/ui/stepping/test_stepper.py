import gc
import json
import re

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.scene.dendrogram.layout import dendrogram_for
from dendrostep.ui.parts.panels import stops_in
from ipywidgets import Widget, link
from ipywidgets.widgets import widget as widget_module
from samples import MAIN_METHODS, blobs, book

needs_ipywidgets_8 = pytest.mark.skipif(
    not hasattr(widget_module, "_instances"), reason="looks inside ipywidgets 8"
)


def do(w, action, *args):
    """What the browser reports for a button, a slider or a list."""
    {**w._toolbar.actions, **w._footer.actions}[action](*args)


def click(w, *nodes):
    w._panels.matrix.actions["pick"](*nodes)


def click_point(w, item):
    canvas = w._panels.scatter
    size = canvas.picture.width, canvas.picture.height
    canvas.overlay.actions["click"](*np.divide(stops_in(canvas.picture)[item,], size))


def slider(w):
    return [
        *map(int, re.search(r'min="(\d+)" max="(\d+)" data-value="(\d+)', w._toolbar.html).groups())
    ]


def offered(w):
    return re.findall(r"<button(?![^>]*aria-disabled)[^>]*>([^<]+)</button>", w._footer.html)


def test_traits_can_be_set_and_observed():
    w, heard = ds.Stepper(book(), "MIN"), []
    w.observe(lambda change: heard.append((change.name, w.step, w.tree.method)), ["step", "method"])
    w.step = 2
    w.method = "group average"
    do(w, "next")
    assert heard == [("step", 2, "single"), ("method", 2, "average"), ("step", 3, "average")]
    assert (w.method, slider(w)[2]) == ("average", 3)


@pytest.mark.parametrize(
    ("trait", "value"),
    [("step", 3), ("step", -1), ("step", "2"), ("method", "ward"), ("method", "x"), ("edit", True)],
)
def test_a_bad_setting_is_refused_and_changes_nothing(trait, value):
    w = ds.Stepper(ds.similarities("0.9\n0.1 0.2"), step=1)
    with pytest.raises(ds.InputError):
        setattr(w, trait, value)
    assert (w.step, w.method, w.edit, w.tree.method) == (1, "average", False, "average")


@pytest.mark.parametrize("method", MAIN_METHODS)
def test_a_cut_is_the_state_on_show(method):
    w = ds.Stepper(pd.DataFrame({"x": [0, 1, 2, 3, 3]}, index=[9, 7, 5, 3, 1]), method)
    for w.step in range(5):
        clusters = w.tree.step(w.step).clusters
        assert w.clusters.equals(w.tree.cut(k=len(clusters)))
        assert tuple(tuple(rows.index) for _, rows in w.clusters.groupby(w.clusters)) == clusters


def test_a_function_is_a_method_and_stays_on_the_list():
    w = ds.Stepper(book(), np.max, step=2)
    assert w.tree.heights.tolist() == [2, 3, 5, 10]
    w.method = "single"
    do(w, "method", "max()")
    assert (w.method, w.step) == (np.max, 2)


def test_a_tie_is_chosen_from_code_and_outlasts_a_change_of_method():
    w = ds.Stepper([1, 2, 3], "complete")
    w.choose(("B", "C"))
    w.method = "single"
    w.method = "complete"
    assert w.tree.step(w.step).clusters == (("A",), ("B", "C"))


def test_a_finished_tree_is_shown_as_it_is():
    tree = ds.cluster([1, 2, 3], "complete").choose(0, ("B", "C"))
    assert ds.Stepper(tree).tree is tree
    assert ds.Stepper(tree, "single").method == "single"


def test_the_top_of_a_large_tree_keeps_its_count_across_methods():
    w = ds.Stepper(blobs(2050), step=2045)
    w.method = "divisive"
    assert (w.step, slider(w)) == (4, [0, 200, 4])
    w.method = "ward"
    assert (w.step, slider(w)) == (2045, [1849, 2049, 2045])


def test_edits_come_back_in_original_units_and_leave_the_table_alone():
    table = pd.DataFrame({"id": [7, 8, 9], "age": [20, 30, 60], "pay": [1e3, 5e3, 2e3]})
    before = table.copy()
    w = ds.Stepper(ds.points(table, scale=True), edit=True)
    session = w._session
    session.pick((2,))
    session.delete_selected()
    session.add_point(*session.view.placement.pixels.mean(axis=0))
    w._draw()
    assert w.points.index.tolist() == [0, 1, 3]
    assert w.tree.data.labels == (7, 8, 10)
    assert np.allclose(w.points, [[7, 20, 1e3], [8, 30, 5e3], [10, 25, 3e3]], rtol=0.01)
    do(w, "undo")
    do(w, "undo")
    assert np.allclose(w.points, table)
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize("make", [ds.Stepper, ds.Compare])
@needs_ipywidgets_8
def test_closing_frees_every_widget(make):
    gc.collect()
    before = set(widget_module._instances)
    w = make(ds.datasets.products())
    for name, value in {"step": 2, "method": "divisive", "cut": True, "edit": True, "k": 3}.items():
        if w.has_trait(name):
            setattr(w, name, value)
    w.close()
    assert set(widget_module._instances) <= before
    with pytest.raises(ds.InputError):
        make([[0, 1, 2], [1, 0, 3], [2, 3, 0]])
    assert set(widget_module._instances) <= before


@pytest.mark.parametrize(("n", "kilobytes"), [(6, 20), (30, 60), (200, 50), (2000, 90)])
@needs_ipywidgets_8
def test_a_step_sends_little(n, kilobytes, monkeypatch):
    w, sent = ds.Stepper(blobs(n), step=n // 2 - 2), []

    def record(self, message, buffers=None):
        sent.append(len(json.dumps(message)) + sum(part.nbytes for part in buffers or []))

    monkeypatch.setattr(Widget, "_send", record)
    for _ in range(3):
        sent.clear()
        do(w, "next")
        assert 3 <= len(sent) <= 9
        assert sum(sent) < kilobytes * 1000


def test_the_still_says_what_it_shows():
    subject, picture, *_ = ds.Stepper(book(), step=2)._still()
    assert re.match("average linkage on .*5 items.*: Step 2 of 4", subject)
    assert any(text.text.startswith("Step 2 of 4") for text in picture.texts)


def test_none_is_checked_like_any_other_value():
    w, c = ds.Stepper(book(), "single"), ds.Compare(book(), k=2)
    w.method = None
    assert w.method == w.tree.method == "average"
    for widget, trait in [(w, "step"), (c, "k")]:
        with pytest.raises(ds.InputError):
            setattr(widget, trait, None)
    assert (w.step, c.k) == (0, 2)


def test_linked_steppers_move_together():
    one, other = ds.Stepper(book(), "single"), ds.Stepper(book(), "divisive")
    link((one, "step"), (other, "step"))
    do(one, "next")
    do(other, "next")
    assert slider(one)[2] == slider(other)[2] == 2


def test_undo_brings_back_a_chosen_tie_across_a_change_of_method():
    w = ds.Stepper([[0, 0], [1, 0], [2, 0]], "complete", edit=True)
    w.choose(("B", "C"))
    w._session.add_point(100, 100)
    w.method = "ward"
    do(w, "undo")
    assert (w.method, len(w.points)) == ("ward", 3)
    w.method = "complete"
    assert w.clusters.tolist() == [0, 1, 1]


def test_functions_are_told_apart_on_the_list():
    def single(block):
        return block.max()

    w = ds.Stepper(book(), single)
    w.method = lambda block: block.min()
    w.method = lambda block: block.mean()
    labels = re.findall("<option>(.*?)<", w._toolbar.html)
    assert labels[-3:] == ["single()", "Your function", "Your function 2"]


def test_a_gesture_pauses_play():
    w = ds.Stepper(book(), "divisive")
    for gesture in [lambda: click(w, 0, 1), lambda: do(w, "move"), lambda: do(w, "predict")]:
        do(w, "play")
        before = w._footer.html
        assert 'data-action="tick"' in w._toolbar.html
        gesture()
        do(w, "tick", 0)  # it was already on its way
        assert w.step == 0 and "tick" not in w._toolbar.html and w._footer.html != before


def test_two_views_of_one_stepper_play_at_the_pace_of_one():
    w = ds.Stepper(book())
    for action in [("play",), ("tick", 0), ("tick", 0)]:
        do(w, *action)
    assert w.step == 1


def test_the_last_split_on_show_is_an_end():
    w = ds.Stepper(blobs(2001), "divisive", step=200)
    assert offered(w) == []
    do(w, "play")
    assert w.step == 0


def test_the_cut_line_can_part_heights_that_agree_to_three_digits():
    w = ds.Stepper(ds.similarities("0.9999\n0.9991 0.9996"), "single", cut=True)
    for height, k in [(0.99995, 3), (0.99975, 2), (0.99959, 1)]:
        w._session.drop_cut_line(dendrogram_for(w._session.view).up(height))
        assert w.clusters.nunique() == k


@pytest.mark.parametrize(
    ("data", "method", "cause"),
    [([0, 1, 2, 3], "single", "a tie"), ([[0, 6], [5, 4], [1, 1]], "centroid", "an inversion")],
)
def test_clusters_that_no_line_leaves_are_not_called_a_cut(data, method, cause):
    stepper, compare = ds.Stepper(data, method, cut=True), ds.Compare(data, [method], k=2)
    for w in (stepper, compare):
        assert "horizontal line leaves these" in w._footer.html
        assert f"because of {cause}" in w._footer.html


@pytest.mark.parametrize("mode", [None, "predict", "cut", "edit"])
def test_a_slide_asks_for_no_gesture(mode, tmp_path):
    w = ds.Stepper([[0, 0], [1, 0], [2, 0]], "complete", **({mode: True} if mode else {}))
    gesture = re.compile("Click|Drag")
    assert gesture.search(w._footer.html)
    w.save(tmp_path / "step.svg")
    assert not gesture.search((tmp_path / "step.svg").read_text("utf-8"))


def test_a_closed_stepper_can_be_closed_again_and_read():
    w = ds.Stepper(book(), step=1)
    w.close()
    w.close()
    w.step = 2
    assert w.clusters.tolist() == [0, 0, 1, 2, 2]


def test_a_magnified_guess_is_not_drawn_as_the_next_merge():
    w = ds.Stepper([0, 1, 3, *range(100, 4000, 100)], "single", predict=True)
    w._session.pick((1, 2))
    w._draw()
    pens = {stroke.pen for stroke in w._session.scene.panels["scatter"].strokes}
    assert "backing" in pens and "next" not in pens


def test_a_problem_brings_its_method():
    problem = ds.problem(3, method="single")
    w = ds.Stepper(problem)
    assert (w.method, ds.Stepper(problem, "complete").method) == ("single", "complete")
    w.load(ds.problem(4, method="complete"))
    assert w.method == "complete"


def test_a_table_takes_the_options_of_points_and_says_what_was_understood():
    table = pd.DataFrame({"age": [20, 30, 60], "pay": [1e3, 5e3, 2e3], "<b>": [3, 1, 9]})
    w = ds.Stepper(table, scale=True, exclude=["<b>"])
    expected = ds.cluster(ds.points(table, scale=True, columns=["age", "pay"]))
    assert np.allclose(w.tree.heights, expected.heights)
    assert "scaled" in w._about.html and "&lt;b&gt;" in w._about.html


def test_other_data_keeps_the_method_the_count_and_the_modes():
    w, heard = ds.Stepper(blobs(12), "single", step=9, cut=True, edit=True), []
    w.observe(lambda change: heard.append(len(change.new.data)), "tree")
    w.load(blobs(30))
    assert (w.method, w.clusters.nunique(), w.cut, w.edit, heard) == ("single", 3, True, True, [30])
    w.method = "centroid"
    w.load(ds.similarities("0.9\n0.1 0.2"))
    assert (w.method, w.clusters.nunique(), w.cut, w.edit) == ("average", 3, True, False)
    with pytest.raises(ds.InputError):
        w.load(ds.similarities("0.5"), "ward")
    assert len(w.tree.data) == 3 and "3 items" in w._about.html


def test_edited_points_outlast_a_new_scaling_but_not_a_new_table():
    table = pd.DataFrame({"age": [20, 30, 60], "pay": [1e3, 5e3, 2e3]})
    w = ds.Stepper(table, edit=True)
    do(w, "add")
    edited = w.points
    w.load(ds.points(table, scale=True, metric="manhattan"))
    assert np.allclose(w.points, edited) and "Manhattan distance, scaled" in w._about.html
    do(w, "undo")
    assert np.allclose(w.points, table) and w.tree.data.scaling is not None
    do(w, "add")
    w.load(table + 1)
    assert np.allclose(w.points, table + 1) and "Undo" not in offered(w)


def test_an_edit_keeps_the_metric():
    w = ds.Stepper([[0, 0], [3, 4], [90, 90]], "single", edit=True, metric="minkowski", p=3)
    do(w, "add")
    assert w.tree.heights[0] == pytest.approx(91 ** (1 / 3))


def test_a_merge_opens_up_cell_by_cell_and_next_still_makes_all_of_it():
    w, rows = ds.Stepper(book(), "single"), []
    for words in ["Show the update", "Next cell", "Next cell", "Next cell"]:
        assert offered(w) == [words]
        do(w, "move")
        rows.append("".join(cell.text for cell in w._session.scene.table.cells[2]))
    assert rows == ["???", "5??", "59?", "598"] and offered(w) == ["Merge"]
    assert "d(AB, E) = min(9, 8) = 8" in w._session.scene.narration.now
    click(w, 5, 2)
    assert "d(AB, C) = min(6, 5) = 5" in w._session.scene.narration.now
    do(w, "next")
    assert [row.name for row in w._session.scene.table.rows] == ["AB", "C", "D", "E"]


@pytest.mark.parametrize("method", MAIN_METHODS)
@pytest.mark.parametrize("step", [0, 2, 4])
def test_two_items_say_where_they_meet_and_offer_to_go_there(method, step):
    w = ds.Stepper([0, 2, 5, 9, 20], method, step)
    are_together = [w.tree.cut(k=w.tree.state(n).k).iloc[[0, 3]].nunique() == 1 for n in range(5)]
    there = are_together.index(not w.tree.is_divisive)
    click_point(w, 0)
    click_point(w, 3)
    assert re.search(
        f"A and D (meet|met|part|parted) at step {there},", w._session.scene.narration.now
    )
    assert (f"Go to step {there}" in offered(w)) == (there != step)
    do(w, "meet")
    assert w.step == there


def test_a_tie_inside_a_split_is_marked_and_can_be_chosen():
    w = ds.Stepper([1, 2, 3], "divisive")
    assert "C could start" in w._session.scene.narration.now
    do(w, "move")
    assert [row.name for row in w._session.scene.table.rows if "tie" in row.marks] == ["C"]
    do(w, "instead", 2)
    assert "Take A instead" in offered(w) and w._session.scene.narration.now.startswith("C starts")
    do(w, "next")
    assert w.clusters.tolist() == [0, 0, 1]


def test_a_late_click_on_rows_that_have_merged_is_no_guess():
    w = ds.Stepper(book(), predict=True)
    click(w, 0, 1)
    click(w, 0, 1)
    assert w.step == 1 and w._session.scene.narration.now.startswith("Right.")


def test_a_cut_starts_at_the_suggestion_and_offers_the_longest_gap():
    groups = np.repeat([0, 10, 20, 100], 3) + np.tile([0, 0.1, 0.2], 4)
    w = ds.Stepper(groups, "average", cut=True)
    assert w.clusters.nunique() == w.tree.suggest_k("height ratio") == 4
    assert offered(w) == ["Suggested: 4", "Longest gap: 2"]
    do(w, "gap")
    assert [row.name for row in w._session.scene.table.rows] == ["Cluster 0", "Cluster 1"]


@pytest.mark.parametrize("method", ["average", "divisive"])
def test_the_heat_map_reaches_any_cell_without_a_guess(method):
    w = ds.Stepper(blobs(40), method, step=3, predict=True)
    order = w._session.view.in_order(np.arange(40))
    for row, column in [(0, 39), (17, 5), (30, 31)]:
        w._panels.matrix.actions["look"]((column + 0.5) / 40, (row + 0.5) / 40)
        shown = np.concatenate(
            [w.tree.hierarchy.members(r.node) for r in w._session.scene.table.rows]
        )
        assert {order[row], order[column]} <= set(shown)
    assert w.step == 3 and w._session.focus.message == ""
