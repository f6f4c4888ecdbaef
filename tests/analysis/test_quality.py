"""The quality measures, against scikit-learn, SciPy and R."""

import tracemalloc

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.analysis import quality
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

# From R's cluster package, with p <- read.csv("blobs.csv")[, 1:2]:
# agnes(p, method = m)$ac, and diana(p)$dc.
R_COEFFICIENTS = {
    "single": 0.9219845849,
    "complete": 0.9593291880,
    "average": 0.9484592023,
    "weighted": 0.9470122680,
    "ward": 0.9904063373,
    "divisive": 0.9578199887,
}
# With d <- diana(p): cor(dist(p), cophenetic(d)), and the mean silhouette of its cut at 4.
R_DIVISIVE = (0.9458135815, 0.6664201473)


@pytest.mark.parametrize("method", R_COEFFICIENTS)
def test_coefficients_equal_rs(method):
    assert ds.cluster(ds.datasets.blobs(), method).coefficient() == pytest.approx(
        R_COEFFICIENTS[method]
    )


def test_divisive_measures_equal_rs():
    tree = ds.cluster(ds.datasets.blobs(), "divisive")
    assert (tree.cophenetic_correlation(), tree.silhouettes()[4]) == pytest.approx(R_DIVISIVE)


def test_the_book_matrixs_coefficients():
    book = ds.distances([[2], [6, 5], [10, 9, 4], [9, 8, 5, 3]])
    assert ds.cluster(book, "average").coefficient() == pytest.approx(0.6298, abs=1e-4)
    assert ds.cluster(book, "divisive").coefficient() == pytest.approx(0.70)


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=9),
    st.sampled_from(["single", "average", "ward", "centroid", "divisive"]),
)
def test_measures_with_ties_and_duplicates(points, method):
    tree, distances = ds.cluster(ds.points(points), method), pdist(points)
    for k, score in tree.silhouettes(4).items():
        expected = silhouette_score(squareform(distances), tree.cut(k=k), metric="precomputed")
        assert score == pytest.approx(expected, abs=1e-12)
    if np.ptp(tree.heights) > 1e-6:
        assert tree.cophenetic_correlation() == pytest.approx(
            cophenet(tree.to_scipy(), distances)[0]
        )
    else:
        assert np.isnan(tree.cophenetic_correlation())


def test_similarities_are_measured_as_their_distances():
    alike = ds.datasets.addresses()
    trees = [ds.cluster(data) for data in (alike, ds.distances(1 - alike.values))]
    ours, theirs = ([t.coefficient(), t.cophenetic_correlation(), *t.silhouettes()] for t in trees)
    assert ours == pytest.approx(theirs)


@pytest.fixture(scope="module")
def larger():
    random = np.random.default_rng(0)
    points = random.normal(size=(1500, 2)) + random.integers(3, size=(1500, 1)) * 5
    tree = ds.cluster(ds.points(points, metric="manhattan"), "average")
    silhouette = silhouette_score(points, tree.cut(k=3), metric="manhattan")
    return tree, (silhouette, cophenet(tree.to_scipy(), pdist(points, "cityblock"))[0])


def test_strips_give_the_exact_answer_without_the_matrix(larger, monkeypatch):
    tree, expected = larger
    monkeypatch.setattr(quality, "STRIP_CELLS", 50_000)
    tracemalloc.start()
    measured = tree.silhouettes(3)[3], tree.cophenetic_correlation()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert measured == pytest.approx(expected)
    assert peak < 8 * 1500**2 / 8


def test_an_estimate_is_close_and_says_what_it_is(larger, monkeypatch):
    tree, expected = larger
    monkeypatch.setattr(quality, "EXACT_UP_TO", 100)
    with pytest.warns(UserWarning, match="sample of 400 items") as warned:
        measured = tree.silhouettes(3)[3], tree.cophenetic_correlation()
    assert [warning.filename for warning in warned] == [__file__] * 2
    assert measured == pytest.approx(expected, abs=0.02)
