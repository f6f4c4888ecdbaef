"""One colour for each cluster, which the larger side keeps through a merge."""

from bisect import bisect_left
from functools import cached_property

import numpy as np

from dendrostep.arrays import Floats, Ints
from dendrostep.scene.pens import GREY, PALETTE
from dendrostep.scene.scatter.plane import Plane, evenly_sampled, flatten, triangulated
from dendrostep.tree import Hierarchy, Tree

MOST_COLOURED_ALONE = 6
"""Up to this many items, each has a colour of its own."""
MOST_MAPPED = 1000
REACH = 12
"""How many clusters along the dendrogram, each way, count as near."""


def node_colours(tree: Tree, most_clusters: int, plane: Plane | None = None) -> dict[int, int]:
    """Colour numbers for the nodes of every cut into at most so many clusters.

    From the top down, the smaller side of each split takes a colour that is not in use. Failing
    that, it takes the one least seen beside it, in the dendrogram and in the scatter. No two
    clusters share a colour at a step where there are enough for all. Lone items are grey.
    A node's colour does not depend on `most_clusters`. `plane` only saves time.
    """
    hierarchy = tree.hierarchy
    if hierarchy.n <= MOST_COLOURED_ALONE and tree.is_divisive:
        # The colour of the larger side would hint at how a cluster is going to split.
        return dict(enumerate(hierarchy.firsts.tolist()))
    if hierarchy.n <= MOST_COLOURED_ALONE:
        return _inherited(hierarchy)
    colours, painted = {hierarchy.root: 0}, _Painted(tree, plane)
    for node in range(hierarchy.root, hierarchy.root - most_clusters + 1, -1):
        larger, smaller = _by_size(hierarchy, node)
        painted.remove(node)
        colours[larger] = colours[node] if larger >= hierarchy.n else GREY
        painted.add(larger, colours[larger])
        colours[smaller] = painted.best_for(smaller) if smaller >= hierarchy.n else GREY
        painted.add(smaller, colours[smaller])
    return colours


def _by_size(hierarchy: Hierarchy, node: int) -> tuple[int, int]:
    left, right = hierarchy.parts(node)
    return (left, right) if hierarchy.sizes[left] >= hierarchy.sizes[right] else (right, left)


def _inherited(hierarchy: Hierarchy) -> dict[int, int]:
    """Each item has a colour of its own, the same under every method."""
    colours = {item: item for item in range(hierarchy.n)}
    for node in range(hierarchy.n, hierarchy.root + 1):
        colours[node] = colours[_by_size(hierarchy, node)[0]]
    return colours


class _Painted:
    """The coloured clusters of one cut, from left to right."""

    def __init__(self, tree: Tree, plane: Plane | None) -> None:
        self._tree, self._plane, self._hierarchy = tree, plane, tree.hierarchy
        self._starts, self._row, self._nodes = [0], [0], [tree.hierarchy.root]
        self._by_leaf = np.zeros(tree.hierarchy.n, np.uint8)

    def _span(self, node: int) -> tuple[int, int]:
        start = int(self._hierarchy.starts[node])
        return start, start + int(self._hierarchy.sizes[node])

    def remove(self, node: int) -> None:
        place = bisect_left(self._starts, self._span(node)[0])
        del self._starts[place], self._row[place], self._nodes[place]

    def add(self, node: int, colour: int) -> None:
        start, end = self._span(node)
        self._by_leaf[start:end] = colour
        if colour != GREY:
            place = bisect_left(self._starts, start)
            self._starts.insert(place, start)
            self._row.insert(place, colour)
            self._nodes.insert(place, node)

    def best_for(self, node: int) -> int:
        if unused := [colour for colour in range(len(PALETTE)) if colour not in self._row]:
            return unused[0]
        start, end = self._span(node)
        self._by_leaf[start:end] = GREY
        firsts, others, closeness = self._borders
        edges = slice(firsts[start], firsts[end])
        clashes = np.zeros(GREY + 1)
        np.maximum.at(clashes, self._by_leaf[others[edges]], closeness[edges])
        costs = clashes[:GREY].tolist()
        place = bisect_left(self._starts, start)
        for side in (self._row[place : place + REACH], self._row[:place][: -REACH - 1 : -1]):
            for steps, colour in enumerate(side, 1):
                costs[colour] += 8 / steps**3
        for colour in self._taken_beside(node):
            costs[colour] = np.inf
        return costs.index(min(costs))

    def _taken_beside(self, node: int) -> list[int]:
        """The colours in use at the last step of its life at which there are enough for all."""
        births, latest_roomy = self._lives
        then = latest_roomy[self._hierarchy.parents[node] - 1]
        if births[node] > then:
            return []
        return [self._row[place] for place in np.flatnonzero(births[self._nodes] <= then)]

    @cached_property
    def _lives(self) -> tuple[Ints, Ints]:
        """For each node: the merge at which its colour first shows, and the latest merge, up to
        the node itself, after which there are no more clusters than colours.
        """
        hierarchy, n = self._hierarchy, self._hierarchy.n
        nodes, (left, right) = np.arange(hierarchy.root + 1), hierarchy.children.T
        larger = np.where(hierarchy.sizes[left] >= hierarchy.sizes[right], left, right)
        births = np.append(nodes[:n], np.where(larger >= n, larger, nodes[n:]))
        while (births != (earlier := births[births])).any():
            births = earlier
        counts = np.append(np.zeros(n), np.cumsum(1 - (hierarchy.children >= n).sum(axis=1)))
        return births, np.maximum.accumulate(np.where(counts <= len(PALETTE), nodes, 0))

    @cached_property
    def _borders(self) -> tuple[Ints, Ints, Floats]:
        """The scatter's Delaunay edges, by leaf: where its own begin, their far ends, a weight."""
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
