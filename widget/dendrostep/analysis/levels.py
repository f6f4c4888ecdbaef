"""The cuts of a tree at which there are valleys between neighbouring clusters."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from dendrostep.analysis.valleys import sampled_points, valley_depth
from dendrostep.arrays import Bools, Floats, Ints, cdist
from dendrostep.threads import serial_blas
from dendrostep.tree import Tree

MOST_GROUPS, MOST_CLUSTERS = 40, 80
DEEP = 2.8
"""The z-score that a valley needs."""
LUCKY = 0.7
"""How much more it needs where chance has many tries: under single linkage, which seeks the widest
gap; for a lone valley with no jump in height; in the thin tail of a large cluster; and if any few
of a cut's valleys will do."""
A_FEW, DEEP_FOR_A_FEW = 12, 1.5
"""Fewer items cannot show a deep valley, so a clear jump in height lowers the bar, down to this."""
FEWEST_IN_A_GROUP, FEWEST_AT_A_JUMP = 5, 2
SMALL, FEWEST_IN_A_SMALL_GROUP = 0.1, 8
"""A cluster under this part of the largest is outliers, unless it has valleys of its own."""
MOST_OUTLYING = 0.2
MOST_TOUCHING = 16
"""Up to this k, a cut may count even if only some of its clusters stand out."""
WIDER_GAP = 1.1
"""Single linkage can cut a ring at any chance gap. So once its heights have jumped clearly, a finer
cut needs a gap that is wider than the next by this factor."""


class Level(NamedTuple):
    """A cut whose clusters, outliers apart, fall into groups with valleys between them."""

    k: int
    is_outlying: Bools
    groups: int
    """One for each cluster, unless some run into each other."""
    depth: float
    """Of the shallowest valley."""
    jump: float
    """The height of the next merge over that of the last."""

    @property
    def clusters(self) -> int:
        return self.k - int(self.is_outlying.sum())


@serial_blas()  # threads only slow such small products
def levels_of(tree: Tree) -> list[Level]:
    """From the coarsest to the finest, each with more groups than the last.

    If no cut parts all its clusters, these are the cuts that part most of them.
    """
    clusters = _SampledClusters(tree)
    return _search(tree, clusters, may_touch=False) or _search(tree, clusters, may_touch=True)


def _search(tree: Tree, clusters: "_SampledClusters", may_touch: bool) -> list[Level]:
    cut, most = tree.height_ratio_cut, MOST_TOUCHING if may_touch else MOST_CLUSTERS
    levels: list[Level] = []
    for k in range(2, min(most, len(clusters.points) // 2) + 1):
        # Setting one more outlier apart changes nothing, unless the heights point to that cut.
        is_pointed_to = k == cut.k and cut.is_clear
        halves = tree.hierarchy.parts(tree.hierarchy.root + 2 - k)
        if min(map(clusters.size, halves)) < FEWEST_IN_A_GROUP and not is_pointed_to:
            continue
        allowance = np.log(cut.ratio / cut.clear) if is_pointed_to and cut.ratio < np.inf else 0
        level = _level_at(tree, k, clusters, allowance, may_touch)
        is_past_jump = tree.method == "single" and cut.is_clear and k > cut.k and bool(levels)
        if not level or (is_past_jump and level.jump < WIDER_GAP):
            continue
        if not levels or level.groups + is_pointed_to > levels[-1].groups:
            levels = [*(each for each in levels if each.groups < level.groups), level]
    return levels


def _level_at(
    tree: Tree, k: int, clusters: "_SampledClusters", allowance: float, may_touch: bool
) -> Level | None:
    nodes = tree.hierarchy.clusters(k)
    sizes = np.array([clusters.size(node) for node in nodes])
    fewest = FEWEST_AT_A_JUMP if allowance else FEWEST_IN_A_GROUP
    is_outlying = sizes < max(fewest, SMALL * sizes.max())
    large, small = nodes[~is_outlying], is_outlying & (sizes >= FEWEST_IN_A_SMALL_GROUP)
    if not 1 <= len(large) <= MOST_GROUPS:
        return None
    bar = DEEP + LUCKY * (tree.method == "single" or (len(large) == 2 and not allowance))
    bar_for_a_few = max(bar - (len(large) - 1) * allowance, DEEP_FOR_A_FEW)
    touching, shallowest = [], np.inf
    for pair in clusters.neighbours(large, large):
        needed = bar_for_a_few if min(map(clusters.size, pair)) < A_FEW else bar
        if (depth := clusters.depth(*pair)) >= (bar + LUCKY if may_touch else needed):
            shallowest = min(shallowest, depth)
        elif may_touch:
            touching.append(pair)
        else:
            return None
    for place in [] if may_touch else np.flatnonzero(small):
        one = nodes[[place]]
        pairs = [*clusters.neighbours(one, large), *clusters.neighbours(one, nodes[small])]
        is_outlying[place] = any(clusters.depth(*pair) < bar + LUCKY for pair in pairs)
    groups, count = _count_parts(nodes[~is_outlying], touching), (~is_outlying).sum()
    if groups <= max(1, count / 2) or sizes[is_outlying].sum() > MOST_OUTLYING * sizes.sum():
        return None
    last, following = tree.merges.heights[-k:][:2] + tree.data.ceiling
    return Level(k, is_outlying, groups, shallowest, following / last if last > 0 else np.inf)


def _count_parts(nodes: Ints, links: list[list[int]]) -> int:
    """How many connected components some links leave."""
    parts = nodes.copy()
    for one, other in links:
        parts[parts == parts[nodes == one]] = parts[nodes == other]
    return len(set(parts))


class _SampledClusters:
    """The sampled points under any node of a tree, and the valleys between them."""

    def __init__(self, tree: Tree) -> None:
        rows, points = sampled_points(tree.data)
        order = np.argsort(tree.hierarchy.starts[rows])
        self.points, self._places = points[order], tree.hierarchy.starts[rows[order]]
        self._hierarchy = tree.hierarchy
        self.members, self.depth = cache(self._members), cache(self._depth)

    def _members(self, node: int) -> Floats:
        start, size = self._hierarchy.starts[node], self._hierarchy.sizes[node]
        return self.points[slice(*self._places.searchsorted([start, start + size]))]

    def _depth(self, one: int, other: int) -> float:
        return valley_depth(self.members(one), self.members(other))

    def size(self, node: int) -> int:
        return len(self.members(node))

    def neighbours(self, nodes: Ints, others: Ints) -> Iterator[list[int]]:
        """Each node with the two others whose centres are nearest. The closest come first."""
        centres = {node: self.members(node).mean(axis=0) for node in {*nodes, *others}}
        apart = cdist(*(np.array([centres[node] for node in each]) for each in (nodes, others)))
        apart[nodes[:, None] == others] = np.inf
        for place in np.argsort(apart.min(axis=1)):
            for other in others[np.argsort(apart[place])[:2]]:
                if other != nodes[place]:
                    yield sorted([nodes[place], other])
