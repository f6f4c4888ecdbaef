import dendrostep as ds
import numpy as np
import pytest
from dendrostep.scene.dendrogram.layout import dendrogram_for
from dendrostep.scene.dendrogram.panel import dendrogram_picture
from dendrostep.scene.dendrogram.plain import plain_dendrogram
from dendrostep.scene.lettering import fitted_apart, text_width, wrapped
from dendrostep.scene.pens import BADGE
from dendrostep.scene.sizes import Size
from dendrostep.scene.step_view import Focus, StepView
from dendrostep.scene.tree_view import TreeView
from dendrostep.ui.worksheet.view import view_of
from drawn import assert_inside, shapes, texts
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs

QUESTION = Focus(predict=True)


def leaves(tree_view, step, focus=None, size=None):
    return texts(dendrogram_picture(StepView(tree_view, step, focus or Focus(), size)), "leaf")


@pytest.mark.parametrize("size", [None, Size(860, 720), Size(1800, 1080)])
@pytest.mark.parametrize("n", [6, 12, 31, 60])
def test_every_leaf_has_a_name_of_its_own(n, size):
    labels = [f"Sample {i} of the north field" for i in range(n)]
    assert len(set(leaves(TreeView(ds.cluster(blobs(n), labels=labels)), 3, size=size))) == n


def test_short_names_take_two_tiers_and_long_ones_yield_to_the_next_pair():
    narrow = Size(400, 800)
    assert len(leaves(TreeView(ds.cluster(blobs(60))), 0, size=narrow)) == 60
    tree = ds.cluster(blobs(60), labels=[f"Customer {i}" for i in range(60)])
    named = leaves(TreeView(tree), 0, size=narrow)
    assert 20 <= len(named) < 60 and {*named} & {name for (name,) in tree.step(0).pair}


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("aW1 層", min_size=1, max_size=25), max_size=8), st.integers(45, 120))
def test_shortened_names_fit_and_stay_distinct(names, room):
    short = fitted_apart(names, "leaf", room)
    assert all(text_width(name, "leaf") <= room for name in short)
    assert len(set(short)) == len({" ".join(name.split()) for name in names})


def test_wrapping_loses_no_letter():
    words = "A and " + "W" * 60 + " merge next."
    lines = wrapped(words, "now", 200)
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert max(text_width(line, "now") for line in lines) <= 200


def test_a_question_is_the_same_picture_whichever_pair_is_the_answer():
    tree = ds.cluster([0, 10, 20, 1, 11, 21, 50], "single")
    one, other = (
        dendrogram_picture(StepView(TreeView(tree.choose(0, pair)), 0, QUESTION))
        for pair in [("A", "D"), ("C", "F")]
    )
    assert one.texts == other.texts and texts(one, "leaf") == list("ABCDEFG")


def test_the_two_middle_leaves_are_seldom_the_answer():
    tree = ds.cluster(ds.datasets.customers(), "average")
    tree_view, hits = TreeView(tree), 0
    for step in range(40):
        names = leaves(tree_view, step, QUESTION)
        middle = {*names[len(names) // 2 - 1 : len(names) // 2 + 1]}
        hits += middle == {tree.names[node] for node in tree.state(step).pair_nodes}
    assert hits <= 4


@pytest.mark.parametrize("n", [12, 300])
def test_a_question_does_not_show_how_a_cluster_will_split(n):
    tree_view = TreeView(ds.cluster(blobs(n), "divisive", labels=np.arange(n).astype(str)))
    assert leaves(tree_view, 0, QUESTION) == ([*map(str, range(n))] if n == 12 else ["(300)"])


def test_no_row_number_stands_among_counts():
    tree_view = TreeView(ds.cluster(ds.datasets.blobs(), "average"))
    top, zoomed = leaves(tree_view, 89, Focus(cut=True)), leaves(tree_view, 60)
    assert sum(int(name.strip("()")) for name in top) == 90 and "(1)" in top
    assert {name[0] for name in zoomed} == {"(", "#"}


def test_an_axis_with_no_heights_yet_has_no_scale():
    w = ds.Worksheet([0, 7, 19], "divisive", keep=False)
    assert texts(dendrogram_picture(view_of(w._work, None)), "y-tick") == ["0"]
    w.choose("A", "C")
    assert "15" in texts(dendrogram_picture(view_of(w._work, None)), "y-tick")
    w.close()


def test_a_colour_does_not_tell_how_a_cluster_will_split():
    trees = [ds.cluster(line, "divisive") for line in ([0, 9, 10, 11], [0, 1, 2, 11])]
    assert len({TreeView(tree).colours[tree.hierarchy.root] for tree in trees}) == 1


@pytest.mark.parametrize("method", ["single", "ward", "centroid", "divisive"])
@pytest.mark.parametrize("by_step", [False, True])
def test_a_plain_dendrogram_names_every_leaf_and_puts_each_link_at_its_height(method, by_step):
    tree = ds.cluster(blobs(20), method)
    picture = plain_dendrogram(tree, "Dendrogram 1", by_step, (150, 170))
    assert_inside(picture)
    assert texts(picture, "leaf") == [tree.names[item] for item in tree.hierarchy.leaf_order]
    ticks = [(text.y, float(text.text)) for text in picture.texts if text.font == "y-tick"]
    read = np.polyval(
        np.polyfit(*np.transpose(ticks), 1), [link[1, 1] for link in shapes(picture, "plain")]
    )
    assert read == pytest.approx(np.arange(1, 20) if by_step else tree.merges.heights)


@pytest.mark.parametrize("size", [Size(358, 800), Size(846, 720), Size(1800, 1080)])
@pytest.mark.parametrize("method", ["ward", "centroid", "divisive"])
@pytest.mark.parametrize("data", [blobs(12), blobs(70), ds.datasets.customers()], ids=len)
def test_a_height_lies_at_the_same_pixel_under_every_cut(data, method, size):
    tree_view = TreeView(ds.cluster(data, method))
    views = [StepView(tree_view, step, Focus(cut=True), size) for step in tree_view.steps]
    assert len({(layout.box, layout.up) for layout in map(dendrogram_for, views)}) == 1


def test_a_phone_names_all_of_thirty_leaves():
    tree = ds.cluster(blobs(30), labels=[f"Customer {i}" for i in range(30)])
    assert len(leaves(TreeView(tree), 13, size=Size(348, 800))) == 30


def test_the_number_of_a_lone_last_leaf_leaves_the_cuts_knob_clear():
    tree_view = TreeView(ds.cluster([*range(29), 99], "average"))
    picture = dendrogram_picture(StepView(tree_view, 28, Focus(cut=True), Size(348, 800)))
    assert texts(picture, "badge") == ["0", "1"]
    right = max(path[:, 0].max() for path in shapes(picture, "badge")) + BADGE / 2
    assert right <= min(path[:, 0].min() for path in shapes(picture, "knob")) + 0.5
