import math
import re

import dendrostep as ds
import numpy as np
import pytest
from dendrostep.tree.explain.prediction import judge_founder, judge_pair
from dendrostep.wording import number
from hypothesis import given
from hypothesis import strategies as st
from samples import book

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
    assert lines[3].startswith("B joins") and "2 to the splinter group and 7.333" in lines[3]
    assert lines[4].startswith("C ") and "stays" in lines[4]


@given(grids, st.sampled_from(["single", "complete", "average", "weighted", "centroid", "median"]))
def test_printed_formulas_evaluate_to_their_cell(xy, method):
    xy = np.array(xy, float)
    tree = ds.cluster(ds.distances(np.linalg.norm(xy[:, None] - xy, axis=2)), method)
    for count in range(1, len(xy) - 1):
        step = tree.step(count)
        matrix, new = step.matrix, tree.names[tree.state(count).last_node]
        for other in matrix.index.drop(new):
            *_, formula, result = step.arithmetic(new, other).split(" = ")
            assert float(result) == pytest.approx(matrix.loc[new, other], abs=1e-3)
            if not formula.startswith("d("):
                for sign, python in {"√": "sqrt", "²": "**2", "×": "*", "−": "-"}.items():
                    formula = formula.replace(sign, python)
                assert eval(formula, {"sqrt": math.sqrt}) == pytest.approx(float(result), abs=5e-3)


@given(grids, st.sampled_from(["single", "complete", "average", "ward", "divisive"]), st.data())
def test_any_tie_can_be_followed(xy, method, draw):
    tree = ds.cluster(ds.points(xy), method)
    for number_ in range(len(xy) - 1):
        step = tree.step(number_)
        pair = draw.draw(st.sampled_from([step.pair, *step.ties]))
        tree = tree.choose(number_, pair)
        assert tree.step(number_).clusters == step.clusters
        assert tree.step(number_).pair == pair
        assert tree.heights[number_] == pytest.approx(step.height)
        assert {*tree.step(number_).ties, pair} == {*step.ties, step.pair}


def test_a_pair_that_is_not_tied_is_refused_with_the_choice():
    with pytest.raises(ds.InputError, match="A and B; B and C"):
        ds.cluster([1, 2, 3], "complete").choose(0, ("A", "C"))


def test_a_wrong_guess_names_the_linkage_that_would_agree():
    step = ds.cluster([0, 2, 5, 9], "complete").state(1)
    verdict = judge_pair(step, step.find("AB"), step.find("C"))
    assert verdict.pair is None
    assert re.search(r"max\(5, 3\) = 5\. That is the pair single\b", verdict.message)
    assert judge_pair(step, step.find("D"), step.find("C")).pair == step.pair_nodes


def test_a_guess_at_the_splinter_is_judged_on_cluster_and_item():
    step = ds.cluster(book(), "divisive").state(1)
    assert "another is wider" in judge_founder(step, 0).message
    assert "3.5" in judge_founder(step, 3).message
    assert judge_founder(step, 2).pair == step.pair_nodes


@given(st.floats(-1e30, 1e30, allow_subnormal=False))
def test_printed_numbers_keep_three_digits(value):
    assert float(number(value)) == pytest.approx(value, rel=5e-3, abs=0)


@pytest.mark.parametrize(
    "labels", [["Ann", "Ann", "Ann #2", ""], ["x" * 30 + str(i) + "y" * 30 for i in range(4)]]
)
def test_rows_keep_distinct_names(labels):
    tree = ds.cluster(ds.points([1, 2, 4, 8], labels=labels))
    assert all(tree.step(number_).matrix.index.is_unique for number_ in range(4))
