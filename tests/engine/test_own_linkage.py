"""A user's function as the method."""

import dendrostep as ds
import numpy as np
import pytest
from engine.oracles import shaped, tied_points
from hypothesis import given, settings


@pytest.mark.parametrize(
    "function, name", [(np.min, "single"), (np.max, "complete"), (np.mean, "average")]
)
@settings(max_examples=20)
@given(points=tied_points())
def test_a_function_gives_the_built_in_tree_and_ties(function, name, points):
    tree, expected = (ds.cluster(ds.points(points), method) for method in (function, name))
    np.testing.assert_allclose(tree.to_scipy(), expected.to_scipy())
    step, expected_step = (each.step(len(points) // 2) for each in (tree, expected))
    np.testing.assert_allclose(step.matrix, expected_step.matrix)
    assert step.ties == expected_step.ties


def test_past_the_plain_loop():
    points = shaped("uniform", 120, 2)
    expected = ds.cluster(points, "complete").to_scipy()
    np.testing.assert_array_equal(ds.cluster(points, np.max).to_scipy(), expected)


def test_the_earlier_cluster_gives_the_rows_and_lone_items_go_through_the_function():
    blocks = []
    tree = ds.cluster([0, 10, 1], lambda block: blocks.append(block.tolist()) or 2 * block.max())
    assert blocks == [[[10]], [[1]], [[9]], [[10], [9]]]
    assert tree.heights.tolist() == [2, 20]


def test_similarities_reach_the_function_as_distances():
    seen = []
    data = ds.similarities([[1, 0.9, 0.1], [0.9, 1, 0.2], [0.1, 0.2, 1]])
    tree = ds.cluster(data, lambda block: seen.append(block.max()) or block.max())
    assert seen[:3] == pytest.approx([0.1, 0.9, 0.8])
    assert tree.heights == pytest.approx([0.9, 0.1])


def test_a_function_may_change_its_block():
    def spoiling(block):
        largest = block.max()
        block[:] = 0
        return largest

    assert ds.cluster([0, 1, 5, 9], spoiling).heights.tolist() == [1, 4, 9]


@pytest.mark.parametrize("answer", [None, np.nan, np.inf, "near", [1, 2]])
def test_an_answer_that_is_not_one_number_is_named(answer):
    with pytest.raises(ds.InputError, match="must return one finite number"):
        ds.cluster([1, 2, 4], lambda block: answer)
