"""The measures on every kind of data, and the verdict that gathers them."""

import dendrostep as ds
import numpy as np
import pandas as pd
import pytest
from dendrostep import progress
from dendrostep.analysis import quality
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import blobs, book
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_samples

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TIED = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=3, max_size=8)
METHODS = st.sampled_from(["single", "average", "ward", "centroid", "divisive"])


@given(TIED, METHODS)
def test_item_measures_with_ties_and_duplicates(points, method):
    tree, distances = ds.cluster(ds.points(points), method), squareform(pdist(points))
    expected = silhouette_samples(distances, tree.cut(k=2), metric="precomputed")
    assert tree.item_silhouettes(k=2)["silhouette"].tolist() == pytest.approx(expected, abs=1e-12)
    assert tree.cophenetic().to_numpy() == pytest.approx(squareform(cophenet(tree.to_scipy())))


@settings(max_examples=10)
@given(TIED, METHODS, st.integers(1, 3))
def test_there_is_a_verdict_on_any_cut(points, method, k):
    evidence = ds.cluster(ds.points(points), method).evidence(k)
    assert evidence.by_cluster["size"].sum() == len(points)
    assert "nan" not in evidence.html() + evidence.verdict and evidence.verdict in repr(evidence)


def test_cophenetic_similarities_stay_similarities():
    tree = ds.cluster(ds.similarities([[0.9], [0.1, 0.2]]), "single")
    assert tree.cophenetic().loc["A"].to_dict() == {"A": 1, "B": 0.9, "C": 0.2}


def test_item_silhouettes_join_back_onto_the_table():
    table = pd.DataFrame({"x": [0, None, 1, 5]}, index=list("ppqr"))
    table["score"] = ds.cluster(table, missing="drop").item_silhouettes(k=2)["silhouette"]
    assert table["score"].fillna(9).tolist() == [0.8, 9, 0.75, 0]


@pytest.mark.parametrize("columns", [2, 40])
def test_a_matrix_is_as_stable_as_its_points(columns):
    points = blobs(30, columns)
    trees = [ds.cluster(x, "average") for x in (points, ds.distances(squareform(pdist(points))))]
    one, other = (tree.stability(5, resamples=10) for tree in trees)
    pd.testing.assert_series_equal(one, other)
    assert not one.equals(trees[0].stability(5, resamples=10, seed=1))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda tree: tree.gap_statistic(), "no coordinates"),
        (lambda tree: tree.suggest_k("gap statistic"), "no coordinates"),
        (lambda tree: tree.item_silhouettes(k=1), "k=2 or more"),
        (lambda tree: tree.stability(2, resamples=0), "resamples must"),
        (lambda tree: tree.stability(2, seed=-1), "seed must"),
        (lambda tree: tree.evidence(6), "k must"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ds.InputError, match=cause):
        call(ds.cluster(book()))


@pytest.mark.parametrize("columns", [8, 60])
def test_the_gap_statistic_follows_the_metric(columns):
    random = np.random.default_rng(0)
    shapes = np.repeat(random.normal(size=(3, columns)), 15, axis=0)
    shapes += random.normal(0, 0.1, shapes.shape)
    tree = ds.cluster(shapes * random.uniform(1, 9, (45, 1)), metric="correlation")
    assert tree.gap_statistic(5, references=10)["suggested"].idxmax() == 3


def test_large_inputs_are_sampled_and_say_so(monkeypatch):
    tree = ds.cluster(blobs(600))
    exact = tree.item_silhouettes(k=4)
    monkeypatch.setattr(quality, "EXACT_UP_TO", 80)
    with pytest.warns(UserWarning, match="is an estimate") as warned:
        sampled = tree.item_silhouettes(k=4)
        assert tree.stability(2, resamples=3).min() > 0.9
        assert tree.gap_statistic(references=3)["suggested"].idxmax() > 1
    assert [warning.filename for warning in warned] == [__file__] * 3
    assert sampled["silhouette"].tolist() == pytest.approx(exact["silhouette"].tolist(), abs=0.1)


def test_resampling_shows_one_bar(monkeypatch, capsys):
    tree = ds.cluster(blobs(12))
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    tree.stability(2, resamples=3), tree.gap_statistic(references=3)
    printed = capsys.readouterr().err
    assert "Resampling: 100%" in printed and "Clustering noise: 100%" in printed


def test_the_verdict_on_groups_and_on_noise():
    real = ds.cluster(ds.datasets.blobs()).evidence()
    assert (real.k, real.doubtful) == (3, False)
    assert real.verdict.startswith("3 clusters stand out")
    noise = np.random.default_rng(1).random((60, 2))
    for data in (noise, ds.distances(squareform(pdist(noise)))):
        evidence = ds.cluster(data).evidence()
        assert evidence.doubtful and 'class="doubt">There may be no real' in evidence.html()


@pytest.mark.parametrize(
    ("options", "cause"), [({"metric": "gower"}, "Gower"), ({"missing": "pairwise"}, "has gaps")]
)
def test_mixed_tables_have_every_measure_but_the_gap_statistic(options, cause):
    table = {"mass": [30, None, 28, 29, 1, 2, 1.5, 3], "legs": [4, 4, 4, 4.2, 0, 0, 0.2, 0]}
    tree = ds.cluster(table, **options)
    with pytest.raises(ds.InputError, match=cause):
        tree.gap_statistic()
    evidence = tree.evidence(2)
    assert cause in evidence.basis and evidence.by_cluster["stability"].min() > 0.75


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("rows", "metric"),
    [([1, 4, 2, 9, 7], "cosine"), ([[1, 2], [5, 3], [2, 8], [9, 1], [4, 6]], "spearman")],
)
def test_rows_along_one_direction_have_no_gap_statistic(rows, metric):
    tree = ds.cluster(rows, metric=metric)
    with pytest.raises(ds.InputError, match="alike or opposite"):
        tree.gap_statistic()
    assert "alike or opposite" in tree.evidence()._repr_html_()
