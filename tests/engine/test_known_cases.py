"""Small inputs with answers from SciPy, R or pencil and paper."""

import dendrostep as ds
import numpy as np
import pytest
from engine.oracles import METHODS

FIVE = [[0, 2, 6, 10, 9], [2, 0, 5, 9, 8], [6, 5, 0, 4, 5], [10, 9, 4, 0, 3], [9, 8, 5, 3, 0]]
HEIGHTS = {
    "single": [2, 3, 4, 5],
    "complete": [2, 3, 5, 10],
    "average": [2, 3, 4.5, 7.8333],
    "weighted": [2, 3, 4.5, 7.25],
    "ward": [2, 3, 4.9329, 11.7927],
    "centroid": [2, 3, 4.2720, 7.6121],
    "median": [2, 3, 4.2720, 7.0223],
    "divisive": [10, 5, 3, 2],
}


def pairs_of(tree):
    steps = map(tree.step, range(len(tree.data) - 1))
    return ["+".join(map("".join, step.pair)) for step in steps]


@pytest.mark.parametrize("method", HEIGHTS)
def test_one_matrix_by_every_method(method):
    tree = ds.cluster(ds.distances(FIVE), method)
    assert tree.heights == pytest.approx(HEIGHTS[method], abs=1e-4)
    assert pairs_of(tree)[:: -1 if tree.is_divisive else 1] == ["A+B", "D+E", "C+DE", "AB+CDE"]


@pytest.mark.parametrize(
    "points, method, heights",
    [
        ([0, 1, 9, 19], "ward", [1, 9.815, 19.188]),
        ([2, 6, 9, 15, 25], "average", [3, 5.5, 9.333, 17]),
        ([2, 6, 9, 15, 25], "weighted", [3, 5.5, 10, 15.25]),
        ([[0, 6], [5, 4], [1, 1]], "centroid", [5, 4.610]),
    ],
)
def test_heights(points, method, heights):
    assert ds.cluster(points, method).heights == pytest.approx(heights, abs=1e-3)


@pytest.mark.parametrize("points", [[1, 2, 3], [0.1, 0.2, 0.3]])
def test_a_tie_goes_to_the_first_pair_whatever_the_rounding(points):
    step = ds.cluster(points, "complete").step(0)
    assert step.pair == (("A",), ("B",))
    assert step.ties == ((("B",), ("C",)),)


def test_a_far_outlier_does_not_turn_small_gaps_into_ties():
    step = ds.cluster([0, 2e-6, 3e-6, 1e12], "single").step(0)
    assert step.pair == (("B",), ("C",)) and step.ties == ()


@pytest.mark.parametrize("method, heights", [("single", [0.9, 0.2]), ("complete", [0.9, 0.1])])
def test_the_most_similar_merge_first(method, heights):
    tree = ds.cluster(ds.similarities([[1, 0.9, 0.1], [0.9, 1, 0.2], [0.1, 0.2, 1]]), method)
    assert tree.heights.tolist() == heights and pairs_of(tree) == ["A+B", "AB+C"]


@pytest.mark.parametrize(
    "points, method, cut, clusters",
    [
        ([0, 1, 2, 3], "single", {"k": 2}, [0, 0, 0, 1]),
        ([[0, 6], [5, 4], [1, 1]], "centroid", {"k": 2}, [0, 1, 1]),
        ([0, 2, 7], "single", {"height": 2}, [0, 0, 1]),
    ],
)
def test_cuts(points, method, cut, clusters):
    assert ds.cluster(points, method).cut(**cut).tolist() == clusters


@pytest.mark.parametrize("method", [*METHODS, "divisive", np.max])
def test_one_row_two_rows_and_equal_rows(method):
    assert len(ds.cluster([4], method).heights) == 0
    assert ds.cluster([4, 7], method).heights.tolist() == [3]
    assert ds.cluster([4, 4, 4, 4], method).heights.tolist() == [0, 0, 0]


@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
def test_centres_need_euclidean_distances(method):
    for data in (ds.points([1, 2, 4], metric="manhattan"), ds.similarities(np.eye(3))):
        with pytest.raises(ds.InputError, match="average"):
            ds.cluster(data, method)


@pytest.mark.parametrize(
    "spelling, name",
    [("MIN", "single"), ("Max", "complete"), ("group average", "average"), ("DIANA", "divisive")],
)
def test_textbook_spellings(spelling, name):
    assert ds.cluster([1, 2, 4], spelling).method == name


@pytest.mark.parametrize("spelling", ["ward.D", "ward_d", "Ward D", "wardD"])
def test_rs_ward_d_is_told_apart_from_ward(spelling):
    with pytest.raises(ds.InputError, match="not squared.*'ward' is R's 'ward.D2'"):
        ds.cluster([2, 6, 9], spelling)
    assert ds.cluster([2, 6, 9], "ward.D2").method == ds.cluster([2, 6], "ward_d2").method == "ward"
