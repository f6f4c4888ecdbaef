"""The fast paths, forced on at small sizes, against the textbook loop."""

import tracemalloc

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine.pairwise import shells
from dendrostep.engine.search.positions import Centres
from engine.oracles import (
    FOR_ANY_METRIC,
    METHODS,
    SHAPES,
    assert_textbook_could_give,
    awkward_points,
    settings_of,
    shaped,
    tied_points,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

NEVER = 10**9
FAST = {
    "paths__TIE_RULE_UP_TO": 1,
    "sparse__SMALL_MATRIX": 2,
    "nearby__FEWEST": 2,
    "ward__FEWEST": 2,
}
TREE = {"neighbours__TREE_FROM": 0, "boruvka__FIRST_NEIGHBOURS": 2, "boruvka__MORE_NEIGHBOURS": 4}
SCREEN = {"neighbours__TREE_FROM": NEVER, "screen__CELLS": 200, "screen__CROWD": 2}
SMALL_PARTS = {"stored__CELLS": 100, "all_pairs__STRIP_POINTS": 3, "members__LARGE_BLOCK": 4}
ONLY_ROUNDS = {"rounds__PATIENCE": NEVER, "sparse__NEIGHBOURS": 3}
NO_ROUNDS = {"rounds__PATIENCE": 0, "ward__FEWEST": NEVER, "sparse__SMALL_MATRIX": NEVER}
NO_LISTS = {"nearby__FEWEST": NEVER, "heap__SCREEN_FROM": 0}
NO_SHORT_CUTS = {"line__along_line": lambda _: None, "shells__THIN_COUNT": 0}
GENERAL = FAST | NO_SHORT_CUTS
SHELLS = {"shells__are_thin": lambda *_: True, "shells__BATCH": 3}
PASSES = {"sparse__SMALL_MATRIX": NEVER, "passes__LARGEST_MATRIX": 5, "passes__MOST_NEIGHBOURS": 2}
FROM_MEMBERS = ("ripples", "passes", "passes with empty lists")
ROUTES = {
    "k-d tree": GENERAL | TREE | ONLY_ROUNDS | {"boruvka__SCREEN_CELLS": 0},
    "screen": GENERAL | SCREEN | ONLY_ROUNDS | SMALL_PARTS,
    "one at a time": GENERAL | NO_ROUNDS,
    "heap alone": GENERAL | NO_ROUNDS | NO_LISTS | SCREEN | {"boruvka__PAIR_CELLS": -NEVER},
    "ripples": GENERAL | {"sparse__POOR": 1, "sparse__QUEUE": 0, "sparse__PATIENCE": 20},
    "passes": GENERAL | PASSES | SMALL_PARTS,
    "passes with empty lists": GENERAL | PASSES | {"passes___reach": lambda _: 0.0},
    "shells": GENERAL | SHELLS,
    "shells that give way": GENERAL | SHELLS | {"shells__WIDEST": 8},
    "as they come": FAST,
}


@pytest.mark.parametrize(
    "method, route",
    [(m, r) for m in METHODS for r in ROUTES if r not in FROM_MEMBERS or m in FOR_ANY_METRIC[1:]],
)
@settings(max_examples=30)
@given(points=st.one_of(awkward_points(), awkward_points(), tied_points(most=30)))
def test_every_merge_of_points_is_a_minimum(method, route, points):
    with settings_of(**ROUTES[route]):
        assert_textbook_could_give(ds.cluster(ds.points(points), method))


@pytest.mark.parametrize("poor", [0, 0.3, NEVER], ids=["rounds", "both", "walk"])
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=30)
@given(points=awkward_points(dimensions=[1]), columns=st.integers(1, 3))
def test_every_merge_along_a_line_is_a_minimum(method, poor, points, columns):
    with settings_of(**FAST, line__POOR=poor):
        assert_textbook_could_give(ds.cluster(ds.points(np.tile(points, columns)), method))


@given(points=awkward_points(most=300))
def test_no_point_enters_the_shells_later_than_its_nearest_neighbour_needs_it(points):
    distances = cdist(points, points)
    np.fill_diagonal(distances, np.inf)
    floors = shells._floors(Centres.of_points(points.astype(float)))
    assert (floors <= distances.min(axis=1)).all()


@pytest.mark.parametrize("route", ["screen", "one at a time"])
@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=20)
@given(points=st.one_of(awkward_points(), tied_points(most=30)), as_similarities=st.booleans())
def test_every_merge_of_a_matrix_is_a_minimum(method, route, points, as_similarities):
    matrix = cdist(points, points, "cityblock")
    if as_similarities and method in FOR_ANY_METRIC:
        data = ds.similarities(0.37 * matrix.min(where=matrix > 0, initial=9.0) - matrix)
    else:
        data = ds.distances(matrix)
    with settings_of(**ROUTES[route]):
        assert_textbook_could_give(ds.cluster(data, method))


@pytest.mark.parametrize("shape", ["duplicates", "tenths", "even line", "exponential", "spiral"])
@pytest.mark.parametrize("method", METHODS)
def test_ties_at_the_real_thresholds_and_the_same_tree_each_time(method, shape):
    points = shaped(shape, 520, 2)
    tree = ds.cluster(points, method)
    assert_textbook_could_give(tree)
    np.testing.assert_array_equal(ds.cluster(points, method).to_scipy(), tree.to_scipy())


@pytest.mark.parametrize("shape", SHAPES)
def test_boxes_find_the_spanning_tree_that_prim_finds(shape):
    points = shaped(shape, 900, 2)
    expected = ds.cluster(ds.distances(cdist(points, points)), "single").heights
    with settings_of(**ROUTES["k-d tree"]):
        np.testing.assert_allclose(ds.cluster(points, "single").heights, expected, rtol=1e-10)


@pytest.mark.parametrize("method", METHODS)
def test_points_that_are_all_equally_far_apart(method):
    with settings_of(**FAST):
        assert_textbook_could_give(ds.cluster(ds.points(np.eye(120)), method))


@pytest.mark.parametrize("shape", ["clumps", "vast scales"])
@pytest.mark.parametrize("method", METHODS)
def test_points_in_the_plane_need_no_matrix(method, shape):
    n = 6000
    data = ds.points(shaped(shape, n, 2))
    tracemalloc.start()
    try:
        tree = ds.cluster(data, method)
        tree.cut(k=tree.suggest_k()), tree.to_scipy(), tree.step(n - 50).matrix
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * n**2 / 8


@pytest.mark.parametrize("shape", ["line", "ages"])
@pytest.mark.parametrize("method", FOR_ANY_METRIC)
def test_one_long_column_is_clustered_and_shown_without_measuring_every_pair(method, shape):
    tree = ds.cluster(shaped(shape, 300_000, 1), method)
    matrix = tree.step(len(tree.heights) - 5).matrix.to_numpy()
    assert matrix[np.triu_indices(6, 1)].min() == pytest.approx(tree.heights[-5], rel=1e-9)


@pytest.mark.parametrize("shape", ["outlier", "vast scales"])
@pytest.mark.parametrize("method", ["ward", "centroid", "median"])
def test_a_distant_point_costs_the_near_ones_no_digits(method, shape):
    for n in (9, 40, 150):
        with settings_of(**ROUTES["one at a time"]):
            assert_textbook_could_give(ds.cluster(shaped(shape, n, 2), method))
