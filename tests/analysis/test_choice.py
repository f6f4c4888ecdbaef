"""The rules for k, and the doubt that noise must draw."""

import warnings

import dendrostep as ds
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import MAIN_METHODS
from scipy.spatial.distance import pdist, squareform

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def separate_groups(seed, size=12):
    """3 to 9 round groups, at least 12 standard deviations apart."""
    random = np.random.default_rng(seed)
    k, centres = random.integers(3, 10), np.zeros((2, 2))
    while pdist(centres).min() < 12:
        centres = random.uniform(0, 70, (k, 2))
    return k, np.repeat(centres, size, axis=0) + random.normal(size=(k * size, 2))


@pytest.mark.slow
@pytest.mark.parametrize("method", MAIN_METHODS)
@pytest.mark.parametrize("rule", [None, "height ratio"])
def test_separate_groups_are_found(method, rule):
    sets = map(separate_groups, range(40))
    assert sum(ds.cluster(x, method).suggest_k(rule) == k for k, x in sets) >= 38


@pytest.mark.parametrize("name", ["moons", "rings"])
def test_shapes_under_single_linkage(name):
    assert ds.cluster(getattr(ds.datasets, name)(), "single").suggest_k() == 2


@pytest.mark.parametrize(
    ("values", "k"),
    [
        ([5], 1),
        ([0, 9], 1),
        ([3, 3, 3], 1),
        ([0, 0, 1], 2),
        ([0, 0, 1, 10, 11], 2),
        ([0, 0.001, 1, 2, 10, 11, 12], 2),
        ([0, 0, 0, 5, 5, 5, 9, 9, 9], 3),
        ([0, 1, 10, 11, 20, 21, 30, 31], 4),
    ],
)
@pytest.mark.parametrize("method", [*MAIN_METHODS, "centroid"])
def test_tiny_data_and_duplicates(values, k, method):
    assert ds.cluster(values, method).suggest_k() == k


def test_no_cut_is_made_between_tied_merges():
    assert ds.cluster([1, 2, 3, 4, 5, 6], "single").suggest_k() == 1


def test_similarities_count_as_their_distances():
    k, points = separate_groups(0)
    distances = squareform(pdist(points))
    assert ds.cluster(ds.similarities(1 - distances / distances.max())).suggest_k() == k


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1, max_size=9),
    st.sampled_from([*MAIN_METHODS, "centroid", "median"]),
    st.sampled_from([None, "longest gap", "silhouette"]),
)
def test_every_rule_gives_a_cut_in_any_unit(points, method, rule):
    with warnings.catch_warnings(action="error"):
        one, other = (ds.cluster(ds.points(np.multiply(points, by)), method) for by in (1, 1024))
        assert 1 <= one.suggest_k(rule) == other.suggest_k(rule) <= len(points)


def test_the_rules_by_name():
    centres = np.repeat([[0, 0], [0, 5], [20, 0], [20, 5]], 15, axis=0)
    tree = ds.cluster(centres + np.random.default_rng(0).normal(0, 0.4, (60, 2)), "average")
    rules = [None, "Longest_gap", "silhouette", "gap statistic"]
    assert [tree.suggest_k(rule) for rule in rules] == [4, 2, tree.silhouettes().idxmax(), 4]
    with pytest.raises(ds.InputError, match="Did you mean 'silhouette'"):
        tree.suggest_k("silouette")


@pytest.mark.parametrize("columns", [2, 5])
def test_noise_draws_doubt(columns):
    noise = np.random.default_rng(0).random((80, columns))
    tree = ds.cluster(noise)
    with pytest.warns(UserWarning, match="may be no real clusters") as warned:
        assert tree.suggest_k() == tree.suggest_k("height ratio")
    assert [warning.filename for warning in warned] == [__file__]
    assert tree.suggest_k("gap statistic") == 1
    with pytest.warns(UserWarning, match="may be no real clusters"):
        ds.cluster(ds.distances(squareform(pdist(noise)))).suggest_k()


def test_real_groups_draw_none():
    assert ds.cluster(ds.datasets.customers()).suggest_k() == 5
    assert ds.cluster(ds.datasets.penguins(scale=True)).suggest_k() == 3


def test_groups_that_empty_space_parts_are_not_called_noise():
    unequal = ds.datasets.unequal()
    found = ds.cluster(unequal, "average")
    with warnings.catch_warnings(action="error"):
        assert found.suggest_k() == 2
    assert not found.evidence().doubtful
    with pytest.warns(UserWarning, match="single linkage finds 2 clusters"):
        ds.cluster(unequal, "ward").suggest_k()
