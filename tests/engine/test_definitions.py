"""Every step of a small tree, ties and duplicates included, against the linkage's definition."""

from functools import cache
from itertools import combinations

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine import LINKAGES, branch
from engine.oracles import (
    METHODS,
    agglomerate,
    assert_textbook_could_give,
    by_definition,
    tied_points,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist


def proximity_for(points, method, metric, parts):
    """`parts` maps each cluster made so far to the step that made it and its two sides."""

    @cache
    def proximity(one, other):
        if method not in ("weighted", "median"):
            return by_definition(points, method, one, other, metric)
        if len(one) == len(other) == 1:
            return by_definition(points, "single", one, other, metric)
        older, younger = sorted([one, other], key=lambda cluster: parts.get(cluster, [-1])[0])
        _, a, b = parts[younger]
        ac, bc = proximity(a, older), proximity(b, older)
        if method == "weighted":
            return (ac + bc) / 2
        return np.sqrt(ac**2 / 2 + bc**2 / 2 - proximity(a, b) ** 2 / 4)

    return proximity


def check_steps(data, points, method, metric="euclidean", shown=lambda distance: distance):
    tree, parts = ds.cluster(data, method), {}
    proximity = proximity_for(points, method, metric, parts)
    noise = 1e-10 * np.ptp(points)
    for number in range(len(points) - 1):
        step = tree.step(number)
        expected = {pair: proximity(*pair) for pair in combinations(step.clusters, 2)}
        matrix = step.matrix.to_numpy()
        cells = matrix[np.triu_indices(len(matrix), 1)]
        np.testing.assert_allclose(cells, shown(np.array([*expected.values()])), 0, noise)
        np.testing.assert_array_equal(matrix, matrix.T)

        least = min(expected.values())
        closest = [pair for pair, value in expected.items() if value <= least + noise]
        assert [step.pair, *step.ties] == closest
        assert step.height == pytest.approx(shown(least), rel=0, abs=noise)
        parts[tuple(sorted(sum(step.pair, ())))] = (number, *step.pair)
    assert tree.step(len(points) - 1).pair is None


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(points=tied_points(), as_matrix=st.booleans())
def test_euclidean_steps(method, points, as_matrix):
    labels = range(len(points))
    data = ds.distances(cdist(points, points), labels) if as_matrix else ds.points(points, labels)
    check_steps(data, points, method)


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted"])
@settings(max_examples=12)
@given(points=tied_points(), as_similarities=st.booleans())
def test_manhattan_and_similarity_steps(method, points, as_similarities):
    labels, top = range(len(points)), 1.37 * np.ptp(points)
    if as_similarities:
        data = ds.similarities(top - cdist(points, points, "cityblock"), labels)
        check_steps(data, points, method, "cityblock", lambda distance: top - distance)
    else:
        check_steps(ds.points(points, labels, metric="cityblock"), points, method, "cityblock")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [12, 700])
def test_another_side_of_a_tie_can_be_taken(method, n):
    tree = ds.cluster(np.argwhere(np.ones((n // 4, 4))), method)
    number = n // 3
    pair = tree.step(number).ties[-1]
    other = tree.choose(number, pair)
    assert other.step(number).clusters == tree.step(number).clusters
    assert other.step(number).pair == pair
    assert_textbook_could_give(other)


@pytest.mark.parametrize("method", [*METHODS, np.max])
@pytest.mark.parametrize("number", [0, 70])
def test_branching_from_a_step_gives_what_replaying_up_to_it_gives(method, number):
    tree = ds.cluster(np.argwhere(np.ones((32, 4))) / 10, method)
    step, hierarchy = tree.state(number), tree.hierarchy
    pair = step.tie_nodes[-1]
    groups = hierarchy.groups(step.nodes, method in ("weighted", "median"))
    children, heights, _ = branch(tree.data, tree.rule, tree.merges, step.nodes, groups, pair)
    chosen = hierarchy.firsts[np.vstack([hierarchy.children[:number], pair])]
    expected = agglomerate(tree.data, LINKAGES.get(method, LINKAGES["complete"]), chosen)
    np.testing.assert_array_equal(children, expected.children)
    np.testing.assert_allclose(heights, expected.heights)
