import dendrostep as ds
import numpy as np
import pytest
from engine.oracles import FOR_ANY_METRIC, METHODS, shaped
from scipy.cluster.hierarchy import is_valid_linkage, linkage
from scipy.spatial.distance import pdist, squareform

# One size for the textbook loop, one for the generic algorithm, and one for the rest.
SIZES = [30, 150, 600]


def assert_same(tree, expected):
    matrix = tree.to_scipy()
    assert is_valid_linkage(matrix)
    np.testing.assert_array_equal(matrix[:, [0, 1, 3]], expected[:, [0, 1, 3]])
    np.testing.assert_allclose(matrix[:, 2], expected[:, 2], rtol=1e-9, atol=1e-14)


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("dimensions", [1, 2, 12, 160])
@pytest.mark.parametrize("method", METHODS)
def test_euclidean_points(method, dimensions, n):
    points = shaped("uniform", n, dimensions)
    assert_same(ds.cluster(points, method), linkage(points, method))


@pytest.mark.parametrize("shape", ["long tails", "far groups"])
@pytest.mark.parametrize("dimensions", [3, 10])
@pytest.mark.parametrize("method", METHODS)
def test_awkward_points_at_the_real_thresholds(method, dimensions, shape):
    points = shaped(shape, 900, dimensions)
    assert_same(ds.cluster(points, method), linkage(points.astype(float), method))


@pytest.mark.parametrize("n", [30, 600])
@pytest.mark.parametrize("metric", ["cityblock", "correlation", "canberra", "seuclidean"])
@pytest.mark.parametrize("method", FOR_ANY_METRIC)
def test_other_metrics(method, metric, n):
    points = shaped("uniform", n, 5)
    assert_same(
        ds.cluster(ds.points(points, metric=metric), method), linkage(points, method, metric)
    )


@pytest.mark.parametrize("n", [30, 600])
@pytest.mark.parametrize("method", METHODS)
def test_distances_that_no_points_have(method, n):
    condensed = np.random.default_rng(1).uniform(1, 9, n * (n - 1) // 2)
    assert_same(ds.cluster(ds.distances(squareform(condensed)), method), linkage(condensed, method))


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize("method", FOR_ANY_METRIC)
def test_similarities_of_both_signs(method, n):
    condensed = pdist(shaped("uniform", n, 6), "correlation")
    tree = ds.cluster(ds.similarities(1 - squareform(condensed)), method)
    expected = linkage(condensed, method)
    assert_same(tree, expected)
    np.testing.assert_allclose(tree.heights, 1 - expected[:, 2], atol=1e-12)
