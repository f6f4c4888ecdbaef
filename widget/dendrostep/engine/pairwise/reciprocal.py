"""Reciprocal nearest neighbours, for the early merges of complete, average and weighted linkage.

It runs on more than 500 points, under any metric with an embedding.

None of these linkages is below the distance between the clusters' centres, so a list of the close
centres holds every pair within some distance, its *reach*. A union is within reach of a cluster
only if one of its parts was, so the list stays complete while pairs merge in rounds.
"""

import numpy as np

from dendrostep.arrays import Bools, Ints, pair_keys
from dendrostep.engine.merges import Forest
from dendrostep.engine.pairwise.members import Members
from dendrostep.engine.search import (
    Edges,
    close_pairs,
    is_lowest,
    merged_enough,
    reciprocal_pairs,
    suits_tree,
)
from dendrostep.progress import stage

POINTS_PER_CLUSTER, SMALL_MATRIX, LARGE_MATRIX = 12, 400, 3000
"""Once the clusters average this many points, a matrix of them is quicker than lists of close
pairs. That matrix has between SMALL_MATRIX and LARGE_MATRIX rows."""
NEIGHBOURS, MOST_NEIGHBOURS = 12, 30
"""Close pairs listed for each cluster. Many dimensions repay more, as later lists yield little."""
POOR_SHARE, MOST_POOR_ROUNDS = 0.01, 2
"""A list is given up after this many rounds that each merge less than this share of clusters."""


def reciprocal_members(members: Members, forest: Forest, fewest: int = SMALL_MATRIX) -> None:
    """Merge on lists of ever longer reach, while that is cheaper than a matrix of what is left."""
    enough = max(fewest, min(len(members.points) / POINTS_PER_CLUSTER, LARGE_MATRIX))
    while (before := len(members)) > enough:
        with stage(0.05):
            centres = members.centres()
            most = NEIGHBOURS if suits_tree(centres) else MOST_NEIGHBOURS
            a, b, reach = close_pairs(centres, np.clip(before / 300, NEIGHBOURS, most))
            if members.cost_of(a, b) > max(before**2, len(members.points) * 100):
                return
            reach = members.from_squares(np.array([reach**2])).item()
            merge_within(Edges(a, b, members.linkage_of(a, b)), reach, members, forest)
        if not merged_enough(before, len(members), centres):
            return


def merge_within(edges: Edges, reach: float, members: Members, forest: Forest) -> None:
    """Merge reciprocal pairs in rounds, given `edges` for all the pairs nearer than `reach`.

    A union's edge may be only a lower bound, and is measured if it becomes a cluster's shortest.
    """
    exact, poor_rounds = np.ones(len(edges.a), bool), 0
    while poor_rounds < MOST_POOR_ROUNDS and (within := edges.lengths < reach).any():
        edges, exact, count = edges.pick(within), exact[within], len(members)
        if not exact.all():
            doubted = np.flatnonzero(np.logical_or(*is_lowest(edges, count)) & ~exact)
            edges.lengths[doubted] = members.linkage_of(edges.a[doubted], edges.b[doubted])
            exact[doubted] = True
        pairs = reciprocal_pairs(edges, count, exact & (edges.lengths < reach))
        poor_rounds += len(pairs.a) < count * POOR_SHARE
        forest.join(members.items[pairs.a], members.items[pairs.b], pairs.lengths)
        edges = _edges_after_merging(pairs.a, pairs.b, edges, exact, reach, members)


def _edges_after_merging(
    a: Ints, b: Ints, edges: Edges, exact: Bools, reach: float, members: Members
) -> Edges:
    """Merge the pairs, and combine the up to four edges between the parts of two clusters."""
    numbers, shares = members.merge(a, b)
    weights = shares[edges.a] * shares[edges.b]
    one, other, lengths = numbers[edges.a], numbers[edges.b], edges.lengths
    one, other = np.minimum(one, other), np.maximum(one, other)
    touched = np.flatnonzero((weights < 1) & (one != other))
    keys = pair_keys(one[touched], other[touched], len(members))
    order = np.argsort(keys, kind="stable")
    touched, is_head = touched[order], np.diff(keys[order], prepend=-1) != 0
    heads, sets = touched[is_head], np.cumsum(is_head) - 1

    # An edge that is missing was at least `reach` long.
    parts = np.bincount(numbers)
    expected = parts[one[heads]] * parts[other[heads]]
    is_whole = np.bincount(sets) == expected
    if members.fold is np.maximum:
        combined = np.where(is_whole, 0.0, reach)
        np.maximum.at(combined, sets, lengths[touched])
    else:
        missing = np.where(is_whole, 0.0, 1 - np.bincount(sets, weights[touched]))
        combined = np.bincount(sets, lengths[touched] * weights[touched]) + missing * reach
    exact[heads] = np.bincount(sets, exact[touched]) == expected
    lengths[weights < 1] = np.inf
    lengths[heads] = combined
    return Edges(one, other, lengths)
