"""Cuts, and how they join back onto the user's table."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster

ON_A_LINE = st.lists(st.integers(0, 9), min_size=2, max_size=9)


@given(ON_A_LINE, st.sampled_from(["single", "complete", "ward", "centroid", "divisive"]))
def test_a_cut_is_the_step_with_k_clusters(values, method):
    tree = ds.cluster(values, method)
    labels = pd.Series(tree.data.labels)
    for k in range(1, len(values) + 1):
        groups = tuple(tuple(group) for _, group in labels.groupby(tree.cut(k=k)))
        assert groups == tree.step_with(k).clusters and len(groups) == k


@given(ON_A_LINE, st.sampled_from(["single", "complete", "divisive"]), st.integers(0, 9))
def test_a_cut_by_height_equals_scipys(values, method, height):
    tree = ds.cluster(values, method)
    expected = pd.factorize(fcluster(tree.to_scipy(), height, "distance"))[0]
    assert tree.cut(height=height).tolist() == expected.tolist()


def test_a_merge_at_the_height_counts_as_made():
    assert ds.cluster([0.1, 0.4, 0.9], "single").cut(height=0.3).tolist() == [0, 0, 1]
    alike = ds.cluster(ds.similarities([[0.9], [0.1, 0.2]]), "single")
    assert [alike.count(height=h) for h in (np.inf, 0.95, 0.9, 0.2, -np.inf)] == [3, 3, 2, 1, 1]


@pytest.mark.parametrize(
    "cut", [{}, {"k": 0}, {"k": 4}, {"k": 1.5}, {"k": True}, {"k": 2, "height": 1}, {"height": "x"}]
)
def test_impossible_cuts_are_refused(cut):
    tree = ds.cluster([0, 2, 7])
    for way in (tree.cut, tree.table, tree.profile):
        with pytest.raises(ds.InputError):
            way(**cut)


@pytest.mark.parametrize(
    ("values", "k"), [([0, 1, 10, 11, 20, 21], 3), ([0, 1, 3, 6], 2), ([0, 9], 1), ([5], 1)]
)
def test_the_widest_gap(values, k):
    assert ds.cluster(values, "single").suggest_k("longest gap") == k


@pytest.mark.parametrize(
    "index",
    [
        range(5),
        [4, 3, 2, 1, 0],
        list("pqrst"),
        list("pqqrs"),
        list("ppqqp"),
        pd.date_range("2024", periods=5),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("a", 2), ("b", 1), ("b", 2)]),
    ],
)
@pytest.mark.parametrize("middle", [2, None])
def test_cluster_numbers_join_back(index, middle):
    table = pd.DataFrame({"id": [7, 7, 3, 1, 0], "spend": [1, 9, middle, 1.5, 9.5]}, index=index)
    tree = ds.cluster(ds.points(table, missing="drop"))
    expected = [0, 1, 0 if middle else -1, 0, 1]
    joined = tree.table(k=2)
    assert joined["cluster"].fillna(-1).tolist() == expected
    pd.testing.assert_frame_equal(joined.drop(columns="cluster"), table)
    table["cluster"] = tree.cut(k=2)
    assert table["cluster"].fillna(-1).tolist() == expected


def test_other_input_is_indexed_by_position():
    assert ds.cluster(ds.points([1, None, 9], missing="drop")).cut(k=2).to_dict() == {0: 0, 2: 1}
    assert ds.cluster(ds.distances("P 0\nQ 2 0")).cut(k=2).index.tolist() == [0, 1]
    matrix = pd.DataFrame([[0, 2], [2, 0]], ["p", "q"], ["p", "q"])
    assert ds.cluster(ds.distances(matrix)).cut(k=2).index.tolist() == ["p", "q"]
