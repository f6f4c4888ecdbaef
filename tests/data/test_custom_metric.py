"""A function of two rows as the metric, as SciPy takes it."""

import pickle

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cityblock, cosine, pdist, squareform

ROWS = np.random.default_rng(0).random((130, 3))


def lopsided(u, v):
    return abs(u[0] - v[0]) + 3 * abs(u[2] - v[2]) ** 0.5


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted"])
@pytest.mark.parametrize("n", [2, 7, 130])
def test_the_tree_is_scipys(method, n):
    tree = ds.cluster(ROWS[:n], method, metric=lopsided)
    assert np.allclose(tree.to_scipy(), linkage(ROWS[:n], method, metric=lopsided))


def test_no_pair_is_measured_again_whatever_is_asked_of_the_tree():
    calls = []
    data = ds.points(ROWS[:30], metric=lambda u, v: calls.append(1) or lopsided(u, v))
    tree = ds.cluster(data)
    assert np.array_equal(squareform(data.square()), pdist(ROWS[:30], lopsided))
    assert tree.step(20).explanation and len(tree.stability(3)) == len(tree.profile(k=3)) == 3
    assert len(calls) == 30 * 29 // 2 + 1  # and the first row against itself


@pytest.mark.parametrize("method", ["single", "average", "divisive"])
def test_it_does_all_that_the_named_metric_does(method):
    table = pd.DataFrame(ROWS[:40], columns=[*"xyz"])
    own, named = (ds.cluster(table, method, metric=m, scale=True) for m in (cityblock, "manhattan"))
    new = pd.DataFrame(ROWS[40:], columns=[*"xyz"])
    assert own.assign(new, k=4).equals(named.assign(new, k=4))
    assert np.allclose(own.silhouettes(), named.silhouettes())
    assert np.allclose(own.stability(3), named.stability(3))
    again = ds.cluster(pickle.loads(pickle.dumps(own.data)), method, columns=["x", "y"])
    assert np.allclose(again.heights, ds.cluster(named.data, method, columns=["x", "y"]).heights)


def test_rounding_below_zero_is_zero():
    assert ds.cluster([[1, 2], [2, 4]], metric=lambda u, v: cosine(u, v) - 1e-15).heights == [0]


@pytest.mark.parametrize(
    "function, words",
    [
        (lambda u, v: u[0] - v[0], "gave -1.0 for 'A' and 'B'"),
        (lambda u, v: np.nan, "gave nan"),
        (lambda u, v: np.inf, "gave inf"),
        (lambda u, v: 1e308, "from 0 to 1e"),  # a mean of these would overflow
        (lambda u, v: 10**400, "from 0 to 1e"),
        (lambda u, v: None, "gave None"),
        (lambda u, v: abs(u - v), "one finite number"),
        (lambda u, v: 1 / (1 + cityblock(u, v)), "farther from itself"),
    ],
)
def test_a_result_that_is_no_distance_is_refused(function, words):
    with pytest.raises(ds.InputError, match=words):
        ds.points([[1, 5], [2, 3], [4, 4]], metric=function)


def test_a_function_need_not_measure_a_row_against_itself():
    tree = ds.cluster([1, 2, 4], "single", metric=lambda u, v: abs(u[0] - v[0]) or None)
    assert tree.heights.tolist() == [1, 2]


def test_ward_is_refused_since_the_distances_may_not_be_euclidean():
    with pytest.raises(ds.InputError, match="needs Euclidean"):
        ds.cluster(ROWS[:5], "ward", metric=lopsided)
