"""The grader accepts the valid trees, and no others."""

from itertools import combinations

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.engine.methods import NAMES
from grading.brute_force import all_answers, in_letters, steps_of
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

CENTRES = ("centroid", "median", "ward")
crowded = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=3, max_size=5)


def rival_steps(before, n, top_down):
    """Every merge or split that could follow these steps, valid or not."""
    standing = {frozenset(range(n))} if top_down else {frozenset([row]) for row in range(n)}
    for (a, b), _ in before:
        standing ^= {a, b, a | b}
    if not top_down:
        return {frozenset(pair) for pair in combinations(standing, 2)}
    return {
        frozenset([frozenset(part), whole - set(part)])
        for whole in standing
        for size in range(1, len(whole))
        for part in combinations(whole, size)
    }


@pytest.mark.slow
@pytest.mark.parametrize("method", NAMES)
@settings(max_examples=8)
@given(points=crowded, random=st.randoms(use_true_random=False))
def test_a_step_passes_exactly_if_some_valid_tree_takes_it(method, points, random):
    exact = squareform(pdist(points, "sqeuclidean" if method in CENTRES else "cityblock"))
    data = ds.distances(exact**0.5 if method in CENTRES else exact)
    valid = all_answers(exact.astype(int).tolist(), method)
    for answer in random.sample(valid, min(len(valid), 6)):
        assert ds.grade(data, method, in_letters(answer)).correct
    for at, (_, height) in enumerate(answer):
        allowed = {other[at][0] for other in valid if other[:at] == answer[:at]}
        for pair in rival_steps(answer[:at], len(points), method == "divisive"):
            result = ds.grade(data, method, in_letters([*answer[:at], (pair, height)]))
            assert (result.step != at + 1) == (pair in allowed)


@pytest.mark.parametrize("method", ["single", "complete", "average", "weighted", "divisive"])
@settings(max_examples=10)
@given(cells=st.lists(st.integers(1, 4), min_size=10, max_size=10))
def test_similarities_with_ties(method, cells):
    apart = squareform(cells)
    data = ds.similarities(1 - apart / 10)
    for answer in all_answers(apart.tolist(), method)[:8]:
        steps = [(b, a, 1 - height / 10) for a, b, height in in_letters(answer)]
        assert ds.grade(data, method, steps).correct


def test_an_item_with_no_preference_may_move_or_stay():
    assert ds.grade([1, 2, 3], "divisive", [("A", "BC", 2), ("B", "C", 1)]).correct
    assert ds.grade([1, 2, 3], "divisive", [("AB", "C", 2), ("A", "B", 1)]).correct
    assert not ds.grade([1, 2, 3], "divisive", [("AC", "B", 2), ("A", "C", 2)]).correct
    # D founds the splinter group alone, and C is 3 from it and 3 on average from A and B.
    assert ds.grade([0, 2, 4, 7], "divisive", [("AB", "CD", 7), ("C", "D", 3), ("A", "B", 2)])
    assert ds.grade([0, 2, 4, 7], "divisive", [("ABC", "D", 7), ("A", "BC", 4), ("B", "C", 2)])


@pytest.mark.slow
def test_many_equal_items_do_not_make_the_search_explode():
    data = ds.points([0] * 40 + [5] * 50, labels=range(90))
    result = ds.grade(data, "divisive", [(range(39), range(39, 90), 5)])
    assert (result.correct, result.step) == (False, 1)


@pytest.mark.parametrize("method", NAMES[:-1])
@pytest.mark.parametrize("decimals", [1, 2, 15])
def test_scipys_trees_pass(method, decimals):
    points = np.random.default_rng(decimals).uniform(0, 20, (30, 2))
    members, steps = [[row] for row in range(30)], []
    for a, b, height, _ in linkage(points, method):
        steps.append((members[int(a)], members[int(b)], round(height, decimals)))
        members.append(members[int(a)] + members[int(b)])
    assert ds.grade(points, method, steps).correct


@pytest.mark.parametrize("kind", [ds.distances, ds.similarities])
def test_a_users_function(kind):
    matrix = squareform([0.2, 0.6, 0.9, 0.5, 0.8, 0.45]) + np.eye(4) * (kind is ds.similarities)
    data = kind(matrix)
    assert ds.grade(data, np.median, steps_of(ds.cluster(data, np.median))).correct
    assert ds.grade(data, np.max, steps_of(ds.cluster(data, "complete"))).correct
    assert ds.grade(data, np.max, steps_of(ds.cluster(data, "single"))).mistake == "single linkage"


def test_one_and_two_items():
    assert ds.grade([3], "single", []).correct
    assert ds.grade([3, 5], "divisive", [("B", "A", 2)]).correct
    assert ds.grade([3, 5], "ward", []).mistake == "not attempted"


def test_the_teachers_errors_are_raised():
    with pytest.raises(ds.InputError, match="no method"):
        ds.grade([1, 2, 4], "avrage", [])
    with pytest.raises(ds.InputError, match="up to 100 items"):
        ds.grade(np.arange(101), "single", [])
