"""Which algorithm takes which job, and what that choice promises."""

import tracemalloc

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine import LINKAGES, divide, jobs, link, resolve
from dendrostep.engine.choose import choose_job
from dendrostep.tree import Tree
from engine.oracles import (
    FOR_ANY_METRIC,
    METHODS,
    agglomerate,
    assert_textbook_could_give,
    measured_by,
    shaped,
)


@pytest.mark.parametrize(
    "n, width, metric, method, job",
    [
        (100, 2, "euclidean", "ward", jobs.by_textbook),
        (900, 2, "euclidean", np.max, jobs.by_generic),
        (500, 2, "euclidean", "single", jobs.by_generic),
        (900, 2, "euclidean", "divisive", divide),
        (2000, 1, "euclidean", "average", jobs.by_line),
        (2000, 2, "haversine", "single", jobs.by_boruvka),
        (2000, 5, "euclidean", "median", jobs.by_centres),
        (2000, 5, "cosine", "average", jobs.by_members),
        (900, 5, "gower", "single", jobs.by_prim),
        (900, 5, "cityblock", "complete", jobs.by_chain),
        (600, 300, "euclidean", "ward", jobs.by_chain),
        (600, 300, "euclidean", "centroid", jobs.by_generic),
    ],
)
def test_the_table_of_jobs(n, width, metric, method, job):
    data = measured_by(metric, shaped("uniform", n, width))
    assert choose_job(data, resolve(method, data)).func is job


@pytest.mark.parametrize("method", METHODS)
def test_the_tie_rule_holds_at_500_items(method):
    data = ds.points(shaped("tenths", 500, 2))
    expected = agglomerate(data, LINKAGES[method])
    np.testing.assert_array_equal(link(data, LINKAGES[method]).children, expected.children)


@pytest.mark.parametrize("n", [2, 3, 150])
@pytest.mark.parametrize("method", METHODS)
def test_any_tie_is_still_exact(method, n):
    data, linkage = ds.points(shaped("tenths", n, 2)), LINKAGES[method]
    assert_textbook_could_give(Tree(data, linkage, link(data, linkage, any_tie=True)))


@pytest.mark.parametrize("shape", ["duplicates", "tenths"])
@pytest.mark.parametrize("method", METHODS)
def test_ties_above_500_items_and_the_same_tree_each_time(method, shape):
    points = shaped(shape, 520, 2)
    tree = ds.cluster(points, method)
    assert_textbook_could_give(tree)
    np.testing.assert_array_equal(ds.cluster(points, method).to_scipy(), tree.to_scipy())


@pytest.mark.parametrize("shape, width", [("tenths", 2), ("grid", 12)])
@pytest.mark.parametrize("method", METHODS)
def test_ties_fall_alike_however_a_processor_sorts_equal_values(method, shape, width, monkeypatch):
    data, argsort = ds.points(shaped(shape, 900, width)), np.argsort
    expected = ds.cluster(data, method).to_scipy()

    def last_first(values, kind=None):
        return argsort(values, kind=kind) if kind else np.lexsort([-np.arange(len(values)), values])

    monkeypatch.setattr(np, "argsort", last_first)
    np.testing.assert_array_equal(ds.cluster(data, method).to_scipy(), expected)


@pytest.mark.parametrize("metric, width", [("cosine", 3), ("correlation", 160), ("jaccard", 14)])
@pytest.mark.parametrize("method", FOR_ANY_METRIC)
def test_counts_with_equal_and_proportional_rows(method, metric, width):
    rng = np.random.default_rng(1)
    counts = rng.integers(1, 9, (300, width))[rng.integers(300, size=520)]
    points = counts > 4 if metric == "jaccard" else counts * rng.integers(1, 4, (520, 1))
    tree = ds.cluster(measured_by(metric, points), method)
    assert_textbook_could_give(tree)
    assert not tree.heights[: 520 - len(np.unique(counts, axis=0))].any()


@pytest.mark.slow
@pytest.mark.parametrize(
    "method, metric",
    [
        ("ward", "euclidean"),
        ("median", "euclidean"),
        ("single", "haversine"),
        ("average", "haversine"),
    ],
)
def test_points_in_the_plane_need_no_matrix(method, metric):
    n = 5000
    data = measured_by(metric, shaped("clumps", n, 2) / 4)
    ds.cluster(data.subset(np.arange(600)), method)  # imports are slow to trace, and take memory
    tracemalloc.start()
    try:
        tree = ds.cluster(data, method)
        tree.cut(k=7), tree.to_scipy(), tree.step(n - 50).matrix
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * n**2 / 6


@pytest.mark.parametrize("method", FOR_ANY_METRIC)
def test_one_long_column_is_clustered_and_shown_without_measuring_every_pair(method):
    tree = ds.cluster(shaped("ages", 260_000 if method == "average" else 30_000, 1), method)
    matrix = tree.step(len(tree.heights) - 5).matrix.to_numpy()
    assert matrix[np.triu_indices(6, 1)].min() == pytest.approx(tree.heights[-5], rel=1e-9)
