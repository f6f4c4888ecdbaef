"""The closest pairs among centres: by k-d trees in few dimensions, and by the screen in many."""

from itertools import combinations
from typing import Any

import numpy as np

from dendrostep.arrays import PRECISION, Floats, Ints, cdist, kd_tree, strips
from dendrostep.engine.linkages import SizeFactor
from dendrostep.engine.search.positions import Centres, rounding_error
from dendrostep.engine.search.screen import pairs_within
from dendrostep.progress import report

TREE_FROM = 12
"""A k-d tree beats the screen from this many centres, times `growth` for each dimension."""


def suits_tree(centres: Centres, growth: float = 5) -> bool:
    return bool(len(centres) >= TREE_FROM * growth ** min(centres.dimensions, 40))


def tree_of(positions: Floats) -> Any:
    return kd_tree(positions, balanced_tree=False, compact_nodes=False)


def merged_enough(before: int, after: int, centres: Centres) -> bool:
    """Whether a list of close pairs led to enough merges to be worth making another."""
    return before - after >= (min(before / 10, 200) if suits_tree(centres) else before / 10)


def close_pairs(
    centres: Centres, each: float, factor: SizeFactor | None = None
) -> tuple[Ints, Ints, float]:
    """The closest pairs, about `each` for a centre, and a reach that no other pair is within.

    `factor` is Ward's, whose reciprocal is the mean of those for each size paired with itself.
    """
    positions, sizes = centres.positions(), centres.sizes
    reach = _reach(positions, sizes, each, factor)
    radii = np.full(len(sizes), reach) / (np.sqrt(factor(sizes, sizes)) if factor else 1.0)
    radii += 2 * rounding_error(positions) + PRECISION * radii
    a, b = (_pairs_by_trees if suits_tree(centres) else pairs_within)(positions, radii)
    return a, b, reach


def _reach(positions: Floats, sizes: Floats, each: float, factor: SizeFactor | None) -> float:
    """The distance within which a centre has about `each` others, judged from random samples."""
    half = min(len(sizes) // 2, int(2.5 * len(sizes) ** 0.5))
    one, other = np.random.default_rng(0).choice(len(sizes), (2, half), replace=False)
    rank = min(int(half**2 * each / len(sizes)), half**2 - 1)
    crowd, lowest = 5 * (rank + 1), []
    for part in strips(half, half, 100_000):
        squares = cdist(positions[one[part]], positions[other], "sqeuclidean")
        if factor:
            squares *= factor(sizes[one[part], None], sizes[other])
        lowest.append(np.partition(squares, min(crowd, squares.size - 1), axis=None)[:crowd].copy())
    squares = np.sort(np.concatenate(lowest))[:crowd]
    # Take in all the pairs that are tied at that rank, or none if there are very many.
    beyond = squares[squares > squares[rank] * (1 + 1e-5)]
    return float(np.sqrt(beyond[0] if len(beyond) else squares[rank])) * (1 - 1e-6)


def _pairs_by_trees(positions: Floats, radii: Floats) -> tuple[Ints, Ints]:
    """Like `screen.pairs_within`, with a tree for each class of similar radii."""
    if not radii.any():
        return np.empty(0, np.intp), np.empty(0, np.intp)
    classes = np.log2(radii.max() / np.maximum(radii, radii.max() * 1e-30)).astype(np.intp)
    groups = [np.flatnonzero(classes == c) for c in np.flatnonzero(np.bincount(classes))]
    trees = [(rows, tree_of(positions.take(rows, axis=0)), radii[rows].max()) for rows in groups]
    found = []
    for rows, tree, radius in trees:
        found.append(rows[tree.query_pairs(radius, output_type="ndarray").T])
        report("searching")
    for (rows, tree, radius), (others, other_tree, other_radius) in combinations(trees, 2):
        between = float(np.hypot(radius, other_radius) / np.sqrt(2))
        pairs = tree.sparse_distance_matrix(other_tree, between, output_type="ndarray")
        found.append(np.array([rows[pairs["i"]], others[pairs["j"]]]))
    a, b = np.concatenate(found, axis=1)
    return a, b
