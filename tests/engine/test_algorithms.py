"""Each algorithm, called directly, on data full of ties and extremes.

The textbook loop is led through its merges, and each must be a minimum of that step's matrix.
"""

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine import LINKAGES, Tolerance, jobs
from dendrostep.engine.centres.generic import generic_on_centres
from dendrostep.engine.centres.nearby import generic_among_neighbours
from dendrostep.engine.centres.reciprocal import reciprocal_centres
from dendrostep.engine.line import along_line
from dendrostep.engine.matrix.nn_chain import nearest_neighbour_chain
from dendrostep.engine.matrix.stored import Stored
from dendrostep.engine.merges import Forest
from dendrostep.engine.pairwise.all_pairs import chain_on_the_rest
from dendrostep.engine.pairwise.passes import merge_in_passes, merge_the_closest
from dendrostep.engine.pairwise.reciprocal import reciprocal_members
from dendrostep.engine.search import Centres, close_pairs, nearest, suits_tree
from dendrostep.engine.single.bridges import bridges
from dendrostep.engine.single.dual_tree import Boxes
from dendrostep.tree import Tree
from engine.oracles import (
    FOR_ANY_METRIC,
    METHODS,
    SHAPES,
    agglomerate,
    assert_textbook_could_give,
    awkward_points,
    measured_by,
    shaped,
    tied_points,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

REDUCIBLE = [name for name in METHODS if not LINKAGES[name].can_invert]
PAIRWISE = ["complete", "average", "weighted"]
POINTS = st.one_of(awkward_points(), awkward_points(), tied_points(most=30))
few = settings(max_examples=15)


def check(data, method, merges):
    assert_textbook_could_give(Tree(data, LINKAGES[method], merges))


def finished(forest, method):
    assert forest.made == forest.n - 1
    return forest.in_order_found() if LINKAGES[method].can_invert else forest.lowest_first()


def as_matrix(points, method, as_similarities):
    matrix = cdist(points, points, "cityblock")
    if as_similarities and method in FOR_ANY_METRIC:
        return ds.similarities(0.37 * matrix.min(where=matrix > 0, initial=9.0) - matrix)
    return ds.distances(matrix)


@pytest.mark.parametrize("method", REDUCIBLE)
@few
@given(points=POINTS, as_similarities=st.booleans())
def test_nearest_neighbour_chain(method, points, as_similarities):
    data, forest = as_matrix(points, method, as_similarities), Forest(len(points))
    before = data.values.copy()
    stored = Stored.of(data, LINKAGES[method])
    forest.join_each(nearest_neighbour_chain(stored), stored.power)
    check(data, method, finished(forest, method))
    np.testing.assert_array_equal(data.values, before)


@pytest.mark.parametrize("method", METHODS)
@few
@given(points=st.one_of(POINTS, tied_points(most=30)), as_similarities=st.booleans())
def test_the_primitive_and_the_generic_algorithm(method, points, as_similarities):
    data, linkage = as_matrix(points, method, as_similarities), LINKAGES[method]
    expected = agglomerate(data, linkage)
    for merges in (jobs.by_textbook(data, linkage), jobs.by_generic(data, linkage)):
        np.testing.assert_array_equal(merges.children, expected.children)
        np.testing.assert_allclose(
            merges.heights, expected.heights, 1e-10, Tolerance.of(data).floor
        )
    check(data, method, jobs.by_generic(data, linkage, any_tie=True))


@pytest.mark.parametrize("job", [jobs.by_textbook, jobs.by_generic])
@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
def test_rounding_noise_in_a_matrix_takes_no_root_of_a_negative(job, method):
    points = np.array([0, 0, 0, 1, 3.0])
    matrix = abs(points - points[:, None])
    matrix[0, 1] = matrix[1, 0] = 1e-16
    assert job(ds.distances(matrix), LINKAGES[method]).heights[1] < 1e-15


@few
@given(points=POINTS, form=st.sampled_from(["points", "distances", "similarities"]))
def test_prim(points, form):
    data = as_matrix(points, "single", form == "similarities")
    data = measured_by("cityblock", points) if form == "points" else data
    check(data, "single", jobs.by_prim(data))


@pytest.mark.parametrize("n, width", [(320, 2), (150, 20)], ids=["tree", "screen"])
@pytest.mark.parametrize("shape", SHAPES)
def test_boruvka_finds_prims_heights(shape, n, width):
    data = ds.points(shaped(shape, n, width))
    heights = jobs.by_boruvka(jobs.Distinct(data.embedding)).heights
    np.testing.assert_allclose(heights, jobs.by_prim(data).heights, rtol=1e-10)


def distinct_in_groups(points, count):
    points = np.unique(points.astype(float), axis=0)
    return points, np.arange(len(points)) * min(count, len(points)) // len(points)


@few
@given(points=awkward_points(most=200, dimensions=(2, 3)), count=st.integers(2, 30))
def test_dual_tree_finds_the_shortest_edge_out_of_each_component(points, count):
    points, labels = distinct_in_groups(points, count)
    if labels.any():
        n, shortest = len(points), np.full(labels.max() + 1, np.inf)
        edges = Boxes(points).shortest_out(labels, np.arange(n), np.zeros(n), shortest)
        for end in (edges.a, edges.b):
            np.minimum.at(shortest, labels[end], edges.lengths)
        out = np.where(labels[:, None] != labels, cdist(points, points), np.inf).min(axis=1)
        expected = [out[labels == label].min() for label in range(len(shortest))]
        np.testing.assert_allclose(shortest, expected, rtol=1e-10)


@few
@given(points=awkward_points(most=200), count=st.integers(2, 6))
def test_bridges_hold_the_spanning_tree_of_the_components(points, count):
    points, labels = distinct_in_groups(points, count)
    if labels.any():
        members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
        gaps = np.array([[cdist(points[a], points[b]).min() for a in members] for b in members])
        a, b, lengths = bridges(points, members)
        found, unit = np.zeros_like(gaps), gaps[gaps > 0].min()
        found[labels[a], labels[b]] = lengths
        trees = (np.sort(minimum_spanning_tree(graph / unit).data) for graph in (found, gaps))
        np.testing.assert_allclose(*trees, rtol=1e-10)


@pytest.mark.parametrize("n, width", [(400, 2), (150, 20)], ids=["tree", "screen"])
@pytest.mark.parametrize("shape", ["uniform", "grid", "far groups", "many scales", "outlier"])
def test_searches_miss_no_close_pair(shape, n, width):
    centres = Centres.of_points(points := shaped(shape, n, width))
    assert suits_tree(centres) == (width == 2)
    distances = cdist(points, points) + np.diag(np.full(n, np.inf))
    a, b, reach = close_pairs(centres, 6)
    np.testing.assert_allclose(nearest(centres, np.arange(n))[1], distances.min(1) ** 2, 1e-10)
    distances[a, b] = distances[b, a] = np.inf
    assert distances.min() >= reach


@pytest.mark.parametrize("method", METHODS)
@few
@given(points=awkward_points(dimensions=[1]), columns=st.integers(1, 3))
def test_line(method, points, columns):
    data = ds.points(np.tile(points, columns))
    distinct = jobs.Distinct(data.embedding)
    line = along_line(distinct.centres.anchors)
    check(data, method, jobs.by_line(distinct, LINKAGES[method], *line))


def on_centres(points, method, start=None):
    """Returns how many merges `start` made."""
    data, linkage = ds.points(points), LINKAGES[method]
    distinct = jobs.Distinct(data.embedding)
    centres = start(distinct.centres, linkage, distinct.forest) if start else distinct.centres
    made = len(distinct.centres) - len(centres)
    generic_on_centres(centres, linkage, distinct.forest)
    check(data, method, finished(distinct.forest, method))
    return made


@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
@settings(max_examples=25)
@given(points=st.one_of(POINTS, awkward_points(dimensions=[700])))
def test_generic_algorithm_on_centres(method, points):
    on_centres(points, method)


@pytest.mark.parametrize("shape", ["outlier", "vast scales"])
@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
def test_a_distant_point_costs_the_near_ones_no_digits(method, shape):
    for n in (9, 40, 150):
        on_centres(shaped(shape, n, 2), method)


@pytest.mark.slow
@pytest.mark.parametrize(
    "start, method, n, width",
    [
        (reciprocal_centres, "ward", 320, 2),
        (reciprocal_centres, "ward", 120, 20),
        (generic_among_neighbours, "centroid", 200, 2),
        (generic_among_neighbours, "median", 200, 3),
    ],
)
def test_the_early_merges_of_centres(start, method, n, width):
    made = {shape: on_centres(shaped(shape, n, width), method, start) for shape in SHAPES}
    assert min(made["uniform"], made["clumps"], made["offset"]) > n / 2


def on_members(data, method, start):
    """Returns how many clusters `start` left."""
    distinct = jobs.Distinct(data.embedding)
    members = distinct.members(LINKAGES[method])
    start(members, distinct.forest)
    left = len(members)
    chain_on_the_rest(members, distinct.forest)
    check(data, method, finished(distinct.forest, method))
    return left


def by_lists(members, forest):
    reciprocal_members(members, forest, fewest=2)


def by_passes(members, forest):
    merge_in_passes(members, forest, largest=5)


def by_the_closest(members, forest):
    while len(members) > 5:
        merge_the_closest(members, forest, largest=5)


@pytest.mark.parametrize("start", [by_lists, by_passes, by_the_closest])
@pytest.mark.parametrize("method", PAIRWISE)
@few
@given(points=POINTS)
def test_from_members(start, method, points):
    on_members(ds.points(points), method, start)


@pytest.mark.parametrize("start", [by_lists, by_passes, by_the_closest])
@pytest.mark.parametrize("method", PAIRWISE)
@pytest.mark.parametrize(
    "metric, width", [("euclidean", 2), ("cosine", 9), ("spearman", 5), ("haversine", 2)]
)
def test_from_members_under_any_embedding(start, method, metric, width):
    data = measured_by(metric, (shaped("uniform", 200, width) - 0.5) * 170)
    assert on_members(data, method, start) < 70


@pytest.mark.parametrize("start", [by_lists, by_passes, by_the_closest])
@pytest.mark.parametrize("method", ["average", "weighted"])
@settings(max_examples=10)
@given(points=POINTS)
def test_from_means(start, method, points):
    on_members(measured_by("cosine", np.c_[points, np.ones(len(points))]), method, start)


@pytest.mark.parametrize("method", METHODS)
def test_points_that_are_all_equally_far_apart(method):
    points, linkage = np.eye(120), LINKAGES[method]
    data = ds.points(points)
    job = {"nearest": lambda points, _: jobs.by_boruvka(points), "centres": jobs.by_centres}
    merges = job.get(linkage.looks_at, jobs.by_members)(jobs.Distinct(data.embedding), linkage)
    check(data, method, merges)
