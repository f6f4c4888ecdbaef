"""The estimator means what scikit-learn's AgglomerativeClustering means."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

X = np.random.default_rng(0).normal(size=(40, 3))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("linkage", ["ward", "divisive"])
def test_scikit_learns_checks(linkage):
    results = check_estimator(ds.HierarchicalClustering(linkage=linkage))
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize(
    ("linkage", "metric"),
    [
        ("ward", "euclidean"),
        ("single", "l2"),
        ("complete", "manhattan"),
        ("average", "cosine"),
        ("average", "precomputed"),
        ("complete", lambda rows: squareform(pdist(rows, "chebyshev"))),
    ],
)
def test_the_same_clusters_as_agglomerative_clustering(linkage, metric):
    data = squareform(pdist(X)) if metric == "precomputed" else X
    shared = {"linkage": linkage, "metric": metric}
    heights = AgglomerativeClustering(compute_distances=True, **shared).fit(data).distances_
    thresholds = [0, heights[30], heights[30] * 1.0001, 1e9]
    for cut in [
        {"n_clusters": 4},
        *({"n_clusters": None, "distance_threshold": t} for t in thresholds),
    ]:
        ours = ds.HierarchicalClustering(**cut, **shared).fit(data)
        theirs = AgglomerativeClustering(**cut, **shared).fit(data)
        assert ours.labels_.tolist() == pd.factorize(theirs.labels_)[0].tolist()
        assert (ours.n_clusters_, ours.n_leaves_) == (theirs.n_clusters_, theirs.n_leaves_)
        assert ours.distances_ == pytest.approx(heights)


@pytest.mark.parametrize(("linkage", "threshold", "k"), [("single", 2, 3), ("divisive", 7, 2)])
def test_the_threshold_leaves_out_a_merge_exactly_at_it(linkage, threshold, k):
    model = ds.HierarchicalClustering(None, linkage=linkage, distance_threshold=threshold)
    assert model.fit([[0], [2], [7]]).n_clusters_ == k
    assert model.tree_.count(height=threshold) == k - 1


def test_divisive_clustering_in_a_pipeline():
    data = ds.datasets.customers(scale=True)
    pipeline = make_pipeline(StandardScaler(), ds.HierarchicalClustering(5, linkage="divisive"))
    labels = pipeline.fit_predict(data.table[["income", "spending"]])
    assert labels.tolist() == ds.cluster(data, "divisive").cut(k=5).tolist()


@pytest.mark.parametrize(
    ("options", "data", "message"),
    [
        ({"distance_threshold": 1}, X, "Exactly one"),
        ({"n_clusters": None}, X, "Exactly one"),
        ({"n_clusters": None, "distance_threshold": -1}, X, "from 0 up"),
        ({"n_clusters": 41}, X, "from 1 to 40"),
        ({"metric": "manhattan"}, X, "average"),
        ({"metric": np.dot}, X, "average"),
        ({"metric": "precomputed"}, X, "square"),
        ({}, squareform(pdist(X)), "precomputed"),
        ({}, ds.datasets.customers().table, "'CustomerID' is an ID"),
    ],
)
def test_errors_name_the_cause(options, data, message):
    with pytest.raises(ds.InputError, match=message):
        ds.HierarchicalClustering(**options).fit(data)
