"""Proximities and extreme pairs straight from the members, on trees too large for the plain way."""

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.data import Points
from dendrostep.engine import Groups, Pieces, between, extreme_pair
from dendrostep.engine.linkages import LINKAGES
from dendrostep.engine.search import contenders
from engine.oracles import METHODS, agglomerate, awkward_points, by_definition, measured_by, shaped
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist


def textbook_matrices(tree, numbers):
    """The matrices that the update rule holds at some steps of the tree."""
    hierarchy, matrices = tree.hierarchy, {}
    pairs = enumerate(hierarchy.firsts[hierarchy.children])

    def follow(matrix, _):
        number, pair = next(pairs)
        if number in numbers:
            rows = hierarchy.firsts[tree.state(number).nodes]
            matrices[number] = np.nan_to_num(matrix[np.ix_(rows, rows)], posinf=0.0)
        return pair

    agglomerate(tree.data, tree.rule, find=follow)
    return matrices


@pytest.mark.slow
@pytest.mark.parametrize("form", ["uniform", "far groups", "exponential", "ages", "matrix"])
@pytest.mark.parametrize("method", METHODS)
def test_steps_of_a_large_tree_in_any_order(method, form):
    points = shaped("uniform" if form == "matrix" else form, 320, 2)
    tree = ds.cluster(ds.distances(cdist(points, points)) if form == "matrix" else points, method)
    numbers = [310, 20, 64, 63, 318, 200]
    expected = textbook_matrices(tree, numbers)
    for number in numbers:
        np.testing.assert_allclose(tree.step(number).matrix, expected[number], rtol=1e-10)


@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_clusters_that_overlap_on_a_line_are_measured_in_full(method):
    points = shaped("line", 12, 2)
    groups = Groups(np.arange(12), np.full(12, 1 / 4), np.full(3, 4))
    whole = Groups(np.arange(3), np.ones(3), np.ones(3, int))
    groups = groups._replace(in_pieces=(Pieces(groups), whole))
    measured = between(ds.points(points), LINKAGES[method], groups, groups)[0, 1]
    assert measured == pytest.approx(by_definition(points, method, range(4), range(4, 8)))


@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_stepping_through_the_top_measures_no_pair_twice(method, monkeypatch):
    tree = ds.cluster(ds.points(shaped("uniform", 600, 3), metric="cityblock"), method)
    cells, block = [], Points.block
    monkeypatch.setattr(
        Points, "block", lambda data, a, b: cells.append(len(a) * len(b)) or block(data, a, b)
    )
    for k in range(60, 1, -1):
        groups = tree.hierarchy.groups(tree.hierarchy.clusters(k))
        between(tree.data, tree.rule, groups, groups)
    assert 0 < sum(cells) <= 600 * 599 / 2


@pytest.mark.parametrize("method", ["single", "complete"])
@pytest.mark.parametrize("metric, width", [("euclidean", 2), ("euclidean", 9), ("cosine", 9)])
def test_huge_clusters_are_compared_by_their_geometry(method, metric, width):
    points, sizes = shaped("uniform", 2200, width), np.array([1000, 1050, 100, 49, 1])
    groups = Groups(np.argsort(points[:, 0]), np.repeat(1 / sizes, sizes), sizes)
    cells = between(measured_by(metric, points), LINKAGES[method], groups, groups)
    members = groups.members()
    expected = [by_definition(points, method, members[0], other, metric) for other in members[1:]]
    np.testing.assert_allclose(cells[0, 1:], expected, rtol=1e-10)


@pytest.mark.parametrize("method", ["complete", "average"])
def test_a_long_strip_is_folded_in_tiles(method):
    points, sizes = shaped("uniform", 24_070, 2), np.array([70, 15_000, 8999, 1])
    groups = Groups(np.arange(len(points)), np.repeat(1 / sizes, sizes), sizes)
    one, others = groups.pick(np.array([0])), groups.pick(np.array([1, 2, 3]))
    expected = [by_definition(points, method, one.items, other) for other in others.members()]
    cells = between(ds.points(points), LINKAGES[method], one, others)
    np.testing.assert_allclose(cells[0], expected, rtol=1e-10)


@settings(max_examples=30)
@given(
    points=st.one_of(awkward_points(most=90), awkward_points(least=700, most=800)),
    farthest=st.booleans(),
    mixed=st.booleans(),
)
def test_pruning_keeps_the_extreme_pair(points, farthest, mixed):
    data, points = ds.points(points), points.astype(float)
    order = np.arange(len(points)) if mixed else np.argsort(points[:, 0])
    one, other = np.array_split(order, 2)
    distances = cdist(points, points)
    across, best = distances[np.ix_(one, other)], np.max if farthest else np.min
    expected = pytest.approx(best(across), rel=1e-9, abs=0)
    assert best(across[np.ix_(*contenders(points[one], points[other], farthest))]) == expected

    value, a, b = extreme_pair(data, one, other, farthest)
    assert a in one and b in other and value == expected and distances[a, b] == expected
    diameter, c, d = extreme_pair(data, order, order, farthest=True)
    assert c != d and [diameter, distances[c, d]] == pytest.approx([distances.max()] * 2, 1e-9, 0)
