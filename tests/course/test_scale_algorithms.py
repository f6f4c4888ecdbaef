"""The algorithms that lesson 9 prints, against SciPy and against their definitions."""

import ast

import nbformat
import numpy as np
import pytest
from dendrostep.course import notebooks
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

on_a_grid = st.lists(st.tuples(*[st.integers(0, 4)] * 2), min_size=2, max_size=12).map(np.array)
scattered = st.integers(0, 10**6).map(lambda seed: np.random.default_rng(seed).random((14, 3)))


@pytest.fixture(scope="module")
def printed():
    """The lesson's imports and functions, without the cells that use them."""
    cells = nbformat.read(notebooks.solution_notebooks()[8], 4).cells
    code = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    code.body = [
        s for s in code.body if isinstance(s, ast.Import | ast.ImportFrom | ast.FunctionDef)
    ]
    exec(compile(code, "lesson 9", "exec"), names := {})
    return names


def joining_heights(pointer, level):
    """The height at which each pair joins: follow the earlier item's pointer until they meet."""
    heights = np.zeros((len(pointer),) * 2)
    for pair in zip(*np.triu_indices(len(pointer), 1), strict=True):
        a, b = pair
        while a != b:
            heights[pair] = max(heights[pair], level[a])
            a, b = sorted([pointer[a], b])
    return heights + heights.T


@given(points=on_a_grid | scattered)
def test_kruskal_prim_and_slink_are_single_linkage(printed, points):
    tree = linkage(pdist(points), "single")
    assert np.allclose([edge[0] for edge in printed["kruskal"](points)], tree[:, 2])
    assert np.allclose(printed["prim"](points), tree[:, 2])
    assert np.allclose(squareform(joining_heights(*printed["slink"](points))), cophenet(tree))


@given(points=on_a_grid | scattered)
def test_each_clink_height_is_the_diameter_of_its_cluster(printed, points):
    pointer, level = printed["clink"](points)
    heights, distances = joining_heights(pointer, level), squareform(pdist(points))
    for item, height in enumerate(level[:-1]):
        members = np.flatnonzero(heights[item] <= height)
        assert np.isclose(distances[np.ix_(members, members)].max(), height)
        assert pointer[item] == members.max()


@given(points=scattered)
def test_clink_keeps_the_old_tree_and_adds_the_item_as_low_as_it_can(printed, points):
    before = joining_heights(*printed["clink"](points[:-1]))
    after = joining_heights(*printed["clink"](points))
    assert np.array_equal(after[:-1, :-1], before)
    # Joining a host at some height joins every other item there, or where the host does.
    reach = squareform(pdist(points))[-1, :-1]
    lowest = min(reach[reach > from_host].max() for from_host in before)
    assert np.isclose(after[-1, :-1].min(), lowest)
