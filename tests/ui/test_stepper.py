import gc
import json
import re
import subprocess
import sys

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep.scene.dendrogram.view import dendrogram_for
from ipywidgets import Widget, link
from ipywidgets.widgets import widget as widget_module
from samples import MAIN_METHODS, blobs, book


def test_importing_loads_no_drawing_or_learning_library():
    code = "import dendrostep as ds, sys; ds.cluster([1, 2, 4]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"ipywidgets", "bqplot", "matplotlib", "sklearn"} & set(loaded)


def test_traits_can_be_set_and_observed():
    w, heard = ds.Stepper(book(), "MIN"), []
    w.observe(lambda change: heard.append((change.name, w.step, w.tree.method)), ["step", "method"])
    w.step = 2
    w.method = "group average"
    w._toolbar.next.click()
    assert heard == [("step", 2, "single"), ("method", 2, "average"), ("step", 3, "average")]
    assert (w.method, w._toolbar.slider.value) == ("average", 3)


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
    w._toolbar.method.value = np.max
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
    assert (w.step, w._toolbar.slider.min, w._toolbar.slider.max) == (4, 0, 200)
    w.method = "ward"
    assert (w.step, w._toolbar.slider.min, w._toolbar.slider.value) == (2045, 1849, 2045)


def test_edits_come_back_in_original_units_and_leave_the_table_alone():
    table = pd.DataFrame({"id": [7, 8, 9], "age": [20, 30, 60], "pay": [1e3, 5e3, 2e3]})
    before = table.copy()
    w = ds.Stepper(ds.points(table, scale=True), edit=True)
    session = w._session
    session.pick((2,))
    session.delete_selected()
    session.add_point(*session.stage.layout.pixels.mean(axis=0))
    assert w.points.index.tolist() == [0, 1, 3]
    assert w.tree.data.labels == (7, 8, 10)
    assert np.allclose(w.points, [[7, 20, 1e3], [8, 30, 5e3], [10, 25, 3e3]], rtol=0.01)
    session.undo()
    session.undo()
    assert np.allclose(w.points, table)
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize("make", [ds.Stepper, ds.Compare])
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


@pytest.mark.parametrize(("n", "kilobytes"), [(6, 15), (30, 35), (200, 35), (2000, 70)])
def test_a_step_sends_little(n, kilobytes, monkeypatch):
    w, sent = ds.Stepper(blobs(n), step=n // 2 - 2), []

    def record(self, message, buffers=None):
        sent.append(len(json.dumps(message)) + sum(part.nbytes for part in buffers or []))

    monkeypatch.setattr(Widget, "_send", record)
    for _ in range(3):
        sent.clear()
        w._toolbar.next.click()
        assert 5 <= len(sent) <= 9
        assert sum(sent) < kilobytes * 1000


@pytest.mark.parametrize("make", [ds.Stepper, ds.Compare])
def test_a_picture_stands_in_where_widgets_do_not_run(make):
    bundle = make(book())._repr_mimebundle_()
    assert bundle["image/png"].startswith(b"\x89PNG")
    assert "application/vnd.jupyter.widget-view+json" in bundle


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
    one._toolbar.next.click()
    other._toolbar.next.click()
    assert one._toolbar.slider.value == other._toolbar.slider.value == 2


def test_undo_brings_back_a_chosen_tie_across_a_change_of_method():
    w = ds.Stepper([[0, 0], [1, 0], [2, 0]], "complete", edit=True)
    w.choose(("B", "C"))
    w._session.add_point(100, 100)
    w.method = "ward"
    w._offers.buttons["undo"].click()
    assert (w.method, len(w.points)) == ("ward", 3)
    w.method = "complete"
    assert w.clusters.tolist() == [0, 1, 1]


def test_functions_are_told_apart_on_the_list():
    def single(block):
        return block.max()

    w = ds.Stepper(book(), single)
    w.method = lambda block: block.min()
    w.method = lambda block: block.mean()
    labels = [label for label, _ in w._toolbar.method.options]
    assert labels[-3:] == ["single()", "Your function", "Your function 2"]


def test_a_gesture_pauses_play():
    w = ds.Stepper(book(), "divisive")
    play = w._toolbar.play
    for gesture in [
        lambda: w._panels._clicked("matrix", *w._scene.panels["matrix"].where(0, 1)),
        w._offers.buttons["move"].click,
        lambda: setattr(w._toolbar.modes["predict"], "value", True),
    ]:
        play.playing, before = True, w._words.value
        gesture()
        play.value += 1  # a tick that was already on its way
        assert (play.playing, w.step) == (False, 0) and w._words.value != before
    assert w.predict and w._toolbar.modes["predict"].value


def test_the_last_split_on_show_is_an_end():
    w = ds.Stepper(blobs(2001), "divisive", step=200)
    assert w._offers.buttons["move"].layout.display == "none"
    w._toolbar.play.playing = True
    assert w.step == 0


def test_the_cut_line_can_part_heights_that_agree_to_three_digits():
    w = ds.Stepper(ds.similarities("0.9999\n0.9991 0.9996"), "single", cut=True)
    for height, k in [(0.99995, 3), (0.99975, 2), (0.99959, 1)]:
        w._session.drop_cut_line(dendrogram_for(w._session.moment).up(height))
        assert w.clusters.nunique() == k


@pytest.mark.parametrize(
    ("data", "method", "cause"),
    [([0, 1, 2, 3], "single", "a tie"), ([[0, 6], [5, 4], [1, 1]], "centroid", "an inversion")],
)
def test_clusters_that_no_line_leaves_are_not_called_a_cut(data, method, cause):
    stepper, compare = ds.Stepper(data, method, cut=True), ds.Compare(data, [method], k=2)
    for w in (stepper, compare):
        assert "horizontal line leaves these" in w._words.value
        assert f"because of {cause}" in w._words.value


@pytest.mark.parametrize("mode", [None, "predict", "cut", "edit"])
def test_a_slide_asks_for_no_gesture(mode, tmp_path):
    w = ds.Stepper([[0, 0], [1, 0], [2, 0]], "complete", **({mode: True} if mode else {}))
    gesture = re.compile("Click|Drag")
    assert gesture.search(w._words.value)
    for name in ("step.svg", "steps.html"):
        w.save(tmp_path / name)
        assert not gesture.search((tmp_path / name).read_text("utf-8"))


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
    pens = {stroke.pen for stroke in w._scene.panels["scatter"].strokes}
    assert "backing" in pens and "next" not in pens
