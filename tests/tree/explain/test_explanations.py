import re
from itertools import combinations

import dendrostep as ds
import pytest
from dendrostep.tree import find_cluster, meeting
from dendrostep.tree.explain.explanation import about_meeting
from dendrostep.tree.explain.prediction import judge_founder, judge_pair
from dendrostep.wording import number
from hypothesis import given
from hypothesis import strategies as st
from samples import book
from scipy.cluster.hierarchy import cophenet
from scipy.spatial.distance import squareform

grids = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=3, max_size=7)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("single", "d(AB, C) = min(6, 5) = 5"),
        ("complete", "d(AB, C) = max(6, 5) = 6"),
        ("average", "d(AB, C) = (6 + 5) / 2 = 5.5"),
        ("median", "d(AB, C) = √((6² + 5²) / 2 − 2² / 4) = 5.431"),
    ],
)
def test_a_cell_shows_its_arithmetic(method, expected):
    assert ds.cluster(book(), method).step(1).arithmetic("AB", "C") == expected


def test_similarities_turn_min_and_max_round():
    data = ds.similarities([[1, 0.9, 0.1], [0.9, 1, 0.2], [0.1, 0.2, 1]])
    assert "s(AB, C) = max(0.1, 0.2) = 0.2" in ds.cluster(data, "single").step(1).explanation


def test_ward_gives_both_units():
    tree = ds.cluster([0, 1, 9, 19], "ward")
    for step, numbers in enumerate([("0.5", "1"), ("48.167", "9.815"), ("184.083", "19.188")]):
        assert "√(2 × {}) = {}".format(*numbers) in tree.step(step).explanation


def test_an_inversion_and_a_tie_are_named():
    assert "inversion" in ds.cluster([[0, 6], [5, 4], [1, 1]], "centroid").step(1).explanation
    assert "(B, C) is as close" in ds.cluster([0.1, 0.2, 0.3], "complete").step(0).explanation


def test_divisive_gives_the_diameter_and_the_averages_of_each_move():
    lines = ds.cluster(book(), "divisive").step(0).explanation.splitlines()
    assert "diameter is 10, from A to D" in lines[1]
    assert lines[2].startswith("A starts") and "6.75" in lines[2]
    assert lines[3].startswith("B is the keenest") and "urge is 7.333 − 2 = 5.333" in lines[3]
    assert lines[4].startswith("C ") and "stays" in lines[4]


def test_a_wrong_guess_names_the_linkage_that_would_agree():
    step = ds.cluster([0, 2, 5, 9], "complete").state(1)
    ab, c, d = (find_cluster(step, name, step.nodes) for name in ("AB", "C", "D"))
    verdict = judge_pair(step, ab, c)
    assert verdict.pair is None
    assert re.search(r"max\(5, 3\) = 5\. That is the pair single\b", verdict.message)
    assert judge_pair(step, d, c).pair == step.pair_nodes


def test_a_guess_at_the_splinter_is_judged_on_cluster_and_item():
    step = ds.cluster(book(), "divisive").state(1)
    assert "another is wider" in judge_founder(step, 0).message
    assert "3.5" in judge_founder(step, 3).message
    assert judge_founder(step, 2).pair == step.pair_nodes


@given(st.floats(-1e30, 1e30, allow_subnormal=False))
def test_printed_numbers_keep_three_digits(value):
    assert float(number(value)) == pytest.approx(value, rel=5e-3, abs=0)


@given(grids, st.sampled_from(["single", "ward", "centroid", "divisive"]))
def test_two_items_meet_where_scipy_says(xy, method):
    tree = ds.cluster(ds.points(xy), method)
    heights = squareform(cophenet(tree.to_scipy()))
    for a, b in combinations(range(len(xy)), 2):
        _, at, height = meeting(tree, a, b)
        assert height == heights[a, b]
        labels = {tree.data.labels[a], tree.data.labels[b]}
        together = [any(labels <= set(c) for c in tree.step(s).clusters) for s in (at - 1, at)]
        assert together == ([True, False] if tree.is_divisive else [False, True])


def test_a_meeting_is_told_in_the_right_tense():
    tree = ds.cluster([0, 2, 7], "single")
    assert about_meeting(tree.state(0), 0, 2) == "A and C meet at step 2, at a height of 5."
    assert about_meeting(tree.state(2), 0, 2).startswith("A and C met at step 2")
    assert "part at step 1" in about_meeting(ds.cluster([0, 2, 7], "divisive").state(0), 0, 2)
