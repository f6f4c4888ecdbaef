import dendrostep as ds
import numpy as np
import pytest
from dendrostep.tree import explanation, shorten_apart
from hypothesis import given
from hypothesis import strategies as st


def test_a_large_cluster_is_named_by_its_merge_with_its_size_apart():
    tree = ds.cluster(ds.datasets.products(), "average")
    step = tree.step(3)
    assert step.matrix.index.tolist() == ["Group 3", "Monitor", "Rug"]
    assert "making Group 3 (4 items)." in step.explanation
    assert step.arithmetic("Group 3", "Rug").startswith("d(Group 3, Rug) = ")


@pytest.mark.parametrize("name", ["G3", "Group 3 (4 items)", "Book", ["Book", "Phone"]])
def test_other_ways_to_give_a_cluster(name):
    step = ds.cluster(ds.datasets.products(), "average").step(3)
    assert step.arithmetic(name, "Rug") == step.arithmetic("Group 3", "Rug")


def test_a_name_that_fits_no_cluster_is_refused():
    with pytest.raises(ds.InputError, match="Group 3, Monitor, Rug"):
        ds.cluster(ds.datasets.products(), "average").step(3).arithmetic("Group 2", "Rug")


@pytest.mark.parametrize("method", ["ward", "divisive"])
def test_under_a_cut_the_names_are_the_numbers_of_cut(method):
    tree = ds.cluster(ds.datasets.blobs(), method)
    state, numbers = tree.state(tree.steps_to(12)).under_cut, tree.cut(k=12).to_numpy()
    for node in state.nodes:
        (number,) = set(numbers[tree.hierarchy.members(node)])
        assert state.names[node] == f"Cluster {number}"
    assert "Cluster" in explanation.what_happened(state)
    assert "Cluster" not in tree.step_with(12).explanation


def test_top_down_a_name_says_which_split_made_it():
    lines = ds.cluster(ds.datasets.blobs(), "divisive").step(1).explanation
    assert lines.startswith("The whole set split into Group 1a (")


@pytest.mark.parametrize("method", ["single", "divisive"])
@pytest.mark.parametrize(
    "labels",
    [
        ["Ann", "Ann", "Ann #2", ""] * 3,
        ["x" * 30 + str(i) + "y" * 30 for i in range(12)],
        [f"Group {i}" for i in range(6)] + [f"B{i}" for i in range(6)],
    ],
)
def test_no_two_nodes_share_a_name(labels, method):
    names = ds.cluster(ds.points(np.arange(12) ** 2, labels=labels), method).names
    assert len({names[node] for node in range(23)}) == 23
    assert len({names.short(node) for node in range(23)}) == 23


@given(st.lists(st.text("ab ", min_size=1, max_size=30), max_size=12), st.integers(6, 18))
def test_shortened_texts_fit_and_stay_distinct(texts, longest):
    short = shorten_apart(texts, longest)
    assert len(set(short)) == len(set(texts)) and all(len(name) <= longest for name in short)


def test_shortened_names_keep_the_place_where_they_differ():
    labels = [f"University of {town} Medical School" for town in ("Leeds", "Leicester", "York")]
    names = ds.cluster(ds.points([1, 2, 4], labels=labels)).step(0).matrix.index
    assert all(
        town in name for town, name in zip(["Leeds", "Leicester", "York"], names, strict=True)
    )


def test_a_small_group_is_introduced_by_its_members():
    tree = ds.cluster([0, 1, 5, 20], "single", labels=["Milano", "Torino", "Firenze", "Bari"])
    assert "making Group 1 (Milano, Torino)." in tree.step(1).explanation
    assert "The row of Group 2 (Milano, Torino, Firenze)." in repr(ds.worked_solution(tree))


def test_an_item_with_a_number_is_not_taken_for_a_group_or_for_thousands():
    tree = ds.cluster([0, 1, 3, 6, 10, 50, 50.5], "single", labels=[1, 2, 3, 1000, 1037, 4, 167])
    assert "Group 4 (4 items) and item 1037 merge next" in tree.step(4).explanation
    assert "Group 4 and item 1037 merged" in tree.step(5).explanation
    assert tree.step(2).matrix.index[[0, -1]].tolist() == ["{1,2}", "{4, 167}"]


def test_a_final_number_is_kept_whole():
    labels = ["Washington 1791", "Adams 1797"]
    assert [shorten_apart(labels, longest)[0] for longest in (8, 5)] == ["Was…1791", "…1791"]
