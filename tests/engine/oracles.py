"""What the engine is checked against, and the awkward data that it is checked on."""

import numpy as np
import pandas as pd
from dendrostep.data import make_points
from dendrostep.engine import LINKAGES, Merges, Tolerance
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

METHODS = list(LINKAGES)
FOR_ANY_METRIC = ["single", "complete", "average", "weighted"]


def _powers(rng, n):
    return np.logspace(0, rng.uniform(1, 40), n)[:, None]


SHAPES = {
    "uniform": lambda rng, n, d: rng.random((n, d)),
    "clumps": lambda rng, n, d: (
        rng.normal(size=(n, d)) + 300 * rng.random((7, d))[np.arange(n) % 7]
    ),
    "long tails": lambda rng, n, d: rng.lognormal(0, 2, (n, d)),
    "duplicates": lambda rng, n, d: rng.random((n, d))[rng.geometric(8 / (n + 8), n) % n],
    "grid": lambda rng, n, d: rng.integers(0, 2 + round(n ** (1 / d)), (n, d)) * 1.0,
    "tenths": lambda rng, n, d: rng.integers(0, 2 + round(n ** (1 / d)), (n, d)) * 0.1,
    "line": lambda rng, n, d: rng.random((n, 1)) * rng.normal(size=d),
    "even line": lambda rng, n, d: np.arange(n)[:, None] * np.ones(d),
    "growing gaps": lambda rng, n, d: np.arange(n)[:, None] ** 2 * np.ones(d),
    "exponential": lambda rng, n, d: _powers(rng, n) * rng.normal(size=d),
    "bent line": lambda rng, n, d: (
        rng.random((n, 1)) + rng.random((n, d)) * 10 ** rng.uniform(-12, -3)
    ),
    "ages": lambda rng, n, d: rng.integers(0, 2 + n // 2, (n, 1)) * np.full(d, 0.1),
    "spiral": lambda rng, n, d: _powers(rng, n) * np.cos(np.arange(n)[:, None] / 3 + np.arange(d)),
    "nested grids": lambda rng, n, d: (
        rng.integers(-2, 3, (n, d)) * 3.0 ** rng.integers(0, 9, (n, 1))
    ),
    "many scales": lambda rng, n, d: rng.normal(size=(n, d)) * 10 ** rng.uniform(-9, 9, (n, 1)),
    "vast scales": lambda rng, n, d: rng.normal(size=(n, d)) * 10 ** rng.uniform(-60, 60, (n, 1)),
    "outlier": lambda rng, n, d: np.vstack([rng.random((n - 1, d)), np.full(d, 1e20)]),
    "offset": lambda rng, n, d: rng.random((n, d)) + 1e8,
    "far groups": lambda rng, n, d: rng.random((n, d)) + 1e8 * rng.integers(0, 3, (n, 1)),
    "tiny": lambda rng, n, d: rng.random((n, d)) * 1e-60,
    "float32": lambda rng, n, d: rng.normal(100, 1, (n, d)).astype(np.float32),
    "all equal": lambda rng, n, d: np.full((n, d), 3.0),
    "corners": lambda rng, n, d: np.eye(d)[rng.integers(0, d, n)],
}


def shaped(shape, n, d, seed=0):
    return SHAPES[shape](np.random.default_rng(seed), n, d)


def awkward_points(most=60, dimensions=(1, 2, 3, 7, 20), least=2):
    sizes, seeds = st.integers(least, most), st.integers(0, 10**6)
    return st.builds(
        shaped, st.sampled_from(list(SHAPES)), sizes, st.sampled_from(dimensions), seeds
    )


@st.composite
def tied_points(draw, most=9):
    """A few points on a small grid, whose spacing may not be exact in binary."""
    row = st.lists(st.integers(0, 3), min_size=(d := draw(st.integers(1, 3))), max_size=d)
    rows = draw(st.lists(row, min_size=2, max_size=most))
    return np.array(rows) * draw(st.sampled_from([1.0, 0.1, 1e-7, 1e6 / 3]))


def measured_by(metric, points):
    rows, columns = points.shape
    return make_points(np.array(points, float), pd.RangeIndex(rows), range(columns), metric=metric)


def by_definition(points, method, one, other, metric="euclidean"):
    """The proximity of two lists of rows, for the linkages that have a definition."""
    a, b = points[list(one)], points[list(other)]
    if method == "centroid":
        return np.linalg.norm(a.mean(axis=0) - b.mean(axis=0))
    if method == "ward":
        scatter = [((x - x.mean(axis=0)) ** 2).sum() for x in (np.vstack([a, b]), a, b)]
        return np.sqrt(2 * max(scatter[0] - scatter[1] - scatter[2], 0))
    return {"single": np.min, "complete": np.max, "average": np.mean}[method](cdist(a, b, metric))


LANCE_WILLIAMS = {
    "single": lambda ac, bc, ab, a, b, c: np.minimum(ac, bc),
    "complete": lambda ac, bc, ab, a, b, c: np.maximum(ac, bc),
    "average": lambda ac, bc, ab, a, b, c: (a * ac + b * bc) / (a + b),
    "weighted": lambda ac, bc, ab, a, b, c: (ac + bc) / 2,
    "centroid": lambda ac, bc, ab, a, b, c: (a * ac + b * bc - a * b * ab / (a + b)) / (a + b),
    "median": lambda ac, bc, ab, a, b, c: (ac + bc) / 2 - ab / 4,
    "ward": lambda ac, bc, ab, a, b, c: ((a + c) * ac + (b + c) * bc - c * ab) / (a + b + c),
}


def first_closest(matrix, tolerance):
    return divmod((matrix <= tolerance.above(matrix.min())).argmax(), len(matrix))


def agglomerate(data, linkage, chosen=(), find=first_closest):
    """The plain loop, which shares no formula with the engine. `chosen` are its first pairs."""
    n, matrix, tolerance = len(data), data.square(), Tolerance.of(data)
    nodes, sizes, update = np.arange(n), np.ones(n), LANCE_WILLIAMS[linkage.name]
    np.fill_diagonal(matrix, np.inf)
    merges = Merges(np.empty((n - 1, 2), int), np.empty(n - 1))
    for step in range(n - 1):
        a, b = chosen[step] if step < len(chosen) else find(matrix, tolerance)
        merges.children[step], merges.heights[step] = (nodes[a], nodes[b]), matrix[a, b]
        ac, bc, ab, counts = matrix[a], matrix[b], matrix[a, b], (sizes[a], sizes[b], sizes)
        if linkage.squared:
            matrix[a] = matrix[:, a] = np.sqrt(np.maximum(update(ac**2, bc**2, ab**2, *counts), 0))
        else:
            matrix[a] = matrix[:, a] = update(ac, bc, ab, *counts)
        matrix[b] = matrix[:, b] = matrix[a, a] = np.inf
        nodes[a], sizes[a] = n + step, sizes[a] + sizes[b]
    return merges


def assert_textbook_could_give(tree):
    """Lead the textbook loop through the tree's merges: each must be a minimum of its matrix."""
    n, (children, heights, _) = len(tree.data), tree.merges
    assert sorted(children.ravel()) == list(range(2 * n - 2))
    assert (children.max(axis=1, initial=0) < np.arange(n, 2 * n - 1)).all()
    assert tree.rule.can_invert or (np.diff(heights) >= 0).all()
    pairs = iter(tree.hierarchy.firsts[tree.hierarchy.children])

    def follow(matrix, tolerance):
        a, b = next(pairs)
        assert matrix[a, b] <= tolerance.above(matrix.min())
        return a, b

    expected = agglomerate(tree.data, tree.rule, find=follow).heights
    np.testing.assert_allclose(heights, expected, rtol=1e-9, atol=tree.tolerance.floor)
