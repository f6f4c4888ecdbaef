"""One colour for each cluster, which the larger side keeps through a merge."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.pens import GREY, PALETTE
from dendrostep.scene.scatter.plane import Plane, evenly_sampled, flatten, triangulated
from dendrostep.tree import Tree

MOST_COLOURED_ALONE = 6
"""Up to this many items, each has a colour of its own."""
MOST_MAPPED = 1000
"""Neighbours in the scatter are sought among a sample of this many items."""
# With more clusters than colours, some must share. These are the costs of sharing with a cluster:
LEAF_ORDER_COSTS = [100.0, *(8 / steps**3 for steps in range(2, 13))]  # 1, 2, ... leaves away
TAKEN_COST = 1000.0  # that is on show with it at a step when there are colours enough for all
CLOSE_UP_COST = 4.0  # in the same close-up of the matrix; one beside it in the scatter costs 1 to 3


def node_colours(tree: Tree, most_clusters: int, plane: Plane | None = None) -> dict[int, int]:
    """Colour numbers for the nodes of every cut into at most so many clusters.

    From the top down, the smaller side of each split takes a colour that is not in use. Failing
    that, it takes the one least seen beside it, in the dendrogram, the matrix and the scatter. Two
    that merge never share a colour, nor do any two while there are colours to spare. Lone items
    are grey. A node's colour does not depend on `most_clusters`. `plane` only saves time.
    """
    hierarchy = tree.hierarchy
    if hierarchy.n <= MOST_COLOURED_ALONE and tree.is_divisive:
        # The colour of the larger side would hint at how a cluster is going to split.
        return dict(enumerate(hierarchy.firsts.tolist()))
    left, right = hierarchy.children.T
    larger = np.where(hierarchy.sizes[left] >= hierarchy.sizes[right], left, right)
    if hierarchy.n <= MOST_COLOURED_ALONE:
        # Each item has a colour of its own, the same under every method.
        return dict(enumerate(_chain_ends(larger).tolist()))
    n, root = hierarchy.n, hierarchy.root
    cores = _chain_ends(np.where(larger >= n, larger, np.arange(n, root + 1)))
    painted, colours = _ColouredClusters(tree, plane, cores), np.full(root + 1, GREY)
    colours[cores[root]] = painted.add(root)
    splits = np.arange(n - 2, n - 1 - most_clusters, -1)
    smaller = (left + right - larger)[splits]
    for node, big, small in np.column_stack([splits + n, larger[splits], smaller]).tolist():
        if big < n:
            painted.remove(node)
        elif small >= n:
            colours[cores[small]] = painted.add(small)
    nodes = np.append(root, hierarchy.children[splits])
    return dict(zip(nodes.tolist(), colours[cores[nodes]].tolist(), strict=True))


def _chain_ends(links: Ints) -> Ints:
    """Follow `links`, which give a node for each merge, from every node to the end of its chain."""
    ends = np.append(np.arange(len(links) + 1), links)
    while (ends != (further := ends[ends])).any():
        ends = further
    return ends


class _ColouredClusters:
    """The coloured clusters of one cut, from left to right.

    A cluster keeps its colour as it grows, so it is known by its "core": the first merge on the
    path that always leads down into the larger part.
    """

    def __init__(self, tree: Tree, plane: Plane | None, cores: Ints) -> None:
        self._tree, self._plane, self._hierarchy = tree, plane, tree.hierarchy
        self._cores = cores
        self._starts: list[int] = []
        self._row: list[int] = []
        self._core_by_leaf = np.zeros(tree.hierarchy.n, np.intp)
        self._colours = np.full(len(cores), GREY)

    def remove(self, core: int) -> None:
        place = bisect_left(self._starts, self._hierarchy.starts[core])
        del self._starts[place], self._row[place]
        self._colours[core] = GREY

    def add(self, node: int) -> int:
        """Give a cluster the best colour, and return it."""
        hierarchy, core = self._hierarchy, int(self._cores[node])
        start, position = int(hierarchy.starts[node]), int(hierarchy.starts[core])
        leaves, place = (
            slice(start, start + hierarchy.sizes[node]),
            bisect_left(self._starts, start),
        )
        self._core_by_leaf[leaves] = core
        colour = next((colour for colour in range(len(PALETTE)) if colour not in self._row), None)
        if colour is None:
            costs = self._costs(core, leaves, place)
            # If it must share with one of these, the newest is on show for the fewest steps.
            for age, other in enumerate(reversed(self._rivals_for_colours(node)), 1):
                costs[self._colours[other]] += TAKEN_COST * age
            costs[self._colours[self._cores[hierarchy.parents[node]]]] = np.inf
            colour = costs.index(min(costs[:GREY]))
        self._starts.insert(place, position)
        self._row.insert(place, colour)
        self._colours[core] = colour
        return colour

    def _costs(self, core: int, leaves: slice, place: int) -> list[float]:
        firsts, others, closeness = self._scatter_neighbours
        edges, clashes = slice(firsts[leaves.start], firsts[leaves.stop]), np.zeros(GREY + 1)
        np.maximum.at(clashes, self._colours[self._core_by_leaf[others[edges]]], closeness[edges])
        costs: list[float] = clashes.tolist()
        reach = len(LEAF_ORDER_COSTS)
        for side in (self._row[place : place + reach], self._row[:place][: -reach - 1 : -1]):
            for colour, cost in zip(side, LEAF_ORDER_COSTS, strict=False):
                costs[colour] += cost
        for companion in self._close_up_neighbours[core]:
            costs[self._colours[companion]] += CLOSE_UP_COST
        return costs

    def _rivals_for_colours(self, node: int) -> list[int]:
        """The other cores at the last step, before this node merges, that has colours for all."""
        then = self._latest_with_spare_colours[self._hierarchy.parents[node] - 1]
        if self._cores[node] > then:
            return []
        return np.flatnonzero(self._colours[: then + 1] != GREY).tolist()

    @cached_property
    def _latest_with_spare_colours(self) -> Ints:
        """The latest merge, up to each node, that leaves no more clusters than colours."""
        hierarchy, n = self._hierarchy, self._hierarchy.n
        counts = np.append(np.zeros(n), np.cumsum(1 - (hierarchy.children >= n).sum(axis=1)))
        return np.maximum.accumulate(np.where(counts <= len(PALETTE), np.arange(len(counts)), 0))

    @cached_property
    def _close_up_neighbours(self) -> dict[int, list[int]]:
        """A close-up shows the latest cluster with the next pair, however far apart they are."""
        n, companions = self._hierarchy.n, defaultdict(list)
        pairs = self._cores[self._hierarchy.children[1:]]
        merges, sides = np.nonzero(pairs >= n)
        for latest, part in np.column_stack(
            [self._cores[merges + n], pairs[merges, sides]]
        ).tolist():
            companions[latest].append(part)
            companions[part].append(latest)
        return companions

    @cached_property
    def _scatter_neighbours(self) -> tuple[Ints, Ints, Floats]:
        """Delaunay edges, sorted by leaf: each leaf's first edge, and each edge's end and cost."""
        n = self._hierarchy.n
        items = evenly_sampled(n, MOST_MAPPED)
        xy = (self._plane or flatten(self._tree.data)).xy[items]
        mesh = triangulated(xy)
        xy, (bounds, far) = mesh.points, mesh.vertex_neighbor_vertices
        near = np.repeat(np.arange(len(items)), np.diff(bounds))
        leaves = self._hierarchy.starts[items]
        order = np.argsort(leaves[near], kind="stable")
        closeness = 1 + 2 / (1 + 20 * np.hypot(*(xy[near] - xy[far]).T))
        firsts = np.searchsorted(leaves[near][order], np.arange(n + 1))
        return firsts, leaves[far][order], closeness[order]
